"""The persistent calls of a UnityEvent."""

from collections.abc import Callable
from typing import Any

import footlight as fl
from footlight_unity.converting import Component, Fields, Record, converter_of
from footlight_unity.objects import SCRIPT
from footlight_unity.scripts import python_name
from footlight_unity.ui.common import analyzing

_OBJECT_MODE = 2
_ARGUMENTS: dict[int, tuple[Callable[[Fields, str], Any], str]] = {
    3: (Fields.integer, "m_IntArgument"),
    4: (Fields.number, "m_FloatArgument"),
    5: (Fields.text, "m_StringArgument"),
    6: (Fields.flag, "m_BoolArgument"),
}


def calls(fields: Fields, name: str) -> list[Record]:
    """Those that are switched on, and that Footlight can make."""
    fields.ignore(name)
    if analyzing.get():
        return []
    listed = fields.items(f"{name}.m_PersistentCalls.m_Calls")
    wanted = (e for e in listed if e.integer("m_CallState", 2) and e.text("m_MethodName"))
    return [record for each in wanted if (record := _call(each, name))]


def _call(call: Fields, event: str) -> Record | None:
    target, method = call.target("m_Target"), call.text("m_MethodName")
    mode, member = call.integer("m_Mode"), python_name(method.removeprefix("set_"))
    receiver = None if target is None else _receiver(target, member)
    if target is None:
        problem = "its target is not in this file"
    elif receiver is None:
        problem = "Footlight has no such method"
    elif mode == _OBJECT_MODE:
        problem = "a saved call cannot pass an object"
    else:
        read, key = _ARGUMENTS.get(mode, (None, ""))
        arguments = [read(call.group("m_Arguments"), key)] if read else []
        owner = call.object("m_Target")
        return {"target": owner, "component": receiver, "method": member, "arguments": arguments}
    call.lost(f"The call of {method} by {event} is left out: {problem}.")
    return None


def _receiver(target: Any, member: str) -> str | None:
    """The type that a Call names, which is none for the object itself."""
    if not isinstance(target, Component):
        return "" if member == "set_active" else None
    if target.class_id == SCRIPT and converter_of(target) is None:
        return target.name
    name = "Text" if target.name.startswith("TextMeshPro") else target.name.removeprefix("TMP_")
    kind = getattr(fl.ui, name, None) or getattr(fl, name.removesuffix("2D"), None)
    return getattr(kind, "type_name", None) if hasattr(kind, member) else None
