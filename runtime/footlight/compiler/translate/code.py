"""The generated code as a tree, and its text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

#: Lines, the nodes below, and nested blocks, which are places that are filled in later.
Block = list[Any]


@dataclass(eq=False)
class If:
    test: str
    then: Block = field(default_factory=list)
    otherwise: Block = field(default_factory=list)


@dataclass(eq=False)
class Scope:
    """Code that a Jump can leave, from any depth."""

    flag: str
    repeats: bool = False
    body: Block = field(default_factory=list)
    #: Whether a jump comes from a loop within it, and so has to set the flag.
    crossed: bool = False


@dataclass(eq=False)
class Jump:
    """Goes to the end of a scope."""

    scope: Scope


def render(block: Block, around: Scope | None = None) -> list[str]:
    """Python's lines for a block. `around` is the innermost scope that is a loop in the text."""
    lines: list[str] = []
    for node in _flat(block):
        if isinstance(node, str):
            lines.append(node)
        elif isinstance(node, If):
            then, otherwise = render(node.then, around), render(node.otherwise, around)
            if then or otherwise:
                lines += [f"if {node.test}:", *indented(then)]
            if otherwise:
                lines += ["else:", *indented(otherwise)]
        elif isinstance(node, Jump):
            if node.scope is not around:
                node.scope.crossed = True
                lines.append(f"{node.scope.flag} = True")
            lines.append("break")
        else:
            lines += _render_scope(node, around)
    return lines


def indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines or ["pass"]]


def _render_scope(scope: Scope, around: Scope | None) -> list[str]:
    if not scope.repeats:
        _drop_last_jumps(scope.body, scope)
    targets = dict.fromkeys(_targets(scope.body))
    if not scope.repeats and scope not in targets:
        return render(scope.body, around)
    body = render(scope.body, scope) + ([] if scope.repeats else ["break"])
    lines = [f"{scope.flag} = False"] if scope.crossed else []
    lines += ["while True:", *indented(body)]
    for target in targets:
        if target is not scope:
            lines += [f"if {target.flag}:", "    break"]
    return lines


def _flat(block: Block) -> Iterator[Any]:
    for node in block:
        yield from _flat(node) if isinstance(node, list) else [node]


def _drop_last_jumps(block: Block, scope: Scope) -> None:
    """A jump to the end of a scope is idle where nothing lies between."""
    block[:] = _flat(block)
    last = block[-1] if block else None
    if isinstance(last, Jump) and last.scope is scope:
        block.pop()
    elif isinstance(last, If):
        _drop_last_jumps(last.then, scope)
        _drop_last_jumps(last.otherwise, scope)
    elif isinstance(last, Scope) and not last.repeats:
        _drop_last_jumps(last.body, scope)


def _targets(block: Block) -> Iterator[Scope]:
    """The scopes that jumps in a block leave it for."""
    for node in _flat(block):
        if isinstance(node, Jump):
            yield node.scope
        elif isinstance(node, If):
            yield from _targets([node.then, node.otherwise])
        elif isinstance(node, Scope):
            yield from (target for target in _targets(node.body) if target is not node)
