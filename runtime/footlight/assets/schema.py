"""Checks parsed JSON or TOML against a type, with errors that name the key."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, TypeVar

import msgspec

from footlight.errors import FootlightError
from footlight.files import TOO_DEEP

T = TypeVar("T")

# The bounds also keep out NaN and infinity.
Positive = Annotated[float, msgspec.Meta(ge=1e-6, le=1e9)]
Finite = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
Count = Annotated[int, msgspec.Meta(ge=0, le=1 << 30)]
Extent = Annotated[int, msgspec.Meta(ge=1, le=1 << 30)]
Name = Annotated[str, msgspec.Meta(min_length=1)]


def checked(data: object, kind: type[T], shown: str, key: str = "", strict: bool = True) -> T:
    """`data` as a `kind`. Errors name the file `shown` and the place, counted from `key`.

    Unless it is `strict`, 16.0 and "16" pass for 16, as other programs write it.
    """
    try:
        return msgspec.convert(data, kind, strict=strict)
    except msgspec.ValidationError as error:
        cause, _, inner = str(error).partition(" - at `$")
        place = (key + inner.rstrip("`")).lstrip(".")
        cause = cause.replace("`", "")
        raise FootlightError(f"{place}: {cause}." if place else f"{cause}.", shown) from None
    except UnicodeEncodeError:
        raise FootlightError("A string holds half of a surrogate pair.", shown) from None
    except RecursionError:
        raise FootlightError(TOO_DEEP, shown) from None


def repeated(names: Iterable[str]) -> str | None:
    """A name that comes more than once, if any does."""
    return next((name for name, count in Counter(names).items() if count > 1), None)


def to_json(data: dict[str, Any]) -> str:
    """JSON with a line for each key, and for each record of a list, so that it merges well."""

    def flat(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def spread(value: object) -> str:
        if isinstance(value, list | tuple) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"    {flat(item)}" for item in value) + "\n  ]"
        return flat(value)

    lines = (f"  {flat(key)}: {spread(value)}" for key, value in data.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
