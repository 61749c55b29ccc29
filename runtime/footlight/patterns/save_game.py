"""`fl.SaveGame`: named save files."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar, overload

from footlight import fields
from footlight.assets import Asset
from footlight.assets.user_folders import LONGEST_NAME
from footlight.errors import FootlightError
from footlight.files import UNSAFE_NAME
from footlight.patterns.save_store import SaveStore
from footlight.scenes import WorldLinks
from footlight.world import current_world

T = TypeVar("T")
Upgrade = Callable[[Any, int], Any]

ENDING = ".save"


class _AssetLinks(WorldLinks):
    def encode(self, target: Any) -> Any:
        if not (isinstance(target, Asset) and target.reference()):
            raise TypeError(f"Only assets with a file outlast a game, not {target!r:.80}.")
        return super().encode(target)


class _SaveGame:
    """Save files, each under a name of yours. Loading one runs no code of the file's choosing."""

    __slots__ = ()

    def save(self, slot: str, data: Any, *, version: int = 1) -> None:
        """Write a dataclass, or plain numbers, text, lists and dictionaries, whole or not at all.

        A dataclass can hold all that a script's field can, but for objects of the scene.
        """
        store, name = _store(), _file_name(slot)
        kind = _kind_of(type(data) if dataclasses.is_dataclass(data) else None)
        try:
            encoded = kind.encode(data, _AssetLinks(current_world()))
        except (TypeError, ValueError, RecursionError) as error:
            reason = "It contains itself." if isinstance(error, RecursionError) else error
            raise FootlightError(f"The game {slot!r} cannot be saved. {reason}") from None
        store.write(name, encoded, version=fields.IntKind().coerce(version))

    @overload
    def load(
        self, slot: str, kind: None = None, *, version: int = 1, upgrade: Upgrade | None = None
    ) -> Any: ...
    @overload
    def load(
        self, slot: str, kind: type[T], *, version: int = 1, upgrade: Upgrade | None = None
    ) -> T | None: ...
    def load(
        self, slot: str, kind: Any = None, *, version: int = 1, upgrade: Upgrade | None = None
    ) -> Any:
        """What was saved, as the dataclass `kind` or as plain data. None if there is no such file.

        For a file of an older `version`, `upgrade(data, its_version)` is called once for each
        version in between, and returns the plain data of the next. A newer one is refused.
        """
        store, name = _store(), _file_name(slot)
        if not store.exists(name):
            return None
        content, shown = store.read(name), store.shown(name)
        data, found = content["data"], content.get("version", 1)
        if type(found) is not int or not 0 <= found <= version:
            reason = f"It was saved as version {found!r:.20}, and this game reads up to {version}."
            raise FootlightError(reason, shown)
        if upgrade is not None:
            for older in range(found, version):
                data = upgrade(data, older)
        try:
            return _kind_of(kind).decode(data, _AssetLinks(current_world()))
        except (TypeError, ValueError) as error:
            raise FootlightError(f"The saved game does not fit. {error}", shown) from None

    def exists(self, slot: str) -> bool:
        """Whether there is a save file of this name."""
        return _store().exists(_file_name(slot))

    def delete(self, slot: str) -> None:
        """Remove a save file, if there is one."""
        _store().delete(_file_name(slot))

    def slots(self) -> list[str]:
        """The names of the save files, sorted."""
        return [name.removesuffix(ENDING) for name in _store().names() if name.endswith(ENDING)]


SaveGame = _SaveGame()


def _store() -> SaveStore:
    return current_world().service(SaveStore)


def _file_name(slot: str) -> str:
    if not (isinstance(slot, str) and 0 < len(slot) <= LONGEST_NAME) or UNSAFE_NAME.search(slot):
        raise FootlightError(
            f"{slot!r:.80} cannot name a saved game. Use up to {LONGEST_NAME} characters that "
            "every system allows in a file's name."
        )
    return slot + ENDING


def _kind_of(cls: type | None) -> fields.Kind:
    if cls is None:
        return fields.AnyKind()
    if not dataclasses.is_dataclass(cls):
        raise TypeError(f"A saved game is loaded as a dataclass, not as {cls!r:.80}.")
    kind = fields.DataclassKind(cls)
    _refuse_lossy(kind, set())
    return kind


def _refuse_lossy(kind: object, seen: set[type]) -> None:
    """A scene leaves out the fields that files cannot hold. A saved game must lose nothing."""
    if isinstance(kind, fields.DataclassKind):
        if kind.cls in seen:
            return
        seen.add(kind.cls)
        for name, field in fields.schema(kind.cls).all.items():
            if isinstance(field.kind, fields.UnsupportedKind) and not name.startswith("_"):
                raise FootlightError(
                    f"{kind.cls.__name__}.{name} cannot be saved: {field.kind.reason}."
                )
            _refuse_lossy(field.kind, seen)
    elif isinstance(kind, fields.Kind | list):
        for part in kind if isinstance(kind, list) else vars(kind).values():
            _refuse_lossy(part, seen)
