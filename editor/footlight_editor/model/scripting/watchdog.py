"""Breaking into a script that never returns, so that it cannot freeze the editor.

The event loop gives a pulse. While there is none, a thread signals the main one, whose handler
looks at its own stack: no frame crosses threads, and scripts pay nothing for being watched.
"""

from __future__ import annotations

import _thread
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from footlight.jobs import interrupts

__tracebackhide__ = True  # The traceback of a break ends at the script's line.

PATIENCE = 4.0
"""Seconds that a script may hold the editor."""
_LOOKS = 10
# Importing a big library, or compiling, is slow and no hang.
_LOOKS_WHILE_LOADING = 15 * _LOOKS
_LOADERS = ("numba", "llvmlite", "importlib", "_frozen_importlib", "footlight.jobs")
_DEBUGGERS = ("bdb", "pdb", "pydevd", "_pydevd", "debugpy")

if sys.platform == "win32":
    _SIGNAL = signal.SIGBREAK
else:
    _SIGNAL = signal.SIGUSR2


def script_folders(root: Path) -> tuple[str, ...]:
    """How the file names of a project's own code begin."""
    return tuple(os.path.join(root, name, "") for name in ("assets", "plugins"))


class ScriptStuck(BaseException):
    """Raised inside a stuck script. It is no Exception, so that `except Exception` lets it by."""

    __module__ = "builtins"  # So that the console shows the bare name.


class Watchdog:
    """`is_script` says whether a source file's code may be broken into.

    Call `pulse` every `pulse_ms` while all is well. With no pulse, every script is being timed.
    """

    def __init__(self, is_script: Callable[[str], bool]) -> None:
        self.pulse_ms = int(250 * PATIENCE / _LOOKS)
        self._is_script = is_script
        self._pulsed = True
        self._caller: FrameType | None = None
        self._looks = 0
        self._closing = threading.Event()
        _handlers.add(self._look)
        self._thread = threading.Thread(target=self._watch, name="footlight: watchdog", daemon=True)
        self._thread.start()

    def pulse(self) -> None:
        """Say that the main thread is going round."""
        self._pulsed = True
        self._caller = None

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        _handlers.remove(self._look)
        self._caller = None

    def _watch(self) -> None:
        while not self._closing.wait(PATIENCE / _LOOKS):
            if not self._pulsed:
                _signal_main_thread()
                interrupts.interrupt()
            self._pulsed = False

    def _look(self, frame: FrameType | None) -> None:
        stack = list(_outwards(frame))
        scripts = [each for each in stack if self._is_script(each.f_code.co_filename)]
        if not scripts or _any_from(_DEBUGGERS, stack[: stack.index(scripts[-1])]):
            self._caller = None
            return
        # The engine's frame, not the script's: a coroutine keeps its own from turn to turn.
        caller = scripts[-1].f_back
        self._looks = self._looks + 1 if caller is self._caller else 1
        self._caller = caller
        inner = stack[: stack.index(scripts[0])]
        loading = _any_from(_LOADERS, inner) and not interrupts.is_in_a_loop(stack[0])
        limit = _LOOKS_WHILE_LOADING if loading else _LOOKS
        if self._looks > limit and sys.gettrace() is None:
            _raise_at_next_line(scripts)
        if self._looks >= limit:
            raise _stuck()


class _Handlers:
    """The process has one handler for the signal, however many editors are open."""

    def __init__(self) -> None:
        self._looks: list[Callable[[FrameType | None], None]] = []
        self._before: Any = None

    def add(self, look: Callable[[FrameType | None], None]) -> None:
        if not self._looks:
            self._before = signal.signal(_SIGNAL, self._handle)
        self._looks.append(look)

    def remove(self, look: Callable[[FrameType | None], None]) -> None:
        self._looks.remove(look)
        if not self._looks:
            signal.signal(_SIGNAL, self._before)

    def _handle(self, _: int, frame: FrameType | None) -> None:
        for look in self._looks:
            look(frame)


_handlers = _Handlers()


def _signal_main_thread() -> None:
    if sys.platform == "win32":
        _thread.interrupt_main(_SIGNAL)
    else:
        # A real signal also wakes a script that sleeps or waits for a lock.
        signal.pthread_kill(threading.main_thread().ident or 0, _SIGNAL)


def _stuck() -> ScriptStuck:
    return ScriptStuck(
        f"The script ran for {PATIENCE:g} seconds without returning, and was stopped here. "
        "End the loop, or spread the work over frames with a coroutine."
    )


def _raise_at_next_line(scripts: list[FrameType]) -> None:
    """A bare `except:` swallowed the last break. Raise again inside that handler, to get out."""

    def trace(frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            raise _stuck()  # Python turns tracing off when a trace function raises.
        if event == "return" and frame is scripts[-1]:
            sys.settrace(None)
        return trace

    for frame in scripts:
        frame.f_trace = trace
    sys.settrace(lambda *_: None)


def _outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def _any_from(packages: tuple[str, ...], frames: list[FrameType]) -> bool:
    return any(str(frame.f_globals.get("__name__")).startswith(packages) for frame in frames)
