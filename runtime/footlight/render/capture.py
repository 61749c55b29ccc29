"""One frame's draw calls, kept so that they can be explained and drawn again in part."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from footlight.assets import Sprite, Texture
from footlight.render import draw_list as columns
from footlight.render import picking, states
from footlight.render.draw_list import DrawList, TextureSlots
from footlight.render.pixels import BLACK
from footlight.render.renderer import Renderer
from footlight.render.screen import ScreenSize
from footlight.render.software.rasteriser import Pixels, Rasteriser
from footlight.render.view import View
from footlight.world import World

Floats = NDArray[np.float64]
#: Red, green and blue, and how far a call's colours go towards them.
Wash = tuple[float, float, float, float]

_BLENDS = {states.OVER: "alpha", states.ADD: "additive", states.MULTIPLY: "multiply"}
_SMALLEST = 16
_ONE_FRAGMENT = np.array(0xFF000001).astype(np.int32)


@dataclass(frozen=True, eq=False)
class DrawCall:
    """Quads that a GPU draws at once. `stage` is the number of their draw list."""

    stage: int
    quads: DrawList
    texture: Texture
    state: Floats

    @property
    def entities(self) -> list[int]:
        """Whose quads they are, from back to front."""
        return list(dict.fromkeys(self.quads.looks[: self.quads.count, columns.ENTITY].tolist()))

    @property
    def outlines(self) -> Floats:
        """The quads in pixels from the top left, as [quad, corner, xy]."""
        return picking.corners(self.quads)

    @property
    def blend(self) -> str:
        return _BLENDS[int(self.state[states.BLEND])]

    @property
    def stencil(self) -> str:
        """What it does with the stencil, in words. Empty if nothing."""
        level = int(self.state[states.STENCIL_TEST]).bit_length()
        if write := self.state[states.STENCIL_WRITE]:
            return f"{'begins' if write == states.SET else 'ends'} a mask of level {level + 1}"
        return f"is inside a mask of level {level}" if level else ""

    @property
    def clip(self) -> tuple[float, ...] | None:
        """The clip in the form of a quad's shape, if there is one."""
        return tuple(self.state[states.CLIP :].tolist()) if self.state[states.CLIPPED] else None

    def why_not_with(self, earlier: DrawCall) -> list[str]:
        """What keeps it out of the call before it, in the same draw list."""
        reasons = []
        if self.texture is not earlier.texture:
            names = texture_name(self.texture), texture_name(earlier.texture)
            reasons.append("It needs the texture {}, and the call before has {}.".format(*names))
        if self.blend != earlier.blend:
            reasons.append(f"The blend changes from {earlier.blend} to {self.blend}.")
        effects = slice(states.GREYSCALE, states.MATERIAL_WIDTH)
        if (self.state[effects] != earlier.state[effects]).any():
            reasons.append("Its material has other effects.")
        if self.stencil != earlier.stencil:
            reasons.append(f"It {self.stencil or 'is outside the mask'}.")
        if self.clip != earlier.clip:
            change = "changes" if self.clip and earlier.clip else "begins" if self.clip else "ends"
            reasons.append(f"A clip rectangle {change} here.")
        return reasons or ["It belongs to another canvas, or has another Material asset."]


class Overdraw(NamedTuple):
    """How many fragments land on each pixel, up to 255, as [row, column]."""

    counts: NDArray[np.uint8]
    mean: float
    peak: int


