import io
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QToolButton

from footlight_editor.model.messages import CLEAR_ON_PLAY, KEPT_PER_LEVEL, LONGEST_TEXT, Messages

LEFT = Qt.MouseButton.LeftButton


def rows(panel):
    return [panel.rows.index(row).data() for row in range(panel.rows.rowCount())]


def click_row(qtbot, panel, row):
    place = panel.view.visualRect(panel.rows.index(row)).center()
    qtbot.mouseClick(panel.view.viewport(), LEFT, pos=place)
    return place


@pytest.fixture
def panel(editor):
    log = editor.context.log
    for text in ("tick", "Tock", "tick"):
        log.info(text, "assets/a.py", 1)
    log.warning("<b>careful</b>")
    log.error("broken\nsecond line", "assets/b.py", 2)
    panel = editor.show_panel("console")
    panel.refresh()
    return panel


def test_prints_and_errors_arrive_with_their_lines(qtbot, open_editor, with_actor, console, capsys):
    body = """
    def start(self):
        print("a", 1)
        pprint.pprint({"b": 2})
        print("oh", file=sys.stderr)
        print("no end", end="")
    def update(self):
        1 / 0
    """
    editor = open_editor(with_actor(body, top="import pprint, sys"))
    editor.run("play.step")
    print("not a script's")
    assert console(editor, "info") == [
        "assets/actor.py:5: a 1",
        "assets/actor.py:6: {'b': 2}",
        "assets/actor.py:8: no end",
    ]
    assert console(editor, "warning") == ["assets/actor.py:7: oh"]
    assert console(editor, "error")[0].startswith("assets/actor.py:10: ZeroDivisionError")
    assert capsys.readouterr().out == "not a script's\n"


def test_levels_collapsing_and_search_filter_the_list(qtbot, panel):
    assert rows(panel) == ["tick", "Tock", "tick", "<b>careful</b>", "broken"]
    qtbot.mouseClick(panel.collapse, LEFT)
    assert [message.repeats for message in panel.rows.messages] == [2, 1, 1, 1]
    qtbot.mouseClick(panel.levels["warning"], LEFT)
    assert rows(panel) == ["tick", "Tock", "broken"]
    qtbot.keyClicks(panel.search, "tOC")
    assert rows(panel) == ["Tock"]
    qtbot.mouseClick(panel.findChild(QToolButton, "console.clear"), LEFT)
    assert rows(panel) == [] and panel.levels["info"].text() == "0"


def test_the_selected_message_stays_shown_in_full_and_can_be_copied(qtbot, editor, panel):
    click_row(qtbot, panel, 4)
    worker = threading.Thread(target=editor.context.log.info, args=("from a thread",))
    worker.start()
    worker.join()
    qtbot.waitUntil(lambda: "from a thread" in rows(panel))
    assert panel.view.currentIndex().row() == 4
    qtbot.keyClick(panel.view, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    in_full = "assets/b.py:2: broken\nsecond line"
    assert panel.details.toPlainText() == QApplication.clipboard().text() == in_full
    QApplication.clipboard().clear()


def test_a_double_click_opens_the_line_of_an_entry_or_of_its_traceback(
    qtbot, open_editor, with_actor
):
    editor = open_editor(with_actor("def start(self):\n    self.go()\ndef go(self):\n    1 / 0"))
    editor.run("play.step")
    panel = editor.show_panel("console")
    panel.refresh()
    qtbot.mouseDClick(panel.view.viewport(), LEFT, pos=click_row(qtbot, panel, 0))
    assert editor.context.panels["code"].current.line == 7
    caller = panel.details.document().find("actor.py:5")
    panel.details.setTextCursor(caller)
    qtbot.mouseDClick(panel.details.viewport(), LEFT, pos=panel.details.cursorRect().center())
    assert editor.context.panels["code"].current.line == 5


def test_a_flood_from_ten_thousand_objects_is_capped_and_buries_no_error(
    qtbot, open_editor, with_actor
):
    body = """
    def awake(self):
        for number in range(10_000):
            fl.GameObject().add_component(Talker)
        raise ValueError("the one error")
    """
    top = "class Talker(fl.Behaviour):\n    def update(self): print(id(self), fl.Time.frame_count)"
    editor = open_editor(with_actor(body, top))
    panel = editor.show_panel("console")
    for _ in range(2):
        editor.run("play.step")
    qtbot.waitUntil(lambda: panel.levels["info"].text() == "20,000")
    assert "the one error" in rows(panel)[0]
    for collapse in (False, True):
        assert len(editor.context.service(Messages).listed(collapse=collapse)) == KEPT_PER_LEVEL + 1


def test_a_huge_message_is_cut_and_says_so(editor, console):
    editor.context.log.info("x" * (LONGEST_TEXT + 5000))
    assert console(editor)[0].endswith("x… (5,000 more characters)")


def test_play_clears_the_console_unless_told_not_to(editor, console):
    for expected in ([], ["old"]):
        editor.context.log.info("old")
        editor.run("play.start")
        assert console(editor) == expected
        editor.run("play.stop")
        editor.run("console.clear_on_play")


def test_a_scripts_failure_to_load_names_only_its_line_and_goes_once_mended(qtbot, editor, console):
    assets, status = editor.context.project.assets, editor.window.statusBar().message
    editor.context.log.warning("Earlier")
    assets.write("assets/ship.py", "\nclass = 1\n")
    messages = editor.context.service(Messages)
    qtbot.waitUntil(lambda: status.text().startswith("assets/ship.py:2: SyntaxError"))
    assert messages.latest.details == ""
    assets.write("assets/ship.py", "\n\n1 / 0\n")
    assert console(editor, "error") == ["assets/ship.py:3: ZeroDivisionError: division by zero"]
    assets.write("assets/ship.py", "")
    assert (console(editor), messages.counts["error"]) == (["Earlier"], 0)
    assert status.text() == "Earlier"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("size: int = 1\nspeed: float = 'x'", "5: The default of speed does not fit"),
        ("def __init__(self, hull): pass", "4: TypeError: Actor.__init__() missing"),
        (
            "def start(self):\n    (t := threading.Thread(target=lambda: 1 / 0)).start(); t.join()",
            "5: ZeroDivisionError: division by zero (in a thread)",
        ),
    ],
)
def test_a_mistake_is_shown_at_its_line(open_editor, with_actor, console, body, said):
    editor = open_editor(with_actor(body, top="import threading"))
    editor.context.preferences.set(CLEAR_ON_PLAY, False)
    editor.run("play.step")
    assert console(editor, "error")[0].startswith(f"assets/actor.py:{said}")
    assert not any("functools" in line for line in console(editor))


def test_pdb_talks_in_the_terminal(open_editor, with_actor, console, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("p 6 * 7\ncontinue\n"))
    body = "def start(self):\n    pdb.Pdb(nosigint=True, readrc=False).set_trace()\n    print(1)"
    editor = open_editor(with_actor(body, top="import pdb"))
    editor.run("play.step")
    assert "(Pdb) 42" in capsys.readouterr().out
    assert console(editor) == ["assets/actor.py:6: 1"]


def test_the_details_go_with_a_message_that_was_cleared_out_of_sight(qtbot, editor, panel):
    click_row(qtbot, panel, 0)
    editor.show_panel("project")
    editor.context.service(Messages).clear()
    editor.context.log.error("new")
    editor.show_panel("console").refresh()
    assert "tick" not in panel.details.toPlainText()
