"""The Code panel: a tab for each file, and a bar to find text."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTabBar, QTabWidget, QWidget

from footlight.assets import Changes
from footlight_editor.model.context import Context
from footlight_editor.model.saving.drafts import Drafts
from footlight_editor.panels.code.file import CodeFile
from footlight_editor.widgets import theme
from footlight_editor.widgets.parts import (
    ElidedLabel,
    PanelBar,
    column,
    hint,
    plain_tip,
    plain_title,
    search_box,
    tool_button,
)

_Key = QKeySequence.StandardKey


class CodePanel(QWidget):
    """Unsaved scripts are saved when Play starts, so that what runs is what is shown."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._drafts = context.service(Drafts)
        self.tabs = QTabWidget()
        self.tabs.setDocumentMode(True)
        self.tabs.setMovable(True)
        self.status = ElidedLabel()
        self.find_box = search_box("Find")
        self.find_box.setFixedWidth(200)
        self._bar = PanelBar(
            self.status,
            self.find_box,
            tool_button("chevron-up", "Find previous", lambda: self._find(backwards=True)),
            tool_button("chevron-down", "Find next", self._find),
            tool_button("content-save-outline", "Save the script", self._save),
            stretch=self.status,
        )
        self._hint = hint("Double-click a script in the Project panel, or a line in the Console.")
        column(self, self._hint, self.tabs, self._bar)
        self.find_box.installEventFilter(self)
        self.find_box.textEdited.connect(self._find_as_typed)
        self.tabs.currentChanged.connect(self._show_state)
        context.play.starting.connect(self._save_all)
        context.assets_changed.connect(self._follow_moves)
        self._show_state()

    @property
    def files(self) -> list[CodeFile]:
        """The open files, in the order of their tabs."""
        return [cast(CodeFile, self.tabs.widget(index)) for index in range(self.tabs.count())]

    @property
    def current(self) -> CodeFile:
        """The file in front."""
        return cast(CodeFile, self.tabs.currentWidget())

    def open(self, path: Path, line: int | None = None) -> CodeFile:
        """Show a file, at a line if one is given."""
        file = next((file for file in self.files if file.path == path), None) or self._add(path)
        self.tabs.setCurrentWidget(file)
        if line:
            file.go_to(line)
        file.setFocus()
        return file

    def restore(self, path: Path, text: str) -> None:
        """Show recovered text as unsaved edits to a file."""
        self.open(path).replace_all(text)

    def close_file(self, file: CodeFile) -> None:
        """Close a tab, unless the user would rather keep its edits."""
        with self._context.reporting():
            if self._drafts.settle([file]):
                self._drafts.remove(file)
                self.tabs.removeTab(self.tabs.indexOf(file))
                file.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Take the panel's keys before the window's shortcuts do."""
        if event.type() not in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
            return False
        key = cast(QKeyEvent, event)
        handlers = {
            _Key.Save: self._save,
            _Key.Find: self._begin_finding,
            _Key.FindNext: self._find,
            _Key.FindPrevious: lambda: self._find(backwards=True),
            _Key.Close: lambda: self.close_file(self.current),
        }
        if watched is self.find_box:
            handlers[_Key.Cancel] = self.current.setFocus
            handlers[_Key.InsertParagraphSeparator] = self._find
            handlers[_Key.InsertLineSeparator] = handlers[_Key.FindPrevious]
        handler = next((run for standard, run in handlers.items() if key.matches(standard)), None)
        if handler is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            handler()
        return True

    def _add(self, path: Path) -> CodeFile:
        file = CodeFile(self._context, path)
        index = self.tabs.addTab(file, "")
        close = tool_button("close", "Close", lambda: self.close_file(file))
        close.setFixedSize(18, 18)
        close.setParent(self.tabs.tabBar())  # Or PySide would collect it under the tab bar.
        self.tabs.tabBar().setTabButton(index, QTabBar.ButtonPosition.RightSide, close)
        file.installEventFilter(self)
        for signal in (file.modificationChanged, file.cursorPositionChanged, file.marks_changed):
            signal.connect(self._show_state)
        self._show_state()
        return file

    def _show_state(self, *_: object) -> None:
        files = self.files
        self._hint.setVisible(not files)
        self.tabs.setVisible(bool(files))
        self._bar.setVisible(bool(files))
        self.setFocusProxy(self.current if files else self._hint)
        for index, file in enumerate(files):
            self.tabs.setTabText(index, plain_title(file.path.name + " •" * file.dirty))
            self.tabs.setTabToolTip(index, plain_tip(self._drafts.name(file)))
        if files:
            marks, line = self.current.marks, self.current.line
            line = line if line in marks else min(marks, default=line)
            self._say(f"Line {line}: {marks[line]}" if marks else f"Line {line}", bool(marks))

    def _follow_moves(self, changes: Changes) -> None:
        for file in self.files:
            file.path = self._drafts.moved_to(file, changes) or file.path
        self._show_state()

    def _say(self, text: str, is_problem: bool) -> None:
        self.status.colour = theme.ERROR if is_problem else theme.DIM
        self.status.setText(text)

    def _save(self) -> None:
        with self._context.reporting():
            self._drafts.save(self.current)

    def _save_all(self) -> None:
        for file in self.files:
            if file.dirty:
                with self._context.reporting():
                    self._drafts.save(file)

    def _begin_finding(self) -> None:
        self.find_box.setText(self.current.textCursor().selectedText() or self.find_box.text())
        self.find_box.selectAll()
        self.find_box.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _find_as_typed(self) -> None:
        cursor = self.current.textCursor()
        cursor.setPosition(cursor.selectionStart())
        self.current.setTextCursor(cursor)
        self._find()

    def _find(self, backwards: bool = False) -> None:
        file, text = self.current, self.find_box.text()
        flags = QTextDocument.FindFlag.FindBackward if backwards else QTextDocument.FindFlag(0)
        end = QTextCursor(file.document())
        if backwards:
            end.movePosition(QTextCursor.MoveOperation.End)
        for start in (file.textCursor(), end):
            if not (found := file.document().find(text, start, flags)).isNull():
                file.setTextCursor(found)
                return
        if text:
            self._say(f"{text!r} is not in this file.", True)
