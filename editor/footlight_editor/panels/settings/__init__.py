"""The Project Settings panel, which edits footlight.toml."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from footlight.assets import Changes
from footlight.errors import FootlightError
from footlight_editor.model.context import Context
from footlight_editor.model.editing.operations import AlreadyDone
from footlight_editor.model.registry import Action, Panel, Registry, Service
from footlight_editor.model.saving.drafts import Drafts


def register(registry: Registry) -> None:
    registry.add(
        Panel(
            "settings", "Project Settings", _build, area="centre", icon="cog", open_at_start=False
        ),
        Action(
            "edit.project_settings",
            "Project Settings…",
            lambda context: context.show_panel("settings"),
            menu="Edit",
            group=90,
            icon="cog",
            listed=False,
        ),
        Service(SettingsFile),
    )


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.settings.panel import SettingsPanel

    return SettingsPanel(context)


class SettingsFile(QObject):
    """footlight.toml as a `Draft`, so that changes made elsewhere are followed.

    It is never dirty, because each change is written at once.
    """

    dirty, busy, revision = False, False, 0

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._drafts = context.service(Drafts)
        self.path = context.root / "footlight.toml"
        self._drafts.synced(self)
        context.assets_changed.connect(self._follow_start_scene)

    def snapshot(self) -> Callable[[], str]:
        return lambda: ""

    def load(self) -> None:
        try:
            self._context.project.reload()
        except FootlightError as error:
            self._context.log.exception(error)
        else:
            self._context.settings_changed.emit()

    def save(self) -> bool:
        self._context.project.save()
        self._drafts.synced(self)
        self._context.project.reload()  # Saving keeps what others wrote since the last look.
        self._context.settings_changed.emit()
        return True

    def save_as_step(self, before: dict[str, Any]) -> None:
        """Save, and have Undo go back to `before`, a result of `project.as_data`."""
        after = self._context.project.as_data()
        self.save()
        if after != before:
            self._context.document.push(_SettingsStep(self, before, after))

    def change(self, old: dict[str, Any], new: dict[str, Any]) -> None:
        """Write only what differs, so that what others have changed meanwhile stays."""
        self._context.project.change(old, new)
        self._drafts.synced(self)
        self._context.settings_changed.emit()

    def _follow_start_scene(self, changes: Changes) -> None:
        settings = self._context.project.settings
        if moved := changes.moved.get(settings.start_scene or ""):
            settings.start_scene = moved
            with self._context.reporting():
                self.save()


@dataclass
class _SettingsStep(AlreadyDone):
    file: SettingsFile
    before: dict[str, Any]
    after: dict[str, Any]
    label = "Change Project Settings"

    def redo(self) -> None:
        self.file.change(self.before, self.after)

    def revert(self) -> None:
        self.file.change(self.after, self.before)
