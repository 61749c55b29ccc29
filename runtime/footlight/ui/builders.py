"""Ready-made controls, as the records of a scene file."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from footlight.errors import FootlightError, suggestion
from footlight.fields import refuse_field
from footlight.files import new_id
from footlight.maths import Vec2Like
from footlight.scenes import Builder, Record
from footlight.ui.component import events_last
from footlight.ui.text.text import Text
from footlight.world import Component, GameObject, current_world
from footlight.world.entities import ROOT

_PANEL, _WELL = [0.18, 0.21, 0.28, 0.96], [0.07, 0.08, 0.11, 1.0]
_RAISED, _ACCENT = [0.31, 0.35, 0.45, 1.0], [0.29, 0.54, 1.0, 1.0]
_INK, _FAINT = [0.94, 0.95, 0.98, 1.0], [0.56, 0.6, 0.69, 1.0]
# A tint cannot brighten, so a control at rest is a little dimmed.
_TINTS = {
    "normal_color": [0.84, 0.84, 0.84, 1.0],
    "highlighted_color": [1.0, 1.0, 1.0, 1.0],
    "selected_color": [1.0, 1.0, 1.0, 1.0],
    "pressed_color": [0.68, 0.68, 0.68, 1.0],
    "disabled_color": [0.6, 0.6, 0.6, 0.5],
}
_ALL, _LEFT, _RIGHT = (0, 0, 1, 1), (0, 0.5, 0, 0.5), (1, 0.5, 1, 0.5)


class _Part:
    """An object, with `anchors` and `insets` given as left, bottom, right and top."""

    def __init__(self, name: str, *components: Record, **rect: list[float]) -> None:
        self.record: Record = {"id": new_id(), "name": name}
        self.components = [_component("RectTransform", **rect), *components]
        self.children: list[_Part] = []

    @property
    def link(self) -> Record:
        return {"object": self.record["id"]}

    def add(self, kind: str, **values: Any) -> _Part:
        self.components.append(_component(kind, **values))
        return self

    def holding(self, *children: _Part) -> _Part:
        self.children += children
        return self

    def records(self, parent: Record | None = None) -> Iterator[Record]:
        yield {**self.record, **(parent or {}), "components": self.components}
        for child in self.children:
            yield from child.records({"parent": self.record["id"]})


def _component(kind: str, **values: Any) -> Record:
    return {"$type": f"fl.ui.{kind}", "$id": new_id()[:8], **values}


def _sized(width: float, height: float) -> dict[str, list[float]]:
    return {"size_delta": [float(width), float(height)]}


def _spanning(anchors: tuple[float, ...], *insets: float) -> dict[str, list[float]]:
    """A rectangle some way inside its anchors. Both are left, bottom, right and top."""
    left, bottom, right, top = map(float, insets or (0, 0, 0, 0))
    return {
        "anchored_position": [(left - right) / 2, (bottom - top) / 2],
        "size_delta": [0.0 - left - right, 0.0 - bottom - top],
        "anchor_min": list(map(float, anchors[:2])),
        "anchor_max": list(map(float, anchors[2:])),
    }


def _image(shape: str, color: list[float], takes_pointer: bool = True, **values: Any) -> Record:
    sprite = dict.fromkeys(("asset", "path"), f"builtin/ui-{shape}")
    values |= {"type": "sliced"} if shape in ("rounded", "outline") else {}
    values |= {} if takes_pointer else {"raycast_target": False}
    return _component("Image", color=color, sprite=sprite, **values)


def _label(text: str, alignment: str = "middle_left", **values: Any) -> Record:
    values = {"color": _INK, "raycast_target": False, "font_size": 16.0, **values}
    return _component("Text", text=text, alignment=alignment, **values)


def _canvas() -> _Part:
    scaling = {"ui_scale_mode": "scale_with_screen_size", "screen_match_mode": "expand"}
    return (
        _Part("Canvas")
        .add("Canvas")
        .add("CanvasScaler", **scaling, reference_resolution=[1280.0, 720.0])
    )


def _panel() -> _Part:
    image = _image("rounded", _PANEL, pixels_per_unit_multiplier=0.7)
    return _Part("Panel", image, **_spanning(_ALL, 40, 40, 40, 40))


def _text() -> _Part:
    return _Part("Text", _label("New Text", font_size=20.0), **_sized(200, 40))


def _button() -> _Part:
    label = _Part("Text", _label("Button", "middle_center"), **_spanning(_ALL))
    button = _Part("Button", _image("rounded", _ACCENT), **_sized(160, 40))
    return button.add("Button", **_TINTS).holding(label)


def _toggle() -> _Part:
    check = _Part("Checkmark", _image("check", _INK, False), **_spanning(_ALL, 2, 2, 2, 2))
    image = _image("rounded", _RAISED, False, pixels_per_unit_multiplier=1.4)
    box = _Part("Background", image, **_spanning(_LEFT, 0, -12, -24, -12))
    label = _Part("Label", _label("Toggle"), **_spanning(_ALL, 34, 0, 0, 0))
    toggle = _Part("Toggle", **_sized(160, 28)).add("RaycastTarget")
    toggle.add("Toggle", target_graphic=box.link, **_TINTS, is_on=True, graphic=check.link)
    return toggle.holding(box.holding(check), label)


def _slider() -> _Part:
    middle = (0, 0.5, 1, 0.5)
    track = _Part("Background", _bar(_WELL), **_spanning(middle, 0, -4, 0, -4))
    fill = _Part("Fill", _bar(_ACCENT), **_spanning(_ALL, -10, 0, 0, 0))
    handle = _Part("Handle", _image("circle", _INK, False), **_sized(20, 0))
    fills = _Part("Fill Area", **_spanning(middle, 10, -4, 10, -4)).holding(fill)
    slides = _Part("Handle Slide Area", **_spanning(middle, 10, -10, 10, -10)).holding(handle)
    parts = {"target_graphic": handle.link, "handle_rect": handle.link, "fill_rect": fill.link}
    slider = _Part("Slider", **_sized(200, 24)).add("RaycastTarget")
    return slider.add("Slider", **parts, **_TINTS, value=0.5).holding(track, fills, slides)


def _bar(color: list[float]) -> Record:
    return _image("rounded", color, False, pixels_per_unit_multiplier=2.0)


def _scrollbar(direction: str = "left_to_right", **values: Any) -> _Part:
    """The handle overhangs its area, so that it can be seen and held however long the content."""
    across = direction == "left_to_right"
    handle = _Part("Handle", _bar(_FAINT), **(_sized(20, 0) if across else _sized(0, 20)))
    insets = (10, 2, 10, 2) if across else (2, 10, 2, 10)
    area = _Part("Sliding Area", **_spanning(_ALL, *insets)).holding(handle)
    bar = _Part("Scrollbar", _image("rounded", _WELL), **values.pop("rect", _sized(200, 12)))
    links = {"target_graphic": handle.link, "handle_rect": handle.link}
    return bar.add("Scrollbar", **links, **_TINTS, direction=direction, **values).holding(area)


def _scrolling(frame: _Part, content_height: float, *items: _Part, **values: Any) -> _Part:
    top = {**_spanning((0, 1, 1, 1)), **_sized(0, content_height), "pivot": [0.5, 1.0]}
    content = _Part("Content", **top).holding(*items)
    viewport = _Part("Viewport", **_spanning(_ALL, 4, 4, 14, 4)).add("RectMask2D")
    bar = _scrollbar("bottom_to_top", rect=_spanning((1, 0, 1, 1), -13, 6, 1, 6), navigation="none")
    links = {"content": content.link, "vertical_scrollbar": bar.link}
    frame.add("ScrollRect", **links, horizontal=False, **values)
    return frame.holding(viewport.holding(content), bar)


def _scroll_view() -> _Part:
    return _scrolling(_Part("Scroll View", _image("rounded", _WELL), **_sized(280, 240)), 480)


def _recycling_list() -> _Part:
    label = _Part("Text", _label("Item"), **_spanning(_ALL, 10, 0, 10, 0))
    item = _Part("Item", _image("rounded", _PANEL, False), **_sized(200, 32)).holding(label)
    item.record["active"] = False
    frame = _scrolling(
        _Part("Recycling List", _image("rounded", _WELL), **_sized(280, 240)), 0, item
    )
    return frame.add("RecyclingList", item_template=item.link, spacing=2.0)


def _dropdown() -> _Part:
    check = _Part("Checkmark", _image("check", _INK, False), **_spanning(_LEFT, 6, -9, -24, -9))
    one_line = _label("Option", horizontal_overflow="overflow")
    label = _Part("Label", one_line, **_spanning(_ALL, 30, 0, 0, 0))
    row = _Part("Item", _image("rounded", _ACCENT), **_spanning((0, 1, 1, 1), 0, -32, 0, 0))
    tints = {"normal_color": [1.0, 1.0, 1.0, 0.0], "highlighted_color": [1.0, 1.0, 1.0, 0.35]}
    row.components[1]["cull_transparent_mesh"] = False
    row.add("Toggle", **tints, graphic=check.link).holding(check, label)
    below = {**_spanning((0, 0, 1, 0)), **_sized(0, 200), "pivot": [0.5, 1.0]}
    frame = _Part(
        "Template", _image("rounded", _WELL), **below | {"anchored_position": [0.0, -4.0]}
    )
    template = _scrolling(frame, 32, row, movement_type="clamped")
    template.record["active"] = False
    caption_text = _label("", vertical_overflow="truncate")
    caption = _Part("Label", caption_text, **_spanning((0, 0.5, 1, 0.5), 12, -14, 34, -14))
    arrow = _Part("Arrow", _image("arrow", _INK, False), **_spanning(_RIGHT, -30, -10, 10, -10))
    links = {"caption_text": caption.link, "template": template.link}
    dropdown = _Part("Dropdown", _image("rounded", _RAISED), **_sized(200, 40))
    dropdown.add("Dropdown", **_TINTS, options=["Option A", "Option B", "Option C"], **links)
    return dropdown.holding(caption, arrow, template)


def _input_field() -> _Part:
    hint = _Part("Placeholder", _label("Enter text…", color=_FAINT), **_spanning(_ALL))
    text = _Part("Text", _label("", horizontal_overflow="overflow"), **_spanning(_ALL))
    area = _Part("Text Area", **_spanning(_ALL, 12, 6, 12, 6))
    area.add("RectMask2D", padding=[-2.0] * 4).holding(hint, text)
    edge = _Part("Outline", _image("outline", [1.0] * 4, False), **_spanning(_ALL))
    tints = {"normal_color": _RAISED, "highlighted_color": _FAINT, "disabled_color": _PANEL}
    tints |= {"pressed_color": _ACCENT, "selected_color": _ACCENT}
    links = {"target_graphic": edge.link, "text_component": text.link, "placeholder": hint.link}
    field = _Part("Input Field", _image("rounded", _WELL), **_sized(240, 40))
    return field.add("InputField", **links, **tints).holding(edge, area)


_BUILDERS: dict[str, Callable[[], _Part]] = {
    "canvas": _canvas,
    "panel": _panel,
    "image": lambda: _Part("Image").add("Image"),
    "text": _text,
    "button": _button,
    "toggle": _toggle,
    "slider": _slider,
    "scrollbar": _scrollbar,
    "scroll_view": _scroll_view,
    "recycling_list": _recycling_list,
    "dropdown": _dropdown,
    "input_field": _input_field,
}
#: What `records` and `create` can make.
KINDS = tuple(_BUILDERS)


def records(kind: str) -> list[Record]:
    """The objects of a ready-made control, with new ids, each parent before its children."""
    if kind not in _BUILDERS:
        hint = suggestion(kind, KINDS) or f" There are: {', '.join(KINDS)}."
        raise FootlightError(f"There is no ready-made {kind!r}.{hint}")
    return list(_BUILDERS[kind]().records())


def create(
    kind: str,
    parent: GameObject | Component | None = None,
    *,
    name: str | None = None,
    position: Vec2Like | None = None,
    size: Vec2Like | None = None,
    label: str | None = None,
    **values: Any,
) -> Any:
    """Make a ready-made control, and return its main component, whose fields `values` set.

    `position` is its anchored position. `label` is its caption, or its placeholder.
    """
    above = None if parent is None else parent.game_object
    world = above._world if above else current_world()
    top = Builder(world, isolated=True).build(records(kind), above._entity if above else ROOT)[0]
    main, rect = top._components[1 if kind == "canvas" else -1], top.rect_transform
    top.name, top.layer = name or top.name, above.layer if above else 0
    if size is not None:
        rect.anchor_min = rect.anchor_max = rect.pivot
        rect.size_delta = size  # type: ignore[assignment]
    if position is not None:
        rect.anchored_position = position  # type: ignore[assignment]
    if label is not None and (text := top.get_component_in_children(Text)):
        text.text = label
    for field, value in events_last(values).items():
        (type(main)._fl_setters.get(field) or refuse_field(type(main), field))(main, value)  # type: ignore[attr-defined]
    return main
