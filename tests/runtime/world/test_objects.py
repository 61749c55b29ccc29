import abc
import dataclasses

import numpy as np
import pytest

import footlight as fl

pytestmark = pytest.mark.usefixtures("running_game")


@dataclasses.dataclass
class Mount:
    place: fl.Transform | None = None


class Gun(fl.Behaviour):
    power: float = 1.0
    aim: fl.Vec2 = fl.Vec2(0, 1)
    items: list[int] = []  # noqa: RUF012
    twin: "Gun | None" = None
    target: fl.GameObject | None = None
    mounts: list[Mount] = fl.field(default_factory=list)
    _heat: list[int] = []  # noqa: RUF012


class BigGun(Gun):
    power = 9.0


def test_finding_goes_by_name_path_and_tag_among_active_objects():
    fl.GameObject("Ship", active=False, tag="Player")
    ship = fl.GameObject("Ship", tag="Player")
    muzzle = fl.GameObject("Muzzle", parent=ship)
    assert fl.GameObject.find("Ship") is fl.GameObject.find_with_tag("Player") is ship
    assert fl.GameObject.find("Ship/Muzzle") is muzzle is ship.transform.find("Muzzle").game_object
    assert fl.GameObject.find("/Muzzle") is None
    assert fl.GameObject.find_game_objects_with_tag("Player") == [ship]


def test_components_are_found_by_class_base_or_name_and_up_and_down():
    top = fl.GameObject()
    asleep, awake = fl.GameObject(parent=top, active=False), fl.GameObject(parent=top)
    first, second = asleep.add_component(Gun), awake.add_component(BigGun)
    camera = top.add_component(fl.Camera)
    assert awake.get_component(Gun) is awake.get_component("Gun") is second
    assert top.get_component("fl.Camera") is second.get_component_in_parent(fl.Camera) is camera
    assert top.get_components_in_children(Gun) == [second]
    assert top.get_components_in_children(Gun, include_inactive=True) == [first, second]


def test_defaults_are_never_shared_and_can_be_overridden():
    a, b = (fl.GameObject().add_component(BigGun, aim=(1, 0)) for _ in range(2))
    a.items.append(1), a._heat.append(1)
    assert (b.items, b._heat, Gun.items) == ([], [], [])
    assert (a.power, BigGun.power, Gun.power, a.aim.x) == (9, 9, 1, 1)


def test_a_clone_has_its_own_values_and_points_into_its_own_tree():
    top, outside = fl.GameObject("Ship", tag="Enemy", layer=3), fl.GameObject()
    child = fl.GameObject(parent=top)
    top.add_component(fl.SpriteRenderer, color=(1, 0, 0), sprite=fl.Sprite.circle())
    gun = top.add_component(Gun, twin=child.add_component(Gun), target=outside, items=[1])
    gun.mounts.append(Mount(child.transform)), gun._heat.append(1)
    copy = fl.instantiate(gun)
    (copied_child,) = copy.game_object.children
    assert (copy.name, copy.tag, copy.game_object.layer) == ("Ship(Clone)", "Enemy", 3)
    assert copy.twin is copied_child.get_component(Gun) and copy.target is outside
    assert copy.mounts[0].place is copied_child.transform
    assert copy.items == [1] and copy.items is not gun.items and copy._heat == []
    renderer = copy.get_component(fl.SpriteRenderer)
    assert (renderer.color, renderer.sprite) == (fl.Color.red, fl.Sprite.circle())


@pytest.mark.parametrize("scripted", [False, True])
def test_many_copies_match_single_ones_also_in_reused_rows(running_game, scripted):
    original, parent = fl.GameObject("Dot", tag="Dots"), fl.GameObject(position=(1, 1), rotation=90)
    original.add_component(fl.SpriteRenderer, sorting_order=4)
    if scripted:
        original.add_component(Gun)
    for each in [fl.GameObject() for _ in range(7)]:
        fl.destroy_immediate(each)
    points = np.arange(400.0).reshape(200, 2)
    crowd = fl.instantiate_many(original, 200, position=points, parent=parent)
    assert list(crowd) == parent.children
    assert np.array([each.transform.position for each in crowd]) == pytest.approx(points)
    orders = {(each.tag, each.get_component(fl.SpriteRenderer).sorting_order) for each in crowd}
    assert orders == {("Dots", 4)}
    fl.destroy_immediate(parent)
    fl.instantiate_many(original, 300)
    assert not any(crowd) and running_game.world.object_count == 301


