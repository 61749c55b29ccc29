"""`fl.PlayerPrefs`: a few named values that last from one game to the next."""

from __future__ import annotations

from typing import Any

from footlight import fields
from footlight.errors import FootlightError
from footlight.patterns.save_store import SaveStore
from footlight.world import Phase, World, current_world

FILE = "preferences.json"
#: A change is written this long after it was made, so that a crash loses little.
WRITE_AFTER_SECONDS = 5.0


class _Values:
    """One world's preferences."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._store = world.service(SaveStore)
        self._changed_at: float | None = None
        self.values = self._read() if self._store.exists(FILE) else {}
        world.add_work(Phase.END_OF_FRAME, self._write_when_due)

    def note_change(self) -> None:
        if self._changed_at is None:
            self._changed_at = self._world.clock.now.unscaled_time

    def write(self) -> None:
        if self._changed_at is not None:
            self._store.write(FILE, self.values)
            self._changed_at = None

    def close(self) -> None:
        try:
            self.write()
        except FootlightError as error:
            self._world.log.exception(error)

    def _write_when_due(self) -> None:
        now = self._world.clock.now.unscaled_time
        if self._changed_at is not None and now - self._changed_at >= WRITE_AFTER_SECONDS:
            self._changed_at = now  # If the write fails, it is tried again as much later.
            self.close()

    def _read(self) -> dict[str, Any]:
        try:
            values = self._store.read(FILE)["data"]
            if type(values) is not dict:
                raise FootlightError('"data" must hold names and values.', self._store.shown(FILE))
        except FootlightError as error:
            aside = self._store.set_aside(FILE)
            text = f"{error.reason} It is kept as {aside}, and the preferences start empty."
            self._world.log.warning(text, error.path, error.line)
            return {}
        return values


def _values() -> _Values:
    return current_world().service(_Values)


def _get(key: str, default: Any, *kinds: type) -> Any:
    value = _values().values.get(key)
    return kinds[0](value) if type(value) in kinds else default


def _set(key: str, value: Any, kind: fields.Kind) -> None:
    preferences, key, value = _values(), fields.TextKind().coerce(key), kind.coerce(value)
    old = preferences.values.get(key)
    if type(old) is not type(value) or old != value:
        preferences.values[key] = value
        preferences.note_change()


class _PlayerPrefs:
    """A getter gives its default if the key is absent or holds another type.

    Changes are written within five seconds, when the game ends, and by `save`.
    """

    __slots__ = ()

    def get_int(self, key: str, default: int = 0) -> int:
        """The whole number under a key."""
        return _get(key, default, int)

    def get_float(self, key: str, default: float = 0.0) -> float:
        """The number under a key, whole or not."""
        return _get(key, default, float, int)

    def get_string(self, key: str, default: str = "") -> str:
        """The text under a key."""
        return _get(key, default, str)

    def get_bool(self, key: str, default: bool = False) -> bool:
        """The true or false under a key."""
        return _get(key, default, bool)

    def set_int(self, key: str, value: int) -> None:
        """Keep a whole number under a key."""
        _set(key, value, fields.IntKind())

    def set_float(self, key: str, value: float) -> None:
        """Keep a number under a key."""
        _set(key, value, fields.FloatKind())

    def set_string(self, key: str, value: str) -> None:
        """Keep text under a key."""
        _set(key, str.__str__(fields.TextKind().coerce(value)), fields.TextKind())

    def set_bool(self, key: str, value: bool) -> None:
        """Keep true or false under a key."""
        _set(key, value, fields.BoolKind())

    def has_key(self, key: str) -> bool:
        """Whether a key has a value, of any type."""
        return key in _values().values

    def delete_key(self, key: str) -> None:
        """Forget a key, if it has a value."""
        if self.has_key(key):
            del _values().values[key]
            _values().note_change()

    def delete_all(self) -> None:
        """Forget every key."""
        _values().values.clear()
        _values().note_change()

    def save(self) -> None:
        """Write the changes now. Raises if that fails, and the old file stays whole."""
        _values().write()


PlayerPrefs = _PlayerPrefs()
