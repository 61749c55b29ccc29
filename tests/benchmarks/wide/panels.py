"""The editor's panels, with much to show."""

from PySide6.QtTest import QTest

from footlight.profiling.captures import save_capture
from footlight_editor.model.messages import Messages
from wide import inputs
from wide.desk import Desk
from wide.files import record
from wide.trial import Baseline, case

LISTS = """from dataclasses import dataclass
import footlight as fl

@dataclass
class Wave:
    name: str = ""
    at: fl.Vec2 = fl.Vec2(0, 0)

class Lists(fl.Behaviour):
    waves: list[Wave] = []
    prices: dict[str, int] = {}
    story: str = fl.field("", multiline=True)
    speed: float = 0
"""
TALKER = """import footlight as fl

class Talker(fl.Behaviour):
    lines: int = 0

    def update(self):
        for n in range(self.lines):
            {}
"""


def _type(desk, name, box, text, flat=False):
    for letter in text:
        with desk.step(name, flat=flat):
            QTest.keyClick(box, letter)


@case(100)
def inspector_lists(trial, size):
    waves = [{"name": f"Wave {n}", "at": [n, 0.0]} for n in range(size)]
    prices = {f"item {n}": n for n in range(size)}
    data = {"$type": "Lists", "waves": waves, "prices": prices, "story": inputs.prose(size)}
    desk = Desk(trial, inputs.project(trial, [{"id": "a", "components": [data]}], {"a.py": LISTS}))
    with desk.step("first showing", flat=True):
        desk.selection.set_ids(["a"])
    script = desk.selection.active.get_component("Lists")
    for n in range(3):
        with desk.step("change another field", flat=True):
            desk.document.set(script, "speed", n + 1)
    desk.run("play.step")
    inspector = desk.panel("inspector")
    trial.repeat("refresh during Play", inspector.refresh)
    assert "waves" in inspector.objects.section("Lists").rows


@case(3)
def inspector_fields(trial, size):
    source = inputs.UNIT + "".join(f"    number_{n}: float = 0\n" for n in range(size))
    desk = Desk(trial, inputs.project(trial, inputs.units(4), {"unit.py": source}))
    with desk.step("first showing"):
        desk.selection.set_ids(["u3"])
    for n in range(3):
        with desk.step("change one"):
            desk.document.set(desk.selection.active.get_component("Unit"), "speed", n)
    assert len(desk.panel("inspector").objects.section("Unit").rows) == size + 2


@case(100)
def console(trial, size):
    talker = {"id": "a", "components": [{"$type": "Talker", "lines": size}]}
    desk = Desk(trial, inputs.project(trial, [talker], {"talker.py": TALKER.format("pass")}))
    messages, panel = desk.editor.context.service(Messages), desk.panel("console")
    sink = trial.enter((trial.folder / "sink").open("w", encoding="utf-8"))
    bare = Baseline("print to a file", lambda: [print("At", n, file=sink) for n in range(size)])
    for name, call in (("print", 'print("At", n)'), ("Debug.log", 'fl.Debug.log(f"At {n}")')):
        desk.editor.context.project.assets.write("assets/talker.py", TALKER.format(call))
        desk.run("play.step")
        trial.repeat(f"a frame of {name}", desk.editor.game.step, bare)
        assert messages.counts["info"] == 4 * size
        with desk.step("show them"):
            panel.refresh()
        desk.run("play.stop")
    _type(desk, "search", panel.search, "At 1")


@case(200)
def searching(trial, size):
    desk = Desk(trial, inputs.project(trial, inputs.tree(size)))
    hierarchy = desk.panel("hierarchy")
    _type(desk, "a key in the Hierarchy", hierarchy.search, "t:unit")
    assert len(hierarchy.tree.outline.rows) == size // 4
    hierarchy.search.clear()
    with desk.step("unfold all"):
        hierarchy.tree.outline.unfold(desk.document.world.by_id["u0"], True, all_below=True)
    palette = desk.do("edit.palette", flat=True)
    _type(desk, "a key in the palette", palette.box, "unit 3")
    assert palette.list.topLevelItem(0).text(0) == "Unit 3"
    palette.close()


@case(20)
def project_panel(trial, size):
    images = inputs.image_files(trial, size, per_folder=size)
    desk = Desk(trial, inputs.project(trial, inputs.showing(images), images))
    panel, paths = desk.panel("project"), [f"assets/{path}" for path in images]
    with desk.step("open a folder"):
        panel.open_folder("assets/art/set 0")
    with desk.step("select all in it"):
        panel.grid.selectAll()
    desk.do("assets.refresh")
    desk.do("assets.move", label="move each", paths=paths, folder="assets/art")
    assert len(list((desk.editor.context.root / "assets/art").glob("*.png"))) == size
    _type(desk, "a key in the search", panel.search, "image 1")


@case(5)
def script_saving(trial, size):
    desk = Desk(trial, inputs.project(trial, inputs.scripted(size), inputs.script_files(size)))
    desk.selection.set_ids(["k0"])
    with desk.step("save one of many scripts"):
        desk.editor.context.project.assets.write(
            "assets/unit.py", inputs.UNIT + "class New(Unit): ...\n"
        )
    assert desk.document.scripts.find("New")
    desk.do("play.step", label="Play")
    desk.do("play.stop")


@case(100)
def code_panel(trial, size):
    source = "".join(f"def f{n}(x):  # Adds.\n    return x + {n}\n" for n in range(size // 2))
    desk = Desk(trial, root := inputs.project(trial, files={"long.py": source}))
    panel = desk.panel("code")
    with desk.step("open a script of many lines"):
        file = panel.open(root / "assets/long.py")
    _type(desk, "type a key", file, "abc", flat=True)
    assert file.toPlainText().startswith("abcdef")


@case(30)
def profiler_panel(trial, size):
    file, game = trial.folder / "run.flprofile", trial.game()
    save_capture(record(game, size, [f"Part {n}" for n in range(30)]), file)
    game.close()
    desk = Desk(trial, inputs.project(trial))
    session = desk.panel("profiler").session
    desk.do("profiler.open", path=file)
    assert len(session.history) == size
    with desk.step("select a frame", flat=True):
        session.select(session.history.end - 2)
    with desk.step("select every frame"):
        session.select(session.history.end - size, session.history.end - 1)
    desk.do("profiler.compare", path=file)


@case(20)
def analysis_panels(trial, size):
    desk = Desk(trial, inputs.project(trial, inputs.menu(size)))
    desk.selection.set_ids(["ui"])
    for name in ("ui_analyzer", "frame_debugger"):
        with desk.step(f"open the {name}"):
            assert desk.editor.show_panel(name).isVisible()


@case(100)
def playing_panels(trial, size):
    source = inputs.UNIT + "\n    def start(self):\n        yield fl.WaitForSeconds(99)\n"
    desk = Desk(trial, inputs.project(trial, inputs.units(size), {"unit.py": source}))
    desk.run("play.step")
    for name in ("runtime", "profiler", "scene", "hierarchy"):
        desk.panel(name)
        desk.do("play.step", label=f"a frame with the {name} panel")
    desk.do("edit.select_all")
    desk.do("edit.delete")
    assert not desk.document.world.object_count
    desk.do("play.stop")
