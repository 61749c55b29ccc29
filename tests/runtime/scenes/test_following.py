"""What a saved scene adds, removes, moves and links shows in the running game."""

import gc
import weakref

import pytest

import footlight as fl
from footlight.log import Log

SCRIPT = """
class Guard(fl.Behaviour):
    target: fl.GameObject | None = None
    def awake(self): self.first_target = self.target
"""


def thing(name, *components, **more):
    return {"id": name, "name": name, "components": components, **more}


def guard(target=None, **more):
    return {"$type": "Guard", "target": target and {"object": target}, **more}


@pytest.fixture
def save(folder):
    """Starts a game with A, its child B, and C. `save(*objects)` writes the scene anew."""
    folder.script("guard.py", SCRIPT)
    folder.scene(thing("A", guard("B")), thing("B", parent="A"), thing("C", guard("B")))
    with fl.Game(folder.root, log=Log()) as game:

        def write(*objects, name="main.scene"):
            folder.scene(*objects, name=name)
            game.world.assets.refresh()
            game.step()

        write.game = game
        yield write
        assert not game.errors


def test_objects_come_go_and_move_and_references_follow_unless_the_game_changed_them(save):
    a, b, c = map(fl.GameObject.find, "ABC")
    c.get_component("Guard").target = a
    new = thing("D", guard("C"), parent="C")
    save(thing("A", guard("D")), thing("B"), thing("C", guard("D")), new)
    d = fl.GameObject.find("C/D")
    assert d.get_component("Guard").first_target is c
    assert (a.get_component("Guard").target, c.get_component("Guard").target) == (d, a)
    save(thing("B"), thing("C", guard("D")), new | {"name": "Renamed"})
    assert (bool(a), b.transform.parent, d.name) == (False, None, "Renamed")


def test_components_come_and_go_and_one_that_gains_an_id_stays(save):
    a, b, c = map(fl.GameObject.find, "ABC")
    script = a.get_component("Guard")
    camera = {"$type": "fl.Camera"}
    save(
        thing("A", camera, guard("B", **{"$id": "g"})), thing("B", guard(), parent="A"), thing("C")
    )
    assert a.get_components("Guard") == [script] and a.get_component(fl.Camera)
    assert b.get_component("Guard").first_target is None and not c.get_component("Guard")


def test_what_the_game_destroyed_stays_away_with_its_new_children(save):
    fl.destroy(fl.GameObject.find("A"))
    save.game.step()
    save(thing("A", guard()), thing("B", parent="A"), thing("D", parent="B"), thing("C"))
    assert [each.name for each in save.game.world.roots()] == ["C"]


def test_each_loaded_copy_follows_and_an_unloaded_one_is_forgotten(save):
    save(thing("Tree", guard()), name="piece.scene")
    first, second = (fl.SceneManager.load_scene("piece", "additive") for _ in range(2))
    save.game.step()
    script = weakref.ref(first.get_root_game_objects()[0].get_component("Guard"))
    fl.SceneManager.unload_scene(first)
    save.game.step()
    save(thing("Tree", guard()), thing("Rock"), name="piece.scene")
    assert [each.name for each in second.get_root_game_objects()] == ["Tree", "Rock"]
    assert len(save.game.world.roots()) == 4
    gc.collect()
    assert script() is None


def test_many_objects_can_be_added_at_once(save):
    save(*(thing(f"New {number}") for number in range(3000)))
    assert len(fl.SceneManager.get_active_scene().get_root_game_objects()) == 3000


def test_a_scene_follows_however_its_path_was_spelt(save):
    save(name="piece.scene")
    piece = fl.SceneManager.load_scene("piece.scene", "additive")
    save.game.step()
    save(thing("Rock"), name="piece.scene")
    assert (piece.path, len(piece.get_root_game_objects())) == ("assets/piece.scene", 1)
