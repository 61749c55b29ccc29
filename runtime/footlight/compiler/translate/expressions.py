"""Translating expressions."""

from __future__ import annotations

import ast
import builtins
import enum
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from footlight.compiler.translate import attributes, operators, outside, sequences, values
from footlight.compiler.translate.functions import FORMS
from footlight.compiler.translate.operators import truth
from footlight.compiler.translate.unit import Junction, Unit
from footlight.compiler.translate.values import (
    NONE,
    Choice,
    Const,
    Method,
    Muddle,
    Struct,
    Unsupported,
    Value,
    refuse,
)

_ALTERNATIVES: dict[type, str] = {
    ast.JoinedStr: "make text. Hand the values over, as in fl.defer(print, 'x is', x)",
    ast.Dict: "make a dictionary. Keep it in a module variable, where compiled code can read it",
    ast.DictComp: "make a dictionary. Use a numpy array in a module variable",
    ast.SetComp: "make a set. Use a numpy array in a module variable",
    ast.Lambda: "make a function. Define it in the module or the class",
    ast.FunctionDef: "make a function. Define it in the module or the class",
    ast.Global: "set a module variable. Set it in a method that you call with fl.defer, or keep "
    "the value in a numpy array",
    ast.Nonlocal: "set an outer variable. Set it in a method that you call with fl.defer",
    ast.Try: "catch exceptions. Test for the case with an if",
    ast.Import: "import. Move the import to the top of the file",
    ast.ImportFrom: "import. Move the import to the top of the file",
}
_USED_UP = Muddle("This generator gives its items only once. Make it again where it is used.")


def unsupported(node: ast.AST) -> Unsupported:
    """The error for syntax that has no compiled form."""
    general = f"use `{ast.unparse(node).splitlines()[0][:60]}`. Move it to a method for fl.defer"
    return Unsupported(f"Compiled code cannot {_ALTERNATIVES.get(type(node), general)}.")


@dataclass(eq=False)
class Frame:
    """One call that is being inlined."""

    number: int
    function: FunctionType
    #: Whether it is the game's own code, where an error can point.
    own: bool
    first: Value = NONE
    end: Junction | None = None
    #: Where `break` and `continue` go, for each loop around the present statement.
    loops: list[tuple[Junction, Junction]] = field(default_factory=list)
    #: For a generator: translates the body of the loop that takes its items.
    consumer: Callable[[Value], None] | None = None
    #: For a comprehension: the frame whose variables it sees besides its own.
    outer: Frame | None = None

    def chain(self) -> list[Frame]:
        return [self, *(self.outer.chain() if self.outer else ())]


