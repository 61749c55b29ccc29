"""Scripts' editor methods change the scene by one undo step, or not at all."""

import inspect
import random
from itertools import pairwise

import pytest

from footlight.errors import FootlightError
from footlight_editor.model.scripting.previews import Previews

MISCHIEF = """
import random
class Part(fl.Behaviour):
    size: int = 0
    friend: fl.GameObject | None = None
    def awake(self):
        print("woken")
"""
MEDDLE = """
seed: int = 0
fails: bool = False
made: list[fl.GameObject] = []
def meddle(self):
    dice = random.Random(self.seed)
    own = self.game_object
    for _ in range(12):
        every = [each for each in own._world.objects() if each is not own]
        every = [each for each in every if each.transform.root.name != "Destroyed"]
        one, other = dice.choice(every), dice.choice(every)
        part, renderer = one.get_component(Part), one.get_component(fl.SpriteRenderer)
        match dice.randrange(12):
            case 0:
                self.made.append(fl.GameObject("New", parent=dice.choice([one, None])))
            case 1 if one is not other and not other.transform.is_child_of(one):
                one.set_parent(dice.choice([other, None]))
            case 2:
                one.transform.set_sibling_index(0)
            case 3:
                one.transform.rotation += 30
                one.transform.x += 1
            case 4:
                one.name, one.tag, one.layer = f"N{dice.random()}", "Player", 3
            case 5:
                one.set_active(not one.active_self)
            case 6:
                one.add_component(Part, size=7, friend=other)
            case 7 if part:
                part.size += 1
                part.friend = other
            case 8:
                renderer = renderer or one.add_component(fl.SpriteRenderer)
                renderer.color, renderer.sprite = (dice.random(), 0, 0), fl.Sprite.circle()
            case 9 if part or renderer:
                fl.destroy_immediate(part or renderer)
            case 10 if len(every) > 8 and not one.children:
                fl.destroy_immediate(one)
            case 11:
                fl.instantiate(one, parent=other)
    print(summary(own._world))
    if self.fails:
        raise RuntimeError("halfway")
"""


def run(editor, method, name="Actor"):
    scripts = [editor.document.find(name).get_component("Actor")]
    return editor.context.service(Previews).run(scripts, method, "Press")


def summary(world):
    def parts(owner):
        every = owner.get_components()
        return [(c.type_name, getattr(c, "size", 0), tuple(getattr(c, "color", ()))) for c in every]

    return sorted(
        (
            each.name,
            each.parent.name if each.parent else "",
            each.transform.get_sibling_index() if each.parent else 0,
            each.active_self,
            each.layer,
            tuple(each.transform.local_position),
            each.transform.local_rotation,
            parts(each),
        )
        for each in world.objects()
        if each.transform.root.name != "Destroyed"
    )


def test_whatever_a_script_does_is_one_step_or_leaves_no_trace(open_editor, with_actor):
    editor = open_editor(with_actor(MEDDLE, MISCHIEF + inspect.getsource(summary)))
    document, dice, printed = editor.document, random.Random(1), []
    editor.context.log.listeners.append(lambda entry: printed.append(entry.text))
    with document.edit("Prepare") as edit:
        owners = [None]
        for number in range(12):
            owners.append(edit.create(f"Thing {number}", dice.choice(owners)))
            edit.add_component(owners[-1], dice.choice(["Part", "SpriteRenderer"]))
    actor = document.find("Actor").get_component("Actor")
    for seed in range(40):
        document.set(actor, "seed", seed)
        document.set(actor, "fails", seed % 2 == 1)
        before, steps = document.text(), document.undo_stack.index()
        printed.clear()
        if run(editor, "meddle"):
            assert printed == [str(summary(document.world))], "The scene is what the script saw."
            after = document.text()
            assert "Destroyed" not in after
            assert document.undo_stack.index() == steps + 1
            editor.run("edit.undo")
            assert document.text() == before
            editor.run("edit.redo")
            assert document.text() == after
            editor.run("edit.undo")
        else:
            assert "halfway" in printed[-1] and len(printed) == 2
            assert (document.text(), document.undo_stack.index()) == (before, steps)


def test_other_scripts_are_real_instances_and_their_changes_are_kept(open_editor, with_actor):
    body = """
    following: "Actor | None" = None
    number: int = 0
    def renumber(self):
        while self.following:
            self.following.follow(self)
            self = self.following
    def follow(self, leader):
        self.number = leader.number + 1
    """
    editor = open_editor(with_actor(body, count=1200))
    actors = [each.get_component("Actor") for each in editor.document.world.objects()[1:]]
    with editor.document.edit("Chain") as edit:
        for actor, following in pairwise(actors):
            edit.set(actor, "following", following)
    run(editor, "renumber")
    assert [actor.number for actor in actors] == list(range(1200))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("self.speed = 'fast'", "Actor.speed cannot be saved"),
        ("fl.GameObject().add_component(Actor).speed = 'fast'", "cannot hold"),
        ("fl.Camera.main.game_object.add_component(fl.SpriteRenderer, sprite=art())", "no file"),
        ("raise SystemExit", "assets/actor.py:8: SystemExit"),
        ("yield", "needs a running game"),
    ],
)
def test_what_cannot_be_kept_changes_nothing(open_editor, with_actor, console, line, message):
    top = (
        "import numpy\nart = lambda: fl.Sprite(fl.Texture.from_array(numpy.zeros((1, 1, 4), 'u1')))"
    )
    body = f"speed: float = 1.0\ndef press(self):\n    self.transform.x = 5\n    {line}"
    editor = open_editor(with_actor(body, top))
    before = editor.document.records().records
    assert run(editor, "press") == []
    assert message in console(editor, "error")[-1]
    assert editor.document.records().records == before and not editor.document.dirty


