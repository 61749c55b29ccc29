"""Sprite sheets in the JSON that Aseprite and TexturePacker write, as a hash or as an array."""

from __future__ import annotations

import posixpath
import re
from typing import Any, Literal, NamedTuple, Self

from msgspec import Struct, field

from footlight.assets.asset import Asset
from footlight.assets.importers import Source
from footlight.assets.paths import asset_path, natural_order, parent_of
from footlight.assets.schema import Count, Extent, Finite, checked
from footlight.assets.sprite import Frame, Sprite, imported_sprite, sprites_of
from footlight.assets.texture import Texture
from footlight.errors import FootlightError

_MOST_TAGGED = 1_000_000
_DEFAULT_DURATION = 0.1


class Tag(NamedTuple):
    """A named run of frames, in the order in which they play. `repeat` 0 is for ever."""

    frames: tuple[str, ...]
    repeat: int = 0


class Sheet(Asset):
    """The frames of an exported sheet. Its image's import settings apply to them.

    `durations` gives each frame's time in seconds. `tags` has Aseprite's tags and TexturePacker's
    animations.
    """

    def __init__(
        self,
        texture: Texture,
        frames: dict[str, Frame],
        durations: dict[str, float],
        tags: dict[str, Tag],
    ) -> None:
        self.texture = texture
        self.frames = frames
        self.durations = durations
        self.tags = tags
        self._names = {name: name for name in frames}

    @classmethod
    def placeholder(cls) -> Self:
        return cls(Texture.placeholder(), {}, {}, {})

    @property
    def sprites(self) -> list[Sprite]:
        """Every frame, in order."""
        return sprites_of(self, self.frames)

    @property
    def memory_bytes(self) -> int:
        # The image counts too, since keeping the sheet keeps it.
        return 512 * len(self.frames) + 4 * self.texture.width * self.texture.height

    def tagged(self, tag: str) -> list[tuple[Sprite, float]]:
        """A tag's sprites in playing order, each with its duration in seconds."""
        if tag not in self.tags:
            known = ", ".join(self.tags) or "none"
            raise FootlightError(f"The sheet has no tag {tag!r}. It has: {known}.", self.path)
        names = self.tags[tag].frames
        return list(
            zip(sprites_of(self, names), map(self.durations.__getitem__, names), strict=True)
        )

    def prepare(self) -> None:
        super().prepare()
        self.texture.prepare()

    def part_names(self) -> dict[str, str]:
        return self._names

    def make_part(self, key: str) -> Sprite | None:
        return imported_sprite(self.texture, self.frames[key]) if key in self.frames else None


class _Box(Struct):
    x: Count
    y: Count
    w: Extent
    h: Extent


class _Margins(Struct):
    left: Count
    top: Count
    right: Count
    bottom: Count


class _Point(Struct):
    x: Finite
    y: Finite


class _Size(Struct):
    w: Extent
    h: Extent


class _Frame(Struct, rename="camel"):
    frame: _Box
    filename: str = ""
    rotated: bool = False
    sprite_source_size: _Box | None = None
    source_size: _Size | None = None
    duration: Count | None = None
    pivot: _Point | None = None
    anchor: _Point | None = None
    borders: _Margins | None = None
    scale9_borders: _Box | None = None


class _Tag(Struct):
    name: str
    first: Count = field(name="from")
    last: Count = field(name="to")
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"
    repeat: Count = 0


class _Meta(Struct, rename="camel"):
    size: _Size | None = None
    frame_tags: list[_Tag] = []


class _File(Struct):
    frames: dict[str, Any] | list[Any]
    meta: _Meta = field(default_factory=_Meta)
    animations: dict[str, list[str]] = {}


def looks_like_sheet(source: Source) -> bool:
    """Whether a JSON file is meant as a sheet, even if it is broken."""
    text = source.text()
    return all(re.search(f'"{key}"\\s*:\\s*[\\[{{]', text) for key in ("frames", "frame"))


def image_path(data: Any, path: str) -> str | None:
    """The image of a sheet's parsed JSON, as a path of the project; None if it names none."""
    meta = data.get("meta") if isinstance(data, dict) and "frames" in data else None
    name = meta.get("image") if isinstance(meta, dict) else None
    if not isinstance(name, str) or not name:
        return None
    name = name.replace("\\", "/")
    if re.match(r"/|[A-Za-z]:", name):
        name = posixpath.basename(name)  # Older Aseprite wrote the artist's own full path.
    return posixpath.normpath(f"{parent_of(path)}/{name}")


