"""Fault: searching the scene for the same object on every frame."""

import math

from lab import Experiment

import footlight as fl

MOTHS = 60


class Moths(Experiment):
    """Each moth circles the lamp, wherever that is."""

    def start(self) -> None:
        self.moths = [self.light(0.7 + i / 400, 0.2, "Moth").transform for i in range(MOTHS)]
        self.lamp = self.light(0.13, 0.9, "Lamp")

    def update(self) -> None:
        time = fl.Time.time
        self.lamp.transform.x = 4 * math.sin(time / 2)
        for i, moth in enumerate(self.moths):
            lamp = self.lamp if self.mended else fl.GameObject.find("Lamp")  # The same every time.
            angle, reach = time * (1 + i % 7 / 4) + i, 1 + i / 20
            moth.x = lamp.transform.x + reach * math.cos(angle)
            moth.y = reach * math.sin(angle)
