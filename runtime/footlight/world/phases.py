"""The parts of a frame. `Game.tick` gives their order."""

import enum


class Phase(enum.StrEnum):
    """A point in the frame at which features can work. The value names it in the profiler."""

    INPUT = "Input"
    LOAD = "Load scenes"
    START = "Start"
    DESTROY = "Destroy"
    FIXED_UPDATE = "Fixed update"
    PHYSICS = "Physics"
    AFTER_FIXED_UPDATE = "After fixed update"
    INTERPOLATE = "Interpolate"
    UPDATE = "Update"
    COROUTINES = "Coroutines"
    ANIMATION = "Animation"
    LATE_UPDATE = "Late update"
    EFFECTS = "Particles and trails"
    UI = "UI"
    END_OF_FRAME = "End of frame"
    QUIT = "Quit"
