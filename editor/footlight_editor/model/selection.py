"""Which objects are selected."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from PySide6.QtCore import QObject, Signal

from footlight.world import GameObject, World


class Selection(QObject):
    """It goes by id, so it carries over between editing and Play, and through undo."""

    changed = Signal()

    def __init__(self, world: Callable[[], World], parent: QObject) -> None:
        super().__init__(parent)
        self._world = world
        self._ids: dict[str, None] = {}

    @property
    def ids(self) -> list[str]:
        """In the order they were selected. Some may name objects that are gone."""
        return list(self._ids)

    @property
    def objects(self) -> list[GameObject]:
        """The selected objects of the world that the editor shows."""
        return [found for found in map(self._world().by_id.get, self._ids) if found is not None]

    @property
    def active(self) -> GameObject | None:
        """The one selected last."""
        return next(filter(None, map(self._world().by_id.get, reversed(self._ids))), None)

    @property
    def tops(self) -> list[GameObject]:
        """The selected objects that have no selected ancestor, in hierarchy order."""
        return topmost(self.objects)

    def __contains__(self, target: GameObject) -> bool:
        return target._stored is not None and target._stored.id in self._ids

    def __bool__(self) -> bool:
        return self.active is not None

    def set(self, objects: Iterable[GameObject]) -> None:
        """Select these and nothing else."""
        self.set_ids(each.id for each in objects)

    def set_ids(self, ids: Iterable[str]) -> None:
        chosen = dict.fromkeys(ids)
        if list(chosen) != list(self._ids):
            self._ids = chosen
            self.changed.emit()

    def toggle(self, target: GameObject) -> None:
        """Add one object, or take it out."""
        others = [each for each in self._ids if each != target.id]
        self.set_ids(others if target in self else [*others, target.id])

    def clear(self) -> None:
        self.set_ids(())


def topmost(objects: Iterable[GameObject]) -> list[GameObject]:
    """Those of the objects that lie below none of the others, in hierarchy order."""
    chosen = {each._entity: each for each in objects if each}
    if len(chosen) < 2:
        return list(chosen.values())
    entities = next(iter(chosen.values()))._world.entities
    tops, waiting = [], entities.children(0)[::-1]
    while waiting:
        entity = waiting.pop()
        if entity in chosen:
            tops.append(chosen[entity])
        elif entities.first_child[entity]:
            waiting += entities.children(entity)[::-1]
    return tops
