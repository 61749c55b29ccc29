"""A project's plugins: starting them, stopping them and surviving them."""

from __future__ import annotations

import importlib
import linecache
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from footlight.assets import Project
from footlight.errors import FootlightError
from footlight.log import Entry, Log
from footlight.plugins.discovery import PACKAGE, ProjectModules, find_plugins, withdraw_modules
from footlight.plugins.plugin import Plugin, State

if TYPE_CHECKING:
    from footlight.profiling.findings import Evidence, Finding, Rule

T = TypeVar("T")

TABLE = "plugins"


@dataclass
class PluginSettings:
    """The [plugins] table."""

    off: list[str] = field(default_factory=list)


def load_plugins(project: Project, log: Log | None = None, *, trusted: bool = True) -> Plugins:
    """A project's plugins, started on the first call. Failures go to `log`, or else to stderr.

    Unless it is `trusted`, only the installed ones start.
    """
    if project.plugins is not None:
        return project.plugins
    if log is None:
        log = Log(project.root)
        log.listeners.append(partial(print, file=sys.stderr))
    plugins = Plugins(project, log)
    plugins.trusted = trusted
    plugins.sync()
    return plugins


def is_withdrawn(scope: dict[str, Any], project: Project) -> bool:
    """Whether these globals are of a plugin that is not on in a project, or was reloaded since."""
    name = scope.get("__name__", "")
    plugins = project.plugins.found.values() if project.plugins else ()
    owner = next((plugin for plugin in plugins if plugin.owns_module(name)), None)
    if owner is None and not name.startswith(f"{PACKAGE}."):
        return False
    current = getattr(sys.modules.get(name), "__dict__", None) is scope
    return not (current and (owner.state == "on" if owner else ProjectModules.serves(project.root)))


