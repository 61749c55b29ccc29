import pytest

from footlight_editor.model.messages import Messages
from footlight_editor.model.scripting import watchdog

ENDLESS = {
    "loop": "while True: pass",
    "sleep": "time.sleep(1000)",
    "except Exception": "while True:\n        try: time.sleep(99)\n        except Exception: pass",
    "bare except": "while True:\n        try: time.sleep(99)\n        except: pass",
}


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.2)


@pytest.mark.parametrize("how", ENDLESS)
def test_a_stuck_callback_is_broken_and_its_line_named(
    qtbot, open_editor, with_actor, console, how
):
    if "sleep" in ENDLESS[how] and watchdog.sys.platform == "win32":
        pytest.skip("Windows does not wake a sleeping script.")
    body = f"def update(self):\n    {ENDLESS[how]}"
    editor = open_editor(with_actor(body, top="import time", count=3))
    editor.run("play.start")
    qtbot.waitUntil(lambda: editor.game is None)
    [error] = console(editor, "error")
    assert error.startswith(("assets/actor.py:5:", "assets/actor.py:6:", "assets/actor.py:7:"))
    assert "without returning" in error
    details = editor.context.service(Messages).latest.details.splitlines()
    assert details and all(line.startswith("assets/actor.py") for line in details)
    assert editor.document.find("Actor") is not None


def test_a_stuck_native_job_is_broken_too(qtbot, open_editor, with_actor, console, monkeypatch):
    job = "@fl.job\ndef spin(n):\n    while n: n = n % 5 + 1"
    editor = open_editor(with_actor("def update(self):\n    spin(1)", top=job))
    monkeypatch.setattr(watchdog, "_LOOKS_WHILE_LOADING", 10**6)  # It has to compile first.
    editor.run("play.start")
    qtbot.waitUntil(lambda: editor.game is None, timeout=60_000)
    [error] = console(editor, "error")
    assert error.startswith("assets/actor.py:7: ScriptStuck")


def test_a_script_stuck_at_import_is_named_and_the_project_opens(open_editor, with_actor, console):
    folder = with_actor(top="print('began')\nwhile True: pass")
    for name in ("a", "b", "c"):
        (folder / f"assets/{name}.py").write_text("import actor")
    editor = open_editor(folder)
    assert len(console(editor, "info")) == 1  # It hangs once, however many scripts import it.
    [error] = [line for line in console(editor, "error") if "without returning" in line]
    assert error.startswith("assets/actor.py:3: ScriptStuck: ")
    assert editor.document.find("Actor").get_component("Actor") is not None


@pytest.mark.parametrize("callback", ["awake", "on_destroy"])
def test_starting_and_stopping_cannot_hang(open_editor, with_actor, console, callback):
    editor = open_editor(with_actor(f"def {callback}(self):\n    while True: pass", count=3))
    editor.run("play.step")
    editor.run("play.stop")
    [error] = console(editor, "error")
    assert error.startswith("assets/actor.py:5:") and not editor.document.world.playing


@pytest.mark.parametrize("stuck", ["while True: pass", "raise SystemExit"])
def test_on_validate_cannot_take_the_editor_down(open_editor, with_actor, console, stuck):
    editor = open_editor(with_actor(f"def on_validate(self):\n    {stuck}", count=3))
    [error] = console(editor, "error")
    assert error.startswith("assets/actor.py:5:")


def test_a_slow_coroutine_that_keeps_yielding_is_not_a_hang(open_editor, with_actor, console):
    body = "def start(self):\n    while True:\n        time.sleep(0.03)\n        yield"
    editor = open_editor(with_actor(body, top="import time"))
    editor.run("play.start")
    editor.game.step(frames=15)
    assert not console(editor, "error")


def test_a_pdb_breakpoint_is_not_a_hang(open_editor, with_actor, console):
    top = """
    import bdb, time
    class Person(bdb.Bdb):
        def user_line(self, frame):
            time.sleep(0.5)
            self.set_continue()
    """
    editor = open_editor(
        with_actor("def start(self):\n    Person().set_trace()\n    print(1)", top)
    )
    editor.run("play.step")
    assert [line[-1] for line in console(editor)] == ["1"]
