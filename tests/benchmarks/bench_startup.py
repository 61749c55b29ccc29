"""How long the editor takes to start, with warm caches and none, and to open, save and play."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import Row, interleave, timed

from footlight_editor.model.projects import create_project

BARE_IMPORT = "import PySide6.QtWidgets, pyqtgraph, numba; print('usable', flush=True)"

# The real command. A timer in its event loop says when the window answers and when it has drawn.
EDITOR = """
import sys, time
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
from footlight_editor.cli import main

def watch():
    [window] = [w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow)]
    context, ticks = window._context, []
    def tick():
        if not window.windowHandle().isExposed():
            return
        if not ticks:
            window.repaint()
            print("window", flush=True)
        ticks.append(time.perf_counter())
        if context.kernels.ready:
            window.repaint()
            assert context.document.world.object_count and not context.ask.asked
            gap = max((b - a for a, b in zip(ticks, ticks[1:])), default=0)
            print("usable", 1000 * gap, flush=True)
            timer.stop()
            window.close()
    timer = QTimer(window, interval=5, timeout=tick)
    timer.start()
    run()

run, QApplication.exec = QApplication.exec, watch
sys.exit(main(sys.argv[1:]))
"""

SCRIPT = """
import footlight as fl

class Drifter(fl.Behaviour):
    speed: float = 1.0

    def update(self):
        self.transform.x += self.speed * fl.Time.delta_time
"""


def launch(program, *arguments, **variables):
    """The milliseconds from starting a process to each word that it says, and what follows it."""
    said, began = {}, time.perf_counter()
    command = [sys.executable, "-c", program, *map(str, arguments)]
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Installed code has its bytecode.
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        for line in process.stdout:
            word, *figures = line.split()
            said[word] = [1000 * (time.perf_counter() - began), *map(float, figures)]
    assert process.returncode == 0
    return said


def starting(folder, options):
    project = create_project(folder / "sample", "shooter")

    def editor(**variables):
        return launch(EDITOR, project, FOOTLIGHT_CONFIG_DIR=folder / "config", **variables)

    contenders = {"bare": lambda: launch(BARE_IMPORT)}
    editor()
    if options.wants("warm"):
        contenders["warm"] = editor
    if options.wants("first"):
        contenders["first"] = lambda: editor(FOOTLIGHT_KERNEL_CACHE=tempfile.mkdtemp(dir=folder))
    runs = interleave(contenders, options.rounds)

    def figures(name, word, index=0):
        return [run[word][index] for run in runs[name]]

    baseline = "importing PySide6, pyqtgraph and numba", figures("bare", "usable")
    if "warm" in runs:
        yield Row("Editor usable, warm caches", figures("warm", "usable"), *baseline, target=2)
    if "first" in runs:
        yield Row("First run: window answers", figures("first", "window"), *baseline, target=2)
        yield Row("First run: scene shown", figures("first", "usable"))
        yield Row("First run: longest pause meanwhile", figures("first", "usable", 1))


def crowded_project(folder, count):
    project = create_project(folder)
    (project / "assets/drifter.py").write_text(SCRIPT)
    objects = [{"id": "camera", "name": "Camera", "components": [{"$type": "fl.Camera"}]}]
    for number in range(count):
        place = {"local_position": [number % 160 / 10 - 8, number // 160 % 90 / 10 - 4.5]}
        components = [
            {"$type": "fl.Transform", **place, "local_scale": [0.08, 0.08]},
            {"$type": "fl.SpriteRenderer", "$id": "r", "sprite": {"asset": "builtin/circle"}},
            {"$type": "Drifter", "$id": "d", "speed": 1.0 + number % 7},
        ]
        objects.append({"id": f"o{number}", "name": f"Dot {number}", "components": components})
    (project / "assets/main.scene").write_text(json.dumps({"format": 1, "objects": objects}))
    return project


def playing(folder, count, rounds):
    """Each time runs from the action until the window has been painted."""
    from PySide6.QtWidgets import QApplication

    from footlight_editor import Editor

    times = {"Open": [], "Save": [], "Play": [], "Stop": []}
    with Editor(crowded_project(folder / str(count), count)) as editor:
        editor.context.tasks.wait()

        def act(action_id, **arguments):
            editor.run(action_id, **arguments)
            QApplication.processEvents()
            while editor.game and editor.document.find("Dot 0").transform.x == -8:
                QApplication.processEvents()
            editor.window.repaint()

        def edit():
            script = editor.document.find("Dot 1").get_component("Drifter")
            editor.document.set(script, "speed", script.speed + 1)

        act("window.game")
        for _ in range(rounds):
            times["Open"].append(timed(lambda: act("file.open_scene", path="assets/main.scene")))
            edit()  # So that Play has to write its recovery copy, as it mostly has.
            times["Play"].append(timed(lambda: act("play.start")))
            assert editor.game.world.object_count == count + 1 and not editor.game.errors
            times["Stop"].append(timed(lambda: act("play.stop")))
            edit()
            times["Save"].append(timed(lambda: act("file.save")))
    return times


def run(options):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.wants("warm") or options.wants("first"):
            yield from starting(folder, options)
        before = {}
        for count, targets in (
            (1000, {"Play": 200}),
            (10_000, dict.fromkeys(("Open", "Save", "Play"), 500)),
            (100_000, {}),
        ):
            if options.wants(str(count)):
                times = playing(folder, count, options.rounds)
                for what, figures in times.items():
                    title = f"{what}, {count:,} objects"
                    if count == 100_000 and before:
                        yield Row(title, figures, "the same at 10,000", before[what], target=12)
                    else:
                        yield Row(title, figures, target=targets.get(what))
                before = times if count == 10_000 else {}
