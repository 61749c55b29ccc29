"""Editors for switches, text and untyped data."""

import json
from typing import Any

from PySide6.QtWidgets import QWidget

from footlight.errors import FootlightError
from footlight.files import parse_json
from footlight_editor.widgets.fields.boxes import TextArea, TextBox, TickBox
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.labels import INDENT, MARGIN
from footlight_editor.widgets.fields.values import MIXED, Unreadable, is_mixed, json_text
from footlight_editor.widgets.parts import column, plain_tip

_LONGEST_DATA = 10_000


class BoolEditor(FieldEditor):
    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self.box = TickBox(slot.name)
        self.box.asked.connect(self._write)
        self.cells.addWidget(self.box)
        self.cells.addStretch(1)
        self.setFocusProxy(self.box)

    def accepts(self, data: Any) -> bool:
        return data is MIXED or data in (True, False)

    def show_data(self, data: Any) -> None:
        self.box.show_state(data if data is MIXED else bool(data))

    def _write(self, ticked: bool) -> None:
        self.slot.set(ticked)


class TextEditor(FieldEditor):
    """One line, or with `multiline` an area below the label."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self.box = TextArea() if slot.options.multiline else TextBox()
        self.box.entered.connect(self._write)
        if slot.options.multiline:
            self.body = QWidget()
            column(self.body, self.box).setContentsMargins(MARGIN + INDENT * slot.depth, 0, 0, 2)
        else:
            self.cells.addWidget(self.box)
            self.setFocusProxy(self.box)

    def accepts(self, data: Any) -> bool:
        return data is MIXED or isinstance(data, str)

    def show_data(self, data: Any) -> None:
        self.box.show_text(data)

    def _write(self, text: str) -> None:
        self.slot.set(text)


class DataEditor(FieldEditor):
    """Any data, as a line of JSON."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self.box = TextBox()
        self.box.setToolTip(plain_tip('JSON, such as 3, "text", true, null or [1, 2]'))
        self.box.entered.connect(self._write)
        self.cells.addWidget(self.box)
        self.setFocusProxy(self.box)

    def accepts(self, data: Any) -> bool:
        return not isinstance(data, Unreadable)

    def show_data(self, data: Any) -> None:
        text = MIXED if is_mixed(data) else json_text(data)
        too_long = text is not MIXED and len(text) > _LONGEST_DATA
        self.box.setReadOnly(too_long)
        self.box.show_text(text[:_LONGEST_DATA] + "…" if too_long else text)

    def _write(self, text: str) -> None:
        try:
            data = parse_json(text, "")
            json.dumps(data, allow_nan=False)
        except FootlightError as error:
            self.slot.context.say(f'{error.reason} Text goes in "quotes".')
        except ValueError:
            self.slot.context.say("Untyped data cannot hold infinite numbers.")
        else:
            self.slot.set(data)
