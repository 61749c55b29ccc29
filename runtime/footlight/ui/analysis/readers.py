"""From a file to a world whose canvases can be analyzed. Readers register by file ending."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from footlight.assets import Project
from footlight.assets.project import PROJECT_FILE
from footlight.errors import FootlightError
from footlight.files import read_text
from footlight.scenes import Builder, expand_scene, parse_scene
from footlight.ui.canvas import Canvas
from footlight.ui.graphic import Graphic
from footlight.world import GameObject, World


class Subject(NamedTuple):
    """What a reader made of a file, and what it had to assume or could not read."""

    world: World
    notes: list[str]


#: Opens a file for the length of a `with` block, or raises FootlightError.
Reader = Callable[[Path], AbstractContextManager[Subject]]


@contextmanager
def _read_objects(file: Path) -> Iterator[Subject]:
    """No script is run, and no file is changed."""
    data = parse_scene(read_text(file, str(file)), str(file))
    root = next((up for up in file.resolve().parents if (up / PROJECT_FILE).is_file()), None)
    project, notes = Project.open(root) if root else Project(), []
    project.assets.read_only = True
    if root is None:
        notes.append("The file is in no project, so its sprites, fonts and prefabs are missing.")
    with closing(project.assets), closing(World(project, playing=False)) as world:
        world.log.listeners.append(lambda entry: notes.append(str(entry)))
        project.assets.problem_listeners.append(world.log.exception)
        world.activate()
        Builder(world, data).build(expand_scene(world, data).records)
        if file.suffix.lower() == ".prefab" and _put_on_a_canvas(world, file.stem):
            notes.append("The prefab has no Canvas, so it is shown on one of the window's size.")
        yield Subject(world, notes)


def _put_on_a_canvas(world: World, name: str) -> bool:
    """Give UI that has no canvas at all a screen canvas. Says whether there was any."""
    tops = [top for top in world.roots() if top.get_component_in_children(Graphic)]
    if not tops or any(top.get_component_in_children(Canvas, True) for top in tops):
        return False
    canvas = GameObject(name).add_component(Canvas)
    for top in tops:
        top.set_parent(canvas.game_object, world_position_stays=False)
    return True


_readers: dict[str, list[tuple[Reader, Callable[[Path], bool] | None]]] = {
    ending: [(_read_objects, None)] for ending in (".scene", ".prefab")
}


def register_reader(
    endings: Iterable[str], reader: Reader, *, when: Callable[[Path], bool] | None = None
) -> None:
    """Read files of some endings with `reader`: all, or those that pass `when(file)`.

    The last one registered that fits is used, so another engine's .prefab can be told from ours.
    """
    for ending in endings:
        _readers.setdefault(ending.lower(), []).insert(0, (reader, when))


def read_subject(file: Path) -> AbstractContextManager[Subject]:
    """Open a file with the reader for its ending."""
    for reader, when in _readers.get(file.suffix.lower(), ()):
        if when is None or when(file):
            return reader(file)
    raise FootlightError(f"Only these files can be analyzed: {', '.join(_readers)}.", file)
