"""The Sprite Editor: slices an image, and sets pivots and nine-slice borders."""

from PySide6.QtWidgets import QWidget

from footlight.assets import IMAGE_ENDINGS
from footlight.errors import FootlightError
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Panel, Registry

PANEL = "sprite_editor"


def register(registry: Registry) -> None:
    registry.add(
        Panel(PANEL, "Sprite Editor", _build, area="centre", icon="grid", open_at_start=False),
        Action("sprites.edit", "Edit Sprites", _edit, menu="Assets", group=30, icon="grid"),
    )


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.sprite_editor.panel import SpriteEditorPanel

    return SpriteEditorPanel(context)


def _edit(context: Context, path: str | None = None) -> None:
    selection = context.service(AssetSelection)
    if path is not None:
        if not (selection.file_of(path) or "").lower().endswith(IMAGE_ENDINGS):
            raise FootlightError("There is no such image.", path)
        selection.select([path])
    context.show_panel(PANEL)
