"""The field in which objects are renamed."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractScrollArea, QLineEdit

from footlight.world import GameObject
from footlight_editor.model.context import Context

_Key = Qt.Key


class NameBox(QLineEdit):
    """Enter or leaving it renames the objects that were selected, and Escape does not."""

    def __init__(self, context: Context, tree: QAbstractScrollArea) -> None:
        super().__init__(tree.viewport())
        self._context, self._tree = context, tree
        self._objects: list[GameObject] = []
        self.hide()
        context.gathering_edits.connect(self.finish)

    def begin(self, name: str) -> None:
        self._objects = self._context.document.selection.objects
        self.setText(name)
        self.selectAll()
        self.show()
        self.setFocus()

    def finish(self, keep: bool = True) -> None:
        objects, self._objects = self._objects, []
        if self.hasFocus():
            self._tree.setFocus()
        self.hide()
        if objects and keep and self.isModified() and (name := self.text().strip()):
            self._context.run("object.rename", name, objects)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if event.matches(QKeySequence.StandardKey.Undo) and not self.isUndoAvailable():
                event.ignore()
            # Duplicate and its like must see the name that has been typed.
            command = Qt.KeyboardModifier.ControlModifier in event.modifiers()
            if command and _Key.Key_A <= event.key() <= _Key.Key_Z and not event.isAccepted():
                self.finish()
        return handled

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Escape):
            self.finish(keep=event.key() != _Key.Key_Escape)
        else:
            super().keyPressEvent(event)
            event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finish()
