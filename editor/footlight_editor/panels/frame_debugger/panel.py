"""The Frame Debugger's widgets."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QSlider, QSplitter, QTreeWidget, QTreeWidgetItem, QWidget

from footlight.render import Renderer
from footlight.render.capture import DrawCall, FrameCapture, texture_name
from footlight_editor.model.context import Context
from footlight_editor.model.timers import later
from footlight_editor.widgets import theme
from footlight_editor.widgets.frame_view import FrameView, Outlines
from footlight_editor.widgets.parts import PanelBar, column, label, plain_tip, tool_button

_NAMES_SHOWN = 8


class FrameDebugger(QWidget):
    """It follows the scene while that is edited. A running game is paused to be captured."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.capture: FrameCapture | None = None
        self._stages: list[str] = []
        self._owners: list[list[tuple[int, str]]] = []
        self.capture_button = tool_button(
            "camera-iris", "Pause the game, and capture its frame", self._pause, text="Capture"
        )
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, 0)
        self.slider.setAccessibleName("Draw call")
        self.back = tool_button("chevron-left", "The call before", lambda: self._step(-1))
        self.forth = tool_button("chevron-right", "The next call", lambda: self._step(1))
        self.place = label(dim=True)
        self.calls = QTreeWidget()
        self.calls.setHeaderLabels(["Call", "Draws", "Quads", "Texture"])
        self.calls.setRootIsDecorated(False)
        self.calls.setUniformRowHeights(True)
        for place, width in enumerate((40, 110, 54)):
            self.calls.setColumnWidth(place, width)
        self.calls.header().setStretchLastSection(False)
        self.calls.header().setSectionResizeMode(3, QHeaderView.ResizeMode.Stretch)
        self.calls.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.calls.setStyleSheet("QTreeView::item { height: 18px; }")
        self.view = FrameView()
        self.details = label(wrap=True)
        self.details.setMargin(6)
        self.details.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.details.setFixedHeight(92)
        right, halves = QWidget(), QSplitter()
        column(right, self.view, self.details, stretch=self.view)
        halves.addWidget(self.calls)
        halves.addWidget(right)
        halves.setSizes([340, 480])
        bar = PanelBar(self.capture_button, self.back, self.slider, self.forth, self.place)
        column(self, bar, halves, stretch=halves)
        self.setFocusProxy(self.calls)
        self._timer = later(self, 30, self.refresh)
        self.slider.valueChanged.connect(self._show_call)
        self.calls.currentItemChanged.connect(self._follow_list)
        self.calls.itemDoubleClicked.connect(self._select_objects)
        play = context.play
        for signal in (context.document.changed, play.state_changed, context.kernels.became_ready):
            signal.connect(self._refresh_soon)
        context.screen_resized.connect(self._refresh_soon)
        play.frame_finished.connect(self._follow_step)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        """Capture the frame again, unless the game is running."""
        context, slider = self._context, self.slider
        running = context.play.playing and not context.play.paused
        self.capture_button.setEnabled(running)
        at_end, before = slider.value() == slider.maximum(), slider.value()
        self.capture = None if running or not context.kernels.ready else self._capture()
        calls = self.capture.calls if self.capture else []
        self.view.hint = "Press Capture to pause the game on a frame." * running
        self.calls.clear()
        self.calls.addTopLevelItems([self._item(*pair) for pair in enumerate(calls)])
        slider.setRange(0, len(calls))
        slider.setValue(len(calls) if at_end else before)
        self._show_call()

    def _capture(self) -> FrameCapture:
        world = self._context.document.world
        capture = FrameCapture(world)
        self._stages = [camera.name for camera in world.service(Renderer).cameras()] + ["Screen UI"]
        entities = world.entities
        self._owners = [
            [(entities.handle(row), entities.names[row]) for row in call.entities if row]
            for call in capture.calls
        ]
        return capture

    def _item(self, number: int, call: DrawCall) -> QTreeWidgetItem:
        owners = self._owners[number]
        first = owners[0][1] if owners else "Background"
        draws = f"{first} + {len(owners) - 1:,}" if len(owners) > 1 else first
        texts = [str(number + 1), draws, f"{call.quads.count:,}", texture_name(call.texture)]
        item = QTreeWidgetItem(texts)
        for place in (1, 3):
            item.setToolTip(place, plain_tip(texts[place]))
        return item

    def _show_call(self) -> None:
        capture, count = self.capture, self.slider.value()
        calls = capture.calls if capture else []
        self.place.setText(f"{count:,} of {len(calls):,} draw calls" if capture else "")
        self.back.setEnabled(count > 0)
        self.forth.setEnabled(count < len(calls))
        if capture is None or not 0 < count <= len(calls):
            self.view.show_frame(capture.picture(0) if capture else None)
            self.details.setText("The frame is cleared to the background." if capture else "")
            self.calls.clearSelection()
            return
        call, names = calls[count - 1], [name for _, name in self._owners[count - 1]]
        if item := self.calls.topLevelItem(count - 1):
            self.calls.setCurrentItem(item)
        self.view.show_frame(capture.picture(count), Outlines(call.outlines, theme.ACCENT))
        facts = [self._stages[call.stage], f"{4 * call.quads.count:,} vertices"]
        facts += [f"{call.blend} blend", call.stencil, "clipped" if call.clip else ""]
        more = f" and {len(names) - _NAMES_SHOWN:,} more" * (len(names) > _NAMES_SHOWN)
        lines = " ".join(capture.why(count - 1)), "  ·  ".join(filter(None, facts))
        self.details.setText("\n".join((*lines, ", ".join(names[:_NAMES_SHOWN]) + more)))

    def _follow_list(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self.slider.setValue(self.calls.indexOfTopLevelItem(item) + 1)

    def _select_objects(self, item: QTreeWidgetItem) -> None:
        document = self._context.document
        handles = (handle for handle, _ in self._owners[self.calls.indexOfTopLevelItem(item)])
        document.selection.set(list(filter(None, map(document.world.from_handle, handles))))

    def _step(self, by: int) -> None:
        self.slider.setValue(self.slider.value() + by)

    def _pause(self) -> None:
        self._context.play.set_paused(True)

    def _follow_step(self) -> None:
        if self._context.play.paused:
            self._refresh_soon()

    def _refresh_soon(self) -> None:
        if self.isVisible():
            self._timer.start()
