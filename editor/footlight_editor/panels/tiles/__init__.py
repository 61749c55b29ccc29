"""The Tile Palette panel, and the Scene view's tools that paint with it."""

from typing import Any

from PySide6.QtWidgets import QWidget

from footlight.tilemap import Tilemap, TilemapCollider
from footlight.world import GameObject
from footlight_editor.model.context import Context
from footlight_editor.model.objects.object_actions import PANELS, create
from footlight_editor.model.objects.tiles import Brush
from footlight_editor.model.registry import Action, Panel, Registry
from footlight_editor.panels.scene.tool import add_tool
from footlight_editor.panels.tiles import tools

TOOLS = (
    ("tile_brush", "Paint Tiles", tools.BrushTool, "brush", "B"),
    ("tile_box", "Paint a Rectangle", tools.BoxTool, "shape-rectangle-plus", "U"),
    ("tile_fill", "Fill with Tiles", tools.FillTool, "format-color-fill", "G"),
    ("tile_eraser", "Erase Tiles", tools.EraserTool, "eraser", "D"),
    ("tile_picker", "Pick a Tile", tools.PickerTool, "eyedropper", "I"),
)


def register(registry: Registry) -> None:
    registry.add(
        # Not below, where it would hide the Project panel that its tiles are dragged from.
        Panel("tiles", "Tile Palette", _build, area="right", icon="view-grid", open_at_start=False),
        Action(
            "object.create_tilemap",
            "Tilemap",
            _create,
            menu="GameObject/2D Object",
            group=20,
            icon="view-grid",
        ),
    )
    panels = (*PANELS, "tiles")
    for name, title, make, icon, key in TOOLS:
        add_tool(registry, name, title, make, icon=icon, key=key, when=_has_tilemap, panels=panels)


def _has_tilemap(context: Context) -> bool:
    return context.service(Brush).tilemap is not None


def _create(context: Context, **place: Any) -> GameObject:
    """It takes the selected tilemap's tile set, as a new layer of the same level would."""
    beside = context.service(Brush).tilemap

    def dress(edit: Any, made: GameObject) -> None:
        edit.set(made.transform, "local_position", (0, 0))
        tile_set = (
            beside.tile_set if beside and beside.tile_set and beside.tile_set.origin else None
        )
        edit.add_component(made, Tilemap, tile_set=tile_set)
        edit.add_component(made, TilemapCollider)

    made = create(context, "Tilemap", dress=dress, **place)
    context.show_panel("scene")
    context.show_panel("tiles")
    return made


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.tiles.panel import PalettePanel

    return PalettePanel(context)
