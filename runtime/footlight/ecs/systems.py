"""`@system`: a function that is called, as one native loop, for every object that fits it."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any, Literal, TypeVar, overload

from footlight.ecs.filters import Kinds, kinds_of
from footlight.ecs.schedule import Options, declare
from footlight.scripting.callbacks import PER_FRAME

F = TypeVar("F", bound=Callable[..., None])
PhaseName = Literal["fixed_update", "update", "late_update"]


@overload
def system(function: F, /) -> F: ...
@overload
def system(
    *, phase: PhaseName = "update", order: int = 0, having: Kinds = (), without: Kinds = ()
) -> Callable[[F], F]: ...
def system(
    function: Any = None,
    /,
    *,
    phase: PhaseName = "update",
    order: int = 0,
    having: Kinds = (),
    without: Kinds = (),
) -> Any:
    """Call a function for each active object that has the components of its parameters.

        @fl.system(without=Frozen)
        def move(position: Position, velocity: Velocity) -> None:
            position.value += velocity.value * fl.Time.delta_time

    Systems run after the scripts' callbacks of their `phase`: by `order`, and then as defined.
    """
    if phase not in PER_FRAME:
        raise ValueError(f"A system's phase is one of {', '.join(PER_FRAME)}, not {phase!r}.")
    # Annotations are read late, when the names of an enclosing function are gone.
    around = sys._getframe(1)
    local = {} if around.f_locals is around.f_globals else around.f_locals
    classes = {name: value for name, value in local.items() if isinstance(value, type)}
    options = Options(phase, order, kinds_of(having), kinds_of(without), classes)

    def mark(function: F) -> F:
        if not isinstance(function, FunctionType):
            raise TypeError(
                f"@fl.system goes on a function, not on {function!r:.80}. The components are the "
                "types of its parameters: def move(position: Position)."
            )
        declare(function, options)
        return function

    return mark if function is None else mark(function)
