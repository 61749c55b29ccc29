import itertools
import random

from scripts.events import RoundBegan

import footlight as fl

TOP = 5.8


class Waves(fl.Behaviour):
    """Sends the enemies, a little faster with each wave."""

    pause: float = fl.field(2.2, min=0.1, tooltip="Seconds between the first formations")
    darts: fl.GameObjectPool | None = None
    gunships: fl.GameObjectPool | None = None
    rocks: fl.GameObjectPool | None = None

    def awake(self) -> None:
        fl.Events.subscribe(RoundBegan, self.begin)

    def begin(self, event: RoundBegan) -> None:
        self.stop_all_coroutines()
        for pool in (self.darts, self.gunships, self.rocks):
            pool.release_all()
        self.start_coroutine(self.send_waves())
        self.start_coroutine(self.send_rocks())

    def send_waves(self) -> fl.Routine:
        for wave in itertools.count():
            for formation in (self.wedge, self.file, self.escort):
                yield formation()
                yield fl.WaitForSeconds(self.pause / (1 + 0.2 * wave))

    def send_rocks(self) -> fl.Routine:
        while True:
            self.rocks.get((self.any_lane(), TOP), random.uniform(0, 360))
            yield fl.WaitForSeconds(random.uniform(1.5, 3.5))

    def wedge(self) -> fl.Routine:
        lane = self.any_lane() / 2
        for offset in (0, 1.1, 2.2):
            for x in sorted({lane - offset, lane + offset}):
                self.darts.get((x, TOP))
            yield fl.WaitForSeconds(0.25)

    def file(self) -> fl.Routine:
        lane = self.any_lane()
        for _ in range(6):
            self.darts.get((lane, TOP))
            yield fl.WaitForSeconds(0.3)

    def escort(self) -> fl.Routine:
        lane = self.any_lane()
        self.gunships.get((lane, TOP))
        yield fl.WaitForSeconds(0.8)
        self.gunships.get((-lane, TOP))

    def any_lane(self) -> float:
        return random.uniform(-0.38, 0.38) * fl.Camera.main.bounds.size.x
