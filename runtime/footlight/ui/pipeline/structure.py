"""Following the hierarchy: which canvases are active, and which objects each one draws."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from footlight.jobs import kernel
from footlight.jobs.arrays import I32, I64, U8, I32Rows
from footlight.ui import nodes as bits
from footlight.ui.canvas import Canvas
from footlight.ui.changes import Dirty
from footlight.ui.pipeline.canvas_state import CanvasState
from footlight.ui.pipeline.placing import walk

if TYPE_CHECKING:
    from footlight.ui.pipeline.system import UISystem


class Trees(NamedTuple):
    """The active canvases, and their sizes, trees and handles end to end, as they were last."""

    active: list[int]
    arrays: tuple[I32, I32Rows, I64]


@kernel
def _unchanged(
    sizes: I32,
    trees: I32Rows,
    handles: I64,
    generations: I32,
    first_child: I32,
    following: I32,
    parent: I32,
    active: U8,
    canvas_rows: I32,
    found: I32Rows,
) -> bool:
    start = 0
    for size in sizes:
        top = trees[0, start]
        if walk(top, first_child, following, parent, active, canvas_rows, found) != size:
            return False
        for place in range(size):
            if generations[found[0, place]] != handles[start + place] >> 32:
                return False
            for row in range(3):
                if found[row, place] != trees[row, start + place]:
                    return False
        start += size
    return True


def follow_hierarchy(ui: UISystem) -> None:
    """Walk every active canvas, and dirty those whose objects have come, gone or moved.

    Any change in the world, such as a new bullet, leads here, so finding none must be quick.
    """
    world, entities = ui.world, ui.world.entities
    ui.nodes.reserve(entities.capacity)
    table, links = world.table(Canvas), entities.arrays
    owners, found = table.arrays.entity[: table.count], np.empty((3, entities.count), np.int32)
    active = owners[links.active.take(owners) != 0].tolist()
    stand_in = ui.find_stand_in()
    if stand_in and stand_in.game_object.active_in_hierarchy:
        active.insert(0, stand_in._entity)
    walking = links.first_child, links.next, links.parent, links.active, table.rows, found
    if (known := ui.trees) and known.active == active:
        generations = links.generation.view(np.int32)
        if _unchanged(*known.arrays, generations, *walking):
            return
    waiting: list[tuple[int, CanvasState | None, int]] = [
        (entity, None, 0)
        for entity in reversed(active[:1] if stand_in else active)
        if not any(above in table for above in entities.ancestry(entities.parent[entity]))
    ]
    canvases, changed = [], []
    while waiting:
        entity, parent, place = waiting.pop()
        canvas, state = world.object(entity).get_component(Canvas), ui.by_entity.get(entity)
        canvas = canvas or cast(Canvas, stand_in)
        if state is None or state.canvas is not canvas:
            state = CanvasState(ui, canvas)
        state.needs_placing |= state.parent is not parent
        state.parent, state.place_in_parent, state.children = parent, place, []
        if parent:
            parent.children.append(state)
        canvases.append(state)
        count = walk(entity, *walking)
        tree = found[:, :count]
        handles = links.generation.take(tree[0]).astype(np.int64) << 32 | tree[0]
        if not (np.array_equal(handles, state.handles) and np.array_equal(tree, state.tree)):
            changed.append((state, tree.copy(), handles))
        if len(active) > 1:
            nested = np.flatnonzero(table.rows.take(tree[0], mode="clip"))[:0:-1].tolist()
            waiting += [(int(tree[0, i]), state, i) for i in nested if int(tree[0, i]) in table]
    if changed or canvases != ui.canvases:
        _adopt(ui, canvases, changed)
    if canvases:
        sizes = np.array([len(state.nodes) for state in canvases], np.int32)
        trees = np.concatenate([state.tree for state in canvases], axis=1)
        ui.trees = Trees(active, (sizes, trees, np.concatenate([s.handles for s in canvases])))
    else:
        ui.trees = None


def _adopt(
    ui: UISystem,
    canvases: list[CanvasState],
    changed: list[tuple[CanvasState, np.ndarray, np.ndarray]],
) -> None:
    own, links = ui.nodes.arrays, ui.world.entities.arrays
    present = {state.entity: state for state in canvases}
    gone = [state for state in ui.canvases if present.get(state.entity) is not state]
    before = [(state, state.nodes, state.handles) for state in (*gone, *(c[0] for c in changed))]
    was_in = own.canvas.copy()
    for _, nodes, _ in before:
        own.canvas[nodes] = 0
    for state, tree, handles in changed:
        state.tree, state.handles, state.needs_placing = tree, handles, True
    ui.canvases, ui.by_entity = canvases, present
    for state in canvases:  # Nested ones come later, and so own their own entities.
        own.canvas[state.nodes] = state.entity
    for state, nodes, handles in before:
        _note_leavers(ui, state, nodes[1:], handles[1:], was_in)
    for state, tree, handles in changed:
        nodes, parents = tree[0], links.parent.take(tree[0])
        known = own.handle.take(nodes) == handles
        entered = ~known | (was_in.take(nodes) == 0)
        adopted = ~entered & (own.parent.take(nodes) != parents)
        shuffled = ~entered & (own.sibling.take(nodes) != tree[2])
        shuffled[0] = False
        tops = entered & ~entered.take(tree[1])
        tops[0] = entered[0] and state.parent is None
        own.handle[nodes], own.parent[nodes], own.sibling[nodes[1:]] = handles, parents, tree[2, 1:]
        renewed = entered | adopted | (was_in.take(nodes) != own.canvas.take(nodes))
        own.mesh[nodes[renewed]] = bits.STALE
        for child in state.children:  # The graphic on a nested canvas's object is that one's.
            child.needs_placing |= bool(renewed[child.place_in_parent])
        for entity in nodes[adopted | tops].tolist():
            ui.leave_layouts(entity)
        for what, chosen in (("created", tops & ~known), ("active", tops & known)):
            for entity in nodes[chosen].tolist():
                ui.note(state, entity, what, Dirty.ALL)
        for entity in nodes[adopted].tolist():
            ui.note(state, entity, "parent", Dirty.ALL)
            ui.republish_below(entity)
        for entity in nodes[shuffled][:1].tolist() if not state.changes else ():
            ui.note(state, entity, "order", Dirty.BATCH | Dirty.LAYOUT)
        ui.unpublished.update(nodes[entered].tolist())
        ui.layout_dirt.update(parents[entered | adopted | shuffled].tolist())
    ui.updater.rearranged()


def _note_leavers(ui: UISystem, state: CanvasState, nodes: I32, handles: I64, was_in: I32) -> None:
    """Tell a canvas of the topmost objects that it has lost, and their layouts of all."""
    entities, own = ui.world.entities, ui.nodes.arrays
    alive = entities.arrays.generation.take(nodes) == handles >> 32
    moved = entities.arrays.parent.take(nodes) != own.parent.take(nodes)
    left = nodes[~alive | moved | (own.canvas.take(nodes) == 0)]
    parents = own.parent.take(left)
    ui.layout_dirt.update(parents.tolist())
    for entity in left[~np.isin(parents, left)].tolist():
        if entities.from_handle(int(own.handle[entity])) is None:
            ui.note(state, 0, "destroyed", Dirty.BATCH | Dirty.LAYOUT)
        elif own.canvas[entity] != was_in[entity]:
            reparented = entities.parent[entity] != own.parent[entity]
            ui.note(state, entity, "parent" if reparented else "active", Dirty.BATCH | Dirty.LAYOUT)
            ui.leave_layouts(entity)
