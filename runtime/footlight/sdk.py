"""What plugins may use of the engine besides `footlight` and `footlight.ui`."""

from footlight.assets import (
    IMAGE_ENDINGS,
    PROJECT_FILE,
    AssetDatabase,
    Baked,
    Project,
    Region,
    Source,
)
from footlight.files import new_id, parse_json, read_text, write_atomic
from footlight.log import Entry, Log
from footlight.profiling.findings import Evidence, Finding
from footlight.scenes import Builder, Record, SceneData, dump_scene, expand_scene, parse_scene
from footlight.tilemap import chunk_texts, grid_texts, tile_flips
from footlight.ui.analysis import Subject
from footlight.world import World

__all__ = [
    "IMAGE_ENDINGS",
    "PROJECT_FILE",
    "AssetDatabase",
    "Baked",
    "Builder",
    "Entry",
    "Evidence",
    "Finding",
    "Log",
    "Project",
    "Record",
    "Region",
    "SceneData",
    "Source",
    "Subject",
    "World",
    "chunk_texts",
    "dump_scene",
    "expand_scene",
    "grid_texts",
    "new_id",
    "parse_json",
    "parse_scene",
    "read_text",
    "tile_flips",
    "write_atomic",
]
