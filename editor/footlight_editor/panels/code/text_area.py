"""A text area for code: line numbers, indentation and error marks."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from footlight_editor.widgets import theme

_INDENT = "    "
_Move = QTextCursor.MoveOperation
_KEEP_ANCHOR = QTextCursor.MoveMode.KeepAnchor


class TextArea(QPlainTextEdit):
    """`marks` maps a line's number, from 1, to what is wrong on it."""

    def __init__(self) -> None:
        super().__init__()
        self.marks: dict[int, str] = {}
        self.setFont(theme.code_font())
        self.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(_INDENT))
        self._gutter = _Gutter(self)
        self.blockCountChanged.connect(self._fit_gutter)
        self.updateRequest.connect(self._repaint_gutter)
        self.cursorPositionChanged.connect(self._decorate)

    @property
    def line(self) -> int:
        """The cursor's line, from 1."""
        return self.textCursor().blockNumber() + 1

    def go_to(self, line: int) -> None:
        """Put the cursor on a line, in the middle of the view."""
        self.setTextCursor(self._cursor_at(line))
        self.centerCursor()

    def replace_all(self, text: str) -> None:
        """Change the whole text as one undo step, staying on the same line."""
        line, scrolled = self.line, self.verticalScrollBar().value()
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)
        self.setTextCursor(self._cursor_at(line))
        self.verticalScrollBar().setValue(scrolled)

    def set_marks(self, marks: dict[int, str]) -> None:
        """Underline the lines that have errors."""
        self.marks = marks
        self._decorate()
        self._gutter.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor = event.key(), self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            indent = _indent_of(before)
            deeper = ("\t" if "\t" in indent else _INDENT) if before.rstrip().endswith(":") else ""
            cursor.insertText(f"\n{indent}{deeper}")
        elif key == Qt.Key.Key_Tab and cursor.hasSelection():
            self._change_lines(lambda lines: [line and _INDENT + line for line in lines])
        elif key == Qt.Key.Key_Tab:
            cursor.insertText("\t" if "\t" in before else _INDENT[len(before) % len(_INDENT) :])
        elif key == Qt.Key.Key_Backtab:
            self._change_lines(lambda lines: [_unindented(line) for line in lines])
        elif key == Qt.Key.Key_Slash and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._change_lines(_toggle_comments)
        elif key == Qt.Key.Key_Backspace and set(before) == {" "} and not cursor.hasSelection():
            cursor.movePosition(_Move.Left, _KEEP_ANCHOR, (len(before) - 1) % len(_INDENT) + 1)
            cursor.removeSelectedText()
        else:
            super().keyPressEvent(event)
            return
        self.ensureCursorVisible()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_gutter()

    def paint_numbers(self, painter: QPainter, width: int) -> None:
        """Paint the visible lines' numbers, for the gutter."""
        block = self.firstVisibleBlock()
        while block.isValid():
            top = int(self.blockBoundingGeometry(block).translated(self.contentOffset()).top())
            if top > self.height():
                break
            number = block.blockNumber() + 1
            plain = theme.TEXT if number == self.line else theme.DISABLED
            painter.setPen(QColor(theme.ERROR if number in self.marks else plain))
            area = QRect(0, top, width - 10, self.fontMetrics().height())
            painter.drawText(area, Qt.AlignmentFlag.AlignRight, str(number))
            block = block.next()

    def _cursor_at(self, line: int) -> QTextCursor:
        block = self.document().findBlockByNumber(max(1, min(line, self.blockCount())) - 1)
        cursor = QTextCursor(block)
        cursor.movePosition(_Move.Right, n=len(_indent_of(block.text())))
        return cursor

    def _change_lines(self, change: Callable[[list[str]], list[str]]) -> None:
        cursor = self.textCursor()
        had_selection = cursor.hasSelection()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        start = self.document().findBlock(start).position()
        cursor.setPosition(start)
        cursor.setPosition(end - had_selection, _KEEP_ANCHOR)
        cursor.movePosition(_Move.EndOfBlock, _KEEP_ANCHOR)
        cursor.insertText("\n".join(change(cursor.selectedText().split("\u2029"))))
        if had_selection:
            cursor.setPosition(start, _KEEP_ANCHOR)
        self.setTextCursor(cursor)

    def _decorate(self) -> None:
        current: Any = QTextEdit.ExtraSelection()
        current.cursor = self._cursor_at(self.line)
        current.format.setBackground(QColor(theme.PANEL))
        current.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        selections = [current]
        for line in self.marks:
            mark: Any = QTextEdit.ExtraSelection()
            cursor = self._cursor_at(line)
            cursor.movePosition(_Move.EndOfBlock, _KEEP_ANCHOR)
            mark.cursor = cursor
            mark.format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            mark.format.setUnderlineColor(QColor(theme.ERROR))
            selections.append(mark)
        self.setExtraSelections(selections)

    def _fit_gutter(self, *_: object) -> None:
        digits = max(3, len(str(self.blockCount())))
        width = self.fontMetrics().horizontalAdvance("9" * digits) + 18
        self.setViewportMargins(width, 0, 0, 0)
        self._gutter.setGeometry(0, 0, width, self.contentsRect().height())

    def _repaint_gutter(self, *_: object) -> None:
        self._gutter.update()


class _Gutter(QWidget):
    def __init__(self, area: TextArea) -> None:
        super().__init__(area)
        self._area = area

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            painter.setFont(self._area.font())
            self._area.paint_numbers(painter, self.width())


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _unindented(line: str) -> str:
    if line.startswith("\t"):
        return line[1:]
    return line[min(len(_indent_of(line)), len(_INDENT)) :]


def _toggle_comments(lines: list[str]) -> list[str]:
    filled = [line for line in lines if line.strip()]
    if all(line.lstrip().startswith("#") for line in filled):
        return [_indent_of(line) + line.lstrip()[1:].removeprefix(" ") for line in lines]
    depth = min(len(_indent_of(line)) for line in filled)
    return [f"{line[:depth]}# {line[depth:]}" if line.strip() else line for line in lines]
