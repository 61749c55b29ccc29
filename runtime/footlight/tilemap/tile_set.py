"""What each named tile looks like, and what it stops."""

from dataclasses import dataclass
from dataclasses import field as data_field
from typing import Annotated, ClassVar, Literal, get_args

from footlight.assets import Sprite
from footlight.fields import field
from footlight.scenes import DataAsset
from footlight.world import built_in_types

Shape = Literal["none", "solid", "one_way", "slope_up", "slope_down"]
Mode = Literal["animated", "auto"]
AUTO_SPRITES = 16


@dataclass
class Tile:
    """One sprite is a plain tile. Several are an animation, or the 16 cases of an auto tile.

    An auto tile's sprites are a block of 4 by 4. Its columns are the left edge, the middle, the
    right edge and a lone column; its rows the top, the middle, the bottom and a lone row.
    """

    sprites: list[Sprite] = data_field(default_factory=list)
    collider: Annotated[Shape, field(tooltip="slope_up rises to the right")] = "none"
    mode: Annotated[Mode, field(tooltip="What several sprites mean")] = "animated"
    seconds: Annotated[float, field(min=0.001, tooltip="For each frame of an animation")] = 0.15

    def __post_init__(self) -> None:
        if not isinstance(self.sprites, list | tuple):
            raise TypeError(f"A tile takes a list of sprites, not {self.sprites!r:.80}.")
        if self.collider not in get_args(Shape):
            raise ValueError(f"A tile's collider is one of {', '.join(get_args(Shape))}.")


class TileSet(DataAsset):
    """An .asset file of type "fl.TileSet". Maps know its tiles by name."""

    type_name: ClassVar[str] = "fl.TileSet"

    tiles: dict[str, Tile] = field(default_factory=dict)


built_in_types[TileSet.type_name] = TileSet  # type: ignore[assignment]
