"""Scenes, prefabs, assets and captures, through the script API."""

import json
import math
from time import process_time

import numpy as np

import footlight as fl
from footlight.assets import slicing
from footlight.assets.references import find_references
from footlight.profiling import analysis, captures, exports, findings, snapshots
from footlight.scenes.data_assets import data_text
from wide import inputs
from wide.trial import Baseline, case


def _frames_until(game, operation):
    """The time of each frame, with what workers did while it waited for them."""
    times = []
    while not operation.done():
        began = process_time()
        game.step()
        game.render(64, 64)
        times.append(process_time() - began)
    return times


def _loading(trial, size, records):
    root = inputs.project(trial, files={"level.scene": inputs.text_of(records)})
    game, bare = trial.game(root), inputs.parsing(root / "assets/level.scene")
    loading = fl.SceneManager.load_scene_async("level", "additive")
    trial.note("longest frame of a background load", max(_frames_until(game, loading)), flat=True)
    assert game.world.object_count == size + 1
    for script in fl.find_objects_of_type(fl.Behaviour):
        script.enabled = False
    unloading = fl.SceneManager.unload_scene_async(loading.result())
    trial.note("longest frame of unloading", max(_frames_until(game, unloading)), flat=True)
    with trial.step("start a game on it", bare):
        second = trial.game(root, "assets/level.scene")
    with trial.step("load it again", bare):
        fl.SceneManager.load_scene("level")
        second.step()
    assert second.world.object_count == size
    with trial.step("close the game"):
        second.close()


@case(200)
def flat_scene(trial, size):
    _loading(trial, size, inputs.units(size))


@case(100)
def tree_scene(trial, size):
    _loading(trial, size, inputs.tree(size))


@case(20, memory=True)
def deep_scene(trial, size):
    _loading(trial, size, inputs.chain(size))


@case(50)
def big_prefab(trial, size):
    changes = [{"object": f"u{n}", "field": "name", "value": "Changed"} for n in range(1, size)]
    variant = inputs.instance("v", "big.prefab", overrides=changes)
    prefabs = {"big.prefab": inputs.tree(size), "variant.prefab": [variant]}
    root = inputs.project(trial, files={k: inputs.text_of(v) for k, v in prefabs.items()})
    game, bare = trial.game(root), inputs.parsing(root / "assets/big.prefab")
    for name in ("first instance", "second instance"):
        with trial.step(name, bare):
            fl.instantiate(fl.load("big.prefab"))
    with trial.step("a variant that overrides each object", bare):
        made = fl.instantiate(fl.load("variant.prefab"))
    assert made.children[-1].name == "Changed"
    text = inputs.text_of(prefabs["big.prefab"]).replace('"speed": 2.0', '"speed": 3.0')
    with trial.step("follow a saved change", bare):
        game.world.assets.write("assets/big.prefab", text)
    assert made.get_component_in_children("Unit").speed == 3


@case(4)
def nested_prefabs(trial, size):
    """Instances of a prefab that is twelve prefabs deep."""
    files = {"level 0.prefab": inputs.text_of(inputs.tree(4))}
    for level in range(1, 13):
        inner = inputs.instance("inner", f"level {level - 1}.prefab", parent="top")
        files[f"level {level}.prefab"] = inputs.text_of([{"id": "top"}, inner])
    placed = [inputs.instance(f"i{n}", "level 12.prefab") for n in range(size)]
    root = inputs.project(trial, placed, files)
    with trial.step("start the game"):
        game = trial.game(root)
    with trial.step("follow the innermost"):
        text = files["level 0.prefab"].replace('"speed": 2.0', '"speed": 3.0')
        game.world.assets.write("assets/level 0.prefab", text)
    assert [each.speed for each in fl.find_objects_of_type(fl.Behaviour)] == [3] * size


@case(20)
def many_assets(trial, size):
    images = inputs.image_files(trial, size)
    root = inputs.project(trial, inputs.showing(images), images)
    bare = Baseline("reading each", lambda: [(root / "assets" / p).read_bytes() for p in images])
    with trial.step("first sight", bare):
        fl.Game(root).close()
    with trial.step("open", bare):
        game = trial.game(root)
    with trial.step("first draw", bare):
        game.render(64, 64)
    assets = game.world.assets
    with trial.step("load each by path", bare):
        assert len({fl.load(path) for path in images}) == size
    with trial.step("change one and draw"):
        assets.write(f"assets/{next(iter(images))}", inputs.png(trial, np.full((9, 9), 0xFFFF0000)))
        game.render(64, 64)
    with trial.step("pack an atlas and draw", bare):
        assets.write("assets/all.atlas", '{"format": 1, "sources": [{"folder": "assets/art"}]}')
        picture = game.render(640, 640)
    assert picture[320, 320].tolist() == [0, 255, 0, 255]


