"""The programs that a build runs, so that none of them outlives it."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

_LINES_SHOWN = 12
PYTHON = (sys.executable, "-P", "-X", "utf8")


class Child:
    """A running program whose output goes to a file. `close` ends it."""

    def __init__(
        self, command: Sequence[str | Path], log: Path, environment: Mapping[str, str] | None = None
    ) -> None:
        self._log = log
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                cwd=log.parent,
                env=environment,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )

    @property
    def status(self) -> int | None:
        """None while it runs."""
        return self._process.poll()

    @property
    def output(self) -> str:
        return self._log.read_text("utf-8", "replace")

    @property
    def last_words(self) -> str:
        return last_lines(self.output)

    def close(self) -> None:
        if self.status is None:
            kill_tree(self._process.pid)
            self._process.wait()


def last_lines(output: str) -> str:
    return "\n".join(output.strip().splitlines()[-_LINES_SHOWN:])


def kill_tree(pid: int) -> None:
    """End a process and all that it has started."""
    with suppress(psutil.Error):
        top = psutil.Process(pid)
        for process in [top, *top.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()


def python_environment() -> dict[str, str]:
    """For a Python that finds the modules that this one does, with none of numba's settings."""
    kept = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")}
    if paths := kept.get("PYTHONPATH"):
        kept["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
    if folder := kept.get("FOOTLIGHT_KERNEL_CACHE"):
        kept["FOOTLIGHT_KERNEL_CACHE"] = os.path.abspath(folder)
    return kept | {"FOOTLIGHT_AUDIO": "none", "FOOTLIGHT_GAMEPADS": "0"}
