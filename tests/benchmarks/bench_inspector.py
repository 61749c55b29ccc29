"""The Inspector in a scene of 10,000 objects, from an event until every panel has been painted."""

from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from bench_editor import FRAME_MS, write_project
from harness import Row, timed
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from footlight import jobs
from footlight_editor import Editor

SIZE = 10_000
REPEATS = 5
SCRIPTS = """import footlight as fl

class Wide(fl.Behaviour):
    target: fl.GameObject | None = None
{}

class Long(fl.Behaviour):
    values: list[float] = [float(n) for n in range(10_000)]

class Checked(fl.Behaviour):
    size: float = 1.0

    def on_validate(self):
        self.transform.local_scale = (self.size, self.size)
""".format("\n".join(f"    number_{n}: float = 0" for n in range(29)))


def answered(work):
    """Nested layouts settle one level in each round of the event loop, so it takes a few."""
    return timed(work) + sum(timed(QApplication.processEvents) for _ in range(4))


class Bench:
    def __init__(self, editor):
        self.document, self.panel = editor.document, editor.show_panel("inspector")
        self.serial = count(2)
        for number, name in enumerate(("Wide", "Long", "Checked"), 1):
            editor.run("component.add", name=name, objects=[self.document.find(f"Crate {number}")])

    def select(self, *numbers):
        return answered(partial(self.document.selection.set_ids, [f"object{n}" for n in numbers]))

    def enter(self, box, read):
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, str(value := next(self.serial)))
        QApplication.processEvents()
        time = answered(partial(QTest.keyClick, box, Qt.Key.Key_Return))
        assert read() == value
        return time

    def editor_of(self, script, field):
        return self.panel.objects.section(script).rows[field].editor

    def switch(self, number):
        self.select(5)
        time = self.select(number)
        assert len(self.panel.objects.sections) == 3
        return time

    def first_sight(self):
        self.select(5)
        self.panel.objects.forget_scripts()
        return self.select(1)

    def long_list(self):
        self.select(2)
        script = self.document.selection.active.get_component("Long")
        box = self.editor_of("Long", "values").rows[3].editor.box
        return self.enter(box, lambda: script.values[3])

    def validated(self):
        self.select(3)
        pose = self.document.selection.active.transform
        return self.enter(self.editor_of("Checked", "size").box, lambda: pose.local_scale.x)

    def search(self):
        self.select(1)
        self.editor_of("Wide", "target").pick()
        picker = QApplication.activePopupWidget()
        times = [answered(partial(QTest.keyClick, picker.search, key)) for key in "9999"]
        assert picker.titles == ["Crate 9999"]
        picker.close()
        return max(times)

    def read_all(self):
        """The times of each round of the event loop until the values show."""
        self.select(5)
        ids = [f"object{n}" for n in range(SIZE)]
        rounds = [timed(partial(self.document.selection.set_ids, ids))]
        while self.panel.busy:
            rounds.append(timed(QApplication.processEvents))
        assert len(self.panel.objects.objects) == SIZE
        return rounds

    def edit_all(self):
        self.read_all()
        last = self.document.selection.active.get_component("SpriteRenderer")
        box = self.editor_of("SpriteRenderer", "sorting_order").box
        return self.enter(box, lambda: last.sorting_order)


def run(options):
    jobs.warm_up()
    with TemporaryDirectory() as folder:
        root = write_project(Path(folder) / "game", SIZE)
        (root / "assets/samples.py").write_text(SCRIPTS, encoding="utf-8")
        with Editor(root) as editor:
            bench = Bench(editor)
            QTest.qWait(200)
            for what, work in {
                "select an object with a script of 30 fields": partial(bench.switch, 1),
                "select an object with a list of 10,000": partial(bench.switch, 2),
                "change an item of that list": bench.long_list,
                "change a field that has on_validate": bench.validated,
                "slowest key in the picker of objects": bench.search,
            }.items():
                yield Row(what, [work() for _ in range(REPEATS * options.rounds)], target=FRAME_MS)
            rounds = range(options.rounds)
            yield Row(
                "first sight of the script of 30 fields", [bench.first_sight() for _ in rounds]
            )
            readings = [bench.read_all() for _ in rounds]
            yield Row("10,000 selected: longest wait", list(map(max, readings)), target=FRAME_MS)
            yield Row("10,000 selected: until the values show", list(map(sum, readings)))
            yield Row("10,000 selected: change a field", [bench.edit_all() for _ in rounds])
