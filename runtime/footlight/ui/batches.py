"""The batches of a canvas, as they are drawn, with the reason for each."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from footlight.assets import Texture
from footlight.errors import FootlightError
from footlight.render import Material
from footlight.ui.canvas import Canvas
from footlight.ui.graphic import Graphic
from footlight.world import Component, GameObject
from footlight.world.matrices import IDENTITY, Matrix

if TYPE_CHECKING:
    from footlight.ui.batching import Batching, Elements, Reason

Role = Literal["push", "hidden push", "pop", "masked", "ordinary"]


class Element(NamedTuple):
    """One draw of a graphic. Boxes are left, bottom, right and top in its canvas's space."""

    graphic: Graphic
    #: Its place in its canvas's `elements` and `arrays`.
    place: int
    depth: int
    #: A Mask's graphic is drawn twice: as a push, and as a pop.
    role: Role
    #: How many stencil masks it lies within.
    masks: int
    material: Material | None
    texture: Texture
    texture_kind: Literal["white", "font", "sprite"]
    vertices: int
    bounds: tuple[float, ...]
    clip: tuple[float, ...] | None

    @property
    def game_object(self) -> GameObject:
        """The object of its graphic."""
        return self.graphic.game_object

    @property
    def name(self) -> str:
        """The name of that object."""
        return self.graphic.name


@dataclass(frozen=True, eq=False)
class Batch:
    """One draw call. `culprit` is the object that made it necessary: see `batching.culprits`."""

    canvas: Canvas
    elements: list[Element]
    reason: Reason
    culprit: GameObject | None

    @property
    def depth(self) -> int:
        """The depth at which it begins."""
        return self.elements[0].depth

    @property
    def material(self) -> Material | None:
        """The material that its elements share, if any."""
        return self.elements[0].material

    @property
    def texture(self) -> Texture:
        """The texture that its elements share."""
        return self.elements[0].texture

    @property
    def vertices(self) -> int:
        """Of all its elements."""
        return sum(element.vertices for element in self.elements)


@dataclass(eq=False)
class Analysis:
    """A canvas at one moment. `batching` is `batch(arrays)`, the very result that is drawn."""

    canvas: Canvas
    #: What it draws itself, in hierarchy order.
    elements: list[Element] = field(default_factory=list)
    own_batches: list[Batch] = field(default_factory=list)
    #: Its own batches and those of the canvases nested in it, from back to front.
    batches: list[Batch] = field(default_factory=list)
    nested: list[Analysis] = field(default_factory=list)
    #: These are None for a canvas that is inactive or disabled.
    arrays: Elements | None = None
    batching: Batching | None = None
    #: From the canvas's space to the world, which for a screen canvas is the screen's pixels.
    matrix: Matrix = IDENTITY

    @cached_property
    def vertices(self) -> int:
        """Of all its `batches`."""
        return sum(batch.vertices for batch in self.batches)


def analyze(canvas: Canvas | GameObject | Component) -> Analysis:
    """Bring a canvas up to date, and list its draw calls."""
    found = canvas.get_component(Canvas) if isinstance(canvas, GameObject | Component) else None
    if found is None:
        raise FootlightError(f"analyze needs a Canvas, or an object with one, not {canvas!r:.80}.")
    return found._ui.analyze(found)
