"""`fl.Application`, `fl.Screen` and `fl.Debug`: the running game as a whole."""

from footlight.maths import ColorLike, Vec2Like, to_vec2
from footlight.places import calling_line
from footlight.render import ScreenSize
from footlight.render.gizmos import WHITE, DebugLines
from footlight.world import current_world, running_world


class _Application:
    """The running game."""

    __slots__ = ()

    @property
    def is_playing(self) -> bool:
        """False while the editor is only editing."""
        world = running_world()
        return world is not None and world.playing

    def quit(self) -> None:
        """End the game after this frame. In the editor, stop playing."""
        current_world().quit_requested = True


class _Screen:
    """The size of the game's picture, in pixels."""

    __slots__ = ()

    @property
    def width(self) -> int:
        """In pixels."""
        return current_world().service(ScreenSize).width

    @property
    def height(self) -> int:
        """In pixels."""
        return current_world().service(ScreenSize).height

    @property
    def full_screen(self) -> bool:
        """Whether the game's own window fills the screen. The editor's Game view ignores it."""
        return current_world().service(ScreenSize).full_screen

    @full_screen.setter
    def full_screen(self, full_screen: bool) -> None:
        current_world().service(ScreenSize).full_screen = bool(full_screen)


class _Debug:
    """Console messages that link to the line that sent them, and lines for the Scene view."""

    __slots__ = ()

    def log(self, message: object) -> None:
        """Show a message in the console."""
        current_world().log.info(str(message), *calling_line())

    def log_warning(self, message: object) -> None:
        """Show a warning in the console."""
        current_world().log.warning(str(message), *calling_line())

    def log_error(self, message: object) -> None:
        """Also counts among `game.errors`."""
        current_world().log.error(str(message), *calling_line())

    def draw_line(
        self, start: Vec2Like, end: Vec2Like, color: ColorLike = WHITE, duration: float = 0.0
    ) -> None:
        """Show a line in the Scene view for one frame, or for some scaled seconds."""
        current_world().service(DebugLines).add(start, end, color, duration)

    def draw_ray(
        self, start: Vec2Like, direction: Vec2Like, color: ColorLike = WHITE, duration: float = 0.0
    ) -> None:
        """As `draw_line`, from a point and as long as `direction`."""
        self.draw_line(start, to_vec2(start) + direction, color, duration)


Application = _Application()
Screen = _Screen()
Debug = _Debug()
