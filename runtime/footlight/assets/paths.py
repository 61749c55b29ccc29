"""Paths in a project: relative to its root, with forward slashes, such as "assets/ship.png"."""

import os
import posixpath
import re

ASSETS = "assets"

# Hidden files, and what editors, browsers and file managers leave about while they work.
_IGNORED = re.compile(
    r"\..*|#.*#|.*(~|\.(tmp|temp|sw[a-px]|bak|orig|part|crdownload|pyc)|___jb_(tmp|old)___)"
    r"|.*\.tmp[.\d][\w.]*|4913|__pycache__|thumbs\.db|desktop\.ini",
    re.IGNORECASE | re.DOTALL,
)


def is_ignored(name: str) -> bool:
    """Whether a file or folder of this name is no asset."""
    return _IGNORED.fullmatch(name) is not None


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return path == folder or path.startswith(folder + "/")


def asset_path(path: str | os.PathLike[str]) -> str | None:
    """The usual spelling of a path, where "assets/" may be left out; None if it leads outside."""
    text = os.fspath(path).replace("\\", "/")
    if re.match(r"/|[A-Za-z]:", text) or "\0" in text:
        return None
    text = posixpath.normpath(
        text if is_within(text.removeprefix("./"), ASSETS) else f"{ASSETS}/{text}"
    )
    return text if is_within(text, ASSETS) else None


def parent_of(path: str) -> str:
    """The folder that holds `path`."""
    return path.rpartition("/")[0]


def natural_order(text: str) -> list[str | int]:
    """A sort key that ignores case and puts "run 2" before "run 10"."""
    pieces = re.split(r"([0-9]{1,18})", text.casefold())
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)]
