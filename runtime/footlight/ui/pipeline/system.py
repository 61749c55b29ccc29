"""One world's UI: it collects the changes, and brings the canvases that they touch up to date."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from footlight.assets import revision
from footlight.fields import schema
from footlight.maths import Vec2
from footlight.profiling import marker
from footlight.render import Camera, DrawList, Material, Renderer, ScreenSize, Sight
from footlight.render.material import material_edits
from footlight.ui import nodes as bits
from footlight.ui.batches import Analysis
from footlight.ui.canvas import Canvas
from footlight.ui.changes import Change, Dirty, Rebatch
from footlight.ui.component import UIComponent
from footlight.ui.graphic import Graphic
from footlight.ui.layout import passes
from footlight.ui.meshes import MeshPool
from footlight.ui.nodes import Nodes
from footlight.ui.pipeline import emitting, placing
from footlight.ui.pipeline.canvas_state import CanvasState
from footlight.ui.pipeline.describing import describe
from footlight.ui.pipeline.raycasting import raycast
from footlight.ui.pipeline.rebatching import rebatch
from footlight.ui.pipeline.stand_in import StandIn
from footlight.ui.pipeline.structure import Trees, follow_hierarchy
from footlight.ui.rect import NO_RECT, Rect
from footlight.ui.rect_transform import RectTransform
from footlight.world import GameObject, Phase, World
from footlight.world.matrices import matrix_of
from footlight.world.table import Palette

if TYPE_CHECKING:
    from footlight.ui.text.typesetter import Typesetter

REBATCHES_KEPT = 2000
CAUSES_KEPT = 32  # For each rebatch.
_MOST_ROUNDS = 16  # Layouts that keep resizing each other go on in the next frame.
_REBUILDS = (Dirty.VERTICES | Dirty.MATERIAL).value
_REBATCHES = _REBUILDS | Dirty.BATCH.value
_RELAYS = Dirty.LAYOUT.value
_LAYOUT = marker("UI layout", "UI")


class UISystem:
    """The service behind every UI component. `history` holds the latest rebatches."""

    def __init__(self, world: World) -> None:
        self.world, self.screen = world, world.service(ScreenSize)
        self.nodes, self.meshes = Nodes(), MeshPool()
        self.materials = Palette(schema(Graphic)["material"])
        #: The active canvases, each before those nested in it.
        self.canvases: list[CanvasState] = []
        self.by_entity: dict[int, CanvasState] = {}
        self.trees: Trees | None = None
        self.history: deque[Rebatch] = deque(maxlen=REBATCHES_KEPT)
        #: Entities whose components have something new to say, and those whose layout may change.
        self.unpublished: set[int] = set()
        self.layout_dirt: set[int] = set()
        #: Controls that look at the result of each layout, and those that work every frame.
        self.followers: dict[UIComponent, Callable[[], None]] = {}
        self.tickers: dict[Callable[[float], bool], UIComponent] = {}
        #: Rises whenever what is drawn, or what takes the pointer, may have changed.
        self.version = 0
        self.has_world_canvas = self.has_depth = False
        #: What takes the place of a canvas while a UI prefab is edited by itself.
        self.stand_in: StandIn | None = None
        self._shows_loose = False
        self._typesetter: Typesetter | None = None
        self._hierarchy_version, self._revision = -1, revision()
        self._fitted_to: Hashable = None
        #: Canvases that were moved or fitted anew, which may change nothing within them.
        self._stirred: set[CanvasState] = set()
        self._watched = self._moved = np.zeros(0, np.int32)
        self._pose_bits = world.entities.poses.view(np.int64)
        self._pending = self._busy = False
        world.service(Renderer).overlay = self
        world.add_work(Phase.UI, self._run_frame)

    @property
    def typesetter(self) -> Typesetter:
        """What sets text. It brings in Qt."""
        if self._typesetter is None:
            from footlight.ui.text.typesetter import Typesetter

            self._typesetter = Typesetter(self.world)
        return self._typesetter

    def close(self) -> None:
        self._stirred.clear()
        self.stand_in = None
        for holder in (self.canvases, self.by_entity, self.history, self.followers, self.tickers):
            holder.clear()
        self.meshes, self._typesetter = MeshPool(), None

    @property
    def frame(self) -> Rect:
        """The rectangle that a top-level RectTransform is anchored in."""
        return self.stand_in.frame if self.stand_in else NO_RECT

    def show_loose(self, shown: bool) -> None:
        """Whether to draw a world whose one top object is UI with no Canvas."""
        if shown or self._shows_loose:
            self._shows_loose, self._hierarchy_version, self.trees = shown, -1, None
            self.find_stand_in()

    def find_stand_in(self) -> StandIn | None:
        """Bring `stand_in` up to date."""
        tops = self.world.roots() if self._shows_loose else []
        top = tops[0] if len(tops) == 1 else None
        if top and (top.get_component(Canvas) or not top.get_component(RectTransform)):
            top = None
        if top is not (None if self.stand_in is None else self.stand_in.game_object):
            self.stand_in = StandIn(top) if top else None
            self._fitted_to = self.trees = None
        return self.stand_in

    # Questions

    def state_of(self, entity: int) -> CanvasState | None:
        """The canvas that drew an entity when the hierarchy was last followed."""
        nodes = self.nodes
        return (
            self.by_entity.get(nodes.cells["canvas"][entity]) if entity < nodes.capacity else None
        )

    def camera_of(self, entity: int) -> Camera | None:
        """The front camera that shows an entity's canvas. A screen canvas has none."""
        self.update()
        state = self.state_of(entity)
        return state.camera() if state else None

    def raycast(self, point: Vec2) -> list[GameObject]:
        """The raycast targets at a screen point, front first."""
        self.update()
        return raycast(self, point)

    def analyze(self, canvas: Canvas) -> Analysis:
        """A canvas's batches as they are now."""
        self.update()
        state = self.by_entity.get(canvas._entity)
        return describe(state) if state and state.visible else Analysis(canvas)

    @property
    def batch_count(self) -> int:
        """The draw calls of all the canvases, at the last update."""
        return sum(state.sections[-1] for state in self.canvases if state.visible)

    # What the components report

    def touch(
        self, component: UIComponent, name: str, dirty: Dirty, by: UIComponent | None = None
    ) -> None:
        """Note that a field has changed. `by` is a control whose field it follows."""
        entity = component._entity
        state = self.state_of(entity)
        if state is None or self.nodes.cells["handle"][entity] != component.game_object.handle:
            return  # All of it will be read when it comes under a canvas.
        self._pending, flags = True, dirty.value
        self.unpublished.add(entity)
        if flags & _RELAYS:
            self.layout_dirt.add(entity)
        if flags & _REBUILDS:
            self.nodes.cells["mesh"][entity] = bits.STALE
        state.needs_placing |= bool(flags & _REBATCHES)
        if flags:
            self.note(state, entity, f"{type(by or component).__name__}.{name}", dirty)

    def touch_canvas(self, component: UIComponent, name: str) -> None:
        """Note a change to a canvas or its scaler."""
        self._pending, self.trees = True, None
        if self._shows_loose:
            self._hierarchy_version = -1
        self.unpublished.add(component._entity)
        state = self.by_entity.get(component._entity)
        in_world = isinstance(component, Canvas) and component.render_mode == "world_space"
        # Each new health bar would otherwise have all the others fitted again.
        if state or not in_world or self.world.entities.first_child[component._entity]:
            self._fitted_to = None
        if name == "added" and state is None and (outer := self.state_of(component._entity)):
            outer.needs_placing = True  # With no children, the object leaves its tree as it was.
            self.note(outer, component._entity, "Canvas.added", Dirty.BATCH)
        if state and name in ("enabled", "override_sorting", "removed"):
            for each in (state.parent, None if name == "enabled" else state):
                if each:
                    each.needs_placing = True
                    self.note(each, state.entity, f"{type(component).__name__}.{name}", Dirty.BATCH)

    def note(self, state: CanvasState, entity: int, what: str, dirty: Dirty) -> None:
        """Record a cause of a canvas's next rebatch."""
        if len(state.changes) < CAUSES_KEPT:
            owner = self.world.object(entity) if entity else None
            change = Change(owner, owner.name if owner else "", what, dirty)
            if change not in state.changes:
                state.changes.append(change)

    def displace(self, entity: int) -> None:
        """Note that a driven field of a RectTransform has a new value."""
        if state := self.state_of(entity):
            state.needs_placing = self._pending = True

    def reassert(self, rect: RectTransform) -> None:
        """Have what drives a RectTransform do so again. A game may move it, as in dragging."""
        for driver in set(rect._drivers.values()):
            if isinstance(driver, Canvas):
                self._fitted_to = None
            elif driver and not self.world.playing:
                self.touch(driver, "layout", Dirty.LAYOUT)
            elif driver:
                passes.unsettle(driver.game_object)

    def leave_layouts(self, entity: int) -> None:
        """Free an object from the layout group of a parent that it has left."""
        owner = self.world.entities.objects[entity]
        rect = owner.get_component(RectTransform) if owner else None
        if rect:
            for driver in set(rect._drivers.values()):
                if passes.is_group(driver) and driver.game_object is not owner.parent:
                    rect._release(driver)

    def republish_below(self, entity: int) -> None:
        """Have the controls below an object look again at the canvas groups above them."""
        if self.state_of(entity):
            self.unpublished.update(self.world.entities.subtree(entity))
            self._pending = True

    def rearranged(self) -> None:
        """The canvases, or the nodes of one, are not what they were."""
        self._watched = np.concatenate([np.zeros(0, np.int32), *(s.nodes for s in self.canvases)])
        self._moved = np.empty_like(self._watched)
        self._fitted_to, self._pending = None, True

    def material_number(self, material: Material | None) -> int:
        """The place of a material in `materials`."""
        palette = self.materials
        if material not in palette.indices:
            if len(palette.values) >= palette.limit:
                palette.drop_unused(self.nodes.arrays.material)
            palette.indices[material] = len(palette.values)
            palette.values.append(material)
        return palette.indices[material]

    # Catching up

    def fit_roots(self) -> None:
        """Fit the screen canvases to the screen, if it or they have changed."""
        screen = self.screen
        if self._fitted_to == (size := (screen.width, screen.height, screen.dpi)):
            return
        self._fitted_to, self._pending = size, True
        self._stirred.update(self.canvases)
        table = self.world.table(Canvas)
        for entity in filter(None, table.arrays.entity[: table.count].tolist()):
            if canvas := self.world.object(entity).get_component(Canvas):
                canvas._fit()
            else:
                self._fitted_to = None  # It is being added.

    def update(self) -> None:
        """Do the work that changes have made necessary. With none, it only compares the poses."""
        if self._busy or self.world.closed:
            return
        self._busy = True
        try:
            self._look_for_changes()
            if self._pending:
                self._catch_up()
        finally:
            self._busy = False

    @contextmanager
    def held(self) -> Iterator[None]:
        """Catch up, and then not again within the block, however often it is asked to."""
        self.update()
        busy, self._busy = self._busy, True
        try:
            yield
        finally:
            self._busy = busy

    def _run_frame(self) -> None:
        elapsed = self.world.clock.now.unscaled_delta_time
        for tick, control in list(self.tickers.items()):
            del self.tickers[tick]
            if control and tick(elapsed):
                self.tickers[tick] = control
        self.update()
        if self.world.profiler.enabled:
            self.world.profiler.count("UI batches", self.batch_count)

    def _look_for_changes(self) -> None:
        if self._hierarchy_version != (version := self.world.entities.version):
            self._hierarchy_version = version
            follow_hierarchy(self)
        if self._revision != revision():
            self._revision = revision()
            self._start_afresh("assets")
        seen = self.nodes.arrays.pose.view(np.int64)
        if count := placing.find_moved(self._watched, self._pose_bits, seen, self._moved):
            self._follow_moves(self._moved[:count].tolist())
        for state in self.canvases:
            if state.canvas._held and state.parent is None and state.canvas.transform.parent:
                self._fitted_to = None if _has_drifted(state) else self._fitted_to
        self.fit_roots()

    def _follow_moves(self, moved: list[int]) -> None:
        self._pending = True
        for entity in moved:
            state = self.state_of(entity)
            assert state is not None
            if rect := self.world.object(entity).get_component(RectTransform):
                rect._follow_transform()
                self.reassert(rect)
            if entity == state.entity:
                self._stirred.add(state)
                continue  # Its own space is the same as before, unless `inherit` finds otherwise.
            if not (entity in self.unpublished or state.needs_batching):
                self.note(state, entity, "Transform", Dirty.BATCH)
            state.needs_placing = True

    def _start_afresh(self, cause: str) -> None:
        if cause == "assets" and self._typesetter:
            self._typesetter.start_afresh()
        self.nodes.arrays.mesh[:], self.meshes, self._pending = bits.STALE, MeshPool(), True
        for state in self.canvases:
            self._remake(state, cause)

    def _remake(self, state: CanvasState, cause: str) -> None:
        own, state.needs_placing = self.nodes.arrays, True
        own.mesh[state.nodes] = bits.STALE
        self.layout_dirt.update(state.nodes[own.flags[state.nodes] & bits.LAYS_OUT != 0].tolist())
        self.note(state, state.entity, cause, Dirty.ALL)

    def _catch_up(self) -> None:
        profiler = self.world.profiler
        if self._typesetter and self._typesetter.start_afresh():
            self._start_afresh("glyphs")
        for _ in range(_MOST_ROUNDS):
            profiler.begin(_LAYOUT)
            try:
                self._publish()
                profiler.count("UI layouts", passes.lay_out(self))
                self._pending = False
                self._place()
            finally:
                profiler.end()
            for control, follow in list(self.followers.items()):
                if control.is_active_and_enabled:
                    follow()
                else:
                    self.followers.pop(control, None)
            if self.followers:  # They call scripts, which may change anything.
                self._look_for_changes()
            if not (self._pending or self.layout_dirt):
                break
        else:
            self._publish()
            self._place()
            self._pending = True
        for state in self.canvases:
            if state.needs_batching:
                self.history.append(rebatch(state))
            state.changes = []
        self.meshes.tidy(self.nodes.arrays.mesh)
        self.version += 1
        self.has_world_canvas = not all(state.on_screen for state in self.canvases)

    def _publish(self) -> None:
        nodes, objects = self.nodes, self.world.object
        # Two controls that tint one graphic would have each other published for ever.
        turns: dict[int, int] = {}
        while self.unpublished:
            entity = self.unpublished.pop()
            turns[entity] = turns.get(entity, 0) + 1
            if self.state_of(entity) is None or turns[entity] > _MOST_ROUNDS:
                continue
            nodes.cells["flags"][entity] = bits.NESTS if entity in self.by_entity else 0
            for component in objects(entity)._components:
                if isinstance(component, UIComponent) and component.enabled:
                    component._publish(nodes)

    def _place(self) -> None:
        stirred, self._stirred = self._stirred, set()
        rects, parents = self.world.table(RectTransform), self.world.entities.parent
        for state in self.canvases:
            canvas, parent = state.canvas, state.parent
            from_above = parent.needs_batching if parent else parents[state.entity] in rects
            if not (from_above or state.needs_placing or state in stirred):
                continue
            scaling = (
                parent.scaling
                if parent
                else (canvas.scale_factor, canvas.reference_pixels_per_unit)
            )
            if scaling != state.scaling:
                state.scaling = scaling
                self._remake(state, "size")
            if state.inherit() and not state.needs_placing:
                state.needs_placing = True
                self.note(state, state.entity, "parent canvas" if parent else "size", Dirty.BATCH)
            if state.needs_placing:
                resized = state.place()
                if len(resized):
                    lays_out = self.nodes.arrays.flags[resized] & bits.LAYS_OUT != 0
                    self.layout_dirt.update(passes.outgrown(self, resized[lays_out].tolist()))
                    if not state.changes:
                        self.note(state, int(resized[0]), "size", Dirty.VERTICES | Dirty.LAYOUT)

    # Drawing

    def settle(self) -> Hashable:
        self.update()
        return self.version, material_edits()

    def emit(self, draw_list: DrawList, sight: Sight) -> None:
        emitting.emit(self, draw_list, sight, on_screen=False)

    def emit_screen(self, draw_list: DrawList, sight: Sight) -> None:
        emitting.emit(self, draw_list, sight, on_screen=True)


def _has_drifted(state: CanvasState) -> bool:
    """Whether the parent of a screen canvas has carried it off the screen."""
    return not np.allclose(matrix_of(state.canvas.transform), state.world_matrix())
