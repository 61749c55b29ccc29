"""Which editor shows which kind of field."""

from footlight import fields
from footlight_editor.model.registry import FieldWidget
from footlight_editor.widgets.fields import calls, choices, groups, numbers, ramps, simple
from footlight_editor.widgets.fields.colours import ColourEditor
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.lists import DictEditor, ListEditor
from footlight_editor.widgets.fields.references import ReferenceEditor


def _names_a_list(slot: Slot) -> bool:
    return slot.options.choices in choices.SETTINGS_PAGES


def _is_layer_mask(slot: Slot) -> bool:
    return slot.options.choices == choices.LAYER_MASK


_BUILT_IN = (
    FieldWidget(fields.Kind, simple.DataEditor),
    FieldWidget(fields.BoolKind, simple.BoolEditor),
    FieldWidget(fields.TextKind, simple.TextEditor),
    FieldWidget(fields.IntKind, numbers.NumberEditor),
    FieldWidget(fields.FloatKind, numbers.NumberEditor),
    FieldWidget(fields.Vec2Kind, numbers.VectorEditor),
    FieldWidget(fields.ColorKind, ColourEditor),
    FieldWidget(fields.ChoiceKind, choices.ChoiceEditor),
    FieldWidget(fields.ChoiceKind, choices.FlagsEditor, when=lambda slot: slot.kind.flags),
    FieldWidget(fields.ReferenceKind, ReferenceEditor),
    FieldWidget(fields.ListKind, ListEditor),
    FieldWidget(fields.DictKind, DictEditor),
    FieldWidget(fields.TupleKind, groups.TupleEditor),
    FieldWidget(fields.DataclassKind, groups.DataclassEditor),
    FieldWidget(fields.DataclassKind, ramps.RampEditor, when=ramps.is_ramp),
    FieldWidget(fields.DataclassKind, calls.CallEditor, when=calls.is_call),
    FieldWidget(fields.OptionalKind, groups.OptionalEditor),
    FieldWidget(fields.TextKind, choices.SettingEditor, when=_names_a_list),
    FieldWidget(fields.IntKind, choices.SettingEditor, when=_names_a_list),
    FieldWidget(fields.IntKind, choices.LayerMaskEditor, when=_is_layer_mask),
)


def make_editor(slot: Slot) -> FieldEditor:
    """The last that fits and gives one is used, and plugins' come after the built-in ones."""
    widgets = reversed((*_BUILT_IN, *slot.context.registry.field_widgets))
    fitting = (w for w in widgets if isinstance(slot.kind, w.kind) and (not w.when or w.when(slot)))
    return next(filter(None, (widget.make(slot) for widget in fitting)))
