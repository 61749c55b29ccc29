"""Assets that live inside a prefab, as an imported level's sprites and tile set do.

They are under the file's "parts", and are referred to as `{"asset": "PREFAB_ID/KEY"}`.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from msgspec import Struct

from footlight.assets import Asset, AssetDatabase, Texture
from footlight.assets.schema import Count, Extent, Positive, checked
from footlight.assets.sprite import Frame, imported_sprite
from footlight.assets.texture_settings import TextureSettings
from footlight.scenes.data_assets import DataFile
from footlight.scenes.format import SceneData


class _SpritePart(Struct, tag="sprite"):
    image: dict[str, str]
    rect: tuple[Count, Count, Extent, Extent]
    pixels_per_unit: Positive

    def make(self, database: AssetDatabase) -> Asset:
        texture = database.resolve(self.image, Texture)
        return imported_sprite(texture, Frame(self.rect), self.pixels_per_unit)


class _KeyedPart(Struct, tag="keyed image"):
    """An image in which one colour, 0xRRGGBB, is clear."""

    image: dict[str, str]
    clear: Count

    def make(self, database: AssetDatabase) -> Asset:
        whole, key = database.resolve(self.image, Texture), 0xFF000000 | self.clear & 0xFFFFFF

        def produce() -> Any:
            pixels = whole.peek()
            return np.where(pixels == key, np.uint32(0), pixels)

        settings = TextureSettings(filter=whole.filter, max_size=whole.settings.max_size)
        return Texture(whole.source_size, produce, settings)


class _DataPart(Struct, tag="data"):
    of: str
    fields: dict[str, Any]

    def make(self, database: AssetDatabase) -> Asset:
        file = DataFile()
        file.type_name, file.values = self.of, self.fields
        return file


Part = _SpritePart | _KeyedPart | _DataPart


def parts_of(scene: SceneData) -> dict[str, Part]:
    return checked(scene.extra.get("parts", {}), dict[str, Part], scene.path or "", "parts")
