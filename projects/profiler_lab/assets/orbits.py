"""Fault: a fixed step that takes longer to run than the time that it covers."""

import math

from lab import Experiment

import footlight as fl

STARS = 130


class Orbits(Experiment):
    """Every star pulls on every other."""

    def start(self) -> None:
        fl.Time.fixed_delta_time = fl.Time.maximum_delta_time = 0.02
        self.lights = [self.light(0.5 + i / 400, 0.18).transform for i in range(STARS)]
        self.stars = []
        for i in range(STARS):
            reach, cos, sin = 1 + i / 40, math.cos(2.4 * i), math.sin(2.4 * i)
            self.stars.append([reach * cos, reach * sin, -1.4 * sin, 1.4 * cos])

    def update(self) -> None:
        fl.Time.fixed_delta_time = 0.02 if self.mended else 0.0005  # 2,000 steps a second.
        for light, (x, y, _, _) in zip(self.lights, self.stars, strict=True):
            light.x, light.y = x, y

    def fixed_update(self) -> None:
        step = fl.Time.delta_time
        for star in self.stars:
            x, y, speed_x, speed_y = star
            for other in self.stars:
                across, up = other[0] - x, other[1] - y
                pull = 0.02 * step / (across * across + up * up + 0.5)
                speed_x += across * pull
                speed_y += up * pull
            star[:] = x + speed_x * step, y + speed_y * step, speed_x, speed_y
