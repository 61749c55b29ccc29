"""What every panel and action is given."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Signal

from footlight.errors import FootlightError
from footlight.files import WriteError
from footlight.log import Entry
from footlight_editor.model.kernels import Kernels
from footlight_editor.model.play import PlaySession
from footlight_editor.model.preferences import Preferences
from footlight_editor.model.questions import Asker
from footlight_editor.model.registry import Registry
from footlight_editor.model.tasks import Task, Tasks

if TYPE_CHECKING:
    from footlight_editor.app.window import MainWindow
    from footlight_editor.model.editing.document import Document

S = TypeVar("S")

SAVE_ELSEWHERE = "File > Save Project As puts the project and your edits in another place."


class Context(QObject):
    """One open project: its document, Play, log and actions, and the way to its user."""

    action_ran = Signal(str)
    assets_changed = Signal(object)
    """Carries the asset database's `Changes`, once loaded assets have followed them."""
    gathering_edits = Signal()
    """The scene is about to be saved, played or left, so what is being typed must be entered."""
    panel_wanted = Signal(str)
    said = Signal(str)
    project_wanted = Signal(object, bool)
    """Asks for another Project in place of this one, and says whether its scripts may run."""
    screen_resized = Signal()
    """The Game view has given the screen another size, and so the UI another layout."""
    settings_changed = Signal()
    """Emit it after changing `project.settings`."""

    def __init__(
        self, document: Document, registry: Registry, preferences: Preferences, ask: Asker
    ) -> None:
        super().__init__()
        self.document = document
        self.project = document.world.project
        assert self.project.root is not None
        self.root: Path = self.project.root
        self.log = document.world.log
        self.registry = registry
        self.preferences = preferences
        self.ask = ask
        self.tasks = Tasks(self.report, self)
        document.progress = self.tasks.progress_if_long
        self.kernels = Kernels(self.tasks, self)
        self.play = PlaySession(self)
        self.window: MainWindow
        """The main window, to be the parent of dialogs. It sets this as it is made."""
        self.panels: dict[str, Any] = {}
        """The widgets of the panels that have been built, by id."""
        self.claim_error: Callable[[BaseException], bool] = lambda _: False
        """Says whether an error is a plugin's, and has been dealt with as that."""
        self._closers = ExitStack()
        self._services: dict[Callable[[Context], Any], Any] = {}

    @property
    def interactive(self) -> bool:
        """Whether a person uses this editor, and not a script."""
        return self.ask.present is not None

    def call(self, action_id: str, /, *args: Any, **arguments: Any) -> Any:
        """Run an action and return its result. One that is not enabled does nothing."""
        action = self.registry.action(action_id)
        if not action.is_enabled(self):
            return None
        result = action.run(self, *args, **arguments)
        self.action_ran.emit(action_id)
        return result

    def run(self, action_id: str, /, *args: Any, **arguments: Any) -> Any:
        """As `call`, but a FootlightError is shown to the user, not raised."""
        with self.reporting():
            return self.call(action_id, *args, **arguments)
        return None

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a FootlightError of the block to the user, and go on after the block."""
        try:
            yield
        except FootlightError as error:
            self.report(error)

    def report(self, error: BaseException) -> None:
        """Put an error in the console. One that the user can mend is also told."""
        if isinstance(error, FootlightError):
            self.log.add(Entry("error", error.reason, error.path, error.line))
            # Only the project's own files are named by a relative path.
            stuck = isinstance(error, WriteError) and not Path(error.path or "").is_absolute()
            self.ask.tell("error", f"{error}\n\n{SAVE_ELSEWHERE}" if stuck else str(error))
        elif not self.claim_error(error):
            text = f"The editor met an error of its own: {type(error).__name__}: {error}"
            details = "".join(traceback.format_exception(error))
            self.log.add(Entry("error", text, details=details))

    def say(self, text: str) -> None:
        """Show a passing remark in the status bar."""
        self.said.emit(text)

    def progress(self, title: str, total: int = 0) -> AbstractContextManager[Task]:
        """Show long work on the main thread. For a thread, see `tasks.background`."""
        return self.tasks.progress(title, total)

    def show_panel(self, panel_id: str) -> Any:
        """Bring a panel to the front, building it if need be, and return its widget."""
        self.panel_wanted.emit(panel_id)
        return self.panels[panel_id]

    def open_source(self, path: str | PathLike[str], line: int | None = None) -> None:
        """Open a text file at a line in the user's editor. The path may be the project's."""
        self.run("code.open", path=self.root / path, line=line)

    def service(self, make: Callable[[Context], S]) -> S:
        """The one `make(context)` of this editor. Its `close()`, if any, is called at the end."""
        if make not in self._services:
            service: Any = self._services.setdefault(make, make(self))
            if hasattr(service, "close"):
                self._closers.callback(self._close_service, make, service)
        return self._services[make]

    def service_makers(self) -> list[Callable[[Context], Any]]:
        """What made each service, the first first."""
        return list(self._services)

    def end_service(self, make: Callable[[Context], Any]) -> None:
        """Close a service now, and forget it."""
        service = self._services.pop(make)
        if isinstance(service, QObject):
            service.deleteLater()
        if hasattr(service, "close"):
            service.close()

    def close(self) -> None:
        """End Play, the background work and the services."""
        self.play.stop()
        self.tasks.close()
        if self.project.plugins:
            self.project.plugins.close()  # First, since theirs may use any other service.
        self._closers.close()

    def _close_service(self, make: Callable[[Context], Any], service: Any) -> None:
        if make in self._services and self._services[make] is service:
            service.close()
