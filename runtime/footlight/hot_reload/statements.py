"""What the statements of a script bind and read, to tell which of them an edit affects."""

from __future__ import annotations

import ast
import copy
import symtable
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.util import resolve_name

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
#: A name with the attributes taken from it, such as ("config", "SPEED").
Chain = tuple[str, ...]

_GROWING = ("append", "extend", "insert", "add")


@lru_cache(maxsize=32)  # A tree takes a hundred times the memory of its text.
def parse(text: str) -> ast.Module:
    return ast.parse(text)


def bound_names(node: ast.AST) -> list[str]:
    """The names that a statement assigns in its own scope."""
    if isinstance(node, Definition):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [(alias.asname or alias.name).partition(".")[0] for alias in node.names]
    if isinstance(node, ast.Name):
        return [node.id] if isinstance(node.ctx, ast.Store) else []
    if isinstance(node, ast.Lambda | ast.comprehension):
        return []
    return [name for child in ast.iter_child_nodes(node) for name in bound_names(child)]


def chains_read(node: ast.AST) -> set[Chain]:
    """Every name and dotted name that a statement reads, however deep inside it."""
    found = set()
    for each in ast.walk(node):
        attributes: Chain = ()
        while isinstance(each, ast.Attribute):
            attributes, each = (each.attr, *attributes), each.value
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load):
            found.add((each.id, *attributes))
    return found


def edited(old: Iterable[ast.stmt], new: Iterable[ast.stmt]) -> set[ast.stmt]:
    """The new statements that the old ones do not have, wherever they stood."""
    remaining = Counter(map(ast.dump, old))
    found = set()
    for statement in new:
        key = ast.dump(statement)
        remaining[key] -= 1
        if remaining[key] < 0:
            found.add(statement)
    return found


def grown_names(statement: ast.AST) -> set[str]:
    """The names whose values a statement adds to, so that running it twice would add twice."""
    if isinstance(statement, Definition | ast.Lambda):
        return set()
    match statement:
        case ast.AugAssign(target=ast.Name(name)):
            return {name}
        case ast.Call(func=ast.Attribute(ast.Name(name), method)) if method in _GROWING:
            return {name}
    return {name for child in ast.iter_child_nodes(statement) for name in grown_names(child)}


def hollow_lambdas(body: Iterable[ast.stmt]) -> list[ast.stmt]:
    """Copies of statements, without the bodies of their lambdas."""
    copies = [copy.deepcopy(each) for each in body]
    for node in (node for each in copies for node in ast.walk(each)):
        if isinstance(node, ast.Lambda):
            node.body = ast.Constant(None)
    return copies


def import_preamble(text: str) -> list[ast.stmt]:
    """Imports that never run. With them a statement compiles as it does in its whole module.

    Python compiles `name.call()` in another way if it knows that `name` was imported.
    """
    symbols = symtable.symtable(text, "<script>", "exec").get_symbols()
    names = [each.get_name() for each in symbols if each.is_imported()]
    return ast.parse(f"if False: import {', '.join(names)}").body if names else []


def class_bodies(node: ast.AST, prefix: str = "") -> dict[str, list[ast.stmt]]:
    """The body of each class that is not inside a function, by qualified name."""
    found = {}
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ClassDef):
            found[prefix + child.name] = child.body
            found |= class_bodies(child, f"{prefix}{child.name}.")
        elif isinstance(child, ast.stmt) and not isinstance(child, Definition):
            found |= class_bodies(child, prefix)
    return found


def imported_modules(node: ast.AST, package: str) -> Iterator[str]:
    """The names of the modules that code may import, with some that are no modules."""
    for each in ast.walk(node):
        if isinstance(each, ast.Import):
            yield from (alias.name for alias in each.names)
        elif isinstance(each, ast.ImportFrom):
            source = source_module(each, package)
            yield source
            yield from (f"{source}.{alias.name}" for alias in each.names)


def source_module(statement: ast.ImportFrom, package: str) -> str:
    """The full name of the module in `from module import ...`."""
    try:
        return resolve_name("." * statement.level + (statement.module or ""), package)
    except ImportError:
        return ""
