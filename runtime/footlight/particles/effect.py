"""What a particle system and a trail share: each runs while its object is active."""

from __future__ import annotations

from typing import Any

from footlight.jobs.arrays import F64
from footlight.particles.storage import COUNT, Runs, placing_of
from footlight.world import ColumnComponent, Phase, World
from footlight.world.component import Tombstone
from footlight.world.matrices import ParentMatrices


class Runner:
    """A world's service that moves every effect of one kind."""

    def __init__(self, world: World, kind: type[Effect], runs: Runs) -> None:
        self.world, self.table, self.runs = world, world.table(kind), runs
        world.add_work(Phase.EFFECTS, self._frame)

    def start(self, entity: int) -> None:
        """Begin to run an entity's effect."""
        self.runs.open(entity)

    def advance(self, seconds: float, unscaled_seconds: float) -> None:
        """Move on by some time."""
        raise NotImplementedError

    def arguments(self) -> dict[str, Any]:
        """What all its kernels may ask for by name, besides the table's columns."""
        runs = self.runs
        own = {"states": runs.states[: runs.count], "items": runs.items, "rows": self.table.rows}
        matrices = self.world.service(ParentMatrices).refresh()
        return own | {"placing": placing_of(self.world, matrices)}

    def _frame(self) -> None:
        if self.runs:
            now = self.world.clock.now
            self.advance(now.delta_time, min(now.unscaled_delta_time, now.maximum_delta_time))


class Effect(ColumnComponent):
    """Its settings are columns. What it has made is in its runner, and goes when it sleeps."""

    _fl_lively = _fl_previewed = True

    @staticmethod
    def _fl_runner_kind() -> Any:
        """The service that runs it."""
        raise NotImplementedError

    @property
    def _runner(self) -> Any:
        return self.game_object._world.service(self._fl_runner_kind())

    @property
    def _state(self) -> F64:
        """Its row of the runner's states. Asleep, it gets zeros that nobody reads again."""
        runs = self._runner.runs
        slot = runs.slot(self._entity.__index__())
        return runs.states[slot] if slot else runs.states[0].copy()

    @property
    def _count(self) -> int:
        return int(self._state[COUNT])

    def _fl_sync(self) -> None:
        world, entity = self.game_object._world, self._entity
        if self and world.playing:
            runner = self._runner
            if not world.entities.active[entity]:
                runner.runs.close(entity)
            elif not runner.runs.slot(entity):
                runner.start(entity)

    def _fl_release(self, tombstone: Tombstone) -> None:
        self._runner.runs.close(self._entity)
        super()._fl_release(tombstone)
