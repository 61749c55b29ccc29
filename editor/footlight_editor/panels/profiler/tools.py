"""The tabs that take a closer look on request: deep mode, memory and comparison."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import numpy as np
from PySide6.QtWidgets import QComboBox, QWidget

from footlight.profiling import History
from footlight.profiling.analysis import Spans, Statistics, compare
from footlight.profiling.deep import Cost, SpikeWatch
from footlight.profiling.report import source_line
from footlight.profiling.snapshots import Amount, Holding, Snapshot
from footlight.profiling.units import format_bytes, format_count, format_ms, format_place
from footlight_editor.model.context import Context
from footlight_editor.panels.profiler.series import category_colour
from footlight_editor.panels.profiler.table import FigureTree, Row
from footlight_editor.panels.profiler.tabs import Tab, source_of
from footlight_editor.widgets import theme
from footlight_editor.widgets.menus import ActionButton
from footlight_editor.widgets.parts import (
    ElidedLabel,
    PanelBar,
    column,
    plain_tip,
    plain_title,
    tool_button,
)

_COMPARED_FRAMES = 1800


def _lay_out(tab: Tab, tree: FigureTree, note: ElidedLabel, *controls: QWidget) -> None:
    bar = PanelBar(*controls, note, stretch=note)
    bar.setFixedHeight(24)
    bar.row.setContentsMargins(4, 1, 4, 1)
    column(tab, bar, tree, stretch=tree)


def _signed(show: Callable[[float], str]) -> Callable[[float], str]:
    return lambda value: f"+{show(value)}" if value > 0 else show(value)


class DeepTab(Tab):
    """One callback, by function and by line."""

    title = "Deep"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.choice = QComboBox()
        self.choice.setPlaceholderText("Callback")
        self.choice.setMinimumContentsLength(16)
        self.choice.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.choice.textActivated.connect(self.session.set_deep)
        tip = "Trace the callback line by line. It runs several times slower meanwhile."
        self.trace = tool_button("text-search", tip, self._toggle, text="Trace", checkable=True)
        self.note = ElidedLabel(colour=theme.DIM)
        self.open_line = tool_button(
            "arrow-right", "Open the costliest line", self._open, text="Open"
        )
        self._line: Cost | None = None
        self.tree = self.new_tree("Choose a callback while playing, to see what each line costs.")
        columns = {
            "Total": format_ms,
            "Self": format_ms,
            "Hits": format_count,
            "Bytes": format_bytes,
            "Allocs": format_count,
        }
        self.tree.set_columns("Function and line", columns)
        _lay_out(self, self.tree, self.note, self.choice, self.trace, self.open_line)

    def refresh(self) -> None:
        session, deep = self.session, self.session.deep
        spans = Spans(session.history, session.examined)
        ran = (session.history.markers[index] for index in np.unique(spans.marker))
        names = [marker.name for marker in ran if marker.path is not None]
        for name in (*names, session.deep_name):
            if name is not None and self.choice.findText(name) < 0:
                self.choice.addItem(name)
        if session.deep_name is not None:
            self.choice.setCurrentText(session.deep_name)
        self.trace.setEnabled(self.choice.currentIndex() >= 0)
        self.trace.setChecked(session.deep_name is not None)
        self.note.setText(self._state())
        self.note.setToolTip(plain_tip(self.note.text()))
        traced = deep is not None and deep.frames > 0
        self._line = line = deep.costliest_line if deep and traced else None
        # Until the spike comes, the costliest line is only that of a usual frame.
        self.open_line.setVisible(line is not None and session.awaited_ms is None)
        if line is not None:
            place = format_place(PurePath(line.path).name, line.line)
            self.open_line.setText(plain_title(f"Open {place}"))
        self.tree.show_rows(
            [self._row(c, c.function, deep.frames) for c in deep.functions]
            if deep and traced
            else []
        )

    def _state(self) -> str:
        session, deep = self.session, self.session.deep
        if session.deep_name and session.profiler is None and (deep is None or session.awaited_ms):
            return "Press Play to trace it."
        if session.awaited_ms is not None:
            return "Waiting for the next spike…"
        if deep is None or not deep.frames:
            return "It begins with the next recorded frame." if session.deep_name else ""
        if isinstance(deep, SpikeWatch):
            frame = "Spike" if deep.caught else "Slowest"
            return f"{frame}: {format_ms(deep.slowest_ms)}"
        return f"{deep.name}, mean of {deep.frames:,} frames"

    def _row(self, cost: Cost, name: str, frames: int) -> Row:
        figures = (cost.time_ms, cost.self_ms, cost.hits, cost.allocated_bytes, cost.allocations)
        lines = [self._row(c, f"{c.line}:  {source_line(c)}", frames) for c in cost.lines.values()]
        colour = theme.WARNING if cost is self._line else None
        return Row(name, [each / frames for each in figures], (cost.path, cost.line), lines, colour)

    def _open(self) -> None:
        if self._line is not None:
            self.open_source(self._line.path, self._line.line)

    def _toggle(self) -> None:
        self.session.set_deep(self.choice.currentText() if self.trace.isChecked() else None)


class MemoryTab(Tab):
    """Two snapshots compared, and the cyclic garbage of a frame."""

    title = "Memory"
    VIEWS = ("By type", "By allocation site", "Destroyed but held", "Cyclic garbage")

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        tip = "Take two snapshots a while apart to see what grew. The game is slower between them."
        self.snapshot = tool_button("camera-outline", tip, self._take, text="Snapshot")
        tip = "List the cyclic garbage that the next frame makes"
        self.garbage = tool_button("recycle", tip, self._find_garbage, text="Garbage")
        self.view = QComboBox()
        self.view.addItems(self.VIEWS)
        self.view.currentIndexChanged.connect(self.refresh)
        self.note = ElidedLabel(colour=theme.DIM)
        self.tree = self.new_tree("")
        self._shown: tuple[object, ...] = ()
        _lay_out(self, self.tree, self.note, self.snapshot, self.garbage, self.view)

    def refresh(self) -> None:
        session, view = self.session, self.view.currentText()
        self.snapshot.setEnabled(session.profiler is not None)
        self.garbage.setEnabled(session.profiler is not None and session.profiler.enabled)
        snapshot = session.growth or session.first_snapshot
        garbage = session.garbage and session.garbage.by_type
        note = "Growth between the two snapshots" if session.growth else ""
        note = "Play on, then take the second snapshot" if session.is_tracing_sites else note
        self.note.setText("What one frame made" if view == "Cyclic garbage" else note)
        shown = (self.view.currentIndex(), snapshot, garbage)
        if len(self._shown) == len(shown) and all(
            a is b for a, b in zip(shown, self._shown, strict=True)
        ):
            return
        self._shown = shown
        is_change = session.growth is not None and view in self.VIEWS[:2]
        formats: dict[str, Any] = {"Count": format_count, "Bytes": format_bytes}
        formats = {title: _signed(show) if is_change else show for title, show in formats.items()}
        self.tree.set_columns(
            "Type, and what holds it" if "site" not in view else "Line", formats, 2
        )
        if view == "Cyclic garbage":
            self.tree.hint = (
                "Press Garbage while playing." if garbage is None else "The frame made none."
            )
            self.tree.show_rows([Row(kind, amount) for kind, amount in (garbage or {}).items()])
        elif snapshot is None:
            self.tree.hint = "Take a snapshot while playing, then another, to see what grew."
            self.tree.show_rows([])
        else:
            waiting = "site" in view and session.growth is None
            self.tree.hint = (
                "Sites come with the second snapshot." if waiting else "There are none."
            )
            self.tree.show_rows(self._rows(snapshot, view))

    def _rows(self, snapshot: Snapshot, view: str) -> list[Row]:
        if view == "By allocation site":
            return [
                Row(format_place(*site), amount, site) for site, amount in snapshot.by_site.items()
            ]
        held = snapshot.by_holder if view == "By type" else snapshot.destroyed
        kinds: dict[str, list[tuple[Holding, Amount]]] = {}
        for holding, amount in held.items():
            kinds.setdefault(holding.kind, []).append((holding, amount))
        return [
            Row(
                kind,
                [sum(amount[i] for _, amount in parts) for i in range(2)],
                children=[self._holder(snapshot, holding, amount) for holding, amount in parts],
            )
            for kind, parts in kinds.items()
        ]

    def _holder(self, snapshot: Snapshot, holding: Holding, amount: Amount) -> Row:
        chain = snapshot.chains[holding.holder]
        return Row("held by " + " ← ".join(chain[::-1]), amount, tip="\n→ ".join(chain))

    def _take(self) -> None:
        if self.view.currentText() == "Cyclic garbage":
            self.view.setCurrentIndex(0)
        self.session.take_snapshot()

    def _find_garbage(self) -> None:
        self.session.find_garbage()
        self.view.setCurrentText("Cyclic garbage")


class CompareTab(Tab):
    """The capture beside a baseline."""

    title = "Compare"
    seconds_between_refreshes = 3.0

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.keep = ActionButton(context, "profiler.keep_baseline", "Keep as Baseline")
        self.note = ElidedLabel(colour=theme.DIM)
        self.tree = self.new_tree("Keep a baseline or open one, change the game, and play again.")
        formats: dict[str, Any] = dict.fromkeys(
            ("Before", "After", "Change", "Bytes before", "Bytes after"), str
        )
        self.tree.column_width = 78
        self.tree.set_columns("Per frame", formats, sort_by=-1)
        self.tree.header().setSectionsClickable(False)
        opening = ActionButton(context, "profiler.compare", "Open Baseline…")
        _lay_out(self, self.tree, self.note, self.keep, opening)

    def refresh(self) -> None:
        self.keep.refresh()
        session, before = self.session, self.session.baseline
        if before is None or not session.history:
            self.tree.show_rows([])
            return
        self.note.setText(f"{session.baseline_title} against {session.title or 'Play'}")
        sides = [(h, h.numbers[-_COMPARED_FRAMES:]) for h in (before, session.history)]
        old, new = (_overall(*side) for side in sides)
        rows = [
            self._row(name, (old[name][0], new[name][0]), (old[name][1], new[name][1]))
            for name in old
        ]
        markers = [
            self._row(
                b.marker.name,
                (a.self_ms, b.self_ms),
                (a.self_bytes, b.self_bytes),
                source=source_of(b.marker),
                colour=category_colour(b.marker.category),
            )
            for a, b in compare(*(Spans(*side) for side in sides))
        ]
        self.tree.show_rows(
            [*rows, Row("Self cost by marker, greatest change first", (), children=markers)]
        )

    def _row(
        self, name: str, times: tuple[float, float], sizes: tuple[Any, Any], **more: Any
    ) -> Row:
        change = _signed(format_ms)(times[1] - times[0])
        shown = ("" if size is None else format_bytes(size) for size in sizes)
        return Row(name, (*map(format_ms, times), change, *shown), **more)


def _overall(history: History, frames: range) -> dict[str, tuple[float, float | None]]:
    times, sizes = (
        Statistics.of(history.figure(n, frames)) for n in ("time_ms", "allocated_bytes")
    )
    pauses = history.generations("pause_ms", frames)
    return {
        "Median": (times.median, sizes.median),
        "95th percentile": (times.p95, sizes.p95),
        "99th percentile": (times.p99, sizes.p99),
        "Longest collection pause": (Statistics.of(pauses).worst, None),
    }
