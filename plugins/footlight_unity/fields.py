"""Reading a Unity object's fields as numbers, colours and references, and minding the rest."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, TypeVar

from footlight_unity.notes import Kind, Note

if TYPE_CHECKING:
    from footlight_unity.assets import Assets
    from footlight_unity.objects import Component, UnityObject
    from footlight_unity.source import SourceAsset

T = TypeVar("T")
#: A reference as Footlight's files hold it.
Reference = dict[str, str]

WHITE = (1.0, 1.0, 1.0, 1.0)
BUILT_IN_GUIDS = ("0000000000000000e000000000000000", "0000000000000000f000000000000000")
#: TextMeshPro's default font asset, which projects often leave out of their repositories.
LIBERATION_SANS = "8f586378b4e144a9851e7b34d9b748ee"

_NOTHING = frozenset(("", "0", "-0"))
_NO_VALUES = ("serializedVersion", "m_TypeName")
_LARGEST = 1e9


class Scope:
    """What the ids in one file mean, in one use of that file."""

    __slots__ = ("asset", "assets", "nodes")

    def __init__(self, assets: Assets, asset: SourceAsset) -> None:
        self.assets = assets
        self.asset = asset
        self.nodes: dict[str, Any] = {}


class Link(dict[str, Any]):
    """A reference that a prefab instance sets, and so is of another file than its field."""

    scope: Scope


class Fields:
    """A name may be dotted, as "m_FontData.m_FontSize". An absent field gives the default."""

    __slots__ = ("_prefix", "_read", "data", "label", "notes", "scope")

    def __init__(self, data: Any, scope: Scope, label: str = "") -> None:
        self.data: dict[str, Any] = data if type(data) is dict else {}
        self.scope = scope
        #: What notes call it.
        self.label = label
        self.notes: list[tuple[Kind, str]] = []
        self._read: set[str] = set()
        self._prefix = ""

    @property
    def assets(self) -> Assets:
        """The assets of this import."""
        return self.scope.assets

    # Values

    def has(self, name: str) -> bool:
        """Whether the field is there. It does not count as read."""
        return self.peek(name) is not None

    def peek(self, name: str) -> Any:
        """`raw`, which does not count as read."""
        value: Any = self.data.get(name)
        if value is None and "." in name:
            value = self.data
            for step in name.split("."):
                value = value.get(step) if type(value) is dict else None
        return value

    def raw(self, name: str) -> Any:
        """Text, a dictionary, a list or None. It is shared: do not change it."""
        self._read.add(self._prefix + name)
        return self.peek(name)

    def ignore(self, *names: str) -> None:
        """Count some fields as read."""
        self._read.update(self._prefix + name for name in names)

    def number(self, name: str, default: float = 0.0) -> float:
        """A finite number."""
        return self._number(self.raw(name), name, default)

    def within(
        self, name: str, default: float = 0.0, least: float = -_LARGEST, most: float = _LARGEST
    ) -> float:
        """A number, brought within the range that Footlight allows."""
        number = self.number(name, default)
        if (kept := float(min(max(number, least), most))) != number:
            self.lost(f"{self._prefix}{name} is {number:g}, and is kept to {kept:g}.")
        return kept

    def integer(self, name: str, default: int = 0) -> int:
        """A whole number."""
        return int(self.number(name, default))

    def flag(self, name: str, default: bool = False) -> bool:
        """True or false."""
        return self.number(name, default) != 0

    def text(self, name: str, default: str = "") -> str:
        """Text."""
        value = self.raw(name)
        return value if type(value) is str else default

    def choice(self, name: str, options: Sequence[T | None], default: int = 0) -> T:
        """The option at an enum's number. None marks one that Footlight lacks."""
        index = self.integer(name, default)
        chosen = options[index] if 0 <= index < len(options) else None
        if chosen is None:
            chosen = options[default]
            self.lost(f"{self._prefix}{name} is {index}, which Footlight lacks. It is {chosen}.")
        assert chosen is not None
        return chosen

    def numbers(
        self, name: str, keys: Sequence[str], default: Sequence[float] | None = None
    ) -> tuple[float, ...]:
        """Some parts of a field, such as "xyz"."""
        value = self.raw(name)
        try:
            found = tuple([float(value[key]) + 0.0 for key in keys])
            if math.isfinite(sum(found)):
                return found
        except (KeyError, TypeError, ValueError):
            pass
        parts = value if type(value) is dict else {}
        pairs = zip(keys, default or [0.0] * len(keys), strict=True)
        return tuple(self._number(parts.get(k), f"{name}.{k}", usual) for k, usual in pairs)

    def vector(self, name: str, default: Sequence[float] = (0.0, 0.0)) -> tuple[float, ...]:
        """x and y."""
        return self.numbers(name, "xy", default)

    def points(self, name: str) -> list[tuple[float, ...]]:
        """A list of vectors."""
        value = self.raw(name)
        listed = value if type(value) is list else []
        return [self.alone(name, item).vector(name) for item in listed]

    def color(self, name: str, default: Sequence[float] = WHITE) -> tuple[float, ...]:
        """Red, green, blue and alpha, from 0 to 1."""
        value = self.raw(name)
        if type(value) is dict and "rgba" in value:
            packed = self.integer(f"{name}.rgba")
            return tuple(round((packed >> shift & 255) / 255, 6) for shift in (0, 8, 16, 24))
        color = self.numbers(name, "rgba", default)
        if min(color) < 0 or max(color) > 1:
            self.lost(f"{self._prefix}{name} is {color}, and is kept within 0 to 1.")
            return tuple(min(max(channel, 0.0), 1.0) for channel in color)
        return color

    def mask(self, name: str, default: int = -1) -> int:
        """A bit for each layer, as a signed number."""
        self.ignore(name)
        return signed(self.integer(f"{name}.m_Bits", default))

    def group(self, name: str) -> Fields:
        """The fields within a field."""
        return self._within(self.peek(name), f"{self._prefix}{name}.")

    def alone(self, name: str, value: Any) -> Fields:
        """One value as a field of this name, such as an item of that field."""
        return self._within({name: value}, self._prefix)

    def items(self, name: str) -> list[Fields]:
        """The fields of each item of a list. An item that is a reference has it as "value"."""
        value, prefix = self.raw(name), f"{self._prefix}{name}."
        listed = value if type(value) is list else []
        return [
            self._within(item if is_group(item) else {"value": item}, prefix) for item in listed
        ]

    # References

    def target(self, name: str) -> UnityObject | Component | None:
        """The object or component that a field refers to in its own scene or prefab."""
        value = self.raw(name)
        if not isinstance(value, dict) or "guid" in value:
            return None
        scope = value.scope if type(value) is Link else self.scope
        node = scope.nodes.get(file_id(value))
        return None if node is None or node.removed else node

    def object(self, name: str) -> Reference | None:
        """A reference to the object that a field refers to, or whose component it refers to."""
        node = self.target(name)
        return None if node is None else {"object": node.owner.id}

    def reference(self, name: str) -> Reference | None:
        """A reference to an object, a component or an asset of any kind."""
        if (node := self.target(name)) is not None:
            return node.link()
        return self.assets.anything(self, name)

    def address(self, name: str) -> tuple[str, str] | None:
        """The GUID and the file id of a reference to an asset."""
        value = self.raw(name)
        if not isinstance(value, dict) or file_id(value) == "0":
            return None
        scope = value.scope if type(value) is Link else self.scope
        guid = value.get("guid", scope.asset.guid)
        return (guid.lower(), file_id(value)) if type(guid) is str and guid.isalnum() else None

    def asset(self, name: str) -> SourceAsset | None:
        """The file that a field refers to."""
        address = self.address(name)
        return self.assets.source.find(address[0]) if address else None

    def sprite(self, name: str) -> Reference | None:
        """A sprite. An image that is absent gets a stand-in."""
        address = self.address(name)
        return self.assets.images.sprite(self, *address) if address else None

    def texture(self, name: str) -> Reference | None:
        """A whole image."""
        address = self.address(name)
        return self.assets.images.sprite(self, *address, whole=True) if address else None

    def material(self, name: str) -> Reference | None:
        """A material, or None for one of Unity's default ones."""
        return self.assets.material(self, name)

    def font(self, name: str) -> Reference | None:
        """A font file, or None for one that is built in or absent."""
        return self.assets.font(self, name)

    def sorting_layer(self) -> str:
        """The name of a renderer's sorting layer."""
        number = signed(self.integer("m_SortingLayerID"))
        return self.assets.settings.sorting_layer(number, self.integer("m_SortingLayer"))

    # Notes

    def lost(self, text: str) -> None:
        """Report something that is not carried over."""
        self.notes.append(("lost", f"{self.label}: {text}" if self.label else text))

    def assumed(self, text: str) -> None:
        """Report a guess."""
        self.notes.append(("assumed", f"{self.label}: {text}" if self.label else text))

    def report_unread(self, usual: Mapping[str, Any], ignored: Set[str]) -> None:
        """Report each field that was not read and is not `usual`, or else not zero or empty."""
        if names := self.data.keys() - self._read - ignored:
            for name in sorted(names):
                for path, value in self._unusual(name, self.data[name], usual, ignored):
                    self.lost(f"{path} is {self._shown(value)}, which is not carried over.")

    def file_notes(self) -> list[Note]:
        """Its notes, as being about its whole file."""
        return [Note(kind, text, self.scope.asset.path) for kind, text in dict.fromkeys(self.notes)]

    def _unusual(
        self, path: str, value: Any, usual: Mapping[str, Any], ignored: Set[str]
    ) -> Iterator[tuple[str, Any]]:
        if path in usual:
            if value != usual[path] and not _same(value, usual[path]):
                yield path, value
        elif not is_nothing(value):
            known = (*self._read, *usual, *ignored) if is_group(value) else ()
            if not any(name.startswith(f"{path}.") for name in known):
                yield path, value
                return
            for name, part in value.items():
                inner = f"{path}.{name}"
                if inner not in self._read and inner not in ignored and name != "serializedVersion":
                    yield from self._unusual(inner, part, usual, ignored)

    def _shown(self, value: Any) -> str:
        if isinstance(value, dict) and type(guid := value.get("guid")) is str:
            asset = self.assets.source.find(guid)
            return asset.path if asset else f"the asset {guid}"
        text = _flow(value)
        return text if len(text) <= 100 else text[:100] + "…"

    def _within(self, data: Any, prefix: str) -> Fields:
        inner = Fields(data, self.scope, self.label)
        inner.notes, inner._read, inner._prefix = self.notes, self._read, prefix
        return inner

    def _number(self, value: Any, name: str, default: float) -> float:
        if value is None or value == "":
            return float(default)
        try:
            if math.isfinite(number := float(value)):
                return number + 0.0
        except (TypeError, ValueError):
            pass
        shown = self._shown(value)
        self.lost(f"{self._prefix}{name} is {shown}, not a finite number. It is {default:g}.")
        return float(default)


