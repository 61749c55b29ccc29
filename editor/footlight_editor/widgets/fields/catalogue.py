"""Which editor shows which kind of field."""

from collections.abc import Callable

from footlight import fields
from footlight_editor.model.context import Context
from footlight_editor.widgets.fields import calls, choices, groups, numbers, ramps, simple
from footlight_editor.widgets.fields.colours import ColourEditor
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.lists import DictEditor, ListEditor
from footlight_editor.widgets.fields.references import ReferenceEditor

Make = Callable[[Slot], FieldEditor]
When = Callable[[Slot], object]


class FieldEditors:
    """The registry's `FieldWidget`s, then the built-in ones. The last added that fits is used."""

    def __init__(self, context: Context) -> None:
        self._registered = context.registry.field_widgets
        self._entries: list[tuple[type[fields.Kind], Make, When | None]] = []
        self.add(fields.Kind, simple.DataEditor)
        self.add(fields.BoolKind, simple.BoolEditor)
        self.add(fields.TextKind, simple.TextEditor)
        self.add(fields.IntKind, numbers.NumberEditor)
        self.add(fields.FloatKind, numbers.NumberEditor)
        self.add(fields.Vec2Kind, numbers.VectorEditor)
        self.add(fields.ColorKind, ColourEditor)
        self.add(fields.ChoiceKind, choices.ChoiceEditor)
        self.add(fields.ChoiceKind, choices.FlagsEditor, when=lambda slot: slot.kind.flags)
        self.add(fields.ReferenceKind, ReferenceEditor)
        self.add(fields.ListKind, ListEditor)
        self.add(fields.DictKind, DictEditor)
        self.add(fields.TupleKind, groups.TupleEditor)
        self.add(fields.DataclassKind, groups.DataclassEditor)
        self.add(fields.DataclassKind, ramps.RampEditor, when=ramps.is_ramp)
        self.add(fields.DataclassKind, calls.CallEditor, when=calls.is_call)
        self.add(fields.OptionalKind, groups.OptionalEditor)
        self.add(fields.TextKind, choices.SettingEditor, when=_names_a_list)
        self.add(fields.IntKind, choices.SettingEditor, when=_names_a_list)
        self.add(fields.IntKind, choices.LayerMaskEditor, when=_is_layer_mask)

    def add(self, kind: type[fields.Kind], make: Make, *, when: When | None = None) -> None:
        """Edit fields of a kind with `make(slot)`: all of them, or those that pass `when(slot)`."""
        self._entries.insert(0, (kind, make, when))

    def make(self, slot: Slot) -> FieldEditor:
        """A new editor for a slot."""
        for widget in reversed(self._registered):
            fits = isinstance(slot.kind, widget.kind) and (widget.when is None or widget.when(slot))
            if fits and (editor := widget.make(slot)):
                return editor
        return next(
            make(slot)
            for kind, make, when in self._entries
            if isinstance(slot.kind, kind) and (when is None or when(slot))
        )


def _names_a_list(slot: Slot) -> bool:
    return slot.options.choices in choices.SETTINGS_PAGES


def _is_layer_mask(slot: Slot) -> bool:
    return slot.options.choices == choices.LAYER_MASK
