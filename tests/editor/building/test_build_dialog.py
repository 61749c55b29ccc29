"""File > Build, with small programs in place of the build's."""

import json
import sys

import psutil
import pytest
from PySide6.QtCore import Qt

from footlight_editor.build import options, session

GOING = 'import sys; print(\'{"type": "progress", "done": 0.4, "doing": "Packing"}\', flush=True)'


@pytest.fixture
def dialog(editor, monkeypatch):
    monkeypatch.setattr(options, "has_pyinstaller", lambda: True)
    return editor.run("file.build")


@pytest.fixture
def start(dialog, monkeypatch):
    def start_it(code):
        monkeypatch.setattr(session, "COMMAND", (sys.executable, "-c", code))
        dialog.build_button.click()

    return start_it


@pytest.fixture
def finish(dialog, qtbot):
    return lambda: qtbot.waitUntil(lambda: dialog.session.progress is None, timeout=60_000)


def ending(**result):
    return f"print({json.dumps({'type': 'result', **result})!r})"


def test_it_shows_the_result(editor, dialog, start, finish):
    dialog.folder.setText("out")
    assert editor.run("file.build") is dialog and not dialog.run_button.isVisible()
    check = f"assert sys.argv[1] == {'--out=' + str(editor.context.root / 'out')!r}"
    start(f"{GOING}; {check}; {ending(zip='out/Game.zip', zip_bytes=5_000_000, seconds=12)}")
    assert not dialog.build_button.isEnabled()
    finish()
    assert dialog.headline.text() == "Built in 12 seconds"
    assert "Game.zip  (5 MB)" in dialog.details.toPlainText() and dialog.run_button.isVisible()


def test_a_broken_project_is_listed_and_leads_to_the_line(editor, dialog, write, finish, console):
    pytest.importorskip("PyInstaller")
    write({"assets/a.py": "\n\nx = <b>"})
    dialog.build_button.click()
    finish()
    assert dialog.headline.text() == "Nothing was built" and not dialog.run_button.isVisible()
    item = dialog.problems.item(0)
    assert item.text().startswith("assets/a.py:3: SyntaxError")
    assert any("Nothing was built" in line for line in console(editor, "error"))
    dialog.problems.itemActivated.emit(item)
    assert "code" in editor.context.panels


def test_a_crash_shows_its_last_words(dialog, start, finish):
    start("raise SystemExit('footlight: No room.')")
    finish()
    assert dialog.details.toPlainText() == "No room."


@pytest.mark.parametrize("wait", ["sys.stdin.read()", "import time; time.sleep(60)"])
def test_it_shows_progress_and_can_be_cancelled(editor, dialog, start, qtbot, monkeypatch, wait):
    monkeypatch.setattr(session, "_MS_TO_STOP", 60_000 if "stdin" in wait else 50)
    start(f"{GOING}; {wait}")
    qtbot.waitUntil(lambda: dialog.bar.value() == 400, timeout=20_000)
    assert dialog.headline.text() == "Packing…" and dialog.close_button.text() == "Cancel"
    editor.run("object.create_empty")  # The editor goes on working.
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: dialog.headline.text() == "Cancelled", timeout=20_000)
    assert dialog.isVisible()


def test_closing_the_editor_ends_the_build(editor, dialog, start, qtbot):
    start(f"{GOING}; sys.stdin.read()")
    qtbot.waitUntil(lambda: dialog.bar.value() == 400, timeout=20_000)
    pid = dialog.session._process.processId()
    editor.close()
    assert not psutil.pid_exists(pid)


@pytest.mark.parametrize("answer", [session.SAVE, session.AS_SAVED, None])
def test_it_asks_about_unsaved_work(editor, dialog, start, finish, answer):
    editor.run("object.create_empty")
    editor.context.ask.answers["unsaved_build"] = answer
    start(ending())
    finish()
    assert (dialog.session.result is not None) == (answer is not None)
    assert editor.document.dirty == (answer != session.SAVE)


def test_it_does_not_run_the_scripts_of_a_project_that_is_not_trusted(open_editor, project_dir):
    editor = open_editor(project_dir, run_scripts=False)
    dialog = editor.run("file.build")
    dialog.build_button.click()
    assert (
        dialog.session.progress is None and "Turn Scripts On" in editor.context.ask.asked[-1].text
    )


def test_it_installs_pyinstaller_when_asked(editor, monkeypatch, qtbot, tmp_path):
    mark = tmp_path / "installed"
    command = [sys.executable, "-c", "import sys; open(sys.argv[1], 'w')", str(mark)]
    monkeypatch.setattr(options, "has_pyinstaller", mark.exists)
    monkeypatch.setattr(options, "install_command", lambda: command)
    dialog = editor.run("file.build")
    assert dialog.build_button.text() == "Install PyInstaller"
    assert str(mark) in dialog.details.toPlainText()
    dialog.build_button.click()
    qtbot.waitUntil(lambda: dialog.headline.text() == "Ready to build", timeout=20_000)
    assert dialog.build_button.text() == "Build"
