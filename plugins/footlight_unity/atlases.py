"""Sprite atlases, and the packing tags that came before them."""

from __future__ import annotations

import json
from typing import Any

from footlight.sdk import FootlightError
from footlight_unity.assets import Assets
from footlight_unity.fields import Fields, Reference
from footlight_unity.images import SOURCE_IMAGE_ENDINGS
from footlight_unity.output import plain_name
from footlight_unity.source import SourceAsset

ATLAS_ENDINGS = (".spriteatlas", ".spriteatlasv2")

_TEXTURE_ID = "2800000"


def bring_atlases(assets: Assets) -> None:
    """Make the atlases that were chosen, and those that pack an image which was brought in."""
    chosen = set(assets.source.chosen)
    for asset in assets.source.assets:
        if asset.ending in ATLAS_ENDINGS and asset.present:
            try:
                _bring(assets, asset, asset in chosen)
            except FootlightError as error:
                assets.refuse(asset, error)
    tagged: dict[str, list[Reference]] = {}
    for image in assets.images.brought.values():
        if image.packing_tag:
            tagged.setdefault(image.packing_tag, []).append(image.whole.reference)
    for tag, sources in tagged.items():
        path = f"Atlases/{plain_name(tag)}.atlas"
        assets.generate(f"packing tag {tag}", path, _text({"sources": sources}))


def _bring(assets: Assets, asset: SourceAsset, is_chosen: bool) -> None:
    atlas = assets.fields_of(asset, None if asset.documents else {})
    if atlas.flag("m_IsVariant"):
        if is_chosen:
            assets.note("lost", "It is a variant. Its sprites are packed at full size.", asset)
        return
    is_old = atlas.has("m_EditorData")
    packables = atlas.items("m_EditorData.packables" if is_old else "m_ImporterData.packables")
    sources = [each for item in packables for each in _sources(assets, item, is_chosen)]
    if sources or is_chosen:
        settings = (
            atlas.group("m_EditorData") if is_old else assets.fields_of(asset, asset.importer)
        )
        platforms = settings.items("platformSettings")
        default = (p for p in platforms if p.text("m_BuildTarget") == "DefaultTexturePlatform")
        side = next((each.integer("m_MaxTextureSize", 2048) for each in default), 2048)
        # Unity's padding lies between two sprites, and ours around each.
        padding = (settings.integer("packingSettings.padding", 4) + 1) // 2
        data = {"padding": min(max(padding, 0), 64), "max_size": min(max(side, 16), 8192)}
        assets.place(asset, ".atlas")
        assets.output.add(asset.guid, _text(data | {"sources": sources}))
        assets.notes += atlas.file_notes()


def _sources(assets: Assets, item: Fields, bring: bool) -> list[Reference]:
    """What of one packable is in the project. With `bring`, all of it will be."""
    packed, address = item.asset("value"), item.address("value")
    if packed is None or address is None:
        if address is not None and bring:
            item.lost(f"It packs {address[0]}, which is not in the source.")
        return []
    images = assets.images
    if packed.ending in SOURCE_IMAGE_ENDINGS:
        if not bring and packed.guid not in images.brought:
            return []
        sprite = images.sprite(item, *address, whole=address[1] == _TEXTURE_ID)
        return [sprite] if sprite else []
    inside = [
        each
        for each in assets.source.assets
        if each.ending in SOURCE_IMAGE_ENDINGS and each.path.startswith(f"{packed.path}/")
    ]
    paths = [images.whole(each)["path"] for each in inside if bring or each.guid in images.brought]
    folder = f"assets/{packed.path.removeprefix('Assets/')}"
    return [{"folder": folder}] if any(path.startswith(f"{folder}/") for path in paths) else []


def _text(data: dict[str, Any]) -> str:
    return json.dumps({"format": 1} | data, indent=2, ensure_ascii=False) + "\n"
