import os
import threading

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QMenu, QTabBar, QToolButton

from footlight.errors import FootlightError
from footlight_editor.model.registry import Action, Panel, Registry

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def extended(open_editor, project_dir, monkeypatch):
    """Opens an editor whose registry also has the given items, as a plugin would add them."""

    def open_with(*items):
        include = Registry.include
        monkeypatch.setattr(Registry, "include", lambda r, m: (include(r, m), r.add(*items)))
        return open_editor(project_dir)

    return open_with


def open_menu(qtbot, editor, title):
    bar = editor.window.menuBar()
    item = next(action for action in bar.actions() if action.text() == title)
    qtbot.mouseClick(bar, LEFT, pos=bar.actionGeometry(item).center())
    return next(menu for menu in bar.findChildren(QMenu) if menu.isVisible())


def tab(editor, title):
    return next(
        (bar, bar.tabRect(index).center())
        for bar in editor.window.findChildren(QTabBar)
        for index in range(bar.count())
        if bar.isVisible() and bar.tabText(index) == title
    )


def test_a_tab_is_closed_from_its_context_menu(qtbot, editor):
    bar, place = tab(editor, "Console")
    click = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, bar.mapToGlobal(place))
    QApplication.sendEvent(bar, click)
    menu = QApplication.activePopupWidget()
    item = menu.findChild(QAction, "window.close_panel")
    qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(item).center())
    assert editor.window.docks["console"].isHidden()


def test_a_menu_shows_an_action_as_it_is_now_and_runs_it(qtbot, extended):
    calls, allowed = [], []
    editor = extended(Action("t.go", "R&D", calls.append, menu="Tools", when=lambda _: allowed))
    menu = open_menu(qtbot, editor, "Tools")
    assert not menu.findChild(QAction, "t.go").isEnabled()
    menu.close()
    allowed.append(True)
    menu = open_menu(qtbot, editor, "Tools")
    item = menu.findChild(QAction, "t.go")
    assert item.iconText() == "R&D"
    qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(item).center())
    assert calls == [editor.context]


def test_a_key_of_a_panel_works_only_there_and_never_while_typing(qtbot, extended):
    calls = []

    def focusable(_):
        return QLabel(focusPolicy=Qt.FocusPolicy.StrongFocus)

    editor = extended(
        Panel("one", "One", focusable),
        Panel("two", "Two", focusable),
        Panel("typing", "Typing", lambda _: QLineEdit()),
        Action("t.key", "Key", calls.append, key="J", panels=("one", "typing")),
    )
    for panel, expected in (("two", 0), ("typing", 0), ("one", 1)):
        qtbot.keyClick(editor.show_panel(panel), Qt.Key.Key_J)
        assert len(calls) == expected


def test_no_key_has_two_meanings_in_one_place(editor):
    meanings = {}
    for action in editor.context.registry.actions.values():
        for key in action.keys:
            for panel in action.panels or editor.context.registry.panels:
                place = QKeySequence(key).toString(), panel
                assert meanings.setdefault(place, action.id) == action.id


def test_a_panel_is_built_when_its_tab_is_clicked_and_hidden_behind_another(qtbot, extended):
    editor = extended(Panel("late", "Late", lambda _: QLabel("here")))
    qtbot.wait(1)
    assert "late" not in editor.context.panels
    bar, place = tab(editor, "Late")
    qtbot.mouseClick(bar, LEFT, pos=place)
    assert editor.context.panels["late"].isVisible()
    editor.run("window.console")
    assert not editor.context.panels["late"].isVisible()


def test_every_panel_fits_a_small_screen(qtbot, editor):
    for panel in editor.context.registry.panels:
        assert editor.show_panel(panel).isVisible()
        qtbot.wait(1)
    assert (editor.window.width(), editor.window.height()) == (1366, 768)


def test_an_idle_editor_lays_out_and_paints_nothing(qtbot, editor):
    class Spy(QObject):
        def eventFilter(self, watched, event):
            seen.append(event.type())
            return False

    qtbot.wait(100)
    seen, spy = [], Spy()
    editor.window.installEventFilter(spy)
    qtbot.wait(100)
    assert not {QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest} & set(seen)


def test_play_is_in_the_middle_of_the_toolbar(editor):
    pause = editor.window.findChild(QToolButton, "play.pause")
    middle = pause.mapTo(editor.window, pause.rect().center()).x()
    assert middle == pytest.approx(editor.window.width() / 2, abs=8)


def test_the_layout_is_remembered_and_can_be_reset(open_editor, project_dir):
    first = open_editor(project_dir, interactive=True)
    first.window.docks["console"].close()
    first.run("window.history")
    first.run("window.maximise", "game")
    first.close()
    second = open_editor(project_dir, interactive=True)
    docks = second.window.docks
    assert docks["console"].isHidden() and not docks["history"].isHidden()
    second.run("window.reset_layout")
    assert docks["history"].isHidden() and not docks["console"].isHidden()


