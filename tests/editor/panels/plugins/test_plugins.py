import json
import re
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtGui import QShortcut
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget, QLabel, QPushButton, QToolButton

import footlight as fl
from footlight.plugins import discovery
from footlight_editor.app.window import MainWindow
from footlight_editor.model.messages import Messages
from footlight_editor.model.scripting import watchdog
from footlight_editor.panels.scene.gizmos import GizmoLayer
from footlight_editor.sdk import run_with_progress

DOCS = Path(__file__).parents[4] / "docs"
CTRL_ALT = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
EVERYTHING = '''
"""Has one of each."""
import footlight as fl
from footlight.sdk import IntKind
from footlight_editor.sdk import *
from PySide6.QtWidgets import QPushButton
def step(name):
    if name == FAULT:
        raise ValueError(name)
    return True
class Mine(fl.Behaviour):
    lives: int = 3
class Recipe(fl.DataAsset):
    cost: int = 1
class Dial(FieldEditor):
    def show_data(self, data):
        step("show_data") and self.setObjectName(f"dial {data}")
class Poke(Tool):
    def press(self, pointer):
        step("press")
    def paint(self, painter):
        step("paint")
class Keeper:
    def __init__(self, context):
        step("service")
        self.close = lambda: context.log.info("Closed.")
def build(context):
    button = QPushButton(step("build") and "First")
    button.clicked.connect(lambda: step("click"))
    return button
def register(plugin):
    plugin.add_component(Mine)
    plugin.add_component(Recipe)
    plugin.add_importer(".mine", fl.TextAsset, lambda source: fl.TextAsset(source.text()))
def register_editor(registry):
    registry.add(
        Action("mine.say", "Say", lambda c: step("run") and c.say("Said."), menu="R&D/Deep",
               key="Ctrl+Alt+M", when=lambda context: step("when")),
        Panel("mine", "Mine", build),
        Gizmo("Mine", lambda mine: step("gizmo") and fl.Gizmos.draw_line((0, 0), (mine.lives, 9))),
        FieldWidget(IntKind, lambda s: step("make") and Dial(s), when=lambda s: s.name == "lives"),
        Service(Keeper),
    )
    add_tool(registry, "poke", "Poke", Poke, icon="ruler")
    step("register")
FAULT = None
'''


@pytest.fixture
def project_dir(project_dir):
    mine = {"$type": "Mine", "$id": "m", "lives": 7}
    objects = [{"id": "a", "name": "A", "components": [mine]}]
    (project_dir / "assets/main.scene").write_text(json.dumps({"format": 1, "objects": objects}))
    (project_dir / "assets/note.mine").write_text("Hello")
    return project_dir


def traces(editor):
    """Which of the plugin's additions can be found."""
    for _ in range(2):
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    window, context = editor.window, editor.context
    keys = [each.key().toString() for each in window.findChildren(QShortcut)]
    ends = context.service(GizmoLayer).lines()[0].reshape(-1, 2).tolist()
    found = {
        "menu": "R&&D" in [each.text() for each in window.menuBar().actions()],
        "shortcut": "Ctrl+Alt+M" in keys,
        "dock": "Mine" in [each.windowTitle() for each in window.findChildren(QDockWidget)],
        "tool": window.findChild(QToolButton, "tool.poke"),
        "gizmo": [7, 9] in ends,
        "widget": window.findChild(object, "dial 7"),
        "component": "Mine" in editor.document.scripts.components(),
        "data": "Recipe" in editor.document.scripts.offered,
        "importer": context.project.assets.importers_for("note.mine"),
        "module": "footlight_plugins.mine" in sys.modules,
    }
    return sum(map(bool, found.values())), found


@pytest.fixture
def loaded(open_editor, write):
    def open_with(fault=None):
        editor = open_editor(write(EVERYTHING.replace("FAULT = None", f"FAULT = {fault!r}")))
        editor.document.selection.set_ids(["a"])
        return editor

    return open_with


def test_the_manuals_plugin_works(qtbot, open_editor, write, console):
    text = re.findall(r"```python\n(.*?)```", (DOCS / "plugins.md").read_text("utf-8"), re.S)[0]
    assert len(text.splitlines()) < 40
    root = write(text, "patrol.py")
    editor = open_editor(root)
    walker = editor.run("object.create_empty") and editor.document.selection.active
    for point in ((3, 4), (0, 0)):
        editor.document.set(walker.transform, "position", point)
        qtbot.keyClick(editor.window, Qt.Key.Key_A, CTRL_ALT)
    assert editor.context.service(GizmoLayer).lines()[0][0].tolist() == [[3, 4], [0, 0]]
    editor.run("file.save")
    name = walker.name
    assert not console(editor, "error")
    editor.close()
    with fl.Game(root) as game:
        game.step(7, 0.25)
        assert fl.GameObject.find(name).transform.position.distance((2.1, 2.8)) < 1e-9
        game.step(9, 0.25)
        assert fl.GameObject.find(name).transform.position.distance((1.35, 1.8)) < 0.3


