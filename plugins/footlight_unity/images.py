"""Textures and their sprites."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from footlight.sdk import IMAGE_ENDINGS, FootlightError, measure_image
from footlight_unity import pictures
from footlight_unity.fields import BUILT_IN_GUIDS, Fields, Reference, is_nothing
from footlight_unity.output import Content
from footlight_unity.pictures import Box
from footlight_unity.source import SourceAsset

if TYPE_CHECKING:
    from footlight_unity.assets import Assets

_CONVERTED = (".bmp", ".gif", ".tga", ".tif", ".tiff")
_PHOTOSHOP = (".psd", ".psb")
SOURCE_IMAGE_ENDINGS = (*IMAGE_ENDINGS, *_CONVERTED, *_PHOTOSHOP, ".exr", ".hdr", ".aseprite")
#: The file id with which a reference means a whole image, and none of its sprites.
TEXTURE_ID = "2800000"

_PIVOTS = (
    *((0.5, 0.5), (0.0, 1.0), (0.5, 1.0), (1.0, 1.0), (0.0, 0.5)),
    *((1.0, 0.5), (0.0, 0.0), (0.5, 0.0), (1.0, 0.0)),
)
_SLICED, _POLYGON = 2, 3
_POLYGON_SIDE = 256
_FIRST_SPRITE_ID = 21300000
_STAND_IN_SIDE, _LARGEST_STAND_IN = 64, 8192


class Piece(NamedTuple):
    """A sprite. `rect` is from the top left, and `outlines` are in pixels from its centre."""

    reference: Reference
    name: str
    rect: Box
    pivot: tuple[float, ...] = (0.5, 0.5)
    border: Box = (0, 0, 0, 0)
    outlines: tuple[list[tuple[float, ...]], ...] = ()


@dataclass
class Image:
    """A texture as the project gets it."""

    whole: Piece
    content: Content
    settings: dict[str, Any]
    pieces: dict[str, Piece] = field(default_factory=dict)
    packing_tag: str = ""


class Images:
    """Brings in each image once. One that cannot be had gets a stand-in of its own."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        #: By the id that it has in the project.
        self.brought: dict[str, Image] = {}
        self.stand_ins: set[str] = set()
        self._fileless: dict[tuple[str, str], Reference] = {}

    def is_built_in(self, guid: str, file_id: str) -> bool:
        """Whether a reference is to a sprite that comes with Unity, and that we draw."""
        return _built_in(guid, file_id) is not None

    def sprite(
        self, asker: Fields, guid: str, file_id: str, whole: bool = False
    ) -> Reference | None:
        """One sprite of an image, or with `whole` all of it."""
        if self.is_built_in(guid, file_id):
            return self._without_file(guid, file_id)
        asset = self._assets.source.find(guid)
        if asset is None or asset.ending not in SOURCE_IMAGE_ENDINGS:
            what = f"{asset.path} is no image" if asset else f"The image {guid} is not there"
            asker.lost(f"{what}, so a stand-in of {_STAND_IN_SIDE} pixels shows.")
            return self._without_file(guid, file_id)
        self.whole(asset)
        image = self.brought[guid]
        if whole or not image.pieces:
            return image.whole.reference
        if file_id not in image.pieces:
            asker.lost(f"{asset.path} no longer has the sprite {file_id}, so none shows.")
            return None
        return image.pieces[file_id].reference

    def find(self, reference: Reference) -> tuple[Image, Piece]:
        """What a reference that was made here stands for."""
        image_id, _, key = reference["asset"].partition("/")
        image = self.brought[image_id]
        return image, image.pieces.get(key, image.whole)

    def whole(self, asset: SourceAsset) -> Reference:
        """Bring in an image."""
        if asset.guid not in self.brought:
            self.brought[asset.guid] = image = self._read(asset)
            self._assets.output.add(asset.guid, image.content, image.settings)
        return self.brought[asset.guid].whole.reference

    def _without_file(self, guid: str, file_id: str) -> Reference:
        key = guid, file_id if guid in BUILT_IN_GUIDS else ""
        if key not in self._fileless:
            content: Content
            if drawn := _built_in(*key):
                name, side, border, _ = drawn
                path, content = f"Built-in/{name}.svg", drawn.svg
                density = 200.0 if guid in BUILT_IN_GUIDS else float(side)
            else:
                name, side, border, density = "".join(key), _STAND_IN_SIDE, 0, 100.0
                path, content = f"Stand-ins/{name}.png", pictures.stand_in(side, side)
            edges = border, border, border, border
            settings = {"filter": "linear", "pixels_per_unit": density, "border": edges}
            reference = self._fileless[key] = self._assets.generate(path, path, content, settings)
            self.stand_ins.add(reference["asset"])
            piece = Piece(reference, name, (0, 0, side, side), border=edges)
            self.brought[reference["asset"]] = Image(piece, content, settings)
        return self._fileless[key]

    def _read(self, asset: SourceAsset) -> Image:
        try:
            meta = self._assets.fields_of(asset, asset.importer)
        except FootlightError as error:
            meta = self._assets.fields_of(asset, {})
            meta.lost(f"Its import settings cannot be read. {error}")
        mode = meta.integer("spriteMode")
        entries = meta.items("spriteSheet.sprites") if mode == _SLICED else []
        content, size = _picture(asset, meta) or self._stand_in(asset, meta, entries)
        kept = asset.ending in IMAGE_ENDINGS and (content is asset.file or asset.ending != ".svg")
        density = meta.within("spritePixelsToUnits", 100, least=0.001)
        if mode == _POLYGON and (outlines := meta.items("spriteSheet.outline")):
            zoom = max(_POLYGON_SIDE // max(size), 1)
            content = partial(
                pictures.cut_out, content, [o.points("value") for o in outlines], zoom
            )
            kept, density, size = False, density * zoom, (size[0] * zoom, size[1] * zoom)
            meta.assumed("It is a polygon sprite, so it is cut to its outline.")
        reference = self._assets.place(asset, None if kept else ".png")
        whole = _piece(meta, reference, asset.name, (0, 0, *size))
        settings: dict[str, Any] = {
            "filter": filter_of(meta),
            "pixels_per_unit": density,
            "pivot": whole.pivot,
            "border": whole.border,
        }
        if 0 < (longest := meta.integer("maxTextureSize")) < max(size):
            settings["max_size"] = longest
        image = Image(whole, content, settings, packing_tag=meta.text("spritePackingTag"))
        if entries:
            image.pieces = _pieces(meta, entries, whole)
            settings["sprites"] = [
                {"id": key, "name": p.name, "rect": p.rect, "pivot": p.pivot, "border": p.border}
                for key, p in image.pieces.items()
            ]
        if not is_nothing(meta.raw("spriteSheet.secondaryTextures") or ""):
            meta.lost("Its secondary textures, such as a normal map, are not carried over.")
        self._assets.notes += meta.file_notes()
        asset.forget()
        return image

    def _stand_in(
        self, asset: SourceAsset, meta: Fields, entries: list[Fields]
    ) -> tuple[Content, tuple[int, int]]:
        """One that is large enough for the image's sprites and borders."""
        self.stand_ins.add(asset.guid)
        left, bottom, right, top = meta.numbers("spriteBorder", "xyzw")
        boxes = [each.numbers("rect", ("x", "y", "width", "height")) for each in entries]
        size = _photoshop_size(asset) or (
            max([box[0] + box[2] for box in boxes] or [left + right + 8, _STAND_IN_SIDE]),
            max([box[1] + box[3] for box in boxes] or [bottom + top + 8, _STAND_IN_SIDE]),
        )
        width, height = (math.ceil(min(max(side, 1), _LARGEST_STAND_IN)) for side in size)
        return partial(pictures.stand_in, width, height), (width, height)


def filter_of(settings: Fields) -> str:
    """The filter in an image's or an atlas's import settings."""
    return "linear" if settings.integer("textureSettings.filterMode", 1) else "nearest"


def _built_in(guid: str, file_id: str) -> pictures.BuiltIn | None:
    return (
        pictures.BUILT_IN_UI.get(file_id) if guid in BUILT_IN_GUIDS else pictures.SHAPES.get(guid)
    )


def _picture(asset: SourceAsset, meta: Fields) -> tuple[Content, tuple[int, int]] | None:
    """An image's content and size, if it can be had."""
    if not asset.present:
        problem = "The image is absent: only its .meta file is there."
    elif asset.ending in IMAGE_ENDINGS:
        try:
            return asset.file, measure_image(asset.file, asset.path)
        except FootlightError as error:
            problem = error.reason
    elif asset.ending in _CONVERTED and (made := pictures.converted(asset.file)):
        return made
    else:
        problem = f"Footlight cannot read this {asset.ending} image. Export it as a PNG."
    meta.lost(f"{problem} A stand-in takes its place.")
    return None


def _photoshop_size(asset: SourceAsset) -> tuple[float, float] | None:
    try:
        with asset.file.open("rb") as stream:
            mark, height, width = struct.unpack(">4s10xII", stream.read(22))
    except (OSError, struct.error):
        return None
    return (width, height) if mark == b"8BPS" else None


def _piece(fields: Fields, reference: Reference, name: str, rect: Box) -> Piece:
    is_slice = fields.has("rect")
    alignment = fields.integer("alignment")
    pivot = fields.vector("pivot" if is_slice else "spritePivot", (0.5, 0.5))
    edges = fields.numbers("border" if is_slice else "spriteBorder", "xyzw")
    left, bottom, right, top = (round(min(max(edge, 0), max(rect[2:]))) for edge in edges)
    shapes = fields.items("physicsShape" if is_slice else "spriteSheet.physicsShape")
    outlines = tuple(shape.points("value") for shape in shapes)
    pivot = _PIVOTS[alignment] if 0 <= alignment < len(_PIVOTS) else pivot
    return Piece(reference, name, rect, pivot, (left, bottom, right, top), outlines)


def _pieces(meta: Fields, entries: list[Fields], whole: Piece) -> dict[str, Piece]:
    ids, (_, _, across, down) = _ids_by_name(meta), whole.rect
    pieces: dict[str, Piece] = {}
    names: set[str] = set()
    for number, entry in enumerate(entries):
        name, key = entry.text("name"), entry.text("internalID", "0")
        if key in ("", "0"):
            key = ids.get(name) or str(_FIRST_SPRITE_ID + 2 * number)
        x, y, width, height = entry.numbers("rect", ("x", "y", "width", "height"))
        left, right = (round(min(max(edge, 0), across)) for edge in (x, x + width))
        low, high = (round(min(max(edge, 0), down)) for edge in (y, y + height))
        if left >= right or low >= high or key in pieces:
            meta.lost(f"Its sprite {name} lies outside the image, or has another's id.")
            continue
        while not name or name in names:
            name = f"{name}_{number}"
        names.add(name)
        image = whole.reference
        reference = {"asset": f"{image['asset']}/{key}", "path": f"{image['path']}#{name}"}
        pieces[key] = _piece(entry, reference, name, (left, down - high, right - left, high - low))
    return pieces


def _ids_by_name(meta: Fields) -> dict[str, str]:
    """Each version of Unity has its own table of the sprites' ids."""
    ids = {str(name): key for key, name in meta.group("fileIDToRecycleName").data.items()}
    for row in meta.items("internalIDToNameTable"):
        ids[row.text("second")] = row.text("first.213")
    table = meta.group("spriteSheet.nameFileIdTable")
    return ids | {name: table.text(name) for name in table.data}
