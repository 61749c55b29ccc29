"""The actions on existing assets. Without `path` or `paths`, each acts on the selection."""

import json
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from footlight.assets import IMAGE_ENDINGS, Use, find_references
from footlight.assets.atlas import ATLAS_ENDING
from footlight.assets.linked_files import linked_layout, still_to_copy
from footlight.assets.paths import ASSETS, is_within, parent_of
from footlight.assets.text import TEXT_ENDINGS
from footlight.errors import FootlightError
from footlight.scenes import Prefab
from footlight_editor.model.assets import asset_edits, asset_files, file_steps
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Registry

TRASH = "Move to Trash"
KEEP_BOTH, REPLACE = "Keep Both", "Replace"


def register(registry: Registry) -> None:
    def item(name: str, title: str, run: Callable[..., Any], group: int, **options: Any) -> Action:
        panels = ("project",) if "key" in options else ()
        options = {"when": _has_files, **options}
        return Action(
            f"assets.{name}", title, run, menu="Assets", group=group, panels=panels, **options
        )

    registry.add(
        Action("assets.open", "Open Asset", _open, listed=False),
        Action("assets.reveal", "Show in Project", _reveal, listed=False),
        Action("assets.move", "Move Assets", _move, listed=False),
        item("import", "Import Files…", _import, 10, when=None, icon="import"),
        item("rename", "Rename", _rename, 20, key="F2"),
        item("duplicate", "Duplicate", _duplicate, 20, key="Ctrl+D"),
        item("delete", "Delete", _delete, 20, key=("Del", "Ctrl+Backspace"), icon="delete"),
        item("pack", "Pack into New Atlas", _pack, 30, when=_packable),
        item("find_references", "Find References", _find_references, 40, icon="magnify"),
        item("copy_path", "Copy Path", _copy_path, 40, when=lambda c: _selection(c).paths),
        item("show_in_file_manager", "Show in File Manager", _show_folder, 40, when=None),
        Action("assets.refresh", "Refresh", _refresh, menu="Assets", group=40, key="Ctrl+R"),
    )


def _selection(context: Context) -> AssetSelection:
    return context.service(AssetSelection)


def _has_files(context: Context) -> bool:
    return bool(_files(context))


def _files(context: Context) -> list[str]:
    return [path for path in _selection(context).files if path != ASSETS]


def _packable(context: Context) -> list[str]:
    return [path for path in _selection(context).paths if asset_edits.can_pack(context, path)]


def _open(context: Context, path: str) -> None:
    selection = _selection(context)
    file = selection.file_of(path)
    if file is None:
        raise FootlightError("There is no such asset.", path)
    ending = PurePosixPath(file).suffix.lower()
    if file in context.project.assets.index.children:
        context.show_panel("project").open_folder(file)
    elif f"open{ending}" in context.registry.actions:
        context.call(f"open{ending}", path=file)
    elif ending in IMAGE_ENDINGS:
        context.call("sprites.edit", path=path)
    elif ending == ".scene":
        context.call("file.open_scene", path=file)
    elif ending in (".py", ".md", ".toml", *TEXT_ENDINGS):
        context.open_source(file)
    else:
        # Not handed to the system, which would run a program as readily as show a picture.
        selection.select([path])
        context.show_panel("inspector")


def _reveal(context: Context, path: str, select: bool = True) -> None:
    context.show_panel("project").reveal([path], select)


def _move(context: Context, paths: Iterable[str], folder: str, name: str | None = None) -> None:
    """Move files and folders into a folder. One of them alone may get a new `name`."""
    if name is not None:
        asset_files.check_name(name)
    outer = asset_files.outermost(paths)
    moves = {path: f"{folder}/{name or PurePosixPath(path).name}" for path in outer}
    verb, label = ("Move", "Move Assets") if name is None else ("Rename", "Rename Asset")
    if _may_break_links(context, verb, moves):
        file_steps.move(context, label, moves)


def _may_break_links(context: Context, verb: str, moves: dict[str, str]) -> bool:
    with context.progress("Looking for references"):
        broken = asset_files.links_broken_by(context.project.assets, moves)
    if not broken:
        return True
    lost = dict.fromkeys(PurePosixPath(path).name for paths in broken.values() for path in paths)
    text = (
        f"This would break {_listed(list(broken))}, by changing the path to {_listed(list(lost))}."
        "\n\nSuch paths are kept by the program that made the files, and you would have to mend "
        "them there. Files that move together keep their links."
    )
    return context.ask.choose("break_links", text, [f"{verb} Anyway"]) is not None


def _rename(context: Context) -> None:
    context.show_panel("project").begin_rename(_files(context)[-1])


def _duplicate(context: Context) -> None:
    assets = context.project.assets
    copies: dict[str, Path] = {}
    for path in asset_files.outermost(_files(context)):
        free = asset_files.free_path(
            assets, parent_of(path), *asset_files.split_name(assets, path), taken=copies
        )
        copies[free] = assets.file_of(path)
    _copy(context, "Duplicate", copies)