def file_id(reference: Any) -> str:
    """The id in a reference, where "0" is none."""
    found = reference.get("fileID") if isinstance(reference, dict) else None
    return found if type(found) is str else "0"


def signed(number: int) -> int:
    """A 32-bit number, which Unity saves signed in some places and unsigned in others."""
    return (number + (1 << 31)) % (1 << 32) - (1 << 31)


def is_group(value: Any) -> bool:
    """Whether a value has fields, and is no reference."""
    return type(value) is dict and "fileID" not in value


def is_nothing(value: Any) -> bool:
    """Whether a value is all zeros, empty lists and null references."""
    if type(value) is str:
        return value in _NOTHING
    if isinstance(value, dict):
        return all(is_nothing(v) for key, v in value.items() if key not in _NO_VALUES)
    return not value


def _same(value: Any, usual: Any) -> bool:
    if isinstance(value, dict) and type(usual) is dict:
        return all(_same(value[key], usual[key]) for key in usual if key in value)
    try:
        return math.isclose(float(value), float(usual), rel_tol=1e-5)
    except (TypeError, ValueError):
        return bool(value == usual)


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        parts = [f"{k}: {_flow(v)}" for k, v in value.items() if k != "serializedVersion"][:20]
        return "{" + ", ".join(parts) + "}"
    return "[" + ", ".join(map(_flow, value[:20])) + "]" if type(value) is list else str(value)
