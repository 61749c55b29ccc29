"""Which objects a query or a system is for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from footlight.compiler.group import CompiledGroup
from footlight.ecs.archetypes import Archetype, Archetypes, DataTable
from footlight.world import ColumnComponent, GameObject, Transform, World

Kinds = type | Iterable[type]


def kinds_of(given: Kinds) -> tuple[type, ...]:
    return (given,) if isinstance(given, type) else tuple(given)


def is_data(kind: type) -> bool:
    return getattr(getattr(kind, "__fl_group__", None), "table_type", None) is DataTable


class Filter:
    """Data is matched by archetype. Other components in columns are looked up object by object."""

    def __init__(self, wanted: Iterable[Any], unwanted: Iterable[Any]) -> None:
        needed = [kind for kind in dict.fromkeys(wanted) if kind not in (GameObject, Transform)]
        refused = list(unwanted)
        for kind in (*needed, *refused):
            group = getattr(kind, "__fl_group__", object)
            built_in = isinstance(kind, type) and issubclass(kind, ColumnComponent)
            if not (built_in or issubclass(group, CompiledGroup)):
                raise TypeError(
                    f"{getattr(kind, '__name__', kind)} has no columns. Use an fl.Data, an "
                    "fl.Tag, a class with @fl.compiled, or a built-in such as SpriteRenderer."
                )
        self.data = [kind for kind in needed if is_data(kind)]
        self.having = [kind for kind in needed if not is_data(kind)]
        # With no Data to go by, there are no archetypes to leave out.
        self._without = {kind for kind in refused if self.data and is_data(kind)}
        self.lacking = [kind for kind in refused if kind not in self._without]

    def archetypes(self, world: World) -> Iterator[Archetype]:
        return world.service(Archetypes).matching(set(self.data), self._without)
