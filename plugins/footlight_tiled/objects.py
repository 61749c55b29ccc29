"""An object layer's objects: prefab instances, sprites, colliders and text."""

from collections.abc import Hashable
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from pytiled_parser.util import parse_color

from footlight import Prefab, Vec2
from footlight.sdk import Record
from footlight_tiled import shapes
from footlight_tiled.map_object import ObjectModel
from footlight_tiled.properties import field_overrides
from footlight_tiled.reading import FLIPS, Layer, MapObject, TileRef
from footlight_tiled.scene import Scene, Style, transform, turned
from footlight_tiled.shapes import pair
from footlight_tiled.tiles import facts_of, fills_tiles, fitted, is_one_way, is_solid
from footlight_tiled.values import Data, Fault

#: Where a tile object's origin is in its box, from the top left.
_ALIGNMENTS = {
    f"{row}{column}" or "center": Vec2(x / 2, y / 2)
    for y, row in enumerate(("top", "", "bottom"))
    for x, column in enumerate(("left", "", "right"))
}
_ALL_BUT_PLACE = attrgetter(
    "gid", "name", "type", "visible", "opacity", "width", "height", "rotation"
)
_TEXT_ROWS = {"center": "middle", "bottom": "lower"}
#: The pixels of text for each pixel of the map, so that it stays sharp when the map is enlarged.
_TEXT_SHARPNESS = 4.0
#: The field through which each collider takes the shape that was drawn.
_SHAPE_FIELDS = {
    **dict.fromkeys(("fl.BoxCollider", "fl.CapsuleCollider"), "size"),
    **dict.fromkeys(("fl.PolygonCollider", "fl.EdgeCollider"), "points"),
}


class _Pose(NamedTuple):
    """In the layer, in units. `size` and `points` are the shape that was drawn."""

    position: Vec2
    rotation: float
    scale: Vec2
    size: Vec2
    points: list[Vec2]


