"""The two ways to hide what lies outside an element."""

from footlight.fields import field
from footlight.ui import nodes as bits
from footlight.ui.component import UIComponent
from footlight.ui.nodes import Nodes
from footlight.ui.rect import NO_PADDING, Padding
from footlight.ui.rect_transform import RectTransform


class Mask(UIComponent, type_name="fl.ui.Mask", requires=RectTransform):
    """Shows what is below it only where its own graphic is not clear. It costs two more draws."""

    show_mask_graphic: bool = field(True, tooltip="Hiding it saves no draw")

    def _publish(self, nodes: Nodes) -> None:
        nodes.flag(self._entity, bits.STENCILS | bits.SHOWS_MASK * self.show_mask_graphic)


class RectMask2D(UIComponent, type_name="fl.ui.RectMask2D", requires=RectTransform):
    """Clips what is below it to its rectangle, and skips what lies wholly outside."""

    padding: Padding = field(NO_PADDING, tooltip="Left, bottom, right, top")

    def _publish(self, nodes: Nodes) -> None:
        nodes.arrays.clip_padding[self._entity] = self.padding
        nodes.flag(self._entity, bits.CLIPS)
