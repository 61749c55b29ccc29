"""What a surface is made of."""

from typing import Any, ClassVar

from footlight import fields
from footlight.fields import field
from footlight.physics.checks import checked_field
from footlight.scenes import DataAsset


class PhysicsMaterial(DataAsset, type_name="fl.PhysicsMaterial"):
    """Friction and bounce. Two frictions combine as sqrt(a x b), and the higher bounce counts.

    Make one in code, as in `fl.PhysicsMaterial(bounciness=0.8)`, or from Assets > Create.
    """

    #: Rises whenever any material changes, so that colliders read theirs again.
    _fl_edits: ClassVar[list[int]] = [0]

    friction: float = field(0.4, min=0, tooltip="0 is ice; 1 grips like rubber")
    bounciness: float = field(0.0, min=0, max=1, tooltip="1 bounces with no loss of speed")

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        for name in values:
            setattr(self, name, values[name])

    def __setattr__(self, name: str, value: Any) -> None:
        if known := fields.schema(type(self)).all.get(name):
            value = checked_field(type(self), known, value)
            self._fl_edits[0] += 1
        super().__setattr__(name, value)
