"""The actions that make new assets."""

import keyword
import re
import sys

from footlight.assets.atlas import ATLAS_ENDING
from footlight.errors import FootlightError
from footlight.scenes import dump_scene
from footlight_editor.model.assets import asset_edits, asset_files, file_steps
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.model.editing.scene_file import new_scene
from footlight_editor.model.registry import Action, Registry

MENU = "Assets/Create"

_SCRIPT = """import footlight as fl


class {name}(fl.Behaviour):
    def start(self) -> None:
        pass

    def update(self) -> None:
        pass
"""


def register(registry: Registry) -> None:
    registry.add(
        Action("assets.create_folder", "Folder", _folder, menu=MENU, group=10, icon="folder"),
        Action(
            "assets.create_script", "Script…", _script, menu=MENU, group=10, icon="language-python"
        ),
        Action("assets.create_scene", "Scene", _scene, menu=MENU, group=10, icon="movie-open"),
        Action("assets.create_atlas", "Atlas", _atlas, menu=MENU, group=10, icon="view-dashboard"),
    )


def create_asset(context: Context, stem: str, ending: str, text: str) -> str:
    """Make a file in the Project panel's folder, let the user name it, and return its path."""
    path = _free_path(context, stem, ending)
    file_steps.create(context, "Create Asset", path, text)
    return _offer_rename(context, path)


def _free_path(context: Context, stem: str, ending: str = "") -> str:
    folder = context.service(AssetSelection).folder
    return asset_files.free_path(context.project.assets, folder, stem, ending)


def _offer_rename(context: Context, path: str) -> str:
    context.show_panel("project").begin_rename(path)
    return path


def _folder(context: Context) -> str:
    path = _free_path(context, "New Folder")
    asset_files.make_folder(context.project.assets, path)
    file_steps.note_made(context, "Create Folder", [path])
    return _offer_rename(context, path)


def _scene(context: Context) -> str:
    return create_asset(context, "New Scene", ".scene", dump_scene(new_scene()))


def _atlas(context: Context) -> str:
    path = _free_path(context, "New Atlas", ATLAS_ENDING)
    asset_edits.pack(context, path, [])
    return _offer_rename(context, path)


def class_name_of(name: str) -> str:
    """The class of a new script: "PlayerShip", from that or from "player_ship"."""
    title = "".join(word[:1].upper() + word[1:] for word in _words(name))
    if not title.isidentifier() or keyword.iskeyword(title):
        raise FootlightError(
            f"{name!r} cannot name a class. Begin with a letter, and use no marks."
        )
    return title


def _words(name: str) -> list[str]:
    return re.split(r"[\s_-]+|(?<=[a-z0-9])(?=[A-Z])", name.strip().removesuffix(".py"))


def ask_script_name(context: Context) -> str | None:
    return context.ask.text("script_name", "The name of the new script's class:")


def _script(context: Context, name: str | None = None) -> str | None:
    if not (name := name or ask_script_name(context)):
        return None
    path = write_script(context, name)
    context.call("assets.reveal", path=path)
    return path


def write_script(context: Context, name: str) -> str:
    """Make "player_ship.py" with the class PlayerShip, from either spelling."""
    title, stem = class_name_of(name), "_".join(filter(None, _words(name))).lower()
    if keyword.iskeyword(stem) or stem in sys.stdlib_module_names or stem == "footlight":
        stem += "_script"  # Other scripts could not import it by the plain name.
    path = _free_path(context, stem, ".py")
    if not path.endswith(f"/{stem}.py"):
        raise FootlightError(f"This folder has a {stem}.py already. Choose another name.")
    file_steps.create(context, "Create Script", path, _SCRIPT.format(name=title))
    return path
