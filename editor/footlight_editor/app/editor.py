"""`Editor`: an open project and its window."""

from __future__ import annotations

from contextlib import ExitStack, suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from PySide6.QtCore import QCoreApplication, QEvent, QLockFile, QObject, QTimer
from shiboken6 import isValid

from footlight.assets import Project
from footlight.log import Log
from footlight_editor import panels
from footlight_editor.app.project_actions import RECENT
from footlight_editor.app.window import MainWindow
from footlight_editor.model.context import Context
from footlight_editor.model.editing.document import Document
from footlight_editor.model.messages import Messages
from footlight_editor.model.preferences import BUILT_IN_EDITOR, CODE_EDITOR, Preferences
from footlight_editor.model.questions import Asker
from footlight_editor.model.registry import Registry
from footlight_editor.model.saving.drafts import Drafts
from footlight_editor.model.saving.recovery import Recovery
from footlight_editor.model.saving.scene_actions import SceneDraft
from footlight_editor.model.scripting.scripts import ScriptGuard
from footlight_editor.panels.plugins.host import EditorPlugins
from footlight_editor.system import start_qt
from footlight_editor.widgets import theme
from footlight_editor.widgets.dialogs import present

if TYPE_CHECKING:
    from footlight.game import Game

_FEATURES = (
    "footlight_editor.model.scripting.scripts",
    "footlight_editor.model.saving.scene_actions",
    "footlight_editor.model.objects.object_actions",
    "footlight_editor.model.objects.effects",
    "footlight_editor.model.objects.ui_actions",
    "footlight_editor.model.prefabs",
    "footlight_editor.model.play_actions",
    "footlight_editor.app.project_actions",
    "footlight_editor.app.build_action",
    "footlight_editor.model.saving.project_folder",
    "footlight_editor.app.palette",
)


class Editor:
    """Opens a project. Close it when done, or use it in a `with`.

    Unless it is `interactive`, it is a script's: it shows no dialog, so nothing blocks, it needs
    no display, and it leaves the user's preferences alone. `answers` settles questions by key.
    """

    context: Context
    window: MainWindow

    def __init__(
        self,
        project_dir: str | PathLike[str],
        *,
        interactive: bool = False,
        run_scripts: bool = True,
        answers: dict[str, Any] | None = None,
    ) -> None:
        project = Project.open(project_dir)
        theme.apply(start_qt(needs_display=interactive))
        self._interactive = interactive
        self._ask = Asker()
        self._ask.answers.update(answers or {})
        if interactive:
            self._preferences = Preferences.of_user()
        else:
            self._preferences = Preferences()
            self._preferences.set(CODE_EDITOR, BUILT_IN_EDITOR)
        self._cleanup = ExitStack()
        self._open(project, run_scripts)

    @property
    def document(self) -> Document:
        """The open scene."""
        return self.context.document

    @property
    def game(self) -> Game | None:
        """The running game, or None. Qt's event loop drives it."""
        return self.context.play.game

    def run(self, action_id: str, /, *args: Any, **arguments: Any) -> Any:
        """Run an action by its id. A mistake, such as a file that cannot be saved, raises."""
        return self.context.call(action_id, *args, **arguments)

    def show_panel(self, panel_id: str) -> Any:
        """Bring a panel to the front, and return its widget."""
        return self.context.show_panel(panel_id)

    def close(self) -> None:
        """Close without asking. Unsaved edits stay in a recovery copy."""
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, project: Project, run_scripts: bool) -> None:
        registry = Registry()
        registry.include((*_FEATURES, *panels.BUILT_IN))
        with ExitStack() as cleanup:
            document = Document(project, Log(project.root), run_scripts=False)
            cleanup.callback(document.close)
            self.context = context = Context(document, registry, self._preferences, self._ask)
            cleanup.callback(_delete_now, context)
            cleanup.callback(context.close)  # Again in `_close_window`, if it comes to a window.
            context.service(Messages)
            for service in registry.services:
                context.service(service.make)
            self.window = window = MainWindow(context, self._may_close)
            cleanup.callback(self._close_window, window)
            context.play.real_saves = self._interactive
            if self._interactive:
                self._ask.present = partial(present, parent=window)
                window.restore_layout()
            context.project_wanted.connect(self._switch_soon)
            window.show()
            if self._interactive:
                QCoreApplication.processEvents()  # The window appears before the scene loads.
                # Compiling holds the GIL, and would make loading take several times as long.
                QTimer.singleShot(0, context, context.kernels.prepare)
            else:
                context.kernels.prepare()
            self._load(cleanup, run_scripts)
            self._cleanup = cleanup.pop_all()

    def _load(self, cleanup: ExitStack, run_scripts: bool) -> None:
        context = self.context
        context.preferences.add_path(RECENT, context.root, 10)
        alone = _lock(context.root, cleanup)
        context.service(EditorPlugins).begin(alone)
        context.service(ScriptGuard).begin(run_scripts, alone)
        with context.reporting():
            context.service(SceneDraft).open_first()
        if alone:
            context.service(Recovery).offer()
        else:
            text = "Another editor has this project open. Each sees what the other saves."
            context.log.warning(text)
            context.ask.tell("second_editor", text)

    def _close_window(self, window: MainWindow) -> None:
        self._ask.present = None
        self.context.play.stop()
        if isValid(window):
            self.context.gathering_edits.emit()
            window.remember_layout()
            window.hide()
        try:
            self.context.close()  # The services may still need what the panels hold.
        finally:
            if isValid(window):
                _delete_now(window)

    def _may_close(self) -> bool:
        context = self.context
        context.play.stop()
        drafts = context.service(Drafts)
        if not (self._interactive or "unsaved" in self._ask.answers):
            return True
        with context.reporting():
            if drafts.settle(drafts.open):
                context.service(Recovery).abandon()
                return True
        return False

    def _switch_soon(self, project: Project, run_scripts: bool) -> None:
        def switch() -> None:
            if self._may_close():
                self.close()
                self._open(project, run_scripts)

        # The action that asked belongs to the window, and has to return before that goes.
        QTimer.singleShot(0, start_qt(), switch)


def _lock(root: Path, cleanup: ExitStack) -> bool:
    """Mark the project as open. False means that a living editor has done so already."""
    with suppress(OSError):
        (root / ".footlight").mkdir(exist_ok=True)
    lock = QLockFile(str(root / ".footlight" / "editor.lock"))
    lock.setStaleLockTime(0)
    cleanup.callback(lock.unlock)
    # A folder that was copied or moved while open has a living editor's file, which nobody holds.
    locked = lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0))
    return locked or lock.error() != QLockFile.LockError.LockFailedError


def _delete_now(owner: QObject) -> None:
    owner.deleteLater()
    QCoreApplication.sendPostedEvents(owner, QEvent.Type.DeferredDelete)