def test_a_wider_window_widens_the_scene_view_and_not_the_inspector(editor, qtbot):
    scene, inspector = (editor.window.docks[name] for name in ("scene", "inspector"))
    qtbot.wait(1)
    before, size = (scene.width(), inspector.width()), editor.window.size()
    editor.window.resize(size.width() + 600, size.height())
    qtbot.waitUntil(lambda: scene.width() > before[0] + 550)
    editor.window.resize(size)
    qtbot.waitUntil(lambda: scene.width() < before[0] + 50)
    assert inspector.width() == pytest.approx(before[1], abs=8)


def test_a_scripted_editor_leaves_the_users_preferences_alone(editor):
    editor.run("game.stats")
    editor.close()
    assert os.listdir(os.environ["FOOTLIGHT_CONFIG_DIR"]) == []


def test_an_unknown_action_suggests_the_nearest(editor):
    with pytest.raises(FootlightError, match=r"Did you mean file\.save"):
        editor.run("file.sav")


def test_background_work_shows_progress_and_ends_on_the_main_thread(qtbot, editor):
    go_on, results = threading.Event(), []

    def work(task):
        task.report(3, 10)
        go_on.wait(5)
        return 42

    status = editor.window.statusBar()
    editor.context.tasks.background(
        "Packing", work, lambda result: results.append((result, threading.current_thread()))
    )
    qtbot.waitUntil(lambda: status.task_bar.value() == 3)
    assert (status.task_title.text(), status.task_bar.maximum()) == ("Packing", 10)
    go_on.set()
    qtbot.waitUntil(lambda: results == [(42, threading.main_thread())])
    assert not status.task_bar.isVisible()


def test_background_work_that_fails_is_reported_and_closing_cancels_the_rest(editor, console):
    def fail(_):
        raise FootlightError("It broke.", "assets/a.png")

    def endless(task):
        while True:
            task.report(0)

    results = []
    editor.context.tasks.background("Failing", fail, results.append)
    editor.context.tasks.wait()
    assert console(editor) == ["assets/a.png: It broke."]
    editor.context.tasks.background("Endless", endless, results.append)
    editor.close()
    assert results == []


def test_on_the_first_run_the_window_answers_while_kernels_compile(
    qtbot, open_editor, project_dir, monkeypatch
):
    compiled = threading.Event()

    def compile_slowly(progress, *_):
        progress(1, 4)
        compiled.wait(5)

    monkeypatch.setattr("footlight.jobs.ready", lambda *_: False)
    monkeypatch.setattr("footlight.jobs.warm_up", compile_slowly)
    editor = open_editor(project_dir)
    status = editor.window.statusBar()
    qtbot.waitUntil(lambda: status.task_bar.maximum() == 4)
    assert "Compiling" in status.task_title.text()
    qtbot.mouseClick(editor.window.findChild(QToolButton, "play.toggle"), LEFT)
    assert editor.game is None
    compiled.set()
    qtbot.waitUntil(lambda: editor.game is not None)


def test_play_waits_for_a_new_features_kernels_without_holding_the_editor(
    qtbot, open_editor, project_dir, monkeypatch
):
    editor, compiled = open_editor(project_dir, interactive=True), threading.Event()
    monkeypatch.setattr("footlight.jobs.ready", compiled.is_set)
    monkeypatch.setattr("footlight.jobs.warm_up", lambda _: compiled.wait(5))
    editor.run("play.start")
    qtbot.wait(50)
    assert "Compiling" in editor.window.statusBar().task_title.text()
    assert len(editor.game.profiler.frames) == 0
    compiled.set()
    qtbot.waitUntil(lambda: len(editor.game.profiler.frames) > 0)


def test_work_on_thousands_of_objects_shows_progress(open_editor, with_actor, monkeypatch):
    monkeypatch.setattr("footlight_editor.model.tasks._SECONDS_BETWEEN_REPORTS", 0.005)
    editor, shown = open_editor(with_actor(count=2000)), set()
    tasks = editor.context.tasks
    tasks.changed.connect(lambda: shown.update(t.title for t in tasks.running if t.done))
    editor.run("object.create_empty")
    editor.run("edit.undo")
    assert not shown
    for action in ("select_all", "copy", "delete", "undo", "redo", "paste"):
        editor.run(f"edit.{action}")
    assert shown == {"Copy", "Delete", "Changing objects", "Paste"} and not tasks.running


def test_on_the_first_run_a_scripts_step_waits_for_the_kernels(
    open_editor, project_dir, monkeypatch
):
    monkeypatch.setattr("footlight.jobs.ready", lambda *_: False)
    monkeypatch.setattr("footlight_editor.model.kernels.Kernels.prepare", lambda _: None)
    editor = open_editor(project_dir)
    editor.run("play.step")
    assert editor.context.kernels.ready and editor.context.play.paused
