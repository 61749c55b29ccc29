"""One loop while it is translated: its code, its arguments, and its flow of control.

Native code never raises. Where Python might, it *faults*: it takes back what it has done for the
present object, and Python runs that object's call. So an error is Python's own, line and all.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from footlight.compiler.translate import values
from footlight.compiler.translate.code import Block, If, Jump, Scope
from footlight.compiler.translate.values import NONE, Const, Muddle, Number, Value
from footlight.world import Table, World

#: The variables of all the functions that are being inlined, by function and name.
Variables = dict[tuple[int, str], Value]

FAULT = "return False"
_UNSET = Muddle("This variable may have no value here. Give it one before the if or the loop.")


class Unreachable(Exception):
    """The path that was being translated has jumped away."""


@dataclass
class Argument:
    """Something that Python works out before each pass. `check` must hold of it, if given."""

    name: str
    signature: str
    path: str
    check: str = ""


@dataclass
class Call:
    """A call that native code can leave for Python to make after the loop."""

    function: Value
    arguments: Sequence[Value]
    keywords: dict[str, Value] = field(default_factory=dict)


class Unit:
    def __init__(self, world: World) -> None:
        self.world = world
        self.block: Block = []
        self.variables: Variables = {}
        self.arguments: dict[str, Argument] = {}
        #: What must still be true for the code to be right, as Python expressions.
        self.guards: dict[str, None] = {}
        #: The objects that paths and guards begin with.
        self.captured: dict[str, Any] = {}
        self.known: dict[str, Value] = {}
        self.tables: dict[type, Table] = {}
        #: The variable with the present object's row, for each class whose columns it uses.
        self.own_rows: dict[type, str] = {}
        self.certain: set[type] = set()
        #: The present object's cells that are written, and so must be restored on a fault.
        self.own_cells: dict[str, None] = {}
        self.reads: set[Any] = set()
        self.writes: set[Any] = set()
        #: Those of the reads that are not of the present object.
        self.foreign_reads: set[Any] = set()
        self.calls: list[Call] = []
        #: The functions with loops in them, which the interpreter has to count too.
        self.looping: dict[Any, None] = {}
        self.journals = self.turns_things = False
        self._serial = itertools.count()

    def inline(self, function: Any, *arguments: Value, **keywords: Value) -> Value:
        """Translate a call of a Python function."""
        raise NotImplementedError

    def name(self, stem: str = "v") -> str:
        return f"{stem}{next(self._serial)}"

    def emit(self, *nodes: Any) -> None:
        self.block += nodes

    def let(self, kind: type, code: str) -> Number:
        """Work out a number now."""
        name = self.name()
        self.emit(f"{name} = {code}")
        return Number(kind, name)

    def fault_if(self, test: str) -> None:
        self.emit(If(test, [FAULT]))

    def fault(self) -> NoReturn:
        self.emit(FAULT)
        raise Unreachable

    def capture(self, thing: object) -> str:
        """The name under which paths reach a Python object."""
        name = next((name for name, each in self.captured.items() if each is thing), None)
        if name is None:
            self.captured[name := f"c{len(self.captured)}"] = thing
        return name

    def argument(self, signature: str, path: str, check: str = "") -> str:
        """The variable with the value of `path`. In `check`, {0} stands for that value."""
        if path not in self.arguments:
            name = f"a{len(self.arguments)}"
            self.arguments[path] = Argument(name, signature, path, check.format(name))
        return self.arguments[path].name

    # Flow of control

    def branch(
        self, test: Value, then: Callable[[], Value | None], otherwise: Callable[[], Value | None]
    ) -> Value:
        """One of two paths, by a bool."""
        if isinstance(test, Const):
            return (then if test.value else otherwise)() or NONE
        assert isinstance(test, Number)
        node, junction, before = If(test.code), Junction(self), self.variables
        self.emit(node)
        for block, path in ((node.then, then), (node.otherwise, otherwise)):
            self.variables = dict(before)
            self.within(block, junction.follow, path)
        return junction.close()

    def select(self, position: str, paths: Sequence[Callable[[], Value]], first: int = 0) -> Value:
        """One of some paths, by an index that is known to be in range."""
        if len(paths) == 1:
            return paths[0]()
        half = len(paths) // 2
        return self.branch(
            Number(bool, f"{position} < {first + half}"),
            lambda: self.select(position, paths[:half], first),
            lambda: self.select(position, paths[half:], first + half),
        )

    def scope(self, body: Callable[[Junction], Value | None]) -> Value:
        """Code that can be left early, by `leave` on the junction at its end."""
        end = Junction(self, Scope(self.name("left")))
        assert end.scope is not None
        self.emit(end.before, end.scope)
        self.within(end.scope.body, end.follow, lambda: body(end))
        return end.close()

    def repeat(self, turn: Callable[[Junction], None]) -> None:
        """A loop that runs until `turn` leaves it.

        It is translated again until each variable has a form that fits every turn.
        """
        before, place = self.variables, len(self.block)
        models: Variables = {}
        while True:
            scope = Scope(self.name("left"), repeats=True)
            end = Junction(self, scope)
            heads = {key: values.with_variables(models[key], self.name) for key in models}
            self.block[place:] = [*_assignment(heads, before), end.before, scope]
            self.variables = before | heads
            if not self.within(scope.body, turn, end):
                break
            wider = {}
            for key, head in (before | heads).items():
                if not values.same(head, now := self.variables.get(key, _UNSET)):
                    model = values.common(head, now)
                    if key not in heads or values.form(model) != values.form(head):
                        wider[key] = model
            if not wider:
                scope.body += _assignment(heads, self.variables)
                break
            models |= wider
        end.close()

    def within(self, block: Block, path: Callable[..., object], *arguments: Any) -> bool:
        """Translate a path into a block. Returns whether it reaches its end."""
        outer, self.block = self.block, block
        try:
            path(*arguments)
        except Unreachable:
            return False
        finally:
            self.block = outer
        return True


class Junction:
    """Where paths meet. What differs between them is put in common variables."""

    def __init__(self, unit: Unit, scope: Scope | None = None) -> None:
        self._unit = unit
        self.scope = scope
        #: Gives the common variables a first value, since numba cannot see through flags.
        self.before: Block = []
        self._arrivals: list[tuple[Block, Variables]] = []

    def follow(self, path: Callable[[], Value | None]) -> None:
        self._arrive(path() or NONE)

    def leave(self, result: Value = NONE) -> NoReturn:
        self._arrive(result)
        assert self.scope is not None
        self._unit.emit(Jump(self.scope))
        raise Unreachable

    def _arrive(self, result: Value) -> None:
        place: Block = []
        self._unit.emit(place)
        self._arrivals.append((place, self._unit.variables | {(-1, "result"): result}))

    def close(self) -> Value:
        """Go on from here. Returns the paths' result."""
        if not self._arrivals:
            raise Unreachable
        merged: Variables = {}
        shared: Variables = {}
        for key in {key: None for _, variables in self._arrivals for key in variables}:
            first, *rest = (variables.get(key, _UNSET) for _, variables in self._arrivals)
            merged[key] = first
            if not all(values.same(first, other) for other in rest):
                for other in rest:
                    first = values.common(first, other)
                merged[key] = shared[key] = values.with_variables(first, self._unit.name)
        for place, variables in self._arrivals:
            place += _assignment(shared, variables)
        for leaf in (leaf for value in shared.values() for leaf in values.leaves(value)):
            self.before.append(f"{leaf.code} = {leaf.kind()}")
        result = merged.pop((-1, "result"))
        self._unit.variables = merged
        return result


def _assignment(targets: Variables, sources: Variables) -> list[str]:
    """Lines that give all the targets their values, as if at once."""
    pairs = [
        (leaf.code, code)
        for key, target in targets.items()
        for leaf, code in zip(
            values.leaves(target), values.codes_as(sources.get(key), target), strict=True
        )
    ]
    names = [name for name, _ in pairs]
    if any(name in code for _, code in pairs for name in names):
        saved = [f"next_{name} = {code}" for name, code in pairs]
        return saved + [f"{name} = next_{name}" for name in names]
    return [f"{name} = {code}" for name, code in pairs]