@case(100)
def slices(trial, size):
    side = math.isqrt(size)
    pixels = np.tile(np.pad(np.ones((6, 6), np.uint32), 1), (side, side))
    with trial.step("by transparency"):
        rects = slicing.island_rects(pixels)
    with trial.step("name them"):
        first = slicing.reslice((), rects, "tile")
    with trial.step("again by a grid"):
        cells = slicing.without_empty(slicing.grid_rects(pixels.shape, (8, 8)), pixels)
        second = slicing.reslice(first, cells, "tile")
    assert [each.id for each in first] == [each.id for each in second] and len(first) == side**2


def record(game, frames, names):
    game.profiler.enabled = True

    def work():
        for name in names:
            with fl.profile(name):
                pass

    for _ in range(frames):
        game.tick(1 / 60, work)
    return game.profiler.frames


def _examine(trial, history):
    file = trial.folder / "run.flprofile"
    with trial.step("tree"):
        assert analysis.flatten(analysis.Spans(history).tree())
    with trial.step("findings"):
        findings.find_faults(history)
    with trial.step("save"):
        captures.save_capture(history, file)
    with trial.step("open"):
        assert len(captures.open_capture(file)) == len(history)
    for export in (exports.export_trace, exports.export_frames, exports.export_markers):
        with trial.step(export.__name__):
            export(history, trial.folder / "export")


@case(30, memory=True)
def long_capture(trial, size):
    game = trial.game()
    with trial.step("record frames of 10 markers"):
        history = record(game, size, [f"Part {n}" for n in range(10)])
    assert len(history) == size
    _examine(trial, history)


@case(10)
def many_markers(trial, size):
    game = trial.game()
    with trial.step("record 10 frames"):
        history = record(game, 10, [f"Part {n}" for n in range(size)])
    assert history[-1].marker(f"Part {size - 1}").calls == 1
    _examine(trial, history)


@case(100)
def memory_snapshot(trial, size):
    game = trial.game(inputs.project(trial, inputs.units(size)))
    with trial.step("take"):
        assert snapshots.take_snapshot(game.world)


@case(3)
def many_scenes(trial, size):
    pieces = {f"piece {n}.scene": inputs.text_of(inputs.units(20)) for n in range(size)}
    game = trial.game(inputs.project(trial, files=pieces))
    with trial.step("add each by name"):
        loaded = [fl.SceneManager.load_scene(f"piece {n}", "additive") for n in range(size)]
        game.step()
    assert game.world.object_count == 20 * size + 1
    with trial.step("unload each"):
        for scene in loaded:
            fl.SceneManager.unload_scene(scene)
        game.step()
    assert game.world.object_count == 1


@case(10)
def data_assets(trial, size):
    """Each refers to the first, and one lists them all."""
    source = "import footlight as fl\nclass Item(fl.DataAsset):\n    parts: list['Item'] = []\n"
    paths = [{"path": f"assets/items/{n}.asset"} for n in range(size)]
    files = {f"items/{n}.asset": data_text("Item", {"parts": paths[:1]}) for n in range(size)}
    files |= {"item.py": source, "all.asset": data_text("Item", {"parts": paths})}
    root = inputs.project(trial, files=files)
    game, bare = trial.game(root), inputs.parsing(*root.rglob("*.asset"))
    with trial.step("load", bare):
        every = fl.load("all.asset")
    with trial.step("follow a change to one"):
        game.world.assets.write("assets/items/1.asset", data_text("Item", {}))
        game.step()
    with trial.step("find what refers to one", bare):
        uses = find_references(game.world.assets, "assets/items/0.asset")
    assert not every.parts[1].parts and len(uses) == size


@case(40)
def sheet(trial, size):
    boxes = ({"x": n % 64 * 4, "y": n // 64 * 4, "w": 4, "h": 4} for n in range(size))
    frames = {f"frame {n}": {"frame": box, "duration": 100} for n, box in enumerate(boxes)}
    tags = [{"name": f"tag {n}", "from": n, "to": n + 3} for n in range(0, size, 4)]
    text = json.dumps({"frames": frames, "meta": {"image": "hero.png", "frameTags": tags}})
    files = {"hero.json": text, "hero.png": inputs.png(trial, np.full((256, 256), 0xFF00FF00))}
    root = inputs.project(trial, inputs.showing(f"hero.json#{name}" for name in frames), files)
    bare = inputs.parsing(root / "assets/hero.json", root / inputs.SCENE)
    with trial.step("start a game that shows every frame", bare):
        picture = (game := trial.game(root)).render(640, 640)
    with trial.step("give its tags to each of as many animators"):
        for _ in range(size // 4):
            fl.GameObject().add_component(fl.Animator, sheet=fl.load("hero.json"))
    with trial.step("follow a new export", bare):
        game.world.assets.write("assets/hero.json", text.replace(": 100}", ": 50}"))
        game.step()
    assert fl.load("hero.json").durations["frame 0"] == 0.05
    assert picture[320, 320].tolist() == [0, 255, 0, 255]
