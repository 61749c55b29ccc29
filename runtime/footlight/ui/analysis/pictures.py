"""The frame that is analyzed, and the colours in which its batches and overdraw are shown."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from footlight.maths import Color
from footlight.render import View, states
from footlight.render.capture import DrawCall, FrameCapture, Overdraw, Wash
from footlight.render.pixels import pack_color
from footlight.ui.batches import Batch
from footlight.ui.component import ui_system
from footlight.ui.pipeline.stand_in import StandIn
from footlight.ui.rect_transform import RectTransform
from footlight.world import World

# Okabe and Ito's colours for batches, and a ramp of even lightness for 0 to 8 or more fragments.
_BATCH_COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#2f7fd0", "#e8590c")
HEAT = (
    *("#05040a", "#231151", "#551382", "#862781", "#b73779"),
    *("#e44f64", "#fb8761", "#fec287", "#fcfdbf"),
)
DIMMED: Wash = (0.06, 0.07, 0.09, 0.8)
_WRITES = {"push": states.SET, "hidden push": states.SET, "pop": states.CLEAR}


def batch_colour(number: int) -> str:
    """Each round of the colours has another lightness."""
    turn, place = divmod(number, len(_BATCH_COLOURS))
    hue, lightness, saturation = colorsys.rgb_to_hls(*Color.from_hex(_BATCH_COLOURS[place])[:3])
    lightness = (lightness, lightness / 2, (1 + lightness) / 2)[turn % 3]
    rgb = colorsys.hls_to_rgb(hue, lightness, saturation)
    return "#" + "".join(f"{round(255 * each):02x}" for each in rgb)


def batch_wash(number: int) -> Wash:
    """What gives a call the colour of its batch."""
    red, green, blue, _ = Color.from_hex(batch_colour(number))
    return red, green, blue, 0.8


def batch_numbers(calls: Sequence[DrawCall], batches: Sequence[Batch]) -> dict[DrawCall, int]:
    """For each call that draws one of some batches, the place of that one among them."""
    firsts = (batch.elements[0] for batch in batches)
    places = {
        (first.graphic._entity, _WRITES.get(first.role, states.KEEP)): place
        for place, first in enumerate(firsts)
    }
    keys = ((call, (call.entities[0], int(call.state[states.STENCIL_WRITE]))) for call in calls)
    return {call: places[key] for call, key in keys if key in places}


def heat_map(overdraw: Overdraw) -> NDArray[np.uint32]:
    """Pixels in the colours of HEAT."""
    ramp = np.array([pack_color(Color.from_hex(each)) for each in HEAT], np.uint32)
    return ramp.take(overdraw.counts, mode="clip")


def stand_in_of(world: World) -> StandIn | None:
    """What shows a prefab that has no Canvas. The world's origin is then the picture's middle."""
    return ui_system(world).find_stand_in() if RectTransform in world.tables else None


def capture_ui(world: World) -> FrameCapture:
    """What the game would show or, of a prefab with no Canvas, the frame that it is anchored in."""
    if stand_in := stand_in_of(world):
        return FrameCapture(world, View(half_height=stand_in._ui.screen.height / 2 / stand_in.zoom))
    return FrameCapture(world)
