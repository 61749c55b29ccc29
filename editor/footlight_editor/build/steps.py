"""The steps of a build, in order."""

from __future__ import annotations

import hashlib
import os
import shutil
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from footlight.assets import PROJECT_FILE, Project
from footlight.assets.paths import ASSETS
from footlight.assets.scan import OUTSIDE_LINK
from footlight.errors import FootlightError
from footlight.player.built import TRIAL_FRAMES, Trial, game_folder
from footlight.plugins.discovery import FOLDER
from footlight_editor.build.content import stage_project
from footlight_editor.build.icons import write_icon
from footlight_editor.build.options import (
    TABLE,
    BuildFailed,
    BuildSettings,
    Problem,
    Progress,
    Report,
    Result,
    default_folder,
    folder_name,
    program_name,
    require_tools,
)
from footlight_editor.build.output import Output, add_to_zip, files_in, size_of
from footlight_editor.build.player import Player, seal
from footlight_editor.build.processes import PYTHON, Child, python_environment
from footlight_editor.model.project_check import check_project

#: How long a game's first frames may take, on a slow and busy computer.
PATIENCE_SECONDS = 300
_POLL_SECONDS = 0.05
#: What a trial keeps of the environment. It must not find this computer's Python by the rest.
_SYSTEM_VARIABLES = (
    "SYSTEMROOT",
    "WINDIR",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "TEMP",
    "HOME",
)


def build_game(
    project: Project, parent: Path | None = None, report: Report = id, portable: bool = True
) -> Result:
    """Make a folder and a zip in `parent`. Only a request that cannot be used raises."""
    began = time.monotonic()
    require_tools()
    project.table(TABLE, BuildSettings)
    output = Output(_checked_folder(project, parent), folder_name(project))
    build = _Build(project, output, report, portable)
    try:
        build.check()
        with output.claimed():
            program = build.run()
    except BuildFailed as error:
        return Result(error.reason, error.problems + build.warnings)
    except OSError as error:
        reason = f"{error.strerror or error}.{' Is the game still running?' * (os.name == 'nt')}"
        return Result(str(FootlightError(reason, error.filename or output.folder)))
    return Result(
        problems=build.warnings,
        program=str(program),
        folder=str(output.folder),
        folder_bytes=size_of(output.folder),
        zip=str(output.zip),
        zip_bytes=output.zip.stat().st_size,
        seconds=round(time.monotonic() - began, 1),
    )


def _checked_folder(project: Project, parent: Path | None) -> Path:
    assert project.root is not None
    folder = (parent or default_folder(project)).expanduser().resolve()
    if any(folder.is_relative_to((project.root / name).resolve()) for name in (ASSETS, FOLDER)):
        reason = (
            f"A build cannot go into the project's {ASSETS} or {FOLDER}. Choose another folder."
        )
        raise FootlightError(reason, folder)
    if folder.exists() and not folder.is_dir():
        raise FootlightError("This is a file. Choose a folder for the build.", folder)
    return folder


