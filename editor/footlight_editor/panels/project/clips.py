"""Making animation clips of the selected frames, or of a sheet's tags."""

from collections.abc import Iterator

from footlight.animation import AnimationClip, AnimationFrame
from footlight.assets import Asset, Sheet, Sprite
from footlight.assets.paths import natural_order
from footlight.fields import DataclassKind
from footlight.scenes import WorldLinks
from footlight.scenes.data_assets import DATA_ENDING, data_text
from footlight_editor.model.assets import asset_files, file_steps
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Registry
from footlight_editor.panels.project.creating import create_asset


def register(registry: Registry) -> None:
    registry.add(
        Action(
            "assets.create_clip",
            "Animation Clip",
            _create,
            menu="Assets/Create",
            group=20,
            icon="animation-play",
        )
    )


def _create(context: Context) -> list[str]:
    """One clip of the selected sprites in the order of their names, or one for each tag."""
    assets, selection = context.project.assets, context.service(AssetSelection)
    chosen = list(_pictures(context, sorted(selection.paths, key=natural_order)))
    if len(chosen) == 1 and isinstance(sheet := chosen[0], Sheet) and sheet.tags:
        made = []
        with context.document.edit(label := "Create Clips"):
            for tag in sheet.tags:
                stem = asset_files.stem_for(tag, "New Clip")
                made.append(asset_files.free_path(assets, selection.folder, stem, DATA_ENDING))
                text = _text(context, AnimationClip.from_tag(sheet, tag))
                file_steps.create(context, label, made[-1], text)
        selection.select(made)
        return made
    sprites = [sprite for each in chosen for sprite in getattr(each, "sprites", [each])]
    clip = AnimationClip(frames=[AnimationFrame(sprite) for sprite in sprites])
    return [create_asset(context, "New Clip", DATA_ENDING, _text(context, clip))]


def _pictures(context: Context, paths: list[str]) -> Iterator[Asset]:
    assets = context.project.assets
    for path in paths:
        if path not in assets.index.children and not path.lower().endswith(".py"):
            asset = assets.resolve({"path": path}, Asset)
            if not asset.missing and (isinstance(asset, Sprite) or hasattr(asset, "sprites")):
                yield asset


def _text(context: Context, clip: AnimationClip) -> str:
    values = DataclassKind(AnimationClip).encode(clip, WorldLinks(context.document.edit_world))
    return data_text(AnimationClip.type_name, values)
