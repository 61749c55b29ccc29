"""Game UI in the manner of Unity's UGUI, reached as `fl.ui`."""

from footlight.assets import Importer, register_importer
from footlight.ui.batches import Analysis, Batch, Element, analyze
from footlight.ui.canvas import Canvas, CanvasGroup, CanvasScaler
from footlight.ui.changes import Change, Dirty, Rebatch
from footlight.ui.graphic import Graphic, RaycastTarget
from footlight.ui.image import Image
from footlight.ui.masks import Mask, RectMask2D
from footlight.ui.queries import canvases, force_update_canvases, rebatches
from footlight.ui.rect import Rect
from footlight.ui.rect_transform import RectTransform
from footlight.ui.text.font import FONT_ENDINGS, Font
from footlight.ui.text.text import Text

register_importer(Importer(FONT_ENDINGS, Font, Font.read))

__all__ = [
    "Analysis",
    "Batch",
    "Canvas",
    "CanvasGroup",
    "CanvasScaler",
    "Change",
    "Dirty",
    "Element",
    "Font",
    "Graphic",
    "Image",
    "Mask",
    "RaycastTarget",
    "Rebatch",
    "Rect",
    "RectMask2D",
    "RectTransform",
    "Text",
    "analyze",
    "canvases",
    "force_update_canvases",
    "rebatches",
]
