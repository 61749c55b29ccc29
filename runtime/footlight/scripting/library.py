"""Imports a project's scripts for one world, and finds their classes by name."""

from __future__ import annotations
import __future__

import dataclasses
import importlib
import os
import sys
import traceback
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from footlight import fields
from footlight.assets.paths import is_ignored
from footlight.errors import FootlightError
from footlight.files import read_text, refuse_conflict_marks
from footlight.log import Entry
from footlight.places import PROJECT_CLASSES
from footlight.scripting.advice import review, review_defaults
from footlight.scripting.script_type import ScriptType
from footlight.world import Component, World, built_in_types, running_world

#: The package for scripts whose own name belongs to Python or to a loaded library.
_SHADOWED = "footlight_scripts"

#: Runs a new module, given its name and its text.
Runner = Callable[[str, str], None]

#: Each is told a script's file before it is imported, and None when no import is running any more.
import_listeners: list[Callable[[Path | None], None]] = []


class ScriptLibrary:
    """One world's copy of the project's modules. They are in `sys.modules` while it is current."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.modules: dict[str, ModuleType] = {}
        #: The file of each module. A folder with no `__init__.py` has None.
        self.files: dict[str, Path | None] = {}
        #: The module of each script, by its path in the project.
        self.module_names: dict[str, str] = {}
        #: Script classes by name, without those whose name is used twice.
        self.classes: dict[str, type] = {}
        #: The text that each loaded module was made from.
        self.sources: dict[str, str] = {}
        #: Why each script that failed did so, by its path in the project.
        self.errors: dict[str, Entry] = {}
        #: Rises each time scripts have been loaded or reloaded.
        self.revision = 0
        self._run: Runner | None = None
        self._former: dict[str, type] = {}
        self._annotation_scope: dict[str, type] = {}
        self._packages: set[str] = set()
        self._hung: dict[Path | None, BaseException] = {}
        self._importing: list[Path | None] = [None]
        if running_world() is world:
            self.enter()

    def load(self) -> None:
        """Import every script afresh. One that fails is logged, and the others still load."""
        self._world.activate()
        self.close()
        self.discover()
        self.import_missing()
        self.index_classes()

    def import_missing(self, run: Runner | None = None) -> None:
        """Import the scripts that are not loaded. `run` runs each in place of `exec`."""
        self._run = run
        try:
            for name, file in self.files.items():
                try:
                    if name not in self.modules:
                        importlib.import_module(name)
                except KeyboardInterrupt:
                    raise
                except BaseException as error:
                    self.note_failure(file, error)
                    if not isinstance(error, Exception):
                        for frame, _ in traceback.walk_tb(error.__traceback__):
                            if frame.f_code.co_name == "<module>":
                                self._hung[Path(frame.f_code.co_filename)] = error
        finally:
            self._run, self._hung = None, {}

    def note_failure(self, file: Path | None, error: BaseException) -> None:
        """Log why a script did not load, unless that very fault is known already."""
        entry = self._world.log.describe(error)
        known = any(str(each) == str(entry) for each in self.errors.values())
        self.errors[self.shown(file)] = entry
        if not known:
            self._world.log.add(entry)

    def find(self, name: str) -> type[Any] | None:
        """The built-in, script or plugin's class that files call `name`, now or formerly."""
        found = built_in_types.get(name) or self.classes.get(name) or self._former.get(name)
        if found is None and (added := self._plugin_classes):
            renamed = (c for c in added.values() if name in getattr(c, "_fl_former_names", ()))
            return added.get(name) or next(renamed, None)
        return found

    @property
    def offered(self) -> dict[str, type]:
        """The classes of plugins and of scripts. A script hides a plugin's class of its name."""
        return self._plugin_classes | self.classes

    @property
    def _plugin_classes(self) -> dict[str, type]:
        plugins = self._world.project.plugins
        return plugins.classes if plugins else {}

    def components(self) -> dict[str, type[Component]]:
        """Every class that can be added to an object, by the name that files use."""
        return {
            name: cls
            for name, cls in (built_in_types | self.offered).items()
            if issubclass(cls, Component)
            and name != "fl.Transform"
            and not getattr(cls, "__abstractmethods__", None)
        }

    def path_of(self, cls: type) -> str | None:
        """Where in the project a script class is defined."""
        file = self.files.get(cls.__module__)
        if file is None and self._plugin_classes.get(cls.__name__) is cls:
            file = getattr(sys.modules.get(cls.__module__), "__file__", None)
        return self.shown(file) if file else None

    def index_classes(self, reloaded: Container[str] | None = None) -> None:
        """Look through the loaded modules for script classes, and log their mistakes.

        After a reload, only the classes that have code in the `reloaded` modules are checked.
        """
        self.revision += 1
        found: dict[str, list[type]] = {}
        for module in self.modules.values():
            for cls in dict.fromkeys(_classes_defined_in(module)):
                self._annotation_scope[cls.__name__] = cls
                if isinstance(cls, ScriptType):
                    found.setdefault(cls.__name__, []).append(cls)
        for cls in self._annotation_scope.values():
            if isinstance(cls, ScriptType) or dataclasses.is_dataclass(cls):
                fields.schema(cls)  # Now, while its annotations mean this world's modules.
        self.classes = {name: alike[0] for name, alike in found.items() if len(alike) == 1}
        self._former = {
            former: cls
            for cls in self.classes.values()
            for former in getattr(cls, "_fl_former_names", ())
            if former not in found
        }
        scripts = [cls for cls in self.classes.values() if issubclass(cls, Component)]
        if reloaded is not None:
            scripts = [cls for cls in scripts if _has_code_in(cls, reloaded)]
        review(scripts, self._world.log, self.sources.values())
        for cls in scripts:
            text = self.sources.get(cls.__module__, "")
            review_defaults(cls, text, self.path_of(cls), self._world.log)
        for name, alike in found.items():
            if len(alike) > 1:
                paths = [str(self.path_of(cls)) for cls in alike]
                text = f"{name} is defined in both {' and '.join(paths)}. Rename one of them."
                self._world.log.error(text, paths[-1])

    # The world's hooks

    def enter(self) -> None:
        sys.modules.update(self.modules)
        sys.meta_path.insert(0, self)
        if plugins := self._world.project.plugins:
            plugins.activate()

    def leave(self) -> None:
        self._withdraw_modules()
        sys.meta_path.remove(self)

    def close(self) -> None:
        self._withdraw_modules()
        self.modules, self.classes, self._former, self._annotation_scope = {}, {}, {}, {}
        self.sources, self.errors, self.files, self.module_names = {}, {}, {}, {}

    def _withdraw_modules(self) -> None:
        for name, module in self.modules.items():
            if sys.modules.get(name) is module:
                del sys.modules[name]

    # Python's finder and loader protocols

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.files:
            return None
        file, loader = self.files[name], self
        spec = ModuleSpec(name, loader, is_package=name in self._packages)  # type: ignore[arg-type]
        spec.origin, spec.has_location = str(file) if file else None, file is not None
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file = self.files[module.__name__]
        vars(module)[PROJECT_CLASSES] = self._annotation_scope
        if file in self._hung:
            raise self._hung[file]  # Or each script that imports it would hang in its turn.
        if file is not None:
            text = read_text(file, self.shown(file))
            code = self.compile(text, file)
            with self.importing(file):
                if self._run:
                    self._run(module.__name__, text)
                else:
                    exec(code, vars(module))
            self.sources[module.__name__] = text
            self.errors.pop(self.shown(file), None)
        self.modules[module.__name__] = module

    @contextmanager
    def importing(self, file: Path) -> Iterator[None]:
        """Tell `import_listeners` that this script's top-level code is running."""
        self._importing.append(file)
        self._announce()
        try:
            yield
        finally:
            self._importing.pop()
            self._announce()

    def compile(self, text: str, file: Path) -> CodeType:
        """The code of a script."""
        return compile_script(text, str(file), self.shown(file))

    def _announce(self) -> None:
        for listener in import_listeners:
            listener(self._importing[-1])

    def discover(self) -> None:
        """List the scripts that are on disk now."""
        known = set(self.files.values())
        self.files, self.module_names, self._packages = {}, {}, set()
        root = self._world.project.root
        for file in _scripts_below(root / "assets") if root else ():
            assert root
            relative = file.relative_to(root / "assets").with_suffix("")
            parts = [part.replace(".", "_") for part in relative.parts]
            is_package = len(parts) > 1 and parts[-1] == "__init__"
            taken = parts[0] in sys.modules and parts[0] not in self.modules
            if taken or parts[0] in sys.stdlib_module_names:
                if file not in known:
                    self._world.log.warning(
                        f"Python has a module called {parts[0]} already, so other scripts cannot "
                        "import this one by that name. Rename it if they need to.",
                        str(file),
                    )
                parts.insert(0, _SHADOWED)
            for depth in range(1, len(parts)):
                self._packages.add(package := ".".join(parts[:depth]))
                self.files.setdefault(package, None)
            name = ".".join(parts[:-1] if is_package else parts)
            self.files[name], self.module_names[self.shown(file)] = file, name

    def shown(self, file: Path | None) -> str:
        """A script's path in the project."""
        return self._world.log.shown(str(file)) or ""


def compile_script(text: str, file: str, shown: str) -> CodeType:
    """The code of a project's Python file. Errors call the file `shown`."""
    try:
        return _compile(text, file)
    except (SyntaxError, ValueError) as error:
        refuse_conflict_marks(text, shown)
        if getattr(error, "filename", None):
            raise
        raise FootlightError(f"This is not Python text: {error}.", shown) from None


# No .pyc is written: one goes stale when a file is saved twice within a second.
@lru_cache(maxsize=2048)
def _compile(text: str, file: str) -> CodeType:
    return compile(text, file, "exec", __future__.annotations.compiler_flag, dont_inherit=True)


def _scripts_below(folder: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_ignored(name)]
        found += [Path(parent, n) for n in names if n[-3:].lower() == ".py" and not is_ignored(n)]
    return sorted(found)


def _has_code_in(cls: type, modules: Container[str]) -> bool:
    return any(base.__module__ in modules for base in cls.__mro__)


def _classes_defined_in(module: ModuleType) -> list[type]:
    values = vars(module).values()
    return [v for v in values if isinstance(v, type) and v.__module__ == module.__name__]
