import gc
import weakref

import pytest
from PySide6.QtCore import Qt

from footlight.assets import Project
from footlight.patterns.save_store import player_save_folder
from footlight_editor.cli import main
from footlight_editor.model.projects import create_project

BODY = """
def start(self):
    self.pool = fl.ObjectPool(self.make, name="<b>Sparks</b>")
    self.pool.release(self.pool.get())
    self.invoke_repeating(self.make, 50, 2)
    fl.Events.subscribe(Hit, self.make)
    self.brain = fl.StateMachine().add_state("idle", enter=self.make).add_state("chase")
    self.brain.add_transition("idle", "seen", "chase").start("idle")
    self.brain.fire("seen")
    Config.instance
    yield self.rest()

def rest(self):
    yield fl.WaitForSeconds(100)

def make(self):
    return []
"""
TOP = "class Hit: pass\nclass Config(fl.LazySingleton): pass"


def playing(editor):
    editor.run("play.start")
    editor.run("play.step")
    return editor.show_panel("runtime")


@pytest.fixture
def editor(open_editor, with_actor):
    return open_editor(with_actor(BODY, TOP))


def click_tab(qtbot, panel, index):
    qtbot.mouseClick(panel.tabs, Qt.MouseButton.LeftButton, pos=panel.tabs.tabRect(index).center())


def click_row(qtbot, panel, row, how="mouseClick"):
    place = panel.view.visualRect(panel.rows.index(row, 1)).center()
    getattr(qtbot, how)(panel.view.viewport(), Qt.MouseButton.LeftButton, pos=place)


def table(panel):
    rows = panel.rows
    columns = range(rows.columnCount())
    return [[rows.index(row, n).data() for n in columns] for row in range(rows.rowCount())]


def test_each_tab_lists_its_kind(qtbot, editor, console):
    panel, tables = playing(editor), []
    for index in range(6):
        click_tab(qtbot, panel, index)
        tables += table(panel)
        assert panel.tabs.tabText(index).endswith("  1")
    coroutine, timer, pool, singleton, listener, machine = tables
    assert coroutine == ["Actor", "Actor.start > rest", "WaitForSeconds(100)", "assets/actor.py:17"]
    assert timer == ["Actor", "Actor.make", "50.00 s", "Every 2 s", "Scaled", "assets/actor.py:19"]
    assert pool == ["Actor", "<b>Sparks</b>", "0", "1", "1", "0", "1"]
    assert singleton[1] == "Config"
    assert listener == ["Actor", "Hit", "Actor.make", "assets/actor.py:19"]
    assert machine[:3] == ["Actor", "Actor", "chase"]
    assert machine[4].startswith("idle → chase on seen")
    assert console(editor) == []


def test_a_click_selects_the_object_and_a_double_click_opens_the_line(qtbot, editor):
    panel = playing(editor)
    click_row(qtbot, panel, 0)
    assert editor.document.selection.active.name == "Actor"
    click_row(qtbot, panel, 0, "mouseDClick")
    assert "WaitForSeconds(100)" in editor.window.focusWidget().textCursor().block().text()


def test_it_follows_the_game_and_the_highlight_follows_its_row(qtbot, open_editor, with_actor):
    editor = open_editor(with_actor(BODY, TOP, count=3))
    panel = playing(editor)
    first, second, third = editor.game.world.roots()[1:]
    second.name = "Goblin"
    click_row(qtbot, panel, 1)
    editor.document.selection.set([third])
    first.set_active(False)
    qtbot.waitUntil(lambda: len(table(panel)) == 2)
    assert panel.view.currentIndex().siblingAtColumn(0).data() == "Goblin"
    assert editor.document.selection.objects == [third]
    qtbot.keyClicks(panel.search, "gobl")
    assert [row[0] for row in table(panel)] == ["Goblin"]


def test_a_crowd_is_cut_short_and_stop_lets_go_of_everything(open_editor, with_actor):
    editor = open_editor(with_actor(BODY, TOP, count=520))
    panel = playing(editor)
    assert (panel.rows.rowCount(), panel.note.text()) == (500, "The first 500")
    assert panel.tabs.tabText(0) == "Coroutines  520"
    script = weakref.ref(editor.game.world.roots()[1].get_component("Actor"))
    editor.show_panel("console")
    editor.run("play.stop")
    gc.collect()
    assert script() is None
    assert table(editor.show_panel("runtime")) == [] and "Press Play" in panel.view.hint


COUNTING = """
def awake(self):
    fl.PlayerPrefs.set_int("plays", fl.PlayerPrefs.get_int("plays") + 1)
    self.name = f"Play {fl.PlayerPrefs.get_int('plays')}"
"""


@pytest.mark.parametrize("interactive", [False, True])
def test_only_an_interactive_editor_plays_with_the_real_saves(
    open_editor, with_actor, interactive, monkeypatch, tmp_path
):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    editor = open_editor(with_actor(COUNTING), interactive=interactive, answers={"trust": "run"})
    for count in (1, 2):
        editor.run("play.start")
        assert editor.game.world.roots()[1].name == f"Play {count}"
        editor.run("play.stop")
    assert player_save_folder(editor.context.project).exists() == interactive


@pytest.mark.parametrize("headless", [False, True])
def test_only_a_run_in_a_window_uses_the_real_saves(with_actor, headless, monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    assert (
        main(["run", str(with_actor(COUNTING)), "--frames", "1", *["--headless"] * headless]) == 0
    )
    assert any((tmp_path / "data").rglob("preferences.json")) != headless


def test_reloading_the_scene_in_play_keeps_unsaved_edits(open_editor, with_actor, console):
    body = "speed: float = 1\ndef again(self): fl.SceneManager.load_scene('main')"
    editor = open_editor(with_actor(body))
    editor.document.set(editor.document.find("Actor").get_component("Actor"), "speed", 7.0)
    playing(editor)
    before = editor.game.world.roots()[1].get_component("Actor")
    before.again()
    editor.run("play.step")
    assert not before and editor.game.world.roots()[1].get_component("Actor").speed == 7
    assert console(editor) == []


def test_projects_of_one_name_have_their_own_saves_and_keep_them_when_renamed(tmp_path):
    first, second = (Project.open(create_project(tmp_path / name / "game")) for name in "ab")
    folder = player_save_folder(first)
    first.settings.name = "Better Name"
    assert player_save_folder(first) == folder != player_save_folder(second)
