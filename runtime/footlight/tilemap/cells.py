"""An unbounded grid in chunks. A chunk's text is parsed only when something needs its cells."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from footlight.tilemap.codes import (
    FLIPS,
    NUMBER,
    POSE,
    SIDE,
    Codes,
    Key,
    in_reading_order,
    parse_run,
    texts_of,
    word_of,
)

_KEY = re.compile(r"(-?\d{1,9}),(-?\d{1,9})")
_EMPTY: Codes = np.zeros((SIDE, SIDE), np.uint32)
_EMPTY.flags.writeable = False


class _Runs(dict[str, bytes]):
    """The codes that each run of a chunk's text stands for."""

    def __init__(self, number_of: Callable[[str | None], int]) -> None:
        self._number_of = number_of

    def __missing__(self, word: str) -> bytes:
        name, pose, count = parse_run(word)
        self[word] = np.uint32(self._number_of(name) | pose if name else 0).tobytes() * count
        return self[word]


class Cells:
    """`watchers` are sets that gain the key of each chunk whose cells or neighbours change."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self.names: list[str | None] = [None]
        self.watchers: list[set[Key]] = []
        self._report = report
        self._numbers: dict[str, int] = {}
        self._runs = _Runs(self.number_of)
        #: Every chunk. The text is None where it has to be made again from the codes.
        self._texts: dict[Key, str | None] = {}
        self._codes: dict[Key, Codes] = {}
        #: The keys of the chunks that lie furthest out, until a chunk comes or goes.
        self._outer: NDArray[np.int64] | None = None

    def __contains__(self, key: Key) -> bool:
        return key in self._texts

    def __iter__(self) -> Iterator[Key]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def watch(self) -> set[Key]:
        self.watchers.append(changed := set(self._texts))
        return changed

    def number_of(self, name: str | None) -> int:
        if name is None:
            return 0
        if name not in self._numbers:
            if not isinstance(name, str) or not name:
                raise TypeError(f"A tile goes by its name, or None, not {name!r:.80}.")
            if len(self.names) > NUMBER:
                raise ValueError(f"A tilemap holds at most {NUMBER:,} kinds of tile.")
            self._numbers[name] = len(self.names)
            self.names.append(name)
        return self._numbers[name]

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
        codes = np.zeros((height, width), np.uint32)
        for key, inside, outside in _overlaps(left, bottom, width, height):
            if key in self._texts:
                codes[outside] = self.chunk(key)[inside]
        return codes

    def with_margin(self, key: Key) -> Codes:
        """A chunk with one cell more on each side."""
        return self.region(key[0] * SIDE - 1, key[1] * SIDE - 1, SIDE + 2, SIDE + 2)

    def painted(
        self, left: int, bottom: int, where: NDArray[np.bool_], code: int | Codes
    ) -> dict[Key, Codes]:
        """The chunks that would differ if the cells `where`, by [y, x], had this code.

        A block of codes repeats from the map's origin, and where it has 0 the cells stay.
        """
        changed = {}
        for key, inside, outside in _overlaps(left, bottom, *where.shape[::-1]):
            old, wanted = self.chunk(key), code
            if isinstance(code, np.ndarray):
                xs, ys = (np.arange(SIDE) + SIDE * each for each in key)
                wanted = code[np.ix_(ys % code.shape[0], xs % code.shape[1])]
                wanted = np.where(wanted, wanted, old)[inside]
            new = old.copy()
            np.copyto(new[inside], wanted, "unsafe", where[outside])
            if (new != old).any():
                changed[key] = new
        return changed

    def put(self, key: Key, content: Codes | str | None) -> None:
        """Replace a chunk by codes, by its text, or by nothing."""
        count = len(self._texts)
        self._codes.pop(key, None)
        if isinstance(content, str):
            self._texts[key] = content
        elif content is not None and content.any():
            self._texts[key], self._codes[key] = None, content
        else:
            self._texts.pop(key, None)
        if len(self._texts) != count:
            self._outer = None
        x, y = key
        for changed in self.watchers:
            changed.update((key, (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)))

    def bounds(self) -> tuple[int, int, int, int] | None:
        """The left, bottom, width and height of the rectangle that holds every tile."""
        if not self._texts:
            return None
        if self._outer is None:
            keys = np.array(list(self._texts))
            self._outer = keys[((keys == keys.min(0)) | (keys == keys.max(0))).any(1)]
        codes = np.array([self.chunk((x, y)) for x, y in self._outer.tolist()])
        places = self._outer[:, :, None] * SIDE + np.arange(SIDE)
        xs, ys = places[:, 0][codes.any(axis=1)], places[:, 1][codes.any(axis=2)]
        if not len(xs):
            return None
        return int(xs.min()), int(ys.min()), int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1

    # Files

    def text(self, key: Key) -> str | None:
        if key in self._texts and self._texts[key] is None:
            self._texts[key] = self.text_of(self._codes[key])
        return self._texts.get(key)

    def text_of(self, codes: Codes) -> str | None:
        return next(self._texts_of([codes])) if codes.any() else None

    def texts(self) -> dict[str, str]:
        """Every chunk, in reading order."""
        if unwritten := [key for key, text in self._texts.items() if text is None]:
            texts = self._texts_of([self._codes[key] for key in unwritten])
            self._texts.update(zip(unwritten, texts, strict=True))
        return {f"{x},{y}": self._texts[x, y] or "" for x, y in in_reading_order(self._texts)}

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

    def _texts_of(self, chunks: Sequence[Codes]) -> Iterator[str]:
        codes = np.array(chunks)
        present = np.unique(codes)
        words = [word_of(self.names[c & NUMBER], FLIPS[c >> POSE]) for c in present.tolist()]
        return texts_of(list(present.searchsorted(codes)), words)

    def _parse(self, key: Key, text: str) -> Codes:
        run = self._runs.__getitem__
        try:
            rows = [b"".join(map(run, row.split())) for row in text.split("/")]
            if len(rows) != SIDE:
                raise ValueError(f"it has {len(rows)} rows, not {SIDE}")
            for number, row in enumerate(rows, 1):
                if len(row) != 4 * SIDE:
                    raise ValueError(f"row {number} has {len(row) // 4} cells, not {SIDE}")
        except ValueError as error:
            self._report(f"Chunk {key[0]},{key[1]} is damaged: {error}.")
            return _EMPTY
        return np.ndarray((SIDE, SIDE), np.uint32, b"".join(reversed(rows)))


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
