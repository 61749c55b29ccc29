"""Which world `fl.GameObject`, `fl.Time` and the like refer to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footlight.errors import FootlightError

if TYPE_CHECKING:
    from footlight.world.world import World

#: The open worlds. The last is the current one.
worlds: list[World] = []


def current_world() -> World:
    """The current world. Raises if there is none."""
    try:
        return worlds[-1]
    except IndexError:
        raise FootlightError(
            "No game is running. Press Play, or put this inside `with fl.Game() as game:`."
        ) from None


def running_world() -> World | None:
    """The current world, or None."""
    return worlds[-1] if worlds else None
