"""The settings of a project that the engine's core reads from footlight.toml."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from footlight.assets.schema import Count, Name, Positive, repeated
from footlight.assets.texture_settings import Filter

LAYER_COUNT = 32
SHORTEST_FIXED_STEP = 1e-4
LARGEST_TIME_SCALE = 100.0
LARGEST_PICTURE = 16384

PictureSide = Annotated[int, Meta(ge=1, le=LARGEST_PICTURE)]
RendererChoice = Literal["auto", "opengl", "software"]


class TimeSettings(Struct):
    """The [time] table. Times are in seconds."""

    fixed_delta_time: Annotated[float, Meta(ge=SHORTEST_FIXED_STEP, le=10)] = 0.02
    maximum_delta_time: Positive = 1 / 3
    time_scale: Annotated[float, Meta(ge=0, le=LARGEST_TIME_SCALE)] = 1.0


class WindowSettings(Struct):
    """The [window] table: the game window's first size, in pixels, and its `icon`, an image."""

    width: PictureSide = 1280
    height: PictureSide = 720
    full_screen: bool = False
    icon: str | None = None


class AssetSettings(Struct):
    """The [assets] table. `filter` and `pixels_per_unit` are for images that do not set theirs.

    With `pixel_perfect`, that `pixels_per_unit` is also for cameras that do not set theirs.
    """

    filter: Filter = "linear"
    pixels_per_unit: Positive = 100.0
    pixel_perfect: bool = False
    unused_budget_mb: Count = 256
    groups: dict[str, list[str]] = {}


class Settings(Struct):
    """footlight.toml. A layer's number is its place in `layers`. Sorting layers go back first."""

    name: str = "Untitled"
    start_scene: str | None = None
    save_folder: str | None = None
    renderer: RendererChoice = "auto"
    tags: list[Name] = field(default_factory=lambda: ["Untagged", "MainCamera", "Player"])
    layers: Annotated[list[str], Meta(min_length=1, max_length=LAYER_COUNT)] = field(
        default_factory=lambda: ["Default"]
    )
    sorting_layers: Annotated[list[Name], Meta(min_length=1)] = field(
        default_factory=lambda: ["Default"]
    )
    #: The sorting layers in which, at equal order, what is lower on the screen is in front.
    sort_by_y: list[Name] = []
    execution_order: dict[str, int] = {}
    time: TimeSettings = field(default_factory=TimeSettings)
    window: WindowSettings = field(default_factory=WindowSettings)
    assets: AssetSettings = field(default_factory=AssetSettings)

    def __post_init__(self) -> None:
        for key in ("tags", "layers", "sorting_layers"):
            if name := repeated(filter(None, getattr(self, key))):
                raise ValueError(f"{key} lists {name!r} twice")
