"""TextMeshPro's texts. Its dropdown and input field are with UGUI's."""

import json
import re

from footlight_unity.converting import Component, Record, converter
from footlight_unity.fields import LIBERATION_SANS, Reference
from footlight_unity.ui.common import ALIGNMENTS, analyzing
from footlight_unity.ui.fonts import font_name, font_of
from footlight_unity.ui.graphics import STYLES, graphic

_LOWER_CASE, _UPPER_CASE, _SMALL_CAPS = 8, 16, 32
_LACKED_STYLES = {
    4: "underline",
    _SMALL_CAPS: "small capitals",
    64: "strikethrough",
    128: "superscript",
    256: "subscript",
    512: "highlight",
}
_BOLD_WEIGHT = 600
_APART = 65535  # As m_textAlignment: the two axes have fields of their own.
_LINE_HEIGHT = 115  # Of a usual font, in the hundredths of an em that spacing is given in.
_POINTS_A_UNIT = 10  # Of a text in the world.
_SHORT_COLOUR = re.compile(r"<(#[0-9a-fA-F]{3,8})>")
_LACKED_TAG = re.compile(
    r"</?(align|allcaps|alpha|cspace|font|font-weight|gradient|indent|line-height|line-indent|link"
    r"|lowercase|margin|margin-left|margin-right|mark|material|mspace|nobr|noparse|page|pos|rotate"
    r"|s|smallcaps|space|sprite|style|sub|sup|u|uppercase|voffset|width)(?:[= ][^<>]{0,128})?>",
    re.IGNORECASE,
)
_USUAL = {
    "m_wordWrappingRatios": "0.4",
    "m_pageToDisplay": "1",
    "m_faceColor.rgba": "4294967295",
    "m_maxVisibleCharacters": "99999",
    "m_maxVisibleWords": "99999",
    "m_maxVisibleLines": "99999",
}
#: Caches, the inspector's state, and settings of other settings.
_IGNORED = tuple(
    re.findall(
        r"\S+",
        """m_fontColor32 m_colorMode m_fontColorGradient m_TextStyleHashCode m_fontSizeBase
        m_fontSharedMaterials m_fontMaterial m_fontMaterials m_baseMaterial m_outlineColor
        m_enableKerning m_ActiveFontFeatures m_EmojiFallbackSupport m_enableExtraPadding
        checkPaddingRequired m_isOrthographic m_isCullingEnabled m_ignoreRectMaskCulling
        m_ignoreCulling m_IsTextObjectScaleStatic m_VertexBufferAutoSizeReduction m_textInfo
        m_useMaxVisibleDescender m_hasFontAssetChanged m_havePropertiesChanged m_inputSource
        m_isInputParsingRequired m_isAlignmentEnumConverted m_firstOverflowCharacterIndex
        m_isTextTruncated m_subTextObjects m_spriteAnimator m_isUsingLegacyAnimationComponent
        m_isNewTextObject m_renderer m_tintAllSprites m_spriteAsset m_charSpacingMax
        m_characterHorizontalScale _SortingLayer m_lineJustification m_fontScale""",
    )
)


@converter(
    guid="f4688fdb7df04437aeb418b961361dc5", name="TextMeshProUGUI", usual=_USUAL, ignore=_IGNORED
)
def text(c: Component) -> Record:
    style, rich = c.integer("m_fontStyle"), c.flag("m_isRichText", True)
    if lacked := [name for bit, name in _LACKED_STYLES.items() if style & bit]:
        c.lost(f"Footlight's text has no {' or '.join(lacked)}.")
    bold = c.integer("m_fontWeight", 400) >= _BOLD_WEIGHT
    wraps = c.integer("m_TextWrappingMode", c.flag("m_enableWordWrapping", True)) in (1, 2)
    overflows = ("overflow", None, "overflow", "truncate", "overflow", None, None)
    overflow = c.choice("m_overflowMode", overflows, 3 * c.has("m_overflowMode"))
    left, top, right, bottom = c.numbers("m_margin", "xyzw")
    record = graphic(c, "Text")
    return {
        **record,
        **font_of(c, "m_fontAsset"),
        "color": c.color("m_fontColor", record["color"]),
        "material": _material(c),
        "text": _words(c, style, rich),
        "font_size": c.number("m_fontSize", 36),
        "font_style": STYLES[style & 3 | bold],
        "rich_text": rich,
        "letter_spacing": round(min(max(c.number("m_characterSpacing") / 100, -1), 10), 6),
        "line_spacing": round(max(1 + c.number("m_lineSpacing") / _LINE_HEIGHT, 0.0), 6),
        "alignment": _alignment(c),
        "margin": (left, bottom, right, top),
        "horizontal_overflow": "wrap" if wraps or overflow == "truncate" else "overflow",
        "vertical_overflow": overflow,
        "best_fit": c.flag("m_enableAutoSizing"),
        "min_size": c.number("m_fontSizeMin", 18),
        "max_size": c.number("m_fontSizeMax", 72),
    }


