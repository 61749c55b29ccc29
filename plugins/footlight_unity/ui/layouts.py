"""Layout groups and fitters."""

from footlight_unity.converting import Component, Record, converter
from footlight_unity.ui.common import ALIGNMENTS, only_first

_SIDES = "m_Left", "m_Bottom", "m_Right", "m_Top"
_FITS = "unconstrained", "min_size", "preferred_size"


def _group(c: Component, kind: str) -> Record:
    return {
        "$type": f"fl.ui.{kind}",
        "padding": c.numbers("m_Padding", _SIDES),
        "child_alignment": c.choice("m_ChildAlignment", ALIGNMENTS),
    }


@converter(guid="30649d3a9faa99c48a7b1166b86bf2a0", legacy=-405508275, name="HorizontalLayoutGroup")
@converter(guid="59f8146938fff824cb5fd77236b75775", legacy=1297475563, name="VerticalLayoutGroup")
@only_first
def row_or_column(c: Component) -> Record:
    record = _group(c, c.name)
    record["spacing"] = c.number("m_Spacing")
    record["reverse_arrangement"] = c.flag("m_ReverseArrangement")
    for axis, side in enumerate(("Width", "Height")):
        # Before Unity 5.5 there was no choice, and a group always set its children's sizes.
        record[f"child_control_{side.lower()}"] = c.flag(f"m_ChildControl{side}", True)
        record[f"child_force_expand_{side.lower()}"] = c.flag(f"m_ChildForceExpand{side}", True)
        rects = filter(None, (child.transform for child in c.owner.children))
        scales = (rect.vector("m_LocalScale", (1, 1))[axis] for rect in rects)
        if c.flag(f"m_ChildScale{side}") and any(scale != 1 for scale in scales):
            c.lost("It lays its children out as if they were not scaled.")
    return record


@converter(guid="8a8695521f0d02e499659fee002a26c2", legacy=-2095666955, name="GridLayoutGroup")
@only_first
def grid(c: Component) -> Record:
    corners = "upper_left", "upper_right", "lower_left", "lower_right"
    constraints = "flexible", "fixed_column_count", "fixed_row_count"
    return _group(c, "GridLayoutGroup") | {
        "cell_size": c.vector("m_CellSize", (100, 100)),
        "spacing": c.vector("m_Spacing"),
        "start_corner": c.choice("m_StartCorner", corners),
        "start_axis": c.choice("m_StartAxis", ("horizontal", "vertical")),
        "constraint": c.choice("m_Constraint", constraints),
        "constraint_count": c.integer("m_ConstraintCount", 2),
    }


@converter(
    guid="306cc8c2b49d7114eaa3623786fc2126",
    legacy=1679637790,
    name="LayoutElement",
    usual={"m_MaxWidth": "-1", "m_MaxHeight": "-1"},
)
@only_first
def layout_element(c: Component) -> Record:
    sizes = {
        f"{kind}_{side}".lower(): c.number(f"m_{kind}{side}", -1)
        for kind in ("Min", "Preferred", "Flexible")
        for side in ("Width", "Height")
    }
    return {
        "$type": "fl.ui.LayoutElement",
        "ignore_layout": c.flag("m_IgnoreLayout"),
        **sizes,
        "layout_priority": c.integer("m_LayoutPriority", 1),
    }


@converter(guid="3245ec927659c4140ac4f8d17403cc18", legacy=1741964061, name="ContentSizeFitter")
@only_first
def content_size_fitter(c: Component) -> Record:
    return {
        "$type": "fl.ui.ContentSizeFitter",
        "horizontal_fit": c.choice("m_HorizontalFit", _FITS),
        "vertical_fit": c.choice("m_VerticalFit", _FITS),
    }


@converter(guid="86710e43de46f6f4bac7c8e50813a599", legacy=-1254083943, name="AspectRatioFitter")
@only_first
def aspect_ratio_fitter(c: Component) -> Record:
    modes = "none", "width_controls_height", "height_controls_width"
    return {
        "$type": "fl.ui.AspectRatioFitter",
        "aspect_mode": c.choice("m_AspectMode", (*modes, "fit_in_parent", "envelope_parent")),
        "aspect_ratio": c.number("m_AspectRatio", 1),
    }
