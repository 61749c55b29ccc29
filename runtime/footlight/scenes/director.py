"""One world's loaded scenes, and the queue of loads and unloads."""

from __future__ import annotations

import itertools
import math
from collections import deque
from collections.abc import Callable, Generator
from os import PathLike
from pathlib import PurePosixPath
from time import perf_counter

from footlight.assets.paths import asset_path
from footlight.errors import FootlightError, suggestion
from footlight.profiling.collector import Collector, no_collections
from footlight.scenes.asset import SceneAsset
from footlight.scenes.builder import Builder
from footlight.scenes.format import SceneData
from footlight.scenes.operations import PERSISTENT, READY, LoadSceneMode, Scene, SceneOperation
from footlight.scenes.prefabs import expand_scene, follow_scene
from footlight.scenes.prefabs.following import forget_scene, mark_scene
from footlight.scenes.staging import Stage, tear_down
from footlight.scripting.events import Event
from footlight.world import GameObject, Phase, World

SceneLike = str | PathLike[str] | SceneAsset | Scene

_ENDING = ".scene"
#: The progress of a load when its files have been read.
_READ = 0.2


class Director:
    """Operations run in the order of asking, at the start of a frame, each within its budget."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._handles = itertools.count(world.active_scene + 1)
        self._queue: deque[SceneOperation] = deque()
        self._working = False
        self._first = Scene(world, world.active_scene, None)
        self._first.is_loaded = True
        #: Where `dont_destroy_on_load` puts objects.
        self.persistent = Scene(world, PERSISTENT, None, "DontDestroyOnLoad")
        self.persistent.is_loaded = True
        self.scenes: dict[int, Scene] = {self._first.handle: self._first}
        self.loaded: Event[[Scene, LoadSceneMode]] = Event("scene_loaded")
        self.unloaded: Event[[Scene]] = Event("scene_unloaded")
        #: The engine's own listeners for a scene that has taken the place of all others.
        self.replaced: list[Callable[[Scene], None]] = []
        self.collector: Collector | None = None

    @property
    def active(self) -> Scene:
        return self.scenes.get(self._world.active_scene, self.persistent)

    def scene_of(self, owner: GameObject) -> Scene:
        entities = self._world.entities
        *_, top = entities.ancestry(owner._entity.__index__())
        handle = entities.scene[top]
        if handle == self.persistent.handle:
            return self.persistent
        return self.scenes.get(handle, self.active)

    def find(self, name: str) -> Scene | None:
        """The first loaded scene with this name or path."""
        return next((each for each in self.scenes.values() if name in (each.name, each.path)), None)

    def open_first(self, source: str | PathLike[str] | SceneData) -> None:
        """Build the scene that the game begins with, now."""
        world = self._world
        with no_collections():
            data = source if isinstance(source, SceneData) else self._data_of(self._locate(source))
            scene = self._first = Scene(world, world.active_scene, data.path)
            scene._data = data if data is source else None
            scene.is_loaded = True
            self.scenes = {scene.handle: scene}
            expanded = expand_scene(world, data)
            builder = Builder(world, expanded)
            for record in expanded.records:
                builder.add_object(record)
            builder.link()
            deque(mark_scene(world, data, builder.objects), 0)
        follow_scene(world, data, expanded, builder.objects, scene.handle)
        builder.wake()
        self._announce(scene, LoadSceneMode.SINGLE)

    def load(self, source: SceneLike, mode: str, budget_ms: float | None) -> SceneOperation:
        if mode not in tuple(LoadSceneMode):
            raise ValueError(f'A scene loads as "single" or "additive", not {mode!r:.80}.')
        scene = self._locate(source)
        operation = SceneOperation(scene, budget_ms)
        if budget_ms is None:
            self._data_of(scene)  # A broken file is the caller's error, and nothing is lost.
        operation._steps = self._loading(operation, LoadSceneMode(mode))
        return self._enqueue(operation)

    def unload(self, which: Scene | str, budget_ms: float | None) -> SceneOperation:
        scene = self.find(which) if isinstance(which, str) else which
        if scene is None or scene is self.persistent:
            names = [each.name for each in self.scenes.values()]
            raise FootlightError(f"{which!r} is not a loaded scene.{suggestion(str(which), names)}")
        if not self._queue:
            self._refuse_last(scene)
        operation = SceneOperation(scene, budget_ms)
        operation._steps = self._unloading(operation)
        return self._enqueue(operation)

    def close(self) -> None:
        for operation in self._queue:
            operation.cancel()
        self._queue.clear()
        self.loaded.clear()
        self.unloaded.clear()
        self.replaced.clear()

    def _enqueue(self, operation: SceneOperation) -> SceneOperation:
        if not self._working:
            self._working = True
            self._world.add_work(Phase.LOAD, self._work)
        self._queue.append(operation)
        return operation

    def _work(self) -> None:
        began = perf_counter()
        # Those that scripts ask for meanwhile wait for the next frame.
        waiting = list(self._queue)
        # One that has no budget cannot wait, so it hurries those ahead of it.
        hurried = max((n for n, each in enumerate(waiting) if each.budget_ms is None), default=-1)
        for index, operation in enumerate(waiting):
            if index <= hurried:
                operation.budget_ms, operation.allow_scene_activation = None, True
            deadline = began + (operation.budget_ms or math.inf) / 1000
            if not self._advance(operation, deadline):
                if self.collector and not operation.scene.is_loaded and operation.progress < READY:
                    self.collector.go_on_loading()
                return
            self._queue.popleft()

    def _advance(self, operation: SceneOperation, deadline: float) -> bool:
        """Do steps until the deadline, and one at least. True if the operation is over."""
        if operation.cancelled():
            operation._steps.close()
            return True
        try:
            for must_wait in operation._steps:
                if must_wait or perf_counter() >= deadline:
                    return False
        except Exception as error:
            self._world.log.exception(error, f"the scene {operation.scene.name}")
            operation.set_exception(error)
        else:
            if not operation.cancelled():
                operation.progress = 1.0
                operation.set_result(operation.scene)
        return True

    def _loading(
        self, operation: SceneOperation, mode: LoadSceneMode
    ) -> Generator[bool, None, None]:
        world, scene = self._world, operation.scene
        if self.collector and mode is LoadSceneMode.ADDITIVE:
            self.collector.begin_loading()
        if operation.budget_ms is not None and scene._data is None and scene.path:
            reading = world.assets.load_async(scene.path, SceneAsset)
            while not reading.done() and operation.budget_ms is not None:
                operation._advance(_READ * reading.progress)
                yield True
        stage = Stage(world, self._data_of(scene), scene.handle)
        try:
            for done in stage.build():
                operation._advance(_READ + (READY - _READ) * done)
                yield False
            operation._advance(READY)
            while not operation.allow_scene_activation:
                yield True
            if not operation.set_running_or_notify_cancel():
                return
            if mode is LoadSceneMode.SINGLE:
                deque(self._removing(list(self.scenes.values()), split_trees=False), 0)
                world.active_scene = scene.handle
                deque(stage.take_ids(), 0)
            else:
                for _ in stage.take_ids():
                    yield False
                # Waking cannot be broken off, so it is not to come on top of a spent budget.
                yield operation.budget_ms is not None
            self.scenes[scene.handle], scene.is_loaded = scene, True
            stage.show()
        finally:
            if not (scene.is_loaded or world.closed):
                self._discard(stage, operation)
        self._announce(scene, mode)

    def _discard(self, stage: Stage, abandoned: SceneOperation) -> None:
        """Clear away what a load has built, at the pace of that load."""
        if abandoned.budget_ms is None:
            deque(stage.discard(), 0)
        else:
            clearing = SceneOperation(abandoned.scene, abandoned.budget_ms)
            clearing._steps = (False for _ in stage.discard())
            self._enqueue(clearing)

    def _announce(self, scene: Scene, mode: LoadSceneMode) -> None:
        self.loaded.emit(scene, mode)
        for listener in self.replaced if mode is LoadSceneMode.SINGLE else ():
            listener(scene)

    def _unloading(self, operation: SceneOperation) -> Generator[bool, None, None]:
        scene, world = operation.scene, self._world
        operation.set_running_or_notify_cancel()
        if scene.is_loaded:
            self._refuse_last(scene)
            if world.active_scene == scene.handle:
                world.active_scene = next(key for key in self.scenes if key != scene.handle)
            for done in self._removing([scene], split_trees=operation.budget_ms is not None):
                operation._advance(done)
                yield False

    def _removing(self, scenes: list[Scene], split_trees: bool) -> Generator[float, None, None]:
        handles = [scene.handle for scene in scenes]
        yield from tear_down(self._world, handles, split_trees)
        for scene in scenes:
            scene.is_loaded = False
            self.unloaded.emit(scene)
        # Listeners may have made objects, which joined the active scene.
        yield from tear_down(self._world, handles, split_trees)
        for handle in handles:
            del self.scenes[handle]
            yield from (1.0 for _ in forget_scene(self._world, handle))

    def _refuse_last(self, scene: Scene) -> None:
        if list(self.scenes.values()) == [scene]:
            raise FootlightError(f"{scene.name} is the only scene. Load another in its place.")

    def _data_of(self, scene: Scene) -> SceneData:
        if scene._data is not None or scene.path is None:
            return scene._data or SceneData()
        return self._world.assets.load(scene.path, SceneAsset).data

    def _locate(self, source: SceneLike) -> Scene:
        """A new, unloaded Scene for a name, a path, an asset or a loaded scene."""
        first, path = self._first, None
        if isinstance(source, Scene | SceneAsset):
            path = source.path
        elif not isinstance(source, str | PathLike):
            raise TypeError(
                f"Expected a scene's name, path or asset, not {source!r:.80}. If it is a field, "
                "drag a scene onto it in the inspector."
            )
        elif str(source).lower().endswith(_ENDING):
            path = asset_path(source) or str(source)
        elif first._data is not None and source == first.name:
            path = first.path
        else:
            path = self._path_named(str(source))
        scene = Scene(self._world, next(self._handles), path)
        scene._data = first._data if path == first.path else None
        return scene

    def _path_named(self, name: str) -> str:
        assets, end = self._world.assets, -len(_ENDING)
        alike = (path for path in list(assets.index.files) if name in path)
        scenes = (path for path in alike if path.lower().endswith(_ENDING))
        found = sorted(path for path in scenes if f"/{path[:end]}".endswith(f"/{name}"))
        if len(found) > 1:
            raise FootlightError(f"{name!r} could be {' or '.join(found[:5])}. Give its path.")
        if not found:
            paths = assets.paths(endings=(_ENDING,))
            hint = suggestion(name, (PurePosixPath(path).stem for path in paths))
            raise FootlightError(f"The project has no scene {name!r}.{hint}")
        return found[0]
