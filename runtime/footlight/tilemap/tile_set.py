"""What each named tile looks like, and what it stops."""

from dataclasses import dataclass
from dataclasses import field as data_field
from typing import Annotated, Literal, get_args

from footlight.assets import Sprite
from footlight.fields import field
from footlight.maths import Color, Vec2
from footlight.scenes import DataAsset

Shape = Literal["none", "solid", "one_way", "slope_up", "slope_down", "custom"]
Mode = Literal["animated", "auto"]
AUTO_SPRITES = 16

_IN_SPRITE = "from (0, 0) at the sprite's lower left to (1, 1)"


@dataclass
class Tile:
    """One sprite is a plain tile. Several are an animation, or the 16 cases of an auto tile.

    An auto tile's sprites are a block of 4 by 4. Its columns are the left edge, the middle, the
    right edge and a lone column; its rows the top, the middle, the bottom and a lone row.

    `outlines` and `lines` are the shape of a custom collider, or of a one-way one that has any.
    A custom collider with neither takes its sprite's outline.
    """

    sprites: list[Sprite] = data_field(default_factory=list)
    collider: Annotated[Shape, field(tooltip="slope_up rises to the right")] = "none"
    mode: Annotated[Mode, field(tooltip="What several sprites mean")] = "animated"
    seconds: Annotated[float, field(min=0.001, tooltip="For each frame of an animation")] = 0.15
    durations: Annotated[list[float], field(tooltip="The first frames' own seconds")] = data_field(
        default_factory=list
    )
    color: Color = Color.white
    offset: Annotated[Vec2, field(tooltip="Moves the sprite, in units")] = Vec2.zero
    scale: Vec2 = Vec2.one
    outlines: Annotated[list[list[Vec2]], field(tooltip=f"Polygons, {_IN_SPRITE}")] = data_field(
        default_factory=list
    )
    lines: Annotated[list[list[Vec2]], field(tooltip=f"Open lines, {_IN_SPRITE}")] = data_field(
        default_factory=list
    )
    properties: Annotated[dict, field(tooltip="Data for scripts")] = data_field(
        default_factory=dict
    )

    def __post_init__(self) -> None:
        if not isinstance(self.sprites, list | tuple):
            raise TypeError(f"A tile takes a list of sprites, not {self.sprites!r:.80}.")
        if self.collider not in get_args(Shape):
            raise ValueError(f"A tile's collider is one of {', '.join(get_args(Shape))}.")


class TileSet(DataAsset, type_name="fl.TileSet"):
    """An .asset file of type "fl.TileSet". Maps know its tiles by name."""

    tiles: dict[str, Tile] = field(default_factory=dict)


def sprites_of(tile: Tile | None) -> list[Sprite]:
    """What a tile shows. One that is unknown or has no sprite shows as missing."""
    return [each for each in (tile.sprites if tile else ()) if each] or [Sprite.placeholder()]
