"""What a class says about a field, beyond its type."""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class FieldOptions:
    """The arguments of `field`."""

    default: Any
    default_factory: Callable[[], Any] | None
    min: float | None
    max: float | None
    tooltip: str
    header: str
    formerly: tuple[str, ...]
    hidden: bool
    multiline: bool
    choices: str | None
    dtype: Any


def field(
    default: Any = MISSING,
    *,
    default_factory: Callable[[], Any] | None = None,
    min: float | None = None,
    max: float | None = None,
    tooltip: str = "",
    header: str = "",
    formerly: str | Sequence[str] = (),
    hidden: bool = False,
    multiline: bool = False,
    choices: str | None = None,
    dtype: Any = None,
) -> Any:
    """Declare a field with options: `speed: float = fl.field(6.0, min=0)`.

    `min` and `max` bind the inspector only. `formerly` gives names under which older files saved
    the field. `hidden` saves it without showing it. `choices` names a list in the project
    settings to pick from: "tags", "layers" or "sorting_layers"; or it is "layer_mask", for an int
    with a bit for each layer. `dtype` is the numpy type of the field's column, where it has one.
    """
    names = (formerly,) if isinstance(formerly, str) else tuple(formerly)
    return FieldOptions(
        default,
        default_factory,
        min,
        max,
        tooltip,
        header,
        names,
        hidden,
        multiline,
        choices,
        dtype,
    )
