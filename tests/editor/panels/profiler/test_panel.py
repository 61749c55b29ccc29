import gc
import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

import footlight as fl
from footlight.profiling import History
from footlight.profiling.frames import COLUMN, ROW_LENGTH
from footlight_editor.panels.profiler.charts import AXIS_WIDTH
from footlight_editor.panels.profiler.labels import Legend
from footlight_editor.panels.profiler.panel import ProfilerPanel
from footlight_editor.panels.profiler.series import CATEGORY_COLOURS, CHARTS
from footlight_editor.panels.profiler.table import FigureTree, Row

LEFT = Qt.MouseButton.LeftButton
SCRIPT = """import threading
import time

import footlight as fl


class Relic:
    pass


class Hog(fl.Behaviour):
    def start(self):
        self.relics = []

    def update(self):
        bytes(100_000)
        print("The console costs the script nothing.")
        self.relics += [Relic() for _ in range(3)]
        fl.profile_count("<b>Relics", len(self.relics))
        if fl.Time.frame_count == 45:
            with fl.profile("Nap"):
                time.sleep(0.08)
                worker = threading.Thread(target=fl.profile("Errand")(int), name="Helper")
                worker.start()
                worker.join()

    def late_update(self):
        knot = Relic()
        knot.me = knot


class Idler(fl.Behaviour):
    def update(self):
        pass
"""


@pytest.fixture
def editor(open_editor, project_dir):
    (project_dir / "assets" / "hog.py").write_text(SCRIPT)
    objects = [
        {"id": name, "name": name, "components": [{"$type": name}]}
        for name in ("fl.Camera", "Hog", "Idler")
    ]
    (project_dir / "assets" / "main.scene").write_text(
        json.dumps({"format": 1, "objects": objects})
    )
    editor = open_editor(project_dir)
    editor.window.resize(1366, 768)
    editor.show_panel("profiler")
    yield editor
    assert [question.text for question in editor.context.ask.asked if question.key == "error"] == []


@pytest.fixture
def panel(editor):
    return editor.show_panel("profiler")


def settle():
    for _ in range(3):
        QApplication.processEvents()


def play(editor, frames):
    if editor.game is None:
        editor.run("play.start")
    for _ in range(frames):
        editor.context.play.step()
    settle()


