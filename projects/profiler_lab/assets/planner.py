"""Fault: reference cycles, which only the garbage collector can free."""

import math

from lab import Experiment

import footlight as fl

STEPS = 60


class Waypoint:
    __slots__ = ("angle", "next", "previous")

    def __init__(self, angle: float) -> None:
        self.angle = angle
        self.next = self.previous = None


class Planner(Experiment):
    """Plans a route afresh on every frame, and lights it."""

    def start(self) -> None:
        self.lamps = [self.light(i / 200, 0.45 - i / 200).transform for i in range(STEPS)]

    def update(self) -> None:
        first = last = Waypoint(fl.Time.time)
        for _ in range(STEPS):
            last.next = Waypoint(last.angle - 0.04)
            if not self.mended:
                last.next.previous = last  # Now the two hold each other.
            last = last.next
        for lamp in self.lamps:
            lamp.x, lamp.y = 6 * math.sin(2 * first.angle), 3.5 * math.sin(3 * first.angle)
            first = first.next
