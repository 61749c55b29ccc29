"""Fault: a list that is added to and never trimmed."""

import math

from lab import Experiment

import footlight as fl

TAIL, PER_FRAME = 60, 20


class Footprint:
    def __init__(self, time: float) -> None:
        self.x, self.y = 6 * math.cos(2 * time), 3 * math.sin(4 * time)


class Comet(Experiment):
    """Draws a tail from the places where it has been."""

    def start(self) -> None:
        self.tail = [self.light(0.55 - i / 300, 0.6 - i / 110).transform for i in range(TAIL)]
        self.footprints = [Footprint(0) for _ in range(TAIL * PER_FRAME)]

    def update(self) -> None:
        for _ in range(PER_FRAME):
            self.footprints.append(Footprint(fl.Time.time))
        if self.mended:
            del self.footprints[: -TAIL * PER_FRAME]  # The tail needs no more than these.
        for i, light in enumerate(self.tail):
            footprint = self.footprints[-1 - i * PER_FRAME]
            light.x, light.y = footprint.x, footprint.y
