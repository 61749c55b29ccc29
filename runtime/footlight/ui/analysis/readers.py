"""From a file to a world whose canvases can be analyzed. Plugins add readers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from footlight.assets import Project
from footlight.errors import FootlightError
from footlight.files import read_text
from footlight.plugins import Plugin, load_plugins
from footlight.scenes import Builder, expand_scene, parse_scene
from footlight.ui.analysis.dialect import Dialect
from footlight.ui.component import ui_system
from footlight.ui.pipeline.stand_in import loose_top
from footlight.world import World

_OWN_ENDINGS = (".scene", ".prefab")
_ON_A_CANVAS = "The prefab has no Canvas, so it is shown on one of the screen's size."


class NoReader(FootlightError):
    """Nothing reads files with this ending."""


class Subject(NamedTuple):
    """What a reader made of a file, and what it had to assume or could not read."""

    world: World
    notes: list[str]
    dialect: Dialect = Dialect()


#: Opens a file for the length of a `with` block, or raises FootlightError.
Reader = Callable[[Path], AbstractContextManager[Subject]]


@contextmanager
def read_objects(file: Path) -> Iterator[Subject]:
    """Open one of Footlight's files as it is. No script is run, and no file is changed."""
    data = parse_scene(read_text(file, str(file)), str(file))
    root = Project.root_around(file)
    project, notes = Project.open(root) if root else Project(), []
    project.assets.read_only = True
    if root is None:
        notes.append("The file is in no project, so its sprites, fonts and prefabs are missing.")
    with closing(project.assets), closing(World(project, playing=False)) as world:
        world.log.listeners.append(lambda entry: notes.append(str(entry)))
        project.assets.problem_listeners.append(world.log.exception)
        load_plugins(project, world.log, trusted=False)
        world.activate()
        Builder(world, data).build(expand_scene(world, data).records)
        yield Subject(world, notes)


@contextmanager
def read_subject(file: Path, plugins: Iterable[Plugin] | None = None) -> Iterator[Subject]:
    """Open a file with the reader for its ending.

    Those of `plugins`, which are the installed ones unless given, come before the engine's.
    """
    endings = dict.fromkeys(_OWN_ENDINGS)
    for plugin in reversed(list(load_plugins(Project()) if plugins is None else plugins)):
        for reader in plugin.readers:
            endings |= dict.fromkeys(reader.endings)
            with ExitStack() as opened:
                with plugin.blamed(file):
                    if not reader.fits(file):
                        continue
                    subject = opened.enter_context(reader.read(file))
                    if not isinstance(subject, Subject):
                        raise TypeError(f"A reader gives a Subject, not {subject!r:.80}.")
                yield subject
                return
    if file.suffix.lower() not in _OWN_ENDINGS:
        raise NoReader(f"Only these files can be analyzed: {', '.join(endings)}.", file)
    with read_objects(file) as subject:
        if file.suffix.lower() == ".prefab" and loose_top(subject.world):
            ui_system(subject.world).show_loose("report")
            subject.notes.append(_ON_A_CANVAS)
        yield subject
