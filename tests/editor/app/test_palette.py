import pytest
from PySide6.QtCore import Qt

from footlight_editor.app.palette import Palette


@pytest.fixture
def editor(open_editor, with_actor):
    return open_editor(with_actor())


@pytest.fixture
def search(qtbot, editor):
    def typed(text):
        qtbot.keyClick(editor.window, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)
        palette = editor.window.findChild(Palette)
        qtbot.keyClicks(palette.box, text)
        return palette

    return typed


def titles(palette):
    rows = range(palette.list.topLevelItemCount())
    return [palette.list.topLevelItem(row).text(0) for row in rows]


def test_it_runs_an_action(qtbot, editor, search):
    qtbot.keyClick(search("play").box, Qt.Key.Key_Return)
    assert editor.game is not None


def test_it_selects_an_object(qtbot, editor, search):
    qtbot.keyClick(search("cam MAIN").box, Qt.Key.Key_Return)
    assert editor.document.selection.objects == [editor.document.find("Main Camera")]


def test_the_arrows_reach_an_asset_which_opens(qtbot, editor, search):
    palette = search("actor")
    assert titles(palette)[:2] == ["Actor", "actor.py"]
    qtbot.keyClick(palette.box, Qt.Key.Key_Down)
    qtbot.keyClick(palette.box, Qt.Key.Key_Return)
    assert editor.context.panels["code"].current.path.name == "actor.py"


def test_it_leaves_out_what_cannot_run_and_escape_closes_it(qtbot, search):
    palette = search("undo")
    assert "Undo History" in titles(palette) and "Undo" not in titles(palette)
    qtbot.keyClick(palette.box, Qt.Key.Key_Escape)
    assert not palette.isVisible()
