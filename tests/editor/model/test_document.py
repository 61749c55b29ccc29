"""The document: edits, undo, files, and what it keeps that it does not understand."""

import errno
import json
import os
import random
import shutil
import subprocess

import pytest

import footlight as fl
from footlight.assets import Project
from footlight.log import Log
from footlight.scenes import dump_scene
from footlight_editor.model.editing.document import Document

SHIP = """\
import dataclasses, enum
import footlight as fl

class Mode(enum.Enum):
    CALM = 1
    ANGRY = 2

@dataclasses.dataclass
class Gun:
    power: int = 1
    muzzle: fl.Transform | None = None

class Ship(fl.Behaviour):
    speed: float = fl.field(6.0, formerly="velocity")
    mode: Mode = Mode.CALM
    target: fl.GameObject | None = None
    friend: Ship | None = None
    guns: list[Gun] = []

class Painted(fl.Behaviour, requires=fl.SpriteRenderer):
    pass
"""

SCENE = """\
{"format": 1, "objects": [
{"id": "ship", "name": "Ship", "components": [
  {"$type": "fl.Transform", "local_position": [0.0, -3.0]},
  {"$type": "fl.SpriteRenderer", "$id": "e31b", "sprite": {"asset": "9f2c", "path": "assets/gone.png"}},
  {"$type": "Ship", "$id": "5a90", "speed": 6.0, "mode": "CALM", "target": {"object": "muzzle"}, "friend": null, "guns": []}
]},
{"id": "muzzle", "name": "Muzzle", "parent": "ship", "components": []},
{"id": "odd", "name": "Odd 飞船", "note": {"by": "a plugin"}, "components": [
  {"$type": "fl.Transform", "local_rotation": 30.0, "local_scale": [2.0, -0.5], "z": 4},
  {"$type": "Gone", "lives": 3, "deep": [{"a": null}]},
  {"$type": "fl.Camera", "$id": "c", "orthographic_size": "large", "lens": 50}
]}
]}
"""  # noqa: E501


@pytest.fixture
def scene(project_dir):
    (project_dir / "assets/ship.py").write_text(SHIP)
    (project_dir / "assets/main.scene").write_bytes(SCENE.encode())
    return project_dir / "assets/main.scene"


@pytest.fixture
def entries():
    return []


@pytest.fixture
def open_document(scene, entries):
    documents = []

    def open_one():
        log = Log()
        log.listeners.append(entries.append)
        documents.append(document := Document(Project.open(scene.parent.parent), log))
        document.open(scene)
        return document

    yield open_one
    while documents:
        documents.pop().close()


@pytest.fixture
def document(open_document):
    return open_document()


def content(document):
    """The scene written afresh, with no help from the text that was opened."""
    return dump_scene(document.records())


def ship_of(document, name="Ship"):
    return document.find(name).get_component("Ship")


def test_all_that_is_not_understood_is_written_again_unchanged(document, entries):
    assert content(document) == SCENE
    assert any("main.scene:8" in each and "orthographic_size" in each for each in entries)


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda text: text.encode(),
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    ],
)
def test_changing_one_field_changes_one_line(scene, open_document, saved_as):
    scene.write_bytes(saved_as(SCENE))
    document = open_document()
    document.set(ship_of(document), "speed", 7)
    assert document.dirty
    document.save()
    assert not document.dirty
    assert scene.read_bytes() == saved_as(SCENE.replace('"speed": 6.0', '"speed": 7.0'))


def test_a_file_in_a_style_of_its_own_is_untouched_until_edited(scene, open_document):
    scene.write_text(original := json.dumps(json.loads(SCENE), indent=7))
    document = open_document()
    document.set(document.find("Ship"), "name", "Boat")
    document.save()
    assert '"Boat"' in scene.read_text(encoding="utf-8")
    document.undo_stack.undo()
    assert document.dirty
    document.save()
    assert scene.read_text() == original


def test_a_broken_script_loses_nothing(scene, open_document, entries):
    document = open_document()
    document.set(ship_of(document), "speed", 7.0)
    document.save()
    script = scene.with_name("ship.py")
    script.write_text(SHIP + "def broken(:\n")
    document = open_document()
    assert any(f"assets/ship.py:{SHIP.count(chr(10)) + 1}: SyntaxError" in each for each in entries)
    document.set(document.find("Muzzle"), "name", "Nose")
    document.save()
    script.write_text(SHIP)
    document = open_document()
    assert ship_of(document).speed == 7.0
    assert ship_of(document).target is document.find("Nose")


