"""The text of a scene or prefab file: JSON with one line for each object and each component."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn

from footlight.assets.settings import LAYER_COUNT
from footlight.errors import FootlightError
from footlight.files import parse_json, refuse_newer_format

FORMAT = 1
LONGEST_ID = 4000

#: One object or one component, as the file has it.
Record = dict[str, Any]

#: The keys of an object that the world understands. Any other is kept as it is.
OBJECT_KEYS: dict[str, tuple[type, str]] = {
    "id": (str, "text"),
    "name": (str, "text"),
    "parent": (str, "an object's id"),
    "active": (bool, "true or false"),
    "tag": (str, "text"),
    "layer": (int, f"a number from 0 to {LAYER_COUNT - 1}"),
    "components": (list, "a list"),
}

#: Two keys that expanded prefab instances have, and files never: see `footlight.scenes.prefabs`.
LINK, UNDER = "$instance", "$under"

#: By component type, a large dictionary that is written with a line for each entry.
spread_fields: dict[str, str] = {}

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class SceneData:
    """A file's objects in hierarchy order, and whatever else its top level holds."""

    records: list[Record] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    path: str | None = None
    text: str = field(default="", repr=False)
    #: What an importer could not carry over. `footlight check` lists it.
    notes: tuple[str, ...] = ()

    def line_of(self, object_id: object, last: bool = False) -> int | None:
        """The line on which the text begins an object, or else the instance that it is in."""
        forms = {_encode(object_id), json.dumps(object_id)}
        pattern = re.compile(rf'"id"\s*:\s*({"|".join(map(re.escape, forms))})')
        matches = list(pattern.finditer(self.text)) if last else [pattern.search(self.text)]
        match = matches[-1] if matches else None
        if match is None and object_id == "" and self.records:  # The top of a prefab.
            return self.line_of(self.records[0]["id"])
        if match is None and isinstance(object_id, str) and "/" in object_id:
            return self.line_of(object_id.partition("/")[0])
        return self.text.count("\n", 0, match.start()) + 1 if match else None

    def prefab_of(self, object_id: str) -> str | None:
        """The prefab of the instance that an object is in, if it is in one."""
        for record in self.records:
            reference = record.get(LINK, record).get("prefab")
            if reference and f"{object_id}/".startswith(f"{record['id']}/"):
                return reference.get("path")
        return None

    def in_hierarchy_order(self, children: dict[str | None, list[Record]]) -> Iterator[Record]:
        """Records that are grouped by parent, each followed by all below it. Empties `children`."""
        waiting = children.pop(None, [])[::-1]
        while waiting:
            yield (record := waiting.pop())
            waiting += children.pop(record["id"], [])[::-1]
        for stranded in children.values():
            self.refuse(stranded[0], "its parents form a circle.")

    def refuse(self, record: Record, reason: str, last: bool = False) -> NoReturn:
        """Raise an error about one object."""
        label = _encode(record.get("name", record.get("id")))[:80]
        line = self.line_of(record.get("id"), last)
        raise FootlightError(f"Object {label}: {reason}", self.path, line)


def root_among(object_id: str, roots: Container[str]) -> str | None:
    """The one of some instances from whose id this one is derived."""
    cut = object_id.find("/")
    while cut >= 0 and object_id[:cut] not in roots:
        cut = object_id.find("/", cut + 1)
    return object_id[:cut] if cut >= 0 else None


def parse_scene(text: str, path: str) -> SceneData:
    """Read and check a file's text. What is inside each component is checked when it is built."""
    data = parse_json(text, path)
    if type(data) is not dict or "format" not in data:
        raise FootlightError('A scene or prefab begins with {"format": 1, "objects": [', path, 1)
    refuse_newer_format(data.pop("format"), FORMAT, path)
    records = data.pop("objects", [])
    if type(records) is not list:
        raise FootlightError('"objects" must be a list.', path)
    scene = SceneData(records, data, path, text)
    by_id: dict[str, Record] = {}
    in_order = True
    ancestors: list[str] = []
    for number, record in enumerate(records, 1):
        if type(record) is not dict or type(record.get("id")) is not str:
            raise FootlightError(f'Object number {number} needs an "id", as text.', path)
        _check(scene, record)
        if record["id"] in by_id:
            scene.refuse(record, f'its id "{record["id"]}" is used twice.', last=True)
        while ancestors and ancestors[-1] != record.get("parent"):
            ancestors.pop()
        in_order = in_order and bool(ancestors or "parent" not in record)
        ancestors.append(record["id"])
        by_id[record["id"]] = record
    if not in_order:
        scene.records = _parents_first(scene, by_id)
    return scene


