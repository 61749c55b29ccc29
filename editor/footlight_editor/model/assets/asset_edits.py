"""Undoable edits of assets: import settings, slices, atlases and data. Each is saved at once."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from footlight.assets import AssetDatabase, Source
from footlight.assets.atlas import FORMAT, PACKABLE, AtlasSettings, AtlasSource
from footlight.assets.meta import META, meta_text, read_meta
from footlight.assets.schema import checked, to_json
from footlight.assets.texture_settings import TextureSettings
from footlight.errors import FootlightError
from footlight.files import parse_json, read_text, write_atomic
from footlight.scenes.data_assets import DataFile, data_text, read_data
from footlight.world import World
from footlight_editor.model.assets import file_steps
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.model.editing.operations import ABSENT, FileOperation, Operation

_UNSET = None


def set_import_settings(context: Context, paths: Iterable[str], label: str, **values: Any) -> None:
    """Set fields of `TextureSettings` on some images, as one undo step."""
    assets = context.project.assets
    ids = [_id_of(assets, path) for path in paths]
    _push_keys(context, label, [_Keys(assets, asset_id, True) for asset_id in ids], values)


def set_atlas(context: Context, path: str, label: str, **values: Any) -> None:
    """Set fields of `AtlasSettings`, as one undo step."""
    assets = context.project.assets
    _push_keys(context, label, [_Keys(assets, _id_of(assets, path), False)], values)


def can_pack(context: Context, path: str) -> bool:
    """Whether a path names something that an atlas can hold."""
    file = context.service(AssetSelection).file_of(path) or ""
    return file in context.project.assets.index.children or file.lower().endswith(PACKABLE)


def pack(context: Context, atlas: str, paths: Iterable[str]) -> None:
    """Add folders, images, sheets and sprites to an atlas, made if need be, as one undo step."""
    assets = context.project.assets
    sources = [_source(assets, path) for path in paths]
    if atlas in assets.index.files:
        earlier = assets.load(atlas).settings.sources
        known = {source.folder or source.asset for source in earlier}
        more = [source for source in sources if (source.folder or source.asset) not in known]
        set_atlas(context, atlas, "Add to Atlas", sources=(*earlier, *more))
    else:
        text = to_json({"format": FORMAT, **_plain(AtlasSettings(sources=tuple(sources)))})
        file_steps.create(context, "Pack Atlas", atlas, text)


def _source(assets: AssetDatabase, path: str) -> AtlasSource:
    if path in assets.index.children:
        return AtlasSource(folder=path)
    if path in assets.index.files:
        return AtlasSource(**assets.reference_to(path))
    return AtlasSource(**assets.load(path).reference())


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def _id_of(assets: AssetDatabase, path: str) -> str:
    if (asset_id := assets.reference_to(path).get("asset")) is None:
        raise FootlightError("There is no such asset.", path)
    return asset_id


def path_of(assets: AssetDatabase, asset_id: str) -> str:
    """Where the asset of an undo step is now."""
    if asset_id not in assets.index.by_id:
        raise FootlightError("The asset of this edit is gone.")
    return assets.index.by_id[asset_id].path


@dataclass
class _Keys:
    """The keys of an image's .meta, or of an atlas. It goes by id, so a rename does not matter."""

    assets: AssetDatabase
    id: str
    in_meta: bool

    @property
    def path(self) -> str:
        return path_of(self.assets, self.id) + (META if self.in_meta else "")

    def read(self) -> dict[str, Any]:
        file = self.assets.file_of(self.path)
        if self.in_meta:
            return read_meta(file, self.path) if file.exists() else {}
        return checked(parse_json(read_text(file, self.path), self.path), dict[str, Any], self.path)

    def write(self, values: Mapping[str, Any]) -> None:
        """Only these keys change, so what someone else has put in the file since then stays."""
        data = self.read() | dict(values)
        data = {key: data[key] for key in data if values.get(key, key) is not _UNSET}
        checked(data, TextureSettings if self.in_meta else AtlasSettings, self.path)
        path = self.path.removesuffix(META)
        text = meta_text(self.id, path, data) if self.in_meta else to_json(data)
        write_atomic(self.assets.file_of(self.path), text, self.path)


@dataclass
class _SetKeys:
    label: str
    before: list[tuple[_Keys, dict[str, Any]]]
    after: list[tuple[_Keys, dict[str, Any]]]

    def apply(self) -> None:
        _write_all(self.after, self.before)

    def revert(self) -> None:
        _write_all(self.before, self.after)


def _push_keys(context: Context, label: str, files: list[_Keys], values: dict[str, Any]) -> None:
    after = _plain(values)
    if None in after.values():
        raise FootlightError("A setting needs a finite value.")
    found = [(file, file.read()) for file in files]
    before = [(file, {key: data.get(key, _UNSET) for key in after}) for file, data in found]
    if before := [(file, old) for file, old in before if old != after]:
        context.document.push(_SetKeys(label, before, [(file, after) for file, _ in before]))


def _write_all(
    wanted: list[tuple[_Keys, dict[str, Any]]], otherwise: list[tuple[_Keys, dict[str, Any]]]
) -> None:
    written: list[str] = []
    try:
        for file, values in wanted:
            file.write(values)
            written.append(file.path)
    except FootlightError:
        for file, values in otherwise[: len(written)]:
            file.write(values)
        raise
    finally:
        wanted[0][0].assets.refresh(written, own=True)


def read_data_file(assets: AssetDatabase, path: str) -> DataFile:
    """A file as it is on disk. The database would give the last version that could be read."""
    return read_data(Source(assets.file_of(path), path, {}, assets))


@dataclass(frozen=True)
class SetValues(FileOperation):
    """Sets some fields of a data asset. ABSENT removes one.

    Unlike most changes to files it has a `slot`, so undoing a drag writes the file only once.
    """

    asset_id: str
    values: dict[str, Any]

    @property
    def slot(self) -> Hashable:
        return self.asset_id, *self.values

    def apply(self, world: World) -> Operation:
        path = path_of(world.assets, self.asset_id)
        file = read_data_file(world.assets, path)
        old = {name: file.values.get(name, ABSENT) for name in self.values}
        values = {name: v for name, v in (file.values | self.values).items() if v is not ABSENT}
        world.assets.write(path, data_text(file.type_name, values, file.extra))
        return replace(self, values=old)
