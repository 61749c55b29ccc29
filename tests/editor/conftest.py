"""Editors on temporary projects. A test fails if it leaks a widget, a timer or a thread."""

import gc
import json
import os
import shutil
import threading
import weakref
from textwrap import dedent, indent

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from footlight import jobs
from footlight_editor.model.messages import LEVELS, Messages
from footlight_editor.model.projects import create_project


@pytest.fixture(scope="session")
def _warm_kernels():
    import footlight_editor.app.editor  # noqa: F401

    jobs.warm_up()


@pytest.fixture(autouse=True)
def _no_leaks(qapp, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("FOOTLIGHT_CONFIG_DIR", str(tmp_path_factory.mktemp("config")))
    timers = weakref.WeakSet()
    make_timer = QTimer.__init__

    def make_and_note(timer, *args, **options):
        make_timer(timer, *args, **options)
        timers.add(timer)

    def leaked():
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        jobs.stop_workers()
        for thread in set(threading.enumerate()) - threads:
            thread.join(0.2)
        return [
            *(widget for widget in QApplication.topLevelWidgets() if _is_leak(widget, widgets)),
            *(timer for timer in timers if isValid(timer) and timer.isActive()),
            *(set(threading.enumerate()) - threads),
        ]

    widgets, threads = set(QApplication.topLevelWidgets()), set(threading.enumerate())
    QTimer.__init__ = make_and_note
    yield
    QTimer.__init__ = make_timer
    if leaked():
        gc.collect()  # Too slow to do after every test.
    assert not leaked(), "The test left these behind."


def _is_leak(widget, before):
    qt_keeps = ("QTipLabel", "QDesktopScreenWidget")
    return widget not in before and widget.metaObject().className() not in qt_keeps


@pytest.fixture(autouse=True)
def trash(tmp_path_factory, monkeypatch):
    """A folder that stands in for the user's own trash."""
    folder = tmp_path_factory.mktemp("trash")
    monkeypatch.setattr(
        "send2trash.send2trash", lambda path: shutil.move(path, folder / os.path.basename(path))
    )
    return folder


@pytest.fixture
def project_dir(tmp_path):
    """A new project from the empty template: assets/main.scene holds a "Main Camera"."""
    return create_project(tmp_path / "my game 游戏")


@pytest.fixture
def open_editor(qtbot, _no_leaks, _warm_kernels):
    """`open_editor(folder, **options)` gives a shown, active Editor that is closed afterwards."""
    from footlight_editor import Editor

    editors = []

    def open_one(folder, **options):
        editor = Editor(folder, **options)
        editors.append(editor)
        with qtbot.waitActive(editor.window):
            editor.window.activateWindow()
        return editor

    yield open_one
    while editors:
        editors.pop().close()


@pytest.fixture
def editor(open_editor, project_dir):
    """An editor on `project_dir`."""
    return open_editor(project_dir)


@pytest.fixture
def with_actor(project_dir):
    """`with_actor(body)` gives `project_dir` a scene whose "Actor" has a script with that body.

    The class's body starts on line 4 of assets/actor.py, after any `top` lines.
    """

    def write(body="speed: float = 1.0", top="", count=1):
        head = f"import footlight as fl\n{dedent(top).strip()}\nclass Actor(fl.Behaviour):\n"
        script = head + indent(dedent(body).strip(), "    ") + "\n"
        (project_dir / "assets/actor.py").write_text(script, encoding="utf-8")
        objects = [{"id": "camera", "name": "Main Camera", "components": [{"$type": "fl.Camera"}]}]
        objects += [
            {"id": f"actor{n}", "name": "Actor", "components": [{"$type": "Actor", "$id": "a"}]}
            for n in range(count)
        ]
        scene = json.dumps({"format": 1, "objects": objects})
        (project_dir / "assets/main.scene").write_text(scene, encoding="utf-8")
        return project_dir

    return write


@pytest.fixture
def console():
    """`console(editor, *levels)` lists the console's messages, as "path:line: text"."""

    def listed(editor, *levels):
        messages = editor.context.service(Messages).listed(levels or LEVELS)
        return [str(message.entry) for message in messages]

    return listed
