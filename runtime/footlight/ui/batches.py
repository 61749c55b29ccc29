"""The batches of a canvas, as they are drawn, with the reason for each."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from footlight.assets import Texture
from footlight.errors import FootlightError
from footlight.render import Material
from footlight.ui import meshes
from footlight.ui.canvas import Canvas
from footlight.ui.graphic import Graphic
from footlight.world import Component, GameObject

if TYPE_CHECKING:
    from footlight.ui.analysis import Advice
    from footlight.ui.batching import Batching, Elements, Reason
    from footlight.ui.pipeline.canvas_state import CanvasState
    from footlight.world.matrices import Matrix

Role = Literal["push", "hidden push", "pop", "masked", "ordinary"]
_ROLES: tuple[Role, ...] = ("push", "hidden push", "pop", "masked", "ordinary")
_TEXTURE_KINDS: tuple[Literal["white", "font", "sprite"], ...] = ("white", "font", "sprite")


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
    matrix: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)

    @cached_property
    def vertices(self) -> int:
        """Of all its `batches`."""
        return sum(batch.vertices for batch in self.batches)

    @cached_property
    def advice(self) -> list[Advice]:
        """What to change, with each saving measured. Read it before the canvas changes again."""
        from footlight.ui.analysis import advise

        return advise(self)


def analyze(canvas: Canvas | GameObject | Component) -> Analysis:
    """Bring a canvas up to date, and list its draw calls."""
    found = canvas.get_component(Canvas) if isinstance(canvas, GameObject | Component) else None
    if found is None:
        raise FootlightError(f"analyze needs a Canvas, or an object with one, not {canvas!r:.80}.")
    found._ui.update()
    state = found._ui.by_entity.get(found._entity)
    return _analyze(state) if state and state.visible else Analysis(found)


def _analyze(state: CanvasState) -> Analysis:
    from footlight.ui.batching import Reason, culprits
    from footlight.ui.pipeline.emitting import runs, sorting_key

    elements, batching, splitting = _elements(state), state.batching, state.splitting_children()
    order, starts, own = batching.order.tolist(), batching.starts.tolist(), []
    for number, culprit in enumerate(culprits(state.elements, batching)):
        reason = Reason(batching.reasons[number])
        members = [elements[place] for place in order[starts[number] : starts[number + 1]]]
        cause = elements[culprit].game_object if culprit >= 0 else None
        if reason is Reason.CANVAS_INJECTION_INDEX:
            cause = splitting[state.elements.section[members[0].place] - 1].canvas.game_object
        own.append(Batch(state.canvas, members, reason, cause))
    nested = [_analyze(child) for child in state.children if child.canvas.enabled]
    matrix = state.world_matrix()
    analysis = Analysis(state.canvas, elements, own, [], nested, state.batched, batching, matrix)
    every = [analysis]
    for each in every:
        every += each.nested
    parts = {each.canvas._entity: each.own_batches for each in every}
    tops = [s for s in state.ui.canvases if s.entity in parts and (s is state or s.sorts_itself)]
    for top in sorted(tops, key=sorting_key):
        for part, section in runs(top):
            analysis.batches += parts[part.entity][slice(*part.sections[section : section + 2])]
    return analysis


def _elements(state: CanvasState) -> list[Element]:
    from footlight.ui.pipeline import placing

    ui, bounds, depths = state.ui, state.elements.bounds.tolist(), state.batching.depth.tolist()
    elements = []
    for place, facts in enumerate(state.facts[:, : len(bounds)].T.tolist()):
        entity, owner = int(state.nodes[facts[placing.NODE]]), facts[placing.OWNER]
        graphic = ui.world.object(entity).get_component(Graphic)
        assert graphic is not None
        mesh = ui.meshes.meshes.arrays.facts[ui.nodes.cells["mesh"][entity]].tolist()
        elements.append(
            Element(
                graphic,
                place,
                depths[place],
                _ROLES[facts[placing.ROLE]],
                facts[placing.STENCIL_LEVEL],
                graphic.material,
                ui.meshes.texture(mesh[meshes.TEXTURE]),
                _TEXTURE_KINDS[mesh[meshes.KIND]],
                4 * mesh[meshes.COUNT],
                tuple(bounds[place]),
                tuple(state.placed[owner, placing.CLIP :].tolist()) if owner >= 0 else None,
            )
        )
    return elements
