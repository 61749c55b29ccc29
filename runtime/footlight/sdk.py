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
from footlight.assets.images import measure_image
from footlight.assets.linked_files import linked_layout, still_to_copy
from footlight.assets.meta import meta_text, read_meta
from footlight.assets.paths import is_ignored
from footlight.assets.text import TEXT_ENDINGS
from footlight.audio.clip import AUDIO_ENDINGS
from footlight.errors import FootlightError
from footlight.fields import (
    BoolKind,
    ChoiceKind,
    ColorKind,
    DataclassKind,
    FloatKind,
    IntKind,
    Kind,
    ListKind,
    ReferenceKind,
    TextKind,
    Vec2Kind,
    schema,
)
from footlight.files import (
    MAX_NESTING,
    new_id,
    parse_json,
    read_text,
    refuse_conflict_marks,
    write_atomic,
)
from footlight.log import Entry, Log
from footlight.physics.geometry import convex_parts
from footlight.physics.settings import PhysicsSettings
from footlight.profiling.findings import Evidence, Finding
from footlight.render import ScreenSize
from footlight.scenes import Builder, Record, SceneData, dump_scene, expand_scene, parse_scene
from footlight.scenes.copies import member_id, relinked, targets_in
from footlight.scenes.data_assets import data_text
from footlight.scenes.prefabs.sources import (
    DEEPEST_NESTING,
    MOST_OBJECTS_IN_PREFAB,
    MOST_OBJECTS_IN_SCENE,
)
from footlight.tilemap import chunk_texts, grid_texts, tile_flips
from footlight.ui.analysis import Subject
from footlight.ui.text.font import FONT_ENDINGS
from footlight.world import World

__all__ = [
    "AUDIO_ENDINGS",
    "DEEPEST_NESTING",
    "FONT_ENDINGS",
    "IMAGE_ENDINGS",
    "MAX_NESTING",
    "MOST_OBJECTS_IN_PREFAB",
    "MOST_OBJECTS_IN_SCENE",
    "PROJECT_FILE",
    "TEXT_ENDINGS",
    "AssetDatabase",
    "Baked",
    "BoolKind",
    "Builder",
    "ChoiceKind",
    "ColorKind",
    "DataclassKind",
    "Entry",
    "Evidence",
    "Finding",
    "FloatKind",
    "FootlightError",
    "IntKind",
    "Kind",
    "ListKind",
    "Log",
    "PhysicsSettings",
    "Project",
    "Record",
    "ReferenceKind",
    "Region",
    "SceneData",
    "ScreenSize",
    "Source",
    "Subject",
    "TextKind",
    "Vec2Kind",
    "World",
    "chunk_texts",
    "convex_parts",
    "data_text",
    "dump_scene",
    "expand_scene",
    "grid_texts",
    "is_ignored",
    "linked_layout",
    "measure_image",
    "member_id",
    "meta_text",
    "new_id",
    "parse_json",
    "parse_scene",
    "read_meta",
    "read_text",
    "refuse_conflict_marks",
    "relinked",
    "schema",
    "still_to_copy",
    "targets_in",
    "tile_flips",
    "write_atomic",
]
