"""How sprites and UI graphics are blended and recoloured."""

from typing import Any, ClassVar, Literal

from footlight import fields
from footlight.fields import field
from footlight.maths import Color
from footlight.render import states
from footlight.scenes import DataAsset

_BLENDS = {"alpha": states.OVER, "additive": states.ADD, "multiply": states.MULTIPLY}


class Material(DataAsset, type_name="fl.Material"):
    """A blend mode and two effects. Things that share one Material can share a draw call.

    Make one in code, as in `fl.Material(greyscale=1)`, or as an .asset file of type "fl.Material".
    """

    #: Rises whenever any material changes, so that what was drawn from them is drawn again.
    _fl_edits: ClassVar[list[int]] = [0]

    blend: Literal["alpha", "additive", "multiply"] = field(
        "alpha", tooltip="Additive brightens what is behind, and multiply darkens it"
    )
    greyscale: float = field(0.0, min=0, max=1, tooltip="How much of the colour is drained")
    flash: float = field(0.0, min=0, max=1, tooltip="How far the colours go to the flash colour")
    flash_color: Color = field(Color(1, 1, 1, 1), tooltip="Its alpha is not used")

    def __setattr__(self, name: str, value: Any) -> None:
        if known := fields.schema(type(self)).all.get(name):
            value = known.checked(value, type(self))
        super().__setattr__(name, value)
        self._fl_edits[0] += 1


def material_edits() -> int:
    """A number that rises whenever a field of any material is set."""
    return Material._fl_edits[0]


def material_state(material: Material | None) -> tuple[float, ...]:
    """The first `states.MATERIAL_WIDTH` columns of a draw state."""
    if material is None:
        return states.OVER, 0, 0, 0, 0, 0
    return _BLENDS[material.blend], material.greyscale, material.flash, *material.flash_color[:3]
