"""Fault: objects made and destroyed on every frame, where a pool would do."""

import math
from collections import deque

from lab import Experiment

import footlight as fl

PER_FRAME, SPARKS = 6, 72


class Fountain(Experiment):
    """Scatters sparks that each last a few frames."""

    def start(self) -> None:
        self.original = self.light(0.1, 0.3, "Spark")
        self.sparks = deque(fl.instantiate(self.original) for _ in range(SPARKS))

    def update(self) -> None:
        for arm in range(PER_FRAME):
            spark = self.sparks.popleft()
            if not self.mended:
                fl.destroy(spark)  # The oldest spark could have been the next one.
                spark = fl.instantiate(self.original)
            self.sparks.append(spark)
            angle = 3 * fl.Time.time + arm * math.tau / PER_FRAME
            reach = 2.8 + 1.6 * math.sin(5 * fl.Time.time)
            spark.transform.position = reach * math.cos(angle), reach * math.sin(angle)
