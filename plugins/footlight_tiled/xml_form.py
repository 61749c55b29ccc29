"""Tiled's XML as the data of its JSON, so that one reader serves both and they can be mixed.

Attributes stay text. `values` converts them.
"""

from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from footlight import FootlightError
from footlight_tiled.values import Data, Fault, refuse_depth

_LAYERS = {"layer": "tilelayer", **{n: n for n in ("objectgroup", "imagelayer", "group")}}
_LISTS = {"tileset": "tilesets", "object": "objects", "tile": "tiles"}


def parse_xml(text: str, shown: str) -> Data:
    """A map, a tileset or a template. Its "type" says which."""
    if "<!ENTITY" in text:
        raise Fault("It defines XML entities, which Tiled never does")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        reason = f"The XML is damaged or cut short: {expat.ErrorString(error.code)}."
        raise FootlightError(reason, shown, error.position[0]) from None
    data = _data(root, 0) | {"type": root.tag}
    if root.tag == "template":
        data |= {name: data[many][0] for name, many in _LISTS.items() if many in data}
    return data


def _data(element: Element, depth: int) -> Data:
    refuse_depth(depth)
    data: Data = dict(element.attrib)
    for child in element:
        tag, attributes = child.tag, child.attrib
        if tag == "objectgroup" and element.tag == "tile":
            data[tag] = _data(child, depth + 1) | {"type": tag}
        elif tag in _LAYERS:
            data.setdefault("layers", []).append(_data(child, depth + 1) | {"type": _LAYERS[tag]})
        elif tag in _LISTS:
            data.setdefault(_LISTS[tag], []).append(_data(child, depth + 1))
        elif tag == "properties":
            data[tag] = _properties(child, depth)
        elif tag == "data":
            data |= attributes | _cells(child)
        elif tag == "image":
            data["image"] = attributes.get("source", "")
            data["transparentcolor"] = attributes.get("trans", "")
        elif tag in ("polygon", "polyline"):
            pairs = (point.partition(",") for point in attributes.get("points", "").split())
            data[tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif tag in ("ellipse", "point", "capsule"):
            data[tag] = True
        elif tag == "text":
            data[tag] = attributes | {"text": child.text or ""}
        elif tag == "tileoffset":
            data[tag] = attributes
        elif tag == "animation":
            data[tag] = [frame.attrib for frame in child]
    return data


def _cells(element: Element) -> Data:
    def content(holder: Element) -> str | list[str]:
        if element.get("encoding"):
            return holder.text or ""
        return [tile.get("gid", "0") for tile in holder]

    if chunks := element.findall("chunk"):
        return {"chunks": [chunk.attrib | {"data": content(chunk)} for chunk in chunks]}
    return {"data": content(element)}


def _properties(element: Element, depth: int) -> list[Data]:
    refuse_depth(depth)
    found = []
    for each in element:
        value: Any = each.get("value", each.text or "")
        if each.get("type") == "class":
            members = each.find("properties")
            value = [] if members is None else _properties(members, depth + 1)
        elif each.get("type") == "list":
            value = _properties(each, depth + 1)
        found.append(each.attrib | {"value": value})
    return found
