"""What a build is asked for, what it needs, and what it reports. Quick to import."""

from __future__ import annotations

import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import msgspec

from footlight.assets import Project
from footlight.assets.user_folders import LONGEST_NAME
from footlight.errors import FootlightError
from footlight.files import UNSAFE_NAME
from footlight.log import Level

TABLE = "build"
DEFAULT_FOLDER = "build"
PYINSTALLER = "pyinstaller>=6.10,<7"


class BuildSettings(msgspec.Struct, forbid_unknown_fields=True):
    """The [build] table. `include` and `exclude` are patterns of paths in the project."""

    include: list[str] = []
    exclude: list[str] = []
    #: Modules that no `import` statement names.
    modules: list[str] = []


class Progress(msgspec.Struct, tag="progress"):
    """How far a build has come, from 0 to 1, and what it is doing."""

    done: float
    doing: str


class Problem(msgspec.Struct):
    """An error or a warning, and its place if it has one."""

    level: Level
    text: str
    path: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return str(FootlightError(f"{self.level}: {self.text}", self.path, self.line))


class Result(msgspec.Struct, tag="result"):
    """How a build ended. One that failed says why in `failure`, and has no paths."""

    failure: str = ""
    problems: list[Problem] = []
    program: str = ""
    folder: str = ""
    folder_bytes: int = 0
    zip: str = ""
    zip_bytes: int = 0
    seconds: float = 0.0


Report = Callable[[Progress], object]


class BuildFailed(FootlightError):
    """The project or the tools are at fault, and not the arguments."""

    def __init__(self, reason: str, problems: list[Problem] | None = None) -> None:
        super().__init__(reason)
        self.problems = problems or []


def program_name(project: Project) -> str:
    """The game's name, as every system can have it for a file."""
    name = UNSAFE_NAME.sub("_", project.settings.name[:LONGEST_NAME])
    return name.lstrip("_- ") or "Game"  # The folders beside the program begin with "_".


def folder_name(project: Project) -> str:
    """It names the system too, so that builds from several computers can lie side by side."""
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    return f"{program_name(project)}-{system}-{platform.machine().lower()}"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def has_pyinstaller() -> bool:
    return find_spec("PyInstaller") is not None


def install_command() -> list[str]:
    """What installs PyInstaller for this very Python, which need not be the one on the path."""
    if find_spec("pip") is None and shutil.which("uv"):
        return ["uv", "pip", "install", "--python", sys.executable, PYINSTALLER]
    return [sys.executable, "-m", "pip", "install", PYINSTALLER]


def how_to_install() -> str:
    *words, requirement = install_command()
    quoted = subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
    return f'Building needs PyInstaller. Install it with:\n    {quoted} "{requirement}"'


def require_tools() -> None:
    """Raise, with the cure, if this computer lacks something that a build runs."""
    if not has_pyinstaller():
        raise FootlightError(how_to_install())
    if sys.platform == "linux" and not shutil.which("objdump"):
        raise FootlightError(
            "Building needs objdump, from the binutils package. On Debian or Ubuntu:\n"
            "    sudo apt-get install binutils"
        )


def default_folder(project: Project) -> Path:
    assert project.root is not None
    return project.root / DEFAULT_FOLDER
