"""Materials. Footlight runs no shaders, so all that can be kept of one is how it blends."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from footlight.sdk import FootlightError, read_text
from footlight_unity.fields import BUILT_IN_GUIDS, WHITE, Fields

#: Sprite-Lit-Default and Sprite-Unlit-Default, of the Universal Render Pipeline.
_PIPELINE_DEFAULTS = ("a97c105638bdf8b4a8650670310a4cd3", "9dfc825aed78fcd4ba02077103263b40")
#: Sprites-Default and Default UI.
_BUILT_IN_DEFAULTS = ("10754", "10757")
#: Sprites/Default and UI/Default.
_PLAIN_SHADERS = ("10753", "10770")
#: The old particle shaders, by their built-in ids.
_SHADER_BLENDS = {"200": "additive", "202": "additive", "205": "multiply", "10720": "additive"}
_ONE, _DESTINATION_COLOR, _SOURCE_COLOR = 1, 2, 3
_BLEND_LINE = re.compile(r"^[ \t]*Blend[ \t]+(\w+)[ \t]+(\w+)", re.MULTILINE)
_FACTORS = {"One": _ONE, "DstColor": _DESTINATION_COLOR, "SrcColor": _SOURCE_COLOR}


def is_default(guid: str, file_id: str) -> bool:
    """Whether a material is one that sprites and UI have unless they are given another."""
    return guid in _PIPELINE_DEFAULTS or (guid in BUILT_IN_GUIDS and file_id in _BUILT_IN_DEFAULTS)


def convert(material: Fields) -> tuple[str, dict[str, Any]]:
    """The type and fields of the data asset."""
    guid, shader_id = material.address("m_Shader") or ("", "")
    shader = material.asset("m_Shader")
    blend = _SHADER_BLENDS.get(shader_id) if guid in BUILT_IN_GUIDS else None
    blend = blend or _blend_of(material)
    if guid not in BUILT_IN_GUIDS or shader_id not in _PLAIN_SHADERS:
        name = shader.path if shader else shader_id if guid in BUILT_IN_GUIDS else guid
        material.lost(f"Its shader ({name}) and properties are not carried over. Blend: {blend}.")
    elif (tint := _properties(material, "m_Colors").color("_Color")) != WHITE:
        material.lost(f"Its tint, {tint}, is not carried over.")
    return "fl.Material", {"blend": blend}


def _blend_of(material: Fields) -> str:
    numbers, shader = _properties(material, "m_Floats"), material.asset("m_Shader")
    source, destination = numbers.integer("_SrcBlend"), numbers.integer("_DstBlend")
    if shader is not None and shader.ending == ".shader":
        with suppress(FootlightError):
            if line := _BLEND_LINE.search(read_text(shader.file)):
                source, destination = (_FACTORS.get(name, 0) for name in line.groups())
    if source == _DESTINATION_COLOR or destination == _SOURCE_COLOR:
        return "multiply"
    return "additive" if destination == _ONE else "alpha"


def _properties(material: Fields, kind: str) -> Fields:
    listed = material.items(f"m_SavedProperties.{kind}")
    return Fields({k: v for each in listed for k, v in each.data.items()}, material.scope)
