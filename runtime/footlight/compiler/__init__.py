"""`@compiled`: scripts whose fields are columns and whose per-frame callbacks are native loops."""

from typing import TypeVar

from footlight.compiler.calls import defer, object_at
from footlight.compiler.control import Compiler
from footlight.compiler.group import CompiledGroup
from footlight.scripting import Behaviour
from footlight.scripting.dispatcher import Group

__all__ = ["Compiler", "compiled", "defer", "object_at"]

B = TypeVar("B", bound=Behaviour)


def compiled(cls: type[B]) -> type[B]:
    """Run a Behaviour's `update`, `fixed_update` and `late_update` as one native loop each.

    Its number, bool, enum, Vec2, Color and object fields become columns. Its other methods stay
    Python, and its subclasses are compiled too.
    """
    if not (isinstance(cls, type) and issubclass(cls, Behaviour)):
        raise TypeError(
            f"@fl.compiled goes on a Behaviour class, not on {cls!r:.80}. The functions that its "
            "update calls are compiled with it."
        )
    if cls.__fl_group__ is Group:
        cls.__fl_group__ = CompiledGroup
    return cls
