"""The rectangle of a UI element, relative to its parent's."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Literal, Self

from footlight.fields import field
from footlight.maths import Vec2, Vec2Like, to_vec2
from footlight.ui.changes import Dirty
from footlight.ui.component import UIComponent
from footlight.ui.rect import NO_RECT, Rect
from footlight.world import GameObject
from footlight.world.entities import POSE_WIDTH

Axis = Literal["horizontal", "vertical"]
AXES: dict[Any, int] = {"horizontal": 0, "vertical": 1, 0: 0, 1: 1}

_DECIMALS = 9  # Drops the noise of arithmetic, so that moving and moving back changes no file.
_OFFSETS = ("offset_min", "offset_max")
_RESIZED = Dirty.VERTICES | Dirty.LAYOUT


class RectTransform(UIComponent, type_name="fl.ui.RectTransform"):
    """Anchors an element to its parent's rectangle. Rotation and scale stay in the Transform.

    It works out the Transform's position; setting that moves `anchored_position` to match.
    """

    __slots__ = ("_authored", "_drivers", "_fresh")

    anchored_position: Vec2 = field(Vec2.zero, tooltip="From the anchors to the pivot")
    size_delta: Vec2 = field(Vec2(100, 100), tooltip="The size, less the span of the anchors")
    anchor_min: Vec2 = field(Vec2(0.5, 0.5), tooltip="In the parent, from (0, 0) at bottom left")
    anchor_max: Vec2 = field(Vec2(0.5, 0.5), tooltip="In the parent, up to (1, 1) at top right")
    pivot: Vec2 = field(Vec2(0.5, 0.5), tooltip="The point that it turns and scales about")
    #: The position that it last gave the Transform. Any other was set by someone else.
    _placed: Vec2 = field(Vec2.zero)

    #: The component that works out each driven field and axis.
    _drivers: dict[tuple[str, int], UIComponent]
    #: What those held before, which is what files hold.
    _authored: dict[tuple[str, int], float]
    #: Whether the Transform still has the position that it had before this was added.
    _fresh: bool
    _dirties: ClassVar[dict[str, Dirty]] = {"anchored_position": Dirty.BATCH}
    _dirties_else = _RESIZED
    _fl_placement = ("anchored_position", "size_delta", "anchor_min", "anchor_max", "pivot")

    def _begin(self) -> None:
        self._drivers, self._authored, self._fresh = {}, {}, True

    @property
    def rect(self) -> Rect:
        """The rectangle in its own space, where the pivot is at (0, 0)."""
        self._ui.fit_roots()
        width, height = self._size(0), self._size(1)
        return Rect(-self._get("pivot", 0) * width, -self._get("pivot", 1) * height, width, height)

    @property
    def offset_min(self) -> Vec2:
        """From the lower left anchor to that corner. Setting it keeps `offset_max`."""
        return self.anchored_position - _times(self.size_delta, self.pivot)

    @offset_min.setter
    def offset_min(self, offset: Vec2Like) -> None:
        self._set_offsets(to_vec2(offset), self.offset_max)

    @property
    def offset_max(self) -> Vec2:
        """From the upper right anchor to that corner. Setting it keeps `offset_min`."""
        return self.anchored_position + _times(self.size_delta, Vec2.one - self.pivot)

    @offset_max.setter
    def offset_max(self, offset: Vec2Like) -> None:
        self._set_offsets(self.offset_min, to_vec2(offset))

    def set_size_with_current_anchors(self, axis: Axis, size: float) -> None:
        """Give it a width or a height, whatever its anchors span."""
        self._ui.fit_roots()
        delta = list(self.size_delta)
        delta[AXES[axis]] += size - self._size(AXES[axis])
        self.size_delta = to_vec2(delta)

    def get_world_corners(self) -> list[Vec2]:
        """Bottom left, top left, top right, bottom right. On a screen canvas they are pixels."""
        self._ui.place(self._entity)
        rect = self.rect
        (left, bottom), (right, top) = rect.min, rect.max
        corners = (left, bottom), (left, top), (right, top), (right, bottom)
        return list(map(self.transform.transform_point, corners))

    def screen_point_to_local_point(self, point: Vec2Like) -> Vec2:
        """The point of its own space, as in `rect`, that shows at a pixel of the screen."""
        self._ui.place(self._entity)
        camera = self._ui.camera_of(self._entity)
        in_world = camera.screen_to_world_point(point) if camera else point
        return self.transform.inverse_transform_point(in_world)

    def local_point_to_screen_point(self, point: Vec2Like) -> Vec2:
        """The pixel of the screen at which a point of its own space shows."""
        self._ui.place(self._entity)
        camera = self._ui.camera_of(self._entity)
        in_world = self.transform.transform_point(point)
        return camera.world_to_screen_point(in_world) if camera else in_world

    def driven_by(self, name: str, axis: Axis | int | None = None) -> UIComponent | None:
        """The layout, fitter, canvas or control that works out a field, or one axis of it."""
        self._ui.lay_out()
        axes = (0, 1) if axis is None else (AXES[axis],)
        return next(filter(None, (self._drivers.get((name, each)) for each in axes)), None)

    @property
    def driven_fields(self) -> list[tuple[str, int]]:
        """Each field and axis that was driven at the last layout."""
        return list(self._drivers)

    def _set_offsets(self, low: Vec2, high: Vec2) -> None:
        self.size_delta = high - low
        self.anchored_position = low + _times(high - low, self.pivot)

    # One axis at a time, without telling anyone

    def _get(self, name: str, axis: int) -> float:
        table = self._table
        return table.cells[name][2 * table.row_of[self._entity] + axis]

    def _put(self, name: str, axis: int, value: float) -> None:
        table = self._table
        table.cells[name][2 * table.row_of[self._entity] + axis] = value

    def _size(self, axis: int, entity: int | None = None) -> float:
        """Its width or height, or another entity's. One with no RectTransform has none."""
        table, parents = self._table, self.game_object._world.entities.parent
        cells, entity = table.cells, self._entity if entity is None else entity
        size, share = 0.0, 1.0
        while share and entity in table:
            at = 2 * table.row_of[entity] + axis
            size += share * cells["size_delta"][at]
            share *= cells["anchor_max"][at] - cells["anchor_min"][at]
            entity = parents[entity]
        return size if entity else size + share * self._ui.frame[2 + axis]

    def _reference(self, axis: int) -> float:
        """The point of the parent's space that `anchored_position` is measured from."""
        table, parent = self._table, self.game_object._world.entities.parent[self._entity]
        if parent and parent not in table:
            return 0.0
        cells, at = table.cells, 2 * table.row_of[self._entity] + axis
        low, high = cells["anchor_min"][at], cells["anchor_max"][at]
        share = low + (high - low) * cells["pivot"][at]
        pivot = cells["pivot"][2 * table.row_of[parent] + axis] if parent else 0.5
        return self._size(axis, parent) * (share - pivot) + 0.0

    @property
    def parent_rect(self) -> Rect:
        """The rectangle that its anchors are in."""
        parent = self.game_object.parent
        return rect_of(parent) if parent else self._ui.frame

    def _place(self) -> None:
        """Give the Transform its position."""
        poses = self.game_object._world.entities.pose_cells
        for axis in (0, 1):
            position = self._reference(axis) + self._get("anchored_position", axis)
            poses[self._entity * POSE_WIDTH + axis] = position
            self._put("_placed", axis, position)

    def _misplacement(self, axis: int) -> float:
        wanted = self._reference(axis) + self._get("anchored_position", axis)
        return abs(wanted - self._get("_placed", axis))

    def _was_moved(self) -> bool:
        poses, start = self.game_object._world.entities.pose_cells, self._entity * POSE_WIDTH
        x, y = self._get("_placed", 0), self._get("_placed", 1)
        return poses[start] != x or poses[start + 1] != y

    def _follow_transform(self) -> None:
        """If the Transform was moved, move `anchored_position` to the same place."""
        poses, start = self.game_object._world.entities.pose_cells, self._entity * POSE_WIDTH
        self._fresh = False
        if self._was_moved():
            self._ui.fit_roots()
            for axis in (0, 1):
                self._put("_placed", axis, poses[start + axis])
                position = poses[start + axis] - self._reference(axis)
                if math.isfinite(position):
                    self._put("anchored_position", axis, round(position, _DECIMALS) + 0.0)
                    self._ui.look_again(self._entity)

    @classmethod
    def _accessors(
        cls, name: str, read: Callable[[Any], Any], write: Callable[[Any, Any], None]
    ) -> tuple[Callable[[Any], Any], Callable[[Any, Any], None]]:
        if name == "enabled":
            return read, write

        def read_now(view: RectTransform) -> Vec2:
            view._follow_transform()
            return read(view)

        def write_and_place(view: RectTransform, value: Any) -> None:
            if view._fresh and name != "anchored_position" and view._was_moved():
                write(view, value)  # The object stays where it is, whatever anchors it is given.
                return
            before = read_now(view)
            write(view, value)
            for axis in (0, 1) if view._authored else ():
                if (name, axis) in view._authored:
                    view._authored[name, axis] = view._get(name, axis)
            if read(view) != before:
                view._ui.fit_roots()
                view._place()
                view._changed(name, before)

        return read_now, write_and_place

    @classmethod
    def _fl_create(cls, game_object: GameObject, values: Mapping[str, Any]) -> Self:
        """The offsets can be given too. They come last, since they depend on the pivot."""
        offsets = {name: to_vec2(values[name]) for name in _OFFSETS if name in values}
        view = super()._fl_create(game_object, {k: values[k] for k in values if k not in offsets})
        for name, offset in offsets.items():
            setattr(view, name, offset)
        return view

    def _changed(self, name: str, before: Any) -> None:
        super()._changed(name, before)
        if name == "removed":
            self._follow_transform()
            for driver in set(self._drivers.values()):
                self._release(driver)
            self._place()
        elif self._drivers:
            self._ui.reassert(self)

    # Driven fields

    def _drive(self, driver: UIComponent, axis: int, values: Iterable[tuple[str, float]]) -> None:
        """Set fields in the name of a component. The scene's file keeps its own values."""
        self._follow_transform()
        cells, at = self._table.cells, 2 * self._table.row_of[self._entity] + axis
        driver._held[self] = None
        for name, value in values:
            self._drivers[name, axis] = driver
            self._authored.setdefault((name, axis), cells[name][at])
            if cells[name][at] != value:
                cells[name][at] = value
                self._ui.displace(self._entity)

    def _drive_size(self, driver: UIComponent, axis: int, size: float) -> None:
        """Drive its width or its height, whatever its anchors span."""
        span = self._size(axis) - self._get("size_delta", axis)
        self._drive(driver, axis, [("size_delta", round(size - span, _DECIMALS))])

    def _release(self, driver: UIComponent, restore: bool = False) -> None:
        """A game keeps what was driven, as Unity does. The editor shows the file's again."""
        for key in [key for key, each in self._drivers.items() if each is driver]:
            del self._drivers[key]
            authored = self._authored.pop(key)
            if restore or not self.game_object._world.playing:
                self._put(*key, authored)
                self._ui.displace(self._entity)
        driver._held.pop(self, None)

    def _fl_saved(self, name: str) -> Any:
        value = getattr(self, name)
        return Vec2(*(self._authored.get((name, axis), value[axis]) for axis in (0, 1)))

    def _fl_driven_pose(self) -> tuple[str, ...]:
        return ("local_position",)


def rect_above(part: RectTransform | None) -> RectTransform | None:
    """The RectTransform of a part's parent, if there is one."""
    parent = part.game_object.parent if part else None
    return parent.get_component(RectTransform) if parent else None


def rect_of(owner: GameObject | None) -> Rect:
    """An object's rectangle in its own space, which is empty if it has no RectTransform."""
    found = owner.get_component(RectTransform) if owner else None
    return found.rect if found else NO_RECT


def _times(a: Vec2, b: Vec2) -> Vec2:
    return Vec2(a.x * b.x, a.y * b.y)