class Objects:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._prefabs: dict[str, Prefab | None] = {}
        self._boxes: dict[Hashable, _Pose] = {}
        self._looks: dict[TileRef, tuple[Record, list[Record], list[Record]]] = {}

    def add_all(self, layer: Layer, parent: Record, style: Style) -> None:
        listed = layer.objects
        if getattr(layer.model, "draw_order", None) != "index":
            listed = sorted(listed, key=lambda each: each.model.y)
        # Most of a level's objects are alike but for their places.
        samples: dict[Hashable, tuple[Record, Vec2]] = {}
        for each in listed:
            if (likeness := _likeness(each)) in samples:
                self._repeat(each.model, parent, *samples[likeness])
                continue
            try:
                record = self._add(each, parent, style)
            except Fault as fault:
                raise Fault(f"Object {each.model.id}: {fault}") from None
            if likeness and each.tile and "components" in record:
                samples[likeness] = record, self._box(each.model, each.tile).position

    def _repeat(self, model: ObjectModel, parent: Record, sample: Record, middle: Vec2) -> None:
        """Add a tile object like an earlier one that has no prefab."""
        scene = self._scene
        place, renderer, *rest = sample["components"]
        place = place | {"local_position": pair(self._position(model, middle))}
        record = scene.add(f"object{model.id}", sample["name"], parent)
        record.update(sample, id=record["id"], components=[place, scene.again(renderer), *rest])

    def _add(self, placed: MapObject, parent: Record, above: Style) -> Record:
        scene, model, tile = self._scene, placed.model, placed.tile
        class_name, values = model.type, placed.properties
        if tile:
            facts = facts_of(tile)
            class_name, values = class_name or facts.class_ or "", (facts.properties or {}) | values
        style = above.with_own(model.visible, model.opacity, values)
        pose = self._tile_pose(model, tile) if tile else self._shape_pose(placed)
        prefab = self._prefab_for(class_name, values.get("prefab"))
        shape: Data = {"points": list(map(pair, pose.points))} if pose.points else {}
        if any(pose.size) and (not tile or class_name or values):
            shape["size"] = pair(pose.size)
        described = scene.described(class_name, values, **shape)
        kind = "Tile" if tile else model.kind
        name = model.name or (prefab.name if prefab else class_name) or kind
        record = scene.add(f"object{model.id}", name, parent)
        if prefab:
            scene.note_prefab()
            record["prefab"] = prefab.reference()
            record["overrides"] = [
                *self._overrides(prefab, placed, pose, values, style),
                *({"added": each} for each in described),
            ]
        elif kind == "Text":
            record |= style.labels | {"components": self._text(model, style) + described}
        else:
            if tile:
                own = self._sprite(tile, style)
            else:
                points = pose.points or self._local(placed, model.size / 2)
                own = shapes.collider_of(placed, points, pose.size)
                own = [
                    style.colliding(each, is_trigger=_is_zone(class_name, style)) for each in own
                ]
            if style.settings.get("solid") is False and not style.settings.get("is_trigger"):
                own = [each for each in own if not each["$type"].endswith("Collider")]
            record |= style.labels | {"components": [transform(*pose[:3]), *own, *described]}
        return record

    # Places

    def _local(self, placed: MapObject, middle: Vec2) -> list[Vec2]:
        return [self._scene.in_units(point - middle) for point in shapes.outline(placed)]

    def _position(self, model: ObjectModel, middle: Vec2) -> Vec2:
        """Tiled turns an object about its origin. Ours is at `middle` from there."""
        middle = middle.rotated(model.rotation) if model.rotation else middle
        return self._scene.in_units((model.x + middle.x, model.y + middle.y))

    def _shape_pose(self, placed: MapObject) -> _Pose:
        model, by_points = placed.model, shapes.is_drawn_by_points(placed)
        size = Vec2.zero if by_points else model.size
        points = self._local(placed, Vec2.zero) if by_points else []
        position = self._position(model, size / 2)
        return _Pose(position, -model.rotation, Vec2.one, size / self._scene.unit, points)

    def _tile_pose(self, model: ObjectModel, tile: TileRef) -> _Pose:
        box = self._box(model, tile)
        return _Pose(self._position(model, box.position), box.rotation - model.rotation, *box[2:])

    def _box(self, model: ObjectModel, tile: TileRef) -> _Pose:
        """The pose of a tile object at the origin and unturned, with its position in pixels."""
        tileset = tile.tileset.model
        if (kind := (tile, model.width, model.height, model.gid)) not in self._boxes:
            natural = self._scene.parts.picture(tile).size
            size = Vec2(model.width or natural.x, model.height or natural.y)
            scale = fitted(tileset, size / natural)
            alignment = _ALIGNMENTS.get(tileset.alignment or "", _ALIGNMENTS["bottomleft"])
            middle = size * (Vec2(0.5, 0.5) - alignment) + scale * (tileset.tile_offset or (0, 0))
            flip_x, flip_y, turn = turned(model.gid >> FLIPS & 7)
            if turn:  # It keeps its lower left corner.
                middle += Vec2.one * (size.y - size.x) / 2
            scale *= (1 - 2 * flip_x, 1 - 2 * flip_y)
            self._boxes[kind] = _Pose(middle, turn, scale, size / self._scene.unit, [])
        return self._boxes[kind]

    # Without a prefab

    def _sprite(self, tile: TileRef, style: Style) -> list[Record]:
        if tile not in self._looks:
            self._looks[tile] = self._look(tile)
        renderer, animators, colliders = self._looks[tile]
        if not colliders and fills_tiles(style.settings):
            size = self._scene.parts.picture(tile).size / self._scene.unit
            colliders = [{"$type": "fl.BoxCollider", "size": pair(size)}]
        colliders = [style.colliding(each, one_way=is_one_way(tile)) for each in colliders]
        return [self._scene.drawn(dict(renderer), style), *animators, *colliders]

    def _look(self, tile: TileRef) -> tuple[Record, list[Record], list[Record]]:
        """A tile's renderer, its animator if it needs one, and its colliders."""
        parts, colliders = self._scene.parts, []
        frames, size = parts.frames(tile), parts.picture(tile).size / self._scene.unit
        for points, filled in parts.outlines(tile):
            colliders += shapes.collider_through([(p - (0.5, 0.5)) * size for p in points], filled)
        animators = [{"$type": "fl.Animator", "clips": [parts.clip(tile)]}] if frames[1:] else []
        renderer = {"$type": "fl.SpriteRenderer", "sprite": frames[0][0].reference}
        return renderer, animators, colliders

    def _text(self, model: ObjectModel, style: Style) -> list[Record]:
        scene, given = self._scene, model.text
        if given["underline"] or given["strikeout"]:
            scene.notes[f"Object {model.id}: lines under and through text are left out."] = None
        position = scene.in_units(model.position)
        column = given["halign"] if given["halign"] in ("center", "right") else "left"
        color = parse_color(given["color"])
        text = {
            "$type": "fl.ui.Text",
            "text": given["text"],
            "system_font": given["fontfamily"],
            "font_size": max(given["pixelsize"], 1.0),
            "font_style": ("normal", "bold", "italic", "bold_and_italic")[
                given["bold"] + 2 * given["italic"]
            ],
            "color": [a * b / 255 for a, b in zip(style.color, color, strict=True)],
            "alignment": f"{_TEXT_ROWS.get(given['valign'], 'upper')}_{column}",
            "horizontal_overflow": "wrap" if given["wrap"] else "overflow",
            "raycast_target": False,
        }
        box = {"anchored_position": pair(position), "size_delta": pair(model.size)}
        return [
            transform(position, -model.rotation, Vec2.one / scene.unit),
            {"$type": "fl.ui.RectTransform", "pivot": [0.0, 1.0]} | box,
            scene.drawn({"$type": "fl.ui.Canvas", "render_mode": "world_space"}, style, False),
            {"$type": "fl.ui.CanvasScaler", "dynamic_pixels_per_unit": _TEXT_SHARPNESS},
            text,
        ]

    # With a prefab

    def _prefab_for(self, class_name: str, named: Any) -> Prefab | None:
        """The one that the `prefab` property names, or else the one that is named as the class."""
        files = self._scene.files
        if isinstance(named, Path):
            files.require(named, "prefab")
            return files.source.database.resolve({"path": files.shown(named)}, Prefab)
        name = named if named and isinstance(named, str) else class_name
        if name and name not in self._prefabs:
            paths = files.source.find(f"{name}.prefab")
            if len(paths) > 1:
                note = (
                    f"The class {name!r:.40} takes {paths[0]}, though {paths[1]} has its name too."
                )
                self._scene.notes[note] = None
            elif not paths:
                self._scene.without_prefab[name] = None
            resolve = files.source.database.resolve
            self._prefabs[name] = resolve({"path": paths[0]}, Prefab) if paths else None
        return self._prefabs.get(name)

    def _overrides(
        self, prefab: Prefab, placed: MapObject, pose: _Pose, values: Data, style: Style
    ) -> list[Record]:
        records = prefab.data.records
        top = {
            each["$type"]: each for each in (records[0] if records else {}).get("components", ())
        }
        own_scale = top.get("fl.Transform", {}).get("local_scale", [1, 1])
        place = {"local_position": pair(pose.position), "local_rotation": pose.rotation + 0.0}
        if pose.scale != Vec2.one:
            place["local_scale"] = pair(pose.scale * _as_scale(own_scale))
        rows = [{"component": "fl.Transform", "field": k, "value": v} for k, v in place.items()]
        labels = style.labels | ({} if style.visible else {"active": False})
        rows += [{"field": name, "value": value} for name, value in labels.items()]
        parts = (part for record in records for part in record.get("components", ()))
        if not placed.tile and not any(part["$type"] == "fl.SpriteRenderer" for part in parts):
            scale = Vec2(*map(abs, _as_scale(own_scale)))
            drawn = {
                "size": min(pose.size) > 0 and pair(pose.size / scale),
                "points": [pair(point / scale) for point in pose.points],
            }
            rows += [
                {"component": kind, "field": name, "value": drawn[name]}
                for kind, name in _SHAPE_FIELDS.items()
                if kind in top and drawn[name]
            ]
        skipped = {"prefab", "tag", "physics_layer", *(["name"] if placed.tile else [])}
        given = {name: value for name, value in values.items() if name not in skipped}
        return rows + list(field_overrides(given, self._scene.files, self._scene.link))


def _likeness(placed: MapObject) -> Hashable:
    """All but the id and place of a tile object that has no properties. None for any other."""
    if not placed.tile or placed.properties:
        return None
    return placed.tile, _ALL_BUT_PLACE(placed.model)


def _is_zone(class_name: str, style: Style) -> bool:
    """A shape with a class marks an area, unless something says that it stops things."""
    return bool(class_name) and not (is_solid(style.settings) or style.settings.get("one_way"))


def _as_scale(data: Any) -> Vec2:
    """A prefab's own. One that is unusable is reported with the prefab."""
    usable = type(data) is list and len(data) == 2 and all(type(n) in (int, float) for n in data)
    return Vec2(*data) if usable and all(data) else Vec2.one
