"""Finding plugins, and importing those in a project's plugins/ folder."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar

from footlight.files import read_text
from footlight.plugins.plugin import Plugin
from footlight.scripting.library import compile_script

FOLDER = "plugins"
#: A project's plugins are imported as its modules.
PACKAGE = "footlight_plugins"
_GROUP = "footlight.plugins"

_installed: dict[str, str] | None = None


def use_installed(modules: Mapping[str, str] | None) -> None:
    """Take these modules, by plugin name, for the installed plugins. None looks again."""
    global _installed
    _installed = None if modules is None else dict(modules)


def find_plugins(root: Path | None) -> dict[str, Plugin]:
    """The installed plugins and then a project's, by name. None of them is imported."""
    global _installed
    if _installed is None:
        from importlib.metadata import entry_points

        _installed = dict(sorted((each.name, each.module) for each in entry_points(group=_GROUP)))
    found = {name: Plugin(name, module) for name, module in _installed.items()}
    for path in _listed(root / FOLDER) if root else ():
        name = path.name if path.is_dir() else path.stem
        found.pop(name, None)
        found[name] = Plugin(name, f"{PACKAGE}.{name.replace('.', '_')}", path, in_project=True)
    return found


def _listed(folder: Path) -> list[Path]:
    with suppress(OSError):
        paths = (path for path in sorted(folder.iterdir()) if not path.name.startswith(("_", ".")))
        return [p for p in paths if (any(p.glob("*.py")) if p.is_dir() else _is_python(p))]
    return []


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def withdraw_modules(package: str) -> dict[str, ModuleType]:
    """Take a module and all below it out of `sys.modules`."""
    names = [name for name in list(sys.modules) if f"{name}.".startswith(f"{package}.")]
    parent, _, last = package.rpartition(".")
    if parent in sys.modules:
        vars(sys.modules[parent]).pop(last, None)
    return {name: sys.modules.pop(name) for name in names}


class ProjectModules:
    """The finder of one project's plugins. Those of the project last used are in `sys.modules`."""

    _active: ClassVar[ProjectModules | None] = None

    def __init__(self, root: Path, plugin_of: Callable[[str], Plugin | None]) -> None:
        self._folder = root / FOLDER
        self._plugin_of = plugin_of
        self._waiting: dict[str, ModuleType] = {}

    @classmethod
    def serves(cls, root: Path | None) -> bool:
        """Whether the modules in `sys.modules` are this project's."""
        return cls._active is not None and cls._active._folder.parent == root

    def activate(self) -> None:
        if (before := ProjectModules._active) is not self:
            if before is not None:
                before.deactivate()
            ProjectModules._active = self
            sys.modules.update(self._waiting)
            sys.meta_path.insert(0, self)

    def deactivate(self) -> None:
        if ProjectModules._active is self:
            ProjectModules._active = None
            self._waiting = withdraw_modules(PACKAGE)
            sys.meta_path.remove(self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name == PACKAGE:
            package = ModuleSpec(name, None, is_package=True)
            package.submodule_search_locations = [str(self._folder)]
            return package
        if not name.startswith(f"{PACKAGE}."):
            return None
        if (plugin := self._plugin_of(name)) and plugin.path:
            if plugin.state != "on":
                raise ImportError(f"The plugin {plugin.name} is not on. See Window > Plugins.")
            file = str(plugin.path / "__init__.py" if plugin.path.is_dir() else plugin.path)
        else:
            found = PathFinder.find_spec(name, path)
            if not (found and found.origin and _is_python(Path(found.origin))):
                return found
            file = found.origin
        below = [os.path.dirname(file)] if os.path.basename(file) == "__init__.py" else None
        loader = _FreshLoader(name, file)
        return spec_from_file_location(name, file, loader=loader, submodule_search_locations=below)


class _FreshLoader(SourceFileLoader):
    """Reads a file as scripts are read, and never from a .pyc."""

    def get_code(self, fullname: str) -> CodeType:
        return compile_script(read_text(Path(self.path)), self.path, self.path)
