"""Scene and prefab files as assets."""

from __future__ import annotations

from typing import Self

from footlight.assets import Asset, Source
from footlight.errors import FootlightError
from footlight.scenes.builder import Builder
from footlight.scenes.format import SceneData, parse_scene
from footlight.world import GameObject, Template, World, destroy_immediate


class _ObjectFile(Asset):
    data = SceneData()

    @classmethod
    def read(cls, source: Source) -> Self:
        asset = cls()
        asset.data = parse_scene(source.text(), source.path)
        return asset

    @property
    def memory_bytes(self) -> int:
        return 8 * len(self.data.text)


class SceneAsset(_ObjectFile):
    """A .scene file."""


class Prefab(_ObjectFile, Template):
    """A .prefab file: one object and all below it, for `fl.instantiate`."""

    @classmethod
    def read(cls, source: Source) -> Self:
        prefab = super().read(source)
        tops = sum("parent" not in record for record in prefab.data.records)
        if tops != 1:
            reason = f"A prefab has one top-level object, and this has {tops}."
            raise FootlightError(reason, source.path)
        return prefab

    def _fl_original(self, world: World) -> GameObject:
        shelf = world.service(_Shelf)
        data, original = shelf.get(self, (None, None))
        if data is not self.data or not original:
            self.prepare()
            destroy_immediate(original)
            builder = Builder(world, self.data, isolated=True)
            original = builder.build(self.data.records, world.shelf)[0]
            shelf[self] = self.data, original
        return original


class _Shelf(dict[Prefab, tuple[SceneData, GameObject]]):
    """Each prefab built once in a world, asleep. Instantiating copies that, and parses nothing."""

    def __init__(self, world: World) -> None:
        super().__init__()
