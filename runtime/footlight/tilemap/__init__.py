"""Tilemaps: their cells, drawing, colliders and paths."""

from footlight.render import register_source
from footlight.tilemap.codes import chunk_texts, grid_texts, tile_flips
from footlight.tilemap.collider import TilemapCollider
from footlight.tilemap.properties import Properties
from footlight.tilemap.source import TileSource
from footlight.tilemap.tile_set import Tile, TileSet
from footlight.tilemap.tilemap import Tilemap, layer_of

register_source(TileSource, behind=True)

__all__ = [
    "Properties",
    "Tile",
    "TileSet",
    "Tilemap",
    "TilemapCollider",
    "chunk_texts",
    "grid_texts",
    "layer_of",
    "tile_flips",
]
