"""Making projects from templates, and setting them up for other tools."""

import copy
import json
import shutil
import sys
from pathlib import Path

from footlight.assets import Project
from footlight.assets.project import PROJECT_FILE
from footlight.errors import FootlightError
from footlight.files import new_id, write_atomic

DEFAULT_TEMPLATE = "empty"
DEBUG_PORT = 5678

_NOT_COPIED = shutil.ignore_patterns(".footlight", ".vscode", "__pycache__", ".git", ".venv")
# The settings name this computer's Python, so they are not for sharing.
_GITIGNORE = ".footlight/\n.vscode/settings.json\n__pycache__/\n"


def shipped_folder(in_wheel: str, in_checkout: str) -> Path:
    """A folder that an installed editor has inside its package, and a checkout at its top."""
    package = Path(__file__).resolve().parents[1]
    return package / in_wheel if (package / in_wheel).is_dir() else package.parents[1] / in_checkout


def templates() -> dict[str, Path]:
    """The sample projects by name, the empty one first."""
    folder = shipped_folder("templates", "projects")
    found = [file.parent for file in folder.glob("*/footlight.toml")]
    found.sort(key=lambda root: (root.name != DEFAULT_TEMPLATE, root.name))
    return {root.name: root for root in found}


def create_project(folder: Path, template: str = DEFAULT_TEMPLATE) -> Path:
    """Copy a template into a new or empty folder, and return the folder's full path."""
    known = templates()
    if template not in known:
        raise FootlightError(f"There is no template {template!r}. Choose from {', '.join(known)}.")
    root = _fill(folder, known[template])
    project = Project.open(root)
    project.settings.name = root.name
    # Projects of one name must not share their players' saves, nor lose them to a new name.
    project.settings.save_folder = f"{root.name[:40]}-{new_id()[:6]}"
    project.save()
    _write_if_absent(root / ".gitignore", _GITIGNORE)
    set_up_vs_code(root)
    return root


def copy_project(project: Project, folder: Path) -> Path:
    """Copy what there is of a project into a new or empty folder, and return its full path."""
    assert project.root is not None
    root = _fill(folder, project.root)
    if not (root / PROJECT_FILE).exists():
        rescued = copy.copy(project)  # Its settings outlast its folder.
        rescued.root = root
        rescued.save()
    set_up_vs_code(root)
    return root


def set_up_vs_code(root: Path) -> None:
    """Give VS Code completion and a way to attach to Play. The user's own files stay."""
    settings = {
        "python.defaultInterpreterPath": sys.executable,
        "python.analysis.extraPaths": ["assets", *_engine_folders()],
        "files.exclude": {"**/*.meta": True, "**/__pycache__": True, ".footlight": True},
        "files.associations": {"*.scene": "json", "*.prefab": "json"},
    }
    attach = {
        "name": "Attach to Footlight",
        "type": "debugpy",
        "request": "attach",
        "connect": {"host": "127.0.0.1", "port": DEBUG_PORT},
    }
    launch = {"version": "0.2.0", "configurations": [attach]}
    for name, content in (("settings.json", settings), ("launch.json", launch)):
        _write_if_absent(root / ".vscode" / name, json.dumps(content, indent=2) + "\n")


def _engine_folders() -> list[str]:
    """Where `footlight` is, for completion even after another interpreter has been selected."""
    return [str(Path(folder).parent) for folder in sys.modules["footlight"].__path__]


def _fill(folder: Path, source: Path) -> Path:
    root = folder.expanduser().resolve()
    try:
        # A fresh repository, or a file manager's hidden file, is no reason to refuse.
        if root.exists() and any(not item.name.startswith(".") for item in root.iterdir()):
            raise FootlightError("The folder is not empty. Choose a new or empty one.", folder)
        if source.is_dir():
            _copy_all_or_nothing(source, root)
    except OSError as error:
        reason = f"The project cannot be made: {error.strerror or error}."
        raise FootlightError(reason, folder) from None
    return root


def _copy_all_or_nothing(source: Path, target: Path) -> None:
    """Half a project would pass for a whole one, and be in the way of the next try."""
    before = set(target.glob("*"))
    try:
        _copy_content(source, target)
    except OSError:
        for made in set(target.glob("*")) - before:
            shutil.rmtree(made) if made.is_dir() else made.unlink()
        raise


def _copy_content(source: Path, target: Path) -> None:
    # Not copytree: that copies permissions too, and an installed template may be read-only.
    target.mkdir(parents=True, exist_ok=True)
    names = [item.name for item in source.iterdir()]
    for name in set(names) - _NOT_COPIED(str(source), names):
        if (source / name).is_dir():
            if not (source / name).is_symlink():  # It could lead in a circle.
                _copy_content(source / name, target / name)
        elif (source / name).is_file() and not (target / name).exists():
            shutil.copyfile(source / name, target / name)


def _write_if_absent(path: Path, text: str) -> None:
    if not path.exists():
        write_atomic(path, text)
