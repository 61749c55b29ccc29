"""A scene in a running game, and a load or unload that is under way."""

from __future__ import annotations

import enum
from collections.abc import Generator
from concurrent.futures import Future
from pathlib import PurePosixPath

from footlight.errors import FootlightError
from footlight.scenes.format import SceneData
from footlight.world import GameObject, World
from footlight.world.entities import ROOT

#: The progress of a load that is built and waits to be let in.
READY = 0.9
#: The handle of the scene that is never unloaded.
PERSISTENT = -1


class LoadSceneMode(enum.StrEnum):
    """Whether a scene replaces those that are loaded, or joins them."""

    SINGLE = "single"
    ADDITIVE = "additive"


class Scene:
    """One loading of a scene file. The same file can be loaded several times over."""

    def __init__(self, world: World, handle: int, path: str | None, name: str = "Untitled") -> None:
        self._world = world
        #: What it is made from, if that is not its file: the editor plays unsaved scenes.
        self._data: SceneData | None = None
        #: The value of the `scene` column for its top-level objects.
        self.handle = handle
        #: Such as "assets/levels/cave.scene", and then "cave".
        self.path = path
        self.name = PurePosixPath(path).stem if path else name
        self.is_loaded = False

    def __repr__(self) -> str:
        return f"Scene({self.name!r}{'' if self.is_loaded else ', not loaded'})"

    def __deepcopy__(self, memo: object) -> Scene:
        return self

    def get_root_game_objects(self) -> list[GameObject]:
        """Its top-level objects, active or not, in order."""
        entities = self._world.entities
        rows = [row for row in entities.children(ROOT) if entities.scene[row] == self.handle]
        return list(map(self._world.object, rows))


class SceneOperation(Future[Scene]):
    """A load or an unload. A coroutine can yield it, and gets the scene.

    `cancel` stops a load that has not been activated yet.
    """

    #: Each step yields True if it has to wait for a later frame.
    _steps: Generator[bool, None, None]

    def __init__(self, scene: Scene, budget_ms: float | None) -> None:
        super().__init__()
        if budget_ms is not None and not budget_ms > 0:
            raise ValueError(f"budget_ms must be more than 0, not {budget_ms}.")
        self.scene = scene
        #: The time that it may take of each frame. With None it takes what it needs.
        self.budget_ms = budget_ms
        #: While false, a load holds at a progress of 0.9, and later operations wait behind it.
        self.allow_scene_activation = True
        #: From 0 to 1. It never falls.
        self.progress = 0.0

    def __repr__(self) -> str:
        return f"SceneOperation({self.scene.name!r}, {self.progress:.0%})"

    def __deepcopy__(self, memo: object) -> None:
        return None

    @property
    def is_done(self) -> bool:
        """Whether it has finished, failed or been cancelled."""
        return self.done()

    def result(self, timeout: float | None = None) -> Scene:
        """The scene. It needs frames to finish, so this raises where it would wait for ever."""
        if not self.done():
            raise FootlightError(f"{self.scene.name} is not ready. Yield this in a coroutine.")
        return super().result()

    def _advance(self, progress: float) -> None:
        self.progress = max(self.progress, progress)
