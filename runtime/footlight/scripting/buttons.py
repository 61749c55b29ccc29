"""Methods that the inspector shows as buttons."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, overload

from footlight.errors import FootlightError

F = TypeVar("F", bound=Callable[..., Any])


class Button(NamedTuple):
    """With no title of its own, a button is named after its method."""

    title: str
    tooltip: str


@overload
def button(method: F, /) -> F: ...
@overload
def button(title: str = "", /) -> Callable[[F], F]: ...
def button(subject: Any = "", /) -> Any:
    """Show a method as a button in the inspector: `@fl.button`, or `@fl.button("Title")`.

    Its docstring is the tooltip. While editing, all that it changes is one undo step.
    """

    def mark(method: F) -> F:
        try:
            inspect.signature(method).bind(None)
        except TypeError:
            name = getattr(method, "__name__", repr(method))
            reason = f"{name} cannot be a button. A button is a method that needs only self."
            raise FootlightError(reason) from None
        title = subject if isinstance(subject, str) else ""
        vars(method)["_fl_button"] = Button(title, inspect.getdoc(method) or "")
        return method

    return mark if isinstance(subject, str) else mark(subject)


def buttons_of(cls: type) -> dict[str, Button]:
    """A class's buttons by the names of their methods, base classes' first."""
    return {
        name: member._fl_button
        for base in reversed(cls.__mro__)
        for name, member in vars(base).items()
        if inspect.isfunction(member) and hasattr(member, "_fl_button")
    }
