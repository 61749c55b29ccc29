"""The editor with 100, 10,000 and 100,000 objects: its gestures, and opening, saving and Play.

Each object is a top-level sprite, and every tenth has a script. A gesture is timed from its event
until every panel has been painted. Cases: "gestures" and "files" compare 10,000 objects with 100,
and "gestures-100k" and "files-100k" go on to 100,000.
"""

import math
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness import Row, interleave, timed
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import footlight as fl
from footlight import jobs
from footlight.scenes import SceneData, dump_scene
from footlight_editor import Editor
from footlight_editor.model.projects import create_project

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
FRAME_MS, QUICK_MS, FILE_MS = 16, 4, 500
REPEATS = 15
SCRIPT = """import footlight as fl

class Spinner(fl.Behaviour):
    speed: float = 1.0

    def update(self):
        self.transform.local_rotation += self.speed * fl.Time.delta_time
"""


def write_project(folder, size):
    """Objects lie on a square grid about the origin, two units apart."""
    root, side = create_project(folder), math.isqrt(size - 1) + 1
    records = [{"id": "camera", "name": "Main Camera", "components": [{"$type": "fl.Camera"}]}]
    for n in range(size):
        place = [2.0 * (n % side - side // 2), 2.0 * (n // side - side // 2)]
        look = {"sprite": fl.Sprite.square().reference(), "color": [n % 7 / 7, 0.5, 1.0, 1.0]}
        components = [
            {"$type": "fl.Transform", "local_position": place},
            {"$type": "fl.SpriteRenderer", "$id": f"r{n}", **look},
        ]
        if n % 10 == 0:
            components.append({"$type": "Spinner", "$id": f"s{n}", "speed": 30.0})
        records.append({"id": f"object{n}", "name": f"Crate {n}", "components": components})
    (root / "assets/spinner.py").write_text(SCRIPT, encoding="utf-8")
    (root / "assets/main.scene").write_text(dump_scene(SceneData(records)), encoding="utf-8")
    return root


class Paints(QObject):
    """Counts the paints of the Scene view and the Hierarchy."""

    seen = 0

    def eventFilter(self, watched, event):
        Paints.seen += event.type() == QEvent.Type.Paint
        return False


def answered(work):
    """Milliseconds until the work is done and shown."""

    def work_and_paint():
        work()
        QApplication.processEvents()
        QApplication.processEvents()

    before = Paints.seen
    time = timed(work_and_paint)
    assert Paints.seen > before, "Nothing was painted in the time that was measured."
    return time


class Desk:
    """An open editor, and what a user does in it. Each method gives the median of its times."""

    def __init__(self, editor, size):
        self.editor, self.document, self.size = editor, editor.document, size
        self.view = editor.show_panel("scene").view
        self.hierarchy = editor.show_panel("hierarchy")
        self.inspector = editor.show_panel("inspector")
        self.serial = count(1)
        for widget in (self.view, self.hierarchy.tree.viewport()):
            widget.installEventFilter(Paints(widget))
        QTest.qWait(100)

    def pixel(self, x, y):
        return self.view.viewpoint.to_screen(fl.Vec2(x, y)).toPoint()

    def click(self, x, y):
        QTest.mouseClick(self.view, LEFT, NONE, self.pixel(x, y))

    def begin(self):
        self.document.world.activate()
        self.editor.window.raise_()
        self.editor.window.activateWindow()
        self.view.viewpoint.look(fl.Vec2(0, 0), 6)
        self.document.selection.clear()
        answered(partial(self.click, 2, 2))
        QTest.qWait(20)

    def select_in_scene(self):
        times = []
        for x in [-2, 2] * REPEATS:
            times.append(answered(partial(self.click, x, -2)))
            assert self.document.selection.active.transform.position == (x, -2)
        return median(times)

    def select_in_hierarchy(self):
        times, tree = [], self.hierarchy.tree
        for y in [50, 90] * REPEATS:
            click = partial(QTest.mouseClick, tree.viewport(), LEFT, NONE, QPoint(90, y))
            times.append(answered(click))
            assert self.document.selection.active is tree.rows_in_sight().row_at(y).owner
        return median(times)

    def drag(self):
        held, start = self.document.selection.active.transform, self.pixel(2, 2)
        before = held.position
        QTest.mousePress(self.view, LEFT, NONE, start)
        path = [start + QPoint(10 + 2 * step, step) for step in range(REPEATS)]
        times = [answered(partial(QTest.mouseMove, self.view, at)) for at in path]
        QTest.mouseRelease(self.view, LEFT, NONE, path[-1])
        assert held.x > before.x
        self.editor.run("edit.undo")
        assert held.position == before
        return median(times)

    def drag_zoomed_out(self):
        self.view.viewpoint.look(fl.Vec2(0, 0), 1.1 * math.sqrt(self.size))
        return self.drag()

    def drag_everything(self):
        active = self.document.selection.active
        others = [each for each in self.document.world.objects() if each is not active]
        self.document.selection.set([*others, active])
        QTest.qWait(20)
        return self.drag()

    def change_field(self):
        box = self.inspector.objects.section("SpriteRenderer").rows["sorting_order"].editor.box
        renderer, times = self.document.selection.active.get_component(fl.SpriteRenderer), []
        box.setFocus()
        for _ in range(REPEATS):
            value = next(self.serial)
            box.selectAll()
            QTest.keyClicks(box, str(value))
            QApplication.processEvents()
            times.append(answered(partial(QTest.keyClick, box, Qt.Key.Key_Return)))
            assert renderer.sorting_order == value
        self.view.setFocus()
        return median(times)

    def undo(self, change=None):
        times = []
        for _ in range(REPEATS):
            active = self.document.selection.active
            answered(change or partial(self.document.set, active.transform, "x", 3))
            times.append(answered(partial(self.editor.run, "edit.undo")))
            assert self.document.selection.active.transform.position == (2, 2)
        return median(times)

    def undo_delete(self):
        return self.undo(partial(self.editor.run, "edit.delete"))

    def search(self):
        box, times = self.hierarchy.search, []
        for _ in range(3):
            times += [answered(partial(QTest.keyClick, box, letter)) for letter in "crate 42"]
            found = len(self.hierarchy.tree.outline.rows)
            assert found == sum("42" in str(n) for n in range(self.size))
            box.clear()
        return median(times)

    def open(self):
        self.editor.run("file.new_scene")
        time = answered(partial(self.editor.run, "file.open_scene", path="assets/main.scene"))
        assert self.document.world.object_count == self.size + 1
        return time

    def save(self):
        name = f"Renamed {next(self.serial)}"
        self.document.set(self.document.selection.active, "name", name)
        time = answered(partial(self.editor.run, "file.save"))
        assert name in self.document.path.read_text(encoding="utf-8")
        return time

    def play(self):
        """From an edited scene, so the recovery copy is written too, to the first frame shown."""
        self.document.set(self.document.selection.active, "name", f"Edited {next(self.serial)}")
        time = answered(partial(self.editor.run, "play.step"))
        assert self.editor.game.world.object_count == self.size + 1 and fl.Time.frame_count == 1
        self.editor.run("play.stop")
        self.editor.run("edit.undo")
        return time


GESTURES = {
    "select in the Scene view": Desk.select_in_scene,
    "select in the Hierarchy": Desk.select_in_hierarchy,
    "drag": Desk.drag,
    "change a field": Desk.change_field,
    "undo a move": Desk.undo,
    "undo a deletion": Desk.undo_delete,
    "type in the search": Desk.search,
}
#: Their work grows with the scene, so only the time of a frame is asked of them.
HEAVY_GESTURES = {
    "drag with every object in view": Desk.drag_zoomed_out,
    "drag every object": Desk.drag_everything,
}
FILES = {"open": Desk.open, "save": Desk.save, "Play": Desk.play}


def measure(desks, work, rounds):
    def once(desk):
        desk.begin()
        return work(desk)

    return interleave({desk.size: partial(once, desk) for desk in desks}, rounds).values()


def gesture_rows(desks, rounds):
    size = desks[1].size
    for name, work in (GESTURES | HEAVY_GESTURES).items():
        small, large = measure(desks, work, rounds)
        what = f"{name}, {size:,} objects"
        yield Row(what, large, target=FRAME_MS if size == 10_000 or name in GESTURES else None)
        if name in GESTURES:
            flat = size == 10_000 and median(large) >= QUICK_MS
            yield Row(what, large, "100 objects", small, target=2 if flat else None)


def file_rows(desks, rounds):
    for name, work in FILES.items():
        small, large = measure(desks, work, rounds)
        if desks[1].size == 10_000:
            yield Row(f"{name}, 100 objects", small)
            yield Row(f"{name}, 10,000 objects", large, target=FILE_MS)
        else:
            yield Row(f"{name}, 100,000 objects", large, "10,000 objects", small, target=12)


def open_desk(stack, size):
    folder = Path(stack.enter_context(TemporaryDirectory()))
    return Desk(stack.enter_context(Editor(write_project(folder / "game", size))), size)


def run(options):
    jobs.warm_up()
    for case, sizes, rows in (
        ("gestures", (100, 10_000), gesture_rows),
        ("files", (100, 10_000), file_rows),
        ("gestures-100k", (100, 100_000), gesture_rows),
        ("files-100k", (10_000, 100_000), file_rows),
    ):
        if options.wants(case):
            with ExitStack() as stack:
                yield from rows([open_desk(stack, size) for size in sizes], options.rounds)
