"""Fault: new arrays on every frame."""

import numpy as np
from lab import Experiment

import footlight as fl

SAMPLES, BUOYS = 20_000, 80


class Waves(Experiment):
    """Works out a water surface, and floats lights on it."""

    def start(self) -> None:
        self.xs = np.linspace(-8, 8, SAMPLES)
        self.heights = np.zeros(SAMPLES)
        self.buoys = [self.light(0.45 + i / 300, 0.3).transform for i in range(BUOYS)]

    def update(self) -> None:
        time = fl.Time.time
        if self.mended:
            np.add(self.xs, 2 * time, out=self.heights)
            np.sin(self.heights, out=self.heights)
        else:
            self.heights = np.sin(self.xs + 2 * time)  # Two arrays, thrown away next frame.
        for i, buoy in enumerate(self.buoys):
            sample = i * (SAMPLES // BUOYS)
            buoy.x = self.xs.item(sample)
            buoy.y = self.heights.item(sample) * (1 + i % 3)
