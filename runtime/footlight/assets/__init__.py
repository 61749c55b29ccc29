"""A project's files as objects: textures, sprites, sheets, atlases, and the database of them."""

from footlight.assets.asset import Asset, revision
from footlight.assets.atlas import ATLAS_ENDING, Atlas, read_atlas
from footlight.assets.cache import Handle
from footlight.assets.database import AssetDatabase, Changes
from footlight.assets.images import IMAGE_ENDINGS
from footlight.assets.importers import (
    Baked,
    Importer,
    Source,
    register_importer,
)
from footlight.assets.loading import Loading
from footlight.assets.project import PROJECT_FILE, Project
from footlight.assets.references import Use, find_references, uses_in
from footlight.assets.settings import Settings
from footlight.assets.sheet import Sheet, looks_like_sheet, read_sheet
from footlight.assets.sprite import Region, Sprite
from footlight.assets.text import TEXT_ENDINGS, TextAsset, read_text_asset
from footlight.assets.texture import Texture, read_texture

register_importer(Importer(IMAGE_ENDINGS, Texture, read_texture))
register_importer(Importer((ATLAS_ENDING,), Atlas, read_atlas))
register_importer(Importer(TEXT_ENDINGS, TextAsset, read_text_asset))
register_importer(Importer((".json",), Sheet, read_sheet, accepts=looks_like_sheet))

__all__ = [
    "IMAGE_ENDINGS",
    "PROJECT_FILE",
    "Asset",
    "AssetDatabase",
    "Atlas",
    "Baked",
    "Changes",
    "Handle",
    "Importer",
    "Loading",
    "Project",
    "Region",
    "Settings",
    "Sheet",
    "Source",
    "Sprite",
    "TextAsset",
    "Texture",
    "Use",
    "find_references",
    "register_importer",
    "revision",
    "uses_in",
]
