"""The UI Analyzer's panel: its lists, beside the picture that they explain."""

import time
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QComboBox, QSplitter, QTabWidget, QWidget

from footlight.errors import counted
from footlight.maths import Vec2
from footlight.render import ScreenSize
from footlight.ui import Analysis, Batch, Element
from footlight.ui.analysis import Activity, Advice, Cause, texture_order_range
from footlight.ui.analysis.pictures import stand_in_of
from footlight.ui.analysis.report import analyze_world, order_note
from footlight.world import GameObject
from footlight_editor.model.context import Context
from footlight_editor.model.editing import ui_rects
from footlight_editor.model.objects import ui_fixes
from footlight_editor.model.timers import later
from footlight_editor.panels.ui_analyzer import SAFE_FIXES
from footlight_editor.panels.ui_analyzer.lists import AdviceList, BatchList, CauseList
from footlight_editor.panels.ui_analyzer.pictures import MODES, Pictures
from footlight_editor.widgets import theme
from footlight_editor.widgets.menus import ActionButton
from footlight_editor.widgets.parts import ElidedLabel, PanelBar, column, label, tool_button

_AFTER_AN_EDIT_MS, _WHILE_PLAYING_MS = 120, 500
_IDLE_SHARE = 20  # A running game gets this many times as long as the analysis took.
_MOST_ADVISED_UNASKED = 1500