def point(chart, frame):
    view, width = (
        chart.window().findChild(ProfilerPanel).session.view,
        chart.width() - 2 * AXIS_WIDTH,
    )
    x = AXIS_WIDTH + (frame + 0.5 - view.start) / len(view) * width
    return QPoint(int(x), chart.height() // 2)


def item(tree, text):
    flags = Qt.MatchFlag.MatchRecursive | Qt.MatchFlag.MatchContains
    return tree.findItems(text, flags)[0]


def click_item(qtbot, tree, text, double=False):
    tree.scrollToItem(found := item(tree, text))
    at = tree.visualItemRect(found).center()
    qtbot.mouseClick(tree.viewport(), LEFT, pos=at)
    if double:
        qtbot.mouseDClick(tree.viewport(), LEFT, pos=at)
    return at


def turn_wheel(widget, at, notches):
    place, none = QPointF(at), Qt.KeyboardModifier.NoModifier
    turn = (QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, none)
    QApplication.sendEvent(
        widget, QWheelEvent(place, place, *turn, Qt.ScrollPhase.NoScrollPhase, False)
    )
    settle()


def line_shown(editor):
    text = editor.context.panels["code"].tabs.currentWidget()
    return text.textCursor().block().text().strip()


def test_charts_and_table_follow_a_running_game(qtbot, editor, panel):
    editor.run("play.start")
    chart, tree = panel.charts.charts["Allocations"], panel.markers.tree
    qtbot.waitUntil(lambda: len(chart.data.bars[0].values) >= 5 and tree.topLevelItemCount() > 0)
    assert np.median(chart.data.bars[0].values) > 100_000
    assert item(tree, "Hog.update").parent().text(0) == "Update"
    assert editor.game.profiler.frames[-1].editor_ms > 0


def test_the_editor_adds_nothing_to_a_scripts_allocations(qtbot, editor):
    editor.run("play.start")
    qtbot.waitUntil(lambda: len(editor.game.profiler.frames) > 15)
    for frame in editor.game.profiler.frames[3:]:
        assert frame.marker("Hog.update").allocated_bytes == pytest.approx(100_000, rel=0.02)
        assert frame.marker("Idler.update").allocated_bytes < 100


def test_a_spike_leads_to_its_source_after_stop(qtbot, editor, panel):
    play(editor, 60)
    editor.run("play.stop")
    chart = panel.charts.charts["Frame time"]
    turn_wheel(chart.viewport(), point(chart, 44), 5)
    picture = chart.grab().toImage()
    bar = [picture.pixelColor(point(chart, 44).x(), y).name() for y in range(chart.height())]
    assert bar.count(CATEGORY_COLOURS["Scripts"]) > chart.height() / 3
    qtbot.mouseClick(chart.viewport(), LEFT, pos=point(chart, 44))
    settle()
    assert panel.markers.summary.text().startswith("Frame 44:")
    assert float(item(panel.markers.tree, "Nap").text(1).split()[0]) >= 79
    click_item(qtbot, panel.markers.tree, "Nap", double=True)
    assert line_shown(editor) == 'with fl.profile("Nap"):'


def test_dragging_selects_a_range_and_keys_move_on(qtbot, editor, panel):
    play(editor, 40)
    chart = panel.charts.charts["Allocations"]
    turn_wheel(chart.viewport(), point(chart, 0), 8)
    qtbot.mousePress(chart.viewport(), LEFT, pos=point(chart, 30))
    qtbot.mouseMove(chart.viewport(), point(chart, 11))
    qtbot.mouseRelease(chart.viewport(), LEFT, pos=point(chart, 11))
    settle()
    assert panel.session.selection == range(11, 31)
    assert "Mean of 20 frames. Median" in panel.markers.summary.text()
    assert {each.width() for each in panel.charts.charts.values()} == {chart.width()}
    qtbot.keyClick(chart, Qt.Key.Key_Right)
    assert panel.session.selection == range(12, 13)
    qtbot.keyClick(chart, Qt.Key.Key_Escape)
    assert panel.session.selection is None


def test_hovering_reads_a_frame_out_in_every_legend(qtbot, editor, panel):
    play(editor, 50)
    chart = panel.charts.charts["Allocations"]
    turn_wheel(chart.viewport(), point(chart, 44), 8)
    qtbot.mouseMove(chart.viewport(), point(chart, 44))
    values = {s.name: value for s, value, _ in panel.charts.charts["Frame time"].legend.entries}
    assert float(values["Scripts"].split()[0]) >= 79


def test_a_click_finds_one_spike_among_ten_thousand_frames(qtbot, editor, panel):
    history, row = History(), np.zeros(ROW_LENGTH)
    for number in range(12_000):
        row[[COLUMN["Scripts"], COLUMN["time_ms"]]] = 50 if number in (300, 7777) else 2
        history.append(row, b"")
    panel.session.show(history)
    chart = panel.charts.charts["Frame time"]
    turn_wheel(chart.viewport(), point(chart, 11_900), -30)
    assert panel.session.view == range(12_000)
    qtbot.mouseClick(chart.viewport(), LEFT, pos=point(chart, 7777))
    assert panel.session.selection == range(7777, 7778)
    editor.run("profiler.previous_spike")
    assert panel.session.selection.start == 300
    editor.run("profiler.next_spike")
    assert panel.session.selection.start == 7777


def test_it_pauses_on_a_spike(qtbot, editor, panel):
    play(editor, 43)
    editor.run("profiler.pause_on_spike")
    editor.context.play.set_paused(False)
    qtbot.waitUntil(lambda: editor.context.play.paused)
    assert panel.session.selection == range(
        editor.game.profiler.frames.end - 1, editor.game.profiler.frames.end
    )
    assert panel.session.selection.start in (43, 44)


def test_the_table_sorts_and_keeps_its_selection(qtbot, editor, panel):
    play(editor, 20)
    tree = panel.markers.tree
    qtbot.mouseClick(panel.markers.flat, LEFT)
    click_item(qtbot, tree, "Idler.update")
    header = tree.header()
    bytes_column = QPoint(header.sectionViewportPosition(4) + 30, 5)
    qtbot.mouseClick(header.viewport(), LEFT, pos=bytes_column)
    play(editor, 2)
    assert [tree.topLevelItem(i).text(0) for i in range(3)] == ["Frame", "Update", "Hog.update"]
    assert tree.currentItem().text(0) == "Idler.update"


def test_every_chart_can_be_chosen_and_has_its_figures(qtbot, editor, panel):
    play(editor, 10)
    for title in set(CHARTS) - set(panel.charts.charts):
        qtbot.mouseClick(panel.chart_menu, LEFT)
        menu = QApplication.activePopupWidget()
        (action,) = [action for action in menu.actions() if action.text() == title]
        qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    settle()
    latest = {
        (title, series.name): series.values[-1]
        for title, chart in panel.charts.charts.items()
        for series in (*chart.data.bars, *chart.data.lines)
    }
    assert latest["Counters", "<b>Relics"] == 30
    assert latest["Objects", "Objects"] == 3
    assert (
        min(latest["Memory", "Process"], latest["Memory", "Columns"], latest["Phases", "Update"])
        > 0
    )


def test_the_timeline_has_a_lane_for_each_thread(qtbot, editor, panel):
    play(editor, 46)
    panel.session.select(44)
    timeline = panel.show_tab("Timeline").timeline
    settle()
    assert next(iter(timeline.lanes)) == "MainThread"
    boxes = {box.marker.name: box.area for box in timeline.boxes}
    assert boxes["Errand"].top() > timeline.lanes["Helper"] > boxes["Nap"].top()
    turn_wheel(timeline, boxes["Errand"].center(), 20)
    zoomed = {box.marker.name: box.area for box in timeline.boxes}
    assert zoomed["Nap"].left() < 0
    qtbot.mouseDClick(timeline, LEFT, pos=QPoint(5, int(zoomed["Hog.update"].center().y())))
    assert line_shown(editor) == "def update(self):"


def test_a_finding_links_to_its_source(editor, panel):
    play(editor, 40)
    findings = panel.show_tab("Findings")
    assert "Hog.update allocates on every frame" in findings.page.toPlainText()
    assert "assets/hog.py:15" in findings.page.toPlainText()
    findings.page.anchorClicked.emit(QUrl("source:0"))
    assert line_shown(editor) == "def update(self):"


def test_deep_mode_names_the_line_and_carries_over_to_the_next_play(qtbot, editor, panel):
    play(editor, 3)
    at = click_item(qtbot, panel.markers.tree, "Hog.update")
    panel.markers.tree.customContextMenuRequested.emit(at)
    menu = QApplication.activePopupWidget()
    qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[1]).center())
    editor.run("play.stop")
    play(editor, 4)
    deep = panel.tabs["Deep"]
    assert deep.isVisible()
    assert item(deep.tree, "bytes(100_000)").text(4) == "100 kB"
    qtbot.mouseClick(deep.trace, LEFT)
    assert editor.game.profiler.probe is None
    click_item(qtbot, deep.tree, "bytes(100_000)", double=True)
    assert line_shown(editor) == "bytes(100_000)"


