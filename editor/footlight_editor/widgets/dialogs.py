"""The dialogs that put the model's questions to a person."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from footlight_editor.model.questions import Question
from footlight_editor.widgets.parts import label, plain_title

_Role = QDialogButtonBox.ButtonRole


class Dialog(QDialog):
    """A text, some widgets and a row of buttons. `run` gives the title of the button pressed."""

    def __init__(self, parent: QWidget, text: str, *widgets: QWidget, title: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title or "Footlight")
        self.setMinimumWidth(460)
        self.buttons = QDialogButtonBox()
        self.buttons.rejected.connect(self.reject)
        self._pressed: str | None = None
        self.message = label(text, wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 16, 18, 14)
        layout.setSpacing(12)
        for widget in (self.message, *widgets, self.buttons):
            layout.addWidget(widget)

    def add_button(self, title: str) -> QPushButton:
        """Add a button that ends the dialog. The first is the default."""
        button = self.buttons.addButton(plain_title(title), _Role.AcceptRole)
        button.setDefault(len(self.buttons.buttons()) == 1)
        button.clicked.connect(lambda: self._press(title))
        return button

    def run(self, *titles: str, cancel: str | None = "Cancel") -> str | None:
        """Show the dialog, with these buttons too, until it ends. None means cancelled."""
        for title in titles:
            self.add_button(title)
        if cancel:
            self.buttons.addButton(cancel, _Role.RejectRole)
        self.exec()
        self.deleteLater()
        return self._pressed

    def _press(self, title: str) -> None:
        self._pressed = title
        self.accept()


def present(question: Question, parent: QWidget) -> Any:
    """Ask in a modal dialog, and return what `Asker` expects for the question's kind."""
    text, options, initial = question.text, question.options, question.initial
    match question.kind:
        case "tell":
            return Dialog(parent, text).run("OK", cancel=None)
        case "choose":
            return Dialog(parent, text).run(*options, cancel=question.cancel)
        case "tick":
            return _tick(question, parent)
        case "text":
            field = QLineEdit(initial)
            field.selectAll()
            return field.text() if Dialog(parent, text, field).run("OK") else None
        case "file_to_open":
            return QFileDialog.getOpenFileName(parent, text, initial, options[0])[0]
        case "file_to_save":
            return _file_to_save(question, parent)
        case "folder":
            return QFileDialog.getExistingDirectory(parent, text, initial)


def _file_to_save(question: Question, parent: QWidget) -> str | None:
    dialog = QFileDialog(parent, question.text, question.initial, question.options[0])
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the ending itself, so that it warns about the file that is really replaced.
    dialog.setDefaultSuffix(Path(question.initial).suffix)
    chosen = dialog.selectedFiles()[0] if dialog.exec() else None
    dialog.deleteLater()
    return chosen


def _tick(question: Question, parent: QWidget) -> list[int] | None:
    view = QListWidget()
    view.setUniformItemSizes(True)
    view.setSpacing(2)
    view.addItems(list(question.options))
    items = [view.item(row) for row in range(view.count())]
    for item in items:
        item.setCheckState(Qt.CheckState.Checked)
    dialog = Dialog(parent, question.text, view)
    if dialog.run("Keep Ticked", cancel="Keep None") is None:
        return None
    return [n for n, item in enumerate(items) if item.checkState() == Qt.CheckState.Checked]
