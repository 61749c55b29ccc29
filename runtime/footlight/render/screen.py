"""The size of the picture that a world's cameras fill."""

from footlight.world import World


class ScreenSize:
    """One world's service: the game's width and height in pixels, which its window sets."""

    def __init__(self, world: World) -> None:
        window = world.project.settings.window
        self.width, self.height = window.width, window.height
        #: Its pixels to an inch, or 0 where that is unknown.
        self.dpi = 0.0
        #: Whether the game's own window is to fill the screen.
        self.full_screen = window.full_screen
