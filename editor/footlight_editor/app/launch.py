"""The editor as a program."""

import gc
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from types import TracebackType

from platformdirs import user_documents_path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from footlight.assets.project import PROJECT_FILE
from footlight_editor.app.editor import Editor
from footlight_editor.app.project_actions import recent_projects
from footlight_editor.model.preferences import TRUSTED, Preferences
from footlight_editor.model.projects import create_project

_WELCOME = "This is a sample. Press Play to try it, or choose Help > Your First Game."


def launch(root: Path | None, run_scripts: bool) -> None:
    """Open a project, or else the last one or a sample, and run until the window is closed."""
    first_run = False
    if root is None:
        preferences = Preferences.of_user()
        if recent := recent_projects(preferences):
            root = recent[0]
            run_scripts &= root in preferences.paths(TRUSTED)
        else:
            root, first_run = _sample(), True
    # This runs as the window first appears, and spares it a collection that would find nothing.
    QTimer.singleShot(0, gc.freeze)
    with Editor(root, interactive=True, run_scripts=run_scripts) as editor, ExitStack() as cleanup:

        def report(_: type, error: BaseException, __: TracebackType | None) -> None:
            editor.context.report(error)

        def interrupt(*_: object) -> None:
            QTimer.singleShot(0, editor.window.close)

        def terminate(*_: object) -> None:
            QApplication.exit()  # With no question: the edits stay in a recovery copy.

        cleanup.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = report
        for number, handler in ((signal.SIGINT, interrupt), (signal.SIGTERM, terminate)):
            cleanup.callback(signal.signal, number, signal.signal(number, handler))
        if first_run:
            editor.context.log.info(_WELCOME)
        gc.freeze()  # What starting made is there to stay.
        cleanup.callback(gc.unfreeze)
        if editor.window.isVisible():
            QApplication.exec()


def _sample() -> Path:
    folder = user_documents_path() / "Footlight" / "Shooter"
    return folder if (folder / PROJECT_FILE).is_file() else create_project(folder, "shooter")
