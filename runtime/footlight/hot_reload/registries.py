"""Lists and dictionaries that decorators and `__init_subclass__` fill as a script is imported."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

_CONTAINERS = list, dict


class Registries:
    """Defining a thing again registers it again. This leaves the one entry that it had."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        found = {id(each): each for module in modules for each in _containers(module)}
        self._containers = [(each, len(each)) for each in found.values()]

    def settle(self, twins: dict[int, tuple[Any, Any]]) -> None:
        """`twins` has each new function or class, by `id`, with the old one that stands for it."""
        stands_for = {id(old): old for _, old in twins.values()}
        stands_for |= {key: old for key, (_, old) in twins.items()}
        for container, length in self._containers if twins else ():
            if isinstance(container, dict):
                for key in [key for key, value in container.items() if id(value) in twins]:
                    container[key] = stands_for[id(container[key])]
            elif len(container) > length:
                known = set(map(id, container[:length]))
                added = [stands_for.get(id(each), each) for each in container[length:]]
                container[length:] = [
                    each for each in added if not (id(each) in stands_for and id(each) in known)
                ]


def _containers(module: ModuleType) -> Iterator[Any]:
    values = [value for name, value in vars(module).items() if not name.startswith("__")]
    for value in values:
        own_class = isinstance(value, type) and value.__module__ == module.__name__
        for each in vars(value).values() if own_class else (value,):
            if isinstance(each, _CONTAINERS):
                yield each
