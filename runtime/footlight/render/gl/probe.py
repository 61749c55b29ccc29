"""Finding an OpenGL driver. A bad one can end the process that asks, so a child process asks.

Run as a script, it prints a line of JSON for each way to a context. It imports nothing of ours.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render")
_MOST_DEVICES = 4
_PATIENCE_SECONDS = 10


class Driver(NamedTuple):
    """`settings` are moderngl's. With no `settings` there is no driver, and `name` says why."""

    name: str
    settings: dict[str, Any] | None = None

    @property
    def is_hardware(self) -> bool:
        return self.settings is not None and not any(w in self.name.lower() for w in _SOFTWARE)

    def open(self) -> Any:
        """A new context that belongs to no window."""
        import moderngl

        return moderngl.create_context(330, standalone=True, **self.settings or {})


def find_driver() -> Driver:
    """The best driver that there is: a hardware one, else a software one."""
    # A built game has no interpreter to start.
    found = list(_try_each()) if getattr(sys, "frozen", False) else _ask_child()
    return max(found, key=lambda driver: (driver.is_hardware, driver.settings is not None))


def _ask_child() -> list[Driver]:
    command = [sys.executable, "-P", __file__]
    try:
        child = subprocess.run(command, input=b"", capture_output=True, timeout=_PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        return [Driver("the driver did not answer")]
    except OSError as error:
        return [Driver(str(error))]
    lines = [line for line in child.stdout.splitlines() if line.startswith(b'["')]
    return [Driver(*json.loads(line)) for line in lines] or [Driver("the driver crashed")]


def _try_each() -> Iterator[Driver]:
    ways: list[dict[str, Any]] = [{}]
    if sys.platform == "linux":
        devices = [{"backend": "egl", "device_index": index} for index in range(_MOST_DEVICES)]
        ways = devices + (ways if os.environ.get("DISPLAY") else [])
    for settings in ways:
        try:
            # Releasing alone leaves an EGL context current, and then asking GLX ends the process.
            with Driver("", settings).open() as context:
                driver = Driver(context.info["GL_RENDERER"], settings)
            context.release()
        except Exception as error:  # moderngl raises the base class itself.
            driver = Driver(str(error))
        yield driver
        if driver.is_hardware:
            return


if __name__ == "__main__":
    for each in _try_each():
        print(json.dumps(each), flush=True)
