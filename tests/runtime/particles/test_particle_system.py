"""Particles are born, fly, look and end as their settings say."""

import gc
import json
import math

import numpy as np
import pytest

import footlight as fl
from footlight.profiling.collector import no_collections
from footlight.render import Renderer
from footlight.scenes import component_record

STILL = {"start_speed": 0, "radius": 0}
EVEN = {"lifetime_variation": 0, "speed_variation": 0, "size_variation": 0}


@pytest.fixture
def game(running_game):
    """Its 100 by 100 picture is black, and 10 units high."""
    fl.GameObject("Camera").add_component(fl.Camera, background=(0, 0, 0, 1))
    running_game.resize(100, 100)
    return running_game


def emitter(position=(0, 0), parent=None, **fields):
    owner = fl.GameObject("Effect", position=position, parent=parent)
    return owner.add_component(fl.ParticleSystem, **EVEN | fields)


def one_shot(count=10, **fields):
    return emitter(**{"loop": False, "rate_over_time": 0, "bursts": [fl.Burst(0, count)]} | fields)


def ordered(points):
    return points[np.lexsort(points.round(6).T)]


def test_the_defaults_show_with_no_art(game):
    fl.GameObject().add_component(fl.ParticleSystem)
    game.step(60)
    lit = game.render()[..., 0] > 100
    assert lit[:50].sum() > 30 and not lit[55:].any()


def test_the_rate_gives_exact_counts_and_may_change(game):
    system = emitter(rate_over_time=7, start_lifetime=100)
    game.step(120)
    assert system.particle_count == 14 and system.time == pytest.approx(2)
    system.rate_over_time = 1000
    game.step(30)
    assert system.particle_count == 514
    system.max_particles = 600
    game.step(30)
    assert system.particle_count == 600


def test_bursts_come_once_in_each_cycle_after_the_delay(game):
    bursts = [fl.Burst(0, 5), fl.Burst(0.5, 100), fl.Burst(1, 9999)]
    system = emitter(rate_over_time=0, bursts=bursts, start_lifetime=100, start_delay=0.5)
    counts = []
    for _ in range(8):
        game.step(delta_time=0.25)
        counts.append(system.particle_count)
    assert counts == [0, 0, 5, 5, 105, 105, 110, 110]


def played(rate, seed, random_seed=0):
    with fl.Game() as game:
        fl.Random.init_state(random_seed)
        forces = {"gravity": (1, -3), "drag": 0.7, "lifetime_variation": 0.5, "speed_variation": 1}
        system = emitter(seed=seed, bursts=[fl.Burst(0.3, 20)], **forces)
        game.step(3 * rate, 1 / rate)
        return ordered(system.get_positions()), fl.Random.value


def test_a_seed_gives_the_same_particles_at_any_frame_rate():
    expected, _ = played(60, seed=5)
    assert len(expected) > 40
    for rate in (4, 30, 144):
        assert np.allclose(played(rate, seed=5, random_seed=rate)[0], expected)
    assert not np.array_equal(played(60, seed=6)[0], expected)


