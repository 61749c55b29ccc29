"""The Build dialog: where the game goes, how far the build is, and how it ended."""

from __future__ import annotations

import os
import platform
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QProcess, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
)

from footlight.errors import FootlightError
from footlight.player.icon import icon_image
from footlight_editor.build import options
from footlight_editor.build.options import Problem, Result, megabytes
from footlight_editor.build.session import BuildSession
from footlight_editor.model.context import Context
from footlight_editor.widgets import theme
from footlight_editor.widgets.icons import icon, pixmap
from footlight_editor.widgets.parts import ElidedLabel, label, plain_tip, tool_button

FOLDERS = "build_folders"

_ICON_SIDE = 44
_STEPS = 1000
_MOST_LISTED = 200
_LETTERS_IN_A_LINE = 85
_ANY_HEIGHT = 100_000
_SYSTEMS = {"win32": "Windows", "darwin": "macOS", "linux": "Linux"}
_LOOKS = {
    "ready": ("information-outline", theme.DIM),
    "working": ("progress-wrench", theme.ACCENT),
    "done": ("check-circle", theme.AXIS_Y),
    "warning": ("alert", theme.WARNING),
    "error": ("alert-circle", theme.ERROR),
}


class BuildDialog(QDialog):
    """It is not modal: the editor can be used while a build runs."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.window)
        self._context = context
        self.session = context.service(BuildSession)
        self.setWindowTitle("Build")
        self.resize(620, 370)
        self._picture, self._name, self._about = QLabel(), ElidedLabel(), ElidedLabel("", theme.DIM)
        chosen = self._folders().get(str(context.root))
        self.folder = QLineEdit(str(chosen or options.default_folder(context.project)))
        self._browse = tool_button("folder-open-outline", "Choose a folder", self._choose_folder)
        self._sign, self.headline = QLabel(), label(wrap=True)
        self.bar, self.details, self.problems = QProgressBar(), QPlainTextEdit(), QListWidget()
        self.problems.itemActivated.connect(self._open_problem)
        self.show_button = _button("Show Folder", self._show_folder)
        self.run_button = _button("Run Game", self._run_game)
        self.build_button = _button("Build", self._build)
        self.close_button = _button("Close", self.reject)
        self.build_button.setDefault(True)
        self._lay_out()
        self.session.changed.connect(self._follow)
        context.settings_changed.connect(self._describe)

    def showEvent(self, event: QShowEvent) -> None:
        self._describe()
        self._follow()
        self.build_button.setFocus()

    def reject(self) -> None:
        """While a build runs, this cancels it, and the dialog stays to say so."""
        if self.session.progress:
            self.session.cancel()
        else:
            super().reject()

    def _lay_out(self) -> None:
        for heading in (self._name, self.headline):
            font = heading.font()
            font.setBold(True)
            heading.setFont(font)
        settings = _button("Settings…", lambda: self._context.run("window.settings"))
        settings.setToolTip("The game's name, icon, window and start scene")
        head = QGridLayout()
        head.setHorizontalSpacing(12)
        head.setVerticalSpacing(0)
        head.addWidget(self._picture, 0, 0, 2, 1)
        head.addWidget(self._name, 0, 1)
        head.addWidget(self._about, 1, 1)
        head.addWidget(settings, 0, 2, 2, 1)
        head.setColumnStretch(1, 1)
        place, state, buttons = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        for widget in (label("Into folder"), self.folder, self._browse):
            place.addWidget(widget)
        state.addWidget(self._sign)
        state.addWidget(self.headline, 1)
        for button in (self.show_button, self.run_button, self.build_button, self.close_button):
            buttons.addWidget(button)
        buttons.insertStretch(2)
        for row in (place, state, buttons):
            row.setSpacing(8)
        self.bar.setFixedHeight(8)
        self.bar.setTextVisible(False)
        self.details.setReadOnly(True)
        self.problems.setWordWrap(True)
        self.problems.setSpacing(2)
        self.problems.setIconSize(QSize(16, 16))
        self.problems.setStyleSheet(f"QListWidget {{ background: {theme.FIELD} }}")
        self.details.setStyleSheet("background: transparent; border: none")
        self.problems.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.problems.setTextElideMode(Qt.TextElideMode.ElideNone)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 16, 18, 14)
        layout.setSpacing(10)
        for part in (head, place, state):
            layout.addLayout(part)
            layout.addSpacing(4 * (part is not state))
        layout.addWidget(self.bar)
        layout.addWidget(self.details, 1)
        layout.addWidget(self.problems, 1)
        layout.addLayout(buttons)

    def _describe(self) -> None:
        project, density = self._context.project, self.devicePixelRatioF()
        settings, window = project.settings, project.settings.window
        size = "full screen" if window.full_screen else f"{window.width} x {window.height} window"
        system = f"{_SYSTEMS.get(sys.platform, sys.platform)} on {platform.machine()}"
        self._name.setText(settings.name)
        self._about.setText(f"For {system}  ·  {settings.start_scene or 'no scene'}  ·  {size}")
        self._picture.setPixmap(pixmap("image-broken-variant", theme.ERROR, _ICON_SIDE))
        with suppress(FootlightError):
            picture = QPixmap.fromImage(icon_image(project, round(_ICON_SIDE * density)))
            picture.setDevicePixelRatio(density)
            self._picture.setPixmap(picture)

    def _follow(self) -> None:
        progress, result = self.session.progress, self.session.result
        installed, built = options.has_pyinstaller(), bool(result and not result.failure)
        look, headline, details = self._words(installed)
        self._sign.setPixmap(pixmap(*_LOOKS[look], 18))
        self.headline.setText(headline)
        if details != self.details.toPlainText():
            self.details.setPlainText(details)
        self._list(result.problems if result else [])
        # The list gets the room that the details do not need.
        lines = sum(1 + len(line) // _LETTERS_IN_A_LINE for line in details.split("\n"))
        needed = round((1.25 * lines + 1) * self.details.fontMetrics().lineSpacing())
        self.details.setMaximumHeight(needed if self.problems.count() else _ANY_HEIGHT)
        if progress and self.build_button.isEnabled():
            self.details.setFocus()  # Or it would go to Cancel, where a stray key would press it.
        self.bar.setVisible(progress is not None)
        if progress:
            self.bar.setRange(0, _STEPS if progress.done >= 0 else 0)
            self.bar.setValue(round(progress.done * _STEPS))
        for widget in (self.folder, self._browse, self.build_button):
            widget.setEnabled(progress is None)
        self.show_button.setVisible(built)
        self.run_button.setVisible(built)
        self.build_button.setText("Build" if installed else "Install PyInstaller")
        self.close_button.setText("Cancel" if progress else "Close")

    def _words(self, installed: bool) -> tuple[str, str, str]:
        """The look, the headline and the details of the present state."""
        session = self.session
        if progress := session.progress:
            details = "A first build takes a minute or two. You can go on editing meanwhile."
            return "working", f"{progress.doing}…", details * (progress.done >= 0)
        if result := session.result:
            return _outcome(result)
        if not installed:
            return "warning", "PyInstaller is not installed", options.how_to_install()
        if session.cancelled:
            return "ready", "Cancelled", "Any earlier build is as it was."
        name = options.folder_name(self._context.project)
        details = f"Makes the folder {name} and a zip of it. Players need no Python."
        return "ready", "Ready to build", details

    def _list(self, problems: list[Problem]) -> None:
        self.problems.clear()
        self.problems.setVisible(bool(problems))
        for problem in problems[:_MOST_LISTED]:
            text = str(FootlightError(problem.text, problem.path, problem.line))
            item = QListWidgetItem(icon(*_LOOKS[problem.level]), text, self.problems)
            item.setToolTip(plain_tip("Double-click to open it." if problem.path else ""))

    def _open_problem(self, item: QListWidgetItem) -> None:
        assert self.session.result is not None
        problem = self.session.result.problems[self.problems.row(item)]
        if problem.path and problem.line:
            self._context.open_source(problem.path, problem.line)
        elif problem.path in self._context.project.assets.index.files:
            self._context.run("assets.reveal", path=problem.path)

    def _choose_folder(self) -> None:
        if folder := self._context.ask.folder("build_folder", "Build Into", self._chosen()):
            self.folder.setText(str(folder))

    def _folders(self) -> dict[str, str]:
        """Where each project was last built."""
        return self._context.preferences.get(FOLDERS, dict[str, str]())

    def _chosen(self) -> Path:
        """A relative path is taken from the project."""
        typed = self.folder.text().strip() or options.DEFAULT_FOLDER
        return self._context.root / os.path.expanduser(typed)

    def _build(self) -> None:
        context = self._context
        if not options.has_pyinstaller():
            self.session.install()
            return
        with context.reporting():
            if self.session.start(self._chosen()):
                chosen = {str(context.root): self.folder.text()}
                context.preferences.set(FOLDERS, self._folders() | chosen)

    def _show_folder(self) -> None:
        assert self.session.result is not None
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(Path(self.session.result.folder).parent)))

    def _run_game(self) -> None:
        assert self.session.result is not None
        program = self.session.result.program
        if not QProcess.startDetached(program, [], str(Path.home()))[0]:
            self._context.report(FootlightError("It cannot be started. Build it again.", program))


def _outcome(result: Result) -> tuple[str, str, str]:
    if result.failure:
        return "error", "Nothing was built", result.failure
    details = (
        f"Folder:\t{Path(result.folder).name}  ({megabytes(result.folder_bytes)})\n"
        f"Zip:\t{Path(result.zip).name}  ({megabytes(result.zip_bytes)})\n\n"
        "It was started once, and runs. Give your players the zip."
    )
    return "done", f"Built in {result.seconds:.0f} seconds", details


def _button(title: str, on_click: Callable[[], object]) -> QPushButton:
    button = QPushButton(title)
    button.setAutoDefault(False)
    button.clicked.connect(lambda: on_click())
    return button