class _Build:
    def __init__(self, project: Project, output: Output, report: Report, portable: bool) -> None:
        self.warnings: list[Problem] = []
        self._project, self._output, self._portable = project, output, portable
        self._report = lambda done, doing: report(Progress(round(done, 3), doing))

    def check(self) -> None:
        self._report(0.0, "Checking the project")
        problems = []
        for entry in check_project(self._project):
            # The editor does not follow such a link either, so the game lacks nothing.
            skipped = entry.text == OUTSIDE_LINK and not str(entry.path).lower().endswith(".py")
            level = "warning" if skipped else entry.level
            problems.append(Problem(level, entry.text, entry.path, entry.line))
        if not self._project.settings.start_scene:
            text = "The project has no start_scene, so its game would show nothing."
            problems.append(Problem("error", text, PROJECT_FILE))
        self.warnings += [each for each in problems if each.level != "error"]
        if errors := [each for each in problems if each.level == "error"]:
            raise BuildFailed("The project has errors. Mend them, and build again.", errors)

    def run(self) -> Path:
        project, output, name = self._project, self._output, program_name(self._project)
        self._report(0.03, "Gathering the game's files")
        staged = output.work / "game"
        try:
            content = stage_project(project, staged, self._portable)
            icon = write_icon(project, output.work)
        except BuildFailed:
            raise
        except FootlightError as error:
            problem = Problem("error", error.reason, error.path, error.line)
            raise BuildFailed("A file cannot be put into the game.", [problem]) from None
        self.warnings += content.warnings
        with closing(Player(content, name, None if sys.platform == "linux" else icon)) as player:
            player.begin()
            self._compile(staged, player)
        self._report(0.7, "Putting the game together")
        program = player.copy_to(output.fresh, name)
        staged.rename(game_folder(program))
        if sys.platform == "linux" and name != icon.name:
            icon.rename(output.fresh / icon.name)
        seal(program)
        self._report(0.75, "Starting the game, to see that it runs")
        self._try_out(program, player)
        self._zip(player)
        output.publish()
        self._report(1.0, "Done")
        return output.folder / program.relative_to(output.fresh)

    def _compile(self, staged: Path, player: Player) -> None:
        """The native code is gathered while the player is made."""
        note = self._output.work / "compiled"
        command = [
            *PYTHON,
            "-m",
            "footlight_editor.build.rehearsal",
            self._project.root,
            staged,
            note,
        ]
        child = Child(
            [str(each) for each in command], note.with_suffix(".log"), python_environment()
        )
        compiled, since = 0.0, time.monotonic()
        with closing(child):
            while (frozen := player.progress()) < 1 or child.status != 0:
                if child.status:
                    raise BuildFailed(f"Compiling the game failed with:\n{child.last_words}")
                with suppress(OSError, ValueError):
                    if (now := float(note.read_text())) != compiled:
                        compiled, since = now, time.monotonic()
                if child.status is None and time.monotonic() - since > PATIENCE_SECONDS:
                    raise BuildFailed(_stuck("A scene"))
                doing = "Packing Python and the libraries" if frozen < 1 else "Compiling the game"
                self._report(
                    0.05 + 0.325 * (frozen + (compiled if child.status is None else 1)), doing
                )
                time.sleep(_POLL_SECONDS)

    def _try_out(self, program: Path, player: Player) -> None:
        place = self._output.work / "trial"
        place.mkdir()
        environment = {key: os.environ[key] for key in _SYSTEM_VARIABLES if key in os.environ}
        environment |= {"FOOTLIGHT_AUDIO": "none", "FOOTLIGHT_KERNEL_CACHE": str(place)}
        environment |= {"XDG_CACHE_HOME": str(place), "XDG_DATA_HOME": str(place)}
        outcome, deadline = place / "outcome.json", time.monotonic() + PATIENCE_SECONDS
        with closing(Child([program, "--trial", outcome], place / "log", environment)) as child:
            while child.status is None:
                if time.monotonic() > deadline:
                    raise BuildFailed(_stuck("The built game"))
                time.sleep(_POLL_SECONDS)
        if child.status or not outcome.exists():
            player.distrust()
            reason = f"The built game does not run. It ended with status {child.status}"
            raise BuildFailed(f"{reason}:\n{child.last_words}")
        trial = msgspec.json.decode(outcome.read_bytes(), type=Trial)
        if trial.errors:
            lacking = any(each.text.startswith("ModuleNotFound") for each in trial.errors)
            hint = (
                " If it imports a module by a computed name, list that as `modules` under [build]."
            )
            problems = [Problem("error", each.text, each.path, each.line) for each in trial.errors]
            raise BuildFailed(
                f"The built game met errors when it started.{hint * lacking}", problems
            )
        if trial.compiled:
            names = ", ".join(name.rsplit(".", 3)[0] for name in trial.compiled[:5])
            text = f"The game will compile some code the first time that it runs: {names}."
            self.warnings.append(Problem("warning", text))

    def _zip(self, player: Player) -> None:
        """The libraries are nearly all of it, so their part is kept with the player."""
        folder, archive = self._output.fresh, self._output.fresh_zip
        paths, total = list(files_in(folder)), size_of(folder)
        libraries = {
            p for p in paths if p.startswith("_internal/") or ".app/Contents/Frameworks/" in p
        }
        kept = player.folder / f"{hashlib.sha256(os.fsencode(folder.name)).hexdigest()[:16]}.zip"

        def report(done: int) -> None:
            self._report(0.82 + 0.17 * done / total, "Making the zip")

        report(0)
        if kept.exists():
            shutil.copyfile(kept, archive)
        else:
            add_to_zip(archive, folder, sorted(libraries), report)
            with suppress(OSError):
                for old in player.folder.glob("*.zip"):
                    old.unlink()
                copy = shutil.copyfile(archive, kept.with_suffix(f".{os.getpid()}.zip"))
                Path(copy).replace(kept)
        before = sum((folder / path).lstat().st_size for path in libraries)
        rest = [path for path in paths if path not in libraries]
        add_to_zip(archive, folder, rest, lambda done: report(before + done))


def _stuck(what: str) -> str:
    return (
        f"{what} did not get through its first {TRIAL_FRAMES} frames in {PATIENCE_SECONDS} "
        "seconds. Look for a script that never returns."
    )
