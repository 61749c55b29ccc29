"""Running a game until it ends, in a window or with none."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from footlight.render import Backend, ScreenSize

if TYPE_CHECKING:
    from footlight.game import Game

DEFAULT_RATE = 60.0


class Pacer:
    """Spaces frames evenly by sleeping. After a late frame it does not hurry to catch up."""

    def __init__(
        self,
        clock: Callable[[], float] = time.perf_counter,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._clock, self._sleep = clock, sleep
        self._last: float | None = None

    def wait(self, rate: float) -> float:
        """Sleep until the next frame is due, and return the seconds since the last one was.

        Frames that are on time are exactly `1 / rate` apart, so that the jitter of waking does not
        reach the game's motion.
        """
        now, period = self._clock(), 1 / rate
        last = now - period if self._last is None else self._last
        self._last = max(now, last + period)
        if self._last > now:
            self._sleep(self._last - now)
        return self._last - last


def play(
    game: Game,
    frames: int | None = None,
    screenshot: str | PathLike[str] | None = None,
    headless: bool = False,
) -> None:
    """Run a game until it quits, its window is closed, or `frames` frames have passed.

    `screenshot` names an image file for the last picture. A `headless` game opens no window and
    takes steps of 1/60 s, as fast as it can if `frames` is given.
    """
    if screenshot is not None:
        from footlight.player.picture import Picture, image_format

        image_format(Path(screenshot))  # Refuse a bad name before the run, not after.
    (_play_headless if headless else _play_in_window)(game, frames)
    if screenshot is not None:
        picture, size = Picture(), game.world.service(ScreenSize)
        game.world.service(Backend).draw(picture.resize(size.width, size.height))
        picture.save(Path(screenshot))


def _play_headless(game: Game, frames: int | None) -> None:
    pacer = Pacer()
    for _ in itertools.islice(itertools.count(), frames):
        if game.quit_requested:
            return
        if frames is None:
            pacer.wait(DEFAULT_RATE)
        game.tick(1 / DEFAULT_RATE)


def _play_in_window(game: Game, frames: int | None) -> None:
    from footlight.player.window import open_window

    assets, pacer = game.world.assets, Pacer()
    if not assets.read_only:  # A built game's files stay as they are.
        assets.watch()
    with open_window(game) as window:
        for _ in itertools.islice(itertools.count(), frames):
            if game.quit_requested or window.closed:
                return
            assets.poll()
            window.frame(pacer.wait(window.refresh_rate))
