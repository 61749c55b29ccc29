"""The Tile Palette: the selected tilemap's tiles, to pick from and to set up."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import (
    QDragMoveEvent,
    QDropEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QComboBox, QWidget

from footlight.tilemap.tile_set import Shape
from footlight_editor.model.assets.asset_drags import references_in
from footlight_editor.model.context import Context
from footlight_editor.model.objects.tiles import Brush
from footlight_editor.panels.scene.tool import Toolbox
from footlight_editor.panels.tiles import TOOLS, tile_sets
from footlight_editor.panels.tiles.grid import TileGrid
from footlight_editor.widgets import theme
from footlight_editor.widgets.menus import ActionButton
from footlight_editor.widgets.parts import (
    ElidedLabel,
    PanelBar,
    column,
    label,
    tool_button,
)

_SHAPES = get_args(Shape)


class PalettePanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._brush = context, context.service(Brush)
        self.tiles = TileGrid()
        self._tools = [ActionButton(context, f"tool.{name}") for name, *_ in TOOLS]
        self.flip_x = tool_button("flip-horizontal", "Mirror the tile", self._flip, checkable=True)
        self.flip_y = tool_button("flip-vertical", "Turn the tile over", self._flip, checkable=True)
        self.rotate = tool_button(
            "rotate-left", "Turn the tile anticlockwise", self._turn, text="0°"
        )
        self.collider = QComboBox()
        self.collider.addItems([shape.replace("_", " ").capitalize() for shape in _SHAPES])
        self.collider.activated.connect(self._set_collider)
        self.animate = self._button(
            "Animate", "Add a tile that plays the selected ones", "animated"
        )
        self.auto = self._button("Auto Tile", "Add a tile made of a block of 4 by 4", "auto")
        self.remove = tool_button(
            "delete-outline", "Remove the selected tiles", partial(self._change, tile_sets.remove)
        )
        self.title = ElidedLabel(colour=theme.DIM)
        painting = PanelBar(*self._tools, self.flip_x, self.flip_y, self.rotate)
        painting.row.addStretch(1)
        shape = PanelBar(label("Collider", dim=True))
        shape.row.addWidget(self.collider, 1)
        making = PanelBar(self.animate, self.auto)
        making.row.addWidget(self.title, 1)
        making.row.addWidget(self.remove)
        column(self, painting, self.tiles, shape, making, stretch=self.tiles)
        self.setAcceptDrops(True)
        self.tiles.selectionModel().selectionChanged.connect(self._take_chosen)
        self.tiles.pressed.connect(self._pick_up_brush)
        for signal in (context.document.changed, context.document.selection.changed):
            signal.connect(self.refresh)
        context.assets_changed.connect(self.refresh)
        context.service(Toolbox).changed.connect(self.refresh)
        self._brush.changed.connect(self._show_brush)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(bool(self._brush.tilemap and references_in(event.mimeData())))

    dragEnterEvent = dragMoveEvent

    def dropEvent(self, event: QDropEvent) -> None:
        # A refusal is a dialog, which must wait for the drag to end.
        QTimer.singleShot(0, self, partial(self._add, references_in(event.mimeData())))
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _add(self, references: list[dict[str, str]]) -> None:
        with self._context.reporting():
            tile_sets.add_sprites(self._context, references)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        tilemap = self._brush.tilemap
        self.tiles.hint = (
            "Drag sprites or a sliced image here from the Project panel."
            if tilemap
            else "Select a tilemap, or make one with GameObject > 2D Object > Tilemap."
        )
        self.tiles.show_tiles(tilemap.tile_set.tiles if tilemap and tilemap.tile_set else {})
        for button in self._tools:
            button.refresh()
        self._show_brush()

    def _button(self, text: str, tip: str, mode: str) -> Any:
        return tool_button(None, tip, partial(self._change, tile_sets.combine, mode), text=text)

    def _chosen(self) -> list[str]:
        return list(self.tiles.chosen().values())

    def _take_chosen(self, *_: object) -> None:
        if chosen := self.tiles.chosen():
            self._brush.take_block(chosen)

    def _flip(self, *_: object) -> None:
        self._brush.pose(self.flip_x.isChecked(), self.flip_y.isChecked(), self._brush.rotation)

    def _turn(self) -> None:
        self._brush.pose(self._brush.flip_x, self._brush.flip_y, self._brush.rotation + 90)

    def _pick_up_brush(self) -> None:
        actions = self._context.registry.actions
        painting = (actions[f"tool.{name}"].checked for name, *_ in TOOLS[:3])
        if not any(checked and checked(self._context) for checked in painting):
            self._context.run("tool.tile_brush")

    def _show_brush(self) -> None:
        brush, names = self._brush, set(self._brush.names)
        held = {str(name) for name in brush.block.flat if name}
        if held != set(self._chosen()):
            self.tiles.choose(held)
        for button, flipped in ((self.flip_x, brush.flip_x), (self.flip_y, brush.flip_y)):
            with QSignalBlocker(button):
                button.setChecked(flipped)
        self.rotate.setText(f"{brush.rotation}°")
        chosen, tilemap = [name for name in self._chosen() if name in names], brush.tilemap
        self.title.setText(
            chosen[0] if len(chosen) == 1 else f"{len(chosen)} tiles" if chosen else ""
        )
        for widget, fewest in (
            (self.collider, 1),
            (self.remove, 1),
            (self.animate, 2),
            (self.auto, 2),
        ):
            widget.setEnabled(len(chosen) >= fewest)
        if chosen and tilemap and tilemap.tile_set:
            self.collider.setCurrentIndex(_SHAPES.index(tilemap.tile_set.tiles[chosen[0]].collider))

    def _set_collider(self, index: int) -> None:
        self._change(tile_sets.set_collider, _SHAPES[index])

    def _change(self, change: Callable[..., None], *arguments: Any) -> None:
        texts = [each for each in arguments if isinstance(each, str)]  # Qt adds `checked`.
        with self._context.reporting():
            change(self._context, self._chosen(), *texts)
