"""Reading a canvas's arrays out as the elements and batches that `analyze` gives."""

from typing import Literal

from footlight.ui import meshes
from footlight.ui.batches import Analysis, Batch, Element, Role
from footlight.ui.batching import Reason, culprits
from footlight.ui.graphic import Graphic
from footlight.ui.pipeline import placing
from footlight.ui.pipeline.canvas_state import CanvasState
from footlight.ui.pipeline.emitting import runs, sorting_key

_ROLES: tuple[Role, ...] = ("push", "hidden push", "pop", "masked", "ordinary")
_TEXTURE_KINDS: tuple[Literal["white", "font", "sprite"], ...] = ("white", "font", "sprite")


def describe(state: CanvasState) -> Analysis:
    """A visible canvas and those nested in it, as they were last batched."""
    elements, batching, splitting = _elements(state), state.batching, state.splitting_children()
    order, starts, own = batching.order.tolist(), batching.starts.tolist(), []
    for number, culprit in enumerate(culprits(state.elements, batching)):
        reason = Reason(batching.reasons[number])
        members = [elements[place] for place in order[starts[number] : starts[number + 1]]]
        cause = elements[culprit].game_object if culprit >= 0 else None
        if reason is Reason.CANVAS_INJECTION_INDEX:
            cause = splitting[state.elements.section[members[0].place] - 1].canvas.game_object
        own.append(Batch(state.canvas, members, reason, cause))
    nested = [describe(child) for child in state.children if child.canvas.enabled]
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
