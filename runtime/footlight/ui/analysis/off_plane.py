"""Depth, for UI that comes from an engine which has it."""

from footlight.ui import nodes as bits
from footlight.ui.component import UIComponent
from footlight.ui.nodes import Nodes


class OffPlane(UIComponent):
    """Batches its object's graphic as one that lies outside its canvas's plane.

    Such an element is taken to overlap every other. No file holds this: a reader adds it.
    """

    def _publish(self, nodes: Nodes) -> None:
        self._ui.has_depth = True
        nodes.flag(self._entity, bits.OFF_PLANE)
