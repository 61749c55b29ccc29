"""What is read of each thing in a file, with the value that it has if it is left out."""

from footlight_tiled.values import Data

POINT: Data = {"x": 0.0, "y": 0.0}
_CLASSED: Data = {"type": "", "class": ""}

MAP: Data = {
    "orientation": "orthogonal",
    "renderorder": "right-down",
    "class": "",
    "infinite": False,
    "backgroundcolor": "",
    **dict.fromkeys(("width", "height", "tilewidth", "tileheight"), 0),
    **dict.fromkeys(("parallaxoriginx", "parallaxoriginy"), 0.0),
    "tilesets": [],
    "layers": [],
}
TILESET: Data = {
    "name": "",
    **dict.fromkeys(("tilewidth", "tileheight", "tilecount", "spacing", "margin"), 0),
    "objectalignment": "unspecified",
    "tilerendersize": "tile",
    "fillmode": "stretch",
    "tileoffset": {},
}
TILE: Data = {
    **_CLASSED,
    **dict.fromkeys(("id", "x", "y", "width", "height"), 0),
    "animation": [],
    "objectgroup": {},
}
FRAME: Data = {"tileid": 0, "duration": 100}
LAYER: Data = {
    **_CLASSED,
    "id": 0,
    "name": "",
    "visible": True,
    "tintcolor": "",
    "mode": "normal",
    "draworder": "topdown",
    **dict.fromkeys(("opacity", "parallaxx", "parallaxy"), 1.0),
    **dict.fromkeys(("offsetx", "offsety"), 0.0),
    **dict.fromkeys(("repeatx", "repeaty"), False),
    "layers": [],
    "objects": [],
}
TEXT: Data = {
    "text": "",
    "color": "#000000",
    "fontfamily": "",
    "pixelsize": 16.0,
    "halign": "left",
    "valign": "top",
    **dict.fromkeys(("bold", "italic", "underline", "strikeout", "wrap"), False),
}
