"""An unbounded grid in chunks, and their text in files.

A chunk's text gives its rows from the top, parted by " / ". Each is runs such as `grass*5`, where
`.` is empty and `:x`, `:y` or `:xy` flips. A chunk is parsed only when something needs its cells.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

SIDE = 16
#: A cell's code is its tile's number, with these bits.
FLIP_X, FLIP_Y = 1 << 14, 1 << 15
NUMBER = FLIP_X - 1

Key = tuple[int, int]
#: Codes by [y, x].
Codes = NDArray[np.uint16]

_FLIPS = {"": 0, "x": FLIP_X, "y": FLIP_Y, "xy": FLIP_X | FLIP_Y}
_SUFFIXES = {bits: f":{name}" if name else "" for name, bits in _FLIPS.items()}
_RUN = re.compile(r"([^:*]+)(?::(xy|x|y))?(?:\*(\d\d?))?")
_KEY = re.compile(r"(-?\d{1,9}),(-?\d{1,9})")
_EMPTY: Codes = np.zeros((SIDE, SIDE), np.uint16)
_EMPTY.flags.writeable = False


class Cells:
    """`watchers` are sets that gain the key of each chunk whose cells or neighbours change."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self.names: list[str | None] = [None]
        self.watchers: list[set[Key]] = []
        self._report = report
        self._numbers: dict[str, int] = {}
        #: Every chunk. The text is None where it has to be made again from the codes.
        self._texts: dict[Key, str | None] = {}
        self._codes: dict[Key, Codes] = {}

    def __contains__(self, key: Key) -> bool:
        return key in self._texts

    def __iter__(self) -> Iterator[Key]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def watch(self) -> set[Key]:
        self.watchers.append(changed := set(self._texts))
        return changed

    def code_of(self, name: str | None, flip_x: bool = False, flip_y: bool = False) -> int:
        if name is None:
            return 0
        if name not in self._numbers:
            if not isinstance(name, str) or not name:
                raise TypeError(f"A tile goes by its name, or None, not {name!r:.80}.")
            if len(self.names) > NUMBER:
                raise ValueError(f"A tilemap holds at most {NUMBER:,} kinds of tile.")
            self._numbers[name] = len(self.names)
            self.names.append(name)
        return self._numbers[name] | FLIP_X * bool(flip_x) | FLIP_Y * bool(flip_y)

    def at(self, x: int, y: int) -> int:
        return int(self.chunk((x // SIDE, y // SIDE))[y % SIDE, x % SIDE])

    def chunk(self, key: Key) -> Codes:
        """A chunk's codes, which the caller must not change."""
        if key not in self._texts:
            return _EMPTY
        if key not in self._codes:
            self._codes[key] = self._parse(key, self._texts[key] or "")
        return self._codes[key]

    def region(self, left: int, bottom: int, width: int, height: int) -> Codes:
        """A copy of the codes of a rectangle."""
        codes = np.zeros((height, width), np.uint16)
        for key, inside, outside in _overlaps(left, bottom, width, height):
            if key in self._texts:
                codes[outside] = self.chunk(key)[inside]
        return codes

    def with_margin(self, key: Key) -> Codes:
        """A chunk with one cell more on each side."""
        return self.region(key[0] * SIDE - 1, key[1] * SIDE - 1, SIDE + 2, SIDE + 2)

    def painted(
        self, left: int, bottom: int, where: NDArray[np.bool_], code: int
    ) -> dict[Key, Codes]:
        """The chunks that would differ if the cells `where`, by [y, x], had this code."""
        changed = {}
        for key, inside, outside in _overlaps(left, bottom, *where.shape[::-1]):
            if (self.chunk(key)[inside][where[outside]] != code).any():
                changed[key] = self.chunk(key).copy()
                changed[key][inside][where[outside]] = code
        return changed

    def put(self, key: Key, content: Codes | str | None) -> None:
        """Replace a chunk by codes, by its text, or by nothing."""
        self._codes.pop(key, None)
        if isinstance(content, str):
            self._texts[key] = content
        elif content is not None and content.any():
            self._texts[key], self._codes[key] = None, content
        else:
            self._texts.pop(key, None)
        x, y = key
        for changed in self.watchers:
            changed.update((key, (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)))

    def bounds(self) -> tuple[int, int, int, int] | None:
        """The left, bottom, width and height of the rectangle that holds every tile."""
        if not self._texts:
            return None
        keys = np.array(list(self._texts))
        outer = keys[((keys == keys.min(0)) | (keys == keys.max(0))).any(1)].tolist()
        filled = [np.argwhere(self.chunk((x, y)))[:, ::-1] + (x * SIDE, y * SIDE) for x, y in outer]
        cells = np.concatenate(filled)
        return (*cells.min(0).tolist(), *(np.ptp(cells, 0) + 1).tolist()) if len(cells) else None

    # Files

    def text(self, key: Key) -> str | None:
        if key in self._texts and self._texts[key] is None:
            self._texts[key] = self.text_of(self._codes[key])
        return self._texts.get(key)

    def text_of(self, codes: Codes) -> str | None:
        if not codes.any():
            return None
        return " / ".join(" ".join(self._runs(row)) for row in codes[::-1].tolist())

    def texts(self) -> dict[str, str]:
        """Every chunk, in reading order."""
        keys = sorted(self._texts, key=lambda key: (-key[1], key[0]))
        return {f"{x},{y}": self._texts[x, y] or self.text((x, y)) or "" for x, y in keys}

    def merged(self, key: Key, before: str | None, after: str | None) -> str | None:
        """A chunk's text with those cells changed in which two other texts of it differ."""
        if self.text(key) == before:
            return after
        old, new = (self._parse(key, text) if text else _EMPTY for text in (before, after))
        return self.text_of(np.where(old != new, new, self.chunk(key)))

    def take_texts(self, texts: Mapping[str, str]) -> None:
        wanted = {_parse_key(name): text for name, text in texts.items()}
        for key in [*self._texts.keys() - wanted.keys(), *wanted]:
            if self._texts.get(key) != wanted.get(key) or key not in wanted:
                self.put(key, wanted.get(key))

    def _runs(self, row: list[int]) -> Iterable[str]:
        for code, run in itertools.groupby(row):
            name, count = self.names[code & NUMBER], len(list(run))
            word = "." if name is None else _quoted(name) + _SUFFIXES[code & ~NUMBER]
            yield f"{word}*{count}" if count > 1 else word

    def _parse(self, key: Key, text: str) -> Codes:
        codes = np.zeros((SIDE, SIDE), np.uint16)
        try:
            rows = text.split("/")
            if len(rows) != SIDE:
                raise ValueError(f"it has {len(rows)} rows, not {SIDE}")
            for y, row in enumerate(reversed(rows)):
                cells: list[int] = []
                for word in row.split():
                    name, flips, count = _parse_run(word)
                    cells += [self.code_of(name) | flips if name else 0] * count
                if len(cells) != SIDE:
                    raise ValueError(f"row {SIDE - y} has {len(cells)} cells, not {SIDE}")
                codes[y] = cells
        except ValueError as error:
            self._report(f"Chunk {key[0]},{key[1]} is damaged: {error}.")
        return codes


@lru_cache(maxsize=4096)
def _quoted(name: str) -> str:
    return re.sub(r"[\s%*/:]|^\.$", lambda m: "".join(f"%{b:02X}" for b in m[0].encode()), name)


@lru_cache(maxsize=4096)
def _parse_run(word: str) -> tuple[str | None, int, int]:
    match = _RUN.fullmatch(word)
    if match is None:
        raise ValueError(f"{word!r:.40} is not a run such as grass*5")
    return (
        None if match[1] == "." else unquote(match[1]),
        _FLIPS[match[2] or ""],
        int(match[3] or 1),
    )


def _parse_key(name: str) -> Key:
    if not (match := _KEY.fullmatch(name)):
        raise ValueError(f'A chunk is named as in "0,-1", not {name!r:.40}.')
    return int(match[1]), int(match[2])


def _overlaps(
    left: int, bottom: int, width: int, height: int
) -> Iterator[tuple[Key, tuple[slice, slice], tuple[slice, slice]]]:
    """Each chunk under a rectangle, with what they share as slices of it and of the rectangle."""

    def spans(start: int, size: int) -> Iterator[tuple[int, slice, slice]]:
        for index in range(start // SIDE, (start + size - 1) // SIDE + 1):
            low, high = max(start, index * SIDE), min(start + size, (index + 1) * SIDE)
            yield (
                index,
                slice(low % SIDE, low % SIDE + high - low),
                slice(low - start, high - start),
            )

    for (y, *rows), (x, *columns) in itertools.product(spans(bottom, height), spans(left, width)):
        yield (x, y), (rows[0], columns[0]), (rows[1], columns[1])
