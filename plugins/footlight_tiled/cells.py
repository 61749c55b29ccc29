"""A tile layer's data as arrays. pytiled-parser's own decoding has no limit, and goes by bytes."""

import binascii
import sys
import warnings
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from footlight_tiled.values import Data, Fault, converted, tidy

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Gids = NDArray[np.uint32]

MOST_IN_LAYER, MOST_IN_MAP = 1 << 25, 1 << 27
_FARTHEST_CELL = 10**9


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
        data = _expanded(data, zlib.decompressobj(zlib.MAX_WBITS | 32), size)
    elif compression == "zstd":
        data = _expanded(data, zstd.ZstdDecompressor(), size)
    elif compression:
        raise Fault(f"Its compression, {compression!r:.40}, is not one of Tiled's")
    return np.frombuffer(data, "<u4", len(data) // 4)


def _expanded(data: bytes, decompressor: Any, size: int) -> bytes:
    try:
        data = decompressor.decompress(data, size + 1)
    except (zlib.error, zstd.ZstdError):
        raise Fault("Its compressed data is damaged") from None
    if len(data) > size:
        raise Fault("Its compressed data holds more cells than its size allows")
    if not decompressor.eof:
        raise Fault("Its compressed data is cut short")
    return data
