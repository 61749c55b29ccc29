"""Where the keyboard can take the selection."""

from footlight.ui.component import UIComponent, ui_system
from footlight.ui.events.data import PointerEventData, handler_of, send
from footlight.world import GameObject, World


def reachable(world: World) -> list[GameObject]:
    """The objects of the controls that the keyboard can go to, in hierarchy order."""
    ui = ui_system(world)
    ui.update()
    tops = [state.entity for state in ui.canvases if not state.parent]
    found = []
    for entity in (each for root in tops for each in world.entities.subtree(root)):
        owner, state = world.entities.objects[entity], ui.state_of(entity)
        components = owner._components if owner and state and state.visible else ()
        if any(isinstance(each, UIComponent) and each._takes_keyboard() for each in components):
            found.append(world.object(entity))
    return found


def next_after(world: World, selected: GameObject | None, step: int) -> GameObject | None:
    """Where Tab goes or, with a step of -1, Shift+Tab."""
    owners = reachable(world)
    place = owners.index(selected) + step if selected in owners else min(step, 0)
    return owners[place % len(owners)] if owners else None


def reveal(owner: GameObject) -> None:
    """Have the scroll view that an object lies in show it."""
    send(handler_of(owner.parent, "on_reveal"), "on_reveal", PointerEventData(pointer_enter=owner))
