"""The [physics] table of footlight.toml."""

from typing import Annotated

from msgspec import Meta, Struct

from footlight.assets.schema import Finite, Positive
from footlight.assets.settings import LAYER_COUNT

TABLE = "physics"
ALL_LAYERS = (1 << LAYER_COUNT) - 1

_Amount = Annotated[float, Meta(ge=0, le=1e6)]
_Layer = Annotated[int, Meta(ge=0, lt=LAYER_COUNT)]


class PhysicsSettings(Struct):
    """Lengths are in units, times in seconds and angles in degrees."""

    gravity: tuple[Finite, Finite] = (0.0, -9.81)
    #: The surface of a collider that has no material, on a body that has none.
    friction: _Amount = 0.4
    bounciness: Annotated[float, Meta(ge=0, le=1)] = 0.0
    velocity_iterations: Annotated[int, Meta(ge=1, le=1000)] = 8
    position_iterations: Annotated[int, Meta(ge=1, le=10)] = 3
    bounce_threshold: _Amount = 1.0
    contact_offset: Annotated[float, Meta(ge=1e-4, le=100)] = 0.01
    max_translation_speed: Positive = 100.0
    time_to_sleep: Positive = 0.5
    linear_sleep_tolerance: _Amount = 0.01
    angular_sleep_tolerance: _Amount = 2.0
    queries_hit_triggers: bool = True
    queries_start_in_colliders: bool = True
    callbacks_on_disable: bool = True
    auto_sync_transforms: bool = False
    #: The pairs of layers, by number, that pass through each other.
    ignored_layers: tuple[tuple[_Layer, _Layer], ...] = ()

    def layer_masks(self) -> list[int]:
        """For each layer, a bit for each layer that it collides with."""
        masks = [ALL_LAYERS] * LAYER_COUNT
        for one, other in self.ignored_layers:
            masks[one] &= ~(1 << other)
            masks[other] &= ~(1 << one)
        return masks

    def ignoring(self, one: int, other: int, ignore: bool) -> tuple[tuple[int, int], ...]:
        """`ignored_layers`, with one pair put in or left out."""
        pairs = {(min(pair), max(pair)) for pair in self.ignored_layers}
        pair = {(min(one, other), max(one, other))}
        return tuple(sorted(pairs | pair if ignore else pairs - pair))
