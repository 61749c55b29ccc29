"""The actions on projects and on the window."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDockWidget,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QWidget,
)

from footlight.assets import Project
from footlight.assets.project import PROJECT_FILE
from footlight_editor.model.context import Context
from footlight_editor.model.preferences import Preferences
from footlight_editor.model.projects import DEFAULT_TEMPLATE, create_project, templates
from footlight_editor.model.registry import Action, Registry
from footlight_editor.model.scripting.scripts import may_run_scripts
from footlight_editor.widgets.dialogs import Dialog
from footlight_editor.widgets.parts import tool_button

RECENT = "recent_projects"


def register(registry: Registry) -> None:
    registry.add(
        Action("file.new_project", "New Project…", _new, menu="File", group=30),
        Action("file.open_project", "Open Project…", _open, menu="File", group=30),
        Action("file.open_recent", "Open Recent", _open, menu="File", group=30, choices=_recent),
        Action(
            "file.quit", "Quit", lambda c: c.window.close(), menu="File", group=99, key="Ctrl+Q"
        ),
        Action(
            "window.maximise",
            "Maximise Panel",
            _maximise,
            menu="Window",
            group=10,
            key="Shift+Space",
            icon="fullscreen",
            checked=lambda context: context.window.maximised,
        ),
        Action("window.close_panel", "Close Panel", _close_panel, menu="Window", group=10),
        Action(
            "window.reset_layout",
            "Reset Layout",
            lambda context: context.window.reset_layout(),
            menu="Window",
            group=10,
        ),
    )


def recent_projects(preferences: Preferences) -> list[Path]:
    """The projects that the user has opened and that are still there, the latest first."""
    return [root for root in preferences.paths(RECENT) if (root / PROJECT_FILE).is_file()]


def _recent(context: Context) -> Iterator[tuple[str, Path]]:
    return ((str(r), r) for r in recent_projects(context.preferences) if r != context.root)


def _open(context: Context, folder: Path | str | None = None) -> None:
    folder = folder or context.ask.folder("open_project", "Open Project", context.root.parent)
    if folder is None:
        return
    project = Project.open(folder)
    assert project.root is not None
    if (run_scripts := may_run_scripts(context, project.root)) is not None:
        context.project_wanted.emit(project, run_scripts)


def _new(
    context: Context, folder: Path | str | None = None, template: str = DEFAULT_TEMPLATE
) -> None:
    if folder is None and context.ask.present:
        form = _NewProjectForm(context)
        dialog = Dialog(
            context.window, "Start a project from a template.", form, title="New Project"
        )
        form.name.setFocus()
        create = dialog.add_button("Create")
        form.name.textChanged.connect(lambda name: create.setEnabled(bool(name.strip())))
        if dialog.run():
            folder, template = form.folder, form.template.currentText()
    if folder is not None:
        context.project_wanted.emit(Project.open(create_project(Path(folder), template)), True)


class _NewProjectForm(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        home = user_documents_path() / "Footlight"
        names = (f"My Game {number}".removesuffix(" 1") for number in count(1))
        self.name = QLineEdit(next(name for name in names if not (home / name).exists()))
        self.name.setObjectName("name")
        self.name.selectAll()
        self.place = QLineEdit(str(home))
        self.place.setObjectName("place")
        self.template = QComboBox()
        self.template.addItems(list(templates()))
        place = QHBoxLayout()
        place.addWidget(self.place)
        place.addWidget(tool_button("folder-open-outline", "Choose a folder", self._browse))
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Name", self.name)
        form.addRow("In folder", place)
        form.addRow("Template", self.template)

    @property
    def folder(self) -> Path:
        return Path(self.place.text().strip(), self.name.text().strip())

    def _browse(self) -> None:
        if folder := self._context.ask.folder("project_place", "Folder", Path(self.place.text())):
            self.place.setText(str(folder))


def _maximise(context: Context, panel: str | None = None) -> None:
    """Give the window to a panel, by default the one with the focus, or give it back."""
    window = context.window
    window.maximise(None if window.maximised else panel or _focused_panel() or "game")


def _close_panel(context: Context, panel: str | None = None) -> None:
    if panel := panel or _focused_panel():
        context.window.maximise(None)
        context.window.docks[panel].close()


def _focused_panel() -> str | None:
    widget: QWidget | None = QApplication.focusWidget()
    while widget is not None and not isinstance(widget, QDockWidget):
        widget = widget.parentWidget()
    return widget.objectName() if widget else None
