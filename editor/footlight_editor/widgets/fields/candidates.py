"""What a reference field can point to, and what it points to now."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from PySide6.QtCore import QMimeData

from footlight.assets import Asset, Sheet, Sprite, Texture
from footlight.assets.live import Request
from footlight.errors import FootlightError
from footlight.scenes import Prefab, WorldLinks
from footlight.scenes.data_assets import DataAsset, DataFile
from footlight.world import Component, GameObject
from footlight_editor.model.assets.asset_drags import object_ids_in, references_in
from footlight_editor.model.context import Context
from footlight_editor.widgets.fields.picker import Choice, matches
from footlight_editor.widgets.icons import COMPONENT_ICONS
from footlight_editor.widgets.thumbnails import Thumbnails

_ICONS = {
    Sprite: "image",
    Texture: "image",
    Prefab: "cube",
    DataAsset: "database",
    Asset: "file",
    GameObject: "cube-outline",
}


class Described(NamedTuple):
    """`path` is set for an asset of the project, and `owner` for something in the scene."""

    title: str
    detail: str = ""
    missing: bool = False
    path: str | None = None
    owner: GameObject | None = None


def icon_for(cls: type) -> str:
    other = COMPONENT_ICONS.get(getattr(cls, "type_name", ""), "puzzle")
    return next((name for base, name in _ICONS.items() if issubclass(cls, base)), other)


class Candidates:
    """The objects, components or assets of one class. Without `in_scene`, only assets."""

    def __init__(self, context: Context, cls: type[Any], in_scene: bool) -> None:
        self._context = context
        self._cls = cls
        self._assets = context.project.assets
        self._in_scene = in_scene and not issubclass(cls, Asset)

    def describe(self, data: dict[str, str]) -> Described:
        links = WorldLinks(self._context.document.world)
        if "live" in data:
            return Described(f"{self._cls.__name__} made in code")
        if issubclass(self._cls, Asset):
            asset = self._assets.resolve(data, self._file_class)
            path = asset.path or data.get("path")
            if asset.missing:
                reason = asset.origin.error.reason if asset.origin and asset.origin.error else ""
                return Described(f"Missing: {asset.name}", f"{path or ''}\n{reason}".strip(), True)
            if not self._is_of_class(asset):
                return Described(f"Wrong type: {asset.name}", path or "", True, path)
            return Described(asset.name, path or "", False, path)
        target = links.decode(data, self._cls)
        if target is None:
            return Described("Missing", " ".join(links.missing), True)
        owner = target.game_object
        kind = "" if target is owner else f" ({target.type_name.rpartition('.')[2]})"
        return Described(owner.name + kind, owner=owner)

    def dropped(self, mime: QMimeData) -> list[dict[str, str]]:
        """The references that fit among those of a drag."""
        if issubclass(self._cls, Asset):
            found = (
                self._asset(each.get("asset"), each.get("path")) for each in references_in(mime)
            )
            return [asset.reference() or {} for asset in found if asset is not None]
        world = self._context.document.world
        owners = filter(None, map(world.by_id.get, object_ids_in(mime) if self._in_scene else ()))
        firsts = (next(self._parts_of(owner), None) for owner in owners)
        return [WorldLinks(world).encode(each) for each in firsts if each is not None]

    def find(self, search: str) -> Iterator[Choice]:
        """Choices whose values are functions that give the reference."""
        words = search.casefold().split()
        if matches("None", words):
            yield Choice("None", lambda: None, "cancel")
        if issubclass(self._cls, Asset):
            yield from self._find_assets(words)
        elif self._in_scene:
            yield from self._find_objects(words)

    @property
    def _file_class(self) -> type[Asset]:
        return DataFile if issubclass(self._cls, DataAsset) else self._cls

    def _is_of_class(self, asset: Asset) -> bool:
        if isinstance(asset, DataFile) and issubclass(self._cls, DataAsset):
            found = self._context.document.scripts.find(asset.type_name)
            return found is not None and issubclass(found, self._cls)
        return isinstance(asset, self._cls)

    def _fetch(self, asset_id: str | None, path: str | None, cls: type[Asset]) -> Asset | None:
        """Unlike `resolve`, this does not report a misfit as a problem of the project."""
        try:
            return self._assets.live.fetch(Request(asset_id, path, cls))
        except FootlightError:
            return None

    def _asset(self, asset_id: str | None, path: str | None) -> Asset | None:
        asset = self._fetch(asset_id, path, self._file_class)
        return asset if asset is not None and self._is_of_class(asset) else None

    def _find_assets(self, words: list[str]) -> Iterator[Choice]:
        sprites = issubclass(Sprite, self._cls)
        for sprite in (Sprite.square(), Sprite.circle()) if sprites else ():
            if matches(sprite.name, words):
                yield Choice(sprite.name, sprite.reference, f"{sprite.name}", "built in")
        thumbnails = self._context.service(Thumbnails)
        for path in self._paths(sprites):
            if matches(path.removeprefix("assets/"), words) and (asset := self._asset(None, path)):
                place = PurePosixPath(path.rpartition("#")[0]) if "#" in path else None
                detail = str(place or PurePosixPath(path).parent)
                picture = partial(thumbnails.image, path)
                yield Choice(asset.name, asset.reference, icon_for(self._cls), detail, picture)

    def _paths(self, sprites: bool) -> Iterator[str]:
        """The files, and the sprites inside files, that may fit. It opens only sheets."""
        wanted, files = self._file_class, self._assets.index.files
        for path in self._assets.paths():
            kinds = [importer.kind for importer in self._assets.importers_for(path)]
            related = any(issubclass(kind, wanted) or issubclass(wanted, kind) for kind in kinds)
            if related or (sprites and Texture in kinds):
                yield path
            sliced = Texture in kinds and path in files and files[path].meta.get("sprites")
            if sprites and (sliced or Sheet in kinds):
                whole = self._fetch(None, path, Texture if sliced else Sheet)
                names = whole.part_names().values() if whole else ()
                yield from (f"{path}#{name}" for name in names)

    def _parts_of(self, owner: GameObject) -> Iterator[GameObject | Component]:
        if self._cls is GameObject:
            return iter([owner])
        return (each for each in owner.get_components(Component) if each._fl_counts_as(self._cls))

    def _find_objects(self, words: list[str]) -> Iterator[Choice]:
        world = self._context.document.world
        names, parents = world.entities.names, world.entities.parent
        for entity in world.entities.subtree(0)[1:]:
            if matches(names[entity], words):
                for count, part in enumerate(self._parts_of(world.object(entity)), 1):
                    title = names[entity] if count == 1 else f"{names[entity]} #{count}"
                    encode = partial(WorldLinks(world).encode, part)
                    yield Choice(title, encode, icon_for(self._cls), names[parents[entity]])
