"""Atlases: sprites copied onto shared pages, so that they draw in fewer batches."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Annotated, NamedTuple, Self

import numpy as np
from msgspec import Meta, Struct

from footlight.assets.asset import Asset, Origin, main_asset
from footlight.assets.images import IMAGE_ENDINGS, Pixels, Size
from footlight.assets.importers import Source
from footlight.assets.packing import pack
from footlight.assets.paths import asset_path, is_within
from footlight.assets.schema import checked
from footlight.assets.sheet import Sheet
from footlight.assets.sprite import Region, Sprite
from footlight.assets.texture import Texture
from footlight.assets.texture_settings import Rect, TextureSettings
from footlight.errors import FootlightError
from footlight.files import refuse_newer_format

if TYPE_CHECKING:
    from footlight.assets.database import AssetDatabase

ATLAS_ENDING = ".atlas"
FORMAT = 1
PACKABLE = (*IMAGE_ENDINGS, ".json")


class AtlasSource(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A folder, or a reference to an image, a sheet or one sprite."""

    asset: str | None = None
    path: str | None = None
    folder: str | None = None


class AtlasSettings(Struct, frozen=True):
    """The content of an .atlas file. Each sprite's edge is repeated `padding` pixels outwards."""

    padding: Annotated[int, Meta(ge=0, le=64)] = 2
    max_size: Annotated[int, Meta(ge=16, le=8192)] = 2048
    sources: tuple[AtlasSource, ...] = ()


class _Cell(NamedTuple):
    texture: Texture
    rect: Rect
    x: int
    y: int


class Packing:
    """An atlas's layout. A page's pixels are put together when it is first drawn.

    Sprites that filter differently go on different pages, so that packing changes no picture.
    """

    def __init__(self, sprites: list[Sprite], settings: AtlasSettings) -> None:
        self.sprites: list[Sprite] = []
        self.too_large: list[Sprite] = []
        self.pages: list[Texture] = []
        self.places: dict[str | None, tuple[Texture, int, int]] = {}
        self._padding = settings.padding
        self._cells: dict[Texture, list[_Cell]] = {}
        self._packed_as = {s.texture: (s.texture.source_size, s.texture.settings) for s in sprites}
        alike: dict[str, dict[tuple[Texture, Rect], list[Sprite]]] = {}
        for sprite in sprites:
            texture, x, y, width, height, *_ = sprite.own_region
            if max(width, height) + 2 * settings.padding > settings.max_size:
                self.too_large.append(sprite)
            else:
                self.sprites.append(sprite)
                pictures = alike.setdefault(texture.filter, {})
                pictures.setdefault((texture, (x, y, width, height)), []).append(sprite)
        for pictures in alike.values():
            self._lay_out(pictures, settings.max_size)

    def repaint(self, texture: Texture) -> bool:
        """Show a reloaded image, if the layout still suits it. Says whether it did."""
        if self._packed_as.get(texture) != (texture.source_size, texture.settings):
            return False
        for page, cells in self._cells.items():
            if page.decoded and (own := [cell for cell in cells if cell.texture is texture]):
                pixels = _paint(page.pixels.copy(), own, self._padding)
                page.adopt(Texture.from_pixels(pixels, page.filter))
        return True

    def _lay_out(self, pictures: dict[tuple[Texture, Rect], list[Sprite]], limit: int) -> None:
        padding = self._padding
        places, sizes = pack(
            [(w + 2 * padding, h + 2 * padding) for _, (_, _, w, h) in pictures], limit
        )
        settings = TextureSettings(filter=next(iter(pictures))[0].filter)
        cells: list[list[_Cell]] = [[] for _ in sizes]
        pages = [
            Texture(size, partial(_compose, size, on_page, padding), settings)
            for size, on_page in zip(sizes, cells, strict=True)
        ]
        for ((texture, rect), sprites), (page, x, y) in zip(pictures.items(), places, strict=True):
            cells[page].append(_Cell(texture, rect, x, y))
            for sprite in sprites:
                self.places[sprite.id] = pages[page], x + padding, y + padding
        self.pages += pages
        self._cells.update(zip(pages, cells, strict=True))


