"""Running a project's scripts inside the editor without putting the editor at their mercy."""

from __future__ import annotations

import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from footlight.scripting.library import import_listeners
from footlight_editor.model.context import Context
from footlight_editor.model.preferences import TRUSTED
from footlight_editor.model.registry import Action, Registry, Service
from footlight_editor.model.scripting.crash_note import CrashNote
from footlight_editor.model.scripting.printing import ScriptStream
from footlight_editor.model.scripting.watchdog import Watchdog, script_folders
from footlight_editor.model.timers import every

RUN, WITHOUT = "Trust and Run Scripts", "Open without Scripts"
TURN_ON = "Turn Scripts On"

_MOST_TRUSTED = 1000


def register(registry: Registry) -> None:
    registry.add(
        Action(
            "scripts.turn_on",
            TURN_ON,
            lambda context: context.service(ScriptGuard).turn_on(),
            menu="Play",
            group=70,
            when=lambda context: context.service(ScriptGuard).why_off,
        ),
        Service(ScriptGuard),
    )


def may_run_scripts(context: Context, root: Path) -> bool | None:
    """Ask, once, whether a project's scripts may run. None means not to open it at all."""
    if root in context.preferences.paths(TRUSTED):
        return True
    text = (
        f"{root} is new to this editor. Its scripts are programs, and run as soon as it opens. "
        "Do you trust whoever wrote them?"
    )
    answer = context.ask.choose("trust", text, [WITHOUT, RUN])
    return None if answer is None else answer == RUN


class ScriptGuard(QObject):
    """Breaks into stuck scripts, catches what they print, and notes who was loading in a crash."""

    switched = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self.why_off: str | None = None
        """Why scripts do not run, if they do not."""
        self.also_watched: Callable[[str], bool] | None = None
        """Says which further files count as scripts for now."""
        self.component_files: frozenset[str] = frozenset()
        """Those that define plugins' components, which count as scripts wherever they are."""
        self.plugin_paths: tuple[str, ...] = ()
        """The plugins' files and folders. What they print goes to the Console."""
        self._folders = script_folders(context.root)
        self._note = CrashNote(context.root, "loading")
        self._scene: Path | None = None
        self._watchdog = Watchdog(self._is_script)
        self._pulse_timer = every(self, self._watchdog.pulse_ms, self._watchdog.pulse)
        self._streams = (
            ScriptStream("stdout", "info", context.log, self._is_users),
            ScriptStream("stderr", "warning", context.log, self._is_users),
        )
        self._catch_prints()
        self._thread_hook, threading.excepthook = threading.excepthook, self._report_thread
        import_listeners.append(self._note_loading)
        context.play.starting.connect(self._catch_prints)
        context.play.frame_finished.connect(self._end_frame)

    def begin(self, trusted: bool, alone: bool) -> None:
        """Turn scripts on at opening, unless they are not trusted or one ended the last run."""
        if culprit := self._note.take(alone):
            self.why_off = f"Scripts are off: the editor last ended while loading {culprit}."
            advice = "Mend that file, then choose Play > Turn Scripts On."
            self._context.log.error(f"{self.why_off} {advice}", culprit)
        elif not trusted:
            self.why_off = "Scripts are off in this project."
        else:
            self.turn_on()
        self.switched.emit()

    def turn_on(self) -> None:
        """Trust the project, and load its scripts."""
        self.why_off = None
        self._context.preferences.add_path(TRUSTED, self._context.root, _MOST_TRUSTED)
        self.switched.emit()
        self._context.document.run_scripts()

    def allow_scripts(self) -> bool:
        """Whether scripts are on, after asking to turn them on if they were not."""
        text = f"{self.why_off} Playing runs them."
        if self.why_off and self._context.ask.choose("turn_on", text, [TURN_ON]):
            self._context.call("scripts.turn_on")
        return self.why_off is None

    @contextmanager
    def loading(self, scene: Path) -> Iterator[None]:
        """Blame a scene if the editor ends in this block, outside any script's import."""
        self._scene = scene
        self._note_loading(None)
        try:
            yield
        finally:
            self._scene = None
            self._note_loading(None)

    def close(self) -> None:
        import_listeners.remove(self._note_loading)
        if threading.excepthook == self._report_thread:
            threading.excepthook = self._thread_hook
        self._pulse_timer.stop()
        self._watchdog.close()
        for stream in self._streams:
            stream.remove()

    def _note_loading(self, script: Path | None) -> None:
        culprit = script if script and self._is_script(str(script)) else self._scene
        self._note.write(self._context.log.shown(str(culprit)) if culprit else None)

    def _report_thread(self, failure: threading.ExceptHookArgs) -> None:
        frames = traceback.walk_tb(failure.exc_traceback)
        if failure.exc_value and any(self._is_script(f.f_code.co_filename) for f, _ in frames):
            self._context.log.exception(failure.exc_value, "a thread")
        else:
            self._thread_hook(failure)

    def _is_script(self, filename: str) -> bool:
        also = self.also_watched
        known = filename.startswith(self._folders) or filename in self.component_files
        return known or bool(also and also(filename))

    def _is_users(self, filename: str) -> bool:
        return self._is_script(filename) or filename.startswith(self.plugin_paths)

    def _catch_prints(self) -> None:
        for stream in self._streams:
            stream.install()

    def _end_frame(self) -> None:
        self._watchdog.pulse()
        for stream in self._streams:
            stream.end_line()
