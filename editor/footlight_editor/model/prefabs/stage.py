"""Opening a prefab by itself, and the way back to the scene."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from footlight.assets import Changes
from footlight.scenes import Prefab, dump_scene, expand_scene
from footlight.scenes.prefabs import Prefabs
from footlight_editor.model.context import Context
from footlight_editor.model.editing.scene_file import Parked, SceneFile
from footlight_editor.model.prefabs.files import refuse_imported
from footlight_editor.model.saving.drafts import Drafts
from footlight_editor.model.saving.scene_actions import SceneDraft


class PrefabStage(QObject):
    """Keeps each parked scene among the drafts, so that it is saved, recovered and asked about."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._document = context.document
        self._drafts = context.service(Drafts)
        self._shown = context.service(SceneDraft)
        self._waiting: list[_ParkedDraft] = []
        self._document.file_synced.connect(self._drop_abandoned)
        context.assets_changed.connect(self._follow_moves)

    def open(self, path: str) -> bool:
        """Show a prefab. Another that is open is left first, unless this one is nested in it."""
        refuse_imported(path)
        document, assets = self._document, self._context.project.assets
        file = assets.file_of(path)
        self._context.play.stop()
        self._context.gathering_edits.emit()
        while document.path != file and document.parked and not self._shows_user_of(path):
            if not self.back():
                return False
        if document.path != file:
            seen = self._drafts.seen(self._shown)
            with self._context.progress(f"Opening {file.name}"):
                document.open_prefab(file)
            self._waiting.append(draft := _ParkedDraft(self._context, document.parked[-1]))
            self._drafts.synced(draft, seen)
        return True

    def back(self) -> bool:
        """Return to what was open before. False means that the user cancelled."""
        self._context.play.stop()
        if not self._drafts.settle([self._shown]):
            return False
        seen = self._drafts.seen(self._waiting[-1])
        self._document.back()
        self._drafts.synced(self._shown, seen)
        return True

    def leave(self) -> bool:
        """Go all the way back to the scene."""
        return all(self.back() for _ in list(self._waiting))

    def _shows_user_of(self, path: str) -> bool:
        world, shown = self._document.edit_world, self._document.prefab_path
        prefabs = world.service(Prefabs)
        return bool(shown and prefabs.contains(world.assets.resolve({"path": shown}, Prefab), path))

    def _drop_abandoned(self) -> None:
        while len(self._waiting) > len(self._document.parked):
            self._drafts.remove(self._waiting.pop())

    def _follow_moves(self, changes: Changes) -> None:
        for draft in self._waiting:
            if moved := changes.moved.get(self._drafts.name(draft)):
                draft.scene.path = self._context.root / moved
                self._drafts.synced(draft)


class _ParkedDraft:
    #: A change on disk waits until the user comes back, or saves.
    busy = True

    def __init__(self, context: Context, parked: Parked) -> None:
        self._context = context
        self._parked, self.scene = parked, parked.scene

    @property
    def path(self) -> Path | None:
        return self.scene.path

    @property
    def dirty(self) -> bool:
        return self.scene.dirty

    @property
    def revision(self) -> object:
        return self.scene.state

    def snapshot(self) -> Callable[[], str]:
        return partial(dump_scene, self._parked.data)

    def load(self) -> None:
        parked, context, path = self._parked, self._context, self.path
        assert path is not None
        file = SceneFile.read(context.project, path)
        parked.records = expand_scene(context.document.edit_world, file.data).records
        parked.data = replace(file.data)
        self.scene.begin(file, path)

    def save(self) -> bool:
        context = self._context
        path = context.service(SceneDraft).choose_file(self.path, self.path)
        if path is None:
            return False
        self.scene.save(context.document.edit_world, path, lambda: self._parked.data)
        context.service(Drafts).synced(self)
        context.document.changed.emit()
        return True
