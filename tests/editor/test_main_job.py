"""From a new project to a row in the profiler, by mouse and keys alone."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMenuBar, QTabBar

import footlight as fl
from footlight.assets.images import to_qimage
from footlight_editor.model.preferences import BUILT_IN_EDITOR, CODE_EDITOR
from footlight_editor.widgets.menus import ActionButton

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
# The editor indents by itself.
SCRIPT = """import footlight as fl
class Mover(fl.Behaviour):
speed: float = 0.0
def update(self):
self.transform.x += self.speed * fl.Time.delta_time
"""


class User:
    """Clicks go to the window, so they reach only what can be seen."""

    def __init__(self, editor, monkeypatch):
        self.editor, self.monkeypatch = editor, monkeypatch

    def panel(self, name):
        return self.editor.context.panels[name]

    def place(self, widget, at=None):
        for _ in range(3):  # Each level of layouts settles in a round of its own.
            QTest.qWait(0)  # Unlike processEvents, this also deletes the tab bars that Qt dropped.
        assert widget.isVisible()
        return widget.mapTo(self.editor.window, at or widget.rect().center())

    def click(self, widget, at=None):
        QTest.mouseClick(self.editor.window.windowHandle(), LEFT, PLAIN, self.place(widget, at))

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            QTest.keySequence(self._keyboard(), shortcut)

    def type(self, text):
        for line in text.splitlines():
            QTest.keyClicks(self._keyboard(), line)
            self.press("Return")

    def choose(self, menu_title, action_id, in_the_dialog):
        bar = self.editor.window.findChild(QMenuBar)
        [title] = [each for each in bar.actions() if each.text() == menu_title]
        self.click(bar, bar.actionGeometry(title).center())
        menu = QApplication.activePopupWidget()
        [item] = [each for each in menu.actions() if each.objectName() == action_id]
        QTimer.singleShot(0, in_the_dialog)
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(item).center())

    def click_tab(self, title):
        [(bar, index)] = [
            (bar, index)
            for bar in self.editor.window.findChildren(QTabBar)
            for index in range(bar.count())
            if bar.isVisible() and bar.tabText(index) == title and not bar.visibleRegion().isEmpty()
        ]
        self.click(bar, bar.tabRect(index).center())

    def click_play(self):
        buttons = self.editor.window.findChildren(ActionButton)
        self.click(next(each for each in buttons if each.objectName() == "play.toggle"))

    def drag(self, source, start, target, end):
        window = self.editor.window.windowHandle()
        start, end = self.place(source, start), self.place(target, end)

        def carry(drag, actions):  # The system's part, which needs a display.
            rest = actions, drag.mimeData(), LEFT, PLAIN
            QApplication.sendEvent(window, QDragEnterEvent(end, *rest))
            QApplication.sendEvent(window, QDragMoveEvent(end, *rest))
            QApplication.sendEvent(window, QDropEvent(QPointF(end), *rest))

        self.monkeypatch.setattr(QDrag, "exec", carry)
        QTest.mousePress(window, LEFT, PLAIN, start)
        for step in (5, 30):
            QTest.mouseMove(window, start - QPoint(0, step))
        QTest.mouseRelease(window, LEFT, PLAIN, start - QPoint(0, 30))

    def _keyboard(self):
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if top is None:  # With no window manager, nothing does this when a pop-up closes.
            top = self.editor.window
            top.activateWindow()
            assert QTest.qWaitForWindowActive(top)
        return top.focusWidget() or top


def red_column(widget):
    """The middle of what is pure red in a widget's picture, from 0 at its left edge to 1."""
    image = widget.grab().toImage()
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    columns = np.nonzero(pixels == 0xFFFF0000)[1]
    return columns.mean() / image.width() if len(columns) else np.nan


@pytest.fixture
def user(open_editor, project_dir, monkeypatch):
    editor = open_editor(project_dir, interactive=True)
    editor.context.preferences.set(CODE_EDITOR, BUILT_IN_EDITOR)
    return User(editor, monkeypatch)


def test_a_scene_is_built_saved_played_and_profiled(qtbot, user, tmp_path, console):
    editor, root = user.editor, tmp_path / "Rocks"

    def fill_in_the_dialog():
        QApplication.activeModalWidget().findChild(QLineEdit, "place").setText(str(tmp_path))
        user.type("Rocks")

    user.choose("File", "file.new_project", fill_in_the_dialog)
    qtbot.waitUntil(lambda: editor.context.root == root)
    editor.window.resize(1366, 768)

    assert to_qimage(np.full((100, 100), 0xFFFF0000, np.uint32)).save(str(root / "assets/ship.png"))
    grid, view = user.panel("project").grid, user.panel("scene").view
    qtbot.waitUntil(lambda: grid.rows.index_of("assets/ship.png").isValid())
    user.place(grid)
    tile = grid.visualRect(grid.rows.index_of("assets/ship.png")).center()
    user.drag(grid.viewport(), tile, view, view.viewpoint.to_screen(fl.Vec2(-3, 0)).toPoint())
    assert editor.document.find("ship").transform.x == pytest.approx(-3, abs=0.1)
    assert red_column(view) < 0.5

    inspector = user.panel("inspector").objects
    user.click(inspector.add_button)
    user.type("Mover")
    user.click(user.panel("code").current)
    user.press("Ctrl+A")
    user.type(SCRIPT)
    user.press("Ctrl+S")
    qtbot.waitUntil(lambda: "speed" in inspector.section("Mover").rows)

    user.click(inspector.section("Mover").rows["speed"].editor.box)
    user.press("Ctrl+A")
    user.type("2 * 1.5")
    user.press("Ctrl+S")
    saved = (root / "assets/main.scene").read_bytes()
    _, sprite, mover = json.loads(saved)["objects"][-1]["components"]
    assert (sprite["sprite"]["path"], mover["speed"]) == ("assets/ship.png", 3.0)

    user.click_tab("Profiler")
    user.click_play()
    game_view = user.panel("game")
    qtbot.waitUntil(lambda: red_column(game_view) < 0.5)
    qtbot.waitUntil(lambda: red_column(game_view) > 0.5)

    profiler = user.panel("profiler")
    chart = profiler.charts.charts["Frame time"]
    user.click(chart, chart.rect().center())
    tree = profiler.markers.tree
    [row] = tree.findItems("Mover.update", Qt.MatchFlag.MatchRecursive)
    cells = {tree.headerItem().text(n): row.text(n) for n in range(tree.columnCount())}
    assert (row.parent().text(0), cells["Calls"]) == ("Update", "1")

    user.click_play()
    assert editor.game is None and not editor.document.dirty
    assert editor.document.find("ship").transform.x == pytest.approx(-3, abs=0.1)
    assert (root / "assets/main.scene").read_bytes() == saved
    assert console(editor, "warning", "error") == []
