"""One plugin: where it is, how it is doing and what it adds."""

from __future__ import annotations

import inspect
import os
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from footlight import fields
from footlight.assets import Asset, Baked, Importer, Source
from footlight.errors import FootlightError
from footlight.log import Entry, Log
from footlight.scripting.script_type import ScriptType

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from footlight.profiling.findings import Rule
    from footlight.ui.analysis.readers import Reader

#: "waiting" is a project's plugin that may not run until its scripts may.
State = Literal["on", "off", "failed", "waiting"]


class lazy:
    """Stands for the function or class at "package.module:name", and imports it when called."""

    def __init__(self, target: str) -> None:
        module, _, self.__name__ = target.partition(":")
        if not (module and self.__name__):
            raise FootlightError(f'lazy needs a name such as "package.module:run", not {target!r}.')
        self._target = target

    def __call__(self, *args: Any, **options: Any) -> Any:
        return resolve_name(self._target)(*args, **options)

    @property
    def __signature__(self) -> inspect.Signature:
        return inspect.signature(resolve_name(self._target))


class Command(NamedTuple):
    """A subcommand of `footlight`. `run` returns the exit status."""

    name: str
    summary: str
    run: Callable[[Namespace], int | None]
    add_arguments: Callable[[ArgumentParser], object] | None = None
    when: Callable[[Path], bool] | None = None


class FileReader(NamedTuple):
    """A way for `footlight analyze` to read some files."""

    endings: tuple[str, ...]
    read: Reader
    when: Callable[[Path], bool] | None

    def fits(self, file: Path) -> bool:
        return file.suffix.lower() in self.endings and (self.when is None or self.when(file))


@dataclass(eq=False)
class Plugin:
    """What `register` is given. Nothing that it adds is used until it has returned."""

    name: str
    module_name: str
    #: Its file or folder. An installed plugin's is known once it has been looked for.
    path: Path | None = None
    in_project: bool = False
    state: State = "off"
    description: str = ""
    error: Entry | None = None
    #: The message that told of that error.
    report: Entry | None = None
    classes: dict[str, type] = field(default_factory=dict)
    importers: list[Importer] = field(default_factory=list)
    readers: list[FileReader] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)

    def add_component(self, cls: type) -> None:
        """Offer a Behaviour or a DataAsset as if it were one of the project's scripts."""
        if not isinstance(cls, ScriptType):
            reason = f"A component is a subclass of fl.Behaviour or fl.DataAsset, not {cls!r:.80}."
            raise FootlightError(reason)
        fields.schema(cls)  # A field that cannot be saved is this plugin's failure.
        self.classes[cls.__name__] = cls

    def add_importer(
        self,
        endings: str | Iterable[str],
        kind: type[Asset],
        read: Callable[[Source], Asset],
        accepts: Callable[[Source], bool] | None = None,
        bake: Callable[[Source], Baked | None] | None = None,
        needs: Callable[[Path], list[Path]] | None = None,
    ) -> None:
        """Make assets of the files with some endings: all of them, or those that it `accepts`."""
        if not (isinstance(kind, type) and issubclass(kind, Asset)):
            raise FootlightError(f"An importer makes a subclass of fl.Asset, not {kind!r:.80}.")
        self.importers.append(
            Importer(
                _endings(endings),
                kind,
                partial(self._import, _function(read), kind),
                accepts and partial(self._accepts, _function(accepts)),
                bake and partial(self._import, _function(bake), Baked | None),
                needs and partial(self._needs, _function(needs)),
            )
        )

    def add_reader(
        self,
        endings: str | Iterable[str],
        read: Reader,
        *,
        when: Callable[[Path], bool] | None = None,
    ) -> None:
        """Let `footlight analyze` read files with some endings: all, or those that pass `when`."""
        self.readers.append(FileReader(_endings(endings), _function(read), when))

    def add_command(
        self,
        name: str,
        summary: str,
        run: Callable[[Namespace], int | None],
        add_arguments: Callable[[ArgumentParser], object] | None = None,
        *,
        when: Callable[[Path], bool] | None = None,
    ) -> None:
        """Add `footlight NAME`. Plugins share a name by `when`, a test of the first argument."""
        self.commands.append(Command(name, summary, _function(run), add_arguments, when))

    def add_finding(self, rule: Rule) -> None:
        """Have the profiler ask `rule(evidence)` for findings."""
        self.rules.append(_function(rule))

    def owns(self, filename: str) -> bool:
        """Whether a source file is part of the plugin."""
        return self.path is not None and f"{filename}{os.sep}".startswith(f"{self.path}{os.sep}")

    def owns_module(self, name: str) -> bool:
        """Whether a module's name is the plugin's, or below it."""
        return f"{name}.".startswith(f"{self.module_name}.")

    def blame(self, error: BaseException, log: Log) -> Entry:
        """An error, at the plugin's line that led to it."""
        entry = log.describe(error)
        placed = isinstance(error, FootlightError) and error.path
        if not (placed or isinstance(error, SyntaxError)):
            file, line = str(self.path or self.module_name), None
            for frame, number in traceback.walk_tb(error.__traceback__):
                if self.owns(frame.f_code.co_filename):
                    file, line = frame.f_code.co_filename, number
            entry = Entry(entry.level, entry.text, log.shown(file), line, entry.details)
        return entry

    @contextmanager
    def blamed(
        self,
        about: str | Path | None = None,
        root: Path | None = None,
        passing: type[BaseException] = FootlightError,
    ) -> Iterator[None]:
        """Turn the block's crash into a FootlightError `about` a file, with the plugin's line."""
        try:
            yield
        except (FootlightError, KeyboardInterrupt, BrokenPipeError, passing):
            raise
        except BaseException as error:
            reason = f"The plugin {self.name} failed: {self.blame(error, Log(root))}"
            raise FootlightError(reason, about) from error

    def clear(self) -> None:
        """Forget all that it added."""
        self.classes, self.importers, self.readers, self.commands, self.rules = {}, [], [], [], []

    def _import(self, function: Callable[[Source], Any], expected: Any, source: Source) -> Any:
        with self.blamed(source.path, source.database.root):
            result = function(source)
        if not isinstance(result, expected):
            wanted = getattr(expected, "__name__", "Baked")
            reason = f"The plugin {self.name} gave {result!r:.80} for this file, not a {wanted}."
            raise FootlightError(reason, source.path)
        return result

    def _needs(self, needs: Callable[[Path], list[Path]], file: Path) -> list[Path]:
        with self.blamed(file):
            return list(needs(file))

    def _accepts(self, accepts: Callable[[Source], bool], source: Source) -> bool:
        """A crash here must not keep other importers from the file."""
        try:
            return self._import(accepts, object, source)
        except FootlightError as error:
            source.database.report(error)
            return False


def _endings(endings: str | Iterable[str]) -> tuple[str, ...]:
    listed = (endings,) if isinstance(endings, str) else tuple(endings)
    for ending in listed:
        if not (isinstance(ending, str) and len(ending) > 1 and ending.rfind(".") == 0):
            raise FootlightError(f'An ending has one dot, in front, as ".csv" has. Not {ending!r}.')
    return tuple(ending.lower() for ending in listed)


def _function(given: Any) -> Any:
    if not callable(given):
        raise FootlightError(f'Expected a function or lazy("module:name"), not {given!r:.80}.')
    return given
