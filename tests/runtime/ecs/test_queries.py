"""Data, tags and queries."""

import random

import numpy as np
import pytest

import footlight as fl


class Position(fl.Data):
    value: fl.Vec2 = fl.field(fl.Vec2(0, 0), dtype=np.float32)


class Serial(fl.Data):
    number: int = 0
    label: str = "thing"


class Frozen(fl.Tag):
    pass


def thing(*kinds, **options):
    made = fl.GameObject("Thing", **options)
    for kind in kinds:
        made.add_component(kind)
    return made


def test_columns_are_the_objects_own_fields(running_game):
    a, b, frozen = thing(Position, Serial), thing(Serial, Position), thing(Position, Serial, Frozen)
    thing(Position)
    thing(Position, Serial, active=False)
    b.get_component(Serial).number = 2
    turns = 0
    for position, serial in fl.query(Position, Serial, without=Frozen):
        assert (position.value.shape, position.value.dtype) == ((2, 2), np.float32)
        assert position.value.flags.c_contiguous
        position.value += 1
        position.value[:, 1] = serial.number
        turns += 1
    assert turns == 1
    assert [x.get_component(Position).value for x in (a, b, frozen)] == [(1, 0), (1, 2), (0, 0)]
    assert list(fl.query(Serial, having=Frozen).crowd()) == [frozen]


def test_an_object_leaves_queries_while_it_is_inactive(running_game):
    lone, counts = thing(Serial), []
    for active in (True, False, True):
        lone.set_active(active)
        counts.append(fl.query(Serial).count())
    assert counts == [1, 0, 1]


def test_transforms_and_built_ins_are_written_back(running_game):
    crowd = fl.instantiate_many(thing(Serial, fl.SpriteRenderer), 3)
    child, bare = fl.GameObject(parent=crowd[1], position=(1, 0)), thing(Serial)
    assert child.transform.position == (1, 0)
    for transform, sprite in fl.query(fl.Transform, fl.SpriteRenderer, having=Serial):
        transform.local_position[2:] = (0, 5)
        transform.local_rotation = 90
        sprite.color[:, 3] = 0.5
        crowd[0].transform.x = 7
    assert (crowd[0].transform.x, child.transform.position) == (7, (0, 6))
    assert crowd[2].get_component(fl.SpriteRenderer).color.a == 0.5
    assert bare.transform.rotation == 0


def test_a_position_and_its_axes_see_each_others_writes(running_game):
    falling = thing(Serial, position=(0, 1))
    for transform, _ in fl.query(fl.Transform, Serial):
        transform.local_position += (2, -3)
        transform.local_y = np.maximum(transform.local_y, 0)
    assert falling.transform.position == (2, 0)


def test_changes_of_structure_wait_for_the_end_of_the_loop(running_game):
    original = thing(Serial)
    crowd, numbers = fl.instantiate_many(original, 9), fl.query(Serial)
    for serial in numbers:
        held = serial.number
        held += 1
        fl.instantiate_many(original, 5000)  # The columns outgrow their memory.
        crowd[0].add_component(Frozen)
        held += 10
        assert numbers.count() == 10
    assert numbers.count() == 5010
    assert {each.get_component(Serial).number for each in crowd} == {11}
    with pytest.raises(ValueError, match="read-only"):
        held += 1
    with pytest.raises(fl.FootlightError, match="has ended"):
        _ = serial.number


@pytest.mark.parametrize("seed", range(4))
def test_after_any_churn_a_query_is_one_run_of_the_right_rows(running_game, seed):
    rng, serials = random.Random(seed), iter(range(1, 10**6))
    originals = [thing(Serial), thing(Serial, Position), thing(Position, Frozen, Serial)]
    parent, model = fl.GameObject("Parent"), {}
    for _ in range(150):
        chosen = rng.sample(sorted(model), min(len(model), rng.choice((1, 1, 40, 400))))
        owner = chosen and running_game.world.from_handle(chosen[0])
        step = rng.randrange(7)
        if step < 2 or not chosen:
            original, above = rng.choice(originals), rng.choice((None, parent))
            crowd = fl.instantiate_many(original, rng.choice((1, 30, 300)), parent=above)
            numbers = [next(serials) for _ in crowd.handles]
            crowd.set(Serial, number=numbers)
            kinds = {type(each) for each in original.get_components(fl.Data)}
            for handle, number in zip(crowd.handles.tolist(), numbers, strict=True):
                model[handle] = number, set(kinds), above
        elif step == 2:
            fl.destroy(np.array(chosen))
            running_game.step()
            model = {handle: each for handle, each in model.items() if handle not in chosen}
        elif step == 3:
            parent.set_active(not parent.active_self)
        else:
            kind, kinds = rng.choice((Position, Frozen)), model[chosen[0]][1]
            if (component := owner.get_component(kind)) is None:
                owner.add_component(kind)
            elif step == 4 or kind not in kinds:
                component.enabled = not component.enabled
            else:
                fl.destroy_immediate(component)
            kinds ^= {kind}
        if rng.random() < 0.5:
            continue
        found = {}
        for serial in fl.query(Serial, having=Position, without=Frozen):
            assert serial.number.base is not None
            found |= zip(serial.handles.tolist(), serial.number.tolist(), strict=True)
        assert found == {originals[1].handle: 0} | {
            handle: number
            for handle, (number, kinds, above) in model.items()
            if kinds == {Serial, Position} and (above is None or parent.active_self)
        }
    assert len(running_game.world.tables[Serial]) == len(model) + 3


def test_data_is_saved_and_loaded_like_a_script(folder):
    folder.script(
        "health.py", "class Health(fl.Data):\n    points: int = 1\n    name_tag: str = ''"
    )
    folder.actor("Health", points=7, name_tag="boss")
    with fl.Game(folder.root) as game:
        health = fl.GameObject.find("Actor").get_component("Health")
        assert [each.points.tolist() for each in fl.query(type(health))] == [[7]]
        assert (health.name_tag, game.errors) == ("boss", [])


def test_mistakes_are_explained(running_game):
    with pytest.raises(fl.FootlightError, match="is data, so it cannot have update"):
        type("Wrong", (fl.Data,), {"update": lambda self: None})
    with pytest.raises(fl.FootlightError, match="is a Tag, so it has no fields"):
        type("Wrong", (fl.Tag,), {"__annotations__": {"size": int}})
    with pytest.raises(TypeError, match="Behaviour has no columns"):
        fl.query(fl.Behaviour)
    thing(Serial)
    for serial in fl.query(Serial):
        with pytest.raises(AttributeError, match="Did you mean number"):
            serial.numbr = 1
        with pytest.raises(AttributeError, match="not made of numbers"):
            _ = serial.label
