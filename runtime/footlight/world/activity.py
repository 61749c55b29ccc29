"""Spreading a change of active state through a subtree, and telling its components."""

from __future__ import annotations

from collections.abc import Iterable
from operator import methodcaller

from footlight.world.component import Component
from footlight.world.entities import ACTIVE_SELF, DOOMED, DOOMED_SELF, Entities

_BY_ORDER = methodcaller("_fl_order")


def lively_components(entities: Entities, rows: Iterable[int]) -> list[Component]:
    """The components of these entities that follow their object's state."""
    return [
        component
        for owner in map(entities.objects.__getitem__, rows)
        if owner is not None and owner._lively
        for component in owner._components
        if component._fl_lively
    ]


def sync(components: list[Component]) -> None:
    """Wake or put to sleep components, by execution order and then in the order given."""
    if len(components) > 1:
        components.sort(key=_BY_ORDER)
    for component in components:
        component._fl_sync()


def sync_own(components: list[Component]) -> None:
    """`sync` the lively ones among one object's components. Most have only one."""
    found = None
    for component in components:
        if component._fl_lively:
            if found is not None:
                return sync([each for each in components if each._fl_lively])
            found = component
    return None if found is None else found._fl_sync()


def spread(entities: Entities, top: int) -> list[Component]:
    """Recompute what `top` and its subtree inherit. Returns the components to `sync`."""
    entities.version += 1
    if not _inherit(entities, top):
        return []
    changed = [top]
    if entities.first_child[top]:
        changed += [entity for entity in entities.subtree(top)[1:] if _inherit(entities, entity)]
    if entities.stirred is not None:
        entities.stirred += changed
    return lively_components(entities, changed)


def _inherit(entities: Entities, entity: int) -> bool:
    flags, active, parent = entities.flags, entities.active, entities.parent[entity]
    old = flags[entity]
    doomed = old & DOOMED_SELF or flags[parent] & DOOMED
    new = old | DOOMED if doomed else old & ~DOOMED
    shown = 1 if old & ACTIVE_SELF and (not parent or active[parent]) else 0
    if new == old and shown == active[entity]:
        return False
    flags[entity], active[entity] = new, shown
    return True
