"""Play: a second world, made from the document and driven by Qt's event loop."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, Signal

from footlight.audio import SoundSystem
from footlight.game import Game
from footlight.log import Entry
from footlight.patterns.save_store import SavePlace, player_save_folder
from footlight.scenes import SceneData
from footlight_editor.model.timers import later

if TYPE_CHECKING:
    from footlight_editor.model.context import Context

PAUSE_ON_ERROR = "play.pause_on_error"
FRAME_SECONDS = 1 / 60


class PlaySession(QObject):
    """Starts, pauses, steps and stops the game. Whatever a script does, the editor lives."""

    starting = Signal()
    """The last chance to change the scene or the scripts."""
    scene_taken = Signal()
    """Before any script of the new game has run."""
    started = Signal()
    frame_finished = Signal()
    stopping = Signal()
    """The game is still whole."""
    stopped = Signal()
    state_changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self.game: Game | None = None
        self.scene: SceneData | None = None
        """What is about to be played, during `scene_taken`. Making it again would take long."""
        self.paused = False
        self.recording = True
        """Whether a new game's profiler is on."""
        self.draw: Callable[[], None] | None = None
        """The Game view's part of each frame."""
        self.edits: list[Any] = []
        """What the user changed during the last Play, for `Document.keep`."""
        self.frame_seconds = 0.0
        """How long the game's frames take, smoothed."""
        self.real_saves = False
        """Whether games use the player's real saves. If not, theirs last as long as the editor."""
        self._saves: dict[str, str] = {}
        self._in_scripts = False
        self._stop_wanted = False
        self._erred = False
        self._last_frame = self._due = 0.0
        self._timer = later(self, 0, self._run_due_frame)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)

    @property
    def playing(self) -> bool:
        """Whether there is a game, paused or not."""
        return self.game is not None

    def start(self) -> None:
        """Play the document as it is now."""
        if self.playing or self._in_scripts:
            return
        context = self._context
        context.gathering_edits.emit()
        self.starting.emit()
        self.scene = scene = context.document.records()
        self.scene_taken.emit()
        self.scene = None
        self.edits, self._stop_wanted, self._erred = [], False, False
        context.log.listeners.append(self._note_error)
        with self._running_scripts():
            self.game = Game(
                context.project, scene=scene, log=context.log, saves=self._save_place()
            )
        if self.game is None:
            context.log.listeners.remove(self._note_error)
            self.state_changed.emit()
            return
        self.game.world.interactive = True
        self.game.profiler.enabled = self.recording
        context.document.enter_play(self.game.world)
        if context.interactive:
            context.kernels.catch_up()
        self.started.emit()
        self.set_paused(False)

    def set_paused(self, paused: bool) -> None:
        """Hold the game between two frames, or let it go on."""
        if not self.playing:
            return
        self.paused = paused
        if self.game is not None and not self.game.world.closed:
            self.game.world.service(SoundSystem).set_paused(paused)
        if paused:
            self._timer.stop()
        else:
            self._due = time.perf_counter()
            self._last_frame = self._due - FRAME_SECONDS
            self._timer.start(0)
        self.state_changed.emit()

    def step(self) -> None:
        """Pause, and run one frame."""
        self.set_paused(True)
        self._run_frame(FRAME_SECONDS)

    def stop(self) -> None:
        """Discard the game. From inside a script, that waits for the end of the frame."""
        game = self.game
        if game is None or self._in_scripts:
            self._stop_wanted = True
            return
        self._timer.stop()
        self._context.gathering_edits.emit()
        self.stopping.emit()
        self._context.log.listeners.remove(self._note_error)
        with self._running_scripts():
            game.close()
        self.game, self.paused = None, False
        self.edits = self._context.document.exit_play()
        del game
        gc.collect()
        self.state_changed.emit()
        self.stopped.emit()

    def _run_due_frame(self) -> None:
        now = time.perf_counter()
        elapsed, self._last_frame = now - self._last_frame, now
        self._due = max(self._due + FRAME_SECONDS, now)
        if not self._context.kernels.catching_up:  # The frame would hold the editor until then.
            self._run_frame(elapsed)
        if self.playing and not self.paused:
            # At least a millisecond, or a slow game would starve the editor's other timers.
            self._timer.start(max(1, round(1000 * (self._due - time.perf_counter()))))

    def _run_frame(self, elapsed: float) -> None:
        if self.game is None or self._in_scripts:
            return
        began = time.perf_counter()
        with self._running_scripts():
            self.game.tick(elapsed, self.draw)
        self.frame_seconds += 0.1 * (time.perf_counter() - began - self.frame_seconds)
        if self._stop_wanted or self.game.quit_requested:
            self.stop()
            return
        if self._erred and self._context.preferences.get(PAUSE_ON_ERROR, False):
            self.set_paused(True)
        self._erred = False
        self.frame_finished.emit()

    def _save_place(self) -> SavePlace:
        return player_save_folder(self._context.project) if self.real_saves else self._saves

    def _note_error(self, entry: Entry) -> None:
        self._erred |= entry.level == "error"

    @contextmanager
    def _running_scripts(self) -> Iterator[None]:
        """The engine handles scripts' exceptions. What gets past it ends Play."""
        self._in_scripts = True
        try:
            yield
        except SystemExit:
            self._context.log.info("A script called sys.exit, which stopped Play.")
            self._stop_wanted = True
        except BaseException as error:
            self._context.log.exception(error)
            self._stop_wanted = True
        finally:
            self._in_scripts = False
