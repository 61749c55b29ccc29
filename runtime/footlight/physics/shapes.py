"""The box, circle, capsule, polygon and edge colliders."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, ClassVar, Literal, Self

from footlight.fields import field
from footlight.maths import Vec2
from footlight.physics import geometry
from footlight.physics.collider import Collider
from footlight.physics.fitting import sprite_box, sprite_outline
from footlight.physics.geometry import Piece, Point
from footlight.render import Bounds, SpriteRenderer
from footlight.scripting.buttons import button
from footlight.world import GameObject
from footlight.world.matrices import Matrix, matrix_of

SMALLEST = 1e-4

_PENTAGON = tuple(
    Vec2(round(math.cos(angle) / 2, 4) + 0.0, round(math.sin(angle) / 2, 4))
    for angle in (math.radians(90 + 72 * corner) for corner in range(5))
)


class FittedCollider(Collider):
    """A collider that takes the shape of its object's sprite when it is added with none given."""

    __slots__ = ("_unshaped",)
    #: The field that gives its shape.
    _shape_field: ClassVar[str] = "size"

    @button("Fit to Sprite")
    def fit_to_sprite(self) -> None:
        """Take the shape of the object's sprite, if it has one."""
        renderer = self.get_component(SpriteRenderer)
        if renderer is not None and renderer.sprite is not None:
            for name, value in self._fitted(renderer).items():
                setattr(self, name, value)

    def reset(self) -> None:
        """Called by the editor when it is added or reset."""
        self.fit_to_sprite()

    def _fitted(self, renderer: SpriteRenderer) -> dict[str, Any]:
        box = sprite_box(renderer)
        size = Vec2(max(box.size.x, SMALLEST), max(box.size.y, SMALLEST))
        return {"offset": box.center, "size": size}

    @classmethod
    def _fl_create(cls, game_object: GameObject, values: Mapping[str, Any]) -> Self:
        made = super()._fl_create(game_object, values)
        made._unshaped = not (cls._shape_field in values or "offset" in values)
        return made

    def _begin(self) -> None:
        super()._begin()
        self._unshaped = False

    def _fl_clone(self, game_object: GameObject) -> Self:
        twin = super()._fl_clone(game_object)
        twin._unshaped = False
        return twin

    def _fl_sync(self) -> None:
        # What a file leaves out is the default, whatever the sprite.
        if self._unshaped and self._fl_stored is None:
            self.fit_to_sprite()
        self._unshaped = False
        super()._fl_sync()


class BoxCollider(FittedCollider, type_name="fl.BoxCollider"):
    """A rectangle."""

    __slots__ = ()

    size: Vec2 = field(Vec2.one, min=SMALLEST, tooltip="Width and height, before scaling")

    def _pieces(self, key: Hashable, matrix: Matrix) -> list[Piece]:
        return geometry.box(matrix, self.offset, self.size)


class CircleCollider(FittedCollider, type_name="fl.CircleCollider"):
    """A circle. Under an uneven scale it stays round, and takes the larger one."""

    __slots__ = ()
    _shape_field = "radius"

    radius: float = field(0.5, min=SMALLEST, tooltip="Before scaling")

    def _pieces(self, key: Hashable, matrix: Matrix) -> list[Piece]:
        radius = self.radius * max(math.hypot(*matrix[:2]), math.hypot(*matrix[2:4]))
        centre = geometry.transformed(matrix, [self.offset])
        return [Piece(centre, radius)] if radius > geometry.THINNEST else []

    def _fitted(self, renderer: SpriteRenderer) -> dict[str, Any]:
        box = sprite_box(renderer)
        return {"offset": box.center, "radius": max(*box.extents, SMALLEST)}


class CapsuleCollider(FittedCollider, type_name="fl.CapsuleCollider"):
    """A rectangle with two round ends."""

    __slots__ = ()

    size: Vec2 = field(Vec2(0.5, 1), min=SMALLEST, tooltip="Width and height, before scaling")
    direction: Literal["vertical", "horizontal"] = field("vertical", tooltip="Its long axis")

    def _pieces(self, key: Hashable, matrix: Matrix) -> list[Piece]:
        return geometry.capsule(matrix, self.offset, self.size, self.direction == "vertical")

    def _fitted(self, renderer: SpriteRenderer) -> dict[str, Any]:
        values = super()._fitted(renderer)
        wide = values["size"].x > values["size"].y
        return values | {"direction": "horizontal" if wide else "vertical"}


class PolygonCollider(FittedCollider, type_name="fl.PolygonCollider"):
    """Any outline that does not cross itself, concave too."""

    __slots__ = ()
    _shape_field = "points"

    points: tuple[Vec2, ...] = field(_PENTAGON, tooltip="Its corners, in either direction")

    @property
    def problem(self) -> str:
        """Why its points make no polygon, or nothing. The editor lets them pass through that."""
        return _problem_of(self.points)

    def outlines(self, within: Bounds | None = None) -> Iterator[list[Point]]:
        corners = [point + self.offset for point in (*self.points, *self.points[:1])]
        yield geometry.transformed(matrix_of(self.transform), corners)

    def _check(self, name: str, value: Any) -> None:
        if name == "points" and self._simulation.world.playing and (problem := _problem_of(value)):
            raise ValueError(f"The outline of a PolygonCollider {problem}.")

    def _pieces(self, key: Hashable, matrix: Matrix) -> list[Piece]:
        if self.problem:
            return []
        matrix = self._at_offset(matrix)
        parts = geometry.convex_parts(tuple((x, y) for x, y in self.points))
        return [p for part in parts for p in geometry.polygon(geometry.transformed(matrix, part))]

    def _fitted(self, renderer: SpriteRenderer) -> dict[str, Any]:
        return {"offset": Vec2.zero, "points": sprite_outline(renderer)}


class EdgeCollider(FittedCollider, type_name="fl.EdgeCollider"):
    """A line through some points, with no inside. It suits the ground."""

    __slots__ = ()
    _shape_field = "points"

    points: tuple[Vec2, ...] = field((Vec2(-0.5, 0), Vec2(0.5, 0)), tooltip="From end to end")
    edge_radius: float = field(0.0, min=0, tooltip="Half the line's thickness. It is not scaled")

    def _check(self, name: str, value: Any) -> None:
        if name == "points" and self._simulation.world.playing and len(set(value)) < 2:
            raise ValueError("An EdgeCollider needs at least 2 different points.")

    def _pieces(self, key: Hashable, matrix: Matrix) -> list[Piece]:
        points = geometry.transformed(matrix, [point + self.offset for point in self.points])
        return geometry.chain(points, False, self.edge_radius, False)

    def _fitted(self, renderer: SpriteRenderer) -> dict[str, Any]:
        box = sprite_box(renderer)
        return {"offset": Vec2.zero, "points": (Vec2(box.min.x, box.max.y), box.max)}


def _problem_of(points: tuple[Vec2, ...]) -> str:
    try:
        geometry.convex_parts(tuple((x, y) for x, y in points))
    except ValueError as error:
        return str(error)
    return ""
