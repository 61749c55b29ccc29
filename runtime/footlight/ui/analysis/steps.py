"""A change to a UI as data, so that a trial and the editor can make the very same one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from footlight.assets import Atlas, Sprite
from footlight.world import Component, GameObject


class Fixer(Protocol):
    """What makes changes."""

    def set(self, component: Component, name: str, value: Any, /) -> None: ...

    def add_component(self, owner: GameObject, kind: type[Component], /, **values: Any) -> Any: ...

    def remove_component(self, component: Component, /) -> None: ...

    def move(
        self, target: GameObject, parent: GameObject | None, before: GameObject | None, /
    ) -> None:
        """Put an object before a sibling, or last."""

    def pack(self, sprites: Sequence[Sprite], atlas: Atlas | None, /) -> None:
        """Add sprites to an atlas, or to a new one."""


class Step(Protocol):
    """One part of a fix."""

    def apply(self, fixer: Fixer) -> None: ...


@dataclass(frozen=True)
class Set:
    component: Component
    name: str
    value: Any

    def apply(self, fixer: Fixer) -> None:
        fixer.set(self.component, self.name, self.value)


@dataclass(frozen=True)
class Add:
    owner: GameObject
    kind: type[Component]
    values: Mapping[str, Any] = field(default_factory=dict)

    def apply(self, fixer: Fixer) -> None:
        fixer.add_component(self.owner, self.kind, **self.values)


@dataclass(frozen=True)
class Remove:
    component: Component

    def apply(self, fixer: Fixer) -> None:
        fixer.remove_component(self.component)


@dataclass(frozen=True)
class Move:
    target: GameObject
    before: GameObject | None

    def apply(self, fixer: Fixer) -> None:
        fixer.move(self.target, self.target.parent, self.before)


@dataclass(frozen=True)
class Pack:
    sprites: tuple[Sprite, ...]
    atlas: Atlas | None

    def apply(self, fixer: Fixer) -> None:
        fixer.pack(self.sprites, self.atlas)
