"""The Scene view's surface. It turns mouse and key events into the gestures of tools."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from footlight.errors import counted
from footlight.maths import Vec2
from footlight_editor.model.context import Context
from footlight_editor.model.editing.poses import PoseChange
from footlight_editor.model.objects.effects import EffectPreview
from footlight_editor.model.objects.placing import drop_action
from footlight_editor.model.objects.scene_state import SceneState
from footlight_editor.model.objects.viewpoint import Viewpoint
from footlight_editor.panels.scene.canvas import Canvas, grid_step
from footlight_editor.panels.scene.gizmos import GizmoLayer
from footlight_editor.panels.scene.options import GRID, MOVE_STEP, snapping
from footlight_editor.panels.scene.selecting import Selecting, objects_at, whole_of
from footlight_editor.panels.scene.tool import Gesture, Pan, Pointer, Toolbox
from footlight_editor.widgets import theme
from footlight_editor.widgets.object_menu import popup_object_menu
from footlight_editor.widgets.parts import COMPILING, paint_hint

_Button, _Key, _Modifier = Qt.MouseButton, Qt.Key, Qt.KeyboardModifier
_DRAG_FROM = 4  # Pixels.
_ZOOM_A_NOTCH = 1.2
_NUDGES: dict[int, Vec2] = {
    _Key.Key_Left: Vec2(-1, 0),
    _Key.Key_Right: Vec2(1, 0),
    _Key.Key_Down: Vec2(0, -1),
    _Key.Key_Up: Vec2(0, 1),
}


class SceneView(QWidget):
    """`viewpoint` maps between its pixels and the world."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.viewpoint = context.service(Viewpoint)
        self._toolbox = context.service(Toolbox)
        self._gizmos = context.service(GizmoLayer)
        self._effects = context.service(EffectPreview)
        self._canvas = Canvas(context)
        self._gesture: Gesture | None = None
        self._button = _Button.NoButton
        self._pressed_at = self._mouse_at = QPointF()
        self._dragging = False
        self._hovered: object = None
        self._nudging = object()
        self.setAccessibleName("Scene")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.setMinimumSize(80, 60)
        document = context.document
        for signal in (
            *(document.changed, self.viewpoint.changed, context.service(SceneState).changed),
            *(context.play.frame_finished, context.kernels.became_ready),
            *(context.action_ran, context.settings_changed, self._effects.advanced),
        ):
            signal.connect(self.redraw)
        document.selection.changed.connect(self._follow_selection)
        document.world_changed.connect(self._drop_gesture)

    def redraw(self, *_: object) -> None:
        """Draw the world again soon."""
        self._canvas.stale = True
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._context.kernels.ready:
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), QColor(theme.FRAME))
            paint_hint(self, COMPILING)
            return
        image = self._canvas.draw(self.devicePixelRatio())
        with QPainter(self) as painter:
            painter.drawImage(0, 0, image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._gizmos.paint(painter)
            self._toolbox.current.paint(painter)
            if self._gesture and self._dragging:
                self._gesture.paint(painter)
                _paint_note(painter, self._gesture.readout, self._mouse_at + QPointF(16, 16))
            _paint_note(painter, self.footnote(), QPointF(6, self.height() - 24), theme.DIM)

    def footnote(self) -> str:
        """What the view says in its corner."""
        notes = []
        if self._context.preferences.get(GRID, True):
            notes.append(f"Grid {grid_step(self.viewpoint.zoom):g}")
        if particles := self._effects.particle_count:
            notes.append(counted(particles, "particle"))
        if self._gizmos.left_out:
            notes.append(f"{self._gizmos.left_out:,} farther gizmos are left out")
        return "  ·  ".join(notes)

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.ShortcutOverride and self._gesture:
            event.accept()  # Undo, Delete or Play must not pull a drag's objects from under it.
            return True
        if kind in (QEvent.Type.Show, QEvent.Type.Hide):
            self._effects.watch(kind == QEvent.Type.Show)
        if kind == QEvent.Type.Resize:
            self.viewpoint.width, self.viewpoint.height = self.width(), self.height()
        elif kind == QEvent.Type.Leave and not self._gesture:
            self._hover(None)
        elif kind in (QEvent.Type.Hide, QEvent.Type.WindowDeactivate):
            self._drop_gesture()
        elif isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.viewpoint.zoom_at(event.position(), max(0.1, 1 + event.value()))
        elif isinstance(event, QDropEvent):
            self._offer_drop(event)
            return True
        return super().event(event)

    # The mouse

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture or not self._context.kernels.ready:
            return
        pointer, tool = self._pointer(event.position(), event), self._toolbox.current
        self._button, self._pressed_at, self._dragging = event.button(), event.position(), False
        if event.button() == _Button.LeftButton:
            tool.pointer = pointer
            self._gesture = self._attempt(tool.press, pointer)
            if self._gesture is None and not pointer.alt:
                self._gesture = Selecting(self._context, pointer, grabs=tool.drags_objects)
        self._gesture = self._gesture or Pan(self.viewpoint, pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse_at = event.position()
        if self._gesture:
            self._dragging |= (self._mouse_at - self._pressed_at).manhattanLength() >= _DRAG_FROM
            self._drag(event)
        elif self._context.kernels.ready:
            self._hover(self._pointer(self._mouse_at, event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, pointer = self._gesture, self._pointer(event.position(), event)
        if gesture is None or event.button() != self._button:
            return
        self._gesture = None
        self._attempt(gesture.release if self._dragging else gesture.click, pointer)
        self._hover(pointer)
        self.update()
        if event.button() == _Button.RightButton and not self._dragging:
            self._show_menu(pointer)

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = min(max(event.angleDelta().y() / 120, -50), 50)
        self.viewpoint.zoom_at(event.position(), _ZOOM_A_NOTCH**notches)

    def _pointer(self, at: QPointF, event: Any) -> Pointer:
        keys = (_Modifier.ShiftModifier, _Modifier.ControlModifier, _Modifier.AltModifier)
        return Pointer(at, self.viewpoint.to_world(at), *(key in event.modifiers() for key in keys))

    def _drag(self, event: QMouseEvent | QKeyEvent) -> None:
        if self._gesture and self._dragging:
            self._attempt(self._gesture.move, self._pointer(self._mouse_at, event))
            self.update()

    def _hover(self, pointer: Pointer | None) -> None:
        tool = self._toolbox.current
        tool.pointer = pointer
        hovered = tool.hover(pointer) if pointer else None
        self.setCursor(tool.cursor(pointer) if pointer else Qt.CursorShape.ArrowCursor)
        if hovered != self._hovered:
            self._hovered = hovered
            self.update()

    def _attempt(self, work: Callable[[Pointer], Any], pointer: Pointer) -> Any:
        """A tool that fails is reported once, and its gesture is taken back."""
        try:
            return work(pointer)
        except Exception as error:
            self._cancel()
            self._context.report(error)
            return None

    def _cancel(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.cancel()
        self.update()

    def _drop_gesture(self) -> None:
        """The release will not come, or comes too late. What was done so far stays."""
        self._gesture = None
        self.update()

    def _show_menu(self, pointer: Pointer) -> None:
        context, selection = self._context, self._context.document.selection
        found = objects_at(context, pointer.world)
        if found and set(found).isdisjoint(selection.rows.tolist()):
            selection.set_rows([whole_of(context, found[0])])
        at = self.mapToGlobal(pointer.screen).toPoint()
        popup_object_menu(self, context, at, position=self._place_for(pointer))

    # Keys

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._gesture and event.key() == _Key.Key_Escape:
            self._cancel()
        elif self._gesture:
            self._drag(event)
        elif event.key() in _NUDGES and self._context.document.selection:
            self._nudge(event)
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._drag(event)
        if not event.isAutoRepeat():
            self._nudging = object()

    def _nudge(self, event: QKeyEvent) -> None:
        """By about a pixel, ten with Shift, or by the snapping step. A held key is one step."""
        context, pointer = self._context, self._pointer(self._mouse_at, event)
        step = grid_step(self.viewpoint.zoom) / (1 if pointer.shift else 10)
        if snapping(context, pointer.ctrl):
            step = MOVE_STEP.of(context)
        PoseChange(context.document, "Move", self._nudging).move(_NUDGES[event.key()] * step)

    def _follow_selection(self) -> None:
        self._nudging = object()
        self.update()

    # Drops

    def _offer_drop(self, event: QDropEvent) -> None:
        context, pointer = self._context, self._pointer(event.position(), event)
        found = objects_at(context, pointer.world) if context.kernels.ready else []
        target = context.document.world.object(found[0]) if found else None
        action = drop_action(context, event.mimeData(), target, position=self._place_for(pointer))
        event.setDropAction(Qt.DropAction.CopyAction)
        # A drag that is refused on entering would send nothing more.
        event.setAccepted(action is not None or event.type() == QEvent.Type.DragEnter)
        if action and event.type() == QEvent.Type.Drop:
            self.setFocus()
            action()

    def _place_for(self, pointer: Pointer) -> Vec2:
        if snapping(self._context, pointer.ctrl):
            return MOVE_STEP.snap_point(self._context, pointer.world)
        return self.viewpoint.rounded(pointer.world)


def _paint_note(painter: QPainter, text: str, corner: QPointF, colour: str = theme.TEXT) -> None:
    if text:
        box = QRectF(corner.x(), corner.y(), painter.fontMetrics().horizontalAdvance(text) + 12, 18)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(0, 0, 0, 150))
        painter.drawRoundedRect(box, 3, 3)
        painter.setPen(QColor(colour))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
