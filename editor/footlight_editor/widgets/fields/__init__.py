"""Editors for the fields of a schema. They show and change values in the form that files hold.

`FieldForm` makes the rows for some fields, and writes through any `Targets`. The plain boxes
serve forms that have no schema. A plugin adds an editor of its own as a `FieldWidget`.
"""

from footlight_editor.widgets.fields.boxes import DropDown, TextBox, TickBox
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.form import FieldForm, Targets
from footlight_editor.widgets.fields.numbers import NumberBox
from footlight_editor.widgets.fields.values import MIXED, Change, is_mixed

__all__ = [
    "MIXED",
    "Change",
    "DropDown",
    "FieldEditor",
    "FieldForm",
    "NumberBox",
    "Slot",
    "Targets",
    "TextBox",
    "TickBox",
    "is_mixed",
]
