"""The user's preferences for the Scene view, and the snapping that follows from them."""

import math
from typing import NamedTuple

from footlight.maths import Vec2
from footlight_editor.model.context import Context

CENTRE, LOCAL, SNAP = "scene.centre", "scene.local", "scene.snap"
GRID, GIZMOS = "scene.grid", "scene.gizmos"


class Step(NamedTuple):
    """An amount that a tool snaps to."""

    name: str
    title: str
    default: float

    def of(self, context: Context) -> float:
        value = context.preferences.get(self.name, self.default)
        return value if 0 < value < math.inf else self.default

    def snap(self, context: Context, amount: float) -> float:
        step = self.of(context)
        return step * round(amount / step) if math.isfinite(amount / step) else amount

    def snap_point(self, context: Context, point: Vec2) -> Vec2:
        return Vec2(self.snap(context, point.x), self.snap(context, point.y))


MOVE_STEP = Step("scene.move_step", "Move (units)", 0.5)
TURN_STEP = Step("scene.turn_step", "Rotate (degrees)", 15.0)
SCALE_STEP = Step("scene.scale_step", "Scale (factor)", 0.25)


def snapping(context: Context, ctrl: bool) -> bool:
    """Ctrl turns snapping on while it is off, and off while it is on."""
    return context.preferences.get(SNAP, False) != ctrl
