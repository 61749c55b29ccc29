"""Gathers a game's native code. It is a process of its own, as numba has one target in each.

Run as a module with the project, the game's folder and a file to note its progress in.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from footlight import jobs
from footlight.assets import Project
from footlight.compiler.cache import compile_file, folders
from footlight.compiler.group import CompiledGroup
from footlight.compiler.loop import Loop
from footlight.ecs.schedule import Schedule
from footlight.game import Game
from footlight.jobs import cache
from footlight.jobs.native_jobs import NativeJob
from footlight.log import Log
from footlight.player import play
from footlight.player.built import KERNELS, MANIFEST, TRIAL_FRAMES, Manifest, use_portable_code
from footlight.precompile import import_kernels
from footlight.scripting import Dispatcher, ScriptLibrary
from footlight.scripting.callbacks import PER_FRAME

_ENGINES_SHARE = 0.9


def gather_code(project: Project, game: Path, report: Callable[[float], Any]) -> None:
    """Compile what the caches lack, and copy all that the game may call into its folder."""
    (game / KERNELS).mkdir(exist_ok=True)
    cache.listeners.append(keep := lambda name, data, _: (game / KERNELS / name).write_bytes(data))
    try:
        import_kernels()
        if not jobs.ready():
            jobs.warm_up(lambda done, total: report(_ENGINES_SHARE * done / total))
        shipped = [
            path for path in project.assets.paths(endings=(".scene",)) if (game / path).exists()
        ]
        scenes = [None, *(path for path in shipped if path != project.settings.start_scene)]
        for done, scene in enumerate(scenes):
            report(_ENGINES_SHARE + (1 - _ENGINES_SHARE) * done / len(scenes))
            # A level may well fail when it is begun by itself. The trial judges the game.
            with suppress(Exception, SystemExit):
                if not _rehearse(project, scene):
                    return
        for file in _loops_seen_in_play(project):
            with suppress(Exception):
                compile_file(file)
    finally:
        cache.listeners.remove(keep)


def _rehearse(project: Project, scene: str | None) -> bool:
    """Play the start of a scene. Says whether the scripts have any native code."""
    with Game(project, scene, log=Log(project.root)) as game:
        library = game.world.service(ScriptLibrary)
        members = [each for module in library.modules.values() for each in vars(module).values()]
        own_jobs = [each for each in members if isinstance(each, NativeJob)]
        if not (own_jobs or any(_loops(game))):
            return False
        play(game, TRIAL_FRAMES, headless=True)
        for loop in _loops(game):  # Also those of objects that have yet to appear.
            loop.prepare()
        for job in own_jobs:
            job.compile_as_before()
    return True


def _loops(game: Game) -> Iterator[Loop]:
    world = game.world
    for cls in world.service(ScriptLibrary).components().values():
        if issubclass(getattr(cls, "__fl_group__", object), CompiledGroup):
            group = world.service(Dispatcher).group(cls)  # type: ignore[arg-type]
            assert isinstance(group, CompiledGroup)
            yield from map(group.loop, group.callbacks.keys() & PER_FRAME)
    yield from world.service(Schedule).loops()


def _loops_seen_in_play(project: Project) -> list[Path]:
    """A loop has a version for each set of types that it has met. Older ones are out of date."""
    scripts = map(project.assets.file_of, project.assets.paths(endings=(".py",)))
    edited = max(map(os.path.getmtime, scripts), default=0.0)
    return [file for file in folders(project.root)[0].glob("*.py") if file.stat().st_mtime > edited]


if __name__ == "__main__":
    root, game_folder, note = map(Path, sys.argv[1:])
    if msgspec.json.decode((game_folder / MANIFEST).read_bytes(), type=Manifest).portable:
        use_portable_code()
    opened = Project.open(root)
    opened.assets.read_only = True
    gather_code(opened, game_folder, lambda done: note.write_text(f"{done:.3f}"))
    os._exit(0)  # A script's own threads must not keep the build waiting.
