"""From the records of a file to a world's objects."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from footlight import fields
from footlight.assets import Asset
from footlight.log import Entry, Level
from footlight.scenes.copies import targets_in
from footlight.scenes.format import OBJECT_KEYS, Record, SceneData
from footlight.scenes.links import Waiting, WorldLinks, stored_of
from footlight.scenes.script_data import ScriptData
from footlight.scripting import ScriptLibrary
from footlight.world import Component, GameObject, Transform, World
from footlight.world.component import Stored
from footlight.world.entities import POSE_WIDTH, ROOT

_MOST_PROBLEMS = 100
_TRANSFORM = Transform.type_name
_POSE_OFFSETS = {"local_position": 0, "local_rotation": 2, "local_scale": 3}


class _RememberingLinks(WorldLinks):
    """Looks each asset up once, however many objects show it."""

    def __init__(self, world: World, objects: Mapping[str, GameObject]) -> None:
        super().__init__(world, objects)
        self._assets: dict[tuple[Any, ...], Asset] = {}

    def decode(self, data: Any, cls: type) -> Any:
        try:
            return self._assets[cls, *data.items()]
        except (AttributeError, KeyError, TypeError):
            pass  # It is new, or is no reference, which the base class puts into words.
        found = super().decode(data, cls)
        if isinstance(found, Asset):
            self._assets[cls, *data.items()] = found
        return found


class Builder:
    """Builds objects in three steps, so that all exist and are linked before any script wakes.

    Whatever cannot be resolved is logged and kept as data. With `isolated`, references are looked
    up among the built objects alone, and their ids are not taken: a prefab or an added scene may
    be built many times.
    """

    def __init__(
        self, world: World, source: SceneData | None = None, *, isolated: bool = False
    ) -> None:
        self.world = world
        self.objects: dict[str, GameObject] = {}
        self._source = source
        self._isolated = isolated
        self._library = world.service(ScriptLibrary)
        known = self.objects if isolated else ChainMap(self.objects, world.by_id)
        self._links = _RememberingLinks(world, known)
        self._unlinked: list[tuple[Component, Record]] = []
        #: Those that wait to be woken, by execution order.
        self._lively: dict[int, list[Component]] = {}
        #: Searching an object again for each repeat would take quadratic time.
        self._repeated: set[tuple[GameObject, type]] = set()
        self._problems = 0

    def build(self, records: Iterable[Record], parent: int = ROOT) -> list[GameObject]:
        """All three steps. Returns the objects in the order of their records."""
        made = [self.add_object(record, parent) for record in records]
        self.link()
        self.wake()
        return made

    def add_object(self, record: Record, parent: int = ROOT) -> GameObject:
        """Make an object and its components. `parent` is for a record that names none."""
        world, entities = self.world, self.world.entities
        orphan = False
        if "parent" in record:
            above = self._links.objects.get(record["parent"])
            if above is None:
                orphan = True
                self._report(record["id"], f"The parent of {record.get('name')} is missing.")
            else:
                parent = above._entity
        name, active = record.get("name", "GameObject"), record.get("active", True)
        entity = entities.create(name, parent, active, world.active_scene)
        if "tag" in record:
            entities.tags[entity] = record["tag"]
        if "layer" in record:
            entities.layer[entity] = record["layer"]
        owner = self.objects[record["id"]] = object.__new__(GameObject)._adopt(world, entity)
        stored = None
        if not self._isolated and world.by_id.setdefault(record["id"], owner) is owner:
            stored = owner._stored = _stored_for(record, orphan)
        bare = True
        for component in record.get("components", ()):
            if bare and component["$type"] == _TRANSFORM:
                bare = False
                self._place(owner, component)
            else:
                self.add_component(owner, component)
        if stored:
            stored.bare = bare
        return owner

    def add_component(self, owner: GameObject, record: Record) -> Component:
        """Add a component, which gets its field values in `link`."""
        cls, name = self._library.find(record["$type"]), record["$type"]
        component: Component | None = None
        if cls is None or not issubclass(cls, Component):
            if self.world.playing:
                self._report(owner, f"{owner.name} has a {name}, but no such script is loaded.")
        elif not cls.allow_multiple and (
            (owner, cls) in self._repeated or owner.get_component(cls) is not None
        ):
            self._repeated.add((owner, cls))
            self._report(owner, f"{owner.name} has more than one {name}. The first is used.")
        elif self.world.playing or cls._fl_previewed or not cls._fl_lively:
            try:
                component = cls._fl_create(owner, {})
            except Exception as error:
                self.world.log.exception(error, f"making the {name} of {owner.name}")
            else:
                stored_of(component).id = record.get("$id")
                self._unlinked.append((component, record))
        if component is None:
            component = ScriptData(owner, record)
        owner._attach(component)
        return component

    def link(self) -> None:
        """Give the components their field values, now that all they can refer to exists."""
        for _ in self.link_in_steps():
            pass

    def link_in_steps(self) -> Iterator[int]:
        """`link`, a component at a step. Yields how many are left."""
        unlinked, self._unlinked = self._unlinked[::-1], []
        while unlinked:
            component, record = unlinked.pop()
            self.fill(component, record)
            if component._fl_lively:
                self._lively.setdefault(component._fl_order(), []).append(component)
            yield len(unlinked)

    def wake(self) -> None:
        """Call `awake` and `on_enable`."""
        lively, self._lively = self._lively, {}
        for order in sorted(lively):
            for component in lively[order]:
                component._fl_sync()

    def fill(self, component: Component, data: Record) -> None:
        """Set the fields that `data` gives, and keep what does not fit."""
        saved = fields.schema(type(component)).saved
        stored = stored_of(component)
        for key, value in data.items():
            field = saved.get(key)
            if field is None:
                if key in ("$type", "$id"):
                    continue
                if key == "enabled" and type(value) is bool and hasattr(component, key):
                    setattr(component, key, value)
                    stored.kept.pop(key, None)
                    continue
                field = next((each for each in saved.values() if each.key_in(data) == key), None)
                if field is None:
                    stored.kept[key] = value
                    continue
            problem, level = self._set(component, field, value)
            if problem and not self.world.playing:
                stored.kept[field.name] = value
                if not self._isolated:
                    self.world.service(Waiting).add(component, targets_in(value))
            elif stored.kept:
                stored.kept.pop(field.name, None)
            if problem:
                owner = component.game_object
                self._report(
                    owner, f"{component.type_name}.{key} of {owner.name}: {problem}", level
                )

    def _set(self, component: Component, field: fields.Field, data: Any) -> tuple[str, Level]:
        """Set one field. Returns what went wrong, if anything, and how badly."""
        missing = self._links.missing
        missing.clear()
        try:
            setattr(component, field.name, field.kind.decode(data, self._links))
        except Exception as error:
            return str(error) or type(error).__name__, "error"
        return missing[0] if missing else "", "warning"

    def _place(self, owner: GameObject, record: Record) -> None:
        """Write a plain pose straight to its row, with no Transform object."""
        cells, start = self.world.entities.pose_cells, owner._entity * POSE_WIDTH
        for key, value in record.items():
            offset = _POSE_OFFSETS.get(key)
            if offset == 2 and type(value) is float:
                cells[start + offset] = value
            elif offset in (0, 3) and _is_float_pair(value):
                cells[start + offset], cells[start + offset + 1] = value
            elif key != "$type":
                stored_of(owner.transform).id = record.get("$id")
                self.fill(owner.transform, record)
                return

    def _report(self, about: GameObject | str, text: str, level: Level = "error") -> None:
        """Log a problem of the file. Records that come from no file were reported when it did."""
        self._problems += 1
        if self._source is None or self._problems > _MOST_PROBLEMS:
            return
        ids = (key for key, owner in reversed(self.objects.items()) if owner is about)
        object_id = about if isinstance(about, str) else next(ids, None)
        line = self._source.line_of(object_id)
        if prefab := self._source.prefab_of(str(object_id)):
            text += f" Unless it is overridden here, this comes from {prefab}."
        if self._problems == _MOST_PROBLEMS:
            text += " Further problems of this file are not listed."
        self.world.log.add(Entry(level, text, self._source.path, line))


def _stored_for(record: Record, orphan: bool) -> Stored:
    stored = Stored(record["id"])
    if not record.keys() <= OBJECT_KEYS.keys():
        stored.kept = {key: record[key] for key in record if key not in OBJECT_KEYS}
    if orphan:
        stored.kept["parent"] = record["parent"]
    return stored


def _is_float_pair(value: Any) -> bool:
    return type(value) is list and len(value) == 2 and type(value[0]) is type(value[1]) is float
