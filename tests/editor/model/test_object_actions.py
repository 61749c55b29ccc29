import os
import random
import re

import pytest
from PySide6.QtGui import QGuiApplication

import footlight as fl
from footlight.scenes import dump_scene
from footlight_editor.model.editing.poses import PoseChange
from footlight_editor.model.saving.scene_text import SceneText

# What a user may ask for and is told cannot be done.
#: The actions that change the scene through the undo stack, and nothing else.
UNDOABLE = re.compile(
    r"object\.(?!hide|lock|show_all).*|component\.(?!search|copy|.*script).*"
    r"|edit\.(cut|paste.*|duplicate|delete)|prefab\.(revert_all|remove_unused|unpack.*)"
)
REFUSALS = ("its own child", "from the prefab", "only one", "A Transform", "requires", "clipboard")
FOLLOWER = """
speed: float = 1.0
target: fl.GameObject | None = None
"""


@pytest.fixture
def editor(open_editor, with_actor):
    return open_editor(with_actor(FOLLOWER, count=2))


@pytest.fixture
def make(editor):
    def make_one(name, **place):
        made = editor.run("object.create_empty", **place)
        editor.document.set(made, "name", name)
        return made

    return make_one


def names(objects):
    return [each.name for each in objects]


def test_each_creation_is_one_step_that_selects_what_it_made(editor):
    for kind in ("empty", "square", "circle", "camera", "empty", "child"):
        assert editor.run(f"object.create_{kind}") is editor.document.selection.active
    made = editor.document.world.objects()[3:]
    assert names(made) == [
        *("GameObject", "Square", "Circle", "Camera", "GameObject (1)", "GameObject (2)")
    ]
    assert made[2].get_component(fl.SpriteRenderer).sprite is fl.Sprite.circle()
    assert made[3].get_component(fl.Camera) and made[5].parent is made[4]
    assert editor.document.undo_stack.count() == 6


def test_a_new_parent_takes_the_place_and_the_middle_of_the_selection(editor, make):
    a, b, c = (make(name, position=(x, 2)) for x, name in enumerate("ABC"))
    editor.document.selection.set([c, a])
    group = editor.run("object.create_parent")
    assert editor.document.world.roots()[3:] == [group, b] and group.children == [a, c]
    assert (group.transform.position, c.transform.position) == ((1, 2), (2, 2))
    editor.document.selection.set([c, b])
    editor.run("object.clear_parent")
    assert editor.document.world.roots()[3:] == [group, b, c]


def test_first_and_last_sibling_keep_the_order_of_the_selection(editor, make):
    top = make("Top")
    a, b, c, d = (make(name, parent=top) for name in "ABCD")
    editor.document.selection.set([d, b])
    editor.run("object.move_first")
    assert top.children == [b, d, a, c]
    editor.run("object.move_last")
    assert top.children == [a, c, b, d]
    editor.document.selection.set([top])
    editor.run("edit.select_children")
    assert editor.document.selection.objects == [top, a, c, b, d]


def test_references_hold_through_cut_and_paste_and_stay_within_a_copy(editor, make):
    actor = editor.document.find("Actor")
    editor.document.set(actor.get_component("Actor"), "target", make("Goal", parent=actor))
    editor.run("edit.cut")
    assert actor.get_component("Actor").target is None
    (goal,) = editor.run("edit.paste")
    assert actor.get_component("Actor").target is goal
    editor.run("object.reparent", actor)
    editor.document.selection.set([actor])
    editor.run("edit.copy")
    (copy,) = editor.run("edit.paste_as_child")
    assert copy.parent is actor and copy.get_component("Actor").target is copy.children[0]


def test_a_clipboard_of_other_text_changes_nothing(editor):
    QGuiApplication.clipboard().setText("hello")
    assert editor.run("edit.paste") is None
    QGuiApplication.clipboard().setText('{"format": 1, "objects": [{"name": "No id"}]}')
    with pytest.raises(fl.FootlightError, match=r"The clipboard.*needs an \"id\""):
        editor.run("edit.paste")
    assert not editor.document.dirty


def test_an_object_cannot_become_its_own_descendant(editor, make):
    top, other = make("Top"), make("Other")
    child = make("Child", parent=top)
    with pytest.raises(fl.FootlightError, match="its own child"):
        editor.run("object.reparent", child, objects=[top, other])
    assert other.parent is None


def drag(editor, chance):
    if editor.document.selection:
        change = PoseChange(editor.document, "Drag")
        for _ in range(chance.randint(1, 3)):
            amount = fl.Vec2(chance.uniform(-2, 2), chance.uniform(-2, 2))
            about = chance.choice([None, amount * 2])
            match chance.randrange(3):
                case 0:
                    change.move(amount)
                case 1:
                    change.turn(amount.x * 90, about)
                case 2:
                    change.stretch(amount, amount.y * 90, about)
        if chance.random() < 0.2:
            change.cancel()


def test_2000_random_actions_raise_nothing_and_undo_to_the_first_file(editor, qtbot, console):
    """FOOTLIGHT_SEED picks another run."""
    document, context = editor.document, editor.context
    chance = random.Random(os.environ.get("FOOTLIGHT_SEED", "1"))
    part = editor.run("object.create_square", parent=editor.run("object.create_circle"))
    (prefab,) = editor.run("prefab.create", ids=[part.parent.id], folder="assets")
    editor.run("edit.copy")
    editor.run("file.save")
    first, stack = document.path.read_text(encoding="utf-8"), document.undo_stack
    start = stack.index()

    def some(count):
        objects = document.world.objects()
        return chance.sample(objects, min(count, len(objects)))

    def place():
        parent = chance.choice([None, *some(1)])
        return [parent, chance.choice([None, *(parent.children if parent else ())])]

    arguments = {
        "object.rename": lambda: [chance.choice(["Ship", "Ship (1)", "", '"船"\n\\'])],
        "object.reparent": place,
        "object.place": lambda: [[{"path": prefab}], *place()],
        "component.add": lambda: [chance.choice(sorted(document.scripts.components()))],
    }
    # An action that needs arguments needs a line above.
    actions = [each for each in context.registry.actions.values() if UNDOABLE.fullmatch(each.id)]
    changed, ran = set(), 0
    while ran < 2000:
        document.selection.set(some(chance.choice([1, 1, 2, 3])))
        between = chance.random()
        if between < 0.25:
            drag(editor, chance)
        elif between < 0.4:
            for _ in range(2):
                if stack.index() > start:
                    editor.run(chance.choice(["edit.undo", "edit.undo", "edit.redo"]))
        elif between < 0.5 and document.world.object_count < 40:
            editor.run(chance.choice(["edit.copy", "component.copy"]))
        crowded = document.world.object_count > 60
        action = context.registry.action("edit.delete") if crowded else chance.choice(actions)
        if action.is_enabled(context):
            ran, before = ran + 1, document.revision
            try:
                editor.run(action.id, *arguments.get(action.id, list)())
            except fl.FootlightError as refusal:
                assert any(text in str(refusal) for text in REFUSALS), action.id
                assert document.revision == before
            if document.revision != before:
                changed.add(action.id)
        if ran % 7 == 0:
            assert context.service(SceneText).snapshot()() == dump_scene(document.records())
        if ran % 50 == 0:
            qtbot.wait(1)
        if ran == 300:
            editor.window.docks["inspector"].hide()  # Following every step would triple the time.
    assert len(changed) >= 20
    last, end = dump_scene(document.records()), stack.index()
    stack.setIndex(start)
    assert dump_scene(document.records()) == first
    stack.setIndex(end)
    assert dump_scene(document.records()) == last
    assert not console(editor, "error")
