"""A running game: a world, its features and the order of a frame."""

from __future__ import annotations

import sys
from collections.abc import Callable
from os import PathLike
from typing import Self

import numpy as np
from numpy.typing import NDArray

from footlight.assets import Project
from footlight.assets.settings import LARGEST_PICTURE
from footlight.compiler.advice import mark_compilable
from footlight.errors import FootlightError
from footlight.hot_reload import ScriptReloader
from footlight.input import InputState, Recording
from footlight.input.tapes import Recorder, Replayer, Tape
from footlight.jobs import FrameArena
from footlight.log import Entry, Log
from footlight.patterns.save_store import SavePlace, SaveStore
from footlight.plugins import load_plugins
from footlight.profiling import Collector, CollectorSettings, marker
from footlight.render import Renderer, ScreenSize, to_rgba
from footlight.render.camera import enabled_cameras
from footlight.scenes import Scene, SceneData
from footlight.scenes.director import Director
from footlight.scripting import ScriptLibrary
from footlight.world import Phase, World, running_world

#: A script that fails on every frame must not fill the memory.
MOST_ERRORS_KEPT = 10_000

_SETTLE = (Phase.START, Phase.DESTROY)


class Game:
    """A game that runs without a window, as tests and the editor need it.

    With a project it loads `scene`, a path in the project, or else the start scene. It is the
    current game from now until it is closed. With no `log` of its own, messages go to stderr.
    Preferences and saved games are kept in `saves`, a folder or a dictionary; by default they are
    in memory and end with the game. Its input is written to `record`, or comes from `replay`.
    """

    def __init__(
        self,
        project: Project | str | PathLike[str] | None = None,
        scene: str | PathLike[str] | SceneData | None = None,
        *,
        log: Log | None = None,
        saves: SavePlace | None = None,
        record: Recording | None = None,
        replay: Recording | None = None,
    ) -> None:
        self._owns_project = not isinstance(project, Project)
        if project is not None and not isinstance(project, Project):
            project = Project.open(project)
        self.world = world = World(project, log)
        self.project, self.log, self.profiler = world.project, world.log, world.profiler
        #: What scripts raised and what could not be loaded, as the console shows it.
        self.errors: list[Entry] = []
        self._prints = log is None
        self._in_frame = False
        self._unseen: Scene | None = None
        settings = self.project.settings
        collector_settings = self.project.table("collector", CollectorSettings)
        self.input = world.service(InputState)
        self._collector = Collector(self.profiler, collector_settings)
        self.log.listeners.append(self._note)
        if self._prints:
            world.assets.problem_listeners.append(self.log.exception)
        self.profiler.samplers.append(self._sample)
        self.profiler.frames.describers.append(self._describe_markers)
        world.add_work(Phase.QUIT, self._describe_markers)
        if saves is not None:
            world.service(SaveStore).use(saves)
        world.activate()
        self._tape: Tape | None = None
        if replay is not None:
            self._tape, scene = Replayer(world, replay), scene or replay.scene
        elif record is not None:
            self._tape = Recorder(world, record)
            record.scene = str(scene) if isinstance(scene, str | PathLike) else None
        try:
            self._load(scene if scene is not None else settings.start_scene)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the game: every script gets its last callbacks, and every object is destroyed."""
        if self.world.closed:
            return
        try:
            self.world.close()
        finally:
            self.profiler.frames.describers.clear()
            self._collector.close()
            self.log.listeners.remove(self._note)
            assets = self.world.assets
            assets.release_all()
            if self._prints:
                assets.problem_listeners.remove(self.log.exception)
            if self._owns_project:
                assets.close()

    @property
    def quit_requested(self) -> bool:
        """Whether a script has called `fl.Application.quit`."""
        return self.world.quit_requested

    def step(self, frames: int = 1, delta_time: float = 1 / 60) -> None:
        """Run some frames, each `delta_time` seconds long, without drawing."""
        for _ in range(frames):
            self.tick(delta_time)

    def tick(self, elapsed: float, draw: Callable[[], object] | None = None) -> None:
        """Run one frame that comes `elapsed` seconds after the last. `draw` shows it."""
        self._begin_frame(elapsed)
        run = self.world.run
        try:
            run(Phase.INPUT, Phase.LOAD, *_SETTLE)
            for _ in self.world.clock.fixed_steps():
                self.profiler.count("Fixed steps")
                run(Phase.FIXED_UPDATE, Phase.PHYSICS, Phase.AFTER_FIXED_UPDATE, *_SETTLE)
            run(Phase.INTERPOLATE, Phase.UPDATE, Phase.COROUTINES, *_SETTLE)
            run(Phase.ANIMATION, Phase.LATE_UPDATE, *_SETTLE)
            run(Phase.EFFECTS, Phase.UI)
            if draw is not None:
                self.profiler.begin(marker("Render", "Rendering"))
                draw()
                self.profiler.end()
            run(Phase.END_OF_FRAME)
            if self._unseen is not None:
                self._check_camera(self._unseen)
        finally:
            self._in_frame = False
            if scratch := FrameArena.reset():
                self.profiler.count("Arena bytes", scratch)
            self._collector.end_frame()
            self.profiler.end_frame()

    def resize(self, width: int, height: int) -> None:
        """Set the size of the screen in pixels, which cameras and the mouse go by."""
        if not (0 < width <= LARGEST_PICTURE and 0 < height <= LARGEST_PICTURE):
            reason = f"A screen is 1 to {LARGEST_PICTURE} pixels a side, not {width} by {height}."
            raise ValueError(reason)
        screen = self.world.service(ScreenSize)
        screen.width, screen.height = int(width), int(height)

    def render(self, width: int | None = None, height: int | None = None) -> NDArray[np.uint8]:
        """The picture as uint8 RGBA, [row, column], top row first. A size resizes the screen."""
        self._activate()
        screen = self.world.service(ScreenSize)
        self.resize(
            screen.width if width is None else width, screen.height if height is None else height
        )
        if not self._in_frame:
            self.world.run(Phase.DESTROY)
        target = np.empty((screen.height, screen.width), np.uint32)
        self.world.service(Renderer).draw(target)
        return to_rgba(target, in_place=True)

    def _activate(self) -> None:
        if self.world.closed:
            raise FootlightError("This game has ended.")
        self.world.activate()

    def _begin_frame(self, elapsed: float) -> None:
        if self._in_frame:
            raise FootlightError("A frame is running already; a script cannot step its own game.")
        self._activate()
        if self._tape is not None:
            screen = self.world.service(ScreenSize)
            elapsed, size = self._tape.frame(elapsed, (screen.width, screen.height))
            self.resize(*size)
        self.world.clock.advance(elapsed)
        self._in_frame = True
        self._collector.begin_frame()
        self.profiler.begin_frame()
        if (dropped := elapsed - self.world.clock.now.maximum_delta_time) > 0:
            self.profiler.count("Dropped ms", dropped * 1000)

    def _load(self, scene: str | PathLike[str] | SceneData | None) -> None:
        time, settings = self.world.clock.now, self.project.settings.time
        time.fixed_delta_time = settings.fixed_delta_time
        time.maximum_delta_time = settings.maximum_delta_time
        time.time_scale = settings.time_scale
        if self.project.root:
            load_plugins(self.project, self.log)
            # Listed before the scripts are read, or a save in between would pass for no change.
            _ = self.world.assets.index
        self.world.service(ScriptLibrary).load()
        self.world.service(ScriptReloader)
        director = self.world.service(Director)
        director.replaced.append(self._scene_replaced)
        director.collector = self._collector
        if scene is not None:
            director.open_first(scene)

    def _scene_replaced(self, scene: Scene) -> None:
        self._collector.scene_loaded()
        self._unseen = scene

    def _check_camera(self, scene: Scene) -> None:
        """Asked after a scene's first frame, so that a script has time to make the camera."""
        self._unseen = None
        if not enabled_cameras(self.world):
            text = f"{scene.name} has no enabled camera, so nothing is drawn."
            self.log.warning(f"{text} Add one with GameObject > Camera.", scene.path)

    def _note(self, entry: Entry) -> None:
        if entry.level == "error":
            if len(self.errors) >= MOST_ERRORS_KEPT:
                return
            self.errors.append(entry)
        if self._prints:
            print(entry, file=sys.stdout if entry.level == "info" else sys.stderr)

    def _describe_markers(self) -> None:
        if running_world() is self.world and len(self.profiler.frames):
            mark_compilable(self.world)

    def _sample(self) -> None:
        world = self.world
        self.profiler.count("Objects", world.object_count)
        self.profiler.frames.fixed_step_ms = world.clock.now.fixed_delta_time * 1000
        holders = (world.entities, *world.tables.values())
        self.profiler.count("Column bytes", sum(holder.nbytes for holder in holders))