class FrameCapture:
    """What a world's cameras and screen canvases draw now, or a view. Later frames leave it be."""

    def __init__(self, world: World, view: View | None = None) -> None:
        renderer, screen = world.service(Renderer), world.service(ScreenSize)
        self.width, self.height = screen.width, screen.height
        renderer.prepare(self.width, self.height, view)
        self.background = renderer.background
        self.calls: list[DrawCall] = []
        self._slots, self._rasteriser = TextureSlots(), Rasteriser()
        for stage, draw_list in enumerate(renderer.draw_lists):
            for batch in draw_list.batches():
                rows = draw_list.order[batch.first : batch.first + batch.size]
                quads = DrawList(self._slots)
                state = draw_list.states[draw_list.looks[rows[0], columns.STATE]].copy()
                _append(quads, draw_list, rows, state)
                quads.looks[: quads.count, columns.TEXTURE] = self._slots.slot(batch.texture)
                self.calls.append(DrawCall(stage, quads, batch.texture, state))

    def why(self, number: int) -> list[str]:
        """Why a call began, as sentences."""
        call = self.calls[number]
        if number == 0:
            return ["It is the first call of the frame."]
        if call.stage != self.calls[number - 1].stage:
            return ["It is the first call of its camera, or of the screen's UI."]
        return call.why_not_with(self.calls[number - 1])

    def picture(
        self, count: int | None = None, wash: Callable[[DrawCall], Wash | None] | None = None
    ) -> Pixels:
        """The frame after its first `count` calls, or all. `wash` may recolour each."""

        def states_of(call: DrawCall) -> Iterator[tuple[Floats, bool]]:
            state = call.state.copy()
            if wash and (colour := wash(call)):
                state[states.FLASH_RED : states.MATERIAL_WIDTH] = colour[:3]
                state[states.FLASH] = colour[3]
            yield state, False

        return self._draw(self.calls[:count], states_of, self.background)

    def overdraw(self, calls: Iterable[DrawCall] | None = None) -> Overdraw:
        """Count the fragments that pass clips and masks. A transparent one costs as any other."""

        def states_of(call: DrawCall) -> Iterator[tuple[Floats, bool]]:
            counting = call.state.copy()
            counting[: states.MATERIAL_WIDTH] = 0
            counting[[states.BLEND, states.STENCIL_WRITE, states.HIDDEN]] = states.ADD, 0, 0
            yield counting, True
            if call.state[states.STENCIL_WRITE]:  # The mask's shape comes from its own texels.
                masking = call.state.copy()
                masking[states.HIDDEN] = 1
                yield masking, False

        drawn = self._draw(self.calls if calls is None else calls, states_of, BLACK)
        counts = (drawn & 255).astype(np.uint8)
        return Overdraw(counts, float(counts.mean()), int(counts.max()))

    def _draw(
        self,
        calls: Iterable[DrawCall],
        states_of: Callable[[DrawCall], Iterable[tuple[Floats, bool]]],
        background: int,
    ) -> Pixels:
        """Draw each call once for each state that it is given: as it is, or else to count."""
        white = Sprite.square().own_region
        counter = *white[1:5], self._slots.slot(white.texture), _ONE_FRAGMENT
        lists: dict[int, DrawList] = {}
        for call in calls:
            if call.stage not in lists:
                lists[call.stage] = DrawList(self._slots)
            joined = lists[call.stage]
            for state, counts in states_of(call):
                added = _append(joined, call.quads, np.arange(call.quads.count), state)
                if counts:
                    joined.looks[added, : columns.STATE] = counter
        target = np.full((self.height, self.width), background, np.uint32)
        for joined in lists.values():
            joined.finish()
            self._rasteriser.draw(joined, target)
        return target


def texture_name(texture: Texture) -> str:
    """What to call a texture in a report."""
    if texture.origin:
        return (texture.path or texture.name).rpartition("/")[2]
    if texture.width * texture.height <= _SMALLEST and (texture.pixels == columns.WHITE).all():
        return "plain white"
    return f"unnamed {texture.width} x {texture.height}"


def _append(onto: DrawList, source: DrawList, rows: NDArray[np.integer], state: Floats) -> slice:
    onto.reserve(len(rows))
    added = slice(onto.count, onto.count + len(rows))
    for name in ("shapes", "looks", "cuts"):
        getattr(onto, name)[added] = getattr(source, name)[rows]
    number = onto.add_states(1)
    onto.states[number], onto.looks[added, columns.STATE], onto.keys[added] = state, number, 0
    onto.count = added.stop
    return added
