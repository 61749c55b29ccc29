"""Drawing a world: each view's sources fill a draw list, and a back end draws it."""

import math
from collections.abc import Callable, Collection, Hashable
from operator import attrgetter
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from footlight.assets import Sprite
from footlight.jobs import FrameArena, stop_workers
from footlight.jobs.arrays import U8
from footlight.maths import Vec2Like, to_vec2
from footlight.profiling import marker
from footlight.render import picking
from footlight.render.bounds import Bounds
from footlight.render.camera import Camera, enabled_cameras
from footlight.render.draw_list import DrawList, TextureSlots
from footlight.render.pixels import BLACK, pack_color
from footlight.render.screen import ScreenSize
from footlight.render.software.rasteriser import Pixels, Rasteriser
from footlight.render.sorting import refine_order
from footlight.render.view import ALL_LAYERS, BoxArgument, Sight, View
from footlight.world import World
from footlight.world.matrices import ParentMatrices

_IDENTITY = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
_QUADS, _BATCHES = attrgetter("count"), attrgetter("batch_count")
_EVERYWHERE = (0.0, 0.0, math.inf, math.inf)


class Source(Protocol):
    """A service of a world that has something to draw."""

    def emit(self, draw_list: DrawList, sight: Sight) -> None:
        """Add the quads that are in sight."""


class Overlay(Source, Protocol):
    """A source that also draws on the screen, over all that the cameras see."""

    def settle(self) -> Hashable:
        """Catch up with the world. Returns a value that changes when the screen's part does."""

    def emit_screen(self, draw_list: DrawList, sight: Sight) -> None:
        """Add the screen's part. Its world is the screen's pixels, from the bottom left."""


_sources: list[Callable[[World], Source]] = []


def register_source(kind: Callable[[World], Source], behind: bool = False) -> None:
    """Have `world.service(kind)` add quads whenever a world is drawn or picked.

    On a tie of layer and order they are in front of earlier sources', unless `behind`.
    """
    if kind not in _sources:
        _sources.insert(0 if behind else len(_sources), kind)


class Stats(NamedTuple):
    """What went into the last picture. A GPU would draw each batch with one call."""

    cameras: int = 0
    sprites: int = 0
    batches: int = 0