def test_without_a_seed_it_follows_the_games_and_takes_nothing_from_it():
    (first, drawn), (again, _), (other, _) = (played(10, 0, seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    with fl.Game():
        fl.Random.init_state(1)
        assert fl.Random.value == drawn


def test_flight_follows_gravity_and_drag(game):
    thrown = one_shot(1, angle=0, radius=0, start_speed=4, gravity=(2, -10), start_lifetime=9)
    slowed = one_shot(1, angle=0, radius=0, start_speed=4, drag=2, start_lifetime=9)
    thrown.transform.rotation = -90
    game.step(60)
    assert thrown.get_positions()[0] == pytest.approx((4 + 1, -5))
    assert slowed.get_positions()[0] == pytest.approx((0, 2 * (1 - math.exp(-2))))


def test_shapes_are_filled_evenly(game):
    def born(**fields):
        system = emitter(play_on_awake=False, max_particles=4000, seed=1, **fields)
        system.emit(4000)
        return system, system.get_positions()

    _, disc = born(shape="circle", radius=2)
    assert np.hypot(*disc.T).max() <= 2 and abs((np.hypot(*disc.T) < 1).mean() - 0.25) < 0.03
    ring, rim = born(shape="circle", radius=2, radius_thickness=0, start_speed=1)
    assert np.allclose(np.hypot(*rim.T), 2) and abs(rim.mean(axis=0)).max() < 0.1
    assert np.ptp(born(shape="box", box_size=(4, 2))[1], axis=0) == pytest.approx((4, 2), abs=0.02)
    assert np.ptp(born(shape="edge", box_size=(4, 2))[1], axis=0) == pytest.approx((4, 0), abs=0.02)
    cone, _ = born(angle=30, radius=0)
    game.step(60)
    assert np.allclose(ring.get_positions(), rim * 1.5)
    angles = np.degrees(np.arctan2(*cone.get_positions().T))
    assert (angles.min(), angles.max()) == pytest.approx((-30, 30), abs=0.2)


def test_local_particles_follow_the_object_and_world_ones_stay(game):
    parent = fl.GameObject("Ship")
    local = one_shot(1, parent=parent, **STILL)
    world = one_shot(1, parent=parent, simulation_space="world", **STILL)
    game.step()
    parent.transform.position = (3, 0)
    game.step()
    assert local.get_positions().tolist() == [[3, 0]] and world.get_positions().tolist() == [[0, 0]]
    assert game.render()[50, (50, 65, 80), 0].astype(bool).tolist() == [True, False, True]


def test_a_fast_emitter_leaves_an_even_line_by_distance(game):
    system = emitter((5, 0), rate_over_time=0, rate_over_distance=2, **STILL)
    system.simulation_space = "world"
    game.step(3)
    assert system.particle_count == 0
    system.transform.x = 8
    game.step()
    assert system.get_positions()[:, 0] == pytest.approx([5.5, 6, 6.5, 7, 7.5, 8])


def test_emit_uses_the_place_at_each_call(game):
    system = emitter(play_on_awake=False, simulation_space="world", max_particles=5, **STILL)
    for x in (1, 2, 3):
        system.transform.x = x
        system.emit(2)
    assert system.get_positions()[:, 0].tolist() == [1, 1, 2, 2, 3]
    assert system.is_alive() and not system.is_playing


def test_prewarm_begins_in_the_steady_state(game):
    warm, cold = emitter(prewarm=True, seed=3), emitter(seed=3)
    game.step()
    early = warm.get_positions()
    game.step(120)
    assert len(early) == 60 and np.allclose(early, cold.get_positions())


def test_colour_and_size_follow_the_life(game):
    ramps = {"color_over_lifetime": fl.Gradient([(1, 0, 0), (0, 0, 1)])}
    ramps["size_over_lifetime"] = fl.Curve({0: 1, 0.5: 2, 1: 0})
    one_shot(1, sprite=fl.Sprite.square(), start_size=2, start_lifetime=1, **STILL, **ramps)
    for side, colour in (
        (30, (191, 0, 64)),
        (40, (128, 0, 128)),
        (20, (64, 0, 191)),
        (0, (0,) * 3),
    ):
        game.step(delta_time=0.25)
        picture = game.render()
        assert picture[..., :3].any(axis=2).sum() == side**2
        assert picture[50, 50, :3] == pytest.approx(colour, abs=1)


def test_two_colours_spin_and_stretch_show(game):
    look = {"sprite": fl.Sprite.square(), "start_size": 1, "size_over_lifetime": fl.Curve()}
    streak = one_shot(1, angle=0, radius=0, start_speed=6, stretch=0.5, **look)
    streak.transform.rotation = 90
    game.step()
    rows, columns = np.nonzero(game.render()[..., 0])
    assert (np.ptp(rows), np.ptp(columns)) == (9, 39)
    fl.destroy(streak.game_object)
    one_shot(200, start_color="#ff0000", other_color="#0000ff", spin=360, **look)
    game.step(10)
    game.render()
    drawn = game.world.service(Renderer).draw_lists[0]
    red = drawn.looks[: drawn.count, 5] >> 16 & 255
    assert (
        red.min() < 20
        and red.max() > 235
        and abs(red + (drawn.looks[:200, 5] & 255) - 255).max() < 2
    )
    turns = np.degrees(np.arctan2(drawn.shapes[:200, 3], drawn.shapes[:200, 2]))
    assert (turns.min(), turns.max()) == pytest.approx((-60, 60), abs=4)


def test_it_sorts_among_sprites_blends_and_is_one_batch(game):
    wall = fl.GameObject().add_component(fl.SpriteRenderer, sprite=fl.Sprite.square())
    wall.color = (1, 0, 0)
    system = one_shot(50, start_color=(0, 1, 0), sorting_order=-1, start_size=2, **STILL)
    game.step()
    assert game.render()[50, 50, :3].tolist() == [255, 0, 0]
    system.sorting_order = 1
    assert game.render()[50, 50, :3].tolist() == [0, 255, 0]
    system.blend = "additive"
    assert game.render()[50, 50, :3].tolist() == [255, 255, 0]
    assert game.world.service(Renderer).stats[1:] == (51, 2)
    system.transform.x = 50
    game.render()
    assert game.world.service(Renderer).stats.sprites == 1


def test_play_pause_stop_and_clear_reach_the_children(game):
    top = emitter()
    child = emitter(parent=top.game_object)
    game.step(30)
    top.pause()
    frozen = child.get_positions()
    game.step(5)
    assert child.is_paused and np.array_equal(child.get_positions(), frozen)
    top.play()
    game.step(30)
    assert child.time == pytest.approx(1) and child.particle_count == 40
    top.stop(with_children=False)
    game.step()
    assert top.is_playing and not top.is_emitting and child.is_emitting
    top.stop(clear=True)
    game.step()
    assert not (top.is_playing or top.is_alive())


def test_time_scale_speed_and_enabled(game):
    scaled, unscaled = emitter(simulation_speed=3), emitter(use_unscaled_time=True)
    off = emitter(enabled=False)
    fl.Time.time_scale = 0.5
    game.step(60)
    assert (scaled.time, unscaled.time, off.time) == pytest.approx((1.5, 1, 0))


@pytest.mark.parametrize("action", ["none", "disable", "destroy", "release"])
def test_the_stop_action_waits_for_the_last_particle_below(game, action):
    top = one_shot(start_lifetime=0.1, duration=0.1, stop_action=action)
    owner = top.game_object
    one_shot(parent=owner, start_lifetime=1, duration=0.1)
    game.step(55)
    assert owner.active_self
    game.step(10)
    assert bool(owner) == (action in ("none", "disable"))
    assert not owner or owner.active_self == (action == "none")


def test_a_pooled_prefab_plays_afresh_and_goes_back(folder):
    effect = {"$type": "fl.ParticleSystem", "loop": False, "duration": 0.1, "rate_over_time": 0}
    effect |= {"bursts": [{"count": 12}], "stop_action": "release", "rate_over_distance": 10}
    objects = [{"id": "a", "name": "Bang", "components": [effect, {"$type": "fl.TrailRenderer"}]}]
    folder.write("bang.prefab", json.dumps({"format": 1, "objects": objects}))
    with fl.Game(folder.root) as game:
        pool = fl.GameObject().add_component(fl.GameObjectPool, prefab=fl.load("bang.prefab"))
        seen = []
        for x in (5, -5):
            bang = pool.get((x, 0))
            game.step(2)
            seen.append(bang.get_component(fl.ParticleSystem).get_positions() - (x, 0))
            assert seen[-1].shape == (12, 2) and abs(seen[-1]).max() < 0.3
            assert bang.get_component(fl.TrailRenderer).get_positions().tolist() == [[x, 0]]
            game.step(100)
            assert pool.count_inactive == pool.count_all == 1
        assert not np.allclose(*seen) and not game.errors


def test_copies_are_independent_and_crowds_play(game):
    original = emitter()
    game.step(30)
    copies = [each.get_component(fl.ParticleSystem) for each in fl.instantiate_many(original, 3)]
    game.step(15)
    assert [each.particle_count for each in (original, *copies)] == [30, 10, 10, 10]
    fl.destroy(copies[0])
    copies[1].game_object.set_active(False)
    copies[1].emit(5)
    game.step(15)
    assert [each.particle_count for each in copies[1:]] == [0, 20]
    with pytest.raises(fl.DestroyedError):
        copies[0].play()


def test_systems_that_come_go_and_grow_do_not_disturb_another(game):
    random, others = np.random.default_rng(0), []
    watched = emitter(seed=9, rate_over_time=300)
    for _ in range(180):
        others.append(emitter(rate_over_time=random.uniform(0, 3000)))
        if len(others) > 20:
            fl.destroy(others.pop(random.integers(20)).game_object)
        game.step()
    with fl.Game() as alone:
        expected = emitter(seed=9, rate_over_time=300)
        alone.step(180)
        assert np.array_equal(expected.get_positions(), watched.get_positions())


NUMBERS = [f.name for f in fl.fields.schema(fl.ParticleSystem) if type(f.default()) is float]


@pytest.mark.parametrize("value", [0, -1, 1e-300, 1e300, math.inf, -math.inf, math.nan])
def test_no_number_crashes_hangs_or_passes_the_limit(game, value):
    common = {"bursts": [fl.Burst()], "rate_over_distance": 1, "max_particles": 50}
    systems = [
        emitter(**common | {"prewarm": prewarm, name: value})
        for name in NUMBERS
        for prewarm in (False, True)
    ]
    systems += [emitter(max_particles=-5), emitter(simulation_space="world", **common)]
    systems[-1].transform.x = value
    for _ in range(3):
        game.step(delta_time=0.3)
        systems[0].emit(3)
    game.render()
    assert all(0 <= each.particle_count <= 50 for each in systems)


def test_it_saves_only_what_changed_and_loads_it_again(game, folder):
    values = {"bursts": (fl.Burst(0.5, 3),), "size_over_lifetime": fl.Curve([0, 2])}
    record = component_record(fl.GameObject().add_component(fl.ParticleSystem, **values))
    assert record.keys() == {"$type", "$id", *values}
    folder.actor(record.pop("$type"), **record)
    with fl.Game(folder.root):
        loaded = fl.GameObject.find("Actor").get_component(fl.ParticleSystem)
        assert {name: getattr(loaded, name) for name in values} == values


def test_a_bad_value_in_a_file_is_named(folder):
    folder.actor("fl.ParticleSystem", bursts=[{"count": -1}], color_over_lifetime={"keys": 3})
    with fl.Game(folder.root) as game:
        game.step()
        assert ["bursts" in each for each in game.errors] == [True, False]
        assert "color_over_lifetime" in game.errors[1] and "main.scene" in game.errors[1]


def test_running_leaves_no_garbage(game):
    emitter().game_object.add_component(fl.TrailRenderer)
    game.step(300)
    growth = []
    # A collection would reset the count, and whether a frame has time for one is chance.
    with no_collections():
        for _ in range(5):
            before = gc.get_count()[0]
            game.step(100)
            growth.append(gc.get_count()[0] - before)
    assert sorted(growth)[2] < 4  # The middle one, since the count includes other threads' objects.


def test_ramps_hold_their_ends_and_take_keys_in_any_order():
    curve = fl.Curve({0.75: 4, 0.25: 2})
    assert [curve.evaluate(time) for time in (0, 0.5, 9)] == [2, 3, 4]
    assert fl.Gradient(["#000000", fl.Color.white]).evaluate(0.25) == (0.25, 0.25, 0.25, 1)
    assert fl.Curve().evaluate(0.3) == 1 and fl.Gradient().evaluate(0.3) == fl.Color.white
    with pytest.raises(ValueError, match="finite"):
        fl.Curve([math.nan])
    with pytest.raises(TypeError, match="list of values"):
        fl.Gradient(fl.Color.red)
