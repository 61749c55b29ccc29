"""The nine places in a rectangle."""

from typing import Literal, get_args

Alignment = Literal[
    "upper_left",
    "upper_center",
    "upper_right",
    "middle_left",
    "middle_center",
    "middle_right",
    "lower_left",
    "lower_center",
    "lower_right",
]

#: How far across and how far down each one is, from 0 to 1.
SHARES = {name: (place % 3 / 2, place // 3 / 2) for place, name in enumerate(get_args(Alignment))}