class Renderer:
    """One world's service that draws it, and tells what is where.

    `draw_lists` holds the last picture's lists, one for each camera, from back to front, and
    then the overlay's. A `View` shows the overlay lying in the world, a unit to a pixel.
    """

    def __init__(self, world: World) -> None:
        self.stats = Stats()
        self.draw_lists: list[DrawList] = []
        self.rasteriser = Rasteriser(profiler=world.profiler)
        self.overlay: Overlay | None = None
        self._world = world
        self._slots = TextureSlots()
        self._screen_list = DrawList(self._slots)
        self._overlay_version: Hashable = None
        self._screen_version: Hashable = None
        self.background = BLACK
        self._cull, self._sort, self._raster = (
            marker(name, "Rendering") for name in ("Cull", "Sort and batch", "Rasterise")
        )

    def close(self) -> None:
        stop_workers()

    def cameras(self) -> list[Camera]:
        """The cameras that draw, from back to front."""
        return sorted(enabled_cameras(self._world), key=attrgetter("depth"))

    # Drawing

    def draw(self, target: Pixels, view: View | None = None) -> None:
        """Fill `target`, uint32 [height, width], with a view, or with what the cameras see."""
        self.prepare(target.shape[1], target.shape[0], view)
        self.rasterise(target)

    def prepare(self, width: int, height: int, view: View | None = None) -> None:
        """The first half of `draw`, which needs no target yet: make the draw lists."""
        profiler, lists = self._world.profiler, self.draw_lists
        matrices = self._settle()
        views = [each.view for each in self.cameras()] if view is None else [view]
        self.background = pack_color(views[0].background, opaque=True) if views else BLACK
        lists[:] = [each for each in lists if each is not self._screen_list][: len(views)]
        while len(lists) < len(views):
            lists.append(DrawList(self._slots))
        size = max(width, 1), max(height, 1)
        for each, draw_list in zip(views, lists, strict=True):
            draw_list.clear()
            if draw_list is not lists[0] and (veil := pack_color(each.background)):
                draw_list.add((0, 0, width, 0, 0, height), Sprite.square().region, veil, key=0)
            shown = self._shown(each.hidden)
            sight = Sight(each.matrix(*size), each.box(*size), shown, each.culling_mask, matrices)
            profiler.begin(self._cull)
            try:
                self._emit(draw_list, sight, with_screen=view is not None)
            finally:
                profiler.end()
            profiler.begin(self._sort)
            try:
                draw_list.finish()
            finally:
                profiler.end()
        if self.overlay is not None and view is None:
            lists.append(self._prepare_screen(self.overlay, size, matrices))
        self.stats = Stats(len(views), sum(map(_QUADS, lists)), sum(map(_BATCHES, lists)))

    def _prepare_screen(
        self, overlay: Overlay, size: tuple[int, int], matrices: NDArray[np.float64]
    ) -> DrawList:
        """The overlay's list, which is kept for as long as nothing in it changes."""
        draw_list, screen = self._screen_list, self._world.service(ScreenSize)
        if self._screen_version != (version := (self._overlay_version, size, self._slots.version)):
            self._screen_version = version
            matrix = size[0] / screen.width, 0.0, 0.0, -size[1] / screen.height, 0.0, float(size[1])
            draw_list.clear()
            sight = Sight(matrix, _EVERYWHERE, self._shown(()), ALL_LAYERS, matrices)
            overlay.emit_screen(draw_list, sight)
            draw_list.finish()
        return draw_list

    def rasterise(self, target: Pixels, gpu: Callable[[Pixels], int | None] | None = None) -> None:
        """The second half of `draw`: draw the prepared lists.

        `gpu` is asked to first. It returns the size of its textures, or None if it did not draw.
        """
        profiler = self._world.profiler
        profiler.begin(self._raster)
        try:
            texture_bytes = gpu(target) if gpu else None
            if texture_bytes is None:
                first, *others = self.draw_lists or [DrawList(self._slots)]
                self.rasteriser.draw(first, target, self.background)
                for draw_list in others:
                    self.rasteriser.draw(draw_list, target)
                texture_bytes = self.rasteriser.texture_bytes
        finally:
            profiler.end()
        if profiler.enabled:
            profiler.count("Draw calls", self.stats.batches)
            profiler.count("Batches", self.stats.batches)
            profiler.count("Sprites", self.stats.sprites)
            profiler.count("Texture bytes", texture_bytes)

    # Asking

    def pick(self, point: Vec2Like, hidden: Collection[int] = ()) -> list[int]:
        """The entities with a visible texel at a world point, front first."""
        x, y = to_vec2(point)
        return picking.at_point(self._survey((x, y, 0.0, 0.0), self._shown(hidden)), x, y)

    def pick_rect(
        self, corner: Vec2Like, other: Vec2Like, hidden: Collection[int] = ()
    ) -> list[int]:
        """The entities whose quads overlap the world rectangle between two corners, front first."""
        bounds = Bounds.around((to_vec2(corner), to_vec2(other)))
        box = (*bounds.center, *bounds.extents)
        return picking.in_box(self._survey(box, self._shown(hidden)), box)

    def outlines(self, entities: Collection[int]) -> NDArray[np.float64]:
        """The world corners of the quads that these entities draw, as [quad, corner, xy].

        Inactive entities count, and those that draw nothing are left out.
        """
        chosen = np.zeros(len(self._world.entities.arrays.active), np.uint8)
        chosen[_indices(entities)] = 1
        chosen[0] = 0
        return picking.corners(self._survey(_EVERYWHERE, chosen))

    def bounds(self, entities: Collection[int]) -> Bounds | None:
        """The upright rectangle that holds all the `outlines`, or None if there are none."""
        points = self.outlines(entities).reshape(-1, 2)
        if not len(points):
            return None
        return Bounds.around((points.min(axis=0).tolist(), points.max(axis=0).tolist()))

    def _survey(self, box: BoxArgument, shown: U8) -> DrawList:
        """The quads that touch a box, in world coordinates."""
        draw_list = DrawList(self._slots)
        self._emit(draw_list, Sight(_IDENTITY, box, shown, ALL_LAYERS, self._settle()))
        draw_list.finish()
        return draw_list

    def _settle(self) -> NDArray[np.float64]:
        self._world.settle()
        if self.overlay is not None:
            self._overlay_version = self.overlay.settle()
        self._slots.refresh()
        return self._world.service(ParentMatrices).refresh()

    def _emit(self, draw_list: DrawList, sight: Sight, with_screen: bool = True) -> None:
        with FrameArena.scope():
            for kind in _sources:
                self._world.service(kind).emit(draw_list, sight)
        if self.overlay is not None:
            self.overlay.emit(draw_list, sight)
        refine_order(self._world, draw_list, sight)
        if self.overlay is not None and with_screen:
            self.overlay.emit_screen(draw_list, sight)

    def _shown(self, hidden: Collection[int]) -> U8:
        shown = self._world.entities.arrays.active
        if len(hidden):
            shown = shown.copy()
            shown[_indices(hidden)] = 0
        return shown


def _indices(entities: Collection[int]) -> NDArray[np.intp]:
    if isinstance(entities, np.ndarray):
        return entities
    return np.fromiter(entities, np.intp, len(entities))
