"""Editors for lists and dictionaries. They have rows for one page, however long the value is."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count, islice
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QMenu, QWidget

from footlight import fields
from footlight.errors import FootlightError, counted
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.boxes import fix_width
from footlight_editor.widgets.fields.candidates import Candidates
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.labels import INDENT, MARGIN
from footlight_editor.widgets.fields.numbers import NumberBox
from footlight_editor.widgets.fields.references import take_drop
from footlight_editor.widgets.fields.reorder import DragToReorder
from footlight_editor.widgets.fields.rows import FieldRow, small_button
from footlight_editor.widgets.fields.values import (
    MIXED,
    Change,
    Ragged,
    brief,
    default_of,
    json_text,
)
from footlight_editor.widgets.icons import pixmap
from footlight_editor.widgets.parts import ElidedLabel, column, label

PAGE = 12
LONGEST = 100_000
"""The length to which a list can be grown by typing its size."""


class _Pager(QWidget):
    def __init__(self, turn: Callable[[Change], None], depth: int) -> None:
        super().__init__()
        self.back = small_button("chevron-left", "Previous page", lambda: turn(lambda n: n - 1))
        self.on = small_button("chevron-right", "Next page", lambda: turn(lambda n: n + 1))
        self.box = NumberBox(whole=True)
        fix_width(self.box, 44)
        self.box.changed.connect(lambda change, _: turn(change))
        self.total = label(dim=True)
        cells = QHBoxLayout(self)
        cells.setContentsMargins(MARGIN + INDENT * depth, 1, 0, 1)
        cells.setSpacing(4)
        cells.addStretch(1)
        for widget in (label("Page", dim=True), self.box, self.total, self.back, self.on):
            cells.addWidget(widget)

    def show_page(self, page: int, pages: int) -> None:
        self.box.show_number(page + 1)
        self.total.setText(f"of {pages:,}")
        self.back.setEnabled(page > 0)
        self.on.setEnabled(page + 1 < pages)


class _PagedEditor(FieldEditor):
    """`items` is the slot of the value as a list."""

    foldable = True
    body: QWidget

    def __init__(self, slot: Slot, items: Slot, summary: QWidget) -> None:
        super().__init__(slot)
        self.items = items
        self.rows: list[FieldRow] = []
        self.page = 0
        self.pager: _Pager | None = None
        self.data: Any = MIXED
        self.length = 0
        self.add_button = small_button("plus", "Add an item", self.add)
        self.cells.addWidget(summary, 1)
        self.cells.addWidget(self.add_button)
        self.body = QWidget()
        self._lines = column(self.body)

    def make_row(self, offset: int) -> FieldRow:
        raise NotImplementedError

    def show_row(self, offset: int, item: Any) -> None:
        raise NotImplementedError

    def page_items(self) -> list[Any]:
        raise NotImplementedError

    def grown(self, items: list[Any]) -> list[Any]:
        """One target's items, and a new one."""
        raise NotImplementedError

    def place(self, offset: int) -> int:
        return self.page * PAGE + offset

    def show_page(self, data: Any, length: int) -> None:
        self.data, self.length = data, length
        pages = max(1, -(-length // PAGE))
        self.page = min(max(self.page, 0), pages - 1)
        if self.body.isHidden():
            return
        items = self.page_items() if length else []
        while len(self.rows) < len(items):
            self._add_row()
        for offset, row in enumerate(self.rows):
            if offset < len(items):
                self.show_row(offset, items[offset])
            if row.isHidden() == (offset < len(items)):
                row.setVisible(offset < len(items))
        if pages > 1 and self.pager is None:
            self.pager = _Pager(self._turn, self.slot.depth + 1)
            self._lines.addWidget(self.pager)
        if self.pager is not None:
            self.pager.show_page(self.page, pages)
            self.pager.setVisible(pages > 1)

    def add(self) -> None:
        self.setFocus()
        self.page, offset = divmod(self.length, PAGE)
        self.items.change(self.grown)
        row = self.body.parentWidget()
        if isinstance(row, FieldRow):
            row.unfold()
        while len(self.rows) <= offset:
            self._add_row().hide()
        self.rows[offset].unfold()  # A new item is there to be filled in.

    def remove_button(self, offset: int) -> QWidget:
        return small_button("minus", "Remove this item", partial(self.remove, offset))

    def remove(self, offset: int) -> None:
        self.setFocus()  # What is being typed belongs to the item that is in its row now.
        place = self.place(offset)
        self.items.change(lambda items: items[:place] + items[place + 1 :])

    def _add_row(self) -> FieldRow:
        self.rows.append(row := self.make_row(len(self.rows)))
        self._lines.insertWidget(len(self.rows) - 1, row)
        return row

    def _turn(self, change: Change) -> None:
        if self.pager is not None and not self.pager.box.hasFocus():
            self.setFocus()
        self.page = change(self.page + 1) - 1
        self.show_page(self.data, self.length)


class ListEditor(_PagedEditor):
    """Its size can be typed, its items dragged by their grips, and references dropped on it."""

    def __init__(self, slot: Slot) -> None:
        self.size_box = NumberBox(whole=True, low=0)
        super().__init__(slot, slot, self.size_box)
        self.grips: list[QWidget] = []
        self.size_box.setAccessibleName("Size")
        self.size_box.changed.connect(self._resize)
        self.size_box.refused.connect(slot.context.said)
        self.setAcceptDrops(isinstance(slot.kind.item, fields.ReferenceKind))

    def accepts(self, data: Any) -> bool:
        return data is MIXED or isinstance(data, list)

    def show_data(self, data: Any) -> None:
        self.size_box.show_number(MIXED if data is MIXED or type(data) is Ragged else len(data))
        self.show_page(data, 0 if data is MIXED else len(data))

    def page_items(self) -> list[Any]:
        return self.data[self.place(0) : self.place(PAGE)]

    def make_row(self, offset: int) -> FieldRow:
        grip = QLabel()
        grip.setPixmap(pixmap("drag-vertical", theme.DIM))
        grip.setCursor(Qt.CursorShape.OpenHandCursor)
        options = replace(self.slot.options, tooltip="")
        slot = self.slot.item(
            self.slot.kind.item,
            partial(self.place, offset),
            options=options,
            path=f"{self.slot.path}/{offset}",
        )
        row = FieldRow(slot, "", grip, self.remove_button(offset))
        row.menu_opening.connect(partial(self._extend_item_menu, offset))
        DragToReorder(grip, row, self._shown_rows, self._move_on_page)
        self.grips.append(grip)
        return row

    def show_row(self, offset: int, item: Any) -> None:
        self.rows[offset].label.show_text(str(self.place(offset)))
        self.rows[offset].show_data(item)

    def grown(self, items: list[Any]) -> list[Any]:
        return [*list.copy(items), self._new_item()]

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        take_drop(event, self._fitting(event))

    def dropEvent(self, event: QDropEvent) -> None:
        take_drop(event, fitting := self._fitting(event))
        self.slot.change(lambda items: items + fitting)

    def _fitting(self, event: QDropEvent) -> list[dict[str, str]]:
        slot = self.slot
        candidates = Candidates(slot.context, slot.kind.item.cls, slot.form.in_scene)
        return candidates.dropped(event.mimeData())

    def _new_item(self) -> Any:
        return default_of(self.slot.kind.item, self.slot.kind.item.empty)

    def _shown_rows(self) -> list[FieldRow]:
        return [row for row in self.rows if not row.isHidden()]

    def _resize(self, change: Change, merge: object) -> None:
        def resized(items: list[Any]) -> list[Any]:
            size = change(len(items))
            if size > max(LONGEST, len(items)):
                raise FootlightError(f"The inspector makes lists of up to {LONGEST:,} items.")
            added = [self._new_item()] * (size - len(items)) if size > len(items) else []
            return items[:size] + added

        self.slot.change(resized, merge)

    def _move_on_page(self, old: int, new: int) -> None:
        self._move(self.place(old), self.place(new))

    def _move(self, old: int, new: int) -> None:
        def moved(items: list[Any]) -> list[Any]:
            changed = list.copy(items)
            changed.insert(new, changed.pop(old))
            return changed

        self.slot.change(moved)

    def _extend_item_menu(self, offset: int, menu: QMenu) -> None:
        place, last = self.place(offset), self.length - 1
        for title, new in (("Up", place - 1), ("Down", place + 1), ("to Top", 0), ("to End", last)):
            item = menu.addAction(f"Move {title}", partial(self._move, place, new))
            item.setEnabled(0 <= new <= last and new != place)
        menu.addAction(
            "Duplicate Item",
            lambda: self.slot.change(lambda items: items[: place + 1] + items[place:]),
        )
        menu.addAction("Remove Item", partial(self.remove, offset))


class DictEditor(_PagedEditor):
    """A row for each entry, with the key's editor in the label's place."""

    def __init__(self, slot: Slot) -> None:
        self._count = ElidedLabel(colour=theme.DIM)
        pairs = slot.through(slot.kind, self._as_pairs, _from_pairs, depth=slot.depth)
        super().__init__(slot, pairs, self._count)
        self.keys: list[FieldEditor] = []

    def accepts(self, data: Any) -> bool:
        if isinstance(data, list):
            return all(isinstance(pair, list) and len(pair) == 2 for pair in data)
        return data is MIXED or type(data) is dict

    def show_data(self, data: Any) -> None:
        if isinstance(data, list) and (type(data) is Ragged or MIXED in (k for k, _ in data)):
            data = MIXED
        length = 0 if data is MIXED else len(data)
        entries = counted(length, "entry", "entries")
        self._count.setText("Different keys" if data is MIXED else entries)
        self.show_page(data, length)

    def page_items(self) -> list[Any]:
        pairs = self.data.items() if type(self.data) is dict else self.data
        return list(islice(pairs, self.place(0), self.place(PAGE)))

    def make_row(self, offset: int) -> FieldRow:
        kind = self.slot.kind
        pair = self.items.item(
            kind,
            partial(self.place, offset),
            depth=self.slot.depth,
            path=f"{self.slot.path}/{offset}",
        )
        key_slot = pair.item(kind.key, lambda: 0, options=fields.field())
        simple = not isinstance(kind.key, fields.TupleKind | fields.ListKind | fields.DataclassKind)
        key = self.slot.form.make_editor(
            key_slot if simple else replace(key_slot, kind=fields.AnyKind())
        )
        self.keys.append(key)
        value = pair.item(kind.value, lambda: 1, options=replace(self.slot.options, tooltip=""))
        return FieldRow(value, "", self.remove_button(offset), before=key)

    def show_row(self, offset: int, item: Any) -> None:
        key, value = item
        editor = self.keys[offset]
        editor.setEnabled(editor.accepts(key))
        editor.show_data(key if editor.isEnabled() else MIXED)
        self.rows[offset].show_data(value)

    def grown(self, items: list[Any]) -> list[Any]:
        kind = self.slot.kind
        taken = {json_text(key) for key, _ in items}
        key = next((key for key in _new_keys(kind.key) if json_text(key) not in taken), MIXED)
        if key is MIXED:
            raise FootlightError("There is no key left to add. Change the last one added first.")
        return [*items, [key, default_of(kind.value, kind.value.empty)]]

    def _as_pairs(self, data: Any) -> list[list[Any]]:
        if type(data) is not dict:
            return data
        # Targets may hold the same keys in different orders. Rows go by the order that is shown.
        same = type(self.data) is dict and self.data.keys() == data.keys()
        return [[key, data[key]] for key in (self.data if same else data)]


def _from_pairs(_: Any, pairs: list[list[Any]]) -> Any:
    textual = all(type(key) is str for key, _ in pairs)
    seen = set()
    for key, _ in pairs:
        if (mark := key if textual else json_text(key)) in seen:
            raise FootlightError(f"The dictionary has the key {brief(key)} already.")
        seen.add(mark)
    return dict(map(tuple, pairs)) if textual else pairs


def _new_keys(kind: fields.Kind) -> Any:
    """Keys to try for a new entry, in order."""
    match kind:
        case fields.TextKind() | fields.AnyKind():
            return (f"key {number}" if number > 1 else "key" for number in count(1))
        case fields.IntKind():
            return count()
        case fields.FloatKind():
            return count(0.0)
        case fields.BoolKind():
            return (False, True)
        case fields.ChoiceKind():
            return iter(kind.options)
    return (default_of(kind, kind.empty),)
