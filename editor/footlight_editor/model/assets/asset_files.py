"""Making, bringing in, moving and deleting a project's files. Nothing is ever overwritten."""

from __future__ import annotations

import os
import posixpath
import shutil
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from footlight.assets import AssetDatabase, uses_in
from footlight.assets.atlas import ATLAS_ENDING
from footlight.assets.meta import META, meta_text, read_meta
from footlight.assets.paths import ASSETS, is_ignored, is_within, parent_of
from footlight.assets.references import needed_paths
from footlight.assets.schema import to_json
from footlight.assets.sheet import image_path
from footlight.errors import FootlightError
from footlight.files import TEMPORARY_SUFFIX, UNSAFE_NAME, new_id, parse_json, read_text

_LONGEST_STEM = 60


def check_name(name: str) -> None:
    """Raise unless a file or folder may have this name."""
    if is_ignored(name) or name.lower().endswith(META):
        raise FootlightError(f"A file called {name!r} would be hidden. Choose another name.")
    if not name or UNSAFE_NAME.search(name):  # Everywhere, so that Windows can check it out.
        marks = '< > : " / \\ | ? *'
        raise FootlightError(f"{name!r} is no file name on every system. Avoid {marks} in it.")


def stem_for(name: str, otherwise: str) -> str:
    """A stem for the file of something with any name, such as an object or a sheet's tag."""
    stem = " ".join(UNSAFE_NAME.sub(" ", name).replace("#", " ").split())
    stem = stem[:_LONGEST_STEM].strip(". ")
    try:
        check_name(stem)
    except FootlightError:
        return otherwise
    return stem


def free_path(
    assets: AssetDatabase, folder: str, stem: str, ending: str = "", taken: Container[str] = ()
) -> str:
    """A path in a folder that no file has and is not `taken`, by adding a number if need be."""
    check_name(stem + ending)
    path, number = f"{folder}/{stem}{ending}", 1
    gap = "_" if ending == ".py" else " "
    while path in taken or any(
        os.path.lexists(assets.file_of(path + extra)) for extra in ("", META)
    ):
        number += 1
        path = f"{folder}/{stem}{gap}{number}{ending}"
    return path


def split_name(assets: AssetDatabase, path: str) -> tuple[str, str]:
    """A name's stem and ending. A folder has no ending."""
    name = PurePosixPath(path)
    return (name.name, "") if path in assets.index.children else (name.stem, name.suffix)


def make_folder(assets: AssetDatabase, path: str) -> None:
    """Make an empty folder."""
    with explained("made", path):
        assets.file_of(path).mkdir(parents=True)
    assets.refresh([path], own=True)


def outermost(paths: Iterable[str]) -> list[str]:
    """The paths that do not lie within another of them. assets/ itself is left out."""
    chosen = dict.fromkeys(path for path in paths if path != ASSETS)
    return [
        p for p in chosen if not any(up.as_posix() in chosen for up in PurePosixPath(p).parents)
    ]


def move(assets: AssetDatabase, moves: Mapping[str, str]) -> None:
    """Move or rename files, with their .meta, and folders. References go on working."""
    moves = {old: new for old, new in moves.items() if old != new}
    for old, new in moves.items():
        source, target = assets.file_of(old), assets.file_of(new)
        check_name(target.name)
        if is_within(new, old):
            raise FootlightError("A folder cannot be moved into itself.", old)
        recased = old.casefold() == new.casefold() and target.exists() and target.samefile(source)
        if os.path.lexists(target) and not recased:
            raise FootlightError("A file of this name is there already.", new)
    if len({new.casefold() for new in moves.values()}) < len(moves):
        raise FootlightError("Two of these have the same name, so they cannot share a folder.")
    images = _images_of_sheets(assets) if moves else {}
    done: dict[str, str] = {}
    try:
        for old, new in moves.items():
            _move_one(assets, old, new)
            done[old] = new
    except FootlightError:
        with suppress(FootlightError):  # All or none, so that it can be tried again.
            for old in reversed(list(done)):
                _move_one(assets, done[old], old)
                del done[old]
        raise
    finally:
        assets.refresh([*done, *done.values()], own=True)
        _keep_sheets_linked(assets, images)
        _keep_folders_packed(assets, done)


def moved_path(path: str, moves: Mapping[str, str]) -> str:
    """Where a path is after some files and folders were moved."""
    old = next((old for old in moves if is_within(path, old)), None)
    return path if old is None else moves[old] + path[len(old) :]


def links_broken_by(assets: AssetDatabase, moves: Mapping[str, str]) -> dict[str, list[str]]:
    """The files, such as maps, that would lose others which they name by path, with those."""

    def way(start: str, end: str) -> str:
        return posixpath.relpath(f"/{end}", f"/{parent_of(start)}")

    broken = {}
    for path in assets.paths():
        needed = needed_paths(assets, path)
        moved = moved_path(path, moves) if needed else path
        if lost := [p for p in needed if way(path, p) != way(moved, moved_path(p, moves))]:
            broken[path] = lost
    return broken


