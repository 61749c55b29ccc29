"""The program of a built game, and the manifest that the build leaves for it."""

from __future__ import annotations

import argparse
import os
import platform
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

import msgspec

from footlight import jobs
from footlight.assets import Project, Source
from footlight.assets.importers import importers_for
from footlight.compiler.cache import compile_file
from footlight.errors import FootlightError
from footlight.game import Game
from footlight.jobs import cache
from footlight.log import Entry
from footlight.patterns.save_store import player_save_folder
from footlight.player.command import add_options, play_project
from footlight.player.log_file import start_logging
from footlight.player.loop import play
from footlight.plugins import load_plugins, use_installed
from footlight.precompile import import_kernels

MANIFEST = "build.json"
KERNELS = "kernels"
#: In the .meta of a baked file: the ending of the files that it is now like.
BAKED_AS = "baked_as"
TRIAL_FRAMES = 30

#: What the engine imports on first use, and a trial's few frames may not come to.
_LATE_IMPORTS = ("footlight.player.window", "miniaudio", "psutil")


class Manifest(msgspec.Struct):
    """How a game was built."""

    portable: bool = True
    #: The modules of the installed plugins that it carries, by name.
    plugins: dict[str, str] = {}
    #: The endings that baked files have, each with one that they are read as.
    baked: set[tuple[str, str]] = set()


class Trial(msgspec.Struct):
    """What a game found when the build started it."""

    errors: list[Entry] = []
    #: The code that had to be compiled, because it did not come with the game.
    compiled: list[str] = []


def game_folder(program: Path) -> Path:
    """Where a program's game is. Apple wants data in a bundle's Resources."""
    in_bundle = program.parent.name == "MacOS" and program.parent.parent.name == "Contents"
    return (program.parents[1] / "Resources" if in_bundle else program.parent) / "_game"


def use_portable_code() -> None:
    """Compile for every processor of this one's family. Call it before numba is imported."""
    intel = platform.machine().lower() in ("x86_64", "amd64")
    os.environ["NUMBA_CPU_NAME"] = "x86-64-v2" if intel else "generic"
    os.environ["NUMBA_CPU_FEATURES"] = ""


def open_built(folder: Path) -> Project:
    """The project in a built game's folder, with its plugins and its baked files."""
    manifest = _manifest(folder)
    use_installed(manifest.plugins)
    project = Project.open(folder)
    project.assets.read_only = True
    own = [each for plugin in load_plugins(project) for each in plugin.importers if not each.bake]
    for ending, form in sorted(manifest.baked):
        for importer in reversed(importers_for(form)):
            accepts = partial(_is_baked, form, importer.accepts)
            own.append(replace(importer, endings=(ending,), accepts=accepts))
    project.assets.use_importers(own)
    return project


def main(program: Path, words: Sequence[str] | None = None) -> int:
    """Run a built game, and return its exit status."""
    parser = argparse.ArgumentParser(program.name)
    add_options(parser)
    parser.add_argument("--compile", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--trial", type=Path, help=argparse.SUPPRESS)
    options, folder = parser.parse_args(words), game_folder(program)
    try:
        _use_own_code(folder)
        if options.compile:
            compile_file(options.compile)
            return 0
        if options.trial:
            options.trial.write_bytes(msgspec.json.encode(_try_out(folder)))
            return 0
        _begin_log(Project.open(folder))
        _start_qt(unseen=options.headless)
        return 0 if play_project(open_built(folder), options) else 1
    except FootlightError as error:
        print(f"{program.stem}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _manifest(folder: Path) -> Manifest:
    try:
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except (OSError, msgspec.DecodeError):
        reason = "The game's files are missing or damaged. Unpack or copy its whole folder."
        raise FootlightError(reason, folder) from None


def _is_baked(form: str, accepts: object, source: Source) -> bool:
    return source.settings.get(BAKED_AS) == form and (not callable(accepts) or accepts(source))


def _use_own_code(folder: Path) -> None:
    """Whatever the build did not foresee is compiled once, and kept among the user's caches."""
    from platformdirs import user_cache_path

    if _manifest(folder).portable:
        use_portable_code()
    cache.shipped.append(folder / KERNELS)
    cache.listeners.append(_note_compiling)
    spare = user_cache_path("Footlight", appauthor=False) / "games"
    os.environ.setdefault("FOOTLIGHT_KERNEL_CACHE", str(spare))


def _note_compiling(name: str, data: bytes, compiled: bool) -> None:
    if compiled:
        print(f"Compiled {name}, which did not come with the game.", file=sys.stderr)


def _begin_log(project: Project) -> None:
    from PySide6.QtCore import qInstallMessageHandler

    start_logging(player_save_folder(project) / "logs" / "game.log")
    qInstallMessageHandler(lambda kind, place, text: print(f"Qt: {text}", file=sys.stderr))
    system = f"{platform.system()} {platform.release()} {platform.machine()}"
    print(f"{project.settings.name}, {time.strftime('%Y-%m-%d %H:%M:%S')}, {system}")


def _start_qt(unseen: bool) -> None:
    from PySide6.QtGui import QGuiApplication

    options = []
    if sys.platform == "linux" and not os.environ.get("QT_QPA_PLATFORM"):
        if unseen:
            options = ["-platform", "offscreen"]
        elif not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            raise FootlightError("There is no display to open a window on. Try --headless.")
    if QGuiApplication.instance() is None:
        QGuiApplication([Path(sys.executable).stem, *options])  # PySide keeps it alive.


def _try_out(folder: Path) -> Trial:
    """Load the native code and the baked files, and play the first frames. Nothing is saved."""
    trial = Trial()
    cache.listeners.append(lambda name, _, compiled: trial.compiled.extend([name] * compiled))
    _start_qt(unseen=True)
    for name in _LATE_IMPORTS:
        import_module(name)
    import_kernels()
    jobs.warm_up()
    project = open_built(folder)
    trial.errors += [each.error for each in load_plugins(project).found.values() if each.error]
    with Game(project) as game:
        try:
            play(game, TRIAL_FRAMES, headless=True)
        except SystemExit as leaving:
            if leaving.code:
                game.log.error(f"A script ended the game with {leaving.code!r}.")
        game.render()
        for path in project.assets.paths():
            if BAKED_AS in project.assets.index.files[path].meta:
                project.assets.load(path)
    trial.errors += dict.fromkeys(game.errors)
    return trial