def test_the_manuals_field_widget_works(open_editor, write):
    write(re.findall(r"```python\n(.*?)```", (DOCS / "inspector.md").read_text("utf-8"), re.S)[-1])
    text = "import footlight as fl\nclass Mine(fl.Behaviour):\n    hit_count: int = 41\n"
    editor = open_editor(write(text + "def register(p): p.add_component(Mine)", "other.py"))
    editor.document.selection.set_ids(["a"])
    next(b for b in editor.window.findChildren(QPushButton) if b.text() == "41").click()
    assert editor.document.find("A").get_component("Mine").hit_count == 42


def test_unticking_takes_all_away_and_keeps_the_scenes_data(qtbot, loaded, console):
    editor = loaded()
    root = editor.context.root
    editor.document.set(editor.document.find("A").transform, "rotation", 5)
    editor.run("file.save")
    saved = (root / "assets/main.scene").read_bytes()
    assert traces(editor)[0] == 10
    editor.run("tool.poke")
    manager = editor.show_panel("plugins")
    [row] = manager.list.findItems("mine", Qt.MatchFlag.MatchExactly)
    manager.list.setCurrentItem(row)
    assert manager.about.text() == "Has one of each." and manager.adds.topLevelItemCount() == 9

    def tick():
        box = manager.list.visualItemRect(row).adjusted(12, 12, 0, 0).topLeft()
        qtbot.mouseClick(manager.list.viewport(), Qt.MouseButton.LeftButton, pos=box)

    tick()
    assert row.text(2) == "Off" and traces(editor)[0] == 0 and console(editor) == ["Closed."]
    assert 'off = ["mine"]' in (root / "footlight.toml").read_text()
    assert any("not on: mine" in each.text() for each in editor.window.findChildren(QLabel))
    editor.document.set(editor.document.find("A"), "name", "B")
    editor.run("file.save")
    assert (root / "assets/main.scene").read_bytes() == saved.replace(b'"A"', b'"B"')
    tick()
    assert traces(editor)[0] == 10 and not console(editor, "error", "warning")
    qtbot.keyClick(editor.window, Qt.Key.Key_M, CTRL_ALT)
    assert editor.window.statusBar().message.text() == "Said."


def test_saving_reloads_it_in_place_but_not_during_play(qtbot, loaded, write, state):
    editor = loaded()
    editor.show_panel("mine")
    editor.run("play.start")
    assert fl.GameObject.find("A").get_component("Mine").lives == 7
    write(EVERYTHING.replace("First", "Second"))
    qtbot.wait(250)
    assert editor.context.panels["mine"].text() == "First"
    editor.run("play.stop")
    qtbot.waitUntil(lambda: editor.context.panels["mine"].text() == "Second")
    qtbot.waitUntil(editor.context.panels["mine"].isVisible)
    write(EVERYTHING + "(")
    qtbot.waitUntil(lambda: state(editor) == "failed")
    write(EVERYTHING)
    qtbot.waitUntil(lambda: state(editor) == "on")
    assert traces(editor)[0] == 10 and "console" in editor.window.tabbed_with("mine")
    (editor.context.root / "plugins/mine.py").unlink()
    qtbot.waitUntil(lambda: traces(editor)[0] == 0)


FAULTS = "register service run when build click gizmo make show_data press paint"


@pytest.mark.parametrize("fault", FAULTS.split())
def test_a_failure_anywhere_is_reported_once_and_taken_back(
    qtbot, loaded, console, state, monkeypatch, fault
):
    editor = loaded(fault)
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: editor.context.report(error))
    view = editor.show_panel("scene").view
    uses = (
        lambda: editor.run("mine.say"),
        lambda: QTimer.singleShot(0, editor.show_panel("mine").click),
        lambda: editor.run("tool.poke"),
        lambda: qtbot.mouseClick(view, Qt.MouseButton.LeftButton),
    )
    for use in uses:
        if state(editor) == "on" and not (fault == "build" and use is uses[1]):
            use()
        elif state(editor) == "on":
            editor.show_panel("mine")
        qtbot.wait(5)
    qtbot.waitUntil(lambda: state(editor) == "failed")
    [error] = console(editor, "error")
    assert error.startswith("plugins/mine.py:8: The plugin mine failed") and fault in error
    assert traces(editor)[0] == 0 and not editor.document.dirty


REFUSED = {
    "Action('file.save', 'A', print)": "has 'file.save' already",
    "Panel('console', 'A', print)": "has 'window.console' already",
    "Action('a', 'A', print, key='ctrl+s')": "is the shortcut of Save",
    "Action('a', 'A', print, key='Ctrl+Nonsense')": "is not a shortcut",
    "Action('a', 'A', print, icon='no-such')": "Material Design icon",
    "Action('a', 'A', 'print')": "Expected a function",
    "Panel('a', 'A', print, area='top')": "one of left, centre",
    "Gizmo(int, print)": "component class or name",
    "FieldWidget(int, print)": "such as IntKind",
    "print": "Expected an Action",
}


