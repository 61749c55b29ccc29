"""RectTransforms, with the values that Unity drives and so saves as zero."""

from footlight_unity.converting import Component, Record, converter
from footlight_unity.ui.common import RECT_TRANSFORM, analyzing
from footlight_unity.ui.subclasses import bases_of_scripts

#: While analyzing, the record that holds an object's z and whether it is tilted.
DEPTH = "Unity depth"

_BARS = "m_HorizontalScrollbar", "m_VerticalScrollbar"
_EXPANDS_VIEWPORT = 2
_SLIGHT = 1e-4


@converter(RECT_TRANSFORM, name="RectTransform")
def rect_transform(c: Component) -> list[Record]:
    record = {
        "$type": "fl.ui.RectTransform",
        "anchored_position": c.vector("m_AnchoredPosition"),
        "size_delta": c.vector("m_SizeDelta", (100, 100)),
        "anchor_min": c.vector("m_AnchorMin", (0.5, 0.5)),
        "anchor_max": c.vector("m_AnchorMax", (0.5, 0.5)),
        "pivot": c.vector("m_Pivot", (0.5, 0.5)),
    }
    if c.owner.parent and (scroll := c.owner.parent.get("ScrollRect")) and scroll.enabled:
        _share_scroll_view(c, record, scroll)
    return [record, *bases_of_scripts(c), *(_depth(c) if analyzing.get() else ())]


def _share_scroll_view(c: Component, record: Record, scroll: Component) -> None:
    """Place the viewport or a scrollbar as "Auto Hide And Expand Viewport" does with both shown."""

    def child(name: str) -> Component | None:
        part = scroll.target(name)
        return part.owner.transform if part and part.owner.parent is scroll.owner else None

    viewport, bars = child("m_Viewport"), [child(name) for name in _BARS]
    expands = [scroll.integer(f"{name}Visibility") == _EXPANDS_VIEWPORT for name in _BARS]
    strays = [scroll.target(name) and not bar for name, bar in zip(_BARS, bars, strict=True)]
    # What each bar takes from the other axis.
    taken = [
        bar.vector("m_SizeDelta")[1 - axis] + scroll.number(f"{_BARS[axis]}Spacing")
        if bar and expands[axis]
        else None
        for axis, bar in enumerate(bars)
    ]
    if viewport is None or any(strays) or taken == [None, None]:
        return
    for axis in (0, 1):
        if c is viewport or (c is bars[axis] and taken[axis] is not None):
            values = {"anchor_min": 0.0, "anchor_max": 1.0, "anchored_position": 0.0}
            values["size_delta"] = 0.0 - (taken[1 - axis] or 0.0)
            for name, value in values.items():
                record[name] = (record[name][0], value) if axis else (value, record[name][1])


def _depth(c: Component) -> list[Record]:
    z, (x, y) = c.numbers("m_LocalPosition", "z")[0], c.vector("m_LocalRotation")
    facing = 1 - 2 * (x * x + y * y)
    tilted = abs(facing) < 1 - _SLIGHT
    return [{"$type": DEPTH, "z": z, "tilted": tilted}] if tilted or abs(z) > _SLIGHT else []
