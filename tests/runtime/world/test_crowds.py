"""Destroying and filling crowds by whole columns, and the seeded random numbers."""

import numpy as np
import pytest

import footlight as fl


def sprites(count, parent=None):
    original = fl.GameObject("Dot", tag="Dot")
    original.add_component(fl.SpriteRenderer)
    crowd = fl.instantiate_many(original, count, parent=parent)
    fl.destroy_immediate(original)
    return crowd


@pytest.mark.parametrize("count", [20, 2000])
def test_a_part_of_a_crowd_is_destroyed_when_the_phase_ends(running_game, count):
    parent = fl.GameObject("Parent")
    crowd = sprites(count, parent)
    doomed = np.random.default_rng(count).random(count) < 0.5
    doomed[[0, 1, -1]] = True
    fl.destroy(crowd[doomed])
    fl.destroy(np.repeat(crowd.handles[doomed], 2))
    assert crowd[1]
    running_game.step()
    assert [not each for each in crowd] == doomed.tolist()
    assert parent.children == list(crowd[~doomed])
    assert len(running_game.world.table(fl.SpriteRenderer)) == (~doomed).sum()
    newcomers = [fl.GameObject(parent=parent) for _ in range(count)]
    fl.destroy(crowd)
    running_game.step()
    assert parent.children == newcomers
    assert {(each.tag, len(each.get_components())) for each in newcomers} == {("Untagged", 1)}


def test_members_with_scripts_or_children_get_their_callbacks(running_game):
    class Mourner(fl.Behaviour):
        def on_destroy(self):
            fl.destroy(others)

    crowd, others = sprites(5), sprites(5)
    fl.GameObject(parent=crowd[2]).add_component(Mourner)
    fl.destroy(crowd, delay=0.1)
    running_game.step(5)
    assert running_game.world.object_count == 11
    running_game.step()
    assert running_game.world.object_count == 0


def test_only_handles_are_taken(running_game):
    keeper = fl.GameObject()
    fl.destroy(np.array([0, -1, 1, 10**6, keeper.handle + (1 << 32)]))
    running_game.step()
    assert (running_game.world.object_count, bool(keeper)) == (1, True)
    with pytest.raises(TypeError, match="Handles are int64"):
        fl.destroy(np.array([1.5]))


def test_fields_are_set_for_all_at_once(running_game):
    crowd = sprites(3)
    fl.destroy_immediate(crowd[1])
    crowd.set(fl.SpriteRenderer, sorting_order=[4, 5, 6], color=(1, 0, 0), blend="additive")
    crowd.set(fl.Transform, local_scale=(2, 3))
    last = crowd[2].get_component(fl.SpriteRenderer)
    assert (last.sorting_order, last.color, last.blend) == (6, fl.Color.red, "additive")
    assert last.transform.local_scale == (2, 3)
    with pytest.raises(ValueError, match=r"the shape \(3,\), not \(2,\)"):
        crowd.set(fl.SpriteRenderer, sorting_order=[1, 2])
    with pytest.raises(fl.FootlightError, match="Not every object has a Camera"):
        crowd.set(fl.Camera, orthographic_size=1)


def test_a_seed_gives_splitmix64s_published_stream(running_game):
    fl.Random.init_state(1234567)
    firsts = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [fl.Random.value for _ in firsts] == [(bits >> 11) / 2**53 for bits in firsts]
    assert {fl.Random.range(-1, 2) for _ in range(200)} == {-1, 0, 1}
    assert {type(fl.Random.range(np.int8(-99), high)) for high in (99, np.int8(99))} == {int}
    assert 0.9 < max(fl.Random.inside_unit_circle.magnitude for _ in range(200)) <= 1
