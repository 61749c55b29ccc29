"""A long Play with hot reloads, and many short Plays: nothing is lost, and memory stays level.

The shooter plays with the profiler open while another program saves a script, a helper, a compiled
script, an image and a prefab, each first broken and then whole. Cases: "reloads" lasts a minute,
"rounds" is 40 Plays, and "half-hour" runs only when named. Each prints its readings as it goes.
Memory rises until the profiler's history is full, which takes five minutes at 60 frames a second.
"""

import gc
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager
from itertools import count, pairwise
from pathlib import Path
from statistics import linear_regression
from tempfile import TemporaryDirectory

import psutil
from harness import Row
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication

import footlight as fl
from footlight import jobs
from footlight_editor import Editor
from footlight_editor.model.messages import Messages
from footlight_editor.model.projects import create_project

PATIENCE = 240
HELPER = "def version():\n    return {n}\n"
PROBE = """import helper
import footlight as fl

class Probe(fl.Behaviour):
    frames: int = 0
    extra_{parity}: float = 1.0

    def start(self):
        self.picture = fl.load("assets/picture.png", fl.Texture)

    def update(self):
        self.frames += 1
        self.version, self.helped = {n}, helper.version()
        if not fl.GameObject.find("Director").get_component("Director").playing:
            fl.GameObject.find("Director").get_component("Director").restart()
"""
COUNTER = """import footlight as fl

@fl.compiled
class Counter(fl.Behaviour):
    frames: int = 0
    version: int = 0

    def update(self):
        self.frames += 1
        self.version = {n}
"""
PREFAB = """{{"format": 1, "objects": [{{"id": "a", "name": "Crate", "components": [
{{"$type": "fl.SpriteRenderer", "$id": "b", "sorting_order": {n},
"sprite": {{"path": "assets/picture.png"}}}}]}}]}}"""


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(holds, what):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, f"{what} did not arrive"
        wait(0.1)


def save(root, name, n):
    path = root / "assets" / name
    if name == "picture.png":
        picture = QImage(256 + n % 256, 256, QImage.Format.Format_ARGB32)
        picture.fill(QColor(n % 256, 90, 200))
        assert picture.save(str(path))
    else:
        texts = {"probe.py": PROBE, "helper.py": HELPER, "counter.py": COUNTER}
        path.write_text(texts.get(name, PREFAB).format(n=n, parity=n % 2), encoding="utf-8")


def checks(editor):
    """For each file, what shows that its version `n` has reached the game."""
    witness = editor.document.find("Witness")
    probe, counter = witness.get_component("Probe"), witness.get_component("Counter")

    def crate_has(n):
        crate = fl.instantiate(fl.load("assets/crate.prefab"))
        fl.destroy(crate, 1.0)
        return crate.get_component(fl.SpriteRenderer).sorting_order == n

    return {
        "probe.py": lambda n: probe.version == n,
        "helper.py": lambda n: probe.helped == n,
        "picture.png": lambda n: probe.picture.width == 256 + n % 256,
        "crate.prefab": crate_has,
        "counter.py": lambda n: counter.version == n,
    }


@contextmanager
def open_shooter():
    with TemporaryDirectory() as folder:
        root = create_project(Path(folder) / "soak", "shooter")
        for name in ("helper.py", "probe.py", "counter.py", "picture.png", "crate.prefab"):
            save(root, name, 0)
        scene = root / "assets/main.scene"
        witness = '{"id": "w", "name": "Witness", "components": [{"$type": "Probe"}, {"$type": "Counter"}]},'  # noqa: E501
        scene.write_text(scene.read_text("utf-8").replace("[\n", f"[\n{witness}\n", 1), "utf-8")
        with Editor(root) as editor:
            jobs.warm_up()
            editor.show_panel("profiler")
            editor.document.set(editor.document.find("Witness").get_component("Probe"), "frames", 7)
            yield editor, root
            editor.run("play.stop")
            kept = editor.document.find("Witness").get_component("Probe").frames
            assert editor.document.dirty and kept == 7, "the unsaved edit was lost"


def start_playing(editor):
    editor.run("play.start")
    editor.game.input.press("space")
    probe = editor.document.find("Witness").get_component("Probe")
    wait_until(lambda: probe.frames > 10, "the game's first frames")


def reading(label, earlier):
    """Process MB, Python objects, threads, open files and widgets, after a full collection."""
    frozen = gc.get_freeze_count()
    gc.unfreeze()
    gc.collect()
    kinds = Counter(type(item).__name__ for item in gc.get_objects())
    if frozen:
        gc.freeze()
    process = psutil.Process()
    files = process.num_handles() if sys.platform == "win32" else process.num_fds()
    now = {
        "MB": process.memory_info().rss / 2**20,
        "objects": kinds.total(),
        "threads": threading.active_count(),
        "files": files,
        "widgets": len(QApplication.allWidgets()),
    }
    grown = (kinds - earlier).most_common(6) if earlier else []
    earlier.clear()
    earlier.update(kinds)
    print(label, *(f"{value:.0f} {unit}," for unit, value in now.items()), grown, file=sys.stderr)
    return now


def growth(what, readings):
    """A row for each quantity: its slope over the second half, when the caches have filled."""
    late = readings[len(readings) // 2 - 1 :]
    for unit in late[0][1]:
        slope = linear_regression([x for x, _ in late], [now[unit] for _, now in late]).slope
        yield Row(f"{unit} gained {what}", [slope], unit="")


def reloads(seconds, readings_wanted):
    with open_shooter() as (editor, root):
        start_playing(editor)
        game, witness = editor.game, editor.document.find("Witness")
        began, readings, frames, saves = time.monotonic(), [], [], 0
        kinds = Counter()
        for n in count(1):
            for name, arrived in checks(editor).items():
                if n % 3 == 0:
                    (root / "assets" / name).write_bytes(b"def (half a save")
                    wait(0.5)
                save(root, name, n)
                wait_until(lambda: arrived(n), f"version {n} of {name}")  # noqa: B023
                saves += 1
            frames.append([witness.get_component(kind).frames for kind in ("Probe", "Counter")])
            if time.monotonic() - began > seconds * (len(readings) + 1) / readings_wanted:
                label = f"{time.monotonic() - began:.0f} s, {saves} saves, {frames[-1][0]} frames:"
                readings.append((saves / 100, reading(label, kinds)))
                if len(readings) == readings_wanted:
                    break
        assert editor.game is game, "Play ended"
        assert all(a < c and b < d for (a, b), (c, d) in pairwise(frames)), "a field was reset"
        for message in editor.context.service(Messages).listed(("error",)):
            assert Path(message.entry.path or "").name in checks(editor), message.entry
    yield from growth("by 100 hot reloads", readings)


def rounds(total):
    with open_shooter() as (editor, _):
        readings, kinds = [], Counter()
        for n in range(1, total + 1):
            start_playing(editor)
            editor.run("play.stop")
            if n % (total // 8) == 0:
                readings.append((n, reading(f"{n} Plays:", kinds)))
    yield from growth("by a Play", readings)


def run(options):
    if options.wants("reloads"):
        yield from reloads(60, 6)
    if options.wants("rounds"):
        yield from rounds(40)
    if "half-hour" in options.only:
        yield from reloads(30 * 60, 30)