def read_sheet(source: Source) -> Sheet:
    """Import a sheet. Its image is not decoded until it is needed."""
    data, path = source.json(), source.path
    content = checked(data, _File, path, strict=False)
    if isinstance(content.frames, dict):
        records = {
            name: checked(record, _Frame, path, f"frames[{name!r}]", strict=False)
            for name, record in _in_frame_order(content.frames)
        }
    else:
        records = _name_frames(
            checked(content.frames, list[_Frame], path, "frames", strict=False), path
        )
    if "" in records:
        raise FootlightError("A frame has an empty name.", path)
    image = image_path(data, path) or f"{posixpath.splitext(path)[0]}.png"
    if asset_path(image) != image:
        raise FootlightError("meta.image: The image lies outside the assets folder.", path)
    # The editor notes the image in the .meta when it moves the two apart.
    noted = source.settings.get("image") if image not in source.database.index.files else None
    texture = source.database.resolve(noted or {"path": image}, Texture)
    frames = {
        name: _frame(name, record, content.meta.size, path) for name, record in records.items()
    }
    durations = {
        name: _DEFAULT_DURATION if record.duration is None else record.duration / 1000
        for name, record in records.items()
    }
    return Sheet(texture, frames, durations, _tags(content, list(records), path))


def _in_frame_order(frames: dict[str, Any]) -> list[tuple[str, Any]]:
    """Tags count frames by place, and a formatter that sorts keys puts "run 10" before "run 2"."""
    numbered_alike = (
        len({re.sub(r"[0-9]+([^0-9]{0,20})$", r"\1", name[-256:]) for name in frames}) == 1
    )
    return [
        (name, frames[name])
        for name in (sorted(frames, key=natural_order) if numbered_alike else frames)
    ]


def _name_frames(records: list[_Frame], path: str) -> dict[str, _Frame]:
    named: dict[str, _Frame] = {}
    for number, record in enumerate(records):
        name = record.filename or str(number)
        if name in named:
            raise FootlightError(f"frames[{number}]: Two frames are called {name!r}.", path)
        named[name] = record
    return named


def _frame(name: str, record: _Frame, image: _Size | None, path: str) -> Frame:
    box = record.frame
    # Both tools give the upright size, even of a frame that is stored turned.
    width, height = (box.h, box.w) if record.rotated else (box.w, box.h)
    if image and (box.x + width > image.w or box.y + height > image.h):
        raise FootlightError(
            f"The frame {name!r} is outside the {image.w} x {image.h} sheet.", path
        )
    inset = record.sprite_source_size or _Box(0, 0, box.w, box.h)
    full = record.source_size or _Size(inset.x + box.w, inset.y + box.h)
    point = record.pivot or record.anchor or _Point(0.5, 0.5)
    border = (0, 0, 0, 0)
    if edges := record.borders:
        border = (edges.left, edges.bottom, edges.right, edges.top)
    elif centre := record.scale9_borders:
        border = (centre.x, full.h - centre.y - centre.h, full.w - centre.x - centre.w, centre.y)
    trim = (inset.x, inset.y, full.w, full.h)
    return Frame(
        (box.x, box.y, width, height), (point.x, 1 - point.y), border, record.rotated, trim
    )


def _tags(content: _File, names: list[str], path: str) -> dict[str, Tag]:
    tags = {}
    known = set(names)
    if sum(abs(tag.last - tag.first) for tag in content.meta.frame_tags) > _MOST_TAGGED:
        raise FootlightError(f"The tags span over {_MOST_TAGGED:,} frames in all.", path)
    for name, frames in content.animations.items():
        if unknown := [frame for frame in frames if frame not in known]:
            raise FootlightError(f"The animation {name!r} has no frame {unknown[0]!r}.", path)
        tags[name] = Tag(tuple(frames))
    for tag in content.meta.frame_tags:
        if not tag.first <= tag.last < len(names):
            span = f"runs from frame {tag.first} to {tag.last}, and there are {len(names)} frames"
            hint = "Export the sheet with its empty frames."
            raise FootlightError(f"The tag {tag.name!r} {span}. {hint}", path)
        run = names[tag.first : tag.last + 1]
        if tag.direction.endswith("reverse"):
            run.reverse()
        if tag.direction.startswith("pingpong"):
            run += run[-2:0:-1]
        name, copies = tag.name, 1
        while name in tags:  # Aseprite lets tags share a name.
            copies += 1
            name = f"{tag.name} {copies}"
        tags[name] = Tag(tuple(run), tag.repeat)
    return tags
