"""Questions about all the UI of a world. With no world given, they are about the running one."""

from footlight.ui.canvas import Canvas
from footlight.ui.changes import Rebatch
from footlight.ui.component import ui_system
from footlight.world import World, current_world


def force_update_canvases(world: World | None = None) -> None:
    """Lay out and batch now what would wait for the end of the frame."""
    world = world or current_world()
    if Canvas in world.tables:
        ui_system(world).update()


def canvases(world: World | None = None) -> list[Canvas]:
    """The canvases of active objects, each before those nested in it."""
    world = world or current_world()
    force_update_canvases(world)
    states = ui_system(world).canvases if Canvas in world.tables else []
    return [state.canvas for state in states if isinstance(state.canvas, Canvas)]


def rebatches(world: World | None = None) -> list[Rebatch]:
    """The latest rebatches, oldest first, each with the changes that caused it."""
    world = world or current_world()
    return list(ui_system(world).history) if Canvas in world.tables else []
