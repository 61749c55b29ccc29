"""UI that a file holds but does not show."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from footlight.errors import FootlightError, suggestion
from footlight.ui.analysis.explaining import object_path
from footlight.ui.canvas import Canvas, CanvasGroup
from footlight.ui.graphic import Graphic
from footlight.world import Component, GameObject, World


def activate(world: World, name: str) -> None:
    """Show the objects of a name, or whose paths end so, and those above them."""
    every = [world.object(e) for top in world.roots() for e in world.entities.subtree(top._entity)]
    named = (each for each in every if name.endswith(each.name))
    found = [each for each in named if f"/{object_path(each)}".endswith(f"/{name}")]
    if not found:
        hint = suggestion(name, list(hidden_objects(world)))
        raise FootlightError(f"No object is called {name!r}.{hint}")
    for owner in (world.object(e) for each in found for e in world.entities.ancestry(each._entity)):
        reveal(owner)


def reveal(owner: GameObject) -> bool:
    """Undo whatever an object does to hide itself, and say whether it did."""
    veils, was_active = _veils(owner), owner.active_self
    owner.set_active(True)
    for component, field, value in veils:
        setattr(component, field, value)
    return bool(veils) or not was_active


def _veils(owner: GameObject) -> list[tuple[Component, str, Any]]:
    """What hides an active object and all below it, with the values that would show it."""
    group, canvas = owner.get_component(CanvasGroup), owner.get_component(Canvas)
    veils: list[tuple[Component, str, Any]] = []
    if group and group.enabled and group.alpha <= 0:
        veils.append((group, "alpha", 1))
    if canvas and not canvas.enabled:
        veils.append((canvas, "enabled", True))
    if not all(scale := owner.transform.local_scale):
        veils.append((owner.transform, "local_scale", (scale.x or 1, scale.y or 1)))
    return veils


def hidden_objects(world: World) -> Iterator[str]:
    """The names of the topmost objects that hide something to draw."""
    waiting = world.roots()[::-1]
    while waiting:
        owner = waiting.pop()
        if owner.active_self and not _veils(owner):
            waiting += owner.children[::-1]
        elif owner.get_component_in_children(Graphic, True):
            yield owner.name
