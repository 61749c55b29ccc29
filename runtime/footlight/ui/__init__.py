"""Game UI in the manner of Unity's UGUI, reached as `fl.ui`."""

from functools import cache

from footlight.assets import Importer, register_importer
from footlight.assets.sprite import BUILT_IN_SPRITES
from footlight.ui import skin
from footlight.ui.batches import Analysis, Batch, Element, analyze
from footlight.ui.builders import create
from footlight.ui.canvas import Canvas, CanvasGroup, CanvasScaler
from footlight.ui.changes import Change, Rebatch
from footlight.ui.component import SERVICES
from footlight.ui.controls.buttons import Button, Toggle, ToggleGroup
from footlight.ui.controls.dropdown import Dropdown
from footlight.ui.controls.input_field import InputField
from footlight.ui.controls.recycling_list import RecyclingList
from footlight.ui.controls.scroll_rect import ScrollRect
from footlight.ui.controls.selectable import Selectable
from footlight.ui.controls.sliders import Scrollbar, Slider
from footlight.ui.effects import Outline, Shadow
from footlight.ui.events.calls import Call
from footlight.ui.events.data import EventData, PointerEventData
from footlight.ui.events.system import EventSystem
from footlight.ui.graphic import Graphic, RaycastTarget
from footlight.ui.image import Image
from footlight.ui.layout.elements import AspectRatioFitter, ContentSizeFitter, LayoutElement
from footlight.ui.layout.groups import GridLayoutGroup, HorizontalLayoutGroup, VerticalLayoutGroup
from footlight.ui.masks import Mask, RectMask2D
from footlight.ui.queries import canvases, force_update_canvases, rebatches
from footlight.ui.raw_image import RawImage
from footlight.ui.rect import Rect
from footlight.ui.rect_transform import RectTransform
from footlight.ui.text.font import FONT_ENDINGS, Font, read_font
from footlight.ui.text.text import Text


@cache  # Qt's hook on imports makes each one cost microseconds.
def _system() -> type:
    """It is imported on first use, so that games with no UI never load its kernels."""
    from footlight.ui.pipeline.system import UISystem

    return UISystem


SERVICES.extend((lambda: EventSystem, _system))
register_importer(Importer(FONT_ENDINGS, Font, read_font))
BUILT_IN_SPRITES.update(skin.SPRITES)

__all__ = [
    "Analysis",
    "AspectRatioFitter",
    "Batch",
    "Button",
    "Call",
    "Canvas",
    "CanvasGroup",
    "CanvasScaler",
    "Change",
    "ContentSizeFitter",
    "Dropdown",
    "Element",
    "EventData",
    "EventSystem",
    "Font",
    "Graphic",
    "GridLayoutGroup",
    "HorizontalLayoutGroup",
    "Image",
    "InputField",
    "LayoutElement",
    "Mask",
    "Outline",
    "PointerEventData",
    "RawImage",
    "RaycastTarget",
    "Rebatch",
    "Rect",
    "RectMask2D",
    "RectTransform",
    "RecyclingList",
    "ScrollRect",
    "Scrollbar",
    "Selectable",
    "Shadow",
    "Slider",
    "Text",
    "Toggle",
    "ToggleGroup",
    "VerticalLayoutGroup",
    "analyze",
    "canvases",
    "create",
    "force_update_canvases",
    "rebatches",
]
