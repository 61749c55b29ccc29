"""A user at the Inspector, whose mouse and keys go through the window as real ones do."""

import json

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from footlight.scenes import field_data
from footlight_editor.model.assets.asset_drags import OBJECTS_MIME, assets_drag

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, editor):
        self.editor = editor
        self.document = editor.document
        self.panel = editor.show_panel("inspector")
        self.window = editor.window.windowHandle()
        self.remarks = []
        editor.context.said.connect(self.remarks.append)

    # What there is

    def select(self, *ids):
        self.document.selection.set_ids(ids)

    def section(self, name="Actor", number=0):
        return self.panel.objects.section(name, number)

    def row(self, field, section="Actor"):
        return self.section(section).rows[field]

    def field(self, field, section="Actor"):
        return self.row(field, section).editor

    def data(self, field, owner="actor0", component="Actor"):
        return field_data(self.document.world.by_id[owner].get_component(component), field)

    def put(self, field, data, owner="actor0", component="Actor"):
        with self.document.edit("Prepare") as edit:
            edit.set_data(self.document.world.by_id[owner].get_component(component), field, data)

    @property
    def steps(self):
        return self.document.undo_stack.index()

    @property
    def sections(self):
        return [section.header.title for section in self.panel.objects.sections]

    # Gestures

    def point(self, widget, at=None):
        for _ in range(3):  # Each level of layouts settles in a round of its own.
            QApplication.processEvents()
        self._activate()
        assert widget.isVisible()
        at = at or widget.rect().center()
        inside = widget.mapTo(self.panel.area.widget(), at)
        self.panel.area.ensureVisible(inside.x(), inside.y(), 0, 120)
        return widget.mapTo(self.editor.window, at)

    def click(self, widget, at=None):
        QTest.mouseClick(self.window, LEFT, PLAIN, self.point(widget, at))

    def double_click(self, widget):
        QTest.mouseDClick(self.window, LEFT, PLAIN, self.point(widget))

    def drag(self, widget, *offsets, release=True, at=None):
        start = self.point(widget, at)
        QTest.mousePress(self.window, LEFT, PLAIN, start)
        for offset in offsets:
            self.pointer = start + QPoint(*offset)
            QTest.mouseMove(self.window, self.pointer)
        if release:
            self.release()

    def release(self):
        QTest.mouseRelease(self.window, LEFT, PLAIN, self.pointer)

    def key(self, key, modifier=PLAIN):
        QTest.keyClick(self._keyboard(), getattr(Qt.Key, f"Key_{key}"), modifier)

    def command(self, key):
        self.key(key, Qt.KeyboardModifier.ControlModifier)

    def type(self, text):
        QTest.keyClicks(self._keyboard(), text)

    def begin(self, box, text):
        self.click(box)
        self.command("A")
        self.type(text)

    def enter(self, box, text):
        self.begin(box, text)
        self.key("Return")

    def wheel(self, widget, notches=1):
        at = QPointF(self.point(widget))
        QTest.wheelEvent(self.window, at, QPoint(0, 120 * notches))

    def choose(self, drop_down, title):
        self.click(drop_down)
        view = drop_down.view()
        assert view.isVisible()
        view.setCurrentIndex(view.model().index(drop_down.findText(title), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)

    def open_menu(self, widget):
        at = widget.rect().center()
        self.point(widget)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
        QApplication.sendEvent(widget, event)
        return QApplication.activePopupWidget()

    def menu(self, widget, title):
        self.open_menu(widget)
        self.pick(title)

    def pick(self, title):
        """Click an item of the menu that is open."""
        menu = QApplication.activePopupWidget()
        (item,) = [each for each in menu.actions() if each.text() == title]
        assert item.isEnabled()
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(item).center())

    def offered(self, widget):
        menu = self.open_menu(widget)
        titles = [each.text() for each in menu.actions() if each.text() and each.isEnabled()]
        menu.close()
        return titles

    def drop(self, widget, *, objects=(), assets=()):
        """Returns whether the drop was taken."""
        mime = assets_drag({"path": path} for path in assets) if assets else QMimeData()
        if objects:
            mime.setData(OBJECTS_MIME, json.dumps(objects).encode())
        at, actions = self.point(widget), Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        enter = QDragEnterEvent(at, actions, mime, LEFT, PLAIN)
        QApplication.sendEvent(self.window, enter)
        QApplication.sendEvent(self.window, QDropEvent(QPointF(at), actions, mime, LEFT, PLAIN))
        return enter.isAccepted()

    def _keyboard(self):
        popup = QApplication.activePopupWidget()
        if popup is None:
            self._activate()
        top = popup or self.editor.window
        return top.focusWidget() or top

    def _activate(self):
        """With no window manager, nothing does this when a pop-up closes."""
        if not self.editor.window.isActiveWindow():
            self.editor.window.activateWindow()
            assert QTest.qWaitForWindowActive(self.editor.window)


@pytest.fixture
def inspect(open_editor, with_actor):
    """`inspect(body)` opens a scene whose Actors have that script, and selects them all."""

    def begin(body="speed: float = 1.0", top="", count=1, **options):
        user = User(open_editor(with_actor(body, top, count), **options))
        user.select(*(f"actor{n}" for n in range(count)))
        return user

    return begin


@pytest.fixture
def user_of():
    """`user_of(editor)` sits a user at any editor."""
    return User
