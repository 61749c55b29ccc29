"""The editor that wires an event of a UI control to a method or a field."""

import inspect
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from footlight import fields
from footlight.ui import Call, RectTransform
from footlight.ui.events.calls import callable_members
from footlight.world import Component, GameObject
from footlight_editor.widgets.fields.boxes import DropDown, TickBox
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.groups import data_in, with_data
from footlight_editor.widgets.fields.labels import INDENT, MARGIN, FieldLabel
from footlight_editor.widgets.fields.rows import FieldRow, two_columns
from footlight_editor.widgets.fields.values import MIXED, default_of, is_mixed, title_of
from footlight_editor.widgets.parts import column

_PLAIN = {"bool": fields.BoolKind, "int": fields.IntKind, "float": fields.FloatKind}
#: The kinds of field whose file form is also a value that they can be set to.
_SETTABLE = (*_PLAIN.values(), fields.TextKind, fields.Vec2Kind, fields.ColorKind)
_NOTHING = ("", "")


class Parameter(NamedTuple):
    name: str
    kind: fields.Kind
    first: Any


def is_call(slot: Slot) -> bool:
    return slot.kind.cls is Call


def members_of(owner: GameObject) -> dict[tuple[str, str], list[Parameter]]:
    """What can be wired, by the component's type and the member's name. Scripts come first."""
    found = {}
    scripts = [each for each in owner._components if not each.type_name.startswith("fl.")]
    # A control is added after its rectangle and its image, and is the likelier to be wanted.
    built_in = [each for each in reversed(owner._components) if each not in scripts]
    receivers: list[GameObject | Component] = [*scripts, owner, *built_in]
    for receiver in receivers:
        is_object = isinstance(receiver, GameObject)
        cls: Any = GameObject if isinstance(receiver, GameObject) else receiver._fl_class()
        for name in callable_members(receiver):
            if (parameters := _parameters(cls, name)) is not None:
                found["" if is_object else getattr(receiver, "type_name", ""), name] = parameters
    return found


def _parameters(cls: type, name: str) -> list[Parameter] | None:
    if name == "enabled":
        return None if cls is RectTransform else [Parameter(name, fields.BoolKind(), True)]
    if inspect.isfunction(method := getattr(cls, name, None)):
        signature = inspect.signature(method)
        if method.__module__.startswith("footlight.ui.") and signature.return_annotation != "None":
            return None  # It only answers a question.
        listed = list(signature.parameters.values())[1:]
        return [_parameter(each) for each in listed if each.kind <= each.POSITIONAL_OR_KEYWORD]
    field = fields.schema(cls).saved[name]
    settable = isinstance(field.kind, _SETTABLE) and not name.startswith("_")
    return (
        [Parameter(name, field.kind, default_of(field.kind, field.default))] if settable else None
    )


def _parameter(parameter: inspect.Parameter) -> Parameter:
    named = getattr(parameter.annotation, "__name__", str(parameter.annotation))
    kind = {**_PLAIN, "str": fields.TextKind}.get(named, fields.AnyKind)()
    given = type(parameter.default) in (bool, int, float, str)
    return Parameter(parameter.name, kind, parameter.default if given else kind.empty())


class CallEditor(FieldEditor):
    """The row holds the target. Below it are the function, and the values to give it."""

    body: QWidget

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self._schema = fields.schema(Call)
        self._members: dict[tuple[str, str], list[Parameter]] = {}
        self._parameters: list[Parameter] = []
        self._passes_value = slot.name != "on_click"
        self.target = slot.form.make_editor(self._part("target"))
        self.cells.addWidget(self.target, 1)
        self.function, self.own_value = DropDown(), TickBox("Give it the event's own value")
        self.arguments: list[FieldRow] = []
        self.body, first, self._passing = QWidget(), QWidget(), QWidget()
        indent = MARGIN + INDENT * (slot.depth + 1)
        two_columns(first, FieldLabel("Function", indent), self.function)
        ticks = FieldEditor(slot)
        ticks.cells.addWidget(self.own_value)
        ticks.cells.addStretch(1)
        two_columns(self._passing, FieldLabel("Event's Value", indent), ticks)
        self._lines = column(self.body, first, self._passing)
        self.function.chosen.connect(self._choose)
        self.own_value.asked.connect(self._pass_on)

    def accepts(self, data: Any) -> bool:
        if type(data) is not dict:
            return data is MIXED
        target, *names, arguments = (data_in(data, field) for field in self._schema)
        named = all(name is MIXED or type(name) is str for name in names)
        listed = arguments is MIXED or isinstance(arguments, list)
        return named and listed and self.target.accepts(target)

    def show_data(self, data: Any) -> None:
        values = [MIXED if data is MIXED else data_in(data, field) for field in self._schema]
        target, component, method, arguments = values
        self.target.show_data(target)
        known = target is not None and not is_mixed(target)
        owner = self.slot.context.document.world.by_id.get(target["object"]) if known else None
        self._members = members_of(owner) if owner else {}
        options = [("No function", _NOTHING), *((_title(*key), key) for key in self._members)]
        chosen = MIXED if MIXED in (component, method) else (component, method)
        stray = "" if chosen is MIXED else f"{_title(*chosen)} (missing)"
        self.function.show_choice(options, chosen, stray)
        self._show_arguments(self._members.get(chosen, []), arguments)

    def _show_arguments(self, parameters: list[Parameter], arguments: Any) -> None:
        shapes = [[(p.name, type(p.kind)) for p in each] for each in (parameters, self._parameters)]
        self._parameters = parameters
        if shapes[0] != shapes[1]:
            for row in self.arguments:
                row.hide()
                row.deleteLater()
            self.arguments = [self._argument_row(*pair) for pair in enumerate(parameters)]
        self._passing.setVisible(bool(parameters) and self._passes_value)
        self.own_value.show_state(MIXED if arguments is MIXED else not arguments)
        for place, row in enumerate(self.arguments):
            row.setVisible(bool(arguments) or not self._passes_value)
            row.show_data(MIXED if arguments is MIXED else self._padded(arguments)[place])

    def _padded(self, arguments: list[Any]) -> list[Any]:
        return [*arguments, *(each.first for each in self._parameters[len(arguments) :])]

    def _argument_row(self, place: int, parameter: Parameter) -> FieldRow:
        whole = self._part("arguments").through(
            parameter.kind, self._padded, lambda _, new: new, depth=self.slot.depth
        )
        row = FieldRow(whole.item(parameter.kind, lambda: place), title_of(parameter.name))
        self._lines.addWidget(row)
        return row

    def _part(self, name: str) -> Slot:
        field = self._schema[name]
        get, put = partial(data_in, field=field), partial(with_data, field=field)
        return self.slot.through(field.kind, get, put, options=field.options)

    def _choose(self, key: tuple[str, str]) -> None:
        arguments = [] if self._passes_value else [p.first for p in self._members.get(key, ())]
        changes = {"component": key[0], "method": key[1], "arguments": arguments}
        self.slot.change(lambda call: call | changes)

    def _pass_on(self, passes: bool) -> None:
        self._part("arguments").set([] if passes else self._padded([]))


def _title(component: str, member: str) -> str:
    return f"{component.rpartition('.')[2] or 'GameObject'}.{member}"
