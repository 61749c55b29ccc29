"""Images, texts, masks and effects."""

import re

from footlight_unity.converting import Component, Record, converter
from footlight_unity.scripts import code_of
from footlight_unity.ui.common import ALIGNMENTS, CANVAS_RENDERER, analyzing, only_first
from footlight_unity.ui.fonts import font_of

STYLES = "normal", "bold", "italic", "bold_and_italic"

#: A Graphic without these is most often one that draws nothing, and only takes clicks.
_ADDS_VERTICES = re.compile(r"\b(AddVert|AddUIVertex\w*|SetMesh|base\.OnPopulateMesh)\s*\(")
_FILLS = {
    "horizontal": ("left", "right"),
    "vertical": ("bottom", "top"),
    "radial_90": ("bottom_left", "top_left", "top_right", "bottom_right"),
    "radial_180": ("bottom", "left", "top", "right"),
    "radial_360": ("bottom", "right", "top", "left"),
}


def graphic(c: Component, kind: str) -> Record:
    """The fields that all graphics have."""
    renderer = c.owner.get(CANVAS_RENDERER)
    c.ignore("m_OnCullStateChanged.m_TypeName")
    return {
        "$type": f"fl.ui.{kind}",
        "color": c.color("m_Color"),
        "material": c.material("m_Material"),
        "raycast_target": c.flag("m_RaycastTarget", True),
        "raycast_padding": c.numbers("m_RaycastPadding", "xyzw"),
        "maskable": c.flag("m_Maskable", True),
        "cull_transparent_mesh": renderer is not None and renderer.flag("m_CullTransparentMesh"),
    }


def own_mesh(c: Component) -> Record | None:
    """A Graphic whose script makes its mesh."""
    if not analyzing.get():
        c.lost("Its script makes its mesh, so nothing is drawn for it.")
    elif _ADDS_VERTICES.search(code_of(c.asset("m_Script"))):
        c.assumed("Its script makes its mesh. It is counted and drawn as a plain rectangle.")
        return graphic(c, "RawImage")
    else:
        c.assumed("Its script is not seen to make a mesh, so no batch is counted for it.")
    padding = c.numbers("m_RaycastPadding", "xyzw")
    record = {"$type": "fl.ui.RaycastTarget", "raycast_padding": padding}
    return record if c.flag("m_RaycastTarget") else None


@converter(guid="fe87c0e1cc204ed48ad3b37840f39efc", legacy=-765806418, name="Image")
def image(c: Component) -> Record:
    sprite, method = c.sprite("m_Sprite"), c.choice("m_FillMethod", tuple(_FILLS), 4)
    kind = c.choice("m_Type", ("simple", "sliced", "tiled", "filled"))
    amount = c.number("m_FillAmount", 1)
    if kind == "filled" and sprite is None and amount < 1:
        kind = "simple"
        c.assumed("Unity does not fill an Image that has no sprite, so its type is simple.")
    return graphic(c, "Image") | {
        "sprite": sprite,
        "type": kind,
        "preserve_aspect": c.flag("m_PreserveAspect"),
        "fill_center": c.flag("m_FillCenter", True),
        "pixels_per_unit_multiplier": c.number("m_PixelsPerUnitMultiplier", 1),
        "fill_method": method,
        "fill_origin": _FILLS[method][c.integer("m_FillOrigin") % len(_FILLS[method])],
        "fill_amount": amount,
        "fill_clockwise": c.flag("m_FillClockwise", True),
    }


@converter(guid="1344c3c82d62a2a41a3576d8abb8e3ea", legacy=-98529514, name="RawImage")
def raw_image(c: Component) -> Record:
    window = c.numbers("m_UVRect", ("x", "y", "width", "height"), (0, 0, 1, 1))
    return graphic(c, "RawImage") | {"texture": c.texture("m_Texture"), "uv_rect": window}


@converter(guid="5f7201a12d95ffc409449d95f23cf332", legacy=708705254, name="Text")
def text(c: Component) -> Record:
    data = c.group("m_FontData")
    return {
        **graphic(c, "Text"),
        **font_of(data, "m_Font"),
        "text": c.text("m_Text"),
        "font_size": data.number("m_FontSize", 14) or 16.0,  # 0 is the font's own, usually 16.
        "font_style": data.choice("m_FontStyle", STYLES),
        "rich_text": data.flag("m_RichText", True),
        "line_spacing": data.number("m_LineSpacing", 1),
        "alignment": data.choice("m_Alignment", ALIGNMENTS),
        "horizontal_overflow": data.choice("m_HorizontalOverflow", ("wrap", "overflow")),
        "vertical_overflow": data.choice("m_VerticalOverflow", ("truncate", "overflow")),
        "best_fit": data.flag("m_BestFit"),
        "min_size": max(data.number("m_MinSize", 10), 1.0),
        "max_size": max(data.number("m_MaxSize", 40), 1.0),
    }


@converter(guid="31a19414c41e5ae4aae2af33fee712f6", legacy=-1200242548, name="Mask")
@only_first
def mask(c: Component) -> Record:
    return {"$type": "fl.ui.Mask", "show_mask_graphic": c.flag("m_ShowMaskGraphic", True)}


@converter(guid="3312d7739989d2b4e91e6319e9a96d76", legacy=-146154839, name="RectMask2D")
@only_first
def rect_mask(c: Component) -> Record:
    return {"$type": "fl.ui.RectMask2D", "padding": c.numbers("m_Padding", "xyzw")}


_FADES = {"m_UseGraphicAlpha": "1"}


@converter(guid="cfabb0440166ab443bba8876756fdfa9", legacy=1573420865, name="Shadow", usual=_FADES)
@converter(guid="e19747de3f5aca642ab2be37e372fb86", legacy=-900027084, name="Outline", usual=_FADES)
@only_first
def effect(c: Component) -> Record:
    return {
        "$type": f"fl.ui.{c.name}",
        "effect_color": c.color("m_EffectColor", (0, 0, 0, 0.5)),
        "effect_distance": c.vector("m_EffectDistance", (1, -1)),
    }
