"""Making, moving and deleting a project's files as undo steps."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from footlight.assets.meta import META
from footlight.errors import FootlightError
from footlight.files import new_id
from footlight_editor.model.assets import asset_files
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.model.editing.operations import AlreadyDone
from footlight_editor.model.tasks import Task

_EDITED_IN_STEPS = (".prefab", ".asset", ".atlas")


def create(context: Context, label: str, path: str, text: str) -> None:
    """Write a new file, as an undo step or as a part of the open one."""
    assets = context.project.assets
    if os.path.lexists(assets.file_of(path)):
        raise FootlightError("A file of this name is in the way.", path)
    assets.write(path, text)
    note_made(context, label, [path])


def note_made(context: Context, label: str, paths: Iterable[str]) -> None:
    """Have Undo take away files and folders that have just been made."""
    if made := asset_files.outermost(paths):
        context.document.push(_Make(label, _Files(context, made)))


def copy_in(
    context: Context, label: str, copies: Mapping[str, Path], then: Callable[[], object]
) -> None:
    """Copy files and folders to some paths in the background, as one undo step, and go on.

    A file that is there now is replaced: it goes to the trash, and Undo brings it back.
    """
    assets = context.project.assets
    present = {path for path in copies if assets.file_of(path).is_file()}
    replaced = _Files(context, sorted(present))

    def copy(task: Task) -> None:
        replaced.shelve_copies()
        asset_files.copy_in(assets, copies, task.report, present)

    def finish(_: None) -> None:
        assets.refresh(copies)
        with context.document.edit(label) as edit:
            if present:
                edit.run(_Replace(label, replaced))
            note_made(context, label, (path for path in copies if path not in present))
        then()

    context.tasks.background("Copying files", copy, finish)


def delete(context: Context, paths: Iterable[str]) -> None:
    """Send files and folders to the system's trash. Undo brings them back, with their ids."""
    context.document.push(_Delete(_Files(context, asset_files.outermost(paths))))


def move(context: Context, label: str, moves: Mapping[str, str]) -> None:
    """Move or rename files and folders. The selection and the settings follow them."""
    if real := {old: new for old, new in moves.items() if old != new}:
        context.document.push(_Move(label, context, real))


