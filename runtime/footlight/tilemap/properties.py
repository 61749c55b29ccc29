"""What a level's designer has written about an object."""

from typing import Any

from footlight.errors import suggestion
from footlight.fields import field
from footlight.maths import Vec2
from footlight.scripting import Behaviour
from footlight.world import GameObject


class Properties(Behaviour, type_name="fl.Properties"):
    """Named values for scripts to read, as `properties["speed"]`, and the shape that was drawn."""

    class_name: str = ""
    size: Vec2 = field(Vec2.zero, tooltip="Its width and height in the level")
    points: list[Vec2] = field(default_factory=list, tooltip="Of a line or polygon, in its space")
    values: dict = field(default_factory=dict)
    objects: dict[str, GameObject | None] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        return name in self.values or name in self.objects

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            hint = suggestion(name, [*self.values, *self.objects])
            raise KeyError(f"{self.name} has no property {name!r}.{hint}")
        return self.get(name)

    def get(self, name: str, default: Any = None) -> Any:
        """The value or the object of a name, or else `default`."""
        return self.objects.get(name, self.values.get(name, default))