def test_find_the_line_waits_for_the_next_spike_and_opens_its_line(qtbot, editor, panel):
    script = editor.context.root / "assets/hog.py"
    script.write_text(SCRIPT.replace("frame_count == 45", "frame_count in (45, 60)"))
    editor.context.project.assets.refresh()
    play(editor, 50)
    times = panel.session.history.figure("time_ms")
    panel.session.select(40 + int(times[40:].argmax()))
    settle()
    qtbot.mouseClick(panel.markers.find_line, LEFT)
    assert not editor.context.play.paused
    play(editor, 3)
    deep = panel.tabs["Deep"]
    assert deep.isVisible() and "Waiting" in deep.note.text() and not deep.open_line.isVisible()
    play(editor, 15)
    assert editor.game.profiler.probe is None and "Spike" in deep.note.text()
    qtbot.mouseClick(deep.open_line, LEFT)
    assert line_shown(editor) == "time.sleep(0.08)"


def test_snapshots_show_the_leak_its_holder_and_its_line(qtbot, editor, panel):
    play(editor, 2)
    memory = panel.show_tab("Memory")
    qtbot.mouseClick(memory.snapshot, LEFT)
    play(editor, 30)
    qtbot.mouseClick(memory.snapshot, LEFT)
    settle()
    assert not tracemalloc.is_tracing()
    top = memory.tree.topLevelItem(0)
    assert (top.text(0), top.text(1)) == ("Relic", "+90")
    assert top.child(0).text(0).startswith("held by Hog.relics")
    memory.view.setCurrentText("By allocation site")
    assert memory.tree.topLevelItem(0).text(0) == "assets/hog.py:18"
    qtbot.mouseClick(memory.garbage, LEFT)
    settle()
    assert item(memory.tree, "Relic").text(1) == "1"


