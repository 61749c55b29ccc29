"""The names that games know keys by, for Qt's key events."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

Key = Qt.Key
_MAC = sys.platform == "darwin"

_NAMES: dict[int, str] = {
    Key.Key_Space: "space",
    Key.Key_Return: "return",
    Key.Key_Enter: "enter",
    Key.Key_Escape: "escape",
    Key.Key_Tab: "tab",
    Key.Key_Backtab: "tab",
    Key.Key_Backspace: "backspace",
    Key.Key_Delete: "delete",
    Key.Key_Insert: "insert",
    Key.Key_Home: "home",
    Key.Key_End: "end",
    Key.Key_PageUp: "page up",
    Key.Key_PageDown: "page down",
    Key.Key_Left: "left",
    Key.Key_Right: "right",
    Key.Key_Up: "up",
    Key.Key_Down: "down",
    Key.Key_CapsLock: "caps lock",
    Key.Key_NumLock: "numlock",
    Key.Key_ScrollLock: "scroll lock",
    Key.Key_Pause: "pause",
    Key.Key_Print: "print screen",
    Key.Key_Menu: "menu",
    Key.Key_AltGr: "right alt",
    **{Key.Key_F1 + number: f"f{number + 1}" for number in range(15)},
    **{ord(sign.upper()): sign for sign in "abcdefghijklmnopqrstuvwxyz0123456789`-=[]\\;',./"},
    # Qt reports the sign that Shift makes; a game wants the key.
    **dict(zip(map(ord, '~!@#$%^&*()_+{}|:"<>?'), "`1234567890-=[]\\;',./", strict=True)),
}
# On macOS Qt calls the Command key Control, and the Control key Meta.
_MODIFIERS: dict[int, str] = {
    Key.Key_Shift: "shift",
    Key.Key_Alt: "alt",
    Key.Key_Control: "cmd" if _MAC else "ctrl",
    Key.Key_Meta: "ctrl" if _MAC else "cmd",
}
# Qt does not say which of a pair was pressed; `physical_key` does. Windows has two forms.
_RIGHT_HAND = {
    "darwin": {54, 60, 61, 62},
    "win32": {0x36, 0x11D, 0x138, 0x15C, 0xE01D, 0xE038, 0xE05C},
}.get(sys.platform, {62, 105, 108, 134})
# A PC keyboard's rows by scan code, for layouts whose letters are not Latin. X11 adds 8.
_ROWS = {2: "1234567890", 16: "qwertyuiop", 30: "asdfghjkl", 44: "zxcvbnm"}
_BY_PLACE = {
    code: name
    for first, row in ({} if _MAC else _ROWS).items()
    for code, name in enumerate(row, first if sys.platform == "win32" else first + 8)
}


def physical_key(event: QKeyEvent) -> int:
    """A number that is the same when a key goes down and comes up, whatever else is held."""
    return (event.nativeVirtualKey() if _MAC else event.nativeScanCode()) or -event.key()


def key_name(event: QKeyEvent) -> str | None:
    """The name of an event's key, or None if games have none for it."""
    key, place = event.key(), physical_key(event)
    if key in _MODIFIERS:
        return f"{'right' if place in _RIGHT_HAND else 'left'} {_MODIFIERS[key]}"
    on_keypad = event.modifiers() & Qt.KeyboardModifier.KeypadModifier
    if on_keypad and 0 < key < 128 and chr(key) in "0123456789+-*/.":
        return f"[{chr(key)}]"
    if name := _NAMES.get(key) or _BY_PLACE.get(place):
        return name
    return chr(key).lower()[0] if 0 < key <= sys.maxunicode else None
