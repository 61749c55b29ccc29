"""Finding what a script did to the edit world, and taking it back.

The world's state is arrays, so copying and comparing all of it is quicker than watching each way
in which a script can change it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from footlight import fields
from footlight.errors import FootlightError
from footlight.scenes import WorldLinks, component_record, field_data, tree_records
from footlight.world import Component, GameObject, Table, World
from footlight.world.entities import ACTIVE_SELF, ALIVE, ROOT
from footlight_editor.model.editing import operations as ops
from footlight_editor.model.editing.edits import Edit
from footlight_editor.model.editing.poses import POSE_COLUMNS

_COLUMNS = ("generation", "flags", "layer", "parent", "next", "first_child")


class _TableCopy:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.arrays = {
            name: each[: table.count].copy() for name, each in vars(table.arrays).items()
        }
        self.palettes = {name: list(each.values) for name, each in table.palettes.items()}

    def old_values(self) -> Iterator[tuple[int, str, Any]]:
        """The entity, the name and the former value of each field that differs now."""
        table, entities = self.table, self.arrays["entity"]
        now = {name: each[: table.count] for name, each in vars(table.arrays).items()}
        in_place = _same(entities, now["entity"])
        for name, old in self.arrays.items():
            values = self.palettes.get(name)
            if values is not None and values != table.palettes[name].values[: len(values)]:
                indices = table.palettes[name].indices
                old = np.array([indices.get(value, -1) for value in values], np.int32)[old]
            if name == "entity" or (in_place and _same(old, now[name])):
                continue
            rows = table.rows[entities]
            differs = (old != now[name][rows]).reshape(len(rows), -1).any(axis=1)
            for row in np.flatnonzero(differs & (rows != 0)):
                value = self.arrays[name][row].tolist()
                yield int(entities[row]), name, value if values is None else values[value]


class WorldChanges:
    """Make one before the script runs, and call `take_back` after it.

    It does not see old objects being destroyed: whoever runs the script must put that off.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        entities = self._entities = world.entities
        count = self._count = entities.count
        self._version = entities.version
        self._old = {name: getattr(entities.arrays, name)[:count].copy() for name in _COLUMNS}
        self._poses = entities.poses[:count].copy()
        self._labels = {"name": entities.names[:count], "tag": entities.tags[:count]}
        self._tables = [_TableCopy(table) for table in world.tables.values()]
        self._removed: list[ops.InsertComponent] = []
        self._journal: list[tuple[Any, str, Any]] = []
        world.journal = self._journal
        self.problem: FootlightError | None = None
        """Set by `take_back` if files cannot hold something that the script made."""

    def is_old(self, entity: int) -> bool:
        return (
            entity < self._count
            and bool(self._old["flags"][entity] & ALIVE)
            and self._old["generation"][entity] == self._entities.generation[entity]
        )

    def note_removal(self, component: Component) -> None:
        """Call it just before a component is destroyed."""
        owner = component.game_object
        if component._fl_stored is not None and self.is_old(owner._entity):
            self._removed.append(self._insertion(component))

    def take_back(self) -> list[ops.Operation]:
        """Put the world as it was. Returns the operations that do it all again."""
        self._world.journal = None
        moves, others = Edit(self._world), Edit(self._world)
        reshaped = self._entities.version != self._version
        added: list[Component] = []
        tops: list[GameObject] = []
        if reshaped:
            self._move_back(moves)
            added, tops = self._added_components(), self._new_tops()
        # All are recorded before any is removed, since they may refer to each other.
        components = [self._insertion(each) for each in added]
        trees = [self._recorded(tree_records, self._world, [top]) for top in tops]
        for component in added:
            self._world.reaper.remove_now(component)
        for insertion in reversed(self._removed):
            others.apply(insertion)
        self._restore_properties(others)
        self._restore_fields(others)
        insertions = []
        for top, tree in zip(tops, trees, strict=True):
            following = ops.next_sibling(top)
            insertions.append(ops.Insert(top.id, tree, following.id if following else None))
            self._world.reaper.remove_now(top)
        return [*insertions[::-1], *moves.inverses[::-1], *others.inverses[::-1], *components]

    def _recorded(self, record: Any, *arguments: Any) -> Any:
        try:
            return record(*arguments)
        except (AttributeError, TypeError, ValueError) as error:
            self.problem = FootlightError(f"The scene cannot hold what it made. {error}")
            return None

    def _insertion(self, component: Component) -> ops.InsertComponent:
        record = self._recorded(component_record, component)
        return ops.InsertComponent(component.game_object.id, record, ops.place_of(component))

    def _changed_rows(self, old: Any, now: Any) -> list[int]:
        now = now[: self._count]
        if _same(old, now):
            return []
        rows = np.flatnonzero((old != now).reshape(self._count, -1).any(axis=1)).tolist()
        return [row for row in rows if self._in_scene(row)]

    def _in_scene(self, entity: int) -> bool:
        """Whether it is an old object, and not one of the prefabs' originals."""
        return self.is_old(entity) and self._world.shelf not in self._entities.ancestry(entity)

    def _added_components(self) -> list[Component]:
        # Whatever came from a record has `_fl_stored`.
        owners = filter(None, self._entities.objects[: self._count])
        fresh = [each for owner in owners for each in owner._components if each._fl_stored is None]
        return [each for each in fresh if self._in_scene(each.game_object._entity)]

    def _new_tops(self) -> list[GameObject]:
        arrays, count = self._entities.arrays, self._count
        old = np.zeros(self._entities.count, bool)
        old[:count] = (self._old["flags"] & ALIVE != 0) & (
            self._old["generation"] == arrays.generation[:count]
        )
        rows = np.flatnonzero((arrays.flags[: len(old)] & ALIVE != 0) & ~old).tolist()
        parents = self._entities.parent
        tops = (row for row in rows if parents[row] == ROOT or self._in_scene(parents[row]))
        return list(map(self._world.object, tops))

    def _move_back(self, edit: Edit) -> None:
        old, arrays = self._old, self._entities.arrays
        moved = self._changed_rows(old["parent"], arrays.parent)
        moved += self._changed_rows(old["next"], arrays.next)
        # From the top down, so that nothing is ever put below itself.
        for parent in sorted({int(old["parent"][row]) for row in moved}, key=self._old_depth):
            children, child = [], int(old["first_child"][parent])
            while child:
                children.append(child)
                child = int(old["next"][child])
            self._reorder(edit, parent, children)

    def _old_depth(self, entity: int) -> int:
        depth = 0
        while entity:
            entity, depth = self._old["parent"][entity], depth + 1
        return depth

    def _reorder(self, edit: Edit, parent: int, children: list[int]) -> None:
        entities, own, wanted = self._entities, set(children), ROOT

        def id_of(entity: int) -> str | None:
            return self._world.object(entity).id if entity else None

        for child in reversed(children):
            following = entities.next[child]
            while following and following not in own:
                following = entities.next[following]
            if entities.parent[child] != parent or following != wanted:
                edit.apply(ops.Move(self._world.object(child).id, id_of(parent), id_of(wanted)))
            wanted = child

    def _restore_properties(self, edit: Edit) -> None:
        entities, at = self._entities, self._world.object
        for name, now in (("name", entities.names), ("tag", entities.tags)):
            old = self._labels[name]
            if old != now[: self._count]:
                for row, (then, text) in enumerate(zip(old, now, strict=False)):
                    if then != text and self._in_scene(row):
                        edit.set(at(row), name, then)
        for row in self._changed_rows(self._old["layer"], entities.arrays.layer):
            edit.set(at(row), "layer", int(self._old["layer"][row]))
        for row in self._changed_rows(self._old["flags"], entities.arrays.flags):
            edit.set(at(row), "active", bool(self._old["flags"][row] & ACTIVE_SELF))

    def _restore_fields(self, edit: Edit) -> None:
        for row in self._changed_rows(self._poses, self._entities.poses):
            for name, cells in POSE_COLUMNS.items():
                value = self._poses[row, cells].squeeze().tolist()
                self._restore(edit, self._world.object(row).transform, name, value)
        earliest = {(component, name): value for component, name, value in self._journal[::-1]}
        for (part, name), value in earliest.items():
            if part and self._in_scene(part.game_object._entity):
                self._restore(edit, part, name, value)
        for copy in self._tables:
            for entity, name, value in list(copy.old_values()):
                if self._in_scene(entity):
                    component: Any = self._world.object(entity).get_component(copy.table.cls)
                    self._restore(edit, component, name, value)

    def _restore(self, edit: Edit, component: Component, name: str, value: Any) -> None:
        field = fields.schema(type(component)).all.get(name)
        if field is not None and not field.saved:
            setattr(component, name, value)
            return
        stored = component._fl_stored
        if stored is not None and name in stored.kept:
            kept = stored.kept.pop(name)  # The file's own data, which the field could not take.
        else:
            kept = value if field is None else field.kind.encode(value, WorldLinks(self._world))
        if self._recorded(field_data, component, name) != kept or self.problem:
            edit.apply(ops.SetFields(component.game_object.id, ops.key_of(component), {name: kept}))


def _same(old: Any, now: Any) -> bool:
    """Bit for bit, so that NaN equals itself."""
    return old.shape == now.shape and np.array_equal(old.view(np.uint8), now.view(np.uint8))