class Plugins:
    """Iterating gives those that are on. What they add belongs to this project alone."""

    def __init__(self, project: Project, log: Log) -> None:
        project.plugins = self
        self.project, self.log = project, log
        #: Every plugin that was found, by name.
        self.found: dict[str, Plugin] = {}
        #: The component classes of those that are on, by name.
        self.classes: dict[str, type] = {}
        #: Whether the plugins in the project's folder may run.
        self.trusted = True
        self._modules: ProjectModules | None = None

    def __iter__(self) -> Iterator[Plugin]:
        return iter([plugin for plugin in self.found.values() if plugin.state == "on"])

    @property
    def rules(self) -> list[Rule]:
        """Their rules for `find_faults`."""
        return [partial(self._apply, plugin, rule) for plugin in self for rule in plugin.rules]

    def why_missing(self) -> str:
        """A sentence to follow "the script is missing", if a plugin that is not on may have it."""
        idle = [plugin.name for plugin in self.found.values() if plugin.state != "on"]
        return f" It may be from a plugin that is not on: {', '.join(idle)}." if idle else ""

    def activate(self) -> None:
        """Let `import footlight_plugins` mean this project's."""
        if self._modules:
            self._modules.activate()

    def sync(self) -> None:
        """Start and stop plugins to match the plugins/ folder and the project's settings."""
        off = self.project.table(TABLE, PluginSettings).off
        listed = find_plugins(self.project.root)
        if self.project.root and not self._modules and any(p.in_project for p in listed.values()):
            self._modules = ProjectModules(self.project.root, self._plugin_of)
        self.activate()
        for name, known in self.found.items():
            if name in listed and _origin(listed[name]) == _origin(known):
                listed[name] = known
            else:
                self._stop(known, "off")
        self.found = listed
        starting = []
        for plugin in listed.values():
            if plugin.name in off:
                self._stop(plugin, "off")
            elif plugin.in_project and not self.trusted:
                self._stop(plugin, "waiting")
            elif plugin.state in ("off", "waiting"):
                starting.append(plugin)
        self._start_all(starting)

    def switch(self, name: str, on: bool) -> None:
        """Turn a plugin on or off in this project, and say so in footlight.toml."""
        self.named(name)
        before = self.project.table(TABLE, PluginSettings)
        off = [each for each in before.off if each != name]
        self.project.set_table(TABLE, PluginSettings(off if on else [*off, name]))
        try:
            self.project.save()
        except FootlightError:
            self.project.set_table(TABLE, before)
            raise
        self.sync()

    def reload(self, *names: str) -> None:
        """Take back all that some plugins added, and start them again from their files."""
        self.activate()
        plugins = [p for p in map(self.named, names) if p.state in ("on", "failed")]
        for plugin in plugins:
            self._stop(plugin, "off")
            withdraw_modules(plugin.module_name)
        if any(plugin.in_project for plugin in plugins):
            for helper in [name for name in sys.modules if name.startswith(f"{PACKAGE}._")]:
                withdraw_modules(helper)
        linecache.checkcache()
        self._start_all(plugins)

    def named(self, name: str) -> Plugin:
        """The plugin of a name, on or not."""
        if name not in self.found:
            known = ", ".join(self.found) or "none"
            raise FootlightError(f"There is no plugin {name!r}. This project has: {known}.")
        return self.found[name]

    def fail(self, plugin: Plugin, error: BaseException, during: str) -> None:
        """Report a plugin's error, and take back all that it added."""
        if plugin.state == "on":
            self._fail(plugin, error, during)
            self._publish()

    def close(self) -> None:
        """Stop every plugin."""
        self.activate()
        for plugin in self.found.values():
            self._stop(plugin, "off")
        if self._modules:
            self._modules.deactivate()
        self.project.plugins = None

    def _start_all(self, plugins: list[Plugin]) -> None:
        if any(plugin.in_project for plugin in plugins):
            importlib.invalidate_caches()
        for plugin in plugins:
            plugin.state = "on"  # All at once, since one may import another.
        for plugin in plugins:
            try:
                self._start(plugin)
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                self._fail(plugin, error, "loading")
        self._publish()

    def _start(self, plugin: Plugin) -> None:
        plugin.path = plugin.path or _location(plugin.module_name)
        if plugin.in_project and plugin.path and plugin.path.is_dir():
            start = plugin.path / "__init__.py"
            if not start.is_file():
                raise FootlightError(f"A plugin's folder needs an {start.name}.")
        module = importlib.import_module(plugin.module_name)
        plugin.description = (module.__doc__ or "").strip().partition("\n")[0]
        self._register(plugin, module)

    def _register(self, plugin: Plugin, module: ModuleType) -> None:
        if not {"register", "register_editor"} & vars(module).keys():
            raise FootlightError(
                "It defines neither register(plugin) nor register_editor(registry). "
                "If it is only a helper of other plugins, begin its name with _."
            )
        if hasattr(module, "register"):
            module.register(plugin)
        for other in self:
            if other is not plugin and (both := _names(plugin) & _names(other)):
                raise FootlightError(f"The plugin {other.name} adds {min(both)} already.")

    def _stop(self, plugin: Plugin, state: State) -> None:
        plugin.clear()
        plugin.state, plugin.error, plugin.report = state, None, None
        if plugin.in_project:
            withdraw_modules(plugin.module_name)

    def _fail(self, plugin: Plugin, error: BaseException, during: str) -> None:
        entry = plugin.blame(error, self.log)
        self.activate()
        self._stop(plugin, "failed")
        place = self.log.shown(entry.path), entry.line, entry.details
        plugin.error = Entry("error", entry.text, *place)
        text = f"The plugin {plugin.name} failed while {during}, and is left out. {entry.text}"
        plugin.report = Entry("error", text, *place)
        self.log.add(plugin.report)

    def _publish(self) -> None:
        self.classes = {name: cls for plugin in self for name, cls in plugin.classes.items()}
        self.project.assets.use_importers([each for plugin in self for each in plugin.importers])

    def _plugin_of(self, module_name: str) -> Plugin | None:
        return next((p for p in self.found.values() if p.module_name == module_name), None)

    def _apply(self, plugin: Plugin, rule: Rule, evidence: Evidence) -> list[Finding]:
        from footlight.profiling.findings import Finding

        def checked() -> list[Finding]:
            findings = list(rule(evidence) or ())
            if not all(isinstance(each, Finding) for each in findings):
                raise FootlightError(f"A rule gives Finding objects, not {findings!r:.80}.")
            return [
                replace(
                    each,
                    frame=int(each.frame) if each.frame in evidence.frames else evidence.frames[-1],
                    weight=float(each.weight),
                )
                for each in findings
            ]

        return self.attempt(plugin, "looking for findings", checked) or []

    def attempt(self, plugin: Plugin, during: str, work: Callable[[], T]) -> T | None:
        """What `work` returns. If it raises, the plugin fails and this gives None."""
        try:
            return work()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.fail(plugin, error, during)
            return None


def _origin(plugin: Plugin) -> tuple[str, Path | None]:
    return plugin.module_name, plugin.path if plugin.in_project else None


def _location(module_name: str) -> Path | None:
    spec = find_spec(module_name)
    if spec is None or spec.origin is None:
        return None
    return Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)


def _names(plugin: Plugin) -> set[str]:
    components = {f"the component {name}" for name in plugin.classes}
    return components | {
        f"the command {command.name}" for command in plugin.commands if not command.when
    }