class Expressions(Unit):
    frame: Frame

    @contextmanager
    def at(self, node: Any) -> Iterator[None]:
        """Give an error the place of the innermost node in the game's own code."""
        frame = self.frame
        try:
            yield
        except Unsupported as error:
            if error.path or not frame.own:
                raise
            raise Unsupported(
                error.reason, frame.function.__code__.co_filename, node.lineno
            ) from None

    def evaluate(self, node: ast.expr) -> Value:
        with self.at(node):
            handler = getattr(self, f"_{type(node).__name__}", None)
            if handler is None:
                raise unsupported(node)
            value = handler(node)
            if isinstance(value, Muddle):
                raise Unsupported(value.why.replace("This", f"`{ast.unparse(node)[:40]}`: this", 1))
            return value

    def test(self, node: ast.expr) -> Value:
        """The truth of an expression, whose parts then need not have one type."""
        if isinstance(node, ast.BoolOp):
            return self._short_circuit(node.op, node.values, self.test)
        value = self.evaluate(node)
        with self.at(node):
            return truth(self, value)

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self.variables[self.frame.number, name] = value
            case ast.Attribute(owner, name):
                attributes.put(self, self.evaluate(owner), self.mangled(name), value)
            case ast.Subscript(container, key):
                sequences.set_item(self, self.evaluate(container), self.evaluate(key), value)
            case ast.Tuple([*parts, ast.Starred(rest)]) if isinstance(value, Struct):
                self.assign(ast.Tuple(parts), Struct(tuple, value.items[: len(parts)]))
                self.assign(rest, Struct(tuple, value.items[len(parts) :], listed=True))
            case ast.Tuple(parts) | ast.List(parts):
                items = sequences.unpack(self, value, len(parts))
                for part, item in zip(parts, items, strict=True):
                    self.assign(part, item)
            case _:
                raise unsupported(target)

    def mangled(self, name: str) -> str:
        """An attribute's name as Python has it: private ones take their class's name."""
        holders = self.frame.function.__qualname__.split(".")[-2:-1]
        if holders and name.startswith("__") and not name.endswith("__"):
            return f"_{holders[0].lstrip('_')}{name}"
        return name

    def call(self, function: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        if isinstance(function, Method):
            return self.call(Const(function.function), [function.owner, *arguments], keywords)
        if isinstance(function, Choice):
            paths: list[Any] = [
                lambda each=each: self.call(Const(each), arguments, keywords)
                for each in function.options
            ]
            return self.select(function.code, paths)
        if not isinstance(function, Const | values.Outside):
            raise refuse(function, "call {}")
        target = function.value
        name = getattr(target, "__qualname__", getattr(target, "__name__", type(target).__name__))
        if isinstance(function, Const) and (form := FORMS.get(target)):
            try:
                inspect.signature(form).bind(self, *arguments, **keywords)
            except TypeError:
                reason = (
                    f"Compiled code cannot call {name} with these arguments. Use its plain form."
                )
                raise Unsupported(reason) from None
            return form(self, *arguments, **keywords)
        if isinstance(target, enum.EnumType) and len(arguments) == 1:
            return self._member(list(target), arguments[0])
        if isinstance(target, type) and issubclass(target, tuple) and hasattr(target, "_fields"):
            return Struct(target, tuple(bind(target, tuple(arguments), keywords).values()))
        if isinstance(target, FunctionType):
            return self.inline(target, *arguments, **keywords)
        if hasattr(target, "__array_ufunc__") or type(target).__name__.endswith(
            ("ufunc", "Dispatcher")
        ):
            raise Unsupported(f"numpy's {name} cannot be compiled. Use math, or a for loop.")
        raise Unsupported(attributes.needs_python(name))

    def _member(self, members: list[Any], value: Value) -> Value:
        """The member of an enum that has this value."""
        if not members:
            self.fault()
        found = operators.compare(self, ast.Eq, value, Const(members[0].value))
        return self.branch(
            found, lambda: Const(members[0]), lambda: self._member(members[1:], value)
        )

    # One method for each kind of node

    def _Constant(self, node: ast.Constant) -> Value:
        return Const(node.value)

    def _Name(self, node: ast.Name) -> Value:
        frame, name = self.frame, node.id
        function, code = frame.function, frame.function.__code__
        for each in frame.chain():
            if (found := self.variables.get((each.number, name))) is not None:
                if isinstance(found, values.Steps) and not found.bounds:
                    self.variables = self.variables | {(each.number, name): _USED_UP}
                return found
        if name in code.co_varnames + code.co_cellvars:
            raise Unsupported(f"{name} has no value yet. Give it one before the if or the loop.")
        if name in code.co_freevars:
            assert function.__closure__
            cell = function.__closure__[code.co_freevars.index(name)]
            return outside.read(self, f"{self.capture(cell)}.cell_contents", name)
        scope = function.__globals__
        if name not in scope and hasattr(builtins, name):
            return Const(getattr(builtins, name))
        if not frame.own and isinstance(scope.get(name), int | float | tuple):
            return values.lift(scope[name])
        return outside.read(self, f"{self.capture(scope)}[{name!r}]", name)

    def _Attribute(self, node: ast.Attribute) -> Value:
        match node.value:
            case ast.Call(ast.Name("super"), [], []):
                return self._inherited(node.attr)
        return attributes.get(self, self.evaluate(node.value), self.mangled(node.attr))

    def _inherited(self, name: str) -> Value:
        first, here = self.frame.first, self._Name(ast.Name("__class__"))
        if isinstance(first, values.Ref) and isinstance(here, Const):
            order = first.cls.__mro__
            for base in order[order.index(here.value) + 1 :]:
                if found := attributes.bind(self, first, first.cls, name, vars(base).get(name)):
                    return found
        raise Unsupported(f"Compiled code cannot find super().{name}. Name the class instead.")

    def _Subscript(self, node: ast.Subscript) -> Value:
        return sequences.get_item(self, self.evaluate(node.value), self.evaluate(node.slice))

    def _Slice(self, node: ast.Slice) -> Value:
        parts = [self.evaluate(p) if p else NONE for p in (node.lower, node.upper, node.step)]
        known = [part.value for part in parts if isinstance(part, Const)]
        if len(known) < len(parts):
            raise Unsupported("Compiled code cannot take a slice. Loop over a range of indices.")
        return Const(slice(*known))

    def _items(self, nodes: list[ast.expr]) -> list[Value]:
        items: list[Value] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items += sequences.unpack(self, self.evaluate(node.value))
            else:
                items.append(self.evaluate(node))
        return items

    def _Tuple(self, node: ast.Tuple) -> Value:
        return Struct(tuple, tuple(self._items(node.elts)))

    def _List(self, node: ast.List) -> Value:
        return Struct(tuple, tuple(self._items(node.elts)), listed=True)

    def _Call(self, node: ast.Call) -> Value:
        function, arguments, keywords = self.evaluate(node.func), self._items(node.args), {}
        for keyword in node.keywords:
            if keyword.arg is None:
                raise Unsupported("Compiled code cannot use **. Name each argument.")
            keywords[keyword.arg] = self.evaluate(keyword.value)
        return self.call(function, arguments, keywords)

    def _NamedExpr(self, node: ast.NamedExpr) -> Value:
        value = self.evaluate(node.value)
        self.variables[self.frame.chain()[-1].number, node.target.id] = value
        return value

    def _Yield(self, node: ast.Yield) -> Value:
        assert self.frame.consumer is not None
        self.frame.consumer(self.evaluate(node.value) if node.value else NONE)
        return NONE

    def _YieldFrom(self, node: ast.YieldFrom) -> Value:
        assert self.frame.consumer is not None
        sequences.walk(self, self.evaluate(node.value), self.frame.consumer)
        return NONE

    def _UnaryOp(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return operators.negation(self, self.test(node.operand))
        return operators.unary(self, type(node.op), self.evaluate(node.operand))

    def _BinOp(self, node: ast.BinOp) -> Value:
        left, right = self.evaluate(node.left), self.evaluate(node.right)
        return operators.binary(self, type(node.op), left, right)

    def _IfExp(self, node: ast.IfExp) -> Value:
        return self.branch(
            self.test(node.test),
            lambda: self.evaluate(node.body),
            lambda: self.evaluate(node.orelse),
        )

    def _BoolOp(self, node: ast.BoolOp) -> Value:
        return self._short_circuit(node.op, node.values, self.evaluate)

    def _short_circuit(
        self, kind: ast.boolop, nodes: list[ast.expr], evaluate: Callable[[ast.expr], Value]
    ) -> Value:
        first = evaluate(nodes[0])
        if len(nodes) == 1:
            return first
        paths = [lambda: first, lambda: self._short_circuit(kind, nodes[1:], evaluate)]
        return self.branch(truth(self, first), *paths[:: 1 if isinstance(kind, ast.Or) else -1])

    def _Compare(self, node: ast.Compare) -> Value:
        def rest(left: Value, position: int) -> Value:
            operand = node.comparators[position]
            if isinstance(operand, ast.Set) and isinstance(node.ops[position], ast.In | ast.NotIn):
                operand = ast.copy_location(ast.Tuple(operand.elts), operand)
            right = self.evaluate(operand)
            holds = operators.compare(self, type(node.ops[position]), left, right)
            if position + 1 == len(node.ops):
                return holds
            return self.branch(holds, lambda: rest(right, position + 1), lambda: Const(False))

        return rest(self.evaluate(node.left), 0)


def bind(
    function: Any, arguments: tuple[Value, ...], keywords: dict[str, Value]
) -> dict[str, Value]:
    try:
        bound = inspect.signature(function, follow_wrapped=False).bind(*arguments, **keywords)
    except TypeError as error:
        raise Unsupported(f"The call of {function.__name__} is wrong: {error}. Mend it.") from None
    bound.apply_defaults()
    if any(isinstance(each, dict) for each in bound.arguments.values()):
        raise Unsupported(f"{function.__name__} takes ** arguments. Name each parameter.")
    return {name: _as_value(each) for name, each in bound.arguments.items()}


def _as_value(given: Any) -> Value:
    if type(given) is tuple:
        return Struct(tuple, tuple(map(_as_value, given)))
    return given if isinstance(given, Value) else values.lift(given)
