"""Running coroutines whose bodies a reload has left behind."""

from __future__ import annotations

from types import CodeType
from typing import Any

from footlight.scripting import Scheduler
from footlight.world import World


class StaleCoroutines:
    """A generator cannot take new code part-way, so these go on with the old until restarted."""

    def __init__(self, world: World) -> None:
        self._world = world
        #: The replaced code that is still running, by `id`.
        self._code: dict[int, CodeType] = {}

    def running(self) -> list[Any]:
        if not self._code:
            return []
        every = self._world.service(Scheduler).coroutines()
        return [each for each in every if self._stale_code(each)]

    def note(self, outdated: list[CodeType]) -> None:
        """Name, in the console, the coroutines that are running code that was just replaced."""
        fresh = {id(code) for code in outdated}
        self._code |= {id(code): code for code in outdated}
        in_use = [code for each in self.running() for code in self._stale_code(each)]
        self._code = {id(code): code for code in in_use}
        for code in (code for key, code in self._code.items() if key in fresh):
            self._world.log.warning(
                f"{code.co_qualname} has changed, and its running coroutines keep the old code "
                "until they are restarted.",
                code.co_filename,
                code.co_firstlineno,
            )

    def restart(self) -> None:
        """Run them again from the top, with their original arguments."""
        stale, self._code = self.running(), {}
        left = self._world.service(Scheduler).restart(stale)
        for name in dict.fromkeys(each.name for each in left):
            self._world.log.warning(
                f"{name} cannot be restarted: it is gone or takes other arguments."
            )

    def _stale_code(self, coroutine: Any) -> list[CodeType]:
        return [each.gi_code for each in coroutine.generators if id(each.gi_code) in self._code]
