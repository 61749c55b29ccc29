"""What an editor of one kind of value is, and the place whose value it edits."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QMenu, QWidget

from footlight import fields
from footlight_editor.model.context import Context
from footlight_editor.widgets.fields.values import Change, default_of
from footlight_editor.widgets.parts import across

if TYPE_CHECKING:
    from footlight_editor.widgets.fields.form import FieldForm


@dataclass(frozen=True)
class Slot:
    """A field, or a part of one such as an item of its list, in all of a form's targets."""

    form: FieldForm
    name: str
    """The name of the whole field."""
    kind: Any
    options: fields.FieldOptions
    make_default: Callable[[], Any]
    lift: Callable[[Change], Change] = lambda change: change
    """Turns a change of this part into a change of the whole field."""
    depth: int = 0
    path: str = ""
    """Tells this part of the field from the others."""

    @property
    def context(self) -> Context:
        """That of the editor which shows it."""
        return self.form.context

    def default(self) -> Any:
        """The data that resetting gives."""
        return default_of(self.kind, self.make_default)

    def set(self, data: Any, merge: Hashable | None = None) -> None:
        """Give every target this data. Writes with the same `merge` are one undo step."""
        self.change(lambda _: data, merge)

    def change(self, change: Change, merge: Hashable | None = None) -> None:
        """Give each target data that is made from its own."""
        self.form.write(self.name, self.lift(change), merge)

    def cancel(self, merge: Hashable) -> None:
        """Take back a gesture's writes."""
        self.form.cancel(merge)

    def through(
        self, kind: fields.Kind, get: Change, put: Callable[[Any, Any], Any], **others: Any
    ) -> Slot:
        """The slot of a part: `get(whole)` reads it, and `put(whole, part)` gives a new whole."""

        def lift(change: Change) -> Change:
            return self.lift(lambda whole: put(whole, change(get(whole))))

        values = {"make_default": kind.empty, "depth": self.depth + 1, **others}
        return replace(self, kind=kind, lift=lift, **values)

    def item(self, kind: fields.Kind, place: Callable[[], int], **others: Any) -> Slot:
        """The slot of one item of a list, a tuple or a vector."""

        def put(items: list[Any], item: Any) -> list[Any]:
            changed = list.copy(items)
            changed[place()] = item
            return changed

        return self.through(kind, lambda items: items[place()], put, **others)


class FieldEditor(QWidget):
    """The value cell of a row. A subclass overrides `show_data`, and writes through `slot`.

    One editor is shown many targets in turn, so it keeps nothing about them.
    """

    body: QWidget | None = None
    """Shown across both columns, below the row."""
    foldable = False
    """Whether the row's label folds `body`."""
    scrubbable = False
    """Whether dragging the row's label calls `scrub`."""

    def __init__(self, slot: Slot) -> None:
        super().__init__()
        self.slot = slot
        self.cells = across(self, spacing=3)

    def accepts(self, data: Any) -> bool:
        """Whether it can show this data. If not, the row says so and offers to reset it."""
        return True

    def show_data(self, data: Any) -> None:
        """Show a value in its file form. It, or any part of it, may be MIXED."""
        raise NotImplementedError

    def show_locks(self, reasons: Sequence[str]) -> None:
        """Disable those of its parts that have a reason. With none given, all are free."""

    def scrub(self, pixels: float, gesture: Hashable) -> None:
        """Follow a drag of the label by this many more pixels."""

    def extend_menu(self, menu: QMenu) -> None:
        """Add to the row's context menu."""

    def let_go(self) -> None:
        """Close anything that is open on the present targets, since others are coming."""
