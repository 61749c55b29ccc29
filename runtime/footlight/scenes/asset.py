"""Scene and prefab files as assets."""

from __future__ import annotations

from typing import Self

from footlight.assets import Asset, Source
from footlight.scenes.format import SceneData, parse_scene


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
    """A .scene file. Its `data` has one record for each prefab instance: see `expand_scene`."""


class PrefabFile(_ObjectFile):
    """The records of a .prefab file."""
