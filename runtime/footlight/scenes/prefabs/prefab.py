"""The prefab as scripts see it, and the originals that `instantiate` copies."""

from __future__ import annotations

import marshal
from collections.abc import Mapping
from types import MappingProxyType
from typing import Self

from footlight.assets import Asset, Source, revision
from footlight.errors import FootlightError
from footlight.profiling.collector import no_collections
from footlight.scenes.asset import PrefabFile
from footlight.scenes.builder import Builder
from footlight.scenes.format import SceneData, parse_scene
from footlight.scenes.parts import Part, parts_of
from footlight.scenes.prefabs.following import Follower
from footlight.scenes.prefabs.plan import Plan
from footlight.scenes.prefabs.sources import Prefabs
from footlight.world import GameObject, Template, World, destroy_immediate


class Prefab(PrefabFile, Template):
    """A .prefab file: one object and all below it, for `fl.instantiate`."""

    _parts: Mapping[str, Part] = MappingProxyType({})
    _size = 0
    _is_level = False

    @classmethod
    def from_data(cls, data: SceneData, *, is_level: bool = False) -> Self:
        """For an importer: a prefab of records in hierarchy order, with any "parts" in `extra`.

        A level is mostly instantiated once, so a game keeps no original of it until the second.
        """
        refuse_unless_one_top(data)
        prefab = cls()
        prefab.data, prefab._parts, prefab._is_level = data, parts_of(data), is_level
        return prefab

    @property
    def memory_bytes(self) -> int:
        if not (self.data.text or self._size):
            self._size = 2 * len(marshal.dumps(self.data.records))
        return self._size or super().memory_bytes

    def adopt(self, fresh: Self) -> None:
        """Parts that the file has lost stay, since objects still show them until they follow."""
        parts = {**self._parts, **fresh._parts}
        super().adopt(fresh)
        self._parts = parts

    def make_part(self, key: str) -> Asset | None:
        database = self.origin and self.origin.database
        return self._parts[key].make(database) if database and key in self._parts else None

    def _fl_original(self, world: World) -> GameObject:
        shelf = world.service(_Shelf)
        original = shelf.checked.get(self) if shelf.revision == revision() else None
        if not original:
            with no_collections():
                original = shelf.prepare(self)
        return original

    def _fl_one_off(self, world: World) -> GameObject | None:
        if not self._is_level or self in world.service(_Shelf).built:
            return None
        with no_collections():
            return world.service(_Shelf).give_away(self)


def read_prefab(source: Source) -> Prefab:
    """Import a .prefab file."""
    return Prefab.from_data(parse_scene(source.text(), source.path))


def refuse_unless_one_top(scene: SceneData) -> None:
    """Raise unless some records can be a prefab's."""
    tops = sum("parent" not in record for record in scene.records)
    if tops != 1:
        reason = f"A prefab has one top-level object, and this has {tops}."
        raise FootlightError(reason, scene.path)


class _Shelf:
    """Each prefab built once in a world, asleep. Instantiating copies that, and parses nothing."""

    def __init__(self, world: World) -> None:
        self._world = world
        #: What each prefab was last built from, and its original unless that was given away.
        self.built: dict[Prefab, tuple[Plan, GameObject | None]] = {}
        #: The originals that were true to their files at this revision of the assets.
        self.checked: dict[Prefab, GameObject] = {}
        self.revision = revision()

    def prepare(self, prefab: Prefab) -> GameObject:
        prefab.prepare()
        world = self._world
        plan = world.service(Prefabs).plan(prefab)
        built_from, original = self.built.get(prefab, (None, None))
        if plan.problem:
            if built_from is None:
                raise FootlightError(f"{prefab.name} cannot be instantiated. {plan.problem}")
            plan = built_from
        if not (original and built_from and plan.is_like(built_from)):
            destroy_immediate(original)
            builder = Builder(world, prefab.data, isolated=True)
            original = builder.build(plan.records.values(), world.shelf)[0]
            self.built[prefab] = plan, original
            if world.playing:
                world.service(Follower).add_prefab(prefab, plan, builder.objects)
        if self.revision != revision():
            self.revision = revision()
            self.checked.clear()
        self.checked[prefab] = original
        return original

    def give_away(self, prefab: Prefab) -> GameObject:
        """An original that the shelf will not use."""
        original = self.prepare(prefab)
        del self.checked[prefab]
        self.built[prefab] = self.built[prefab][0], None
        return original
