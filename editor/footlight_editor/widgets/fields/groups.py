"""Editors for values with a fixed set of parts: dataclasses, tuples and optional values."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from footlight import fields
from footlight.errors import FootlightError
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.boxes import TickBox, fix_width
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.labels import FieldLabel
from footlight_editor.widgets.fields.rows import FieldRow, heading, two_columns, unsupported_row
from footlight_editor.widgets.fields.values import MIXED, default_of, title_of
from footlight_editor.widgets.parts import ElidedLabel, column


def shown_fields(every: Iterable[fields.Field], depth: int) -> Iterator[fields.Field | QWidget]:
    """The fields that get a row, among the headings and notes that go between them."""
    for field in every:
        if field.name.startswith("_") or field.options.hidden:
            continue
        if field.options.header:
            yield heading(field.options.header, depth)
        if field.saved:
            yield field
        elif depth == 0:
            yield unsupported_row(field)


def data_in(record: dict[str, Any], field: fields.Field) -> Any:
    """A field's data under its present or a former name, or else its default."""
    key = field.key_in(record)
    try:
        return default_of(field.kind, field.default) if key is None else record[key]
    except FootlightError:
        return None


def with_data(record: dict[str, Any], data: Any, field: fields.Field) -> dict[str, Any]:
    """A copy of a record in which a field has new data, under its present name."""
    key = field.key_in(record)
    renamed = {field.name if name == key else name: value for name, value in record.items()}
    return renamed | {field.name: data}


class DataclassEditor(FieldEditor):
    """Its rows are made when it is first unfolded, so a class may contain itself."""

    foldable = True
    body: QWidget

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self.rows: dict[str, FieldRow] = {}
        self._schema = fields.schema(slot.kind.cls)
        self._summary = ElidedLabel(colour=theme.DIM)
        self.cells.addWidget(self._summary)
        self.body = QWidget()
        self._lines = column(self.body)

    def accepts(self, data: Any) -> bool:
        return data is MIXED or type(data) is dict

    def show_data(self, data: Any) -> None:
        texts = () if data is MIXED else map(_words_for, data.values())
        self._summary.setText(next(filter(None, texts), self.slot.kind.cls.__name__)[:80])
        if self.body.isHidden():
            return
        if not self._lines.count():
            self._make_rows()
        for name, row in self.rows.items():
            row.show_data(MIXED if data is MIXED else data_in(data, self._schema[name]))

    def _make_rows(self) -> None:
        for each in shown_fields(self._schema.all.values(), self.slot.depth + 1):
            if isinstance(each, fields.Field):
                get, put = partial(data_in, field=each), partial(with_data, field=each)
                slot = self.slot.through(
                    each.kind,
                    get,
                    put,
                    options=each.options,
                    make_default=each.default,
                    path=f"{self.slot.path}/{each.name}",
                )
                self.rows[each.name] = FieldRow(slot, title_of(each.name))
                self._lines.addWidget(self.rows[each.name])
            else:
                self._lines.addWidget(each)


class TupleEditor(FieldEditor):
    """A few numbers share the row. Anything else has a row for each part."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        kinds, names = slot.kind.items, list(map(title_of, slot.kind.names))
        slots = [
            slot.item(kind, partial(int, place), path=f"{slot.path}/{place}")
            for place, kind in enumerate(kinds)
        ]
        self.parts: list[Any]
        if len(kinds) <= 4 and all(isinstance(k, fields.IntKind | fields.FloatKind) for k in kinds):
            self.parts = [slot.form.make_editor(each) for each in slots]
            if names:
                self._add_with_letters(names)
            else:
                for part in self.parts:
                    self.cells.addWidget(part, 1)
        else:
            self.parts = list(map(FieldRow, slots, names or map(str, range(len(slots)))))
            self.foldable, self.body = True, QWidget()
            column(self.body, *self.parts)

    def _add_with_letters(self, names: list[str]) -> None:
        """Two to a line, as a vector's are."""
        lines: list[FieldEditor] = [self]
        if len(names) > 2:
            lines.append(FieldEditor(self.slot))
            self.body = QWidget()
            two_columns(self.body, QWidget(), lines[1])
        for place, (part, name) in enumerate(zip(self.parts, names, strict=True)):
            letter = FieldLabel(name[:1], 1, theme.DIM)
            fix_width(letter, 10)
            letter.setToolTip(name)
            letter.scrub_with(part.scrub, self.slot.cancel)
            lines[place // 2].cells.addWidget(letter)
            lines[place // 2].cells.addWidget(part, 1)

    def accepts(self, data: Any) -> bool:
        if type(data) is not list or len(data) != len(self.parts):
            return data is MIXED
        pairs = zip(self.parts, data, strict=True)
        return self.foldable or all(part.accepts(item) for part, item in pairs)

    def show_data(self, data: Any) -> None:
        for place, part in enumerate(self.parts):
            part.show_data(MIXED if data is MIXED else data[place])


class OptionalEditor(FieldEditor):
    """A tick box for whether there is a value, and then the value's own editor."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        kind = slot.kind.inner

        def get(data: Any) -> Any:
            return self._first() if data is None else data

        inner = slot.through(kind, get, lambda _, data: data, depth=slot.depth)
        self.inner = slot.form.make_editor(inner)
        self.body, self.foldable = self.inner.body, self.inner.foldable
        self.scrubbable = self.inner.scrubbable
        self.box = TickBox("Has a value")
        self.box.asked.connect(self._switch)
        self._nothing = ElidedLabel("None", theme.DIM)
        self.cells.addWidget(self.box)
        self.cells.addWidget(self.inner, 1)
        self.cells.addWidget(self._nothing, 1)

    def accepts(self, data: Any) -> bool:
        return data is None or self.inner.accepts(data)

    def show_data(self, data: Any) -> None:
        self.box.show_state(MIXED if data is MIXED else data is not None)
        self._nothing.setVisible(data is None)
        self.inner.setVisible(data is not None)
        if data is not None:
            self.inner.show_data(data)

    def scrub(self, pixels: float, gesture: Hashable) -> None:
        self.inner.scrub(pixels, gesture)

    def extend_menu(self, menu: QMenu) -> None:
        self.inner.extend_menu(menu)

    def _first(self) -> Any:
        """What a value begins as: the field's default, unless that is None."""
        kind = self.slot.kind.inner
        default = self.slot.default()
        return default_of(kind, kind.empty) if default is None else default

    def _switch(self, present: bool) -> None:
        if present:
            self.inner.slot.change(lambda data: data)
        else:
            self.slot.set(None)


def _words_for(data: Any) -> str:
    """What sums up a value: a text itself, or the name of the asset that it refers to."""
    if type(data) is dict and type(path := data.get("path")) is str:
        return path.rpartition("/")[2].rpartition("#")[2]
    return data if type(data) is str else ""