def test_a_renamed_field_and_class_carry_their_values(scene, open_document):
    scene.write_text(SCENE.replace('"speed": 6.0', '"velocity": 9.0'), encoding="utf-8")
    scene.with_name("ship.py").write_text(
        SHIP.replace("Ship", "Boat").replace(
            "Boat(fl.Behaviour", 'Boat(fl.Behaviour, formerly="Ship"'
        )
    )
    document = open_document()
    assert document.find("Ship").get_component("Boat").speed == 9.0
    assert '{"$type": "Boat", "$id": "5a90", "speed": 9.0,' in content(document)
    assert "velocity" not in content(document)


def test_a_full_disk_leaves_the_file_whole_and_the_scene_unsaved(document, scene, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    document.set(ship_of(document), "speed", 7.0)
    files = sorted(scene.parent.iterdir())
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(fl.FootlightError, match=r"main\.scene.*No space"):
        document.save()
    assert document.dirty
    assert scene.read_bytes() == SCENE.encode()
    assert sorted(scene.parent.iterdir()) == files


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed.")
def test_two_peoples_new_objects_merge_with_git(scene, open_document, tmp_path):
    for version, beside in (("base", None), ("ours", "Ship"), ("theirs", "Odd 飞船")):
        scene.write_bytes(SCENE.encode())
        random.seed(1)
        document = open_document()
        with document.edit("Add") as edit:
            edit.duplicate([document.find(beside)] if beside else [])
        document.save()
        shutil.copy(scene, tmp_path / version)
    subprocess.run(["git", "merge-file", "ours", "base", "theirs"], cwd=tmp_path, check=True)
    shutil.copy(tmp_path / "ours", scene)
    merged = open_document()
    assert len({each.id for each in merged.world.roots()}) == 4
    assert merged.find("Ship (1)").get_component("Ship").target is merged.find("Ship (1)/Muzzle")


def test_a_scene_that_cannot_be_read_leaves_the_open_one(document, scene):
    scene.write_text('{"format": 1, "objects": [\n<<<<<<< HEAD\n')
    with pytest.raises(fl.FootlightError, match=r"assets/main\.scene:2: A merge conflict"):
        document.open(scene)
    assert content(document) == SCENE


def test_a_duplicate_points_at_its_own_child_and_keeps_outside_references(document):
    with document.edit("Set up") as edit:
        outsider = edit.add_component(document.find("Odd 飞船"), "Ship")
        edit.set(ship_of(document), "friend", outsider)
        (copy,) = edit.duplicate([document.find("Ship"), document.find("Muzzle")])
    assert [each.name for each in document.world.roots()] == ["Ship", "Ship (1)", "Odd 飞船"]
    assert copy.get_component("Ship").target is copy.children[0]
    assert copy.get_component("Ship").friend is outsider
    assert ship_of(document).target is document.find("Ship/Muzzle")


def test_undoing_a_delete_mends_references_and_the_selection(document):
    muzzle = document.find("Muzzle")
    document.selection.set([muzzle])
    with document.edit("Delete") as edit:
        edit.delete([muzzle])
        document.selection.clear()
    assert not muzzle and ship_of(document).target is None
    document.undo_stack.undo()
    assert ship_of(document).target is document.find("Muzzle") is document.selection.active


def test_reparenting_keeps_the_world_pose(document):
    ship = document.find("Ship")
    with document.edit("Reparent") as edit:
        edit.set(document.find("Odd 飞船").transform, "local_scale", (2, 2))
        edit.move(ship, document.find("Odd 飞船"))
    assert tuple(ship.transform.position) == pytest.approx((0, -3))
    assert ship.transform.rotation == pytest.approx(0)
    assert ship.transform.local_scale == (0.5, 0.5)


def test_a_gesture_is_one_step_and_escape_leaves_no_trace(document):
    transform, stack = document.find("Ship").transform, document.undo_stack

    def drag(gesture, *xs):
        for x in xs:
            with document.edit("Move", merge=gesture) as edit:
                edit.set(transform, "x", x)

    drag("there and back", 1, 2, 0)
    assert (stack.count(), document.dirty) == (0, False)
    drag("cancelled", 1, 2)
    document.cancel("cancelled")
    assert (stack.count(), document.dirty, transform.x) == (0, False, 0)
    drag("kept", 1, 2, 3)
    assert (stack.count(), transform.x) == (1, 3)
    stack.undo()
    assert (transform.x, document.dirty) == (0, False)
    stack.redo()
    assert (transform.x, document.dirty) == (3, True)


@pytest.mark.parametrize(
    ("component", "name", "value", "message"),
    [
        ("Ship", "speed", "fast", "Expected a number"),
        ("Ship", "sped", 1, "Did you mean speed"),
        ("SpriteRenderer", "color", (255, 0, 0), "0 to 1"),
        ("SpriteRenderer", "sorting_order", 1 << 70, "must be from"),
    ],
)
def test_a_bad_value_is_refused_with_its_whole_step(document, component, name, value, message):
    with pytest.raises(fl.FootlightError, match=message), document.edit("Bad") as edit:
        edit.create("Extra")
        edit.set(document.find("Ship").get_component(component), name, value)
    assert (content(document), document.undo_stack.count()) == (SCENE, 0)


def test_required_components_come_along_and_cannot_be_removed(document):
    muzzle = document.find("Muzzle")
    with document.edit("Add") as edit:
        edit.add_component(muzzle, "Painted")
    with pytest.raises(fl.FootlightError, match="Painted requires"), document.edit("No") as edit:
        edit.remove_component(muzzle.get_component(fl.SpriteRenderer))


def test_edits_during_play_leave_the_scene_alone_until_they_are_kept(document):
    with fl.Game(document.project, document.records(), log=Log()) as game:
        document.enter_play(game.world)
        for speed in (7.0, 8.0):
            document.set(ship_of(document), "speed", speed)
        document.set(fl.GameObject("Spawned"), "name", "Not in the scene")
        assert fl.GameObject.find("Ship").get_component("Ship").speed == 8.0
    edits = document.exit_play()
    assert (content(document), document.dirty) == (SCENE, False)
    assert [edit.label for edit in edits] == ["Ship: speed = 8"]
    document.keep(edits)
    assert (ship_of(document).speed, document.undo_stack.count()) == (8.0, 1)


def random_edit(document, rng):
    objects = document.world.objects()
    with document.edit("Random") as edit:
        if not objects or rng.random() < 0.15:
            edit.create("New", rng.choice([None, *objects]), (rng.random(), rng.random()))
            return
        owner, other = rng.choice(objects), rng.choice(objects)
        components = owner.get_components()[1:]
        ship, camera = owner.get_component("Ship"), owner.get_component(fl.Camera)
        choices = [
            lambda: edit.delete([owner]),
            lambda: edit.duplicate([owner, other]),
            lambda: edit.move(owner, other),
            lambda: edit.move(owner, other.parent, other),
            lambda: edit.set(owner, *rng.choice([("name", "x"), ("active", False), ("layer", 3)])),
            lambda: edit.set(owner.transform, "rotation", rng.uniform(-400, 400)),
            lambda: edit.set(owner.transform, "local_scale", (rng.uniform(-2, 2), 0)),
            lambda: edit.add_component(owner, rng.choice(["Ship", "Painted", "Camera"])),
            lambda: components and edit.remove_component(rng.choice(components)),
            lambda: components and edit.move_component(rng.choice(components), rng.randrange(3)),
            lambda: components and edit.set(rng.choice(components), "enabled", False),
            lambda: ship and edit.set(ship, "friend", other.get_component("Ship")),
            lambda: camera and edit.set(camera, "orthographic_size", rng.uniform(1, 9)),
        ]
        rng.choice(choices)()


@pytest.mark.parametrize("seed", range(25))
def test_any_edits_undone_restore_the_file_and_redone_restore_the_edits(document, scene, seed):
    rng, stack = random.Random(seed), document.undo_stack
    for _ in range(60):
        try:
            random_edit(document, rng)
        except fl.FootlightError as error:
            assert any(word in str(error) for word in ("child of", "only one", "requires"))
        if rng.random() < 0.1:
            stack.undo()
    edited, steps = json.loads(content(document)), stack.index()
    assert steps > 10
    document.save()
    stack.setIndex(0)
    assert content(document) == SCENE
    document.save()
    assert scene.read_bytes() == SCENE.encode()
    stack.setIndex(steps)
    assert json.loads(content(document)) == edited
