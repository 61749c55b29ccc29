"""The names of keys, which are Unity's."""

import string
from functools import lru_cache

from footlight.errors import suggestion

#: In SDL's order.
GAMEPAD_BUTTONS = tuple(
    f"gamepad {name}"
    for name in (
        *("a", "b", "x", "y", "back", "guide", "start", "left stick", "right stick"),
        *("left shoulder", "right shoulder", "up", "down", "left", "right"),
    )
)
ANALOGS = ("left x", "left y", "right x", "right y", "left trigger", "right trigger")

KEYS = frozenset(
    [
        *GAMEPAD_BUTTONS,
        *("gamepad left trigger", "gamepad right trigger"),
        *string.ascii_lowercase,
        *string.digits,
        *string.punctuation,
        *(f"f{number}" for number in range(1, 16)),
        *(f"[{key}]" for key in string.digits + "+-*/."),
        *(f"mouse {number}" for number in range(7)),
        *(f"{side} {key}" for side in ("left", "right") for key in ("shift", "ctrl", "alt", "cmd")),
        *("up", "down", "left", "right", "space", "return", "enter", "escape", "tab"),
        *("backspace", "delete", "insert", "home", "end", "page up", "page down"),
        *("caps lock", "numlock", "scroll lock", "pause", "print screen", "menu"),
    ]
)

_ALIASES = {"esc": "escape", " ": "space"} | {
    f"{way} arrow": way for way in ("up", "down", "left", "right")
}


@lru_cache(maxsize=1024)
def key_name(name: str) -> str:
    """The usual spelling of a key's name. Raises if there is no such key."""
    key = name.lower() if len(name) == 1 else name.lower().replace("_", " ")
    key = _ALIASES.get(key, key)
    # Keyboards of other languages have letters of their own.
    if key not in KEYS and len(key) != 1:
        raise ValueError(f"There is no key called {name!r}.{suggestion(key, sorted(KEYS))}")
    return key
