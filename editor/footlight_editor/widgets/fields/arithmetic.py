"""Sums typed into number fields. They are walked as a tree, and never run as code."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable
from typing import Any

LONGEST = 200

_BINARY: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,  # It overflows at once, where whole numbers would fill the memory.
}
_UNARY: dict[type, Callable[[Any], Any]] = {ast.UAdd: operator.pos, ast.USub: operator.neg}
_RELATIVE = {"+=": operator.add, "-=": operator.sub, "*=": operator.mul, "/=": operator.truediv}
_CONSTANTS = {"pi": math.pi, "tau": math.tau}
_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "abs": abs,
    "ceil": math.ceil,
    "cos": math.cos,
    "floor": math.floor,
    "round": round,
    "sin": math.sin,
    "sqrt": math.sqrt,
    "tan": math.tan,
}
_LEADING_ZEROS = re.compile(r"(?<![\w.])0+(?=\d)")


def read_sum(text: str) -> Callable[[float], float]:
    """Read "2 * (3 + 4)", or "+= 1" and its like, as a function of the old value.

    Raises ValueError, with a sentence for the user.
    """
    text = text.strip()
    relative = _RELATIVE.get(text[:2])
    number = _evaluate(text[2:] if relative else text)
    if relative is None:
        return lambda _: number
    if relative is operator.truediv and number == 0:
        raise ValueError("Nothing can be divided by zero.")
    return lambda old: relative(old, number)


def _evaluate(text: str) -> float:
    if len(text) > LONGEST:
        raise ValueError(f"A sum has at most {LONGEST} characters.")
    source = _LEADING_ZEROS.sub("", text.strip().lower().replace("^", "**"))
    try:
        with warnings.catch_warnings(action="ignore"):
            number = _value_of(ast.parse(source, mode="eval").body)
        if math.isfinite(number):
            return number
    except ZeroDivisionError:
        raise ValueError("Nothing can be divided by zero.") from None
    except OverflowError:
        pass
    except (SyntaxError, ValueError):
        raise ValueError(f"{text!r} is not a number, or a sum such as 2 * (1.5 + 4).") from None
    raise ValueError(f"{text.strip()} is too large.")


def _value_of(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value) if type(value) in (int, float):
            return value
        case ast.Name(name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.UnaryOp(sign, operand) if type(sign) in _UNARY:
            return _UNARY[type(sign)](_value_of(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _BINARY:
            return _BINARY[type(sign)](_value_of(left), _value_of(right))
        case ast.Call(ast.Name(name), [argument], []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](_value_of(argument))
    raise ValueError
