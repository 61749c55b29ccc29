"""Every number is checked on its way in, since the solver passes NaN on without a word."""

import math
from typing import Any

from footlight import fields
from footlight.maths import Vec2, Vec2Like, to_vec2
from footlight.physics.layout import LARGEST


def number(what: str, value: float, least: float = -LARGEST, most: float = LARGEST) -> float:
    """`value` as a float, or an error that names `what`."""
    try:
        if least <= value <= most:
            return float(value)
    except TypeError:
        raise TypeError(f"{what} must be a number, not {value!r:.80}.") from None
    raise ValueError(f"{what} must be a number from {least:g} to {most:g}, not {value}.")


def vector(what: str, value: Vec2Like, least: float = -LARGEST) -> Vec2:
    """`value` as a Vec2, or an error that names `what`."""
    point = value if type(value) is Vec2 else to_vec2(value)
    if least <= point.x <= LARGEST and least <= point.y <= LARGEST:
        return point
    raise ValueError(f"{what} must be two numbers from {least:g} to {LARGEST:g}, not {point}.")


def checked_field(owner: type, field: fields.Field, value: Any) -> Any:
    """A value for a field, within the field's `min` and `max`."""
    what, options = f"{owner.__name__}.{field.name}", field.options
    value = field.checked(value, owner)
    least = -LARGEST if options.min is None else options.min
    if type(value) is float and not value == options.default == math.inf:
        number(what, value, least, LARGEST if options.max is None else options.max)
    elif type(value) is Vec2:
        vector(what, value, least)
    elif type(value) is tuple:
        for point in value:
            vector(f"Each of {what}", point)
    return value
