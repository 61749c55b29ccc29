"""The tabs that are about the frames: their markers, their timeline and their findings."""

import html

from PySide6.QtCore import QPoint, Qt, QUrl, Signal
from PySide6.QtWidgets import QScrollArea, QTextBrowser, QWidget

from footlight.errors import counted
from footlight.places import shown_path
from footlight.plugins import load_plugins
from footlight.profiling.analysis import Node, Spans, Statistics, flatten
from footlight.profiling.findings import FEWEST_FRAMES, Finding, find_faults
from footlight.profiling.markers import Marker
from footlight.profiling.units import format_bytes, format_count, format_ms, format_place
from footlight_editor.model.context import Context
from footlight_editor.panels.profiler.series import category_colour
from footlight_editor.panels.profiler.session import Session
from footlight_editor.panels.profiler.table import FigureTree, Row, Source
from footlight_editor.panels.profiler.timeline import Timeline
from footlight_editor.widgets import theme
from footlight_editor.widgets.parts import (
    ElidedLabel,
    PanelBar,
    column,
    passing_menu,
    plain_tip,
    plain_title,
    tool_button,
)

_MOST_TIMELINE_FRAMES = 300
NO_FRAMES = "Press Play to record frames."


def source_of(marker: Marker) -> Source | None:
    """Where a marker's code is."""
    return None if marker.path is None else (marker.path, marker.line)


class Tab(QWidget):
    """A page beside the charts. Only the one in front is refreshed."""

    title = ""
    seconds_between_refreshes = 0.5

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.session = context.service(Session)

    def refresh(self) -> None:
        """Show the session as it is now."""
        raise NotImplementedError

    def open_source(self, path: str, line: int | None) -> None:
        """Open a script at a line. A capture may name any file, and only scripts are opened."""
        if path.lower().endswith(".py") and not path.startswith(("//", "\\\\")):
            self.context.open_source(path, line)

    def new_tree(self, hint: str) -> FigureTree:
        """A tree whose rows open their source."""
        tree = FigureTree(hint)
        tree.source_wanted.connect(self.open_source)
        return tree

    def missing_frames(self) -> str:
        """Why there may be nothing to show."""
        if self.session.history:
            return "These frames are old, and only their figures in the charts are left."
        return NO_FRAMES if self.context.play.recording else "Recording is off. Press Record."


class MarkersTab(Tab):
    """The call tree, or a flat table, of the frames under examination."""

    title = "Markers"
    deep_wanted = Signal(str)
    line_wanted = Signal(str, float)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.summary = ElidedLabel(colour=theme.DIM)
        tip = "List each marker once, wherever it ran"
        self.flat = tool_button(None, tip, self._change_layout, text="Flat", checkable=True)
        tip = (
            "Trace the selected script, or else the slowest, line by line. "
            "With a spike selected, it waits for the next one."
        )
        self.find_line = tool_button("text-search", tip, self._find_line, text="Find the Line")
        self._slowest_script: Row | None = None
        self.tree = self.new_tree(NO_FRAMES)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._offer_menu)
        bar = PanelBar(self.summary, self.find_line, self.flat, stretch=self.summary)
        bar.setFixedHeight(24)
        column(self, bar, self.tree, stretch=self.tree)
        self._change_layout()

    def refresh(self) -> None:
        tree = Spans(self.session.history, self.session.examined).tree()
        self.tree.hint = self.missing_frames()
        self.tree.show_rows(
            [self._row(n) for n in (flatten(tree) if self.flat.isChecked() else tree)]
        )
        scripts = (node for node in flatten(tree) if node.marker.path is not None)
        slowest = max(scripts, key=lambda node: node.time_ms, default=None)
        self._slowest_script = self._row(slowest) if slowest else None
        self.find_line.setEnabled(slowest is not None)
        self.summary.setText(self._summary())
        self.summary.setToolTip(plain_tip(self.summary.text()))

    def _find_line(self) -> None:
        chosen = self.tree.current_row
        if row := chosen if chosen and chosen.source else self._slowest_script:
            self.line_wanted.emit(row.name, row.values[0])

    def _change_layout(self) -> None:
        columns = {
            "Total": format_ms,
            "Self": format_ms,
            "Calls": format_count,
            "Bytes": format_bytes,
            "Allocs": format_count,
        }
        self.tree.set_columns("Marker", columns, sort_by=2 if self.flat.isChecked() else 1)
        self.refresh()

    def _row(self, node: Node) -> Row:
        marker = node.marker
        place = format_place(shown_path(marker.path, self.context.root), marker.line)
        return Row(
            marker.name,
            (node.time_ms, node.self_ms, node.calls, node.allocated_bytes, node.allocations),
            source_of(marker),
            [self._row(child) for child in node.children],
            category_colour(marker.category),
            f"{marker.name}\n{marker.category}\n{place}".strip(),
        )

    def _summary(self) -> str:
        history, frames = self.session.history, self.session.examined
        if not frames:
            return ""
        if len(frames) == 1:
            frame = history.frame(frames.start)
            text = f"Frame {frame.number:,}: {format_ms(frame.time_ms)}"
            text += f", editor {format_ms(frame.editor_ms)}" if frame.editor_ms else ""
            if runs := sum(frame.collections):
                text += f", {counted(runs, 'collection')} freed {frame.freed_objects:,}"
        else:
            times = Statistics.of(history.figure("time_ms", frames))
            text = (
                f"Mean of {len(frames):,} frames. Median {format_ms(times.median)}, "
                f"95th {format_ms(times.p95)}, 99th {format_ms(times.p99)}"
            )
        dropped = history.figure("dropped", frames).sum()
        return f"{dropped:,.0f} markers dropped. {text}" if dropped else text

    def _offer_menu(self, at: QPoint) -> None:
        row = self.tree.current_row
        if row is not None and (source := row.source) is not None:
            menu = passing_menu(self)
            menu.addAction("Open Source", lambda: self.open_source(*source))
            menu.addAction(
                f"Deep Profile {plain_title(row.name)}", lambda: self.deep_wanted.emit(row.name)
            )
            menu.popup(self.tree.viewport().mapToGlobal(at))


