"""Playing a game in a window of its own. Qt is imported only when it is needed."""

from footlight.player.loop import play

__all__ = ["play"]
