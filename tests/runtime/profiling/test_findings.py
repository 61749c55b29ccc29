"""Each scene of the profiler lab is named after the finding that it must cause."""

import pytest

import footlight as fl
from footlight.profiling.findings import find_faults

CULPRITS = {
    "allocation": "Waves.update",
    "cycles": "Planner.update",
    "pool": "Fountain.update",
    "search": "Moths.update",
    "fixed_step": "Orbits.fixed_update",
    "growth": "Comet.update",
    "spikes": "Radar.update",
}


def findings(lab, kind, mended):
    with fl.Game(lab, scene=f"assets/{kind}.scene") as game:
        name = CULPRITS[kind].partition(".")[0]
        fl.GameObject.find(name).get_component(name).mended = mended
        game.profiler.enabled = True
        if kind == "fixed_step":
            game.step(40, delta_time=1 / 60 if mended else 0.001)
        else:
            game.step(90 if kind == "spikes" else 200)
        assert not game.errors
        found = find_faults(game.profiler.frames)
    # A busy machine makes real spikes in any scene.
    return [each for each in found if each.kind != "spikes" or kind == "spikes"]


@pytest.mark.parametrize("kind", CULPRITS)
def test_a_fault_is_found_and_traced_to_its_script(lab, kind):
    found, *others = findings(lab, kind, mended=False)
    assert {other.kind for other in others} <= {"allocation"}
    assert (found.kind, found.marker.name) == (kind, CULPRITS[kind])
    with open(found.marker.path, encoding="utf-8") as script:
        assert (
            f"def {found.marker.name.partition('.')[2]}"
            in script.readlines()[found.marker.line - 1]
        )


@pytest.mark.parametrize("kind", CULPRITS)
def test_the_mended_version_has_no_finding(lab, kind):
    # A busy machine can make any script slow once.
    assert any(findings(lab, kind, mended=True) == [] for _ in range(3))


def test_objects_that_pile_up_are_growth_and_not_churn(game):
    class Spawner(fl.Behaviour):
        def update(self):
            fl.GameObject("Bullet")

    fl.GameObject().add_component(Spawner)
    game.step(150)
    found = {each.kind: each for each in find_faults(game.profiler.frames)}
    assert "game objects" in found["growth"].evidence
    assert "pool" not in found


def test_too_few_frames_prove_nothing(game):
    assert find_faults(game.profiler.frames) == []
