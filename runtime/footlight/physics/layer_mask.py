"""`fl.LayerMask`: layers by name."""

from footlight.assets.settings import LAYER_COUNT
from footlight.errors import suggestion
from footlight.physics.checks import number
from footlight.world import current_world


class LayerMask:
    """A mask is an int with a bit for each layer. -1 is all of them, and `~mask` the others."""

    @staticmethod
    def get_mask(*layers: str | int) -> int:
        """The mask of these layers, by name or by number."""
        return sum({1 << LayerMask.name_to_layer(layer) for layer in layers})

    @staticmethod
    def name_to_layer(layer: str | int) -> int:
        """The number of a layer in the project settings."""
        if not isinstance(layer, str):
            return int(number("A layer", layer, 0, LAYER_COUNT - 1))
        names = current_world().project.settings.layers
        if not layer or layer not in names:
            raise ValueError(f"The project has no layer {layer!r}.{suggestion(layer, names)}")
        return names.index(layer)

    @staticmethod
    def layer_to_name(layer: int) -> str:
        """The name of a layer, which may be empty."""
        names = current_world().project.settings.layers
        return names[layer] if 0 <= layer < len(names) else ""