def dump_scene(scene: SceneData) -> str:
    """The text of a file."""
    return join_scene(scene.extra, map(dump_record, scene.records))


def dump_record(record: Record) -> str:
    """The lines of one object."""
    listed = "overrides" if "prefab" in record and "components" not in record else "components"
    head = _encode({key: value for key, value in record.items() if key != listed})
    parts = ",\n  ".join(map(_dump_part, record.get(listed, ())))
    body = f"[\n  {parts}\n]" if parts else "[]"
    return f'{head[:-1]}, "{listed}": {body}}}'


def _dump_part(part: Any) -> str:
    name = spread_fields.get(part.get("$type", "")) if type(part) is dict else None
    if name is None or type(part.get(name)) is not dict or not part[name]:
        return _encode(part)
    head = _encode({key: value for key, value in part.items() if key != name})
    lines = ",\n    ".join(f"{_encode(key)}: {_encode(item)}" for key, item in part[name].items())
    return f'{head[:-1]}, "{name}": {{\n    {lines}\n  }}}}'


def join_scene(extra: dict[str, Any], objects: Iterable[str]) -> str:
    """The text of a file, from its other top-level keys and its objects' lines."""
    lines = ",\n".join(objects)
    head = _encode({"format": FORMAT, **extra})[:-1]
    text = f'{head}, "objects": [\n{lines}\n]}}\n' if lines else f'{head}, "objects": [\n]}}\n'
    return text if text.isascii() else _LONE_SURROGATE.sub(lambda m: ascii(m[0])[1:-1], text)


def _check(scene: SceneData, record: Record) -> None:
    if record.get("parent", "") is None:
        del record["parent"]
    for key, value in record.items():
        rule = OBJECT_KEYS.get(key)
        fits = key != "layer" or value in range(LAYER_COUNT)
        if rule and not (fits and type(value) is rule[0]):
            scene.refuse(record, f'"{key}" must be {rule[1]}, not {_encode(value)[:80]}.')
    if max(len(record["id"]), len(record.get("parent", ""))) > LONGEST_ID:
        scene.refuse(record, f"an id has at most {LONGEST_ID:,} characters.")
    for component in record.get("components", ()):
        _check_component(scene, record, component)
    if "prefab" in record:
        _check_instance(scene, record)
    if not record.keys().isdisjoint((LINK, UNDER)):
        scene.refuse(record, f'"{LINK}" and "{UNDER}" are not for files. Remove them.')


def _check_component(scene: SceneData, record: Record, component: Any) -> None:
    if type(component) is not dict or type(component.get("$type")) is not str:
        scene.refuse(record, 'each component needs a "$type", such as "fl.Transform".')
    if type(component.get("$id", "")) is not str:
        scene.refuse(record, f'the "$id" of its {component["$type"]} must be text.')


def _check_instance(scene: SceneData, record: Record) -> None:
    prefab, rows = record["prefab"], record.get("overrides", [])
    named = [prefab[key] for key in ("asset", "path") if type(prefab) is dict and key in prefab]
    if not named or any(type(each) is not str for each in named):
        scene.refuse(record, '"prefab" must be an asset, such as {"path": "assets/a.prefab"}.')
    if type(rows) is not list:
        scene.refuse(record, '"overrides" must be a list.')
    for row in rows:
        parts = ("object", "component", "field")
        if type(row) is not dict or any(type(row.get(key, "")) is not str for key in parts):
            example = '{"component": "fl.Transform", "field": "local_rotation", "value": 90}'
            scene.refuse(record, f"an override is like {example}, not {_encode(row)[:80]}.")
        if "added" in row:
            _check_component(scene, record, row["added"])


def _parents_first(scene: SceneData, by_id: dict[str, Record]) -> list[Record]:
    instances = {record["id"] for record in scene.records if "prefab" in record}
    children: dict[str | None, list[Record]] = {}
    for record in scene.records:
        parent = record.get("parent")
        if parent is not None and parent not in by_id:
            parent = root_among(parent, instances)
        children.setdefault(parent, []).append(record)
    return list(scene.in_hierarchy_order(children))
