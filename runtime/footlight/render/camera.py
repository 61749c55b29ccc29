"""The component that looks at the world."""

from __future__ import annotations

import math

from footlight.fields import field
from footlight.maths import Color, Vec2, Vec2Like
from footlight.render.bounds import Bounds
from footlight.render.screen import ScreenSize
from footlight.render.view import ALL_LAYERS, DEFAULT_BACKGROUND, View
from footlight.world import ColumnComponent, World, running_world


class _Main:
    """The first enabled camera tagged "MainCamera"; failing that the first enabled one, or None."""

    def __get__(self, instance: object, owner: type) -> Camera | None:
        world = running_world()
        return main_camera(world) if world else None


def main_camera(world: World) -> Camera | None:
    """What `Camera.main` is in a world, which need not be running."""
    cameras = enabled_cameras(world)
    tagged = (camera for camera in cameras if camera.tag == "MainCamera")
    return next(tagged, cameras[0] if cameras else None)


class Camera(ColumnComponent, type_name="fl.Camera"):
    """Shows the world around its object, turning with it. Its scale has no effect.

    Screen points are pixels from the bottom left, as `Input.mouse_position` is.
    """

    orthographic_size: float = field(5.0, min=0.001, tooltip="Half the view's height, in units")
    background: Color = field(
        DEFAULT_BACKGROUND, tooltip="Where its alpha is under 1, lower cameras show through"
    )
    depth: float = field(0.0, tooltip="Cameras draw from the lowest depth to the highest")
    culling_mask: int = field(ALL_LAYERS, choices="layer_mask", tooltip="The layers that it shows")

    pixel_perfect: float = field(
        0.0,
        min=0,
        tooltip="The art's pixels per unit, to show it at a whole zoom. 0 leaves it to the project",
    )
    _shake: float = 0.0
    _shake_seconds: float = 0.0
    _shake_ends: float = 0.0

    main = _Main()

    def shake(self, strength: float = 0.3, seconds: float = 0.3) -> None:
        """Jolt the view by up to `strength` units, dying away. The transform is not moved."""
        if not math.isfinite(strength + seconds):
            raise ValueError(f"A shake takes two finite numbers, not {strength} and {seconds}.")
        if strength >= self._shaking() and seconds > 0:
            self._shake, self._shake_seconds = strength, seconds
            self._shake_ends = self.game_object._world.clock.now.unscaled_time + seconds

    def _shaking(self) -> float:
        left = self._shake_ends - self.game_object._world.clock.now.unscaled_time
        return self._shake * left / self._shake_seconds if left > 0 else 0.0

    @property
    def view(self) -> View:
        """What it sees now."""
        pose = self.transform
        center, size = pose.position, self.orthographic_size
        if reach := self._shaking():
            time = self.game_object._world.clock.now.unscaled_time
            center += Vec2(math.sin(97 * time), math.cos(71 * time)) * reach
        art = self.game_object._world.project.settings.assets
        density = self.pixel_perfect or art.pixel_perfect * art.pixels_per_unit
        if 0 < density < math.inf and size > 0 and math.isfinite(center.x + center.y):
            half = Vec2(self.pixel_width, self.pixel_height) / 2
            scale = density * max(1, round(half.y / size / density))
            corner = center * scale - half
            center, size = (half + Vec2(round(corner.x), round(corner.y))) / scale, half.y / scale
        return View(center, size, pose.rotation, self.background, self.culling_mask)

    @property
    def pixel_width(self) -> int:
        """The width of its picture."""
        return self.game_object._world.service(ScreenSize).width

    @property
    def pixel_height(self) -> int:
        """The height of its picture."""
        return self.game_object._world.service(ScreenSize).height

    @property
    def aspect(self) -> float:
        """The width of its picture over the height."""
        return self.pixel_width / self.pixel_height

    @property
    def bounds(self) -> Bounds:
        """The upright rectangle of the world that holds its picture."""
        x, y, across, up = self.view.box(self.pixel_width, self.pixel_height)
        return Bounds(Vec2(x - across, y - up), Vec2(x + across, y + up))

    def screen_to_world_point(self, point: Vec2Like) -> Vec2:
        """The world point that shows at a screen point."""
        return self.view.to_world(point, self.pixel_width, self.pixel_height)

    def world_to_screen_point(self, point: Vec2Like) -> Vec2:
        """The screen point at which a world point shows."""
        return self.view.to_screen(point, self.pixel_width, self.pixel_height)

    def viewport_to_world_point(self, point: Vec2Like) -> Vec2:
        """As `screen_to_world_point`, where the picture runs from (0, 0) to (1, 1)."""
        x, y = point
        return self.screen_to_world_point((x * self.pixel_width, y * self.pixel_height))

    def world_to_viewport_point(self, point: Vec2Like) -> Vec2:
        """As `world_to_screen_point`, where the picture runs from (0, 0) to (1, 1)."""
        x, y = self.world_to_screen_point(point)
        return Vec2(x / self.pixel_width, y / self.pixel_height)


def enabled_cameras(world: World) -> list[Camera]:
    """The enabled cameras of active objects, in the order they were made."""
    table, active = world.table(Camera), world.entities.active
    entities, enabled = table.cells["entity"], table.cells["enabled"]
    return [
        camera
        for row in range(1, table.count)
        if enabled[row] and active[entities[row]]
        if (camera := world.object(entities[row]).get_component(Camera)) is not None
    ]
