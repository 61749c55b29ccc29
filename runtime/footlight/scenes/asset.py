"""Scene and prefab files as assets."""

from __future__ import annotations

from collections.abc import Iterable

from footlight.assets import AssetDatabase, Source
from footlight.assets.references import ParsedAsset
from footlight.scenes.format import Record, SceneData, parse_scene


class _ObjectFile(ParsedAsset):
    data = SceneData()

    @property
    def parsed(self) -> list[Record]:
        return self.data.records

    @property
    def memory_bytes(self) -> int:
        return 8 * len(self.data.text)


class SceneAsset(_ObjectFile):
    """A .scene file. Its `data` has one record for each prefab instance: see `expand_scene`."""


class PrefabFile(_ObjectFile):
    """The records of a .prefab file, or of one that is imported as a prefab."""


def read_scene(source: Source) -> SceneAsset:
    """Import a .scene file."""
    asset = SceneAsset()
    asset.data = parse_scene(source.text(), source.path)
    return asset


def may_be_prefabs(database: AssetDatabase, paths: Iterable[str]) -> bool:
    """Whether any of some files has an ending that is imported as a prefab."""
    endings = {path[path.rfind(".") :] for path in paths}
    importers = (each for ending in endings for each in database.importers_for(ending))
    return any(issubclass(importer.kind, PrefabFile) for importer in importers)