class Atlas(Asset):
    """Packs the sprites of some files and folders. They use it with no change to any reference."""

    def __init__(self, settings: AtlasSettings) -> None:
        self.settings = settings
        self._packing: Packing | None = None
        self._files: set[str] | None = None
        self._sheet_images: set[str | None] = set()
        self._folders = [asset_path(s.folder) or s.folder for s in settings.sources if s.folder]

    @classmethod
    def placeholder(cls) -> Self:
        return cls(AtlasSettings())

    @property
    def packing(self) -> Packing:
        """The layout, which is made on first use and again when a source changes."""
        database = self.origin.database if self.origin else None
        if database is None:
            return Packing([], self.settings)
        with database.lock:
            if self._packing is None:
                self._packing = Packing(self._gather(database), self.settings)
                for number, page in enumerate(self._packing.pages, 1):
                    page.origin = Origin(None, None, part_name=f"{self.name}.atlas page {number}")
            return self._packing

    @property
    def memory_bytes(self) -> int:
        pages = self._packing.pages if self._packing else []
        return super().memory_bytes + sum(page.memory_bytes for page in pages if page.decoded)

    def prepare(self) -> None:
        super().prepare()
        for page in self.packing.pages:
            page.prepare()

    def _covers(self, path: str) -> bool:
        """Whether any sprite of a file may be in this atlas."""
        if self._files is None and self.origin and self.origin.database:
            locate = self.origin.database.locate
            targets = (locate({"asset": s.asset, "path": s.path}) for s in self.settings.sources)
            self._files = {target.file.path for target in targets if target}
        return path in (self._files or ()) or any(is_within(path, f) for f in self._folders)

    def _forget(self) -> None:
        """Drop the layout and the pages."""
        self._packing = self._files = None

    def _follow(self, database: AssetDatabase, paths: Iterable[str]) -> bool:
        """Take in changes to some files. Says whether the pages are affected."""
        packing, earlier = self._packing, self._files or set()
        self._files = None
        if packing is None:
            return False
        affected = False
        for path in paths:
            file = database.index.files.get(path)
            main = next(iter(database.live.of_file(file.id or "")), None) if file else None
            if isinstance(main, Texture) and packing.repaint(main):
                affected = True
            elif path in earlier or path in self._sheet_images or self._covers(path):
                self._forget()
                return True
        return affected

    def _gather(self, database: AssetDatabase) -> list[Sprite]:
        named: list[Asset] = []
        in_folders: list[Asset] = []
        for source in self.settings.sources:
            if source.folder is None:
                named.append(database.resolve({"asset": source.asset, "path": source.path}, Asset))
                continue
            if asset_path(source.folder) not in database.index.children:
                reason = f"The folder {source.folder} does not exist."
                database.report(FootlightError(reason, self.path))
            files = database.paths(source.folder, PACKABLE)
            in_folders += [database.resolve({"path": path}, Asset) for path in files]
        # A sheet's image is packed as that sheet's frames, and not whole as well.
        of_sheets = {id(asset.texture) for asset in in_folders if isinstance(asset, Sheet)}
        sprites: dict[str | None, Sprite] = {}
        for asset in named + [asset for asset in in_folders if id(asset) not in of_sheets]:
            found = asset.sprites if isinstance(asset, Texture | Sheet) else [asset]
            sprites.update((s.id, s) for s in found if isinstance(s, Sprite) and not s.missing)
        cut = (asset for asset in named + in_folders if isinstance(asset, Sheet | Sprite))
        self._sheet_images = {asset.texture.path for asset in cut}
        return list(sprites.values())


class Atlases:
    """All the atlases of a project. A sprite that is in several uses the first by path."""

    def __init__(self, database: AssetDatabase) -> None:
        self._database = database
        self._all: list[Atlas] | None = None

    def all(self) -> list[Atlas]:
        """The project's atlases, sorted by path."""
        if self._all is None:
            self._all = self._find()
        return self._all

    def atlas_of(self, sprite: Sprite) -> Atlas | None:
        """The atlas from which a sprite is drawn, if any."""
        path = main_asset(sprite).path or ""
        for atlas in self.all():
            if atlas._covers(path) and sprite.id in atlas.packing.places:
                return atlas
        return None

    def redirect(self, sprite: Sprite, region: Region) -> Region:
        """A sprite's region on its atlas's page, or `region` if it is in no atlas."""
        with self._database.lock:
            if (atlas := self.atlas_of(sprite)) is None:
                return region
            page, x, y = atlas.packing.places[sprite.id]
        return region._replace(texture=page, x=x, y=y)

    def follow(self, paths: set[str]) -> bool:
        """Take in changes on disk. Says whether any sprite's region may be different."""
        affected = False
        if any(path.lower().endswith(ATLAS_ENDING) for path in paths):
            self._all, affected = self._find(), True
        packable = [path for path in paths if path.lower().endswith(PACKABLE)]
        for atlas in self.all() if packable else ():
            affected |= atlas._follow(self._database, packable)
        return affected

    def forget(self, paths: list[str]) -> bool:
        """Free the pages of the atlases that pack any of some files. Says whether there were any.

        They are made again if one of their sprites is drawn.
        """
        covering = [atlas for atlas in self.all() if any(map(atlas._covers, paths))]
        for atlas in covering:
            atlas._forget()
        return bool(covering)

    def _find(self) -> list[Atlas]:
        paths = self._database.paths(endings=(ATLAS_ENDING,))
        return [self._database.resolve({"path": path}, Atlas) for path in paths]


def read_atlas(source: Source) -> Atlas:
    """Import an .atlas file. Nothing is packed until one of its sprites is drawn."""
    data = source.json()
    if isinstance(data, dict):
        refuse_newer_format(data.get("format"), FORMAT, source.path)
    return Atlas(checked(data, AtlasSettings, source.path))


def _compose(size: Size, cells: list[_Cell], padding: int) -> Pixels:
    return _paint(np.zeros(size[::-1], np.uint32), cells, padding)


def _paint(page: Pixels, cells: list[_Cell], padding: int) -> Pixels:
    by_texture: dict[Texture, list[_Cell]] = {}
    for cell in cells:
        by_texture.setdefault(cell.texture, []).append(cell)
    for texture, own in by_texture.items():
        pixels = texture.peek()
        for _, (left, top, width, height), x, y in own:
            # Indices held to the picture repeat its edge into the padding.
            rows = np.arange(-padding, height + padding).clip(0, height - 1) + top
            columns = np.arange(-padding, width + padding).clip(0, width - 1) + left
            block = pixels.take(rows, 0, mode="clip").take(columns, 1, mode="clip")
            page[y : y + len(rows), x : x + len(columns)] = block
    return page
