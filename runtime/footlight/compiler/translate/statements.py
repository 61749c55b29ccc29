"""Translating statements, and inlining functions."""

from __future__ import annotations

import ast
import inspect
import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from footlight.compiler import sources
from footlight.compiler.translate import attributes, operators, sequences
from footlight.compiler.translate.expressions import Expressions, Frame, bind, unsupported
from footlight.compiler.translate.unit import Junction
from footlight.compiler.translate.values import NONE, Const, Steps, Struct, Unsupported, Value
from footlight.compiler.turns import MOST_TURNS
from footlight.world import World

#: Inlining and unrolling multiply, and numba needs about a second for each 300 statements.
_MOST_STATEMENTS = 20_000
_TRUE = ast.Constant(True)


class _NeedsPython(Unsupported):
    """A function of the engine or a library cannot be inlined. The outermost one is named."""


class Translator(Expressions):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._open: list[Frame] = []
        self._numbers = itertools.count()
        self._statements = 0

    def inline(self, function: Any, *arguments: Value, **keywords: Value) -> Value:
        own = sources.is_game_code(function)
        try:
            definition = sources.definition(function)
            given = bind(function, arguments, keywords)
            run = partial(self._run, function, own, definition, given)
            if not inspect.isgeneratorfunction(function):
                return run(None)
            recipe = None if keywords else Struct(tuple, (Const(function), *arguments))
            return Steps(run, recipe=recipe)
        except (Unsupported, sources.NoSource) as error:
            explains = function.__module__.startswith(_EXPLAINS_ITSELF)
            if own or error.path or (explains and not isinstance(error, _NeedsPython)):
                raise
            raise _NeedsPython(attributes.needs_python(function.__qualname__)) from None

    def _run(
        self,
        function: Any,
        own: bool,
        definition: ast.FunctionDef,
        given: dict[str, Value],
        turn: Callable[[Value], None] | None,
    ) -> Value:
        if sum(frame.function is function for frame in self._open) > (0 if own else 3):
            raise Unsupported(f"{function.__name__} calls itself. Write it as a loop.")
        frame = Frame(next(self._numbers), function, own, next(iter(given.values()), NONE))
        callers = self._open
        if turn is not None:
            frame.consumer = lambda item: self._in_frames(callers, turn, item)
        self.variables = self.variables | {(frame.number, n): v for n, v in given.items()}

        def body(end: Junction) -> None:
            frame.end = end
            self._block(definition.body)
            self._return(NONE)

        return self._in_frames([*callers, frame], self.scope, body)

    def _in_frames(self, frames: list[Frame], path: Callable[..., Any], argument: Any) -> Any:
        outer, self._open, self.frame = self._open, frames, frames[-1]
        try:
            return path(argument)
        finally:
            self._open = outer
            if outer:
                self.frame = outer[-1]

    def _block(self, statements: list[ast.stmt]) -> None:
        for node in statements:
            with self.at(node):
                self._statements += 1
                if self._statements > _MOST_STATEMENTS:
                    raise Unsupported(
                        "This is too much code once its calls are inlined. Call the large "
                        "functions from fewer places, such as from one loop."
                    )
                handler = getattr(self, f"_do_{type(node).__name__}", None)
                if handler is None:
                    raise unsupported(node)
                handler(node)

    def _return(self, result: Value) -> None:
        frame = self.frame
        assert frame.end is not None
        self.variables = {k: v for k, v in self.variables.items() if k[0] != frame.number}
        frame.end.leave(result)

    def _count_turn(self) -> None:
        self.looping[self.frame.function] = None
        self.emit("turns += 1")
        self.fault_if(f"turns > {MOST_TURNS}")

    def _turn(self, body: list[ast.stmt], after_loop: Junction) -> None:
        """One turn of a loop. It is counted just as the interpreter counts it."""
        frame = self.frame
        self._count_turn()

        def run(after_turn: Junction) -> None:
            frame.loops.append((after_loop, after_turn))
            try:
                self._block(body)
            finally:
                frame.loops.pop()

        self.scope(run)

    # One method for each kind of node

    def _GeneratorExp(self, node: ast.GeneratorExp | ast.ListComp) -> Steps:
        """Its items are worked out one at a time, where they are used."""
        frame = replace(self.frame, number=next(self._numbers), outer=self.frame)
        frames, clauses = [*self._open[:-1], frame], node.generators
        first = sequences.sequence(self, self.evaluate(clauses[0].iter))

        def walk(turn: sequences.Turn) -> None:
            users = self._open

            def enter(depth: int) -> None:
                if depth == len(clauses):
                    self._in_frames(users, turn, self.evaluate(node.elt))
                    return
                clause = clauses[depth]

                def once(item: Value) -> None:
                    if clause.ifs or depth + 1 < len(clauses):
                        self._count_turn()  # Whatever uses the items counts only those it gets.
                    self.assign(clause.target, item)
                    kept = self.test(ast.BoolOp(ast.And(), [*clause.ifs, _TRUE]))
                    self.branch(kept, partial(enter, depth + 1), lambda: None)

                sequences.walk(self, self.evaluate(clause.iter) if depth else first, once)

            self._in_frames(frames, enter, 0)

        return Steps(walk, isinstance(first, Struct) and len(clauses) == 1 and not clauses[0].ifs)

    def _ListComp(self, node: ast.ListComp) -> Value:
        steps = self._GeneratorExp(node)
        if not steps.straight:
            raise Unsupported("Compiled code cannot make a list of any length. Write a for loop.")
        return Struct(tuple, sequences.unpack(self, steps), listed=True)

    def _do_Pass(self, node: ast.Pass) -> None:
        pass

    def _do_Expr(self, node: ast.Expr) -> None:
        try:
            self.evaluate(node.value)
        except Unsupported as error:
            call, called = node.value, error.reason.partition(" needs Python.")[0].split(".")[-1]
            if not (isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1] == called):
                raise
            # Nothing uses its result, so the very line to write is known.
            parts = ", ".join(map(ast.unparse, [call.func, *call.args, *call.keywords]))
            way = f"{called} needs Python. Have it called after the loop: fl.defer({parts[:120]})"
            raise Unsupported(way, error.path, error.line) from None

    def _do_Assign(self, node: ast.Assign) -> None:
        value = self.evaluate(node.value)
        for target in node.targets:
            self.assign(target, value)

    def _do_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self.assign(node.target, self.evaluate(node.value))

    def _do_AugAssign(self, node: ast.AugAssign) -> None:
        def changed(old: Value) -> Value:
            new = operators.binary(self, type(node.op), old, self.evaluate(node.value))
            if isinstance(new, Struct) and new.cls is tuple:
                raise Unsupported("Compiled code cannot grow a list. Use a numpy array.")
            return new

        match node.target:
            case ast.Attribute(holder, attribute):
                owner, name = self.evaluate(holder), self.mangled(attribute)
                attributes.put(self, owner, name, changed(attributes.get(self, owner, name)))
            case ast.Subscript(holder, index):
                owner, key = self.evaluate(holder), self.evaluate(index)
                sequences.set_item(self, owner, key, changed(sequences.get_item(self, owner, key)))
            case target:
                self.assign(target, changed(self.evaluate(target)))

    def _do_Return(self, node: ast.Return) -> None:
        self._return(self.evaluate(node.value) if node.value else NONE)

    def _do_Raise(self, node: ast.Raise) -> None:
        self.fault()

    def _do_Assert(self, node: ast.Assert) -> None:
        self.branch(self.test(node.test), lambda: None, self.fault)

    def _do_If(self, node: ast.If) -> None:
        paths = (partial(self._block, block) for block in (node.body, node.orelse))
        self.branch(self.test(node.test), *paths)

    def _do_Break(self, node: ast.Break) -> None:
        self.frame.loops[-1][0].leave()

    def _do_Continue(self, node: ast.Continue) -> None:
        self.frame.loops[-1][1].leave()

    def _do_While(self, node: ast.While) -> None:
        def whole(after_loop: Junction) -> None:
            def once(ended: Junction) -> None:
                self.branch(self.test(node.test), lambda: None, ended.leave)
                self._turn(node.body, after_loop)

            self.repeat(once)
            self._block(node.orelse)

        self.scope(whole)

    def _do_For(self, node: ast.For) -> None:
        def whole(after_loop: Junction) -> None:
            def once(item: Value) -> None:
                self.assign(node.target, item)
                self._turn(node.body, after_loop)

            sequences.walk(self, self.evaluate(node.iter), once)
            self._block(node.orelse)

        self.scope(whole)

    def _do_Match(self, node: ast.Match) -> None:
        subject = self.evaluate(node.subject)

        def whole(end: Junction) -> None:
            for case in node.cases:
                self.branch(
                    self._matches(case.pattern, subject), partial(take, case, end), lambda: None
                )

        def take(case: ast.match_case, end: Junction) -> None:
            allowed = self.test(case.guard) if case.guard else Const(True)
            self.branch(allowed, partial(run, case, end), lambda: None)

        def run(case: ast.match_case, end: Junction) -> None:
            self._block(case.body)
            end.leave()

        self.scope(whole)

    def _matches(self, pattern: ast.pattern, subject: Value) -> Value:
        match pattern:
            case ast.MatchValue(value):
                return operators.compare(self, ast.Eq, subject, self.evaluate(value))
            case ast.MatchSingleton(single):
                return operators.compare(self, ast.Is, subject, Const(single))
            case ast.MatchOr(patterns):
                tests = [self._matches(each, subject) for each in patterns]
                return operators.combined(self, ast.BitOr, tests)
            case ast.MatchAs(None, name):
                if name:
                    self.assign(ast.Name(name), subject)
                return Const(True)
        raise Unsupported("Compiled code matches only values and members. Use an if.")


#: Engine code whose own reasons are of use: the mistake is in the arguments that it was given.
_EXPLAINS_ITSELF = (
    "footlight.maths",
    "footlight.world.randomness",
    "footlight.world.transform",
    "footlight.compiler",
)
