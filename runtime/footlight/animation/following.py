"""A camera that follows, and a backdrop that follows the camera."""

from __future__ import annotations

import math
from itertools import product
from typing import Literal

from footlight.errors import FootlightError
from footlight.fields import field
from footlight.maths import Vec2, mathf
from footlight.render import Bounds, Camera, Gizmos, SpriteRenderer
from footlight.scripting import Behaviour, find_objects_of_type
from footlight.scripting.buttons import button
from footlight.world import GameObject, Time, Transform, destroy

#: The copies of a repeated sprite on each side of it, at most.
_MOST_COPIES = 24
_LOOK = "enabled sprite color flip_x flip_y sorting_layer sorting_order blend material".split()  # noqa: SIM905


class CameraFollow(Behaviour, type_name="fl.CameraFollow", requires=Camera, execution_order=1000):
    """Keeps a target in view. It moves after every other script's `late_update`."""

    allow_multiple = False

    target: Transform | None = None
    offset: Vec2 = field(Vec2.zero, tooltip="From the target to the middle of the view")
    dead_zone: Vec2 = field(Vec2.zero, tooltip="The size of a box in which the target moves freely")
    smoothing: float = field(0.15, min=0, tooltip="Seconds to close most of the gap. 0 is rigid")
    limited: bool = field(False, header="Limits", tooltip="Never show beyond these corners")
    lowest: Vec2 = Vec2(-20.0, -10.0)
    highest: Vec2 = Vec2(20.0, 10.0)

    def start(self) -> None:
        self.snap()

    def snap(self) -> None:
        """Jump to the target, as after it has been put somewhere else."""
        if self.target:
            self._go_to(self.target.transform.position + self.offset)

    @button("Fit Limits to Tilemaps")
    def fit_limits(self) -> None:
        """Limit the view to the scene's tilemaps, leaving out those with a Parallax."""
        from footlight.tilemap import Tilemap

        corners: list[Vec2] = []
        for tilemap in find_objects_of_type(Tilemap):
            if not tilemap.get_component_in_parent(Parallax) and (cells := tilemap.cell_bounds):
                x, y, width, height = cells
                corners += map(tilemap.cell_to_world, product((x, x + width), (y, y + height)))
        if not corners:
            raise FootlightError("The scene has no tiles to fit the limits to.")
        level, camera = Bounds.around(corners), self.get_component(Camera)
        if camera and level.size.y < 2 * camera.orthographic_size:
            # What a low level lacks is sky, with some to spare for a pixel-perfect zoom.
            corners.append(level.min + Vec2.up * 3 * camera.orthographic_size)
        self.limited, (self.lowest, self.highest) = True, Bounds.around(corners)

    def late_update(self) -> None:
        here = self.transform.position
        if self.target:
            gap = self.target.transform.position + self.offset - here
            width, height = self.dead_zone
            inside = (_within(gap.x, width / 2), _within(gap.y, height / 2))
            kept = math.exp(-Time.delta_time / self.smoothing) if self.smoothing > 0 else 0.0
            here += (gap - inside) * (1 - kept)
        self._go_to(here)

    def on_draw_gizmos_selected(self) -> None:
        Gizmos.draw_wire_cube(self.transform.position - self.offset, self.dead_zone)
        if self.limited:
            Gizmos.draw_wire_cube((self.lowest + self.highest) / 2, self.highest - self.lowest)

    def _go_to(self, point: Vec2) -> None:
        camera = self.get_component(Camera)
        if self.limited and camera:
            middle = (Vec2.zero + self.lowest + self.highest) / 2
            room = self.highest - middle - camera.bounds.extents
            point = middle + Vec2(
                _within(point.x - middle.x, room.x), _within(point.y - middle.y, room.y)
            )
        if math.isfinite(point.x + point.y):  # From NaN the camera would never come back.
            self.transform.position = point


class Parallax(Behaviour, type_name="fl.Parallax", execution_order=1001):
    """Moves its object with the main camera, so that it seems far away.

    The object is where the scene has it when the camera is at `origin`, or else at the world's.
    """

    allow_multiple = False

    follow: Vec2 = field(Vec2(0.5, 0.5), tooltip="0 stays with the world, and 1 with the camera")
    repeat_sprite: Literal["no", "across", "up", "both"] = field(
        "no", tooltip="While playing, its sprite is laid side by side to fill the view"
    )
    repeat: Vec2 = field(
        Vec2.zero, tooltip="For art that repeats by itself: the size of its pattern. 0 for none"
    )
    origin: Transform | None = field(None, tooltip="With the camera here, it is as in the scene")

    def awake(self) -> None:
        self._home = self.transform.position
        self._copies: list[SpriteRenderer] = []
        self._laid: object = None

    def late_update(self) -> None:
        if camera := Camera.main:
            origin = self.origin.position if self.origin else Vec2.zero
            eye = Vec2.zero + camera.view.center - origin
            place = self._home + eye * self.follow
            gaps, repeat = eye - place + self._home, self.repeat
            renderer = self.get_component(SpriteRenderer) if self.repeat_sprite != "no" else None
            if renderer or self._copies:
                self._fill(renderer, camera)
            if renderer:
                gaps, repeat = camera.view.center - place, renderer.bounds.size * self._axes
            # Unpacking a generator here would count towards a garbage collection in every frame.
            jumps = [
                size * round(gap / size, 0) if size > 0 else 0.0
                for gap, size in zip(gaps, repeat, strict=True)
            ]
            self.transform.position = place + Vec2(*jumps)

    def on_disable(self) -> None:
        self._show_copies(None, [])

    @property
    def _axes(self) -> Vec2:
        return Vec2(self.repeat_sprite != "up", self.repeat_sprite != "across")

    def _fill(self, renderer: SpriteRenderer | None, camera: Camera) -> None:
        """Keep enough copies of the sprite round it to cover the view, wherever its pivot is."""
        places: list[Vec2] = []
        if renderer and renderer.sprite:
            reaches = [
                math.ceil(min(seen / size + 1, _MOST_COPIES)) if size > 0 else 0
                for seen, size in zip(
                    camera.bounds.extents, renderer.bounds.size * self._axes, strict=True
                )
            ]
            steps = product(*[range(-reach, reach + 1) for reach in reaches])
            left, bottom, right, top = renderer.sprite.region[-4:]
            places = [Vec2(right - left, top - bottom) * step for step in steps if any(step)]
        self._show_copies(renderer, places)

    def _show_copies(self, renderer: SpriteRenderer | None, places: list[Vec2]) -> None:
        look = {name: getattr(renderer, name) for name in _LOOK} if renderer else {}
        if self._laid == (laid := (places, look, self.game_object.layer)):
            return
        self._laid, self._copies = laid, list(filter(None, self._copies))
        while len(self._copies) > len(places):
            destroy(self._copies.pop().game_object)
        while len(self._copies) < len(places):
            copy = GameObject("Repeat", parent=self.game_object)
            self._copies.append(copy.add_component(SpriteRenderer))
        for each, place in zip(self._copies, places, strict=True):
            each.transform.local_position, each.game_object.layer = place, self.game_object.layer
            for name, value in look.items():
                setattr(each, name, value)


def _within(value: float, reach: float) -> float:
    return mathf.clamp(value, -max(reach, 0.0), max(reach, 0.0))
