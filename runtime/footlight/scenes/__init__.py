"""Scene and prefab files, and the way between their records and a world's objects."""

from footlight.assets import Importer, register_importer
from footlight.scenes.asset import SceneAsset, read_scene
from footlight.scenes.builder import Builder
from footlight.scenes.data_assets import DATA_ENDING, DataAsset, DataFile, read_data
from footlight.scenes.format import Record, SceneData, dump_scene, parse_scene
from footlight.scenes.links import WorldLinks
from footlight.scenes.manager import SceneManager, dont_destroy_on_load
from footlight.scenes.operations import LoadSceneMode, Scene, SceneOperation
from footlight.scenes.prefabs import Prefab, collapse_scene, expand_scene, follow_scene
from footlight.scenes.prefabs.prefab import read_prefab
from footlight.scenes.records import (
    class_of,
    component_record,
    field_data,
    object_record,
    tree_records,
)
from footlight.scenes.script_data import ScriptData

register_importer(Importer((".scene",), SceneAsset, read_scene))
register_importer(Importer((".prefab",), Prefab, read_prefab))
register_importer(Importer((DATA_ENDING,), DataFile, read_data))

__all__ = [
    "Builder",
    "DataAsset",
    "DataFile",
    "LoadSceneMode",
    "Prefab",
    "Record",
    "Scene",
    "SceneAsset",
    "SceneData",
    "SceneManager",
    "SceneOperation",
    "ScriptData",
    "WorldLinks",
    "class_of",
    "collapse_scene",
    "component_record",
    "dont_destroy_on_load",
    "dump_scene",
    "expand_scene",
    "field_data",
    "follow_scene",
    "object_record",
    "parse_scene",
    "tree_records",
]
