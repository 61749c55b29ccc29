"""The number that a float32 field of a Data gives to Python."""

from __future__ import annotations

import operator
from collections.abc import Callable
from ctypes import c_float
from typing import Any


def _rounded(function: Callable[[float, float], float], reflected: bool = False) -> Any:
    def method(self: Single, other: Any) -> Any:
        if not isinstance(other, int | float):
            return NotImplemented
        a, b = float(self), c_float(other).value
        return Single(c_float(function(b, a) if reflected else function(a, b)).value)

    return method


class Single(float):
    """A float whose sums, differences, products and quotients are float32, as numpy's would be.

    Widening each number and narrowing each result would make a system four times slower. With
    this, the interpreter rounds just where the native loop does.
    """

    __slots__ = ()

    __add__ = __radd__ = _rounded(operator.add)
    __mul__ = __rmul__ = _rounded(operator.mul)
    __sub__, __rsub__ = _rounded(operator.sub), _rounded(operator.sub, reflected=True)
    __truediv__ = _rounded(operator.truediv)
    __rtruediv__ = _rounded(operator.truediv, reflected=True)
