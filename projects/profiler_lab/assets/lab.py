"""What the experiments share: the switch, and something to look at."""

import colorsys

import footlight as fl

FAULTY, MENDED = (0.11, 0.05, 0.08, 1), (0.04, 0.09, 0.11, 1)


class Experiment(fl.Behaviour):
    """A script with one fault. Tick Mended in the inspector, or press Space, to cure it."""

    mended: bool = fl.field(False, tooltip="Run the version without the fault")
    camera: fl.Camera | None = None

    def late_update(self) -> None:
        if fl.Input.get_key_down("space"):
            self.mended = not self.mended
        self.camera.background = MENDED if self.mended else FAULTY

    def light(self, hue: float, size: float, name: str = "Light") -> fl.GameObject:
        """A glowing dot below this object."""
        dot = fl.GameObject(name, parent=self.game_object)
        dot.transform.local_scale = (size, size)
        color = (*colorsys.hsv_to_rgb(hue % 1, 0.65, 1), 0.8)
        dot.add_component(
            fl.SpriteRenderer, sprite=fl.Sprite.circle(), color=color, blend="additive"
        )
        return dot
