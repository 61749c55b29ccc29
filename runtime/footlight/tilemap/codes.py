"""A cell's code, and the text of a chunk of them in files.

A chunk's text gives its rows from the top, parted by " / ". Each is runs such as `grass*5`, where
`.` is empty. `:x`, `:y` or `:xy` flips a tile, and then `:90` or `:x270` turns it anticlockwise.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

SIDE = 16
#: A code has its tile's number in the low bits, and its pose in the four from POSE up.
NUMBER, POSE = (1 << 20) - 1, 28
FLIP_X, FLIP_Y, QUARTER_TURN = 1 << POSE, 2 << POSE, 4 << POSE

Key = tuple[int, int]
#: Codes by [y, x].
Codes = NDArray[np.uint32]
#: A tile's name, and what `tile_flips` gives.
Placed = tuple[str, str]

FLIPS = [flip + turn for turn in ("", "90", "180", "270") for flip in ("", "x", "y", "xy")]
#: What each pose does to a point about a tile's middle: `point @ POSES[pose]`.
POSES = np.array(
    [
        np.diag([1.0 - 2 * (pose & 1), 1.0 - (pose & 2)])
        @ np.linalg.matrix_power([[0, 1], [-1, 0]], pose >> 2)
        for pose in range(len(FLIPS))
    ]
)

_RUN = re.compile(r"([^:*]+)(?::(?=[^*])(x?y?(?:90|180|270)?))?(?:\*(\d\d?))?")
_ENDS = " ", " / ", "\n"
_CHUNKS_AT_ONCE = 1024


def pose_bits(flip_x: bool, flip_y: bool, rotation: float) -> int:
    if rotation % 90:
        raise ValueError(f"A tile turns by a multiple of 90 degrees, not {rotation}.")
    return FLIP_X * bool(flip_x) | FLIP_Y * bool(flip_y) | QUARTER_TURN * int(rotation // 90 % 4)


@lru_cache(maxsize=len(FLIPS) ** 2)
def posed_again(first: int, then: int) -> int:
    """The pose bits of a tile that has the pose `first`, and is mirrored and turned by `then`."""
    if not (first and then):
        return first | then
    both = POSES[first >> POSE] @ POSES[then >> POSE]
    return int((both == POSES).all(axis=(1, 2)).argmax()) << POSE


def tile_flips(flip_x: bool = False, flip_y: bool = False, rotation: float = 0) -> str:
    """How files say that a tile is mirrored, and then turned anticlockwise."""
    return FLIPS[pose_bits(flip_x, flip_y, rotation) >> POSE]


def chunk_texts(cells: Mapping[tuple[int, int], Placed]) -> dict[str, str]:
    """A Tilemap's `chunks` in a file, from the tile in each cell."""
    numbers = {tile: number for number, tile in enumerate(dict.fromkeys(cells.values()), 1)}
    chunks: dict[Key, Codes] = {}
    for (x, y), tile in cells.items():
        if (key := (x // SIDE, y // SIDE)) not in chunks:
            chunks[key] = np.zeros((SIDE, SIDE), np.uint32)
        chunks[key][y % SIDE, x % SIDE] = numbers[tile]
    return _named(chunks, list(numbers))


def grid_texts(
    grids: Iterable[tuple[int, int, NDArray[Any]]], tiles: Sequence[Placed]
) -> dict[str, str]:
    """`chunk_texts` for many cells. A grid is its left, its bottom and numbers by [y, x].

    Number 1 is the first of `tiles`, and 0 is empty.
    """
    chunks: dict[Key, Codes] = {}
    for left, bottom, numbers in grids:
        (height, width), across, up = numbers.shape, left % SIDE, bottom % SIDE
        rows, columns = -(-(up + height) // SIDE), -(-(across + width) // SIDE)
        whole = np.zeros((rows * SIDE, columns * SIDE), np.uint32)
        whole[up : up + height, across : across + width] = numbers
        cut = whole.reshape(rows, SIDE, columns, SIDE).swapaxes(1, 2)
        for y, x in np.argwhere(cut.any(axis=(2, 3))).tolist():
            key, chunk = (left // SIDE + x, bottom // SIDE + y), cut[y, x]
            chunks[key] = np.where(chunk, chunk, chunks[key]) if key in chunks else chunk
    return _named(chunks, tiles)


def in_reading_order(keys: Iterable[Key]) -> list[Key]:
    return sorted(keys, key=lambda key: (-key[1], key[0]))


def texts_of(chunks: Sequence[Codes], words: Sequence[str]) -> Iterator[str]:
    """The text of each chunk, whose cells are places in `words`."""
    # One token for each word, length of run and what follows the run.
    tokens = np.empty((len(words), SIDE, len(_ENDS)), object).ravel()
    known = np.zeros(len(tokens), bool)
    for first in range(0, len(chunks), _CHUNKS_AT_ONCE):
        cells = np.array(chunks[first : first + _CHUNKS_AT_ONCE])[:, ::-1].ravel()
        last = np.ones(len(cells), bool)
        last[:-1] = cells[:-1] != cells[1:]
        last[SIDE - 1 :: SIDE] = True
        follows = np.zeros(len(cells), np.uint8)
        follows[SIDE - 1 :: SIDE], follows[SIDE * SIDE - 1 :: SIDE * SIDE] = 1, 2
        ends = np.flatnonzero(last)
        runs = (cells[ends] * SIDE + np.diff(ends, prepend=-1) - 1) * len(_ENDS) + follows[ends]
        before = known.copy()
        known[runs] = True
        for token in np.flatnonzero(known != before).tolist():
            run, end = divmod(token, len(_ENDS))
            word, more = divmod(run, SIDE)
            tokens[token] = words[word] + (f"*{more + 1}" if more else "") + _ENDS[end]
        yield from "".join(tokens[runs].tolist()).split("\n")[:-1]


@lru_cache(maxsize=4096)
def word_of(name: str | None, flips: str = "") -> str:
    if name is None:
        return "."
    word = re.sub(r"[\s%*/:]|^\.$", lambda m: "".join(f"%{b:02X}" for b in m[0].encode()), name)
    return f"{word}:{flips}" if flips else word


def parse_run(word: str) -> tuple[str | None, int, int]:
    """A run's tile, pose bits and length."""
    match = _RUN.fullmatch(word)
    if match is None:
        raise ValueError(f"{word!r:.40} is not a run such as grass*5")
    name = None if match[1] == "." else unquote(match[1])
    return name, FLIPS.index(match[2] or "") << POSE, int(match[3] or 1)


def _named(chunks: Mapping[Key, Codes], tiles: Sequence[Placed]) -> dict[str, str]:
    keys, words = in_reading_order(chunks), [".", *itertools.starmap(word_of, tiles)]
    texts = texts_of([chunks[key] for key in keys], words)
    return {f"{x},{y}": text for (x, y), text in zip(keys, texts, strict=True)}
