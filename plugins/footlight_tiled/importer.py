"""A map as a prefab."""

import os
from contextlib import suppress
from pathlib import Path

from footlight import FootlightError, Prefab, Vec2
from footlight.sdk import IMAGE_ENDINGS, Baked, SceneData, Source, dump_scene
from footlight_tiled.files import Files, ProjectFiles, blaming
from footlight_tiled.layers import Layers
from footlight_tiled.reading import Map
from footlight_tiled.scene import Scene, Style, transform
from footlight_tiled.shapes import pair
from footlight_tiled.sniffing import is_map

#: Of the files that a map names, only such as a game uses are brought in with it.
_BROUGHT = (*IMAGE_ENDINGS, ".wav", ".ogg", ".mp3", ".flac")


def read(source: Source) -> Prefab:
    return Prefab.from_data(_data(source), is_level=True)


def bake(source: Source) -> Baked:
    return Baked(".prefab", dump_scene(_data(source)))


def needs(file: Path) -> list[Path]:
    """The tilesets, templates, images and sounds of a map, as far as it can be read."""
    files = Files()
    if is_map(file):
        with suppress(FootlightError):
            Map(Path(os.path.abspath(file)), files)
    media = (each for each in files.named if each.suffix.lower() in _BROUGHT)
    return list(filter(files.exists, dict.fromkeys([*files.documents[1:], *media])))


def convert(source: Source) -> Scene:
    files = ProjectFiles(source)
    level = Map(Path(os.path.abspath(source.file)), files)
    facts = level.facts
    with blaming(source.path):
        scene = Scene(level, files)
        size = Vec2(facts["width"] * facts["tilewidth"], facts["height"] * facts["tileheight"])
        described = scene.described(facts["class"], level.properties, size=pair(size / scene.unit))
        root = scene.add("map", source.file.stem, None)
        root["components"] = [transform(Vec2.zero), *described]
        Layers(scene, root).add_all(Style().with_own(True, 1, level.properties))
    scene.set_orders()
    return scene


def _data(source: Source) -> SceneData:
    scene = convert(source)
    extra = {"parts": scene.parts.made}
    return SceneData(scene.records, extra, source.path, notes=tuple(scene.notes))
