"""Counting loops' turns in the interpreter, so that an endless one is the same error there."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import CodeType, FunctionType

from footlight.compiler import sources
from footlight.errors import FootlightError
from footlight.jobs.cache import code_objects

#: How often, in all, the loops of one call for one object may go round.
MOST_TURNS = 1_000_000

_PLACEHOLDER = "the counter of turns"


class EndlessLoop(FootlightError):
    """One call has used up its turns."""


class Turns:
    """Versions of some functions whose loops count their turns in `taken`."""

    def __init__(self, functions: Iterable[FunctionType]) -> None:
        self.taken = 0
        self._versions = [(each, self._counting(each)) for each in functions]

    def take(self) -> None:
        self.taken += 1
        if self.taken > MOST_TURNS:
            raise EndlessLoop(f"This loop does not end: one call went round {MOST_TURNS:,} times.")

    @contextmanager
    def counted(self) -> Iterator[None]:
        """Have the functions count, whoever calls them."""
        plain = [(function, function.__code__) for function, _ in self._versions]
        try:
            for function, code in self._versions:
                function.__code__ = code
            yield
        finally:
            for function, code in plain:
                function.__code__ = code

    def _counting(self, function: FunctionType) -> CodeType:
        # The whole file is compiled again, so that the function sees the same outer variables.
        plain, tree = function.__code__, ast.parse(sources.text_of(function))
        for node in ast.walk(tree):
            if isinstance(node, ast.For | ast.While):
                count = ast.parse(f"{_PLACEHOLDER!r}.take()").body[0]
                for part in ast.walk(count):
                    ast.copy_location(part, node)
                node.body.insert(0, count)
        code = next(
            each
            for each in code_objects(compile(tree, plain.co_filename, "exec", dont_inherit=True))
            if (each.co_name, each.co_firstlineno) == (plain.co_name, plain.co_firstlineno)
        )
        constants = [self if each == _PLACEHOLDER else each for each in code.co_consts]
        return code.replace(co_consts=tuple(constants))
