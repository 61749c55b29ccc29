"""Sprite atlases, and the packing tags that came before them."""

from __future__ import annotations

import json
from typing import Any

from footlight.sdk import FootlightError
from footlight_unity.assets import Assets
from footlight_unity.fields import Fields, Reference
from footlight_unity.images import SOURCE_IMAGE_ENDINGS, TEXTURE_ID, filter_of
from footlight_unity.notes import Note
from footlight_unity.output import plain_name
from footlight_unity.source import SourceAsset

ATLAS_ENDINGS = (".spriteatlas", ".spriteatlasv2")

#: Values of the project's Sprite Packer mode. It packs by tags or by atlases, and never by both.
_DISABLED, _BY_TAGS = 0, (1, 2)
#: As an asset spells them, and as a .meta file does.
_PLATFORM_FIELDS = ("m_BuildTarget", "m_MaxTextureSize"), ("buildTarget", "maxTextureSize")
_UNUSED = "Unity does not use it, given the Sprite Packer's Mode in Project Settings > Editor."


def bring_atlases(assets: Assets) -> None:
    """Make the atlases that were chosen, and those that pack an image which was brought in."""
    chosen, mode = set(assets.source.chosen), assets.settings.sprite_packer_mode()
    is_used = mode not in (_DISABLED, *_BY_TAGS)
    for asset in assets.source.assets:
        if asset.ending in ATLAS_ENDINGS and asset.present:
            try:
                _bring(assets, asset, asset in chosen, is_used)
            except FootlightError as error:
                assets.refuse(asset, error)
    tagged: dict[str, list[Reference]] = {}
    for image in assets.images.brought.values():
        if image.packing_tag:
            tagged.setdefault(image.packing_tag, []).append(image.whole.reference)
    for tag, sources in tagged.items():
        if mode is None or mode in _BY_TAGS:
            path = f"Atlases/{plain_name(tag)}.atlas"
            assets.generate(f"packing tag {tag}", path, _text({"sources": sources}))
        else:
            assets.notes.append(Note("lost", f"The packing tag {tag} packs nothing. {_UNUSED}"))


def _bring(assets: Assets, asset: SourceAsset, is_chosen: bool, is_used: bool) -> None:
    atlas = assets.fields_of(asset, None if asset.documents else {})
    if atlas.flag("m_IsVariant"):
        if is_chosen:
            assets.note("lost", "It is a variant. Its sprites are packed at full size.", asset)
        return
    is_old = atlas.has("m_EditorData")
    packables = atlas.items("m_EditorData.packables" if is_old else "m_ImporterData.packables")
    sources: list[Reference] = []
    packed: list[Reference] = []
    for item in packables:
        _gather(assets, item, is_chosen, sources, packed)
    if not (sources or is_chosen):
        return
    if not is_used:
        assets.note("lost", f"The atlas packs nothing. {_UNUSED}", asset)
        return
    settings = _settings_of(assets, atlas, is_old)
    if settings.has("textureSettings.filterMode"):
        # In Unity the atlas's filter replaces its images', and ours would keep those apart.
        for reference in packed:
            assets.images.find(reference)[0].settings["filter"] = filter_of(settings)
    # Unity's padding lies between two sprites, and ours around each.
    padding = (settings.integer("packingSettings.padding", 4) + 1) // 2
    data = {"padding": min(max(padding, 0), 64), "max_size": min(max(_side(settings), 16), 8192)}
    assets.place(asset, ".atlas")
    assets.output.add(asset.guid, _text(data | {"sources": sources}))
    assets.notes += atlas.file_notes()


def _settings_of(assets: Assets, atlas: Fields, is_old: bool) -> Fields:
    """Version 2 has them in its .meta file, or in its first form beside its packables."""
    if is_old or atlas.has("m_ImporterData.packingSettings"):
        return atlas.group("m_EditorData" if is_old else "m_ImporterData")
    asset = atlas.scope.asset
    return assets.fields_of(asset, asset.importer)


def _side(settings: Fields) -> int:
    """The longest side of a page."""
    for platform in settings.items("platformSettings"):
        for target, size in _PLATFORM_FIELDS:
            if platform.text(target) == "DefaultTexturePlatform":
                return platform.integer(size, 2048)
    return 2048


def _gather(
    assets: Assets, item: Fields, bring: bool, sources: list[Reference], packed: list[Reference]
) -> None:
    """Add what of one packable is in the project: to the atlas's sources, and to its images.

    With `bring`, all of it will be in the project.
    """
    source, address, images = item.asset("value"), item.address("value"), assets.images
    if source is None or address is None:
        if address is not None and bring:
            item.lost(f"It packs {address[0]}, which is not in the source.")
    elif source.ending in SOURCE_IMAGE_ENDINGS:
        is_wanted = bring or source.guid in images.brought
        if is_wanted and (sprite := images.sprite(item, *address, whole=address[1] == TEXTURE_ID)):
            sources.append(sprite)
            packed.append(sprite)
    else:
        inside = [
            images.whole(each)
            for each in assets.source.assets
            if each.ending in SOURCE_IMAGE_ENDINGS
            and (bring or each.guid in images.brought)
            and each.path.startswith(f"{source.path}/")
        ]
        folder = f"assets/{source.path.removeprefix('Assets/')}"
        if any(each["path"].startswith(f"{folder}/") for each in inside):
            sources.append({"folder": folder})
            packed += inside


def _text(data: dict[str, Any]) -> str:
    return json.dumps({"format": 1} | data, indent=2, ensure_ascii=False) + "\n"
