"""Objects and their hierarchy, through the script API."""

import numpy as np

import footlight as fl
from wide.inputs import camera
from wide.trial import case


class Part(fl.Behaviour):
    friend: fl.GameObject | None = None


def _hierarchy(trial, size, parent_among):
    game, made = trial.game(), [fl.GameObject("Top")]
    camera()
    with trial.step("build"):
        for n in range(size):
            made.append(fl.GameObject(f"Part {n}", parent=parent_among(made)))
            made[-1].add_component(fl.SpriteRenderer, sprite=fl.Sprite.square())
            made[-1].add_component(Part, friend=made[-2])
    top, parts = made[0], made[1:]
    game.step()
    for _ in range(2):
        with trial.step("move the top and read each position"):
            top.transform.x += 50
            places = [each.transform.position for each in parts]
    assert places[-1] == (100, 0)
    with trial.step("set each position"):
        for n, each in enumerate(parts):
            each.transform.position = (n, 100)
    assert parts[-1].transform.position == (size - 1, 100)
    trial.repeat("draw", lambda: game.render(64, 64))
    with trial.step("switch off and on"):
        top.set_active(False)
        top.set_active(True)
    found = trial.repeat("components in children", lambda: top.get_components_in_children(Part))
    assert len(found) == size
    trial.repeat(
        "first component in children", lambda: top.get_component_in_children(Part), flat=True
    )
    with trial.step("instantiate"):
        copy = fl.instantiate(top)
    assert copy.get_components_in_children(Part)[0].friend is copy
    with trial.step("destroy"):
        fl.destroy_immediate(copy)
    assert game.world.object_count == size + 2
    return game, top, parts


@case(10, memory=True)
def deep_hierarchy(trial, size):
    _, top, parts = _hierarchy(trial, size, lambda made: made[-1])
    links = [fl.GameObject() for _ in range(size)]
    with trial.step("chain with set_parent"):
        for link, parent in zip(links, [parts[-1], *links], strict=False):
            link.set_parent(parent)
    assert links[-1].transform.root is top.transform


@case(100)
def wide_hierarchy(trial, size):
    game, top, parts = _hierarchy(trial, size, lambda made: made[0])
    pose = top.transform
    with trial.step("get_child of each"):
        children = [pose.get_child(n) for n in range(pose.child_count)]
    with trial.step("sibling index of each"):
        assert [each.get_sibling_index() for each in children] == list(range(size))
    with trial.step("make each the first sibling"):
        for each in children:
            each.set_as_first_sibling()
    assert top.children[0] is parts[-1]
    other = fl.GameObject()
    with trial.step("hand over the first child until none is left"):
        while pose.child_count:
            pose.get_child(0).parent = other.transform
    with trial.step("destroy each child"):
        for each in other.children:
            fl.destroy(each)
        game.step()
    assert not other.children


@case(200)
def finding(trial, size):
    trial.game()
    for n in range(size):
        fl.GameObject(f"Part {n}", tag="Odd" if n % 2 else "Even").add_component(Part)
    assert trial.repeat("by name", lambda: fl.GameObject.find(f"Part {size - 1}"))
    odd = trial.repeat("all by tag", lambda: fl.GameObject.find_game_objects_with_tag("Odd"))
    every = trial.repeat("all by type", lambda: fl.find_objects_of_type(Part))
    assert (len(odd), len(every)) == (size // 2, size)
    assert trial.repeat("the first by type", lambda: fl.find_object_of_type(Part), flat=True)


@case(10)
def many_components(trial, size):
    game, owner = trial.game(), fl.GameObject()
    with trial.step("add to one object"):
        parts = [owner.add_component(Part) for _ in range(size)]
    with trial.step("destroy each"):
        for each in parts:
            fl.destroy(each)
        game.step()
    assert owner.get_component(Part) is None


class Velocity(fl.Data):
    value: fl.Vec2 = fl.Vec2(1, 0)


@case(5000, memory=True)
def crowds(trial, size):
    game, places, original = trial.game(), np.zeros((size, 2)), fl.GameObject()
    original.add_component(Velocity)
    with trial.step("instantiate_many"):
        crowd = fl.instantiate_many(original, size, position=places)

    def move():
        for pose, velocity in fl.query(fl.Transform, Velocity):
            pose.local_position += velocity.value

    trial.repeat("query", move)
    assert crowd[-1].transform.x == 3
    trial.repeat("an idle frame", game.step, flat=True)
    with trial.step("destroy half"):
        fl.destroy(crowd[::2])
        game.step()
    assert game.world.object_count == 1 + size // 2


@case(100)
def textures(trial, size):
    game, pixels = trial.game(), np.full((4, 4, 4), 255, np.uint8)
    camera()

    def add():
        sprite = fl.Sprite(fl.Texture.from_array(pixels), pixels_per_unit=10)
        return fl.GameObject().add_component(fl.SpriteRenderer, sprite=sprite)

    def change_one():
        looks[0].sprite = add().sprite
        return game.render(64, 64)

    with trial.step("make one for each sprite"):
        looks = [add() for _ in range(size)]
    with trial.step("first draw"):
        game.render(64, 64)
    trial.repeat("draw", lambda: game.render(64, 64))
    assert trial.repeat("draw with one new", change_one)[32, 32].tolist() == [255] * 4


@case(30)
def sorting_groups(trial, size):
    game = trial.game()
    camera()
    for n in range(size):
        top = fl.GameObject(position=(0, n / size))
        top.add_component(fl.SortingGroup, sorting_order=n % 7)
        for order in range(3):
            part = fl.GameObject(parent=top)
            part.add_component(fl.SpriteRenderer, sprite=fl.Sprite.square(), sorting_order=order)

    def spawn_and_draw():
        fl.GameObject()
        return game.render(64, 64)

    assert trial.repeat("draw after a spawn", spawn_and_draw)[32, 32].tolist() == [255] * 4