def test_stop_ends_tracing_and_frees_the_game(editor, panel):
    play(editor, 2)
    panel.session.take_snapshot()
    panel.session.set_deep("Hog.update")
    play(editor, 2)
    editor.run("play.stop")
    assert not tracemalloc.is_tracing()
    assert gc.get_freeze_count() == 0
    assert not [
        each
        for each in gc.get_objects()
        if type(each) is fl.Game and each.project is editor.context.project
    ]
    assert len(panel.session.history) == 4


def test_captures_are_saved_opened_compared_and_exported(editor, panel, tmp_path):
    play(editor, 5)
    editor.context.ask.answers["save_capture"] = tmp_path / "before.flprofile"
    editor.run("profiler.save")
    for kind, name in (("trace", "t.json"), ("frames", "f.csv"), ("markers", "m.csv")):
        editor.run(f"profiler.export_{kind}", tmp_path / name)
        assert "time_ms" in (text := (tmp_path / name).read_text()) or "Hog.update" in text
    editor.run("profiler.clear")
    fl.GameObject.find("Hog").set_active(False)
    play(editor, 3)
    assert len(panel.session.history) == 3
    editor.run("profiler.compare", tmp_path / "before.flprofile")
    row = item(panel.tabs["Compare"].tree, "Hog.update")
    assert (row.text(4)[:2], row.text(5)) == ("10", "0 B")
    editor.run("profiler.open", tmp_path / "before.flprofile")
    settle()
    assert panel.status.text() == "before.flprofile: 5 frames"
    with pytest.raises(fl.FootlightError, match="not a profiler capture"):
        editor.run("profiler.open", tmp_path / "f.csv")
    assert len(panel.session.history) == 5


def test_a_baseline_stays_as_it_was_kept(editor, panel):
    play(editor, 5)
    editor.run("profiler.keep_baseline")
    editor.run("profiler.clear")
    play(editor, 2)
    assert [f.marker("Hog.update").calls for f in panel.session.baseline] == [1] * 5


def test_recording_can_be_switched_off(editor, panel):
    play(editor, 2)
    editor.run("profiler.record")
    play(editor, 5)
    editor.run("play.stop")
    play(editor, 5)
    assert len(panel.session.history) == 2
    editor.run("profiler.record")
    play(editor, 3)
    assert len(panel.session.history) == 3


def test_dropped_markers_are_owned_up_to(editor, panel):
    class Flood(fl.Behaviour):
        def update(self):
            for _ in range(30_000):
                with fl.profile("Drop"):
                    pass

    play(editor, 1)
    fl.GameObject().add_component(Flood)
    play(editor, 1)
    dropped = editor.game.profiler.frames[-1].dropped
    assert panel.markers.summary.text().startswith(f"{dropped:,} markers dropped.")


def test_opening_and_closing_the_panel_leaves_nothing_behind(editor, panel):
    def reopen(times):
        for _ in range(times):
            editor.run("window.close_panel", panel="profiler")
            assert not panel.isVisible()
            editor.show_panel("profiler")
            QApplication.processEvents()
        gc.collect()
        return len(gc.get_objects()), len(QApplication.allWidgets())

    play(editor, 10)
    before, after = reopen(5), reopen(100)
    assert after[0] - before[0] < 40
    assert after[1] == before[1]


def test_a_narrow_legend_names_the_greatest_series(editor, panel):
    play(editor, 50)
    legend = panel.findChildren(Legend)[0]
    names = [series.name for series, _, _ in legend.entries]
    greatest = max(legend.entries, key=lambda entry: entry[0].values.sum())[0].name
    assert list(legend.fitting(len(greatest) + 11, len).values()) == [greatest]
    assert len(legend.fitting(1000, len)) == len(names) > 1


def test_the_editor_starts_without_pyqtgraph():
    script = (
        "import sys, footlight_editor.panels.profiler as profiler\n"
        "from footlight_editor.model.registry import Registry\n"
        "profiler.register(Registry())\n"
        "sys.exit('pyqtgraph' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_long_figure_widens_its_column(qtbot):
    qtbot.addWidget(tree := FigureTree())
    tree.set_columns("Marker", {"Allocs": "{:,}".format})
    tree.show_rows([Row("Frame", [2_001_212_000])])
    assert tree.columnWidth(1) > tree.fontMetrics().horizontalAdvance("2,001,212,000")