def test_one_that_raises_does_not_cost_the_others_their_changes(open_editor, with_actor, console):
    body = "parts: int = 1\nshare: float = 0\ndef on_validate(self):\n"
    editor = open_editor(
        with_actor(body + "    self.name = 'Seen'\n    self.share = 1 / self.parts")
    )
    document = editor.document
    with document.edit("Prepare") as edit:
        (copy,) = edit.duplicate([document.find("Seen")])
        scripts = [each.get_component("Actor") for each in (document.find("Seen"), copy)]
        edit.set(scripts[0], "parts", 4)
        edit.set(scripts[1], "parts", 0)
    editor.context.service(Previews).run(scripts, "on_validate", "Validate")
    assert [(each.name, each.share) for each in scripts] == [("Seen", 0.25), ("Seen (1)", 1.0)]
    assert len(console(editor, "error")) == 1


def test_on_validate_runs_on_loading_and_on_play_but_not_for_code(open_editor, with_actor):
    body = "speed: float = 9.0\ndef on_validate(self):\n    self.speed = min(self.speed, 5)"
    editor = open_editor(with_actor(body))
    document = editor.document
    actor = document.find("Actor").get_component("Actor")
    assert actor.speed == 5 and document.undo_stack.undoText() == "Validate Scripts"
    document.set(actor, "speed", 8.0)
    assert actor.speed == 8
    editor.run("play.start")
    assert document.find("Actor").get_component("Actor").speed == 5
    editor.run("play.stop")
    editor.run("file.save")
    document.open(document.path)
    assert not document.dirty
    text = (editor.context.root / "assets/actor.py").read_text().replace(", 5)", ", 2)")
    document.project.assets.write("assets/actor.py", text)
    assert document.find("Actor").get_component("Actor").speed == 2


def test_the_rules_of_destroying_while_editing(open_editor, with_actor, console):
    body = """
    armed: bool = False
    def on_validate(self):
        if self.armed:
            fl.destroy_immediate(fl.Camera.main.game_object)
    def later(self):
        fl.destroy(fl.Camera.main.game_object)
    def clear(self):
        while self.transform.child_count:
            fl.destroy_immediate(self.transform.get_child(0).game_object)
    """
    editor = open_editor(with_actor(body))
    document = editor.document
    with document.edit("Prepare") as edit:
        edit.set(document.find("Actor").get_component("Actor"), "armed", True)
        for _ in range(3):
            edit.create("Child", document.find("Actor"))
    for method in ("on_validate", "later", "clear"):
        run(editor, method)
    assert "assets/actor.py:7: on_validate cannot destroy" in console(editor, "error")[0]
    assert "assets/actor.py:9: fl.destroy waits" in console(editor, "warning")[0]
    assert [each.name for each in document.world.objects()] == ["Main Camera", "Actor"]


def test_data_that_a_field_could_not_take_survives(open_editor, with_actor):
    body = "speed: float = 1.0\ntarget: fl.GameObject | None = None\nruns: int = 0\n"
    editor = open_editor(with_actor(body + "def press(self):\n    self.runs += 1"))
    with editor.document.edit("Prepare") as edit:
        actor = editor.document.find("Actor").get_component("Actor")
        edit.set_data(actor, "speed", "fast")
        edit.set_data(actor, "target", {"object": "gone"})
    run(editor, "press")
    assert '"speed": "fast", "target": {"object": "gone"}, "runs": 1' in editor.document.text()


def test_prefabs_can_be_placed_and_keep_their_rules(open_editor, with_actor):
    body = """
    def place(self):
        fl.instantiate(fl.load("assets/Actor.prefab"), position=(4, 0)).name = "Copy"
    def free(self):
        self.game_object.children[0].set_parent(None)
    """
    editor = open_editor(with_actor(body))
    document = editor.document
    with document.edit("Prepare") as edit:
        edit.create("Child", document.find("Actor"))
    editor.run("prefab.create", ids=["actor0"])
    before = document.text()
    with pytest.raises(FootlightError, match="Child comes from the prefab"):
        run(editor, "free")
    assert document.text() == before
    run(editor, "place")
    assert document.find("Copy/Child").transform.x == 4
    editor.run("edit.undo")
    assert document.text() == before


def test_looking_changes_nothing(open_editor, with_actor):
    body = "seen: int = 0\ndef peek(self):\n    self.seen += 1\n    self.transform.x += 1"
    editor = open_editor(with_actor(body, count=2))
    previews, before = editor.context.service(Previews), editor.document.records().records
    assert len(previews.look(previews.defining("peek"), "peek")) == 2
    assert editor.document.records().records == before and not editor.document.dirty
