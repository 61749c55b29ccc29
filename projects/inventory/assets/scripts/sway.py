import math

import footlight as fl


class Sway(fl.Behaviour):
    """Swings about the pivot. With no Canvas of its own, that rebatches the UI every frame."""

    degrees: float = 5.0
    seconds: float = fl.field(3.2, min=0.1, tooltip="For one swing there and back")

    def update(self) -> None:
        phase = math.tau * fl.Time.time / self.seconds
        self.transform.local_rotation = self.degrees * math.sin(phase)
