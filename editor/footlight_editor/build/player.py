"""The player: the frozen Python, engine and libraries of a game. It is kept for the next build."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from footlight_editor.build.content import Content
from footlight_editor.build.mentions import is_module
from footlight_editor.build.options import BuildFailed
from footlight_editor.build.output import remove_tree
from footlight_editor.build.processes import PYTHON, Child, python_environment

FACTS, LICENCES, PLAYER = "facts.json", "Licences.txt", "player"

_PLAYERS_KEPT = 3
_ABANDONED_SECONDS = 24 * 3600
#: Every player has these packages whole.
_ALWAYS = frozenset({"footlight", "llvmlite", "msgspec", "numba", "numpy", "platformdirs"})
#: These import, in their turn, parts of Python that a player is otherwise without.
_NEED_MORE_OF_PYTHON = """
    asyncio dbm ftplib http imaplib poplib shelve smtplib urllib xmlrpc
""".split()  # noqa: SIM905
#: PyInstaller says each of these in turn.
_MILESTONES = (
    "Initializing module dependency graph",
    "Analyzing modules for base_library",
    "hook-numpy",
    "hook-numba",
    "Analyzing hidden import",
    "Processing module hooks",
    "Analyzing run-time hooks",
    "Looking for dynamic libraries",
    "Building PYZ",
    "Building COLLECT",
)


class Request(msgspec.Struct):
    """What a player is made for."""

    name: str
    #: A file, where the system keeps the icon inside the program.
    icon: str | None
    imports: list[str]
    plugins: list[str]
    whole_packages: list[str]
    #: The libraries that the game adds to the engine's.
    packages: list[str]
    #: Whether it uses parts of Python that go beyond the engine's needs.
    python_modules: bool


class Facts(msgspec.Struct):
    """What a player was made from."""

    stamps: dict[str, tuple[int, int] | None]
    modules: list[str]


def stamp(file: str) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(file)
        return status.st_size, status.st_mtime_ns
    return None


def players_folder() -> Path:
    return user_cache_path("Footlight", appauthor=False) / "players"


class Player:
    """Found in the cache, or made by PyInstaller while the build does other things."""

    def __init__(self, content: Content, name: str, icon: Path | None) -> None:
        self._request = request = _request(content, name if icon else PLAYER, icon)
        versions = sys.version, sys.executable, metadata.version("pyinstaller"), __file__
        added = [each for each in request.imports if each.partition(".")[0] in request.packages]
        wishes = (
            request.name,
            added,
            request.plugins,
            request.whole_packages,
            request.python_modules,
        )
        key = repr((versions, wishes)).encode() + (icon.read_bytes() if icon else b"")
        self.folder = players_folder() / hashlib.sha256(key).hexdigest()[:16]
        self._making: tuple[Path, Child] | None = None

    def begin(self) -> None:
        if self._is_current():
            os.utime(self.folder)
            return
        players_folder().mkdir(parents=True, exist_ok=True)
        work = Path(tempfile.mkdtemp(prefix="making-", dir=players_folder()))
        (work / "request.json").write_bytes(msgspec.json.encode(self._request))
        (work / "player.spec").write_text(
            "from pathlib import Path\n"
            "from footlight_editor.build.recipe import make_player\n"
            "make_player(Path(SPECPATH, 'request.json'))\n"
        )
        command = [*PYTHON, "-m", "PyInstaller", "--noconfirm", "player.spec"]
        self._making = work, Child(command, work / "log", python_environment())

    def progress(self) -> float:
        """From 0 to 1, when it is ready."""
        if self._making is None:
            return 1.0
        work, child = self._making
        if child.status is None:
            said = child.output
            return sum(each in said for each in _MILESTONES) / (len(_MILESTONES) + 1)
        if child.status:
            raise BuildFailed(f"PyInstaller failed. It ended with:\n{child.last_words}")
        self._keep(work)
        self.close()
        return 1.0

    def close(self) -> None:
        if self._making is not None:
            (work, child), self._making = self._making, None
            child.close()
            with suppress(OSError):
                remove_tree(work)

    def distrust(self) -> None:
        """Have the next build make it anew, in case that something has damaged it."""
        (self.folder / FACTS).unlink(missing_ok=True)

    def copy_to(self, folder: Path, name: str) -> Path:
        """Make a folder with the player in it, and return its program."""
        shutil.copytree(self.folder / PLAYER, folder, symlinks=True)
        shutil.copyfile(self.folder / LICENCES, folder / LICENCES)
        if sys.platform == "darwin":
            return folder / f"{name}.app" / "Contents" / "MacOS" / name
        if sys.platform == "win32":
            return folder / f"{name}.exe"
        return (folder / PLAYER).rename(folder / name)

    def _is_current(self) -> bool:
        try:
            facts = msgspec.json.decode((self.folder / FACTS).read_bytes(), type=Facts)
        except (OSError, msgspec.DecodeError):
            return False
        # A change to the scripts' imports of what is in every player seldom needs a new one.
        has = set(facts.modules)
        whole = all(name in has or _true_name(name) in has for name in self._request.imports)
        return whole and all(stamp(file) == old for file, old in facts.stamps.items())

    def _keep(self, work: Path) -> None:
        kept = work / "kept"
        kept.mkdir()
        if sys.platform == "darwin":
            (kept / PLAYER).mkdir()
            bundle = f"{self._request.name}.app"
            (work / "dist" / bundle).rename(kept / PLAYER / bundle)
        else:
            (work / "dist" / PLAYER).rename(kept / PLAYER)
        for name in (FACTS, LICENCES):
            (work / name).rename(kept / name)
        if self._is_current():  # Another build was quicker, and may be reading it.
            return
        if self.folder.exists():
            self.folder.rename(work / "outdated")
        kept.rename(self.folder)
        _drop_old_players()


def seal(program: Path) -> None:
    """macOS runs only a bundle whose signature covers all that is in it."""
    if sys.platform == "darwin":
        command = ["/usr/bin/codesign", "--force", "--sign", "-", str(program.parents[2])]
        signed = subprocess.run(command, capture_output=True, text=True)
        if signed.returncode:
            raise BuildFailed(f"The game cannot be signed: {signed.stderr.strip()}")


def _request(content: Content, name: str, icon: Path | None) -> Request:
    imports = set(filter(is_module, content.imports))
    tops = {each.partition(".")[0] for each in imports}
    return Request(
        name,
        str(icon) if icon else None,
        sorted(imports),
        sorted(content.manifest.plugins.values()),
        sorted(content.whole_packages),
        sorted(tops - sys.stdlib_module_names - _ALWAYS),
        not tops.isdisjoint(_NEED_MORE_OF_PYTHON),
    )


def _true_name(module: str) -> str:
    """Some are another's alias, as `os.path` is."""
    spec = find_spec(module)
    return spec.name if spec else module


def _drop_old_players() -> None:
    with suppress(OSError):
        folders = sorted(players_folder().iterdir(), key=os.path.getmtime, reverse=True)
        finished = [each for each in folders if not each.match("making-*")]
        long_ago = time.time() - _ABANDONED_SECONDS
        abandoned = [f for f in folders if f.match("making-*") and f.stat().st_mtime < long_ago]
        for folder in finished[_PLAYERS_KEPT:] + abandoned:
            remove_tree(folder)
