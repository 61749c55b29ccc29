"""Making, moving and deleting a project's files as undo steps."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from footlight.assets.meta import META
from footlight.errors import FootlightError
from footlight.files import new_id
from footlight_editor.model import asset_files
from footlight_editor.model.asset_selection import AssetSelection
from footlight_editor.model.context import Context


def note_made(context: Context, label: str, paths: Iterable[str]) -> None:
    """Have Undo take away files and folders that have just been made."""
    if made := asset_files.outermost(paths):
        context.document.push(_Make(label, _Files(context, made)))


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
    """Files and folders that leave the project and come back together, each with its .meta."""

    def __init__(self, context: Context, paths: list[str]) -> None:
        self._assets = context.project.assets
        self._paths = paths
        self._shelf = context.service(_Shelf).folder / new_id()

    def stamps(self) -> dict[Path, tuple[int, int]]:
        """It changes when any of the files is written."""
        tops = map(self._assets.file_of, self._paths)
        files = (file for top in tops for file in (top, *top.rglob("*")) if file.is_file())
        stats = ((file, file.stat()) for file in files if file.suffix != META)
        return {file: (stat.st_size, stat.st_mtime_ns) for file, stat in stats}

    def take_out(self, to_trash: bool) -> None:
        """With `to_trash` they outlast the editor."""
        try:
            for path, file, shelved in self._places():
                with asset_files.explained("kept for Undo", path):
                    shelved.parent.mkdir(parents=True, exist_ok=True)
                    if os.path.lexists(file):
                        (_copy_whole if to_trash else shutil.move)(file, shelved)
            if to_trash:
                asset_files.trash(self._assets, self._paths)
        finally:
            self._assets.refresh(self._paths, own=True)

    def put_back(self) -> None:
        for path in self._paths:
            if os.path.lexists(self._assets.file_of(path)):
                raise FootlightError("A file of this name is in the way.", path)
        if not self._shelf.is_dir():
            raise FootlightError("The copy that was kept for Undo is gone.", self._paths[0])
        try:
            for path, file, shelved in self._places():
                if os.path.lexists(shelved):
                    with asset_files.explained("put back", path):
                        file.parent.mkdir(parents=True, exist_ok=True)
                        shutil.move(shelved, file)
        finally:
            self._assets.refresh(self._paths, own=True)

    def _places(self) -> Iterable[tuple[str, Path, Path]]:
        for number, path in enumerate(self._paths):
            for extra in ("", META):
                yield path, self._assets.file_of(path + extra), self._shelf / f"{number}{extra}"


def _copy_whole(source: Path, target: Path) -> None:
    if source.is_dir() and not source.is_symlink():
        shutil.copytree(source, target, symlinks=True)
    else:
        shutil.copy2(source, target, follow_symlinks=False)


class _Make:
    def __init__(self, label: str, files: _Files) -> None:
        self.label = label
        self._files = files
        self._as_made = files.stamps()
        self._undone = False

    def apply(self) -> None:
        if self._undone:
            self._files.put_back()
            self._undone = False

    def revert(self) -> None:
        # What the user has written in them since must not end with the editor.
        self._files.take_out(to_trash=self._files.stamps() != self._as_made)
        self._undone = True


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
