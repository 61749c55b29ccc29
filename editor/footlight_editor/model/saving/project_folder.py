"""A project whose folder goes away or takes no writes, and saving it elsewhere."""

import os
from pathlib import Path

from PySide6.QtCore import QObject

from footlight.assets import Project
from footlight.errors import FootlightError
from footlight.files import fixed_folders, write_atomic
from footlight_editor.model.context import SAVE_ELSEWHERE, Context
from footlight_editor.model.projects import copy_project
from footlight_editor.model.registry import Action, Registry, Service
from footlight_editor.model.saving.drafts import UNTITLED, Drafts
from footlight_editor.model.scripting.scripts import ScriptGuard
from footlight_editor.model.timers import every

_LOOK_MS = 1000


def register(registry: Registry) -> None:
    registry.add(
        Action("file.save_project_as", "Save Project As…", _save_as, menu="File", group=30),
        Service(ProjectFolder),
    )


class ProjectFolder(QObject):
    """Tells the user before they have made edits that cannot be saved."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._there = True
        # Or a save would make the folder again, and seem to succeed far from the moved project.
        fixed_folders.append(context.root)
        self._timer = every(self, _LOOK_MS, self._look)
        if not os.access(context.root, os.W_OK):
            context.log.warning(f"This project is read-only. {SAVE_ELSEWHERE}")

    def close(self) -> None:
        self._timer.stop()
        fixed_folders.remove(self._context.root)

    def _look(self) -> None:
        context, was_there = self._context, self._there
        self._there = os.path.isdir(context.root)
        if self._there and not was_there:
            context.log.info("The project's folder is back.")
        elif was_there and not self._there:
            text = (
                f"The project's folder, {context.root}, has been moved, renamed or deleted. "
                "If it has moved, open it there and your unsaved edits will be offered. "
                "If not, File > Save Project As keeps what is open."
            )
            context.log.error(text)
            context.ask.tell("project_gone", text)


def _save_as(context: Context, folder: Path | str | None = None) -> None:
    """Copy the project with its unsaved edits to a new or empty folder, and go on there."""
    title = "Save Project in an Empty Folder"
    if not (folder := folder or context.ask.folder("save_project", title, context.root.parent)):
        return
    if Path(folder).expanduser().resolve().is_relative_to(context.root):
        raise FootlightError("Choose a folder outside this project.", folder)
    context.play.stop()
    context.gathering_edits.emit()
    drafts = context.service(Drafts)
    with context.progress("Copying the project"):
        root = copy_project(context.project, Path(folder))
        kept = {}
        for draft in drafts.open:
            path = draft.path or context.root / "assets" / UNTITLED
            if not path.is_relative_to(context.root):
                continue  # It is asked about on leaving, as always.
            copy = root / path.relative_to(context.root)
            while draft.path is None and copy.exists():
                copy = copy.with_stem(f"{copy.stem} 2")
            if draft.dirty or (draft.path and not copy.exists()):
                kept[draft] = draft.snapshot()()
                write_atomic(copy, kept[draft])
    project = Project.open(root)
    drafts.saved_elsewhere = kept
    context.project_wanted.emit(project, context.service(ScriptGuard).why_off is None)
