"""Follows a running game's scripts on disk."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable
from functools import lru_cache

from footlight.assets import Changes
from footlight.errors import FootlightError
from footlight.files import read_text
from footlight.hot_reload import statements
from footlight.hot_reload.closures import update_closures
from footlight.hot_reload.coroutines import StaleCoroutines
from footlight.hot_reload.instances import follow_classes, revive_missing_scripts
from footlight.hot_reload.module_update import Changed, ModuleUpdate
from footlight.hot_reload.patching import Patcher
from footlight.hot_reload.registries import Registries
from footlight.scripting import ScriptLibrary
from footlight.world import World


class ScriptReloader:
    """Applies each saved script to one world. A script that fails leaves its old code running."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._library = world.service(ScriptLibrary)
        world.follow_assets(self._follow)

    def reload(self, saved: Collection[str] | None = None) -> None:
        """Apply whatever differs between the scripts on disk and those that are running.

        `saved` has the paths that changed, if no script came, went or moved.
        """
        library, log = self._library, self._world.log
        self._world.activate()
        if saved is None:
            library.discover()
        # One that failed may have lacked what another has gained now.
        paths = library.module_names if saved is None else [*saved, *library.errors]
        texts = self._edited_texts(paths)
        changed: Changed = set()
        patchers: dict[str, Patcher] = {}
        done = []
        for name in self._with_importers(texts):
            if name in texts or changed:
                patcher = self._update(name, texts.get(name, library.sources[name]), changed)
                if patcher is not None:
                    patchers[name] = patcher
                    done += [name] if name in texts else []
        done += self._import_new_scripts(changed, patchers)
        if not done:
            return
        library.index_classes(patchers)
        log.info(f"Reloaded {', '.join(library.shown(library.files[name]) for name in done)}.")
        every = patchers.values()
        self._world.service(StaleCoroutines).note([code for p in every for code in p.outdated])
        follow_classes(self._world, [cls for patcher in every for cls in patcher.classes])
        revive_missing_scripts(self._world)

    def _follow(self, changes: Changes) -> None:
        if scripts := {path for path in changes.paths if path.lower().endswith(".py")}:
            known = self._library.module_names
            only_saved = all(path in changes.changed and path in known for path in scripts)
            try:
                self.reload(scripts if only_saved else None)
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # Such as `sys.exit` in an `on_reload`.
                self._world.log.exception(error)

    def _edited_texts(self, paths: Iterable[str]) -> dict[str, str]:
        """The new text of each running module among these, in the order they were imported."""
        library, texts = self._library, {}
        names = set(map(library.module_names.get, paths))
        for name, running in library.sources.items():
            if name in names and (file := library.files[name]):
                try:
                    text = read_text(file, library.shown(file))
                except FootlightError as error:
                    library.note_failure(file, error)
                    continue
                if text == running:
                    library.errors.pop(library.shown(file), None)
                elif text.strip():  # An empty file is one that is being written.
                    texts[name] = text
        return texts

    def _with_importers(self, texts: dict[str, str]) -> list[str]:
        """The edited modules and all that import them, each after those that it imports."""
        sources = self._library.sources
        affected = list(texts)
        for name in affected:
            last = name.rpartition(".")[2]
            affected += [
                other
                for other, text in sources.items()
                if (last in text or other.startswith(f"{name}."))
                and other not in affected
                and self._library.files.get(other)
                and name in self._imports(other, text)
            ]
        ordered: dict[str, None] = {}

        def visit(name: str, path: tuple[str, ...]) -> None:
            if name not in ordered and name not in path:
                for imported in self._imports(name, texts.get(name, sources[name])):
                    if imported in affected:
                        visit(imported, (*path, name))
                ordered[name] = None

        for name in affected:
            visit(name, ())
        return list(ordered)

    def _imports(self, name: str, text: str) -> list[str]:
        return _imports_of(text, self._library.modules[name].__package__ or "")

    def _update(self, name: str, text: str, changed: Changed) -> Patcher | None:
        library, file = self._library, self._library.files[name]
        assert file is not None
        try:
            code = library.compile(text, file)
            module, running = library.modules[name], library.sources[name]
            update = ModuleUpdate(module, running, text, changed, self._moved_class)
            registries = Registries(library.modules.values())
            with library.importing(file):
                update.run()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            library.note_failure(file, error)
            return None
        registries.settle(update.patcher.twins)
        if text != running:
            update_closures(vars(module), library.compile(running, file), code, update.patcher)
        self._warn(update.patcher, name)
        library.sources[name] = text
        library.errors.pop(library.shown(file), None)
        return update.patcher

    def _import_new_scripts(self, changed: Changed, patchers: dict[str, Patcher]) -> list[str]:
        """Import the files that are new, or failed before. Their classes may be old ones, moved."""
        library, done = self._library, []

        def run(name: str, text: str) -> None:
            update = ModuleUpdate(sys.modules[name], "", text, changed, self._moved_class)
            update.run()
            self._warn(update.patcher, name)
            patchers[name] = update.patcher
            done.append(name)

        library.import_missing(run)
        return done

    def _warn(self, patcher: Patcher, name: str) -> None:
        for text, line in patcher.warnings.items():
            self._world.log.warning(text, self._library.shown(self._library.files[name]), line)

    def _moved_class(self, new: type) -> type | None:
        library = self._library
        for name in (new.__name__, *getattr(new, "_fl_former_names", ())):
            old = library.classes.get(name)
            if old is not None and type(old) is type(new) and not self._still_defined(old):
                return old
        return None

    def _still_defined(self, cls: type) -> bool:
        file = self._library.files.get(cls.__module__)
        try:
            tree = statements.parse(read_text(file) if file else "")
        except (FootlightError, SyntaxError, ValueError):
            return True
        return cls.__qualname__ in statements.class_bodies(tree)


@lru_cache(maxsize=1024)  # Each reload asks this of every script.
def _imports_of(text: str, package: str) -> list[str]:
    try:
        return list(statements.imported_modules(statements.parse(text), package))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
