"""An immutable colour."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NoReturn, TypeAlias

import msgspec

from footlight.maths import mathf

# Sums of channels stray this far by rounding alone.
_SLACK = 1e-6


class Color(msgspec.Struct, gc=False):
    """Red, green, blue and alpha, each from 0 to 1. A tuple is accepted wherever one is."""

    r: float
    g: float
    b: float
    a: float = 1.0

    white: ClassVar[Color]
    black: ClassVar[Color]
    gray: ClassVar[Color]
    clear: ClassVar[Color]
    red: ClassVar[Color]
    green: ClassVar[Color]
    blue: ClassVar[Color]
    yellow: ClassVar[Color]
    cyan: ClassVar[Color]
    magenta: ClassVar[Color]

    def __post_init__(self) -> None:
        low, high = -_SLACK, 1 + _SLACK
        r, g, b, a = self.r, self.g, self.b, self.a
        if not (low <= r <= high and low <= g <= high and low <= b <= high and low <= a <= high):
            raise ValueError(
                f"Colours run from 0 to 1, not ({r}, {g}, {b}, {a}). For values up to 255, "
                "divide by 255 or use fl.Color.from_bytes."
            )

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(
            f"A Color cannot be changed, so .{name} cannot be set. Assign a new one, "
            "such as color.with_alpha(0.5)."
        )

    def __iter__(self) -> Iterator[float]:
        return iter((self.r, self.g, self.b, self.a))

    def __len__(self) -> int:
        return 4

    def __getitem__(self, index: Any) -> Any:
        return (self.r, self.g, self.b, self.a)[index]

    def __eq__(self, other: object) -> bool:
        return tuple(self) == tuple(other) if isinstance(other, Color | tuple) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __mul__(self, other: ColorLike | float) -> Color:
        factors = (other,) * 4 if isinstance(other, int | float) else to_color(other)
        return Color(*(mathf.clamp01(a * b) for a, b in zip(self, factors, strict=True)))

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return f"Color({self.r}, {self.g}, {self.b}, {self.a})"

    @staticmethod
    def from_bytes(r: float, g: float, b: float, a: float = 255) -> Color:
        """A colour from channels that run from 0 to 255."""
        return Color(r / 255, g / 255, b / 255, a / 255)

    @staticmethod
    def from_hex(text: str) -> Color:
        """A colour from `#rrggbb` or `#rrggbbaa`."""
        if not re.fullmatch(r"#?([0-9a-fA-F]{2}){3,4}", text):
            raise ValueError(f"Expected a colour such as '#ff8800', not {text!r:.80}.")
        return Color.from_bytes(*bytes.fromhex(text.removeprefix("#")))

    def with_alpha(self, alpha: float) -> Color:
        """The same colour with another alpha, held between 0 and 1 so that fades can overshoot."""
        return Color(self.r, self.g, self.b, mathf.clamp01(alpha))

    def lerp(self: ColorLike, other: ColorLike, t: float) -> Color:
        """The colour `t` of the way to `other`, with `t` held between 0 and 1."""
        pairs = zip(to_color(self), to_color(other), strict=True)
        return Color(*[mathf.lerp(a, b, t) for a, b in pairs])


ColorLike: TypeAlias = Color | Sequence[float] | str

Color.white, Color.black = Color(1.0, 1.0, 1.0), Color(0.0, 0.0, 0.0)
Color.gray, Color.clear = Color(0.5, 0.5, 0.5), Color(0.0, 0.0, 0.0, 0.0)
Color.red, Color.cyan = Color(1.0, 0.0, 0.0), Color(0.0, 1.0, 1.0)
Color.green, Color.magenta = Color(0.0, 1.0, 0.0), Color(1.0, 0.0, 1.0)
Color.blue, Color.yellow = Color(0.0, 0.0, 1.0), Color(1.0, 1.0, 0.0)


def to_color(value: Any) -> Color:
    """`value` as a Color, if it is three or four numbers or a `#rrggbb` text."""
    if type(value) is Color:
        return value
    if isinstance(value, str):
        return Color.from_hex(value)
    try:
        return Color(*[float(channel + 0.0) for channel in value])
    except (TypeError, OverflowError):
        raise TypeError(f"Expected a Color or 3 or 4 numbers, not {value!r:.80}.") from None
