"""Bringing the canvases that changes have touched up to date: layout, placing, then batching."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from footlight.assets import revision
from footlight.profiling import marker
from footlight.ui import nodes as bits
from footlight.ui.canvas import Canvas
from footlight.ui.changes import Dirty
from footlight.ui.component import UIComponent
from footlight.ui.layout import passes
from footlight.ui.meshes import MeshPool
from footlight.ui.pipeline import placing
from footlight.ui.pipeline.canvas_state import CanvasState
from footlight.ui.pipeline.rebatching import rebatch
from footlight.ui.pipeline.structure import follow_hierarchy
from footlight.ui.rect_transform import RectTransform
from footlight.world import Phase
from footlight.world.matrices import matrix_of

if TYPE_CHECKING:
    from footlight.ui.pipeline.system import UISystem

_MOST_ROUNDS = 16  # Layouts that keep resizing each other go on in the next frame.
_LAYOUT = marker("UI layout", "UI")


class Updater:
    """Finds the changes that no component reports, and does the work that all of them call for."""

    def __init__(self, ui: UISystem) -> None:
        self._ui = ui
        #: Whether there is laying out or placing to do.
        self.pending = False
        self._busy = self._unbatched = False
        #: From the UI phase of a frame in which nothing changed, until that frame is drawn.
        self._at_rest = False
        #: The version of the hierarchy that was last followed, or -1 to follow it again.
        self.hierarchy_version = -1
        #: The screen that the canvases were last fitted to, or None to fit them again.
        self.fitted_to: Hashable = None
        self._revision = revision()
        #: Canvases that were moved or fitted anew, which may change nothing within them.
        self._stirred: set[CanvasState] = set()
        self._watched = self._moved = np.zeros(0, np.int32)
        self._pose_bits = ui.world.entities.poses.view(np.int64)
        ui.world.add_work(Phase.UI, self._run_frame)
        ui.world.add_work(Phase.END_OF_FRAME, self._end_frame, first=True)

    def close(self) -> None:
        self._stirred.clear()

    def rearranged(self) -> None:
        """The canvases, or the nodes of one, are not what they were."""
        self._watched = np.concatenate(
            [np.zeros(0, np.int32), *(s.nodes for s in self._ui.canvases)]
        )
        self._moved = np.empty_like(self._watched)
        self.fitted_to, self.pending = None, True

    def fit_roots(self) -> None:
        """Fit the screen canvases to the screen, if it or they have changed."""
        ui = self._ui
        screen = ui.screen
        if self.fitted_to == (size := (screen.width, screen.height, screen.dpi)):
            return
        self.fitted_to, self.pending = size, True
        self._stirred.update(ui.canvases)
        table = ui.world.table(Canvas)
        for entity in filter(None, table.arrays.entity[: table.count].tolist()):
            if canvas := ui.world.object(entity).get_component(Canvas):
                canvas._fit()
            else:
                self.fitted_to = None  # It is being added.

    def lay_out(self) -> None:
        """As `update`, but batching waits: a script may ask many questions in one frame."""
        self.update(batch=False)

    def update(self, batch: bool = True) -> None:
        """Do the work that changes have made necessary. With none, it only compares the poses."""
        if self._busy or self._ui.world.closed:
            return
        self._busy = True
        try:
            self._look_for_changes()
            if self.pending:
                self._catch_up()
            if batch and self._unbatched:
                self._batch()
        finally:
            self._busy = False

    def before_drawing(self) -> None:
        """As `update`, unless the frame has just found nothing to do."""
        at_rest, self._at_rest = self._at_rest, False
        if at_rest:
            self.fit_roots()  # A picture may be asked for at another size.
        if self.pending or not at_rest:
            self.update()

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
        ui = self._ui
        elapsed = ui.world.clock.now.unscaled_delta_time
        for tick, control in list(ui.tickers.items()):
            del ui.tickers[tick]
            if control and tick(elapsed):
                ui.tickers[tick] = control
        version = ui.version
        self.update()
        self._at_rest = version == ui.version
        if ui.world.profiler.enabled:
            ui.world.profiler.count("UI batches", ui.batch_count)

    def _end_frame(self) -> None:
        self._at_rest = False

    def _look_for_changes(self) -> None:
        ui = self._ui
        if self.hierarchy_version != (version := ui.world.entities.version):
            self.hierarchy_version = version
            follow_hierarchy(ui)
        if self._revision != revision():
            self._revision = revision()
            self._start_afresh("assets")
        seen = ui.nodes.arrays.pose.view(np.int64)
        if count := placing.find_moved(self._watched, self._pose_bits, seen, self._moved):
            self._follow_moves(self._moved[:count].tolist())
        for state in ui.canvases:
            if state.canvas._held and state.parent is None and state.canvas.transform.parent:
                self.fitted_to = None if _has_drifted(state) else self.fitted_to
        self.fit_roots()

    def _follow_moves(self, moved: list[int]) -> None:
        ui = self._ui
        self.pending = True
        for entity in moved:
            state = ui.state_of(entity)
            assert state is not None
            if rect := ui.world.object(entity).get_component(RectTransform):
                rect._follow_transform()
                ui.reassert(rect)
            if entity == state.entity:
                self._stirred.add(state)
                continue  # Its own space is the same as before, unless `inherit` finds otherwise.
            if not (entity in ui.unpublished or state.needs_batching):
                ui.note(state, entity, "Transform", Dirty.BATCH)
            state.needs_placing = True

    def _start_afresh(self, cause: str) -> None:
        ui = self._ui
        if cause == "assets" and ui.made_typesetter:
            ui.made_typesetter.start_afresh()
        ui.nodes.arrays.mesh[:], ui.meshes, self.pending = bits.STALE, MeshPool(), True
        for state in ui.canvases:
            self._remake(state, cause)

    def _remake(self, state: CanvasState, cause: str) -> None:
        ui = self._ui
        own, state.needs_placing = ui.nodes.arrays, True
        own.mesh[state.nodes] = bits.STALE
        ui.layout_dirt.update(state.nodes[own.flags[state.nodes] & bits.LAYS_OUT != 0].tolist())
        ui.note(state, state.entity, cause, Dirty.ALL)

    def _catch_up(self) -> None:
        ui = self._ui
        profiler = ui.world.profiler
        if ui.made_typesetter and ui.made_typesetter.start_afresh():
            self._start_afresh("glyphs")
        for _ in range(_MOST_ROUNDS):
            profiler.begin(_LAYOUT)
            try:
                self._publish()
                profiler.count("UI layouts", passes.lay_out(ui))
                self.pending = False
                self._place()
            finally:
                profiler.end()
            for control, follow in list(ui.followers.items()):
                if control.is_active_and_enabled:
                    follow()
                else:
                    ui.followers.pop(control, None)
            if ui.followers:  # They call scripts, which may change anything.
                self._look_for_changes()
            if not (self.pending or ui.layout_dirt):
                break
        else:
            self._publish()
            self._place()
            self.pending = True
        self._unbatched = True

    def _batch(self) -> None:
        ui = self._ui
        for state in ui.canvases:
            if state.needs_batching:
                ui.history.append(rebatch(state))
            state.changes = []
        ui.meshes.tidy(ui.nodes.arrays.mesh)
        ui.version, self._unbatched = ui.version + 1, False
        ui.has_world_canvas = not all(state.on_screen for state in ui.canvases)

    def _publish(self) -> None:
        ui = self._ui
        nodes, objects = ui.nodes, ui.world.object
        # Two controls that tint one graphic would have each other published for ever.
        turns: dict[int, int] = {}
        while ui.unpublished:
            entity = ui.unpublished.pop()
            turns[entity] = turns.get(entity, 0) + 1
            if ui.state_of(entity) is None or turns[entity] > _MOST_ROUNDS:
                continue
            nodes.cells["flags"][entity] = bits.NESTS if entity in ui.by_entity else 0
            for component in objects(entity)._components:
                if isinstance(component, UIComponent) and component.enabled:
                    component._publish(nodes)

    def _place(self) -> None:
        ui = self._ui
        stirred, self._stirred = self._stirred, set()
        rects, parents = ui.world.table(RectTransform), ui.world.entities.parent
        for state in ui.canvases:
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
                ui.note(state, state.entity, "parent canvas" if parent else "size", Dirty.BATCH)
            if state.needs_placing:
                resized = state.place()
                if len(resized):
                    lays_out = ui.nodes.arrays.flags[resized] & bits.LAYS_OUT != 0
                    ui.layout_dirt.update(passes.outgrown(ui, resized[lays_out].tolist()))
                    if not state.changes:
                        ui.note(state, int(resized[0]), "size", Dirty.VERTICES | Dirty.LAYOUT)


def _has_drifted(state: CanvasState) -> bool:
    """Whether the parent of a screen canvas has carried it off the screen."""
    return not np.allclose(matrix_of(state.canvas.transform), state.world_matrix())
