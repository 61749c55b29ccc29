"""Making particle systems, trails and lines, and previewing the selected ones while editing."""

from __future__ import annotations

from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from footlight.particles import Burst, Gradient, LineRenderer, ParticleSystem, TrailRenderer
from footlight.particles.effect import Runner
from footlight.particles.particle_system import Emitters
from footlight.particles.trail_renderer import Trails
from footlight.world import GameObject, World
from footlight.world.bulk import with_descendants
from footlight_editor.model.context import Context
from footlight_editor.model.objects.object_actions import create
from footlight_editor.model.registry import Action, Registry, switch
from footlight_editor.model.timers import later

PREVIEW = "effects.preview"
MOST_PREVIEWED = 200

_FRAME_MS = 16
_LONGEST_STEP = 0.1
_REST_SECONDS = 0.4  # Between the end of an effect and its next showing.


def register(registry: Registry) -> None:
    effect = partial(Action, menu="GameObject/Effects", group=20)
    registry.add(
        effect(
            "object.create_particles", "Particle System", _maker(ParticleSystem), icon="creation"
        ),
        effect("object.create_explosion", "Explosion", _explosion, icon="flare"),
        effect("object.create_trail", "Trail", _maker(TrailRenderer), icon="weather-windy"),
        effect("object.create_line", "Line", _maker(LineRenderer), icon="vector-polyline"),
        switch(PREVIEW, "Preview the Selected Effects", default=True, icon="creation"),
        Action(
            "effects.restart",
            "Restart the Preview of Effects",
            lambda context: context.service(EffectPreview).restart(),
            icon="restart",
            when=lambda context: context.service(EffectPreview).running,
        ),
    )


def _maker(kind: type) -> Any:
    name = "Particles" if kind is ParticleSystem else kind.__name__.removesuffix("Renderer")

    def make(context: Context, **place: Any) -> GameObject:
        return create(context, name, dress=lambda edit, new: edit.add_component(new, kind), **place)

    return make


def _explosion(context: Context, **place: Any) -> GameObject:
    """One burst that removes itself, ready to be a prefab."""

    def dress(edit: Any, made: GameObject) -> None:
        edit.add_component(
            made,
            ParticleSystem,
            loop=False,
            duration=0.1,
            rate_over_time=0,
            bursts=[Burst(time=0, count=60)],
            shape="circle",
            start_speed=7,
            speed_variation=0.9,
            start_lifetime=0.6,
            start_size=0.25,
            drag=3,
            stretch=0.04,
            blend="additive",
            color_over_lifetime=Gradient(["#ffe080", "#ff6010", "#ff300000"]),
            stop_action="release",
        )

    return create(context, "Explosion", dress=dress, **place)


class EffectPreview(QObject):
    """Runs the effects on and below the selected objects, while a view watches.

    What they make is kept outside the components, so the scene does not change.
    """

    advanced = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._watched = False
        self._world: World | None = None
        self._shown: dict[Runner, set[int]] = {}
        self._last = self._rested = 0.0
        self._timer = later(self, _FRAME_MS, self._tick)
        document = context.document
        for signal in (document.selection.changed, document.changed, document.world_changed):
            signal.connect(self._follow)
        context.action_ran.connect(self._follow)
        context.kernels.became_ready.connect(self._follow)

    @property
    def running(self) -> bool:
        return bool(self._shown)

    @property
    def particle_count(self) -> int:
        return sum(system.particle_count for system in self._systems())

    def watch(self, watched: bool) -> None:
        """Say whether a view is showing the scene."""
        self._watched = watched
        self._follow()

    def restart(self) -> None:
        """Show the effects from their beginning."""
        self._rested = 0.0
        for runner, entities in self._shown.items():
            for entity in entities:
                runner.runs.close(entity)
                runner.start(entity)

    def advance(self, seconds: float) -> None:
        """Move the effects on. When all have finished they begin again, after a rest."""
        for runner in self._shown:
            runner.advance(seconds, seconds)
        if (systems := self._systems()) and not any(each.is_playing for each in systems):
            self._rested += seconds
            if self._rested >= _REST_SECONDS:
                self.restart()
        self.advanced.emit()

    def close(self) -> None:
        self._timer.stop()

    def _systems(self) -> list[Any]:
        world = self._world
        if world is None or world.closed or not (table := world.tables.get(ParticleSystem)):
            return []
        entities = self._shown.get(world.service(Emitters), ())
        return [
            world.object(each).get_component(ParticleSystem) for each in entities if each in table
        ]

    def _wanted(self) -> dict[Runner, set[int]]:
        context, document = self._context, self._context.document
        world, wanted = document.world, {}
        compiled = context.kernels.ready and not context.kernels.catching_up
        able = self._watched and compiled and not world.playing
        if not (able and context.preferences.get(PREVIEW, True)):
            return {}
        for kind, runner in ((ParticleSystem, Emitters), (TrailRenderer, Trails)):
            if (table := world.tables.get(kind)) and document.selection:
                chosen = with_descendants(world.entities, document.selection.rows)
                owners = table.arrays.entity[: table.count]
                owners = owners[
                    np.flatnonzero(chosen[owners] & world.entities.arrays.active[owners])
                ]
                if len(owners):
                    wanted[world.service(runner)] = set(owners[:MOST_PREVIEWED].tolist())
        return wanted

    def _follow(self, *_: object) -> None:
        before, self._shown = self._shown, self._wanted()
        self._world = self._context.document.world if self._shown else None
        for runner, entities in before.items():
            for entity in entities - self._shown.get(runner, set()):
                runner.runs.close(entity)
        for runner, entities in self._shown.items():
            for entity in entities:
                if not runner.runs.slot(entity):
                    runner.start(entity)
        if not self._shown:
            self._timer.stop()
        elif not self._timer.isActive():
            self._last = perf_counter()
            self._timer.start()
        if before != self._shown:
            self.advanced.emit()

    def _tick(self) -> None:
        last, self._last = self._last, perf_counter()
        self._timer.start()
        self.advance(min(self._last - last, _LONGEST_STEP))