def test_columns_keep_their_values_and_stay_small_through_churn(running_game):
    keeper = fl.GameObject().add_component(fl.SpriteRenderer, color=(0.1, 0.2, 0.3))
    keeper.sprite = kept = fl.Sprite(fl.Sprite.square().texture)
    for number in range(2000):
        sprite = fl.Sprite(kept.texture)
        made = fl.GameObject().add_component(fl.SpriteRenderer, sprite=sprite, sorting_order=number)
        assert (made.sprite, made.sorting_order, made.color) == (sprite, number, fl.Color.white)
        fl.destroy_immediate(made.game_object)
    table = running_game.world.table(fl.SpriteRenderer)
    assert (keeper.sprite, keeper.color) == (kept, (0.1, 0.2, 0.3, 1))
    assert table.capacity < 300 and len(table.palettes["sprite"].values) < 300


def test_a_script_may_be_abstract_have_an_init_or_a_field_called_name():
    class Base(fl.Behaviour, abc.ABC):
        name: str = "Sword"

        def __init__(self):
            super().__init__()
            self.made = True

        @abc.abstractmethod
        def use(self): ...

    class Sword(Base):
        def use(self): ...

    owner = fl.GameObject("Owner")
    sword = owner.add_component(Sword)
    assert (sword.name, owner.name, sword.made) == ("Sword", "Owner", True)
    with pytest.raises(TypeError, match="abstract"):
        owner.add_component(Base)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda obj: obj.add_component(Gun, powr=1), "Did you mean power"),
        (lambda obj: obj.add_component(Gun, power="high"), "Gun.power: Expected a number"),
        (lambda obj: obj.add_component(fl.SpriteRenderer, color=(255, 0, 0)), "divide by 255"),
        (lambda obj: obj.add_component(int), "component class"),
        (lambda obj: Gun(), r"add_component\(Gun\)"),
        (lambda obj: fl.instantiate(None), "drag a prefab"),
        (lambda obj: fl.destroy(obj.transform), "game_object"),
        (lambda obj: setattr(obj, "layer", "Defualt"), "Did you mean Default"),
    ],
)
def test_mistakes_raise_with_a_way_out_and_add_nothing(mistake, message):
    owner = fl.GameObject()
    with pytest.raises((fl.FootlightError, TypeError, ValueError), match=message):
        mistake(owner)
    assert owner.get_components() == [owner.transform]


@pytest.mark.parametrize("wrong", [{"layer": "Defualt"}, {"tag": 3}, {"rotation": "left"}])
def test_an_object_that_is_refused_is_not_left_in_the_scene(wrong):
    with pytest.raises((TypeError, ValueError)):
        fl.GameObject("Ship", **wrong)
    assert fl.GameObject.find("Ship") is None


@pytest.mark.parametrize("count", [3, 40, 600])
def test_objects_destroyed_in_one_frame_go_in_order_and_leave_the_rest_linked(running_game, count):
    class Witness(fl.Behaviour):
        def on_destroy(self):
            seen.extend([len(parent.children), bool(doomed[0]), bool(last)])

    parent, witness, last, seen = fl.GameObject(), fl.GameObject(), fl.GameObject(), []
    witness.add_component(Witness)
    children = [fl.GameObject(parent=parent, tag="Old", layer=3) for _ in range(2 * count)]
    doomed, kept = children[::2], children[1::2]
    for each in children:
        each.add_component(fl.SpriteRenderer)
    for each in (*doomed, doomed[0], witness, last):
        fl.destroy(each)
    running_game.step()
    assert seen == [count, False, True] and parent.children == kept and not any([*doomed, last])
    for fresh in [fl.GameObject() for _ in range(count + 2)]:
        assert (fresh.tag, fresh.layer, len(fresh.get_components())) == ("Untagged", 0, 1)
