"""The kinds of value that a field can hold, and their form in files.

Every method raises TypeError or ValueError, with a sentence for the user, on a value that does
not fit.
"""

from __future__ import annotations

import enum
import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol, Self

import numpy as np

from footlight.maths import Color, Vec2, to_color, to_vec2


class Referable:
    """Something that fields point to and never copy: an object, a component or an asset."""

    __slots__ = ()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def _fl_counts_as(self, cls: type) -> bool:
        """Whether a field of this class can point to it."""
        return isinstance(self, cls)


class Links(Protocol):
    """Turns references into file data and back."""

    def encode(self, target: Any) -> Any: ...

    def decode(self, data: Any, cls: type) -> Any: ...


class Kind:
    """One kind of value. Its file form is plain JSON data."""

    label = "a value"
    #: Whether instances can share one value, with no copy and no remapping.
    shareable = True

    def empty(self) -> Any:
        """The value of a field that declares no default."""
        return None

    def coerce(self, value: Any) -> Any:
        """Check a value that code supplies, and convert such forms as a tuple for a Vec2."""
        return value

    def encode(self, value: Any, links: Links) -> Any:
        """The file form of a value."""
        return self.coerce(value)

    def decode(self, data: Any, links: Links) -> Any:
        """The value of a file form."""
        return self.coerce(data)

    def refuse(self, value: Any) -> NoReturn:
        raise TypeError(f"Expected {self.label}, not {value!r:.80}.")


@dataclass
class UnsupportedKind(Kind):
    """A type that files cannot hold. The field works in code, and is neither shown nor saved."""

    reason: str
    shareable = False


class BoolKind(Kind):
    label = "true or false"

    def empty(self) -> bool:
        return False

    def coerce(self, value: Any) -> bool:
        return bool(value) if value in (True, False) else self.refuse(value)


class IntKind(Kind):
    label = "a whole number"

    def empty(self) -> int:
        return 0

    def coerce(self, value: Any) -> int:
        if isinstance(value, float) and value.is_integer():
            return int(value)
        return operator.index(value) if hasattr(value, "__index__") else self.refuse(value)


@dataclass
class FloatKind(Kind):
    single: bool = False
    label = "a number"

    def empty(self) -> float:
        return 0.0

    def coerce(self, value: Any) -> float:
        try:
            return float(value + 0.0)
        except (TypeError, OverflowError):
            self.refuse(value)

    def encode(self, value: Any, links: Links) -> float | str:
        number = value if type(value) is float else self.coerce(value)
        if not math.isfinite(number):
            return repr(number)  # JSON has no such numbers.
        return float(str(np.float32(number))) if self.single else number + 0.0

    def decode(self, data: Any, links: Links) -> float:
        return float(data) if data in ("inf", "-inf", "nan") else self.coerce(data)


@dataclass
class Vec2Kind(Kind):
    number: FloatKind
    label = "a pair of numbers"

    def empty(self) -> Vec2:
        return Vec2.zero

    def coerce(self, value: Any) -> Vec2:
        return to_vec2(value)

    def encode(self, value: Any, links: Links) -> list[float | str]:
        vector = to_vec2(value)
        return [self.number.encode(vector.x, links), self.number.encode(vector.y, links)]

    def decode(self, data: Any, links: Links) -> Vec2:
        if type(data) is not list or len(data) != 2:
            self.refuse(data)
        x, y = data
        if type(x) is float and type(y) is float:
            return Vec2(x, y)
        return Vec2(self.number.decode(x, links), self.number.decode(y, links))


@dataclass
class ColorKind(Kind):
    number: FloatKind
    label = "a colour"

    def empty(self) -> Color:
        return Color.white

    def coerce(self, value: Any) -> Color:
        return to_color(value)

    def encode(self, value: Any, links: Links) -> list[float | str]:
        return [self.number.encode(channel, links) for channel in to_color(value)]


class TextKind(Kind):
    label = "text"

    def empty(self) -> str:
        return ""

    def coerce(self, value: Any) -> str:
        return value if isinstance(value, str) else self.refuse(value)


class ChoiceKind(Kind):
    """An Enum, saved by name, or a Literal. `options` maps each file form to its value."""

    def __init__(self, options: Mapping[Any, Any], flags: type[enum.Flag] | None = None) -> None:
        self.options = options
        self.flags = flags
        self.label = "one of " + ", ".join(map(repr, options))

    def empty(self) -> Any:
        return self.flags(0) if self.flags else next(iter(self.options.values()), None)

    def coerce(self, value: Any) -> Any:
        if self.flags and isinstance(value, self.flags):
            return value
        for saved, option in self.options.items():
            if value in (option, saved):
                return option
        if self.flags and isinstance(value, str):
            names = filter(None, value.split("|"))
            if value == "" or "|" in value:
                return self.flags(sum({self.coerce(name).value for name in names}))
        raise ValueError(f"Expected {self.label}, not {value!r:.80}.")

    def encode(self, value: Any, links: Links) -> Any:
        value = self.coerce(value)
        return (value.name or "") if isinstance(value, enum.Enum) else value