class AnalyzerPanel(QWidget):
    """It does nothing while it is hidden. Advice is slow, so in a running game it is on request."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.analyses: list[Analysis] = []
        #: Of the running game, or of the last one.
        self.activity = Activity()
        self._advice_stale, self._pause_ms = True, _WHILE_PLAYING_MS
        self.batches, self.advice, self.causes = BatchList(), AdviceList(), CauseList()
        self.tabs = QTabWidget()
        self.tabs.setDocumentMode(True)
        pages = {"Batches": self.batches, "Advice": self.advice, "Rebuilds": self.causes}
        for title, page in pages.items():
            self.tabs.addTab(page, title)
            page.itemSelectionChanged.connect(self._follow_choice)
        self.summary, self.pictures, self.modes = ElidedLabel(), Pictures(), QComboBox()
        self.modes.addItems(MODES)
        self.modes.setAccessibleName("View")
        self.details = label(wrap=True)
        self.details.setContentsMargins(6, 3, 6, 0)
        self.details.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.details.setFixedHeight(38)
        self.fix_button = ActionButton(context, SAFE_FIXES, "Apply Safe Fixes")
        self.again = tool_button("refresh", "Work the advice out again", self._ask_for_advice)
        bar = PanelBar(self.summary, self.again, self.fix_button, self.modes, stretch=self.summary)
        left, halves = QWidget(), QSplitter()
        column(left, self.tabs, self.details, stretch=self.tabs)
        for share, half in ((2, left), (1, self.pictures)):
            halves.addWidget(half)
            halves.setStretchFactor(halves.count() - 1, share)
        halves.setSizes([740, 320])
        column(self, bar, halves, stretch=halves)
        self._timer = later(self, 0, self.refresh)
        self.tabs.currentChanged.connect(self._follow_tab)
        self.modes.currentTextChanged.connect(self._draw)
        self.pictures.view.clicked.connect(self._choose_at)
        self.advice.fix_wanted.connect(self._fix, Qt.ConnectionType.QueuedConnection)
        play, document = context.play, context.document
        for signal in (document.changed, play.state_changed, context.kernels.became_ready):
            signal.connect(self._start_afresh)
        context.screen_resized.connect(self._start_afresh)
        document.world_changed.connect(self._forget)
        play.frame_finished.connect(self._follow_frame)
        play.stopping.connect(self._read_activity)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._advice_stale = True
            self.refresh()
        return super().event(event)

    def refresh(self, asked: bool = False) -> None:
        """Analyze the world again, now. A large UI gets advice only when that is `asked` for."""
        self._timer.stop()
        if not self._context.kernels.ready:
            return
        began = time.perf_counter()
        self.analyses = analyze_world(self._context.document.world)
        self._read_activity()
        self.batches.show_analyses(self.analyses)
        self.causes.show_activity(self.activity)
        spent_ms = 1000 * (time.perf_counter() - began)
        self._pause_ms = max(_WHILE_PLAYING_MS, round(_IDLE_SHARE * spent_ms))
        if self._advice_stale and self.tabs.currentWidget() is self.advice:
            self._advise(asked)
        self.fix_button.refresh()
        batches = counted(sum(len(each.batches) for each in self.analyses), "batch", "batches")
        self.summary.setText(f"{batches}, {sum(e.vertices for e in self.analyses):,} vertices")
        self._draw()

    def _advise(self, asked: bool) -> None:
        elements = sum(len(batch.elements) for each in self.analyses for batch in each.batches)
        self._advice_stale = elements > _MOST_ADVISED_UNASKED and not asked
        if self._advice_stale:
            self.advice.hint = "This UI is large. Press the refresh button to get advice."
            self.advice.show_advice([])
        else:
            self.advice.hint = "There is nothing to advise."
            self.advice.show_advice(ui_fixes.all_advice(self._context, self.activity))

    def _ask_for_advice(self) -> None:
        self._advice_stale = True
        self.refresh(asked=True)

    def _draw(self, *_: object) -> None:
        subject = row.subject if (row := self._chosen()) else None
        chosen = [subject] if isinstance(subject, Batch) else []
        self.pictures.mode = self.modes.currentText()
        world = self._context.document.world
        self.pictures.show_world(world, self.analyses, chosen, self._objects_of(subject))
        words = row.words if row else ""
        self.details.setStyleSheet(f"color: {theme.TEXT if words else theme.DIM}")
        self.details.setText(words or self._general_note())

    def _general_note(self) -> str:
        if self.tabs.currentWidget() is self.causes:
            seen = self.activity
            work = f"{seen.rebatches:,} rebatches and {seen.rebuilds:,} mesh rebuilds"
            charted = "The Profiler's UI charts show them frame by frame."
            return f"{work} in the last {seen.frames:,} frames. {charted}" * bool(seen.frames)
        if self.tabs.currentWidget() is self.advice or not self.analyses:
            return ""
        if self._context.play.playing and not self._context.play.paused:
            return "Select a batch to see why it began."
        ranges = list(map(texture_order_range, self.analyses))
        fewest, most = map(sum, zip(*ranges, strict=True))
        note = order_note(fewest, most) if fewest != most else ""
        return f"Select a batch to see why it began. {note}".strip()

    def _chosen(self) -> Any:
        page: Any = self.tabs.currentWidget()
        return page.chosen

    def _objects_of(self, subject: object) -> list[GameObject]:
        found: list[Any] = []
        if isinstance(subject, Batch):
            found = [element.graphic for element in subject.elements]
        elif isinstance(subject, Element):
            found = [subject.graphic]
        elif isinstance(subject, Advice):
            found = list(subject.objects)
        elif isinstance(subject, Cause):
            found = [self._context.document.world.by_id.get(subject.id)]
        return [each.game_object for each in found if each]

    def _follow_choice(self) -> None:
        if row := self._chosen():
            self._context.document.selection.set(self._objects_of(row.subject))
        if self.isVisible():
            self._timer.start(0)

    def _follow_tab(self) -> None:
        self._advice_stale |= self._context.play.playing
        self.refresh()

    def _choose_at(self, x: int, y: int) -> None:
        world = self._context.document.world
        screen = world.service(ScreenSize)
        point = Vec2(x + 0.5, screen.height - y - 0.5)
        if stand_in := stand_in_of(world):
            point = (point - Vec2(screen.width, screen.height) / 2) / stand_in.zoom
        self.tabs.setCurrentWidget(self.batches)
        self.batches.setCurrentItem(self.batches.invisibleRootItem())
        for entity in ui_rects.pick(world, point, reach=2)[:1]:
            self.batches.select_batch_of(entity)

    def _fix(self, advice: Advice) -> None:
        if self._advice_stale:  # The click came just after an edit.
            self.refresh()
            return
        with self._context.reporting():
            ui_fixes.apply_fix(self._context, advice, self.activity)
        self._ask_for_advice()

    def _read_activity(self) -> None:
        if game := self._context.play.game:
            self.activity = Activity.of(game.world)

    def _forget(self) -> None:
        self.analyses = []
        self.batches.show_analyses([])
        self.advice.show_advice([])

    def _start_afresh(self) -> None:
        self._advice_stale = True
        if self.isVisible():
            self._timer.start(_AFTER_AN_EDIT_MS)

    def _follow_frame(self) -> None:
        if self._context.play.paused:
            self._start_afresh()
        elif self.isVisible() and not self._timer.isActive():
            self._timer.start(self._pause_ms)
