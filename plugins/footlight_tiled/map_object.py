"""One object of a layer or of a tile, with its values checked."""

from typing import Annotated, Any

import msgspec

from footlight import Vec2
from footlight_tiled import defaults
from footlight_tiled.values import FARTHEST, LARGEST_INT, Data, color_text, tidy

_Int = Annotated[int, msgspec.Meta(ge=-LARGEST_INT, le=LARGEST_INT)]
_Float = Annotated[float, msgspec.Meta(ge=-FARTHEST, le=FARTHEST)]


class ObjectModel(msgspec.Struct, gc=False):
    """Under Tiled's own names, in pixels, with y down."""

    id: _Int = 0
    gid: _Int = 0
    name: str = ""
    #: Its class.
    type: str = ""
    template: str = ""
    visible: bool = True
    opacity: _Float = 1.0
    x: _Float = 0.0
    y: _Float = 0.0
    width: _Float = 0.0
    height: _Float = 0.0
    rotation: _Float = 0.0
    ellipse: bool = False
    point: bool = False
    capsule: bool = False
    polygon: list[Any] = []
    polyline: list[Any] = []
    text: Data = {}

    @property
    def kind(self) -> str:
        """What it is, as an object with no name is called."""
        if self.ellipse or self.point:
            return "Ellipse" if self.ellipse else "Point"
        if self.polygon or self.polyline:
            return "Polygon" if self.polygon else "Polyline"
        return "Tile" if self.gid else "Text" if self.text else "Rectangle"

    @property
    def position(self) -> Vec2:
        return Vec2(self.x, self.y)

    @property
    def size(self) -> Vec2:
        return Vec2(self.width, self.height)


_DEFAULTS = msgspec.structs.asdict(ObjectModel())


def read_object(data: Any) -> ObjectModel:
    """Raises Fault. The points become Vec2s."""
    if type(data) is dict and "class" in data:
        data = data | {"type": data["class"]}
    try:
        model = msgspec.convert(data, ObjectModel, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        # This is slower, but takes more spellings, and puts a fault into words.
        model = ObjectModel(**tidy(data, _DEFAULTS))
    if model.polygon or model.polyline:
        model.polygon, model.polyline = _points(model.polygon), _points(model.polyline)
    if model.text:
        model.text = text = tidy(model.text, defaults.TEXT)
        text["color"] = color_text(text["color"], "color") or defaults.TEXT["color"]
    return model


def _points(listed: list[Any]) -> list[Vec2]:
    return [Vec2(**tidy(point, defaults.POINT)) for point in listed]