class ReferenceKind(Kind):
    """An object, a component or an asset; or nothing."""

    shareable = False

    def __init__(self, cls: type) -> None:
        self.cls = cls
        self.label = f"a {cls.__name__}"

    def coerce(self, value: Any) -> Any:
        fits = value is None or (isinstance(value, Referable) and value._fl_counts_as(self.cls))
        return value if fits else self.refuse(value)

    def encode(self, value: Any, links: Links) -> Any:
        return None if value is None else links.encode(self.coerce(value))

    def decode(self, data: Any, links: Links) -> Any:
        return None if data is None else links.decode(data, self.cls)


class OptionalKind(Kind):
    """A value or None. References are optional by themselves."""

    def __init__(self, inner: Kind) -> None:
        self.inner = inner
        self.shareable = inner.shareable

    def coerce(self, value: Any) -> Any:
        return None if value is None else self.inner.coerce(value)

    def encode(self, value: Any, links: Links) -> Any:
        return None if value is None else self.inner.encode(value, links)

    def decode(self, data: Any, links: Links) -> Any:
        return None if data is None else self.inner.decode(data, links)


@dataclass
class ListKind(Kind):
    """A list, or a tuple of any length."""

    item: Kind
    container: type = list
    label = "a list"
    shareable = False

    def empty(self) -> Any:
        return self.container()

    def _items(self, value: Any) -> Any:
        return value if isinstance(value, list | tuple) else self.refuse(value)

    def coerce(self, value: Any) -> Any:
        items = [self.item.coerce(item) for item in self._items(value)]
        same_items = all(map(operator.is_, items, value))
        return value if same_items and isinstance(value, self.container) else self.container(items)

    def encode(self, value: Any, links: Links) -> list[Any]:
        return [self.item.encode(item, links) for item in self._items(value)]

    def decode(self, data: Any, links: Links) -> Any:
        return self.container(self.item.decode(item, links) for item in self._items(data))


class TupleKind(Kind):
    """A tuple of fixed length. Its parts may have `names`, and `make` may give a NamedTuple."""

    def __init__(self, items: list[Kind], names: Sequence[str] = (), make: Any = tuple) -> None:
        self.items, self.names, self._make = items, names, make
        self.label = f"{len(items)} values"
        self.shareable = all(item.shareable for item in items)

    def empty(self) -> tuple[Any, ...]:
        return self._make(item.empty() for item in self.items)

    def _pairs(self, value: Any) -> zip[tuple[Kind, Any]]:
        if not isinstance(value, list | tuple | Vec2 | Color) or len(value) != len(self.items):
            self.refuse(value)
        return zip(self.items, value, strict=True)

    def coerce(self, value: Any) -> tuple[Any, ...]:
        return self._make(kind.coerce(item) for kind, item in self._pairs(value))

    def encode(self, value: Any, links: Links) -> list[Any]:
        return [kind.encode(item, links) for kind, item in self._pairs(value)]

    def decode(self, data: Any, links: Links) -> tuple[Any, ...]:
        return self._make(kind.decode(item, links) for kind, item in self._pairs(data))


@dataclass
class DictKind(Kind):
    """A dictionary. Text keys are saved as a JSON object, others as a list of pairs."""

    key: Kind
    value: Kind
    label = "a dictionary"
    shareable = False

    def empty(self) -> dict[Any, Any]:
        return {}

    def _pairs(self, value: Any) -> Any:
        return value.items() if isinstance(value, dict) else self.refuse(value)

    def coerce(self, value: Any) -> dict[Any, Any]:
        made = {self.key.coerce(k): self.value.coerce(v) for k, v in self._pairs(value)}
        before, after = (*value, *value.values()), (*made, *made.values())
        return value if all(map(operator.is_, before, after)) else made

    def encode(self, value: Any, links: Links) -> Any:
        pairs = [
            [self.key.encode(k, links), self.value.encode(v, links)] for k, v in self._pairs(value)
        ]
        return dict(pairs) if all(type(key) is str for key, _ in pairs) else pairs

    def decode(self, data: Any, links: Links) -> dict[Any, Any]:
        paired = type(data) is list and all(type(row) is list and len(row) == 2 for row in data)
        pairs = data if paired else self._pairs(data)
        return {self.key.decode(k, links): self.value.decode(v, links) for k, v in pairs}


class AnyKind(Kind):
    """The items of a bare `list` or `dict`: anything in code, plain JSON data in files."""

    label = "numbers, text, lists or dictionaries"
    shareable = False

    def encode(self, value: Any, links: Links) -> Any:
        if isinstance(value, list | tuple):
            return [self.encode(item, links) for item in value]
        if isinstance(value, dict) and all(type(key) is str for key in value):
            return {key: self.encode(item, links) for key, item in value.items()}
        plain = value is None or isinstance(value, str | int | float)
        return value if plain else self.refuse(value)

    def decode(self, data: Any, links: Links) -> Any:
        return self.encode(data, links)
