"""A mouse for the Scene view and the Hierarchy, and scenes to try it on."""

import json
from textwrap import dedent, indent

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragMoveEvent, QDropEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

import footlight as fl
from footlight.assets.images import to_qimage

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Mouse:
    """Real events on one widget. `place` turns what a test names into pixels."""

    def __init__(self, widget, place):
        self.widget, self.place = widget, place
        self.held = Qt.MouseButton.NoButton

    def pixel(self, where):
        return where if isinstance(where, QPoint) else self.place(where)

    def press(self, where, keys=NONE, button=LEFT):
        self.held = button
        QTest.mousePress(self.widget, button, keys, self.pixel(where))

    def move(self, where, keys=NONE):
        # QTest's own move carries no modifiers.
        at = QPointF(self.pixel(where))
        buttons = Qt.MouseButton.NoButton, self.held, keys
        event = QMouseEvent(QMouseEvent.Type.MouseMove, at, self.widget.mapToGlobal(at), *buttons)
        QApplication.sendEvent(self.widget, event)
        self.widget.repaint()

    def release(self, where, keys=NONE):
        QTest.mouseRelease(self.widget, self.held, keys, self.pixel(where))
        self.held = Qt.MouseButton.NoButton

    def click(self, where, keys=NONE, button=LEFT):
        self.press(where, keys, button)
        self.release(where, keys)

    def drag(self, start, *path, keys=NONE, button=LEFT):
        self.press(start, keys, button)
        for where in path:
            self.move(where, keys)
        self.release(path[-1], keys)

    def hover_with(self, mime, where):
        rest = Qt.DropAction.CopyAction, mime, LEFT, NONE
        for kind in (QDragEnterEvent, QDragMoveEvent):
            QApplication.sendEvent(self.widget, event := kind(self.pixel(where), *rest))
        self.widget.repaint()
        return event.isAccepted()

    def drop(self, mime, where):
        """As Qt does at the end of a drag. Says whether it was taken."""
        taken = self.hover_with(mime, where)
        at = QPointF(self.pixel(where))
        QApplication.sendEvent(
            self.widget, QDropEvent(at, Qt.DropAction.CopyAction, mime, LEFT, NONE)
        )
        return taken


@pytest.fixture
def view(editor, qtbot):
    """The Scene view at exactly 40 pixels a unit, with the origin on a whole pixel."""
    view = editor.show_panel("scene").view
    view.setFixedSize(600, 360)
    qtbot.wait(1)
    view.viewpoint.look(fl.Vec2(0, 0), 4.5)
    return view


@pytest.fixture
def mouse(view):
    """Takes world points."""
    return Mouse(view, lambda point: view.viewpoint.to_screen(fl.Vec2(*point)).toPoint())


@pytest.fixture
def colour(view, mouse):
    """What the Scene view shows at a world point."""
    return lambda point: view.grab().toImage().pixelColor(mouse.pixel(point)).name()


@pytest.fixture
def script(editor):
    """`script(body, position, parent=)` makes an "Actor" whose class's body starts on line 3."""

    def make(body, position=(0, 0), parent=None):
        text = "import footlight as fl\nclass Actor(fl.Behaviour):\n"
        text += indent(dedent(body).strip(), "    ") + "\n"
        editor.context.project.assets.write("assets/actor.py", text)
        with editor.document.edit("Set up") as edit:
            made = edit.create("Actor", parent, position)
            edit.add_component(made, "Actor")
        return made

    return make


@pytest.fixture
def tree(editor, qtbot):
    tree = editor.show_panel("hierarchy").tree
    qtbot.wait(1)
    return tree


@pytest.fixture
def rows(tree):
    """Takes a name, or (name, part), where a part may also be "above" or "below"."""

    def place(where):
        name, part = (where, "name") if isinstance(where, str) else where
        layout = tree.rows_in_sight()
        row = next(row for row in layout.rows if row.owner.name == name)
        if part not in ("above", "below"):
            area = layout.part(row, part)
            return QPoint(area.left() + 8, area.center().y())
        area = layout.part(row, "name")
        return QPoint(area.left() + 8, area.top() + 1 if part == "above" else area.bottom() - 1)

    return Mouse(tree.viewport(), place)


@pytest.fixture
def listed(tree):
    """The rows in sight, each indented by a space for a level."""
    return lambda: [" " * row.depth + row.owner.name for row in tree.rows_in_sight().rows]


@pytest.fixture
def dragged(monkeypatch):
    """The data of each drag that begins. With no display, Qt would end it at once."""
    begun = []

    def note(drag, *_):
        begun.append(copy := QMimeData())
        for form in drag.mimeData().formats():
            copy.setData(form, drag.mimeData().data(form))

    monkeypatch.setattr(QDrag, "exec", note)
    return begun


@pytest.fixture
def add(editor):
    """`add(name, position, parent=, **transform fields)` makes a square, with no undo step left."""

    def make(name, position=(0, 0), parent=None, sprite=None, color=(1, 1, 1, 1), **pose):
        with editor.document.edit("Set up") as edit:
            made = edit.create(name, parent, position)
            sprite = sprite or fl.Sprite.square()
            edit.add_component(made, fl.SpriteRenderer, sprite=sprite, color=fl.Color(*color))
            for field, value in pose.items():
                edit.set(made.transform, field, value)
        editor.document.undo_stack.clear()
        return made

    return make


@pytest.fixture
def selected(editor):
    return lambda: [each.name for each in editor.document.selection.objects]


@pytest.fixture
def press_keys():
    """Types shortcuts such as "Ctrl+D" at whatever has the focus."""

    def press(*shortcuts):
        for shortcut in shortcuts:
            QTest.keySequence(QApplication.focusWidget(), shortcut)

    return press


@pytest.fixture
def choose(editor):
    """Chooses the item of an action in the open menu."""

    def click(action_id):
        menu = QApplication.activePopupWidget()
        for owner in (menu, *menu.findChildren(QMenu)):
            for item in owner.actions():
                if item.objectName() == action_id:
                    if owner is not menu:
                        menu.setActiveAction(owner.menuAction())
                    assert owner.isVisible() and item.isEnabled()
                    owner.setActiveAction(item)
                    QTest.keyClick(owner, Qt.Key.Key_Return)
                    return
        menu.close()
        raise AssertionError(f"The menu has no {action_id}")

    return click


@pytest.fixture
def image(editor):
    """`image(name, pixels)` adds a PNG to the project, and gives its reference."""

    def save(name, pixels=None, meta=None):
        pixels = np.full((100, 100), 0xFFFF0000, np.uint32) if pixels is None else pixels
        file = editor.context.root / "assets" / name
        assert to_qimage(pixels).save(str(file), "PNG")
        if meta:
            file.with_name(f"{name}.meta").write_text(json.dumps(meta))
        editor.context.project.assets.refresh([f"assets/{name}"])
        return editor.context.project.assets.reference_to(f"assets/{name}")

    return save
