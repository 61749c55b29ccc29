"""`footlight import MAP PROJECT`."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from footlight import FootlightError, Vec2
from footlight.plugins import load_plugins
from footlight.sdk import (
    PROJECT_FILE,
    Project,
    Record,
    SceneData,
    Source,
    dump_scene,
    linked_layout,
    new_id,
    still_to_copy,
    write_atomic,
)
from footlight_editor.cli import FINE, create_project, printable
from footlight_tiled.files import Files
from footlight_tiled.importer import convert
from footlight_tiled.reading import Map
from footlight_tiled.scene import Scene, transform

#: Tiles up to this size are taken for pixel art, in a new project.
_PIXEL_ART = 32
#: The first scene shows the whole map, but at most so many pixels of it.
_LARGEST_VIEW = Vec2(3840, 2160)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="MAP", type=Path, help="a .tmx, .tmj or .json map")
    parser.add_argument("project", metavar="PROJECT", type=Path, help="a project, or a new folder")
    parser.add_argument("--into", default="assets", metavar="FOLDER", help="where in the assets")
    parser.add_argument("--replace", action="store_true", help="overwrite files that differ")


def run(arguments: Namespace) -> int:
    file, root = Path(os.path.abspath(arguments.source)), arguments.project
    Map(file, Files())
    # A map that cannot be used is refused before the project is touched.
    with TemporaryDirectory() as folder:
        write_atomic(Path(folder, PROJECT_FILE), 'format = 1\nname = "Trial"\n')
        trial = _opened(Path(folder))
        with closing(trial.assets):
            layout = linked_layout(trial.assets, [file]) or {file.name: file}
            try:
                tried = _bring(trial, layout, "assets", replace=False)
            except FootlightError as error:
                raise FootlightError(error.reason, arguments.source) from None
    is_new = not (root / PROJECT_FILE).is_file()
    project = _new_project(root, tried) if is_new else _opened(root)
    with closing(project.assets):
        into = project.assets.file_of(arguments.into).relative_to(project.root or "").as_posix()
        scene = _bring(project, layout, into, arguments.replace)
        path = scene.files.source.path
        lines = [f"Imported {path}. Files that came with it: {len(layout) - 1}."]
        if is_new:
            records = [_camera(scene), _instance(scene)]
            project.assets.write(str(project.settings.start_scene), dump_scene(SceneData(records)))
            lines.append(f"To see it: footlight {root}")
    lines += [f"warning: {note}" for note in scene.notes]
    if scene.without_prefab:
        lines.append(f"No prefab is named as these classes yet: {', '.join(scene.without_prefab)}.")
    print("\n".join(map(printable, lines)))
    return FINE


def _opened(root: Path) -> Project:
    project = Project.open(root)
    load_plugins(project, trusted=False)
    return project


def _new_project(root: Path, scene: Scene) -> Project:
    project = Project.open(create_project(root, "empty"))
    project.settings.assets.pixels_per_unit = scene.unit
    if scene.level.facts["tilewidth"] <= _PIXEL_ART and scene.parts.tiles:
        project.settings.assets.filter = "nearest"
    project.save()
    return _opened(root)


def _bring(project: Project, layout: Mapping[str, Path], folder: str, replace: bool) -> Scene:
    """Copy a map and its files. The map is the first of them."""
    assets, path = project.assets, f"{folder}/{next(iter(layout))}"
    copies = still_to_copy(assets, layout, folder)
    for target in () if replace else copies:
        if os.path.lexists(assets.file_of(target)):
            way_out = "Give --replace, or another folder with --into."
            raise FootlightError(
                f"The project has a different file of this name. {way_out}", target
            )
    for target, file in copies.items():
        try:
            write_atomic(assets.file_of(target), file.read_bytes())
        except OSError as error:
            raise FootlightError(f"The file cannot be read: {error.strerror}.", file) from None
    assets.refresh()
    if assets.kind_of(path) is None:
        raise FootlightError("The plugin tiled is off, or the file's name is ignored.", path)
    return convert(Source(assets.file_of(path), path, {}, assets))


def _camera(scene: Scene) -> Record:
    facts, background = scene.level.facts, scene.level.background
    whole = facts["width"] * facts["tilewidth"], facts["height"] * facts["tileheight"]
    size = Vec2(*(max(min(*sides), 1) for sides in zip(whole, _LARGEST_VIEW, strict=True)))
    half_height = max(size.y, size.x * _LARGEST_VIEW.y / _LARGEST_VIEW.x) / 2 / scene.unit
    camera: Record = {"$type": "fl.Camera", "orthographic_size": half_height}
    if background:
        camera["background"] = [channel / 255 for channel in background]
    components = [transform(scene.in_units(size / 2)), camera]
    return {"id": new_id(), "name": "Main Camera", "tag": "MainCamera", "components": components}


def _instance(scene: Scene) -> Record:
    source = scene.files.source
    prefab = source.database.reference_to(source.path)
    return {"id": new_id(), "name": source.file.stem, "prefab": prefab, "overrides": []}