class _Shelf:
    """Where files wait for an undo or a redo, until the editor closes."""

    def __init__(self, context: Context) -> None:
        self.folder = context.root / ".footlight" / "undo" / new_id()

    def close(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


class _Files:
    """Files and folders that leave the project and come back together, each with its .meta.

    What fails part of the way can be tried again, and then does the rest.
    """

    def __init__(self, context: Context, paths: list[str]) -> None:
        self._assets = context.project.assets
        self._paths = paths
        self._shelf = context.service(_Shelf).folder / new_id()
        self._exchanged: set[str] = set()

    def version(self) -> dict[Path, object]:
        """It differs once any of the files holds something else."""
        tops = map(self._assets.file_of, self._paths)
        files = (file for top in tops for file in (top, *top.rglob("*")) if file.is_file())
        return {file: _version_of(file) for file in files if file.suffix != META}

    def shelve_copies(self) -> None:
        """Keep what the files hold now, which leaves them in the project."""
        for path, file, shelved in self._places():
            with asset_files.explained("kept for Undo", path):
                shelved.parent.mkdir(parents=True, exist_ok=True)
                if os.path.lexists(file):
                    _copy_whole(file, shelved)

    def take_out(self, to_trash: bool) -> None:
        """With `to_trash` they outlast the editor."""
        if to_trash:
            self.shelve_copies()
            asset_files.trash(self._assets, self._paths)
            return
        try:
            for path, file, shelved in self._places():
                with asset_files.explained("kept for Undo", path):
                    shelved.parent.mkdir(parents=True, exist_ok=True)
                    if os.path.lexists(file):
                        _move_whole(file, shelved)
        finally:
            self._assets.refresh(self._paths, own=True)

    def put_back(self) -> None:
        for path, file, shelved in self._places(("",)):
            if os.path.lexists(file) and os.path.lexists(shelved):
                raise FootlightError("A file of this name is in the way.", path)
        self._refuse_if_shelf_gone()
        try:
            for path, file, shelved in self._places():
                if os.path.lexists(shelved):
                    with asset_files.explained("put back", path):
                        file.parent.mkdir(parents=True, exist_ok=True)
                        shutil.move(shelved, file)
        finally:
            self._assets.refresh(self._paths, own=True)

    def exchange(self, to_trash: bool) -> None:
        """Swap each file with its copy. The .meta stays, and so references go on working."""
        self._refuse_if_shelf_gone()
        aside = self._shelf / "aside"
        try:
            for path, file, shelved in self._places(("",)):
                if path in self._exchanged:
                    continue
                with asset_files.explained("put back", path):
                    if os.path.lexists(file):
                        _copy_whole(file, aside)
                        if to_trash:
                            asset_files.send_to_trash(self._assets, path)
                    shutil.move(shelved, file)
                    if os.path.lexists(aside):
                        aside.rename(shelved)
                self._exchanged.add(path)
            self._exchanged.clear()
        finally:
            self._assets.refresh(self._paths)

    def _refuse_if_shelf_gone(self) -> None:
        if not self._shelf.is_dir():
            raise FootlightError("The copy that was kept for Undo is gone.", self._paths[0])

    def _places(self, extras: tuple[str, ...] = ("", META)) -> Iterable[tuple[str, Path, Path]]:
        for number, path in enumerate(self._paths):
            for extra in extras:
                yield path, self._assets.file_of(path + extra), self._shelf / f"{number}{extra}"


def _version_of(file: Path) -> object:
    """Undoing an edit of these writes the file again, so its time would not tell."""
    if file.suffix.lower() in _EDITED_IN_STEPS:
        return hash(file.read_bytes())
    status = file.stat()
    return status.st_size, status.st_mtime_ns


def _copy_whole(source: Path, target: Path) -> None:
    if source.is_dir() and not source.is_symlink():
        shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)
    else:
        shutil.copy2(source, target, follow_symlinks=False)


def _move_whole(source: Path, target: Path) -> None:
    """A folder that a failed try has left at `target` may be all that there is of some files."""
    if target.is_dir() and not target.is_symlink():
        _copy_whole(source, target)
        shutil.rmtree(source)
    else:
        shutil.move(source, target)


class _Make(AlreadyDone):
    def __init__(self, label: str, files: _Files) -> None:
        self.label = label
        self._files = files
        self._as_made = files.version()

    def redo(self) -> None:
        self._files.put_back()

    def revert(self) -> None:
        # What the user has written in them since must not end with the editor.
        self._files.take_out(to_trash=self._files.version() != self._as_made)


class _Replace(AlreadyDone):
    def __init__(self, label: str, files: _Files) -> None:
        self.label = label
        self._files = files
        self._as_made = files.version()

    def redo(self) -> None:
        self._files.exchange(to_trash=True)

    def revert(self) -> None:
        self._files.exchange(to_trash=self._files.version() != self._as_made)


@dataclass
class _Delete:
    files: _Files
    label = "Delete Assets"

    def apply(self) -> None:
        self.files.take_out(to_trash=True)

    def revert(self) -> None:
        self.files.put_back()


@dataclass
class _Move:
    label: str
    context: Context
    moves: dict[str, str]

    def apply(self) -> None:
        self._move(self.moves)

    def revert(self) -> None:
        self._move({new: old for old, new in self.moves.items()})

    def _move(self, moves: Mapping[str, str]) -> None:
        def moved(path: str) -> str:
            return asset_files.moved_path(path, moves)

        project, selection = self.context.project, self.context.service(AssetSelection)
        selected, shown = selection.paths, selection.folder
        asset_files.move(project.assets, moves)
        selection.open_folder(moved(shown))
        selection.select(filter(selection.file_of, map(moved, selected)))
        settings = project.settings
        start = settings.start_scene and moved(settings.start_scene)
        groups = {name: list(map(moved, paths)) for name, paths in settings.assets.groups.items()}
        if (start, groups) != (settings.start_scene, settings.assets.groups):
            settings.start_scene, settings.assets.groups = start, groups
            project.save()
            self.context.settings_changed.emit()
