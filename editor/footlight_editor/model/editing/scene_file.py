"""A scene's file on disk, and what the document knows of the scene that is open in it."""

from __future__ import annotations

import codecs
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from footlight import places
from footlight.assets import Project
from footlight.files import new_id, read_text, write_atomic
from footlight.scenes import Record, SceneData, dump_scene, parse_scene
from footlight.scenes.prefabs import Prefabs
from footlight.world import World
from footlight_editor.model.editing.operations import Operation
from footlight_editor.model.editing.undo import History


def shown_path(project: Project, path: Path) -> str:
    """A path as messages give it."""
    return str(places.shown_path(str(path), project.root))


def encoded_like(original: bytes, text: str) -> bytes:
    """A text with the line endings and the byte-order mark that its file had."""
    mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
    return mark + (text.replace("\n", "\r\n") if b"\r\n" in original else text).encode()


def new_scene() -> SceneData:
    """What every scene begins as: a camera."""
    components = [{"$type": "fl.Transform"}, {"$type": "fl.Camera"}]
    camera = {"id": new_id(), "name": "Main Camera", "tag": "MainCamera"}
    return SceneData([camera | {"components": components}])


@dataclass
class SceneFile:
    """What was read, so that writing it again changes nothing but what was edited."""

    data: SceneData = field(default_factory=SceneData)
    content: bytes = b""

    @classmethod
    def read(cls, project: Project, path: Path) -> SceneFile:
        shown = shown_path(project, path)
        return cls(parse_scene(read_text(path, shown), shown), path.read_bytes())

    def write(self, project: Project, path: Path, text: str) -> None:
        unchanged = self.content and text == self.data.text
        content = self.content if unchanged else encoded_like(self.content, text)
        shown = shown_path(project, path)
        if shown.startswith("assets/"):
            project.assets.write(shown, content)
        else:
            write_atomic(path, content, shown)


class OpenScene:
    """A scene or a prefab apart from its objects: its file, its history and whether it is saved.

    Each content that it has had is named by a `state`, which undo and redo bring back.
    """

    def __init__(self, stack: History) -> None:
        self.stack = stack
        self.begin(SceneFile(), None)

    def begin(self, file: SceneFile, path: Path | None, saved: bool = True) -> None:
        """Stand for another file, with no history."""
        self.stack.clear()
        self.file, self.path = file, path
        self.state = self._opened_state = object()
        self._saved_state = self.state if saved else object()
        #: Takes back what instances have followed of their prefabs since the last step. Following
        #: is no step: it is taken back before an undo or a redo, and done again after.
        self.followed: list[Operation] = []
        if not saved:
            self.stack.resetClean()

    @property
    def dirty(self) -> bool:
        return self.state is not self._saved_state

    def forget_other_states(self) -> None:
        """A step has dropped out of the history, so the others no longer lead to the file's."""
        if self._saved_state is not self.state:
            self._saved_state = object()
        if self._opened_state is not self.state:
            self._opened_state = object()

    def text(self, records: Callable[[], SceneData]) -> str:
        """What saving would write. While nothing is edited, that is the file's own text."""
        unedited = self.state is self._opened_state and self.file.data.text
        return unedited or dump_scene(records())

    def save(self, world: World, path: Path, records: Callable[[], SceneData]) -> None:
        """If it fails, the old file is whole and the scene stays unsaved."""
        if self.dirty and is_prefab(path):
            world.service(Prefabs).refuse_past_limits(records())
        self.file.write(world.project, path, self.text(records))
        self.path, self._saved_state = path, self.state
        self.file.data.path = shown_path(world.project, path)
        self.stack.setClean()

    def close(self) -> None:
        self.stack.clear()
        self.stack.deleteLater()


@dataclass(eq=False)
class Parked:
    """A scene that waits while a prefab is open. Its steps name objects by id, so they last."""

    scene: OpenScene
    #: Its objects, expanded.
    records: list[Record]
    #: What saving would write.
    data: SceneData
    selection: list[str]


def is_prefab(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == ".prefab"