def trash(assets: AssetDatabase, paths: Iterable[str]) -> None:
    """Send files and folders to the system's trash. Where there is none, they stay."""
    chosen = outermost(paths)
    try:
        for path in chosen:
            send_to_trash(assets, path)
            send_to_trash(assets, path + META)
    finally:
        assets.refresh(chosen, own=True)


def with_sheet_images(sources: Iterable[Path]) -> list[Path]:
    """The files to bring in for a drop: no lone .meta, and with each sheet the image beside it."""
    files = dict.fromkeys(source for source in sources if source.suffix != META)
    for source in [file for file in files if file.suffix.lower() == ".json"]:
        with suppress(FootlightError):
            name = image_path(parse_json(read_text(source), source.name), f"{ASSETS}/{source.name}")
            if name and parent_of(name) == ASSETS:
                image = source.with_name(PurePosixPath(name).name)
                files.update({image: None} if image.is_file() else {})
    return list(files)


def copy_in(
    assets: AssetDatabase,
    copies: Mapping[str, Path],
    report: Callable[[int, int], None],
    replace: Container[str],
) -> None:
    """Copy files and folders to free paths of the project. It may run on any thread.

    Each appears whole or not at all. A file at a path in `replace` goes to the trash and
    leaves its .meta to the new one. Call `refresh` afterwards.
    """
    for number, (path, source) in enumerate(copies.items()):
        report(number, len(copies))
        target = assets.file_of(path)
        if target.resolve().is_relative_to(source.resolve()):
            raise FootlightError("A folder cannot be copied into itself.", source)
        staged = target.with_name(f".{new_id()}{TEMPORARY_SUFFIX}")
        try:
            with explained("copied", source):
                target.parent.mkdir(parents=True, exist_ok=True)
                _copy(source, staged)
                meta, kept = Path(f"{source}{META}"), assets.file_of(path + META)
                if _is_our_meta(meta) and not kept.exists():
                    shutil.copyfile(meta, kept)
                if path in replace and target.is_file():
                    send_to_trash(assets, path)
                if os.path.lexists(target):
                    raise FootlightError("A file of this name is there already.", path)
                staged.rename(target)
        finally:
            shutil.rmtree(staged, ignore_errors=True)
            with suppress(OSError):
                staged.unlink()


def send_to_trash(assets: AssetDatabase, path: str) -> None:
    """One file or folder, without its .meta. Call `refresh` afterwards."""
    from send2trash import send2trash

    if os.path.lexists(file := assets.file_of(path)):
        with explained("moved to the trash", path):
            send2trash(os.fspath(file))


def _copy(source: Path, target: Path) -> None:
    """Contents only: a file from a read-only disk must not come in read-only."""
    if not source.is_dir():
        shutil.copyfile(source, target)
        return
    target.mkdir()
    for child in source.iterdir():
        foreign = child.suffix == META and not _is_our_meta(child)
        if not (is_ignored(child.name) or foreign or child.is_symlink()):
            _copy(child, target / child.name)


def _is_our_meta(file: Path) -> bool:
    with suppress(FootlightError):
        return bool(read_meta(file, file.name))
    return False


def _move_one(assets: AssetDatabase, old: str, new: str) -> None:
    source, target, meta = assets.file_of(old), assets.file_of(new), assets.file_of(old + META)
    with explained("moved", old):
        source.rename(target)
        try:
            if meta.exists():
                meta.replace(assets.file_of(new + META))
        except OSError:
            target.rename(source)
            raise


def _images_of_sheets(assets: AssetDatabase) -> dict[str, dict[str, str]]:
    """For the id of each sheet, the reference to the image that its JSON names."""
    return {
        assets.reference_to(path)["asset"]: assets.reference_to(use.reference["path"])
        for path in assets.paths(endings=(".json",))
        for use in uses_in(assets, path)
        if use.place == "image" and "path" in use.reference
    }


def _keep_sheets_linked(assets: AssetDatabase, before: dict[str, dict[str, str]]) -> None:
    """A sheet's JSON is another program's, so a link that a move broke is noted in its .meta."""
    for sheet_id, now in _images_of_sheets(assets).items() if before else ():
        image = before.get(sheet_id, {}).get("asset")
        sheet = assets.index.by_id[sheet_id]
        if image and "asset" not in now and not sheet.error:
            settings = {**sheet.meta, "image": {"asset": image}}
            assets.write(sheet.path + META, meta_text(sheet_id, sheet.path, settings))


def _keep_folders_packed(assets: AssetDatabase, moves: Mapping[str, str]) -> None:
    for path in assets.paths(endings=(ATLAS_ENDING,)):
        folders = [use.reference.get("folder", "") for use in uses_in(assets, path)]
        if any(moved_path(folder, moves) != folder for folder in folders):
            data = parse_json(read_text(assets.file_of(path), path), path)
            for source in data.get("sources", ()):
                if "folder" in source:
                    inside = assets.file_of(source["folder"]).relative_to(assets.root or "")
                    source["folder"] = moved_path(inside.as_posix(), moves)
            assets.write(path, to_json(data))


@contextmanager
def explained(what: str, path: str | Path) -> Iterator[None]:
    """Turn the block's OSError into "It cannot be `what`", with the cause."""
    try:
        yield
    except OSError as error:
        raise FootlightError(f"It cannot be {what}: {error.strerror or error}.", path) from None
