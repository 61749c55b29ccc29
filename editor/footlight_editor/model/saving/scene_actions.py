"""New, Open, Save, Undo and Redo: the actions on the scene as a whole."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from footlight.assets import Changes
from footlight.errors import FootlightError
from footlight.scenes import dump_scene
from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Registry, Service
from footlight_editor.model.saving.drafts import UNTITLED, Drafts
from footlight_editor.model.saving.recovery import Recovery
from footlight_editor.model.saving.scene_text import SceneText
from footlight_editor.model.scripting.scripts import ScriptGuard
from footlight_editor.model.upkeep import Upkeep

_SCENES, _PREFABS = "Scenes (*.scene)", "Prefabs (*.prefab)"
_LAST_SCENES = "last_scenes"


def register(registry: Registry) -> None:
    registry.add(
        Action("file.new_scene", "New Scene", _new, menu="File", group=10, key="Ctrl+N"),
        Action("file.open_scene", "Open Scene…", _open, menu="File", group=10, key="Ctrl+O"),
        Action(
            "file.save", "Save", _save, menu="File", group=20, key="Ctrl+S", icon="content-save"
        ),
        Action(
            "file.save_as",
            "Save Scene As…",
            lambda context, path=None: context.service(SceneDraft).save_as(path),
            menu="File",
            group=20,
            key="Ctrl+Shift+S",
        ),
        Action(
            "file.recover",
            "Recover Unsaved Work…",
            lambda context: context.service(Recovery).offer(),
            menu="File",
            group=20,
            when=lambda context: context.service(Recovery).left_behind(),
        ),
        Action("file.restore_scene", "Restore Scene", _restore, listed=False),
        Action(
            "edit.undo",
            "Undo",
            _undo,
            menu="Edit",
            group=10,
            key="Ctrl+Z",
            icon="undo",
            when=lambda context: context.document.undo_stack.canUndo(),
        ),
        Action(
            "edit.redo",
            "Redo",
            _redo,
            menu="Edit",
            group=10,
            key=("Ctrl+Y", "Ctrl+Shift+Z"),
            icon="redo",
            when=lambda context: context.document.undo_stack.canRedo(),
        ),
        Service(Upkeep),
        Service(SceneDraft),
        Service(Recovery),
    )


def _undo(context: Context) -> None:
    _take_step(context, context.document.undo_stack.undo, "undone")


def _redo(context: Context) -> None:
    _take_step(context, context.document.undo_stack.redo, "redone")


def _take_step(context: Context, take: Callable[[], None], verb: str) -> None:
    """A step that can never work again must not bar the way to the others, so it can be skipped."""
    take()
    stack = context.document.undo_stack
    if failure := stack.failure:
        step, reason = failure
        text = (
            f"“{step.text()}” could not be {verb}.\n\n{reason}\n\n"
            "It stays in the history, unless you skip it to reach the steps beyond it."
        )
        answer = context.ask.choose("failed_step", text, ["Try Again", "Skip"], cancel="Not Now")
        if stack is not context.document.undo_stack or stack.failure is not failure:
            return  # The history has moved on meanwhile, as when an import ends.
        if answer == "Skip":
            context.document.skip(step)
        elif answer and context.interactive:  # A script's answer would never change.
            _take_step(context, take, verb)


class SceneDraft(QObject):
    """The document as a `Draft`."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._document = context.document
        self._drafts = context.service(Drafts)
        self._drafts.synced(self)
        self._document.file_synced.connect(self._note_file)
        context.assets_changed.connect(self._follow_move)

    @property
    def path(self) -> Path | None:
        return self._document.path

    @property
    def dirty(self) -> bool:
        return self._document.dirty

    @property
    def revision(self) -> int:
        return self._document.revision

    @property
    def busy(self) -> bool:
        return self._context.play.playing

    def snapshot(self) -> Callable[[], str]:
        if scene := self._context.play.scene:
            return partial(dump_scene, scene)
        return self._context.service(SceneText).snapshot()

    def load(self) -> None:
        assert self.path is not None
        self.open(self.path)

    def save(self) -> bool:
        return self.save_as(self.path)

    def open(self, path: Path) -> None:
        """Show a scene file in place of the present scene."""
        self._context.play.stop()
        guard = self._context.service(ScriptGuard)
        with self._context.progress(f"Opening {path.name}"), guard.loading(path):
            self._document.open(path)

    def open_first(self) -> None:
        """Open the scene that the user last had open here, or else the start scene."""
        context = self._context
        root, start = context.root, context.project.settings.start_scene
        last = [p for p in context.preferences.paths(_LAST_SCENES) if p.is_relative_to(root)]
        if last and last[0].is_file():
            self.open(last[0])
        elif start:
            self.open(root / start)

    def save_as(self, path: Path | str | None) -> bool:
        """Save to a file, asking which if none is given."""
        self._context.gathering_edits.emit()
        context, file = self._context, self.choose_file(self.path, path)
        if file is None:
            return False
        with context.progress(f"Saving {file.name}"):
            self._document.save(file)
        context.say(f"Saved {self._drafts.name(self)}.")
        return True

    def choose_file(self, present: Path | None, path: Path | str | None) -> Path | None:
        """Where to save a scene or prefab that is now at `present`. Asks, unless given a `path`."""
        context = self._context
        start = present or context.root / "assets" / UNTITLED
        pattern = _PREFABS if start.suffix.lower() == ".prefab" else _SCENES
        path = path or context.ask.file_to_save("save_scene", "Save Scene", start, pattern)
        if path is not None and Path(path).suffix.lower() != start.suffix.lower():
            raise FootlightError(f"The name must end in {start.suffix}.", path)
        return None if path is None else context.root / path

    def _note_file(self) -> None:
        self._drafts.synced(self)
        if self.path and not self._document.prefab_path:
            self._context.preferences.add_path(_LAST_SCENES, self.path, 100)

    def _follow_move(self, changes: Changes) -> None:
        if moved := self._drafts.moved_to(self, changes):
            self._document.follow_move(moved)


def _leave_scene(context: Context) -> bool:
    context.play.stop()
    if context.document.parked and not context.call("prefab.leave"):
        return False
    if leaving := context.service(Drafts).settle([context.service(SceneDraft)]):
        context.play.edits = []  # They are of this scene, and must not go into the next.
    return leaving


def _new(context: Context) -> None:
    if _leave_scene(context):
        context.document.new()


def _open(context: Context, path: Path | str | None = None) -> None:
    start = context.root / "assets"
    path = path or context.ask.file_to_open("open_scene", "Open Scene", start, _SCENES)
    if path is not None and _leave_scene(context):
        context.service(SceneDraft).open(context.root / path)


def _restore(context: Context, path: Path, text: str) -> bool:
    if leaving := _leave_scene(context):
        in_project = path.is_relative_to(context.root / "assets")
        context.document.restore(text, path if in_project else None)
    return leaving


def _save(context: Context) -> None:
    context.gathering_edits.emit()
    drafts, scene = context.service(Drafts), context.service(SceneDraft)
    for draft in drafts.open:
        if draft.dirty or draft is scene:
            drafts.save(draft)
    if context.play.playing:
        context.say("Saved the scene as it was before Play. On Stop you choose which edits stay.")
