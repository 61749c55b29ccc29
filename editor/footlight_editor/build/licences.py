"""The licence notices of the libraries in a game."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

_NOTICE = re.compile(r"(^|/)(licen[cs]e|copying|notice|copyright)[^/]*$|-info/licenses/", re.I)
_CODE = (".py", ".pyc")
_RULE = "=" * 79
_INTRODUCTION = """\
This game was made with Footlight, and contains the software below. Each part has its own licence.

Qt and Qt for Python are used under the GNU Lesser General Public License, version 3:
https://www.gnu.org/licenses/lgpl-3.0.html. Their libraries are separate files, which you may
replace with other versions. Their source is at https://download.qt.io/official_releases/."""
#: Qt's wheels have no copy of their licence, but most Linux systems do.
_SYSTEM_COPIES = ("/usr/share/common-licenses/LGPL-3", "/usr/share/common-licenses/GPL-3")


def notices(files: Iterable[str]) -> str:
    """One text with the notices of Python and of whatever the files were installed with."""
    unclaimed = set(map(os.path.normpath, files))
    sections = [_python(), *_distributions(unclaimed), *_system_libraries(unclaimed)]
    sections += [(Path(each).name, _read(each)) for each in _SYSTEM_COPIES if os.path.exists(each)]
    parts = (f"{_RULE}\n{title}\n{_RULE}\n\n{text.strip()}" for title, text in sections)
    return "\n\n\n".join([_INTRODUCTION, *parts]) + "\n"


def _python() -> tuple[str, str]:
    places = (Path(each, "LICENSE.txt") for each in (sysconfig.get_path("stdlib"), sys.base_prefix))
    texts = (_read(place) for place in places if place.is_file())
    text = next(texts, "See https://docs.python.org/3/license.html.")
    return f"Python {sys.version.split()[0]}", text


def _distributions(unclaimed: set[str]) -> Iterator[tuple[str, str]]:
    for each in sorted(metadata.distributions(), key=lambda each: str(each.name).lower()):
        places = {str(file): os.path.normpath(str(file.locate())) for file in each.files or ()}
        # The program's first code is PyInstaller's.
        if unclaimed.isdisjoint(places.values()) and each.name != "pyinstaller":
            continue
        unclaimed.difference_update(places.values())
        about = each.metadata
        keys = ("License-Expression", "License", "Home-page", "Project-URL")
        head = "\n".join(f"{key}: {text}" for key in keys for text in about.get_all(key, ()))
        listed = (p for name, p in places.items() if _NOTICE.search(name) and os.path.isfile(p))
        texts = dict.fromkeys(_read(place) for place in listed if not place.endswith(_CODE))
        yield f"{each.name} {each.version}", "\n\n".join([head, *texts])


def _system_libraries(unclaimed: set[str]) -> Iterator[tuple[str, str]]:
    names = sorted({Path(each).name for each in unclaimed if re.search(r"/lib[^/]*\.so", each)})
    if not names:
        return
    yield "Libraries of the system that built the game", "\n".join(names)
    if shutil.which("dpkg-query"):
        command = ["dpkg-query", "--search", *(f"*/{name}" for name in names)]
        found = subprocess.run(command, capture_output=True, text=True).stdout
        for package in sorted({line.partition(":")[0] for line in found.splitlines()}):
            if (file := Path("/usr/share/doc", package, "copyright")).is_file():
                yield package, _read(file)


def _read(file: str | Path) -> str:
    return Path(file).read_text("utf-8", "replace")
