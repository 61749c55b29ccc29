"""The data that editors are shown: what several targets have in common."""

import json
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from footlight import fields
from footlight.errors import FootlightError

#: Gives one target's new data from its old, which it must leave as it is.
Change = Callable[[Any], Any]

DASH = "—"


class _Mixed:
    def __repr__(self) -> str:
        return DASH


#: Stands wherever the targets differ: for a whole value, or for one part of it.
MIXED: Any = _Mixed()


class Ragged(list[Any]):
    """The items that lists of different lengths all have."""


@dataclass(frozen=True, repr=False)
class Unreadable:
    """Stands for a value that a running script has set, and that files cannot hold."""

    text: str

    def __repr__(self) -> str:
        return self.text


def common(one: Any, other: Any) -> Any:
    """What two values share, with MIXED in each place where they differ."""
    if one is MIXED or one == other:
        return one
    if isinstance(one, list) and isinstance(other, list):
        even = type(one) is list and len(one) == len(other)
        return (list if even else Ragged)(map(common, one, other))
    if type(one) is type(other) is dict and one.keys() == other.keys():
        return {key: common(value, other[key]) for key, value in one.items()}
    return MIXED


def is_mixed(data: Any) -> bool:
    """Whether the targets differ anywhere in this value."""
    if type(data) is list:
        return any(map(is_mixed, data))
    if type(data) is dict:
        return any(map(is_mixed, data.values()))
    return data is MIXED or type(data) is Ragged


def brief(data: Any) -> str:
    """A value in a few words, however large it is."""
    return reprlib.repr(data)


def json_text(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False)


def title_of(name: str) -> str:
    """ "max_speed" as "Max Speed", and "SpriteRenderer" as "Sprite Renderer"."""
    spaced = "".join(
        f" {letter}" if letter.isupper() and before.islower() else letter
        for before, letter in zip(" " + name, name, strict=False)
    )
    return " ".join(word[0].upper() + word[1:] for word in spaced.replace("_", " ").split()) or name


class _AssetLinks:
    """A default can refer only to an asset, such as a built-in sprite."""

    def encode(self, target: Any) -> Any:
        return target.reference()

    def decode(self, data: Any, cls: type) -> Any:
        return None


def default_of(kind: fields.Kind, make: Callable[[], Any]) -> Any:
    """The file form of a new value. `make` may run a script's code, so it may fail in any way."""
    try:
        return kind.encode(make(), _AssetLinks())
    except Exception as error:
        raise FootlightError(f"The default value cannot be made: {error}") from None


def fits(kind: fields.Kind, data: Any) -> bool:
    """Whether a field of this kind can take the data, wherever its references may lead."""
    try:
        kind.decode(data, _AssetLinks())
    except Exception:
        return False
    return True
