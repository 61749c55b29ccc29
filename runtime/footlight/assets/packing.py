"""Lays rectangles out on pages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from footlight.assets.images import Size


class Place(NamedTuple):
    """A rectangle's page, and its top left corner there."""

    page: int
    x: int
    y: int


@dataclass
class _Shelf:
    page: int
    y: int
    used: int = 0


def pack(sizes: Sequence[Size], limit: int) -> tuple[list[Place], list[Size]]:
    """A place for each size, and the pages' sizes. No side of either may be over `limit`.

    The tallest go first, each on the first shelf that has room.
    """
    if not sizes:
        return [], []
    area = sum(width * height for width, height in sizes)
    narrowest = min(width for width, _ in sizes)
    across = max(math.isqrt(area * 9 // 8), *(width for width, _ in sizes))
    across = limit if across > limit * 0.7 else across
    places = [Place(0, 0, 0)] * len(sizes)
    pages: list[Size] = []
    shelves: list[_Shelf] = []
    for item in sorted(range(len(sizes)), key=lambda item: sizes[item][::-1], reverse=True):
        width, height = sizes[item]
        shelf = next((shelf for shelf in shelves if shelf.used + width <= across), None)
        if shelf is None:
            page = next(
                (n for n, size in enumerate(pages) if size[1] + height <= limit), len(pages)
            )
            if page == len(pages):
                pages.append((0, 0))
            shelf = _Shelf(page, pages[page][1])
            shelves.append(shelf)
            pages[page] = pages[page][0], shelf.y + height
        places[item] = Place(shelf.page, shelf.used, shelf.y)
        shelf.used += width
        pages[shelf.page] = max(pages[shelf.page][0], shelf.used), pages[shelf.page][1]
        if across - shelf.used < narrowest:
            shelves.remove(shelf)
    return places, pages
