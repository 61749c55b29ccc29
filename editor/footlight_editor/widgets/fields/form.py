"""The rows for some fields, and the way from them to whatever holds the values."""

from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from footlight import fields
from footlight.errors import FootlightError
from footlight_editor.model.context import Context
from footlight_editor.widgets.fields.catalogue import make_editor
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.groups import shown_fields
from footlight_editor.widgets.fields.rows import FieldRow
from footlight_editor.widgets.fields.values import Change, title_of
from footlight_editor.widgets.parts import column


class Targets:
    """Whatever a form edits. This base is nothing at all; subclasses override what they can do."""

    def read(self) -> Mapping[str, Any]:
        """The data of each field, with MIXED wherever the targets differ."""
        return {}

    def write(self, name: str, change: Change, merge: Hashable | None) -> None:
        """Give a field `change(old)` in each target, as one undo step, or raise FootlightError.

        Writes with the same `merge` belong to one gesture, and join into one step.
        """

    def cancel(self, merge: Hashable) -> None:
        """Take back a gesture's writes."""

    def marked(self) -> Container[str]:
        """The fields to mark as overridden."""
        return ()

    def locks(self, name: str) -> Sequence[str]:
        """Why a field cannot be edited, or each axis of a vector. Empty text for what is free."""
        return ()

    def extend_menu(self, menu: QMenu, name: str | None) -> None:
        """Add to the context menu of a field, or with None to that of the whole."""


class FieldForm(QWidget):
    """Build it once, and `show_targets` as often as they or their values change.

    `titles` replaces some fields' titles. Without `in_scene`, references reach only assets.
    `folds` is where it notes which rows are unfolded, for a later form to find.
    """

    def __init__(
        self,
        context: Context,
        every: Iterable[fields.Field],
        titles: Mapping[str, str] | None = None,
        in_scene: bool = True,
        folds: dict[str, bool] | None = None,
    ) -> None:
        super().__init__()
        self.context = context
        self.in_scene = in_scene
        self.folds = {} if folds is None else folds
        self.targets = Targets()
        self.rows: dict[str, FieldRow] = {}
        self.lines = column(self)
        for each in shown_fields(every, 0):
            if isinstance(each, fields.Field):
                title = (titles or {}).get(each.name) or title_of(each.name)
                self.rows[each.name] = FieldRow(self.slot_of(each), title)
                self.lines.addWidget(self.rows[each.name])
            else:
                self.lines.addWidget(each)

    def make_editor(self, slot: Slot) -> FieldEditor:
        """A new editor for a field or a part of one. Those with parts ask for them here."""
        return make_editor(slot)

    def slot_of(self, field: fields.Field) -> Slot:
        """The slot of a whole field."""
        return Slot(self, field.name, field.kind, field.options, field.default)

    def show_targets(self, targets: Targets) -> None:
        """Show the present values of these targets, and write to them from now on."""
        self.targets = targets
        data, marked = targets.read(), targets.marked()
        for name, row in self.rows.items():
            row.show_data(data.get(name))
            row.show_locks(targets.locks(name))
            row.label.show_marked(name in marked)

    def let_go(self) -> None:
        """Close what is open on the present targets, and forget them."""
        editors: list[FieldEditor] = list(self.findChildren(FieldEditor))
        for editor in editors:
            editor.let_go()
        self.targets = Targets()

    def write(self, name: str, change: Change, merge: Hashable | None) -> None:
        """As `Targets.write`, but a refusal is shown to the user."""

        def where_it_fits(old: Any) -> Any:
            try:
                return change(old)
            except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
                return old  # This target's list is shorter, or its data is of another kind.

        try:
            self.targets.write(name, where_it_fits, merge)
        except FootlightError as error:
            # A dialog in the middle of a drag, or of a change of focus, would be in the way.
            self.context.say(str(error))
            if error.path:
                self.context.log.exception(error)

    def cancel(self, merge: Hashable) -> None:
        """Take back a gesture's writes."""
        self.targets.cancel(merge)
