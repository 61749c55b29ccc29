"""A user of the whole window, whose mouse and keys go through it as real ones do."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

import footlight as fl
from footlight.render import Renderer, ScreenSize
from footlight_editor.model.projects import create_project

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, editor):
        self.editor, self.document = editor, editor.document
        self.window = editor.window.windowHandle()

    @property
    def steps(self):
        return self.document.undo_stack.index()

    def drawn(self):
        """The game's picture, and its draw calls."""
        world = self.document.world
        screen, renderer = world.service(ScreenSize), world.service(Renderer)
        renderer.draw(picture := np.empty((screen.height, screen.width), np.uint32))
        return picture, renderer.stats.batches

    def settle(self):
        for _ in range(3):
            QApplication.processEvents()

    def click(self, widget, at=None, keys=PLAIN):
        self.settle()
        assert widget.isVisible()
        inspector = self.editor.context.panels.get("inspector")
        if inspector and inspector.area.isAncestorOf(widget):
            inspector.area.ensureWidgetVisible(widget)
        top = widget.window()
        at = widget.mapTo(top, at or widget.rect().center())
        QTest.mouseClick(top.windowHandle(), LEFT, keys, at)
        self.settle()

    def click_row(self, row):
        tree = row.treeWidget()
        tree.scrollToItem(row)
        self.click(tree.viewport(), tree.visualItemRect(row).center())

    def click_tab(self, tabs, title):
        place = [tabs.tabText(each) for each in range(tabs.count())].index(title)
        self.click(tabs.tabBar(), tabs.tabBar().tabRect(place).center())

    def choose(self, drop_down, title):
        self.click(drop_down)
        view, place = drop_down.view(), drop_down.findText(title)
        assert place >= 0
        view.setCurrentIndex(drop_down.model().index(place, 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.activate()

    def activate(self):
        self.editor.window.activateWindow()
        self.settle()

    def menu(self, action_id):
        """Choose an item of GameObject > UI, and return what it made."""
        bar = self.editor.window.menuBar()
        for menu in bar.findChildren(QMenu):
            for item in (each for each in menu.actions() if each.objectName() == action_id):
                assert menu.title() == "UI"
                item.trigger()
                self.settle()
                return self.document.selection.active
        raise AssertionError(f"No menu has {action_id}")

    def enter(self, box, text):
        self.click(box)
        box.selectAll()
        QTest.keyClicks(box, str(text))
        QTest.keyClick(box, Qt.Key.Key_Return)

    def section(self, name):
        self.settle()
        return self.editor.show_panel("inspector").objects.section(name)

    def pick(self, opener, text):
        """Open a picker, search, and take the first."""
        self.settle()
        self.click(opener, QPoint(opener.width() - 8, 8))
        search = QApplication.activePopupWidget().search
        QTest.keyClicks(search, text)
        self.settle()
        QTest.keyClick(search, Qt.Key.Key_Return)
        self.activate()

    def drag(self, widget, *points, keys=PLAIN, button=LEFT, between=None):
        """Points are the widget's. `between` runs after each event."""
        between = between or self.settle
        path = [widget.mapTo(self.editor.window, QPointF(each).toPoint()) for each in points]
        QTest.mouseMove(self.window, path[0])
        QTest.mousePress(self.window, button, keys, path[0])
        between()
        for point in path[1:]:
            QTest.mouseMove(self.window, point)
            between()
        QTest.mouseRelease(self.window, button, keys, path[-1])
        between()

    # The Scene view and the Game view

    def drag_in_scene(self, *points):
        view = self.editor.show_panel("scene").view
        self.drag(view, *(view.viewpoint.to_screen(fl.Vec2(*each)) for each in points))

    def in_game(self, place):
        """The Game view's pixel of a screen point, or of the middle of a named element."""
        if isinstance(place, str):
            low, _, high, _ = self.document.find(place).rect_transform.get_world_corners()
            place = (low + high) / 2
        view = self.editor.show_panel("game").view
        area, (width, height) = view.picture_area(), view.pixel_size()
        across, up = place[0] / width * area.width(), place[1] / height * area.height()
        return area.bottomLeft() + QPointF(across, -up)

    def play(self):
        self.editor.run("play.start")
        self.settle()
        self.frame()

    def frame(self):
        self.editor.run("play.step")

    def drag_in_game(self, *places, button=LEFT):
        view = self.editor.show_panel("game").view
        self.drag(view, *map(self.in_game, places), button=button, between=self.frame)

    def keys(self, *names):
        for name in names:
            QTest.keyClick(self.window, name if len(name) == 1 else getattr(Qt.Key, f"Key_{name}"))
            self.frame()


@pytest.fixture
def user(editor):
    return User(editor)


@pytest.fixture
def shopper(open_editor, tmp_path):
    """A user with the inventory sample's wasteful scene open."""
    editor = open_editor(create_project(tmp_path / "market 市场", "inventory"))
    editor.run("file.open_scene", path="assets/wasteful.scene")
    return User(editor)
