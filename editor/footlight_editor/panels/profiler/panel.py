"""The Profiler panel: charts on one side, a closer look on the other."""

import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.timers import every, later
from footlight_editor.panels.profiler.charts import ChartStack
from footlight_editor.panels.profiler.series import CHARTS, SHOWN_AT_FIRST
from footlight_editor.panels.profiler.session import PAUSE_ON_SPIKE, Session
from footlight_editor.panels.profiler.tabs import FindingsTab, MarkersTab, Tab, TimelineTab
from footlight_editor.panels.profiler.tools import CompareTab, DeepTab, MemoryTab
from footlight_editor.widgets import theme
from footlight_editor.widgets.menus import ActionButton, popup
from footlight_editor.widgets.parts import (
    ElidedLabel,
    PanelBar,
    below,
    column,
    passing_menu,
    tool_button,
)

SHOWN_CHARTS = "profiler.charts"
REFRESH_MS = 125
_REST_PER_WORK = 60
_FILE_ITEMS = (
    "profiler.open",
    "profiler.save",
    "profiler.compare",
    None,
    "profiler.export_trace",
    "profiler.export_frames",
    "profiler.export_markers",
)


class ProfilerPanel(QWidget):
    """Shows the session. While frames arrive it redraws at its own, slower, pace."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.session = context.service(Session)
        self.charts = ChartStack(self.session)
        self.markers = MarkersTab(context)
        self.markers.deep_wanted.connect(self._trace)
        self.markers.line_wanted.connect(self._find_line)
        others = (TimelineTab, FindingsTab, DeepTab, MemoryTab, CompareTab)
        self.tabs: dict[str, Tab] = {
            tab.title: tab for tab in (self.markers, *(kind(context) for kind in others))
        }
        self._charted_until = self._detailed_until = -1
        self._detailed_at = 0.0

        self._splitter = QSplitter()
        self._splitter.setChildrenCollapsible(False)
        self._splitter.addWidget(self._build_chart_side())
        self._splitter.addWidget(self._build_tab_side())
        self._splitter.setSizes([1000, 1000])
        self._splitter.splitterMoved.connect(self._refresh_soon)
        column(self, self._splitter)

        self._pace = every(self, REFRESH_MS, self._catch_up)
        self._soon = later(self, 0, self.refresh)
        self.session.changed.connect(self._refresh_soon)
        context.play.state_changed.connect(self._refresh_soon)
        self.charts.choose(self._chosen_charts())

    def show_tab(self, title: str) -> Tab:
        """Bring a tab to the front, up to date."""
        self.tab_bar.setCurrentIndex(list(self.tabs).index(title))
        self._refresh_tab()
        return self.tabs[title]

    def refresh(self) -> None:
        """Show the session as it is now."""
        self._refresh_charts()
        self._refresh_tab()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_soon()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pace.stop()
        self._soon.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        tall = self.height() > max(420, self.width() * 0.6)
        self._splitter.setOrientation(
            Qt.Orientation.Vertical if tall else Qt.Orientation.Horizontal
        )
        self._refresh_soon()

    def _build_chart_side(self) -> QWidget:
        context = self._context
        tip = "Keep up with the latest frame (Esc)"
        self.live = tool_button(None, tip, self._follow, text="Live", checkable=True)
        self.status = ElidedLabel(colour=theme.DIM)
        self.status.setIndent(4)
        self.chart_menu = tool_button(
            "chart-bar", "Choose the charts", self._offer_charts, text="Charts"
        )
        self.file_menu = tool_button(
            "content-save-outline", "Open, save and export captures", self._offer_files
        )
        actions = (
            "profiler.record",
            "profiler.clear",
            "profiler.previous_spike",
            "profiler.next_spike",
            PAUSE_ON_SPIKE,
        )
        buttons = [ActionButton(context, action) for action in actions]
        bar = PanelBar(
            *buttons, self.live, self.status, self.chart_menu, self.file_menu, stretch=self.status
        )
        side = QWidget()
        column(side, bar, self.charts, stretch=self.charts)
        return side

    def _build_tab_side(self) -> QWidget:
        self.tab_bar = QTabBar()
        self.tab_bar.setExpanding(False)
        self.tab_bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._pages = QStackedWidget()
        for title, tab in self.tabs.items():
            self.tab_bar.addTab(title)
            self._pages.addWidget(tab)
        self.tab_bar.currentChanged.connect(self._pages.setCurrentIndex)
        self.tab_bar.currentChanged.connect(self._refresh_tab)
        side = QWidget()
        column(side, self.tab_bar, self._pages, stretch=self._pages)
        return side

    def _refresh_soon(self) -> None:
        if self.isVisible():
            self._soon.start()
            if not self._context.play.playing:
                self._pace.stop()
            elif not self._pace.isActive():
                self._pace.start()

    def _catch_up(self) -> None:
        end, tab = self.session.history.end, self._front_tab()
        if self._charted_until != end:
            self._refresh_charts()
        due = time.monotonic() - self._detailed_at > tab.seconds_between_refreshes
        # Figures of selected frames do not change, and a long range takes a while to add up.
        fixed = self.session.selection is not None and isinstance(tab, MarkersTab | TimelineTab)
        if self._detailed_until != end and not fixed and (due or self._context.play.paused):
            self._refresh_tab()

    def _front_tab(self) -> Tab:
        return list(self.tabs.values())[self.tab_bar.currentIndex()]

    def _refresh_charts(self) -> None:
        session = self.session
        self._charted_until = session.history.end
        began = time.perf_counter()
        self.charts.refresh()
        # Painting costs about as much again. Many charts or a long view are redrawn less often.
        spent_ms = (time.perf_counter() - began) * 1000
        self._pace.setInterval(round(min(max(spent_ms * _REST_PER_WORK, REFRESH_MS), 1000)))
        self.live.setChecked(session.following and session.selection is None)
        frames = f"{len(session.history):,} frames" if session.history else ""
        self.status.setText(f"{session.title}: {frames}" if session.title else frames)

    def _refresh_tab(self) -> None:
        self._detailed_until, self._detailed_at = self.session.history.end, time.monotonic()
        self._front_tab().refresh()

    def _follow(self) -> None:
        profiler = self.session.profiler
        if profiler is not None and profiler.enabled:
            self.session.show(profiler.frames)
        else:
            self.session.follow()

    def _trace(self, name: str) -> None:
        self.session.set_deep(name)
        self.show_tab(DeepTab.title)

    def _find_line(self, name: str, took_ms: float) -> None:
        self.session.find_line(name, took_ms)
        self.show_tab(DeepTab.title)

    def _chosen_charts(self) -> list[str]:
        return self._context.preferences.get(SHOWN_CHARTS, SHOWN_AT_FIRST)

    def _offer_charts(self) -> None:
        menu = passing_menu(self)
        for title in CHARTS:
            item = menu.addAction(title, lambda title=title: self._flip_chart(title))
            item.setCheckable(True)
            item.setChecked(title in self._chosen_charts())
        menu.popup(below(self.chart_menu))

    def _flip_chart(self, flipped: str) -> None:
        chosen = self._chosen_charts()
        chosen = [title for title in CHARTS if (title in chosen) != (title == flipped)]
        self._context.preferences.set(SHOWN_CHARTS, chosen)
        self.charts.choose(chosen)
        self._refresh_soon()

    def _offer_files(self) -> None:
        popup(self, self._context, _FILE_ITEMS, below(self.file_menu))