class TimelineTab(Tab):
    """The selected frames, or the latest one, against time."""

    title = "Timeline"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.timeline = Timeline()
        self.timeline.source_wanted.connect(self.open_source)
        scroll = QScrollArea()
        scroll.setWidgetResizable(True)
        scroll.setWidget(self.timeline)
        column(self, scroll)

    def refresh(self) -> None:
        frames = self.session.examined
        self.timeline.hint = self.missing_frames()
        if self.session.selection is None:
            frames = frames[-1:]
        elif len(frames) > _MOST_TIMELINE_FRAMES:
            frames = frames[:0]
            self.timeline.hint = f"Select {_MOST_TIMELINE_FRAMES} frames or fewer."
        self.timeline.show_spans(Spans(self.session.history, frames))


class FindingsTab(Tab):
    """The faults that the capture shows, the worst first."""

    title = "Findings"
    seconds_between_refreshes = 3.0

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.findings: list[Finding] = []
        self.page = QTextBrowser()
        self.page.setOpenLinks(False)
        self.page.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.page.anchorClicked.connect(self._follow)
        self._read: object = None
        column(self, self.page)

    def refresh(self) -> None:
        history = self.session.history
        plugins = load_plugins(self.context.project)
        rules, reading = plugins.rules, (history, history.numbers, [p.rules for p in plugins])
        if self._read == reading:
            return
        self._read = reading
        self.findings = find_faults(history, rules)
        text = "".join(self._describe(index) for index in range(len(self.findings)))
        if not text:
            enough = len(history) > FEWEST_FRAMES + 5
            why = "No fault found in these frames." if enough else "Play for a few seconds first."
            text = f"<p align='center' style='color: {theme.DIM}'><br>{why}</p>"
        scrolled = self.page.verticalScrollBar().value()
        self.page.setHtml(text)
        self.page.verticalScrollBar().setValue(scrolled)

    def _describe(self, index: int) -> str:
        found = self.findings[index]
        links = f"<a href='frame:{index}'>frame {found.frame:,}</a>"
        if found.marker is not None and found.marker.path is not None:
            place = format_place(
                shown_path(found.marker.path, self.context.root), found.marker.line
            )
            links = f"<a href='source:{index}'>{html.escape(place)}</a> &nbsp; {links}"
        return (
            f"<p style='margin: 2px 4px 8px'><b style='color: {theme.WARNING}'>{index + 1}.</b> "
            f"<b>{html.escape(found.title)}</b> &nbsp; {links}<br>{html.escape(found.evidence)}<br>"
            f"<span style='color: {theme.DIM}'>{html.escape(found.remedy)}</span></p>"
        )

    def _follow(self, link: QUrl) -> None:
        found = self.findings[int(link.path())]
        if link.scheme() == "frame":
            self.session.select(found.frame)
        elif found.marker is not None and (source := source_of(found.marker)):
            self.open_source(*source)
