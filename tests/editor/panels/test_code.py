import json
import sys

import pytest
from PySide6.QtCore import Qt

from footlight.errors import FootlightError
from footlight_editor.panels.code.file import LARGEST_FILE

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def opened(editor):
    def open_text(content, line=1, name="thing.py"):
        path = editor.context.root / "assets" / name
        path.write_bytes(content.encode())
        editor.run("code.open", path=path, line=line)
        return editor.context.panels["code"].current

    return open_text


def test_typing_indents_and_saving_keeps_the_files_own_form(qtbot, opened):
    file = opened("\ufeff# 速\u00a0度\r\n\r\n", line=2)
    for text in ("if x:", "y = 1", ""):
        qtbot.keyClicks(file, text)
        if text:
            qtbot.keyClick(file, Key.Key_Return)
    qtbot.keyClick(file, Key.Key_Backspace)
    qtbot.keyClicks(file, "z = 2")
    qtbot.keyClick(file, Key.Key_S, CONTROL)
    expected = "\ufeff# 速\u00a0度\r\nif x:\r\n    y = 1\r\nz = 2\r\n"
    assert file.path.read_bytes() == expected.encode() and not file.dirty


def test_an_outside_edit_that_cannot_be_read_is_copied_before_it_is_saved_over(
    qtbot, editor, opened
):
    file, theirs = opened("a = 1\n"), "a = 2  # 速度\n".encode("gbk")
    qtbot.keyClicks(file, "b = ")
    file.path.write_bytes(theirs)
    qtbot.keyClick(file, Key.Key_S, CONTROL)
    qtbot.keyClick(file, Key.Key_S, CONTROL)
    assert file.path.read_text() == "b = a = 1\n"
    [copy] = editor.context.root.glob(".footlight/replaced/*/assets/thing.py")
    assert copy.read_bytes() == theirs


def test_selected_lines_are_indented_and_commented_and_undone(qtbot, opened):
    file = opened("a\n\n  b\n")
    qtbot.keyClick(file, Key.Key_A, CONTROL)
    qtbot.keyClick(file, Key.Key_Tab)
    assert file.text() == "    a\n\n      b\n"
    qtbot.keyClick(file, Key.Key_Slash, CONTROL)
    assert file.text() == "    # a\n\n    #   b\n"
    qtbot.keyClick(file, Key.Key_Slash, CONTROL)
    qtbot.keyClick(file, Key.Key_Backtab)
    assert file.text() == "a\n\n  b\n"
    qtbot.keyClick(file, Key.Key_Z, CONTROL)
    assert file.text() == "    a\n\n      b\n"


def test_highlighting_knows_strings_from_comments_and_code(qtbot, opened):
    file = opened('x = "🚀 # if" if y else 1  # "note\n"""long\nif\n""" or x.len\n')
    qtbot.wait(1)

    def coloured(line):
        block = file.document().findBlockByNumber(line)
        units = block.text().encode("utf-16-le")
        spans = block.layout().formats()
        return [units[2 * s.start : 2 * (s.start + s.length)].decode("utf-16-le") for s in spans]

    assert coloured(0) == ['"🚀 # if"', "if", "else", "1", '# "note']
    assert (coloured(2), coloured(3)) == (["if"], ['"""', "or"])


def test_find_goes_round_the_file(qtbot, editor, opened):
    file = opened("one\nship\nthree\nShip\n", line=3)
    panel = editor.context.panels["code"]
    qtbot.keyClick(file, Key.Key_F, CONTROL)
    assert panel.find_box.hasFocus()
    qtbot.keyClicks(panel.find_box, "ship")
    assert file.line == 4
    qtbot.keyClick(panel.find_box, Key.Key_Return)
    assert file.line == 2
    qtbot.keyClicks(panel.find_box, "s")
    assert "not in this file" in panel.status.text()
    qtbot.keyClick(panel.find_box, Key.Key_Escape)
    assert file.hasFocus()


def test_a_syntax_error_is_marked_until_it_is_mended(qtbot, editor, opened):
    file = opened("x = 1\nif x\n    pass\n", line=2)
    assert list(file.marks) == [2]
    assert "Line 2: SyntaxError" in editor.context.panels["code"].status.text()
    qtbot.keyClick(file, Key.Key_End)
    qtbot.keyClicks(file, ":")
    qtbot.waitUntil(lambda: not file.marks)


def test_play_saves_the_script_and_what_it_raises_is_marked(qtbot, open_editor, with_actor):
    editor = open_editor(with_actor("def start(self):\n    pass"))
    editor.context.open_source("assets/actor.py", 5)
    file = editor.context.panels["code"].current
    qtbot.keyClicks(file, "1 / 0; ")
    editor.run("play.step")
    qtbot.waitUntil(lambda: "ZeroDivisionError" in file.marks.get(5, ""))


def test_a_file_follows_the_disk_and_asks_before_losing_typing(qtbot, editor, opened):
    file, answers = opened("a = 1\n"), editor.context.ask.answers
    file.path.write_text("a = 22\n")
    qtbot.waitUntil(lambda: file.text() == "a = 22\n")
    qtbot.keyClicks(file, "b")
    qtbot.keyClick(file, Key.Key_W, CONTROL)
    assert editor.context.panels["code"].files == [file]
    answers["unsaved"] = "Save"
    path = file.path
    editor.context.panels["code"].close_file(file)
    assert path.read_text() == "ba = 22\n" and not editor.context.panels["code"].files


def test_an_edited_file_follows_a_rename(qtbot, editor, opened):
    file = opened("a = 1\n")
    old, new = file.path, file.path.with_name("other.py")
    editor.context.project.assets.refresh()
    qtbot.keyClicks(file, "b")
    old.rename(new)
    qtbot.waitUntil(lambda: file.path == new)
    qtbot.keyClick(file, Key.Key_S, CONTROL)
    assert new.read_text() == "ba = 1\n" and not old.exists()


def test_files_that_cannot_be_edited_are_refused_by_name(editor, opened):
    with pytest.raises(FootlightError, match=r"assets/big\.txt: .* up to 2 MB"):
        opened("x" * (LARGEST_FILE + 1), name="big.txt")
    with pytest.raises(FootlightError, match=r"assets/gone\.py: There is no such file"):
        editor.run("code.open", path="assets/gone.py")


def test_the_users_own_editor_gets_the_file_and_line_as_they_are(qtbot, editor, tmp_path):
    heard, program = tmp_path / "heard", tmp_path / "their editor.py"
    program.write_text(
        f"import json, os, sys\nwith open('new', 'w') as f: json.dump(sys.argv[1:], f)\n"
        f"os.rename('new', {str(heard)!r})".replace("'new'", repr(str(tmp_path / "new")))
    )
    path = editor.context.root / "assets" / "a b; $(c) {line}.py"
    path.write_text("")
    editor.context.ask.answers["code_editor"] = f'"{sys.executable}" "{program}" {{file}}:{{line}}'
    editor.run("code.choose_editor")
    editor.context.open_source(path, 12)
    qtbot.waitUntil(heard.exists)
    assert json.loads(heard.read_text()) == [f"{path}:12"]
    assert "code" not in editor.context.panels


def test_an_editor_that_is_not_there_gives_way_to_the_built_in_one(editor, opened, console):
    editor.run("code.choose_editor", "no-such-editor {file}")
    assert opened("x = 1").text() == "x = 1"
    assert "no-such-editor was not found" in console(editor, "warning")[0]
