"""Left, Right, Top and Bottom: how a stretched RectTransform is usually thought of."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from footlight import fields
from footlight.ui import RectTransform
from footlight_editor.model.context import Context
from footlight_editor.model.editing.ui_rects import Placement
from footlight_editor.widgets.fields import MIXED, Change, FieldForm, Targets
from footlight_editor.widgets.fields.values import title_of

#: Each edge's axis, and its place along it from 0 to 1.
_EDGES = {"left": (0, 0), "right": (0, 1), "top": (1, 1), "bottom": (1, 0)}


@dataclass
class _Edges:
    left: float = 0.0
    right: float = 0.0
    top: float = 0.0
    bottom: float = 0.0


def _inset(rect: RectTransform, edge: str) -> float:
    axis, far = _EDGES[edge]
    return round(-rect.offset_max[axis] if far else rect.offset_min[axis], 6) + 0.0


def _stretches(rect: RectTransform, axis: int) -> bool:
    driven = any(rect.driven_by(name, axis) for name in ("size_delta", "anchored_position"))
    return rect.anchor_min[axis] != rect.anchor_max[axis] and not driven


class _EdgeTargets(Targets):
    def __init__(self, context: Context, rects: Sequence[RectTransform]) -> None:
        self._document, self._rects = context.document, rects

    def read(self) -> Mapping[str, Any]:
        insets = {edge: {_inset(rect, edge) for rect in self._rects} for edge in _EDGES}
        return {edge: each.pop() if len(each) == 1 else MIXED for edge, each in insets.items()}

    def write(self, name: str, change: Change, merge: Hashable | None) -> None:
        with self._document.edit(f"Set {title_of(name)}", merge) as edit:
            for rect in filter(None, self._rects):
                old = _inset(rect, name)
                edit.place(Placement.of(rect).grown(*_EDGES[name], old - change(old)))

    def cancel(self, merge: Hashable) -> None:
        self._document.cancel(merge)


class EdgesForm(FieldForm):
    """How far each edge lies inside its anchor, on the axes where all the rectangles stretch."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, fields.schema(_Edges).all.values())

    def show_rects(self, rects: Sequence[RectTransform]) -> None:
        stretched = [all(_stretches(rect, axis) for rect in rects) for axis in (0, 1)]
        for edge, row in self.rows.items():
            row.setVisible(stretched[_EDGES[edge][0]])
        if any(stretched):
            self.show_targets(_EdgeTargets(self.context, rects))
