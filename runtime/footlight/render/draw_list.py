"""The draw list: what one view shows, as sorted and batched quads in plain arrays."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from footlight.assets import Region, Texture, revision
from footlight.jobs import helper, kernel, prefetch, share, take_piece, thread_count
from footlight.jobs.arrays import I32, I64, I32Rows
from footlight.render import states

# Columns of `DrawList.shapes`, in pixels from the target's top left: where the top left corner of
# the source rectangle lands, then where its top edge and its left edge point.
X, Y, ACROSS_X, ACROSS_Y, DOWN_X, DOWN_Y = range(6)
# Columns of `DrawList.looks`. The source rectangle is in texels; TINT is premultiplied 0xAARRGGBB.
SOURCE_X, SOURCE_Y, SOURCE_WIDTH, SOURCE_HEIGHT, TEXTURE, TINT, STATE, ENTITY = range(8)
# STATE is a row of `DrawList.states`. Every list has these two, which only blend.
ALPHA, ADDITIVE, PLAIN_STATES = range(3)

WHITE = 0xFFFFFFFF  # The tint that changes nothing.
# A premultiplied pixel with no alpha hides nothing, so blending it is adding it.
COLOR_ONLY = 0x00FFFFFF

_FEWEST_WORTH_FORGETTING = 32
_PIECE, _QUADS_A_THREAD = 16384, 100_000
_UNSORTED = -1
_AHEAD = 24
_SIGN = -(1 << 63)


class BatchReason(IntEnum):
    """Why a batch could not be joined to the one before it."""

    FIRST = 0
    TEXTURE = 1
    BLEND = 2
    #: Another material, clip or stencil, or the next batch of a canvas.
    STATE = 3


class Batch(NamedTuple):
    """Quads that a GPU draws in one call: `order[first : first + size]`."""

    first: int
    size: int
    reason: BatchReason
    texture: Texture


@helper
def sort_key(layer: int, order: int) -> int:
    """The key of a place in a sorting layer. `order` is a signed 32-bit number."""
    return (layer << 32) + order + (1 << 31)


@helper
def _byte(value: float) -> int:
    return int(min(value, 1.0) * 255.0 + 0.5) if value > 0.0 else 0  # NaN gives 0.


@helper
def pack_tint(red: float, green: float, blue: float, alpha: float) -> int:
    """A colour as the TINT column holds it."""
    if (red == 1.0) & (green == 1.0) & (blue == 1.0) & (alpha == 1.0):
        return WHITE
    alpha = min(alpha, 1.0) if alpha > 0.0 else 0.0
    packed = _byte(alpha) << 24 | _byte(min(red, 1.0) * alpha) << 16
    return packed | _byte(min(green, 1.0) * alpha) << 8 | _byte(min(blue, 1.0) * alpha)


@helper
def radix_sort(count: int, keys: I64, order: I32, spare: I32, buckets: I64) -> None:
    """Fill `order` with the places of the keys, from the lowest. Equal keys keep their order."""
    for i in range(count):
        order[i] = i
    sort_again(count, keys, order, spare, buckets)


@helper
def _digit(key: int, shift: int) -> Any:
    return np.uint8((key ^ _SIGN) >> shift)


@helper
def sort_again(count: int, keys: I64, order: I32, spare: I32, buckets: I64) -> None:
    """A stable radix sort of `order`, on only those bytes in which the keys differ."""
    differing, ascending = 0, True
    for i in range(1, count):
        differing |= keys[i] ^ keys[0]
        ascending = ascending and keys[order[i - 1]] <= keys[order[i]]
    for shift in range(0, 0 if ascending else 64, 8):
        if (differing >> shift) & 255 == 0:
            continue
        for byte in range(256):
            buckets[byte] = 0
        for i in range(count):
            spare[i] = order[i]
            buckets[_digit(keys[i], shift)] += 1
        start = 0
        for byte in range(256):
            buckets[byte], start = start, start + buckets[byte]
        for i in range(count):
            prefetch(keys.ctypes.data + keys.itemsize * spare[min(i + _AHEAD, count - 1)])
            byte = _digit(keys[np.uint32(spare[i])], shift)
            order[np.uint64(buckets[byte])] = spare[i]
            buckets[byte] += 1


@kernel
def _sort(count: int, keys: I64, order: I32, spare: I32, buckets: I64) -> None:
    radix_sort(count, keys, order, spare, buckets)


@helper
def _keep_order(keys: I64, order: I32, start: int, stop: int) -> bool:
    """List a run of quads as they come. Returns whether that sorts them."""
    ascending = start == 0 or keys[start - 1] <= keys[start]
    order[start] = start
    for place in range(np.uint64(start + 1), np.uint64(stop)):
        order[place] = place
        ascending &= keys[place - np.uint64(1)] <= keys[place]
    return ascending


@kernel
def _batch(
    lane: int,
    tickets: I64,
    is_sorted: bool,
    count: int,
    keys: I64,
    looks: I32Rows,
    order: I32,
    starts: I32,
    reasons: I32,
    totals: I32,
) -> None:
    """List, at the start of each piece, the batches that begin in it.

    Unless `is_sorted`, the quads are taken as they come, and a piece may turn out _UNSORTED.
    """
    while True:
        piece = take_piece(tickets)
        if piece >= len(totals):
            return
        start = end = piece * _PIECE
        stop = min(start + _PIECE, count)
        if not (is_sorted or _keep_order(keys, order, start, stop)):
            totals[piece] = _UNSORTED
            continue
        texture, state = -1, -1
        if start:
            before = order[start - 1] if is_sorted else start - 1
            texture, state = looks[before, TEXTURE], looks[before, STATE]
        for place in range(np.uint64(start), np.uint64(stop)):
            quad = np.uint32(order[place])
            if looks[quad, TEXTURE] != texture or looks[quad, STATE] != state:
                plain = max(state, looks[quad, STATE]) < PLAIN_STATES
                reason = BatchReason.BLEND if plain else BatchReason.STATE
                reason = BatchReason.TEXTURE if looks[quad, TEXTURE] != texture else reason
                reasons[end] = reason.value if place else BatchReason.FIRST.value
                starts[end] = place
                end += 1
                texture, state = looks[quad, TEXTURE], looks[quad, STATE]
        totals[piece] = end - start


class TextureSlots:
    """Numbers the textures that quads refer to. `version` rises when the numbers start afresh."""

    def __init__(self) -> None:
        self.textures: list[Texture] = []
        self.version = 0
        self._slots: dict[int, int] = {}
        self._revision = revision()
        self._limit: int | None = None

    def slot(self, texture: Texture) -> int:
        """The number of a texture, for the TEXTURE column."""
        slot = self._slots.setdefault(id(texture), len(self.textures))
        if slot == len(self.textures):
            self.textures.append(texture)
        return slot

    def refresh(self) -> None:
        """Between frames: start afresh if assets have changed, or unused textures may pile up."""
        if self._limit is None:
            self._limit = 2 * len(self.textures) + _FEWEST_WORTH_FORGETTING
        if self._revision != revision() or len(self.textures) > self._limit:
            self.textures, self._slots = [], {}
            self._revision, self._limit = revision(), None
            self.version += 1


class DrawList:
    """Quads in `shapes`, `looks` and `keys`, of which the first `count` rows are in use.

    A source calls `reserve`, fills rows from `count` on, and raises `count`. After `finish`,
    `order` lists the rows from back to front; rows with equal keys keep their order.

    The first `state_count` rows of `states` are in use; `render.states` explains them. A quad's
    row of `cuts` means something only if its state has CUT.
    """

    def __init__(self, slots: TextureSlots) -> None:
        self.slots = slots
        self.count = self.batch_count = 0
        self.shapes = np.empty((0, 6))
        self.looks = np.empty((0, 8), np.int32)
        self.keys = np.empty(0, np.int64)
        self.cuts = np.empty((0, 6))
        self.states = np.zeros((PLAIN_STATES, states.WIDTH))
        self.states[ADDITIVE, states.BLEND] = states.ADD
        self.state_count = PLAIN_STATES
        self.order, self._starts, self._reasons = np.empty((3, 0), np.int32)
        self._totals = np.empty(0, np.int32)
        self._buckets = np.empty(256, np.int64)

    def clear(self) -> None:
        """Empty the list, keeping its memory."""
        self.count = self.batch_count = 0
        self.state_count = PLAIN_STATES

    def add_states(self, more: int) -> int:
        """Add rows of zeros to `states`, which may replace it. Returns the first one's number."""
        first = self.state_count
        self.state_count += more
        if self.state_count > len(self.states):
            self.states = np.resize(self.states, (2 * self.state_count, states.WIDTH))
        self.states[first : self.state_count] = 0
        return first

    def reserve(self, more: int) -> None:
        """Make room for `more` quads. This may replace the arrays."""
        if self.count + more <= len(self.keys):
            return
        capacity = (self.count + more) * 3 // 2
        for name in ("shapes", "looks", "keys", "cuts"):
            old = getattr(self, name)
            new = np.empty((capacity, *old.shape[1:]), old.dtype)
            new[: self.count] = old[: self.count]
            setattr(self, name, new)
        self.order, self._starts, self._reasons = np.empty((3, capacity), np.int32)

    def add(
        self, shape: Sequence[float], region: Region, tint: int, key: int, entity: int = 0
    ) -> None:
        """Add one alpha-blended quad from Python. Sources of many quads fill the arrays instead."""
        self.reserve(1)
        self.shapes[self.count], self.keys[self.count] = shape, key
        look = *region[1:5], self.slots.slot(region.texture), tint, ALPHA, entity
        self.looks[self.count] = np.array(look).astype(np.int32)
        self.count += 1

    def finish(self) -> None:
        """Sort the quads and cut them into batches."""
        count, threads = self.count, min(thread_count(), 1 + self.count // _QUADS_A_THREAD)
        self._totals = totals = np.empty(-(-count // _PIECE), np.int32)
        arrays = self.keys, self.looks, self.order, self._starts, self._reasons, totals
        share(_batch, threads, False, count, *arrays)  # Threads share this; the sort has only one.
        if _UNSORTED in totals.tolist():
            _sort(count, self.keys, self.order, self._starts, self._buckets)
            share(_batch, threads, True, count, *arrays)
        self.batch_count = sum(totals.tolist())

    def batches(self) -> list[Batch]:
        """The batches, from back to front."""
        totals = self._totals[:, None] if self.batch_count else 0
        listed = np.flatnonzero(np.arange(_PIECE) < totals)
        starts, reasons = self._starts[listed].tolist(), self._reasons[listed]
        slots = self.looks[self.order[starts], TEXTURE]
        ends = [*starts[1:], self.count]
        return [
            Batch(first, end - first, BatchReason(reason), self.slots.textures[slot])
            for first, end, reason, slot in zip(starts, ends, reasons, slots, strict=False)
        ]
