"""Lambdas and nested functions that were made before a reload, and so belong to no name."""

from __future__ import annotations

from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from footlight.hot_reload.patching import Patcher, essence
from footlight.profiling.collector import referrers


def update_closures(scope: dict[str, Any], old: CodeType, new: CodeType, patcher: Patcher) -> None:
    """Give those of a module their new code. `old` and `new` are the code of its two texts."""
    successors = {was: now for was, now in _pairs(old, new) if was != now and _is_closure(was)}
    for function in referrers(scope) if successors else ():
        if type(function) is not FunctionType or function.__code__ not in successors:
            continue
        before, after = function.__code__, successors[function.__code__]
        if _fits(after, before):
            patcher.replace_code(function, after)
        else:
            text = (
                f"{after.co_qualname} now takes other arguments or variables, so those that were "
                "made already keep the old code."
            )
            patcher.warnings[text] = after.co_firstlineno


def _pairs(old: CodeType, new: CodeType) -> Iterator[tuple[CodeType, CodeType]]:
    """Each piece of code inside `old`, with what it has become, if that can be told."""
    before, after = _inner(old), _inner(new)
    for name, olds in before.items():
        news, edited = after.get(name, []), []
        matched: list[tuple[CodeType, CodeType]] = []
        if len(olds) > 1 or len(news) > 1:
            unchanged: dict[CodeType, list[CodeType]] = {}
            for each in news:
                unchanged.setdefault(essence(each), []).append(each)
            for each in olds:
                if alike := unchanged.get(essence(each)):
                    matched.append((each, alike.pop(0)))
                else:
                    edited.append(each)
            taken = {id(now) for _, now in matched}
            olds, news = edited, [each for each in news if id(each) not in taken]
        if len(olds) == len(news):
            matched += zip(olds, news, strict=True)
        for was, now in matched:
            yield was, now
            yield from _pairs(was, now)


def _inner(code: CodeType) -> dict[str, list[CodeType]]:
    found: dict[str, list[CodeType]] = {}
    for each in code.co_consts:
        if isinstance(each, CodeType):
            found.setdefault(each.co_name, []).append(each)
    return found


def _is_closure(code: CodeType) -> bool:
    name = code.co_name
    return name == "<lambda>" or ("<locals>" in code.co_qualname and not name.startswith("<"))


def _fits(new: CodeType, old: CodeType) -> bool:
    """A function keeps its defaults and its cells, which were worked out when it was made."""
    same_call = (new.co_argcount, new.co_kwonlyargcount) == (old.co_argcount, old.co_kwonlyargcount)
    return same_call and set(new.co_freevars) <= set(old.co_freevars)