def test_an_item_that_would_harm_the_editor_is_refused_at_its_line(open_editor, write, console):
    for number, item in enumerate(REFUSED):
        text = f"from footlight_editor.sdk import *\ndef register_editor(r):\n    r.add({item})"
        root = write(text, f"p{number}.py")
    errors = console(open_editor(root), "error")
    for number, (words, error) in enumerate(zip(REFUSED.values(), errors, strict=True)):
        assert error.startswith(f"plugins/p{number}.py:3: ") and words in error


def test_a_users_mistake_is_no_failure(open_editor, write, state):
    text = EVERYTHING.replace("ValueError", "fl.FootlightError") + "FAULT = 'run'"
    editor = open_editor(write(text))
    with pytest.raises(fl.FootlightError, match="run"):
        editor.run("mine.say")
    assert state(editor) == "on"


def test_one_that_never_returns_is_stopped(open_editor, write, console, state, monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.2)
    write("\n\nwhile True: pass", "hangs.py")
    editor = open_editor(write(EVERYTHING))
    [error] = console(editor, "error")
    assert error.startswith("plugins/hangs.py:1: The plugin hangs failed") and state(editor) == "on"


def test_one_that_ended_the_editor_is_named_at_the_next_start(open_editor, write, console, state):
    """The plugin copies the project as it is at the moment when the editor would be ended."""
    text = """
    import pathlib, shutil
    root = pathlib.Path(__file__).parents[1]
    if root.name != "ended":
        shutil.copytree(root, root.with_name("ended"), ignore=shutil.ignore_patterns("*.lock"))
    def register(plugin): pass
    """
    write(text, "fatal.py")
    root = write(EVERYTHING)
    open_editor(root).close()
    editor = open_editor(root.with_name("ended"))
    [error] = console(editor, "error")
    assert error.startswith("plugins/fatal.py: ") and "last ended while loading" in error
    assert state(editor) == "on"
    editor.run("plugins.reload", "fatal")
    assert state(editor, "fatal") == "on"


def test_a_projects_plugins_wait_until_it_is_trusted(open_editor, write, state, monkeypatch):
    def look_while_opening(window):
        window.show_panel("plugins")
        QTest.qWait(200)

    monkeypatch.setattr(MainWindow, "restore_layout", look_while_opening)
    root = write(EVERYTHING + "open(__file__ + '.ran', 'w').close()")
    editor = open_editor(root, run_scripts=False, interactive=True)
    editor.run("plugins.reload")
    assert (state(editor), state(editor, "tiled")) == ("waiting", "on")
    assert not (root / "plugins/mine.py.ran").exists()
    editor.run("scripts.turn_on")
    assert editor.document.scripts.find("Mine") is not None


def test_new_plugin_makes_one_that_works(editor, state):
    editor.context.ask.answers["plugin_name"] = "Level tools"
    assert editor.run("plugins.new").name == "level_tools.py"
    editor.run("level_tools.count")
    assert editor.window.statusBar().message.text() == "Selected objects: 0"
    assert editor.document.scripts.path_of(editor.document.scripts.find("LevelToolsSpinner"))
    for name in ("level_tools.py", "Tiled", "3d", "../", "a" * 300):
        with pytest.raises(fl.FootlightError, match=r"already|begins with a letter"):
            editor.run("plugins.new", name)


def test_work_under_a_progress_dialog_ends_fails_or_is_cancelled(editor):
    context = editor.context
    assert run_with_progress(context, "Adding", lambda task: 1 + 1) == 2
    with pytest.raises(ZeroDivisionError):
        run_with_progress(context, "Dividing", lambda task: 1 / 0)

    def endless(task):
        while not threading.Event().wait(0.001):
            task.report(1, 2)

    context.ask.present = lambda question: None
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().findChild(QPushButton).click())
    assert run_with_progress(context, "Waiting", endless) is None


def test_the_console_forgets_a_failure_once_it_is_mended(write, open_editor):
    editor = open_editor(write("def register(plugin): 1 / 0"))
    messages = editor.context.service(Messages)
    assert messages.counts["error"] == 1
    write("def register(plugin): pass")
    editor.run("plugins.reload")
    assert messages.counts["error"] == 0


def test_an_installed_component_prints_to_the_console_and_is_broken_into(
    open_editor, project_dir, tmp_path, monkeypatch
):
    (tmp_path / "far_plugin.py").write_text(
        "import footlight as fl\n"
        "class Far(fl.Behaviour):\n"
        "    def update(self):\n"
        "        print('Here')\n"
        "        while True: pass\n"
        "def register(plugin): plugin.add_component(Far)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(discovery, "_installed", {"far": "far_plugin"})
    monkeypatch.setattr(watchdog, "PATIENCE", 0.3)
    editor = open_editor(project_dir)
    with editor.document.edit("Add") as edit:
        edit.add_component(edit.create("A"), "Far")
    editor.run("play.step")
    said = [message.entry for message in editor.context.service(Messages).listed()[-2:]]
    assert said[0].text == "Here" and said[1].path.endswith("far_plugin.py") and said[1].line == 5
