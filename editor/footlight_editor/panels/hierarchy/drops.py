"""Dropping objects and assets on the Hierarchy."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QDropEvent, QPainter, QPen

from footlight.world import GameObject
from footlight_editor.model.assets.asset_drags import object_ids_in
from footlight_editor.model.context import Context
from footlight_editor.model.editing.operations import next_sibling
from footlight_editor.model.objects.placing import drop_action
from footlight_editor.model.timers import later
from footlight_editor.panels.hierarchy.rows import HEIGHT, INDENT
from footlight_editor.widgets import theme

if TYPE_CHECKING:
    from footlight_editor.panels.hierarchy.tree import ObjectTree

UNFOLD_AFTER_MS = 700

_EDGE = HEIGHT // 4


class Spot(NamedTuple):
    """Among the children of `parent`, ahead of `before`. `mark` is a row, or a line between two."""

    parent: GameObject | None
    before: GameObject | None
    mark: QRect
    onto: GameObject | None = None


class TreeDrops(QObject):
    """Near the top and bottom it scrolls, and it unfolds a row that the drag rests on."""

    def __init__(self, context: Context, tree: ObjectTree) -> None:
        super().__init__(tree)
        self._context, self._tree = context, tree
        self._spot: Spot | None = None
        self._point = QPoint()
        self._ids: dict[str, None] = {}
        self._scroller = later(self, 30, self._scroll)
        self._unfolder = later(self, UNFOLD_AFTER_MS, self._unfold)
        tree.viewport().setAcceptDrops(True)
        tree.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DragLeave:
            self._show(None)
        if not isinstance(event, QDropEvent):
            return False
        if event.type() == QEvent.Type.DragEnter:
            self._ids = dict.fromkeys(object_ids_in(event.mimeData()))
        self._point = event.position().toPoint()
        spot = self._spot_at(self._point)
        action = self._action(event.mimeData(), spot)
        event.setDropAction(Qt.DropAction.CopyAction)
        # A drag that is refused on entering would send nothing more.
        event.setAccepted(action is not None or event.type() == QEvent.Type.DragEnter)
        if event.type() != QEvent.Type.Drop:
            self._show(spot if action else None)
            self._scroller.start()
        else:
            self._show(None)
            if action:
                self._tree.setFocus()
                action()
        return True

    def paint(self, painter: QPainter) -> None:
        if self._spot:
            painter.setPen(QPen(QColor(theme.ACCENT), 2))
            painter.drawRect(self._spot.mark)

    def _show(self, spot: Spot | None) -> None:
        if spot is None:
            self._scroller.stop()
        if spot != self._spot:
            self._spot = spot
            self._unfolder.stop()
            if spot and spot.onto:
                self._unfolder.start()
            self._tree.viewport().update()

    def _spot_at(self, point: QPoint) -> Spot:
        layout = self._tree.rows_in_sight()
        row = layout.row_at(point.y())
        if row is None:
            bottom = layout.area(layout.rows[-1]).bottom() + 1 if layout.rows else 1
            return Spot(None, None, QRect(4, bottom, layout.width, 0))
        area, owner = layout.area(row), row.owner
        left, y = layout.part(row, "arrow").right(), point.y() - area.top()
        if self._tree.outline.searching or _EDGE <= y < HEIGHT - _EDGE:
            return Spot(owner, None, area.adjusted(1, 1, -1, -1), owner)
        if y < _EDGE:
            return Spot(owner.parent, owner, QRect(left, area.top(), layout.width, 0))
        world, line = owner._world, QRect(left, area.bottom() + 1, layout.width, 0)
        if row.unfolded:
            first = world.object(world.entities.first_child[owner._entity])
            return Spot(owner, first, line.translated(INDENT, 0))
        # Below a last child, going left leaves its parent.
        while not next_sibling(owner) and (parent := owner.parent) and point.x() < line.left():
            owner, line = parent, line.adjusted(-INDENT, 0, 0, 0)
        return Spot(owner.parent, next_sibling(owner), line)

    def _action(self, mime: QMimeData, spot: Spot) -> Callable[[], object] | None:
        if not self._ids:
            return drop_action(self._context, mime, spot.onto, spot.parent, spot.before)
        above = spot.parent
        while above is not None:
            if above.id in self._ids:
                return None
            above = above.parent
        return partial(self._move, spot)

    def _move(self, spot: Spot) -> None:
        document = self._context.document
        objects = list(filter(None, map(document.world.by_id.get, self._ids)))
        self._context.run("object.reparent", spot.parent, spot.before, objects)
        document.selection.set(filter(None, objects))
        self._tree.outline.reveal(filter(None, objects))

    def _scroll(self) -> None:
        y, bar = self._point.y(), self._tree.verticalScrollBar()
        step = min(0, y - HEIGHT) + max(0, y + HEIGHT - self._tree.viewport().height())
        before = bar.value()
        bar.setValue(before + step)
        if bar.value() != before:
            self._show(None)
            self._scroller.start()

    def _unfold(self) -> None:
        if self._spot and self._spot.onto:
            self._tree.outline.unfold(self._spot.onto, True)