@converter(
    guid="9541d86e2fd84c1d9990edf0852d74ab",
    name="TextMeshPro",
    usual=_USUAL,
    ignore=(*_IGNORED, "_SortingLayerID", "_SortingOrder"),
)
def text_in_the_world(c: Component) -> list[Record]:
    """It gets a canvas of its own. In Unity it is a mesh, and no batch of the UI."""
    record = text(c) | {"raycast_target": False}
    if analyzing.get():
        return []
    for name in ("font_size", "min_size", "max_size"):
        record[name] /= 1 if c.flag("m_isOrthographic") else _POINTS_A_UNIT
    canvas = {"$type": "fl.ui.Canvas", "render_mode": "world_space", "receives_events": False}
    if renderer := c.owner.get("MeshRenderer"):
        canvas["sorting_layer"] = renderer.sorting_layer()
        canvas["sorting_order"] = renderer.integer("m_SortingOrder")
    sharpness = round(64 / max(record["font_size"], 0.01), 3)
    return [record, canvas, {"$type": "fl.ui.CanvasScaler", "dynamic_pixels_per_unit": sharpness}]


@converter(guid="058cba836c1846c3aa1c5fd2e28aea77", name="TMP_SubMeshUI")
def sub_mesh(c: Component) -> None:
    c.ignore(*c.data)
    c.assumed(
        "Sprites and fallback fonts of a text are not drawn apart. In Unity each may add a batch."
    )


def _material(c: Component) -> Reference | None:
    """Each font asset has a material, and so has each preset of it. None joins UGUI's default."""
    font = (c.address("m_fontAsset") or (LIBERATION_SANS,))[0]
    guid, part = c.address("m_sharedMaterial") or (font, "")
    if guid == font:
        key, name = font, f"{font_name(c, 'm_fontAsset')} Material"
    else:
        preset = c.asset("m_sharedMaterial")
        is_file = preset is not None and preset.ending == ".mat"
        key = f"{guid}/{part}"
        name = preset.name if preset and is_file else f"Text material {guid[:8]} {part}"
        c.lost(f"The outline, shadow or glow of its material, {name}, is not drawn.")
    content = json.dumps({"format": 1, "type": "fl.Material", "fields": {}})
    return c.assets.generate(f"text material {key}", f"Text Materials/{name}.asset", content)


def _words(c: Component, style: int, rich: bool) -> str:
    words = c.text("m_text")
    if c.flag("m_parseCtrlCharacters", True):
        words = words.replace("\\n", "\n").replace("\\t", "\t")
    if rich:
        words = _SHORT_COLOUR.sub(r"<color=\1>", words).replace("<br>", "\n")
        if tags := sorted({name.lower() for name in _LACKED_TAG.findall(words)}):
            c.lost(f"These tags are left out of its text: {', '.join(tags)}.")
            if {"sprite", "font", "material"} & set(tags):
                c.assumed("Its sprite and font tags are not drawn. In Unity each may add a batch.")
            words = _LACKED_TAG.sub("", words)
    if style & (_UPPER_CASE | _SMALL_CAPS):
        return words.upper()
    return words.lower() if style & _LOWER_CASE else words


def _alignment(c: Component) -> str:
    both = c.integer("m_HorizontalAlignment", 1) | c.integer("m_VerticalAlignment", 256)
    joined = c.integer("m_textAlignment", _APART)
    if 0 <= joined < 256:  # The first versions counted them row by row.
        both = 1 << joined % 4 | 256 << joined // 4
    elif joined != _APART:
        both = joined
    if both & (8 | 16):
        c.lost("Its lines are not justified, but begin at the left.")
    column = 1 if both & (2 | 32) else 2 if both & 4 else 0
    return ALIGNMENTS[column + (0 if both & 256 else 6 if both & 1024 else 3)]