def _import(
    context: Context,
    files: Iterable[Path] | None = None,
    folder: str | None = None,
    then: Callable[[list[str]], object] | None = None,
) -> None:
    """Copy files in. Their paths in the project go to `then`, or else they are shown."""
    assets, folder = context.project.assets, folder or _selection(context).folder
    if files is None:
        chosen = context.ask.file_to_open("import_file", "Import", Path.home())
        files = [chosen] if chosen else []
    here = assets.file_of(folder).resolve()
    files = [Path(os.path.abspath(file)) for file in files]
    if layout := linked_layout(assets, files):
        _import_linked(context, layout, folder, files, then)
        if not (files := [file for file in files if file not in layout.values()]):
            return
    wanted = asset_files.with_sheet_images(files)
    sources = [source for source in wanted if source.parent.resolve() != here]
    present = [f"{folder}/{source.name}" for source in wanted if source.parent.resolve() == here]
    clashes = [s for s in sources if s.is_file() and f"{folder}/{s.name}" in assets.index.files]
    if clashes:
        answer = _ask_of_clashes(context, [source.name for source in clashes])
        if answer is None:
            return
        clashes = clashes if answer == REPLACE else []
    copies: dict[str, Path] = {}
    for source in sources:
        path = f"{folder}/{source.name}"
        if source not in clashes or path in copies:
            name = (source.name, "") if source.is_dir() else (source.stem, source.suffix)
            path = asset_files.free_path(assets, folder, *name, taken=copies)
        copies[path] = source
    deliver = (lambda new: then(present + new)) if then else None
    _copy(context, "Import", copies, deliver)


def _import_linked(
    context: Context,
    layout: dict[str, Path],
    folder: str,
    asked: list[Path],
    then: Callable[[list[str]], object] | None,
) -> None:
    """These files name each other, so to keep both of any, all go into a new folder."""
    assets = context.project.assets
    copies = still_to_copy(assets, layout, folder)
    if clashes := [PurePosixPath(path).name for path in copies if assets.file_of(path).is_file()]:
        if (answer := _ask_of_clashes(context, clashes)) is None:
            return
        if answer == KEEP_BOTH:
            folder = asset_files.free_path(assets, folder, next(iter(layout.values())).stem, "")
            copies = still_to_copy(assets, layout, folder)
    paths = [f"{folder}/{path}" for path, file in layout.items() if file in asked]
    deliver = then or context.show_panel("project").reveal
    _copy(context, "Import", copies, lambda _: deliver(paths))


def _ask_of_clashes(context: Context, names: list[str]) -> str | None:
    text = f"This folder already has {_listed(names)}."
    text += " Replacing keeps references, and trashes the old."
    return context.ask.choose("import_clash", text, [KEEP_BOTH, REPLACE])


def _copy(
    context: Context,
    verb: str,
    copies: dict[str, Path],
    then: Callable[[list[str]], object] | None = None,
) -> None:
    assets = context.project.assets

    def finish() -> None:
        for path in copies:
            if assets.kind_of(path) is Prefab:  # So that one which cannot be used says so now.
                assets.resolve({"path": path}, Prefab)
        if then:
            then(list(copies))
        elif copies:
            context.show_panel("project").reveal(list(copies))

    file_steps.copy_in(context, f"{verb} Assets", copies, finish)


def _delete(context: Context) -> None:
    paths = asset_files.outermost(_files(context))
    with context.progress("Looking for references"):
        uses = _search(context, paths)()
    users = [u.path for u in uses if not any(is_within(u.path, path) for path in paths)]
    text = f"Move {_listed([PurePosixPath(path).name for path in paths])} to the trash?"
    if users:
        text += f"\n\nStill in use by {_listed(list(dict.fromkeys(users)))}."
    if context.ask.choose("delete_assets", text, [TRASH]):
        with context.progress("Deleting"):
            file_steps.delete(context, paths)


def _pack(context: Context) -> str:
    assets, folder = context.project.assets, _selection(context).folder
    sources = _packable(context)
    stem = (
        asset_files.split_name(assets, sources[0])[0] if sources[0] in assets.index.children else ""
    )
    path = asset_files.free_path(assets, folder, stem or "New Atlas", ATLAS_ENDING)
    asset_edits.pack(context, path, sources)
    context.call("assets.reveal", path=path)
    return path


def _search(context: Context, paths: list[str]) -> Callable[[], list[Use]]:
    """A search that any thread may run. It sees the open scene as it is now, saved or not."""
    document, unsaved = context.document, {}
    if document.dirty:
        name = context.log.shown(str(document.path)) if document.path else None
        unsaved[name or "the open scene"] = json.loads(document.text())
    return partial(find_references, context.project.assets, *paths, unsaved=unsaved)


def _find_references(context: Context) -> None:
    paths = _files(context)
    search = _search(context, paths)
    title = _listed([PurePosixPath(path).name for path in paths])
    context.tasks.background(
        "Looking for references",
        lambda _: search(),
        lambda uses: context.show_panel("project").show_uses(title, uses),
    )


def _copy_path(context: Context) -> None:
    QGuiApplication.clipboard().setText("\n".join(_selection(context).paths))


def _show_folder(context: Context) -> None:
    selection = _selection(context)
    folder = parent_of(files[0]) if (files := _files(context)) else selection.folder
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(context.project.assets.file_of(folder))))


def _refresh(context: Context) -> None:
    context.project.assets.refresh()


def _listed(names: list[str]) -> str:
    rest = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
    return ", ".join(names[:3]) + rest
