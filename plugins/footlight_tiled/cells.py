"""A tile layer's data as arrays. pytiled-parser's own decoding has no limit, and goes by bytes."""

import binascii
import warnings
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from footlight_tiled.values import Data, Fault, converted, tidy

Gids = NDArray[np.uint32]

MOST_IN_LAYER, MOST_IN_MAP = 1 << 25, 1 << 27
_FARTHEST_CELL = 10**9
_ZSTD_MAGIC, _ZSTD_BLOCK = b"\x28\xb5\x2f\xfd", 1 << 17


class Grid(NamedTuple):
    """A rectangle of cells from its top left, still encoded."""

    x: int
    y: int
    width: int
    height: int
    data: Any
    encoding: str
    compression: str

    def gids(self) -> Gids:
        """By [row, column], with their flip bits."""
        count = self.width * self.height
        if type(self.data) is list:
            found = _listed(self.data)
        elif self.encoding == "base64":
            found = _packed(self.data, self.compression, 4 * count)
        elif self.encoding == "csv":
            found = _separated(self.data)
        else:
            raise Fault(f"Its encoding, {self.encoding!r:.40}, is not one of Tiled's")
        if len(found) != count:
            raise Fault(f"It has {len(found):,} cells, not {self.width:,} by {self.height:,}")
        return found.reshape(self.height, self.width)


def grids_of(layer: Data, width: int, height: int, infinite: bool) -> list[Grid]:
    """A layer's chunks, or its one rectangle."""
    form = tidy(layer, {"encoding": "csv", "compression": ""})
    whole = [layer] if "chunks" not in layer and (not infinite or _has_cells(layer)) else []
    grids = []
    for each in whole or converted(layer.get("chunks", []), list, "chunks"):
        place = tidy(each, {"x": 0, "y": 0, "width": width, "height": height})
        if not isinstance(each.get("data"), str | list):
            raise Fault("It has no data")
        if (
            min(place["width"], place["height"]) < 0
            or max(map(abs, place.values())) > _FARTHEST_CELL
        ):
            raise Fault(
                "Its size, {width:,} by {height:,} at {x:,}, {y:,}, is absurd".format(**place)
            )
        grids.append(Grid(**place, data=each["data"], **form))
    if (count := cell_count(grids)) > MOST_IN_LAYER:
        raise Fault(f"It has {count:,} cells, over the limit of {MOST_IN_LAYER:,}")
    return grids


def cell_count(grids: list[Grid]) -> int:
    """With the rest of the chunks that they touch, which take memory too."""
    return sum((-grid.width // 16) * (-grid.height // 16) * 256 for grid in grids)


def _has_cells(layer: Data) -> bool:
    data = layer.get("data")
    return bool(data.strip() if type(data) is str else data)


def _listed(data: list[Any]) -> Gids:
    try:
        if (found := np.array(data, np.int64)).ndim == 1:
            return _checked(found)
    except (OverflowError, TypeError, ValueError):
        pass
    raise Fault("Its cells must all be whole numbers")


def _separated(text: str) -> Gids:
    try:
        with warnings.catch_warnings(action="error"):  # Before numpy 2.3 it only warns.
            return _checked(np.fromstring(text.strip().rstrip(","), np.int64, sep=","))
    except (DeprecationWarning, ValueError):
        raise Fault("Its cells must be whole numbers with commas between them") from None


def _checked(found: NDArray[np.int64]) -> Gids:
    """Some programs write a flipped tile as a negative number."""
    if len(found) and not -(1 << 31) <= found.min() <= found.max() < 1 << 32:
        raise Fault("A cell's number is too large for a tile")
    return found.astype(np.uint32)


def _packed(text: str, compression: str, size: int) -> Gids:
    try:
        data = binascii.a2b_base64(text)
    except ValueError:
        raise Fault("Its base64 data is damaged") from None
    if compression in ("zlib", "gzip"):
        data = _inflated(data, size)
    elif compression == "zstd":
        data = _unzstd(data, size)
    elif compression:
        raise Fault(f"Its compression, {compression!r:.40}, is not one of Tiled's")
    return np.frombuffer(data, "<u4", len(data) // 4)


def _inflated(data: bytes, size: int) -> bytes:
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    try:
        data = inflater.decompress(data, size + 1)
    except zlib.error:
        raise Fault("Its compressed data is damaged") from None
    if len(data) > size:
        raise Fault("Its compressed data holds more cells than its size allows")
    if not inflater.eof:
        raise Fault("Its compressed data is cut short")
    return data


def _unzstd(data: bytes, size: int) -> bytes:
    import zstd  # type: ignore[import-untyped]

    if _zstd_bound(data) > 2 * size + 4 * _ZSTD_BLOCK:
        raise Fault("Its compressed data holds more cells than its size allows")
    try:
        return zstd.decompress(data)
    except zstd.Error:
        raise Fault("Its compressed data is damaged") from None


def _zstd_bound(data: bytes) -> int:
    """The most that a frame can expand to, from its headers. The library takes no limit."""
    if not data.startswith(_ZSTD_MAGIC) or len(data) < 6:
        raise Fault("Its compressed data is damaged")
    flags = data[4]
    single = flags >> 5 & 1
    at = 6 - single + (0, 1, 2, 4)[flags & 3]
    length = (single, 2, 4, 8)[flags >> 6]
    declared, at = int.from_bytes(data[at : at + length], "little"), at + length
    total, last = 0, 0
    while not last and at < len(data):
        header = int.from_bytes(data[at : at + 3], "little")
        last, kind, stored = header & 1, header >> 1 & 3, header >> 3
        total += _ZSTD_BLOCK if kind == 2 else stored
        at += 3 + (1 if kind == 1 else stored)
    if not last or at + (flags & 4) != len(data):
        raise Fault("Its compressed data is damaged or cut short")
    # A frame that states its size is held to it.
    return declared + 256 if length else total
