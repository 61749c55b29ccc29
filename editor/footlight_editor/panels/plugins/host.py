"""The editor's side of a project's plugins."""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

from PySide6.QtCore import QObject, Signal

from footlight.errors import FootlightError
from footlight.plugins import Plugin, Plugins, use_installed
from footlight.plugins.plugin import State
from footlight_editor.model.context import Context
from footlight_editor.model.registry import Item, Service
from footlight_editor.model.scripting.crash_note import CrashNote
from footlight_editor.model.scripting.scripts import ScriptGuard
from footlight_editor.model.timers import later
from footlight_editor.panels.plugins.folder import FolderWatch
from footlight_editor.panels.plugins.vetting import Vetting
from footlight_editor.panels.scene.tool import is_tool
from footlight_editor.panels.settings import SettingsFile


class _Signals(QObject):
    changed = Signal()


class EditorPlugins(Plugins):
    """`context.service(EditorPlugins)`. It also calls each plugin's `register_editor`."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.project, context.log)
        self._context = context
        self._guard = context.service(ScriptGuard)
        self._signals = _Signals(context)
        self.changed = self._signals.changed
        #: What each plugin has put in the editor's registry.
        self.items: dict[Plugin, list[Item]] = {}
        self._note = CrashNote(context.root, "loading-plugin")
        self._culprit: str | None = None
        self.trusted = self._begun = self._stale = False
        #: Failures wait for the event loop: they come while menus are filled and views painted.
        self._failing: dict[Plugin, tuple[BaseException, str]] = {}
        self._soon = later(self._signals, 0, self._settle_failures)
        self._folder = FolderWatch(context, self)
        context.claim_error = self._claim

    def begin(self, alone: bool) -> None:
        """Start the plugins as soon as it is known whether the project's scripts may run."""
        self._culprit = self._note.take(alone)
        self._guard.switched.connect(self._follow_trust)
        self._context.settings_changed.connect(self._folder.look_soon)

    def sync(self) -> None:
        if self._begun:  # The window shows, and its timers run, before that.
            self._settle_failures()
            super().sync()
            self._folder.watch()

    def look_soon(self) -> None:
        """Follow the project's folder and settings when the event loop next runs."""
        self._folder.look_soon()

    def look_again(self) -> None:
        """Find the plugins that have been installed or written since the last look."""
        use_installed(None)
        self.sync()

    def switch(self, name: str, on: bool) -> None:
        super().switch(name, on)
        self._context.service(SettingsFile).save()  # Or it would take this for another's change.

    def reload(self, *names: str) -> None:
        self._settle_failures()
        self._context.gathering_edits.emit()
        super().reload(*names)

    def fail(self, plugin: Plugin, error: BaseException, during: str) -> None:
        self._failing.setdefault(plugin, (error, during))
        self._soon.start()

    def close(self) -> None:
        self._soon.stop()
        self._folder.close()
        self._context.registry.listeners.clear()  # The window is about to go as a whole.
        if self.project.plugins is self:
            super().close()

    def _follow_trust(self) -> None:
        trusted = self._guard.why_off is None
        if trusted != self.trusted or not self._begun:
            self.trusted, self._begun = trusted, True
            with self._context.reporting():
                self.sync()

    def _start(self, plugin: Plugin) -> None:
        self._stale = True
        self._folder.note(plugin)
        if plugin.name == self._culprit:
            self._culprit = None
            raise FootlightError("The editor last ended while loading it. Mend it, and reload it.")
        self._note.write(plugin.name)
        self._guard.also_watched = plugin.owns
        try:
            super()._start(plugin)
        finally:
            self._guard.also_watched = None
            self._note.write(None)

    def _register(self, plugin: Plugin, module: ModuleType) -> None:
        super()._register(plugin, module)
        if hasattr(module, "register_editor"):
            registry = self._context.registry
            attempts = partial(self._attempt, plugin), partial(self._attempt_action, plugin)
            vetting = Vetting(registry, *attempts)
            module.register_editor(vetting)
            self.items[plugin] = vetting.items
            registry.add(*vetting.items)
            for service in vetting.services:
                self._context.service(service.make)

    def _stop(self, plugin: Plugin, state: State) -> None:
        self._stale |= plugin.state == "on"
        if (items := self.items.pop(plugin, None)) is not None:
            self._context.registry.remove(*items)
            makers = [item.make for item in items if isinstance(item, Service)]
            makers += [item.run.make for item in items if is_tool(item)]  # type: ignore[union-attr]
            for make in self._context.service_makers()[::-1]:
                if make in makers or plugin.owns_module(getattr(make, "__module__", "")):
                    self._end_service(plugin, make)
        super()._stop(plugin, state)

    def _end_service(self, plugin: Plugin, make: Callable[[Context], Any]) -> None:
        try:
            self._context.end_service(make)
        except Exception as error:
            self.log.add(plugin.blame(error, self.log))

    def _publish(self) -> None:
        super()._publish()
        paths = filter(None, (plugin.path for plugin in self))
        self._guard.plugin_paths = tuple(f"{path}{os.sep * path.is_dir()}" for path in paths)
        modules = (sys.modules.get(cls.__module__) for cls in self.classes.values())
        self._guard.component_files = frozenset(getattr(m, "__file__", "") for m in modules)
        if self._stale:
            self._stale = False
            self._context.registry.announce()
            self._context.document.follow_plugins()
        self.changed.emit()

    def _attempt(self, plugin: Plugin, during: str, work: Callable[[], Any]) -> Any:
        return None if plugin in self._failing else self.attempt(plugin, during, work)

    def _attempt_action(self, plugin: Plugin, during: str, work: Callable[[], Any]) -> Any:
        """A FootlightError is the user's mistake, and no failure of the plugin."""
        try:
            return work()
        except (FootlightError, KeyboardInterrupt):
            raise
        except BaseException as error:
            self.fail(plugin, error, during)
        self._settle_failures()
        text = f"The plugin {plugin.name} failed, and is left out. {plugin.error}"
        self._context.ask.tell("plugin_failed", text)
        return None

    def _claim(self, error: BaseException) -> bool:
        """An error that nothing caught is that of the plugin whose code was running."""
        for frame, _ in list(traceback.walk_tb(error.__traceback__))[::-1]:
            # Code from before a reload may still be connected to something, and is not to blame.
            module = sys.modules.get(frame.f_globals.get("__name__", ""))
            if module is not None and vars(module) is frame.f_globals:
                for plugin in self:
                    if plugin.owns(frame.f_code.co_filename):
                        self.fail(plugin, error, "running")
                        return True
        return False

    def _settle_failures(self) -> None:
        for plugin in list(self._failing):
            super().fail(plugin, *self._failing[plugin])
            self._failing.pop(plugin, None)
