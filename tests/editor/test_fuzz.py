"""A damaged file loads or gets an error that names it, and never an engine traceback.

Real files are changed in their structure and in their bytes. FOOTLIGHT_FUZZ=5000 tries that many
new changes of each, in place of the few fixed ones.
"""

import json
import os
import re
import tomllib
import zipfile
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field

import pytest
import tomlkit
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtWidgets import QApplication

import footlight as fl
from footlight.errors import FootlightError
from footlight.input import Recording
from footlight.log import Log
from footlight.places import is_engine_file
from footlight.profiling import exports, report
from footlight.profiling.budgets import Budgets
from footlight.profiling.captures import open_capture, save_capture
from footlight.scenes import dump_scene, parse_scene
from footlight_editor.model.project_check import check_project
from footlight_editor.model.projects import create_project

EXAMPLES = int(os.environ.get("FOOTLIGHT_FUZZ", 0))
fuzzing = settings(
    max_examples=EXAMPLES or 4,
    derandomize=not EXAMPLES,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

NUMBERS = (0, -1, 0.5, 1e-300, 70_000, 2**31, 10**30, 10**400, 1e300, float("inf"), float("nan"))
TEXTS = ("", "/", "../x", "nan", "a\0\n<b>", "\ud800", "é" * 300, "fl.Transform", "fl.Tilemap")
ODD_VALUES = (*NUMBERS, *TEXTS, None, True, [], {}, [[]], [None, None], {"a": {}})
PYTHON_ERROR = re.compile(r"\w+Error\b|importer failed|object has no attribute|error of its own")

INSTANCES = """{"format": 1, "objects": [
{"id": "c", "name": "Camera", "tag": "MainCamera", "components": [{"$type": "fl.Camera"}]},
{"id": "v", "name": "Variant", "prefab": {"path": "assets/variant.prefab"}, "overrides": [
  {"component": "fl.Transform", "field": "local_position", "value": [1.0, 2.0]},
  {"field": "layer", "value": 1},
  {"added": {"$type": "fl.BoxCollider", "$id": "b", "size": [1.0, 2.0]}}]},
{"id": "k", "name": "Map", "parent": "v", "active": true, "layer": 0, "components": [
  {"$type": "fl.Tilemap", "$id": "t", "tile_set": {"path": "assets/tiles.asset"},
   "chunks": {"0,0": "ROWS"}},
  {"$type": "fl.TilemapCollider", "$id": "u"},
  {"$type": "fl.Animator", "$id": "a", "sheet": {"path": "assets/sheet.json"}},
  {"$type": "fl.SpriteRenderer", "$id": "r", "sprite": {"path": "assets/art/fox.png#idle 0"}}]}
]}""".replace("ROWS", " / ".join(["ground*12 slope:x water plank ."] * 16))
VARIANT = """{"format": 1, "objects": [
{"id": "top", "name": "Variant", "prefab": {"path": "assets/prefabs/coin.prefab"}, "overrides": [
  {"component": "ba2093e9", "field": "speed", "value": 2.0}]},
{"id": "in", "name": "Inner", "parent": "top", "prefab": {"path": "assets/prefabs/raft.prefab"},
 "overrides": [{"object": "", "component": "fl.Transform", "field": "local_rotation", "value": 9}]}
]}"""
SHEET = """{"frames": [
{"filename": "a", "frame": {"x": 0, "y": 0, "w": 16, "h": 16}, "duration": 100, "rotated": false,
 "spriteSourceSize": {"x": 1, "y": 1, "w": 16, "h": 16}, "sourceSize": {"w": 18, "h": 18},
 "pivot": {"x": 0.5, "y": 0.5}},
{"filename": "b", "frame": {"x": 16, "y": 0, "w": 16, "h": 16}, "duration": 50}],
"meta": {"image": "art/things.png", "frameTags": [{"name": "go", "from": 0, "to": 1}]}}"""
ATLAS = """{"format": 1, "padding": 2, "max_size": 256,
"sources": [{"path": "assets/art/fox.png"}, {"path": "assets/sheet.json"}, {"folder": "clips"}]}"""
SETTINGS = """format = 1
name = "Fuzz"
start_scene = "assets/main.scene"
layers = ["Default", "Hero", "Things"]
sorting_layers = ["Sky", "Default", "Front"]
sort_by_y = ["Default"]
execution_order = {Coin = 1}
time = {fixed_delta_time = 0.02, maximum_delta_time = 0.3, time_scale = 1.0}
window = {width = 640, height = 360}
assets = {filter = "nearest", pixels_per_unit = 16, groups = {all = ["art"]}}
physics = {gravity = [0.0, -9.0], ignored_layers = [[1, 2]], contact_offset = 0.01}
input = {dead_zone = 0.2, buttons = {Jump = ["z"]}, axes = {X = {negative = ["a"], smoothing = 0.1}}}
collector = {thresholds = [700, 10], spare_time = true}
audio = {buses = {Music = 0.5}}
"""  # noqa: E501
PROJECT_FILES = (
    "assets/main.scene",
    "assets/variant.prefab",
    "assets/prefabs/coin.prefab",
    "assets/art/fox.png.meta",
    "assets/tiles.asset",
    "assets/clips/coin.asset",
    "assets/sheet.json",
    "assets/all.atlas",
    "footlight.toml",
)


def places(holder):
    """Each (container, key) of some nested data."""
    keys = holder if type(holder) is dict else range(len(holder)) if type(holder) is list else ()
    for key in keys:
        yield holder, key
        yield from places(holder[key])


@st.composite
def restructured(draw, data):
    top = [deepcopy(data)]
    for _ in range(draw(st.integers(1, 3))):
        known = list(places(top))[::-1]
        (holder, key), (other, other_key) = (draw(st.sampled_from(known)) for _ in "ab")
        change = draw(st.sampled_from(("like", "odd", "borrow", "remove", "add")))
        if change == "like":
            holder[key] = draw(st.sampled_from(TEXTS if type(holder[key]) is str else NUMBERS))
        elif change == "odd" or holder is top:
            holder[key] = deepcopy(draw(st.sampled_from(ODD_VALUES)))
        elif change == "borrow":
            holder[key] = deepcopy(other[other_key])
        elif change == "remove":
            del holder[key]
        elif type(holder) is list:
            holder.append(deepcopy(holder[key]))
        else:
            holder[str(other_key)] = deepcopy(other[other_key])
    return top[0]


@st.composite
def spliced(draw, content):
    start = draw(st.integers(0, len(content)))
    removed = draw(st.sampled_from((0, 1, 4, 40, len(content))))
    return content[:start] + draw(st.binary(max_size=4)) + content[start + removed :]


def as_toml(data):
    try:
        return tomlkit.dumps(data).encode(errors="backslashreplace")
    except (TypeError, ValueError, AttributeError):  # TOML has no null, and a table at the top.
        return b""


def damaged(content, toml=False):
    data = (tomllib if toml else json).loads(content.decode())
    changed = restructured(data).map(as_toml if toml else lambda each: json.dumps(each).encode())
    return st.sampled_from((changed, changed, changed, spliced(content))).flatmap(lambda each: each)


@contextmanager
def refused_by_name(name=""):
    try:
        yield
    except FootlightError as error:
        assert error.path and name in error.path, error
        assert not PYTHON_ERROR.search(error.reason), error


def assert_clear(entries):
    for entry in entries:
        in_script = (entry.path or "").startswith("assets/scripts/")
        assert in_script or not PYTHON_ERROR.search(entry.text), entry
        assert not is_engine_file(entry.path or ""), entry


def make_project(folder):
    root = create_project(folder, "platformer")
    for name in ("meadow", "dusk"):
        (root / f"assets/{name}.scene").unlink()
    texts = {"main.scene": INSTANCES, "variant.prefab": VARIANT, "sheet.json": SHEET}
    for name, text in (texts | {"all.atlas": ATLAS, "../footlight.toml": SETTINGS}).items():
        (root / "assets" / name).write_text(text, encoding="utf-8")
    return root


def play(root, **options):
    log, entries = Log(), []
    log.listeners.append(entries.append)
    with fl.Game(root, log=log, **options) as game:
        game.step(4)
        game.render(64, 36)
    assert_clear(entries)
    return entries


def edit(editor, name):
    """Open, show and save the file, or the scene that uses it. Saving again changes nothing."""
    document, entries = editor.document, []
    editor.context.log.listeners.append(entries.append)
    try:
        editor.context.project.assets.refresh()
        document.open(name if name.endswith(".prefab") else "assets/main.scene")
        before = {each["id"] for each in parse_scene(document.text(), name).records}
        for owner in document.edit_world.roots():
            document.selection.set_ids([owner.id])
            QApplication.processEvents()
        saved = dump_scene(document.records())
        assert before <= {each["id"] for each in parse_scene(saved, name).records}
        document.restore(saved.encode().decode(), document.path)
        assert dump_scene(document.records()) == saved
    finally:
        editor.context.log.listeners.remove(entries.append)
    assert_clear(entries)


def try_project_file(editor, name, content):
    root = editor.context.root
    whole = (root / name).read_bytes()
    (root / name).write_bytes(content)
    try:
        with refused_by_name():
            assert_clear(check_project(fl.assets.Project.open(root)))
        with refused_by_name():
            play(root)
        with refused_by_name():
            edit(editor, name)
    finally:
        (root / name).write_bytes(whole)


def test_damaged_project_files(open_editor, tmp_path):
    root = make_project(tmp_path / "game")
    assert not [entry for entry in play(root) if entry.level == "error"]
    editor = open_editor(root)
    for name in PROJECT_FILES:

        @fuzzing
        @given(damaged((root / name).read_bytes(), name.endswith(".toml")))
        def check(content):
            try_project_file(editor, name, content)  # noqa: B023

        check()


def make_capture(path):
    with fl.Game() as game:
        game.profiler.enabled = True
        for _ in range(5):
            game.tick(0.02, lambda: game.profiler.count("Birds", 3))
        save_capture(game.profiler.frames, path)
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def damaged_members(members):
    @st.composite
    def one_word(draw, name):
        content = members[name]
        at = 8 * draw(st.integers(0, len(content) // 8 - 1))
        word = draw(st.sampled_from((0, 1, 2, 63, 1 << 61, 0x43C << 52, 0xC3C << 52, 2**64 - 1)))
        return {name: content[:at] + word.to_bytes(8, "little") + content[at + 8 :]}

    header = damaged(members["capture.json"]).map(lambda text: {"capture.json": text})
    return header | one_word("figures.f64") | one_word("spans.i64")


def try_capture(editor, path, members=None):
    if members:
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)
    with refused_by_name(path.name):
        history = open_capture(path)
        report.as_text(report.summarise(history, Budgets()))
        for export in (exports.export_trace, exports.export_frames, exports.export_markers):
            export(history, path.with_suffix(".out"))
        editor.run("profiler.open", path=path)
        editor.run("profiler.compare", path=path)
        panel = editor.show_panel("profiler")
        for title in panel.tabs:
            panel.show_tab(title)
            QApplication.processEvents()
        editor.run("profiler.save", path=path)
        assert len(open_capture(path)) == len(history)


def test_damaged_captures(editor, tmp_path):
    members = make_capture(path := tmp_path / "run.flprofile")

    @fuzzing
    @given(damaged_members(members), spliced(path.read_bytes()))
    def check(changed, content):
        try_capture(editor, path, members | changed)
        path.write_bytes(content)
        try_capture(editor, path)

    check()


@dataclass
class Progress:
    level: int = 1
    place: fl.Vec2 = fl.Vec2.one
    tint: fl.Color = fl.Color.white
    picture: fl.Sprite | None = None
    bag: dict[int, list[float]] = field(default_factory=lambda: {1: [2.0]})


def make_saves(folder):
    with fl.Game(saves=folder):
        fl.SaveGame.save("slot", Progress(picture=fl.Sprite.square()))
        fl.PlayerPrefs.set_int("best", 3)
        fl.PlayerPrefs.set_float("volume", 0.5)
    return {file.name: file.read_bytes() for file in sorted(folder.iterdir())}


def try_saves(folder, slot, preferences):
    (folder / "slot.save").write_bytes(slot)
    (folder / "preferences.json").write_bytes(preferences)
    with fl.Game(saves=folder, log=Log()):
        for kind in (Progress, None):
            with refused_by_name("slot.save"):
                fl.SaveGame.save("again", fl.SaveGame.load("slot", kind))
        for key in ("best", "volume"):
            assert type(fl.PlayerPrefs.get_int(key)) is int
            assert type(fl.PlayerPrefs.get_float(key)) is float
        fl.PlayerPrefs.set_int("new", 1)
        fl.PlayerPrefs.save()


def test_damaged_saved_games(tmp_path):
    whole = make_saves(tmp_path)

    @settings(fuzzing, max_examples=EXAMPLES or 25)
    @given(damaged(whole["slot.save"]), damaged(whole["preferences.json"]))
    def check(slot, preferences):
        try_saves(tmp_path, slot, preferences)

    check()


RECORDING = b"""{"format": 1, "seed": 5, "scene": null, "frames": [
[0.02, [64, 36], [["press", ["a"]], ["move_mouse", [3.0, 4.0]], ["scroll", [0.0, 1.0]]]],
[0.02, [64, 36], [["type_text", ["hi"]], ["move_analog", ["left x", 0.5]], ["release_all", []]]],
[0.02, [64, 36], [["connect_gamepads", ["Pad"]], ["repeat", ["a"]]]]]}"""


def try_recording(path, content):
    path.write_bytes(content)
    with refused_by_name(), fl.Game(replay=Recording.load(path), log=Log()) as game:
        fl.ui.create("input_field").select()
        game.step(4)
        assert not game.errors


def test_damaged_recordings(tmp_path):
    @settings(fuzzing, max_examples=EXAMPLES or 25)
    @given(damaged(RECORDING))
    def check(content):
        try_recording(tmp_path / "run.json", content)

    check()


def scene_of(*components, **keys):
    return json.dumps({"format": 1, "objects": [{"id": "a", "components": components, **keys}]})


def test_what_fuzzing_once_found(open_editor, tmp_path):
    editor = open_editor(make_project(tmp_path / "game"))
    image = {"$type": "fl.ui.Image", "sprite": {"path": "art/fox.png"}, "type": "tiled"}
    for text in (
        INSTANCES.replace('"field": "layer"', '"field": ""'),
        INSTANCES.replace('"$id": "t",', '"$id": "t", "cell_size": [1e9, 1e9],'),
        scene_of({"$type": "fl.ui.Canvas"}, image | {"pixels_per_unit_multiplier": "inf"}),
        scene_of({"$type": "fl.Animator", "first": "none", "sheet": {"path": "sheet.json"}}),
    ):
        (editor.context.root / "assets/main.scene").write_text(text, encoding="utf-8")
        edit(editor, "assets/main.scene")
        if "cell_size" not in text:
            play(editor.context.root)


@pytest.mark.parametrize(
    ("name", "text", "limit"),
    [
        ("assets/main.scene", scene_of(parent="/" * 300_000), "at most 4,000"),
        ("footlight.toml", SETTINGS + "a" + ".a" * 5000 + " = 1", "nest over 100"),
        ("assets/sheet.json", SHEET.replace('"to": 1', '"to": 2000000'), "over 1,000,000"),
    ],
    ids=["id", "key", "tags"],
)
def test_a_file_that_would_take_minutes_is_refused(tmp_path, name, text, limit):
    root = make_project(tmp_path / "game")
    (root / name).write_text(text, encoding="utf-8")
    with pytest.raises(FootlightError, match=f"{name}.*{limit}"):
        fl.assets.Project.open(root).assets.load(name)
