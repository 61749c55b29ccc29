"""Fault: a long job done in one frame."""

import math

from lab import Experiment

import footlight as fl

BLIPS, RAYS_PER_BLIP = 20, 15_000


class Radar(Experiment):
    """Measures the distance to a coastline, three times a second."""

    def start(self) -> None:
        self.blips = [self.light(0.35, 0.35).transform for _ in range(BLIPS)]

    def update(self) -> None:
        turn = fl.Time.frame_count % BLIPS
        if self.mended:
            self.measure(turn)
        elif turn == 0:
            for blip in range(BLIPS):  # All at once, where one a frame would do.
                self.measure(blip)

    def measure(self, blip: int) -> None:
        angle, time = blip * math.tau / BLIPS, fl.Time.time
        reach = ray = 0.0
        while ray < RAYS_PER_BLIP:
            reach += (3 + math.sin(3 * angle + time + ray / RAYS_PER_BLIP)) / RAYS_PER_BLIP
            ray += 1
        self.blips[blip].position = reach * math.cos(angle), reach * math.sin(angle)
