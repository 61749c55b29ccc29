"""One world's switch between compiled and interpreted, and its compilations."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from footlight.world import World, current_world

if TYPE_CHECKING:
    from footlight.compiler.cache import Build

Status = Literal["compiled", "compiling", "interpreted"]

#: Each process holds a copy of numba.
_MOST_PROCESSES = 2


class Workshop:
    """A world's service."""

    def __init__(self, world: World) -> None:
        self.enabled = True
        #: How each loop's latest pass ran, by its class or system and its title.
        self.statuses: dict[tuple[object, str], Status] = {}
        self._builds: list[Build] = []

    def start(self, build: Build) -> bool:
        """Begin to compile, unless too many processes are at work."""
        self._builds = [each for each in self._builds if each.busy]
        if len(self._builds) >= _MOST_PROCESSES:
            return False
        self._builds.append(build)
        build.start()
        return True

    def forget(self, cls: type) -> None:
        """A class has been reloaded, and may have other callbacks."""
        self.statuses = {key: each for key, each in self.statuses.items() if key[0] is not cls}

    def close(self) -> None:
        for build in self._builds:
            build.stop()


class _Compiler:
    """The running game's compiler."""

    __slots__ = ()

    @property
    def enabled(self) -> bool:
        """Set it to False to run compiled classes and systems interpreted, as for a debugger."""
        return current_world().service(Workshop).enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        current_world().service(Workshop).enabled = bool(enabled)

    def status(self, code: object) -> Status:
        """How a class or a system ran last: the slowest way, if its callbacks differ."""
        statuses = current_world().service(Workshop).statuses
        found = {status for (owner, _), status in statuses.items() if owner is code}
        slowest: tuple[Status, ...] = ("interpreted", "compiling", "compiled")
        return next((status for status in slowest if status in found), "interpreted")


Compiler = _Compiler()
