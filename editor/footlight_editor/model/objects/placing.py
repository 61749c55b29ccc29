"""What dropping assets on the Scene view or the Hierarchy does."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import PurePosixPath

from PySide6.QtCore import QMimeData

from footlight.assets import IMAGE_ENDINGS, Asset, Sheet, Sprite
from footlight.maths import Vec2, Vec2Like, to_vec2
from footlight.render import SpriteRenderer
from footlight.scenes import Prefab, SceneData, expand_scene
from footlight.scenes.asset import may_be_prefabs
from footlight.scenes.format import LINK
from footlight.ui import Canvas, RectTransform
from footlight.world import GameObject
from footlight_editor.model.assets.asset_drags import files_in, references_in
from footlight_editor.model.context import Context
from footlight_editor.model.editing.ui_rects import holds_ui
from footlight_editor.model.objects.ui_actions import add_image, holder_for_ui
from footlight_editor.model.objects.viewpoint import Viewpoint

Reference = dict[str, str]

_GAP = 0.25  # Between sprites that are dropped together.


def drop_action(
    context: Context,
    mime: QMimeData,
    target: GameObject | None,
    parent: GameObject | None = None,
    before: GameObject | None = None,
    position: Vec2 | None = None,
) -> Callable[[], object] | None:
    """What to call if these assets are dropped, or None if they cannot be.

    Scripts are added to `target`. Images and prefabs become objects below `parent`, or below
    `target` if that is UI and the Scene view is at its scale.
    """
    references = references_in(mime)
    if position is not None and holds_ui(target) and context.service(Viewpoint).is_far:
        parent = target
    where = {"parent": parent, "before": before, "position": position}
    if placeable := [each for each in references if _can_place(context, each)]:
        return partial(context.run, "object.place", placeable, **where)
    paths = [str(reference.get("path")) for reference in references]
    if len(paths) == 1 and _ending(paths[0]) == ".scene":
        return partial(context.run, "file.open_scene", path=paths[0])
    if len(paths) == 1 and _ending(paths[0]) == ".py" and target:
        return partial(context.run, "component.add_script", path=paths[0], objects=[target])
    files = [
        file
        for file in files_in(mime)
        if file.suffix.lower() in IMAGE_ENDINGS
        or may_be_prefabs(context.project.assets, [file.name])
    ]
    if not files:
        return None

    def place_imported(paths: list[str]) -> None:
        context.run("object.place", [{"path": path} for path in paths], **where)

    return partial(context.run, "assets.import", files=files, then=place_imported)


def place(
    context: Context,
    references: Iterable[Reference],
    parent: GameObject | None = None,
    before: GameObject | None = None,
    position: Vec2Like | None = None,
) -> list[GameObject]:
    """Make and select an object for each sprite or prefab. Several sprites go in a row."""
    made: list[GameObject] = []
    point = None if position is None else to_vec2(position)
    reach: float | None = None
    in_ui = holds_ui(parent)
    with context.document.edit("Place Assets") as edit:
        for reference in references:
            path = str(reference.get("path"))
            if _is_prefab(context, path):
                holder = (
                    holder_for_ui(context, edit, parent) if _needs_canvas(context, path) else parent
                )
                # An imported one is a map, whose cells should lie on the Scene view's grid.
                on_grid = _ending(path) != ".prefab"
                at = Vec2(*map(round, point)) if point is not None and on_grid else point
                new = context.call("prefab.instantiate", path=path, parent=holder, position=at)
            elif sprite := sprite_of(context, reference):
                if point is not None and reach is not None:
                    point += (reach + _GAP - sprite.region.left, 0)
                reach = None if in_ui else sprite.region.right
                new = edit.create(edit.free_name(sprite.name or "Sprite"), parent, point)
                if in_ui:
                    add_image(edit, new, sprite)
                else:
                    edit.add_component(new, SpriteRenderer, sprite=sprite)
            else:
                continue
            if new:
                made.append(new)
                if before and new.parent is parent:
                    edit.move(new, parent, before)
    if made:
        context.document.selection.set(made)
    return made


def sprite_of(context: Context, reference: Reference) -> Sprite | None:
    """The sprite that a reference names, or the first of a sliced image or a sheet."""
    path = str(reference.get("path"))
    if "#" not in path and _ending(path) not in (*IMAGE_ENDINGS, ".json"):
        return None
    assets = context.project.assets
    asset = assets.resolve(reference, Asset)
    if asset.missing:
        return None
    if isinstance(asset, Sprite) and "#" in path:
        return asset
    if parts := list(asset.part_names().values()):
        return assets.resolve({"path": f"{asset.path}#{parts[0]}"}, Sprite)
    is_image = not isinstance(asset, Sheet) and _ending(path) in IMAGE_ENDINGS
    return assets.resolve(reference, Sprite) if is_image else None


def _can_place(context: Context, reference: Reference) -> bool:
    is_prefab = _is_prefab(context, str(reference.get("path")))
    return is_prefab or sprite_of(context, reference) is not None


def _is_prefab(context: Context, path: str) -> bool:
    return _ending(path) == ".prefab" or context.project.assets.kind_of(path) is Prefab


def _needs_canvas(context: Context, path: str) -> bool:
    """Whether a prefab is a piece of UI, which by itself would not be drawn."""
    records = context.project.assets.resolve({"path": path}, Prefab).data.records
    tops = [record for record in records if not record.get("parent")]
    if len(tops) == 1 and LINK in tops[0]:  # A variant's components are in its base.
        tops = expand_scene(context.document.world, SceneData(tops)).records
    types = {each.get("$type") for record in tops[:1] for each in record.get("components", ())}
    return RectTransform.type_name in types and Canvas.type_name not in types


def _ending(path: str) -> str:
    return PurePosixPath(path).suffix.lower()
