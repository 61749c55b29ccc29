"""Bringing one loaded module up to date with its file.

Only the statements that an edit affects run again. So `score = 0` or `enemies = []` keeps what the
game has put there, while `SPEED = BASE * 2` follows a change to `BASE`.
"""

from __future__ import annotations
import __future__

import ast
import builtins
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any

from footlight.hot_reload import statements
from footlight.hot_reload.patching import Patcher
from footlight.hot_reload.statements import Chain, Definition

#: The variables that a reload has changed: the `id` of a module or class, and the name in it.
Changed = set[tuple[int, str]]


class ModuleUpdate:
    """`moved_class` finds the class that a new one stands for, if it had another name or file."""

    def __init__(
        self,
        module: ModuleType,
        old_text: str,
        new_text: str,
        changed: Changed,
        moved_class: Callable[[type], type | None],
    ) -> None:
        self.patcher = Patcher()
        self._module = module
        self._scope = vars(module)
        self._before = dict(self._scope)
        self._changed = changed
        self._moved_class = moved_class
        old, self._tree = statements.parse(old_text), statements.parse(new_text)
        self._edited = statements.edited(old.body, self._tree.body)
        self._preamble = statements.import_preamble(new_text)
        self._old_body = old.body
        self._old_calls = set(map(ast.dump, _hollow_calls(old.body)))
        self._binders: dict[str, list[ast.stmt]] = {}
        for statement in self._tree.body:
            for name in statements.bound_names(statement):
                self._binders.setdefault(name, []).append(statement)
        self._rebound: set[str] = set()
        self._old_places = {ast.dump(each, include_attributes=True) for each in old.body}
        self._old_bodies = statements.class_bodies(old)
        self._new_bodies = statements.class_bodies(self._tree)
        self._functions = {
            each.name: each for each in self._tree.body if isinstance(each, ast.FunctionDef)
        }

    def run(self) -> None:
        """Apply the edit, or raise and leave the module as it was."""
        changed_before = set(self._changed)
        try:
            with self._patching_classes():
                for statement in self._tree.body:
                    self._consider(statement)
        except BaseException:
            self.patcher.roll_back()
            self._scope.clear()
            self._scope.update(self._before)
            self._changed &= changed_before
            raise
        self._note(name for name in self._functions if self._reads_changed({(name,)}, set()))

    def _consider(self, statement: ast.stmt) -> None:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            self._import_again(statement)
            return
        affected = self._affected(statement)
        if affected or self._defines_elsewhere(statement) or self._overrides(statement):
            names = statements.bound_names(statement)
            self._execute(statement)
            self._rebound.update(names)
            for name in filter(self._scope.__contains__, names):
                # The old value is that of the name's last definition, as with many called `_`.
                if not isinstance(statement, Definition) or statement is self._binders[name][-1]:
                    self._scope[name] = self._merged(self._before.get(name), self._scope[name])
            # A class is patched, so the objects that were made of it need not be made again.
            same_class = isinstance(statement, ast.ClassDef) and self._is_same(statement.name)
            if affected and not same_class:
                self._note(names)

    def _import_again(self, statement: ast.Import | ast.ImportFrom) -> None:
        edited = statement in self._edited
        if isinstance(statement, ast.Import):
            if edited:
                self._execute(statement)
            return
        source = sys.modules.get(
            statements.source_module(statement, self._module.__package__ or "")
        )
        names = [(alias.name, alias.asname or alias.name) for alias in statement.names]
        if names[0][0] == "*":
            names = [(name, name) for owner, name in self._changed if owner == id(source)]
        followed = [local for name, local in names if (id(source), name) in self._changed]
        if edited or followed:
            self._execute(statement)
            self._note([*followed, *(local for _, local in names if not self._is_same(local))])

    def _affected(self, statement: ast.stmt) -> bool:
        if isinstance(statement, ast.Expr) and not statements.grown_names(statement):
            return self._must_call_again(statement)
        return self._touched(statement) or self._starts_growing_value(statement)

    def _touched(self, statement: ast.stmt) -> bool:
        return statement in self._edited or self._reads_changed(
            statements.chains_read(statement), set()
        )

    def _must_call_again(self, statement: ast.Expr) -> bool:
        """A call such as `subscribe(Hit, on_hit)` need not: the function that it gave follows."""
        [call] = _hollow_calls([statement])
        if statement in self._edited and ast.dump(call) not in self._old_calls:
            return True
        called = {ast.unparse(each.func) for each in ast.walk(call) if isinstance(each, ast.Call)}
        read = {
            chain
            for chain in statements.chains_read(call)
            if ".".join(chain) in called
            or not (isinstance(self._scope.get(chain[0]), FunctionType) and self._is_same(chain[0]))
        }
        return self._reads_changed(read, set())

    def _starts_growing_value(self, statement: ast.stmt) -> bool:
        """`waves = []` runs again when a `waves.append(...)` below it has changed or gone."""
        if not isinstance(statement, ast.Assign | ast.AnnAssign):
            return False
        names = set(statements.bound_names(statement))
        before, after = (
            [each for each, grown in growers if grown & names] for growers in self._growers
        )
        return len(before) != len(after) or any(map(self._touched, after))

    @cached_property
    def _growers(self) -> list[list[tuple[ast.stmt, set[str]]]]:
        """The old statements and the new that add to values, each with the names of those."""
        return [
            [(each, grown) for each in body if (grown := statements.grown_names(each))]
            for body in (self._old_body, self._tree.body)
        ]

    def _overrides(self, statement: ast.stmt) -> bool:
        """Whether it sets a name that a statement above has just set again."""
        plain = isinstance(statement, Definition | ast.Assign | ast.AnnAssign | ast.If)
        return plain and not self._rebound.isdisjoint(statements.bound_names(statement))

    def _reads_changed(self, chains: set[Chain], seen: set[str]) -> bool:
        """Whether any of these names has changed, or is a function that uses one that has."""
        for chain in chains:
            owner: Any = self._module
            for name in chain:
                if (id(owner), name) in self._changed:
                    return True
                owner = getattr(owner, "__dict__", {}).get(name)
            function = self._functions.get(chain[0])
            if function is not None and function.name not in seen:
                seen.add(function.name)
                read = statements.chains_read(function)
                if function in self._edited or self._reads_changed(read, seen):
                    return True
        return False

    def _defines_elsewhere(self, statement: ast.stmt) -> bool:
        """Code that has only moved is taken too, so that errors name the right lines."""
        return (
            isinstance(statement, Definition)
            and ast.dump(statement, include_attributes=True) not in self._old_places
        )

    def _execute(self, statement: ast.stmt) -> None:
        flags, file = __future__.annotations.compiler_flag, self._scope["__file__"]
        module = ast.Module([*self._preamble, statement], [])
        code = compile(module, file, "exec", flags, dont_inherit=True)
        exec(code, self._scope)

    def _merged(self, old: Any, new: Any) -> Any:
        """`old`, patched, if it is this module's own. What was imported is left alone."""
        if getattr(old, "__module__", None) != self._module.__name__ or old is new:
            return new
        if isinstance(old, type) and isinstance(new, type):
            # A decorator has made yet another class, as `dataclass(slots=True)` does.
            fits = old.__qualname__ == new.__qualname__ and old not in self.patcher.replaced
            return self._patch(old, new) if fits else new
        return self.patcher.merge(old, new)

    @contextmanager
    def _patching_classes(self) -> Iterator[None]:
        """Have each `class` statement give the existing class, so no code ever sees its twin."""
        build = builtins.__build_class__

        def build_and_patch(body: Any, name: str, *bases: Any, **options: Any) -> Any:
            new = build(body, name, *bases, **options)
            if body.__globals__ is not self._scope or "<locals>" in new.__qualname__:
                return new
            old = self._existing_class(new)
            if old is None or ("__slots__" in vars(old) and "__slots__" not in vars(new)):
                return new
            return self._patch(old, new)

        builtins.__build_class__ = build_and_patch  # type: ignore[assignment]
        try:
            yield
        finally:
            builtins.__build_class__ = build

    def _existing_class(self, new: type) -> type | None:
        first, *inner = new.__qualname__.split(".")
        old = self._before.get(first)
        for name in inner:
            old = getattr(old, "__dict__", {}).get(name)
        own = isinstance(old, type) and old.__module__ == new.__module__
        return old if own else self._moved_class(new)

    def _patch(self, old: type, new: type) -> type:
        before = self._old_bodies.get(old.__qualname__, [])
        after = self._new_bodies.get(new.__qualname__, [])
        edited, kept, changed = statements.edited(before, after), set(), set()
        for statement in after:
            names, read = statements.bound_names(statement), statements.chains_read(statement)
            uses_own = any(chain[0] in changed for chain in read)
            if statement in edited or uses_own or self._reads_changed(read, set()):
                changed.update(names)
            elif isinstance(statement, ast.Assign | ast.AnnAssign):
                kept.update(names)
        self._changed.update((id(old), name) for name in changed)
        bound = {name for statement in before for name in statements.bound_names(statement)}
        return self.patcher.patch_class(old, new, kept - changed, bound)

    def _is_same(self, name: str) -> bool:
        return self._scope.get(name) is self._before.get(name)

    def _note(self, names: Iterable[str]) -> None:
        self._changed.update([(id(self._module), name) for name in names])


def _hollow_calls(body: list[ast.stmt]) -> list[ast.stmt]:
    return statements.hollow_lambdas(each for each in body if isinstance(each, ast.Expr))
