"""One world's UI: its canvases, and the changes that its components report."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

from footlight.fields import schema
from footlight.maths import Vec2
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
from footlight.ui.pipeline import emitting
from footlight.ui.pipeline.canvas_state import CanvasState, front_camera
from footlight.ui.pipeline.describing import describe
from footlight.ui.pipeline.raycasting import raycast
from footlight.ui.pipeline.single import place_alone
from footlight.ui.pipeline.stand_in import Purpose, StandIn, loose_top
from footlight.ui.pipeline.structure import Trees
from footlight.ui.pipeline.updating import Updater
from footlight.ui.rect import NO_RECT, Rect
from footlight.ui.rect_transform import RectTransform
from footlight.world import GameObject, World
from footlight.world.table import Palette

if TYPE_CHECKING:
    from footlight.ui.text.typesetter import Typesetter

REBATCHES_KEPT = 2000
CAUSES_KEPT = 32  # For each rebatch.
_REBUILDS = (Dirty.VERTICES | Dirty.MATERIAL).value
_REBATCHES = _REBUILDS | Dirty.BATCH.value
_RELAYS = Dirty.LAYOUT.value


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
        #: What takes the place of a canvas while a UI prefab is shown by itself.
        self.stand_in: StandIn | None = None
        self._shows_loose: Purpose | None = None
        self.made_typesetter: Typesetter | None = None
        world.service(Renderer).overlay = self
        self.updater = updater = Updater(self)
        self.update, self.held, self.fit_roots = updater.update, updater.held, updater.fit_roots
        self.lay_out = updater.lay_out

    @property
    def typesetter(self) -> Typesetter:
        """What sets text. It brings in Qt."""
        if self.made_typesetter is None:
            from footlight.ui.text.typesetter import Typesetter

            self.made_typesetter = Typesetter(self.world)
        return self.made_typesetter

    def close(self) -> None:
        self.updater.close()
        self.stand_in = None
        for holder in (self.canvases, self.by_entity, self.history, self.followers, self.tickers):
            holder.clear()
        self.meshes, self.made_typesetter = MeshPool(), None

    @property
    def frame(self) -> Rect:
        """The rectangle that a top-level RectTransform is anchored in."""
        return self.stand_in.frame if self.stand_in else NO_RECT

    def show_loose(self, purpose: Purpose | None) -> None:
        """Say for what, if at all, to draw a world whose one top object is UI with no Canvas."""
        if purpose or self._shows_loose:
            self._shows_loose, self.updater.hierarchy_version, self.trees = purpose, -1, None
            self.find_stand_in()

    def find_stand_in(self) -> StandIn | None:
        """Bring `stand_in` up to date."""
        purpose = self._shows_loose
        top = loose_top(self.world) if purpose else None
        if top is not (None if self.stand_in is None else self.stand_in.game_object):
            self.stand_in = StandIn(self, top, purpose) if top and purpose else None
            self.updater.fitted_to = self.trees = None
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
        owner = self.world.object(entity)
        canvas = owner.get_component_in_parent(Canvas, include_inactive=True) or self.stand_in
        if canvas and canvas.root_canvas.render_mode == "world_space":
            return front_camera(canvas.game_object)
        return None

    def place(self, entity: int) -> None:
        """Bring one element's rectangle and pose up to date."""
        if not place_alone(self, entity):
            self.lay_out()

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
        self.updater.pending, flags = True, dirty.value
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
        self.updater.pending, self.trees = True, None
        if self._shows_loose:
            self.updater.hierarchy_version = -1
        self.unpublished.add(component._entity)
        state = self.by_entity.get(component._entity)
        in_world = isinstance(component, Canvas) and component.render_mode == "world_space"
        # Each new health bar would otherwise have all the others fitted again.
        if state or not in_world or self.world.entities.first_child[component._entity]:
            self.updater.fitted_to = None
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
            state.needs_placing = self.updater.pending = True

    def look_again(self, entity: int) -> None:
        """Have the next update find an entity moved, even if it is back where it was by then."""
        if self.state_of(entity):
            self.nodes.arrays.pose[entity] = math.nan

    def reassert(self, rect: RectTransform) -> None:
        """Have what drives a RectTransform do so again. A game may move it, as in dragging."""
        for driver in set(rect._drivers.values()):
            if isinstance(driver, Canvas):
                self.updater.fitted_to = None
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
            self.updater.pending = True

    def material_number(self, material: Material | None) -> int:
        """The place of a material in `materials`."""
        palette = self.materials
        if material not in palette.indices:
            if len(palette.values) >= palette.limit:
                palette.drop_unused(self.nodes.arrays.material)
            palette.indices[material] = len(palette.values)
            palette.values.append(material)
        return palette.indices[material]

    # Drawing

    def settle(self) -> Hashable:
        self.updater.before_drawing()
        return self.version, material_edits()

    def emit(self, draw_list: DrawList, sight: Sight) -> None:
        emitting.emit(self, draw_list, sight, on_screen=False)

    def emit_screen(self, draw_list: DrawList, sight: Sight) -> None:
        emitting.emit(self, draw_list, sight, on_screen=True)
