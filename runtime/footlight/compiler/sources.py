"""Finding the syntax of a live function."""

from __future__ import annotations

import ast
import linecache
import sysconfig
from functools import cache, lru_cache
from pathlib import PurePath
from types import FunctionType

from footlight.errors import FootlightError
from footlight.places import PROJECT_CLASSES, is_engine_file
from footlight.scripting import ScriptLibrary
from footlight.world import current_world


class NoSource(FootlightError):
    """The function was not made from a file, as at Python's prompt."""


def text_of(function: FunctionType) -> str:
    """The text of a function's file: for a script, the one that is running, saved over or not."""
    library, scope = current_world().service(ScriptLibrary), function.__globals__
    if PROJECT_CLASSES in scope and scope["__name__"] in library.sources:
        return library.sources[scope["__name__"]]
    return "".join(linecache.getlines(function.__code__.co_filename, scope))


def definition(function: FunctionType) -> ast.FunctionDef:
    """The `def` statement of a function. The result is shared: do not change it."""
    found = _find(function)
    if found is None:
        raise NoSource(
            f"The source of {function.__qualname__} cannot be found. Write it with def, in a file."
        )
    return found


def is_written(function: FunctionType) -> bool:
    """Whether a function's file still defines it."""
    return _find(function) is not None


def _find(function: FunctionType) -> ast.FunctionDef | None:
    code = function.__code__
    return _definitions(text_of(function)).get((code.co_name, code.co_firstlineno))


@lru_cache(maxsize=64)
def _definitions(text: str) -> dict[tuple[str, int], ast.FunctionDef]:
    try:
        nodes = ast.walk(ast.parse(text))
    except (SyntaxError, ValueError):
        return {}
    return {
        (node.name, min([node.lineno, *(each.lineno for each in node.decorator_list)])): node
        for node in nodes
        if isinstance(node, ast.FunctionDef)
    }


def is_game_code(function: FunctionType) -> bool:
    """Whether a function is neither the engine's, nor Python's, nor an installed library's."""
    path = function.__code__.co_filename
    if PROJECT_CLASSES in function.__globals__:
        return True
    return not is_engine_file(path) and not any(map(PurePath(path).is_relative_to, _libraries()))


@cache
def _libraries() -> list[str]:
    return [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
