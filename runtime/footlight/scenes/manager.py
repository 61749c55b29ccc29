"""`fl.SceneManager` and `fl.dont_destroy_on_load`."""

from __future__ import annotations

from footlight.errors import FootlightError
from footlight.places import calling_line
from footlight.scenes.director import Director, SceneLike
from footlight.scenes.operations import LoadSceneMode, Scene, SceneOperation
from footlight.scripting.events import Event
from footlight.world import Component, GameObject, current_world

#: A quarter of a frame at 60 frames a second.
DEFAULT_BUDGET_MS = 4.0


def _director() -> Director:
    return current_world().service(Director)


class _SceneManager:
    """The running game's scenes. A scene is given by name, by path, as an asset or as a Scene."""

    __slots__ = ()

    def load_scene(self, scene: SceneLike, mode: LoadSceneMode | str = "single") -> Scene:
        """Load a scene at the start of the next frame, in place of the others or "additive"."""
        return _director().load(scene, mode, None).scene

    def load_scene_async(
        self,
        scene: SceneLike,
        mode: LoadSceneMode | str = "single",
        *,
        budget_ms: float = DEFAULT_BUDGET_MS,
    ) -> SceneOperation:
        """Read a scene on other threads and build it in `budget_ms` of each frame, then show it."""
        return _director().load(scene, mode, budget_ms)

    def unload_scene(self, scene: Scene | str) -> SceneOperation:
        """Destroy a scene's objects at the start of the next frame."""
        return _director().unload(scene, None)

    def unload_scene_async(
        self, scene: Scene | str, *, budget_ms: float = DEFAULT_BUDGET_MS
    ) -> SceneOperation:
        """Destroy a scene's objects in `budget_ms` of each frame."""
        return _director().unload(scene, budget_ms)

    @property
    def scenes(self) -> list[Scene]:
        """The loaded scenes, oldest first."""
        return [scene for scene in _director().scenes.values() if scene.is_loaded]

    def get_active_scene(self) -> Scene:
        """The scene that new top-level objects join."""
        return _director().active

    def set_active_scene(self, scene: Scene) -> None:
        """Choose the loaded scene that new top-level objects join."""
        current_world().active_scene = _loaded(scene).handle

    def get_scene_by_name(self, name: str) -> Scene | None:
        """The first loaded scene with this name or path, or None."""
        return _director().find(name)

    def scene_of(self, target: GameObject | Component) -> Scene:
        """The scene that an object is in."""
        return _director().scene_of(target.game_object)

    def move_game_object_to_scene(self, target: GameObject | Component, scene: Scene) -> None:
        """Move a top-level object, with all below it, to another loaded scene."""
        owner = target.game_object
        if owner.parent is not None:
            raise FootlightError(f"{owner.name} has a parent, and is in the scene of that.")
        owner._world.entities.scene[owner._entity] = _loaded(scene).handle

    @property
    def scene_loaded(self) -> Event[[Scene, LoadSceneMode]]:
        """Emitted between a new scene's `on_enable` calls and its `start` calls."""
        return _director().loaded

    @scene_loaded.setter
    def scene_loaded(self, event: object) -> None:
        _refuse_replacing(event, self.scene_loaded)

    @property
    def scene_unloaded(self) -> Event[[Scene]]:
        """Emitted when a scene's objects have been destroyed."""
        return _director().unloaded

    @scene_unloaded.setter
    def scene_unloaded(self, event: object) -> None:
        _refuse_replacing(event, self.scene_unloaded)


SceneManager = _SceneManager()


def dont_destroy_on_load(target: GameObject | Component) -> None:
    """Keep a top-level object, with all below it, when scenes are loaded and unloaded."""
    owner = target.game_object
    if owner.parent is None:
        SceneManager.move_game_object_to_scene(owner, owner._world.service(Director).persistent)
    else:
        text = f"dont_destroy_on_load works on top-level objects, and {owner.name} has a parent."
        owner._world.log.warning(text, *calling_line())


def _loaded(scene: Scene) -> Scene:
    if not (isinstance(scene, Scene) and scene.is_loaded):
        raise FootlightError(f"{scene!r:.80} is not a loaded scene.")
    return scene


def _refuse_replacing(given: object, event: object) -> None:
    """`+=` and `-=` assign the event back to its name, and only that is allowed."""
    if given is not event:
        raise AttributeError("Add a listener with += or subscribe(), not with =.")
