"""The Hierarchy's tree. It paints only the rows in sight, straight from the world."""

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QDrag,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QToolTip

from footlight.world import GameObject
from footlight_editor.model.assets.asset_drags import objects_drag
from footlight_editor.model.context import Context
from footlight_editor.model.objects.scene_state import SceneState
from footlight_editor.model.timers import later
from footlight_editor.panels.hierarchy.drops import TreeDrops
from footlight_editor.panels.hierarchy.name_box import NameBox
from footlight_editor.panels.hierarchy.outline import Outline, Row
from footlight_editor.panels.hierarchy.rows import HEIGHT, RowLayout, RowPainter, tip_for
from footlight_editor.widgets import theme
from footlight_editor.widgets.object_menu import popup_object_menu
from footlight_editor.widgets.parts import paint_hint, plain_tip

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
# A game may change its objects on every frame, which is faster than anyone reads.
_PLAY_REFRESH_MS = 100


class ObjectTree(QAbstractScrollArea):
    """A click selects on release, so that dragging a row leaves the Inspector as it is."""

    listed = Signal()
    """The rows were worked out afresh."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._selection = context.document.selection
        self._state = context.service(SceneState)
        self.outline = Outline(context)
        self.name_box = NameBox(context, self)
        self._drops = TreeDrops(context, self)
        self._layout: RowLayout | None = None
        self._pressed: tuple[GameObject, QPoint] | None = None
        self._hovered: int | None = None
        #: The id of the object at which a Shift range begins.
        self._anchor: str | None = None
        self._reveal_wanted = False
        self._play_timer = later(self, _PLAY_REFRESH_MS, self.refresh)
        self.setAccessibleName("Objects")
        self.setFrameShape(self.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(HEIGHT)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        document = context.document
        document.changed.connect(self._follow_edit)
        document.world_changed.connect(self._follow_world)
        self._selection.changed.connect(self._follow_selection)
        context.play.frame_finished.connect(self._follow_frame)
        for signal in (document.scripts_changed, self._state.changed, self._state.unfolded.changed):
            signal.connect(self.refresh)
        context.assets_changed.connect(self.refresh)

    # What is shown

    def refresh(self, *_: object) -> None:
        """Show the world as it is now."""
        self._layout = None
        self.viewport().update()

    def search(self, text: str) -> None:
        """List only the objects that match. With no text, go back to the tree."""
        self.outline.search = text
        self.verticalScrollBar().setValue(0)
        self._reveal_wanted = not self.outline.searching
        self.refresh()

    def rows_in_sight(self) -> RowLayout:
        """The rows as they were last painted, or are about to be."""
        if self._layout is None:
            bar, height = self.verticalScrollBar(), self.viewport().height()
            reveal, self._reveal_wanted = self._reveal_wanted, False
            active = self._selection.active
            if reveal and active and not self.outline.searching:
                self.outline.reveal([active])
            # One spare row, as a place to click or drop on nothing.
            bar.setRange(0, max(0, (len(self.outline.rows) + 1) * HEIGHT - height))
            bar.setPageStep(height)
            if reveal and (number := self.outline.number_of(active)) is not None:
                bar.setValue(min(max(bar.value(), (number + 1) * HEIGHT - height), number * HEIGHT))
            rows = self.outline.describe(bar.value() // HEIGHT, height // HEIGHT + 2)
            self._layout = RowLayout(rows, self.viewport().width(), bar.value())
            self.listed.emit()
        return self._layout

    def begin_rename(self) -> None:
        """Let the user type a new name for the selected objects."""
        active = self._selection.active
        self._reveal_wanted = True
        self.refresh()
        layout = self.rows_in_sight()
        for row in layout.rows:
            if row.owner is active:
                self.name_box.setGeometry(layout.part(row, "name").adjusted(-5, 0, -1, 0))
                self.name_box.begin(row.owner.name)

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = self.rows_in_sight()
        chosen = theme.SELECTION if self.hasFocus() or self.name_box.hasFocus() else theme.HOVER
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.PANEL))
            rows = RowPainter(self._context, painter, layout)
            for row in layout.rows:
                if row.owner and layout.area(row).intersects(event.rect()):
                    hovered = row.number == self._hovered
                    pressed = self._pressed is not None and self._pressed[0] is row.owner
                    selected = pressed or row.owner in self._selection
                    fill = chosen if selected else theme.HEADER if hovered else None
                    rows.paint(row, fill, hovered)
            self._drops.paint(painter)
        if not layout.rows:
            empty = "The scene is empty. Right-click to create an object, or drag an image here."
            paint_hint(self.viewport(), "No object matches." if self.outline.searching else empty)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.name_box.finish()
        self._hovered = None
        self.refresh()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self.refresh()
        elif event.type() == QEvent.Type.Leave:
            self._hover(None)
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            layout = self.rows_in_sight()
            row = layout.row_at(event.y())
            tip = tip_for(row, layout.part_at(row, event.x())) if row else ""
            QToolTip.showText(event.globalPos(), plain_tip(tip), self)
            return True
        return super().viewportEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def _follow_edit(self) -> None:
        if not self.isVisible() or self.outline.stale or self._layout is None:
            self.refresh()

    def _follow_world(self) -> None:
        self._pressed = None
        self._play_timer.stop()
        self.name_box.finish(keep=False)
        if self._context.document.prefab_path:
            for top in self._context.document.world.roots():
                self.outline.unfold(top, True)
        self.refresh()

    def _follow_frame(self) -> None:
        busy = self._play_timer.isActive() or self.name_box.isVisible()
        if self.isVisible() and not busy and self.outline.stale:
            self._play_timer.start()

    def _follow_selection(self) -> None:
        self._anchor, self._reveal_wanted = None, True
        self.refresh()

    # Selecting

    def select_row(
        self, number: int, modifiers: Qt.KeyboardModifier = _Modifier.NoModifier
    ) -> None:
        """Select as a click on that row would, and bring it into sight."""
        world, rows = self._context.document.world, self.outline.rows
        if not len(rows):
            return
        number = min(max(number, 0), len(rows) - 1)
        owner, adding = world.object(rows[number]), modifiers & _Modifier.ControlModifier
        anchor = world.by_id.get(self._anchor) or self._selection.active
        start = self.outline.number_of(anchor)
        if modifiers & _Modifier.ShiftModifier and anchor and start is not None:
            run = rows[start : number + 1] if start <= number else rows[number : start + 1][::-1]
            self._selection.set_rows([*(self._selection.rows if adding else ()), *run.tolist()])
            self._anchor = anchor.id
        else:
            if adding:
                self._selection.toggle(owner)
            else:
                self._selection.set([owner])
            self._anchor = owner.id
        self._reveal_wanted = owner is self._selection.active
        self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        layout, point = self.rows_in_sight(), event.position().toPoint()
        row = layout.row_at(point.y())
        if row is None:
            if not event.modifiers():
                self._selection.clear()
        elif (part := layout.part_at(row, point.x())) == "arrow":
            all_below = bool(event.modifiers() & _Modifier.AltModifier)
            self.outline.unfold(row.owner, not row.unfolded, all_below)
        elif part == "crowd" and row.crowd:
            self.outline.switch_crowd(row.crowd)
            self.refresh()
        elif part == "name":
            self._pressed = row.owner, point
            self.viewport().update(layout.area(row))
        else:
            marks = getattr(self._state, part)
            marks.switch(self._meant_by(row.owner), row.owner not in marks)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pressed is None:
            self._hover(self.rows_in_sight().row_at(point.y()))
        elif (point - self._pressed[1]).manhattanLength() >= QApplication.startDragDistance():
            owner, self._pressed = self._pressed[0], None
            self.viewport().update()
            if owner:
                self._drag(self._meant_by(owner))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            number, self._pressed = self.outline.number_of(self._pressed[0]), None
            if number is not None:
                self.select_row(number, event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if self._pressed and not event.modifiers():
            self._selection.set([self._pressed[0]])
            self._context.run("scene.frame")

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        owner = self._selection.active
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            row = self.rows_in_sight().row_at(event.y())
            owner = row.owner if row else None
            self._selection.set(self._meant_by(owner) if owner else ())
        popup_object_menu(self, self._context, event.globalPos(), parent=owner)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, page = event.key(), max(1, self.viewport().height() // HEIGHT - 1)
        number = self.outline.number_of(self._selection.active)
        far = len(self.outline.rows)
        steps: dict[int, int] = {_Key.Key_Up: -1, _Key.Key_PageUp: -page, _Key.Key_Home: -far}
        steps |= {_Key.Key_Down: 1, _Key.Key_PageDown: page, _Key.Key_End: far}
        if key in steps:
            start = -1 if number is None else number
            self.select_row(start + steps[key], event.modifiers() & _Modifier.ShiftModifier)
        elif key in (_Key.Key_Left, _Key.Key_Right) and number is not None:
            all_below = bool(event.modifiers() & _Modifier.AltModifier)
            self._step_across(self.outline.describe(number, 1)[0], key == _Key.Key_Right, all_below)
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self.begin_rename()
        else:
            event.ignore()

    def _step_across(self, row: Row, inwards: bool, all_below: bool) -> None:
        if row.has_children and (all_below or row.unfolded != inwards):
            self.outline.unfold(row.owner, inwards, all_below)
        elif row.crowd and row.crowd.unfolded != inwards and not row.unfolded:
            self.outline.switch_crowd(row.crowd)
            self.refresh()
        elif inwards and row.has_children:
            self.select_row(row.number + 1)
        elif not inwards and (above := self.outline.number_of(row.owner.parent)) is not None:
            self.select_row(above)

    def _meant_by(self, owner: GameObject) -> list[GameObject]:
        """A gesture on a selected row means the whole selection."""
        return self._selection.objects if owner in self._selection else [owner]

    def _hover(self, row: Row | None) -> None:
        number = row.number if row else None
        if number != self._hovered:
            layout = self.rows_in_sight()
            for each in layout.rows:
                if each.number in (number, self._hovered):
                    self.viewport().update(layout.area(each))
            self._hovered = number

    def _drag(self, objects: list[GameObject]) -> None:
        drag = QDrag(self)
        drag.setMimeData(objects_drag(each.id for each in objects))
        actions = Qt.DropAction
        drag.exec(actions.CopyAction | actions.MoveAction | actions.LinkAction, actions.MoveAction)
