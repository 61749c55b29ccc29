import pytest

import footlight as fl


class Enemy(fl.Behaviour):
    pass


class Boss(Enemy):
    pass


def test_finding_by_type_takes_subclasses_and_disabled_scripts_on_active_objects(running_game):
    assert fl.find_object_of_type(Enemy) is None
    hidden = fl.GameObject(active=False).add_component(Enemy)
    enemy, boss = (fl.GameObject().add_component(cls) for cls in (Enemy, Boss))
    enemy.enabled = False
    assert fl.find_objects_of_type(Enemy) == [enemy, boss]
    assert fl.find_object_of_type(Boss) is boss
    assert fl.find_objects_of_type(Enemy, include_inactive=True) == [hidden, enemy, boss]
    fl.destroy_immediate(enemy)
    assert fl.find_objects_of_type(Enemy) == [boss]


def test_built_in_components_are_found_in_crowds_too(running_game):
    original = fl.GameObject()
    original.add_component(fl.SpriteRenderer)
    fl.instantiate_many(original, 5)[0].set_active(False)
    assert len({id(each) for each in fl.find_objects_of_type(fl.SpriteRenderer)}) == 5
    assert len(fl.find_objects_of_type(fl.Transform, include_inactive=True)) == 6


def test_a_prefabs_dormant_original_is_never_found(folder):
    folder.script("enemy.py", "class Enemy(fl.Behaviour): pass")
    folder.scene({"id": "e", "components": [{"$type": "Enemy"}]}, name="enemy.prefab")
    with fl.Game(folder.root):
        made = fl.instantiate(fl.load("assets/enemy.prefab")).get_component("Enemy")
        for inactive in (False, True):
            assert fl.find_objects_of_type(fl.Behaviour, inactive) == [made]


def test_a_search_shows_in_the_profiler(running_game):
    class Seeker(fl.Behaviour):
        def update(self):
            fl.find_object_of_type(Enemy)
            fl.find_objects_of_type(Enemy)

    fl.GameObject().add_component(Seeker)
    running_game.profiler.enabled = True
    running_game.step()
    assert running_game.profiler.frames[-1].marker("Search").calls == 2


def test_a_required_component_is_there_in_awake_and_cannot_be_removed_first(running_game):
    class Tinted(fl.Behaviour, requires=fl.SpriteRenderer):
        def awake(self):
            self.renderer = self.get_component(fl.SpriteRenderer)

    script = fl.GameObject("Ship").add_component(Tinted)
    with pytest.raises(fl.FootlightError, match="Tinted requires the SpriteRenderer of Ship"):
        fl.destroy(script.renderer)
    fl.destroy(script)
    fl.destroy(script.renderer)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_of_several_required_components_all_but_the_last_can_be_destroyed(running_game, order):
    class Wheel(fl.Behaviour):
        pass

    class Cart(fl.Behaviour, requires=Wheel):
        pass

    cart = fl.GameObject("Cart")
    wheels = [cart.add_component(Wheel) for _ in order]
    cart.add_component(Cart)
    *spare, last = (wheels[place] for place in order)
    for wheel in spare:
        fl.destroy(wheel)
    with pytest.raises(fl.FootlightError, match="Cart requires the Wheel"):
        fl.destroy(last)
    running_game.step()
    assert cart.get_components(Wheel) == [last]
