"""Where an input field's caret and selection are, and the images that show them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from footlight.maths import Color, Vec2
from footlight.ui.image import Image
from footlight.ui.rect import Rect
from footlight.ui.text.text import Text
from footlight.world import GameObject


class Stops:
    """The places where a caret can be in what a Text shows, in the Text's own space."""

    def __init__(self, text: Text) -> None:
        self._lines = text._ui.typesetter.stops(
            text._setting(), text._inside(text.rect_transform.rect)
        )

    @cached_property
    def indices(self) -> list[int]:
        return sorted(set[int]().union(*(stops for _, stops in self._lines)) or {0})

    def line_of(self, index: int) -> int:
        """Where a wrapped line ends, the caret is at the start of the next."""
        starts = [next(iter(stops), 0) for _, stops in self._lines]
        return max((number for number, start in enumerate(starts) if start <= index), default=0)

    def caret(self, index: int, width: float) -> Rect:
        line, stops = self._lines[self.line_of(index)]
        x = stops[min(stops, key=lambda each: abs(each - index))] if stops else line.left
        return Rect(x, line.bottom, width, line.top - line.bottom)

    def nearest(self, point: Vec2) -> int:
        below = (number for number, (line, _) in enumerate(self._lines) if line.bottom <= point.y)
        return self.nearest_on(next(below, len(self._lines) - 1), point.x)

    def nearest_on(self, number: int, x: float) -> int:
        """The place on a line that is nearest to an x. Past the lines it is an end of the text."""
        if not 0 <= number < len(self._lines):
            return self.indices[0 if number < 0 else -1]
        own = self._own(number)
        return min(own, key=lambda index: abs(own[index] - x), default=0)

    def ends(self, index: int) -> tuple[int, int]:
        """The first and last place of the line that an index is on."""
        own = self._own(self.line_of(index))
        return min(own, default=0), max(own, default=0)

    def boxes(self, first: int, last: int) -> list[Rect]:
        """What covers the characters between two places. Mixed directions need several a line."""
        found: list[Rect] = []
        for line, stops in self._lines:
            if not stops or last <= next(iter(stops)) or first >= next(reversed(stops)):
                continue
            xs = [x for index, x in sorted(stops.items()) if first <= index <= last]
            runs: list[list[float]] = []
            for left, right in sorted(map(sorted, pairwise(xs))):
                if runs and left <= runs[-1][1]:
                    runs[-1][1] = max(runs[-1][1], right)
                else:
                    runs.append([left, right])
            found += [Rect(a, line.bottom, b - a, line.top - line.bottom) for a, b in runs]
        return found

    def line_boxes(self) -> list[Rect]:
        """What covers each line that has characters."""
        places = ((line, stops.values()) for line, stops in self._lines if len(stops) > 1)
        ends = ((line, min(xs), max(xs)) for line, xs in places)
        return [Rect(a, line.bottom, b - a, line.top - line.bottom) for line, a, b in ends]

    def _own(self, number: int) -> dict[int, float]:
        later = self._lines[number + 1][1] if number + 1 < len(self._lines) else {}
        return {index: x for index, x in self._lines[number][1].items() if index not in later}


class Marks:
    """Plain images below a Text, which are made as they are needed and then reused."""

    def __init__(self, images: Iterable[Image] = ()) -> None:
        self.images = list(images)

    def show(self, text: Text | None, marks: list[tuple[Rect, Color]]) -> None:
        self.images = [image for image in self.images if image]
        while text and len(self.images) < len(marks):
            owner = GameObject("Caret", parent=text.game_object)
            self.images.append(owner.add_component(Image, raycast_target=False))
        for image, (box, color) in zip(self.images, marks if text else (), strict=False):
            rect = image.rect_transform
            assert text is not None
            rect.anchor_min = rect.anchor_max = text.rect_transform.pivot
            rect.size_delta, rect.anchored_position = box.size, box.center
            image.color, image.enabled = color, True
        for image in self.images[len(marks) :]:
            image.enabled = False
