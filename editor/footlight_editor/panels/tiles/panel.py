"""The Tile Palette: the selected tilemap's tiles, to pick from and to set up."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import QPointF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QDragMoveEvent,
    QDropEvent,
    QIcon,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QShowEvent,
)
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QWidget

from footlight.assets import Sprite, revision
from footlight.physics.fitting import traced
from footlight.tilemap.tile_set import Shape, Tile, sprites_of
from footlight_editor.model.asset_drags import references_in
from footlight_editor.model.context import Context
from footlight_editor.model.tiles import Brush
from footlight_editor.panels.scene.physics_gizmos import ONE_WAY, SOLID
from footlight_editor.panels.scene.tool import Toolbox
from footlight_editor.panels.tiles import TOOLS, tile_sets
from footlight_editor.widgets import theme
from footlight_editor.widgets.menus import ActionButton
from footlight_editor.widgets.parts import (
    ElidedLabel,
    PanelBar,
    column,
    label,
    paint_hint,
    plain_tip,
    tool_button,
)
from footlight_editor.widgets.pictures import sprite_image

_SIDE = 48
_SHAPES = get_args(Shape)
#: The corners of each collider in a tile's picture, from its top left.
_OUTLINES = {
    "solid": ((0, 0), (1, 0), (1, 1), (0, 1)),
    "one_way": ((0, 0), (1, 0)),
    "slope_up": ((0, 1), (1, 0), (1, 1)),
    "slope_down": ((0, 0), (1, 1), (0, 1)),
}
_NAME = Qt.ItemDataRole.UserRole


class _Tiles(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.hint = ""
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideLeft)  # Names differ at their ends.
        self.setIconSize(QSize(_SIDE, _SIDE))
        self.setGridSize(QSize(_SIDE + 24, _SIDE + 24))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            paint_hint(self.viewport(), self.hint)


class PalettePanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._brush = context, context.service(Brush)
        self._listed: object = None
        self.tiles = _Tiles()
        self._tools = [ActionButton(context, f"tool.{name}") for name, *_ in TOOLS]
        self.flip_x = tool_button("flip-horizontal", "Mirror the tile", self._take, checkable=True)
        self.flip_y = tool_button("flip-vertical", "Turn the tile over", self._take, checkable=True)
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
        painting.row.addWidget(self.title, 1)
        shape = PanelBar(label("Collider", dim=True))
        shape.row.addWidget(self.collider, 1)
        making = PanelBar(self.animate, self.auto, None, self.remove)
        column(self, painting, self.tiles, shape, making, stretch=self.tiles)
        self.setAcceptDrops(True)
        self.tiles.itemSelectionChanged.connect(self._take)
        self.tiles.itemClicked.connect(self._pick_up_brush)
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
        self.title.setText(tilemap.name if tilemap else "")
        self.tiles.hint = (
            "Drag sprites or a sliced image here from the Project panel."
            if tilemap
            else "Select a tilemap, or make one with GameObject > 2D Object > Tilemap."
        )
        known = tilemap.tile_set.tiles if tilemap and tilemap.tile_set else {}
        if self._listed != (listed := (tilemap and tilemap.tile_set, list(known), revision())):
            self._listed, chosen = listed, self._chosen()
            self.tiles.blockSignals(True)
            self.tiles.clear()
            for name, tile in known.items():
                item = QListWidgetItem(_icon(tile), name, self.tiles)
                item.setData(_NAME, name)
                item.setToolTip(plain_tip(f"{name}\nCollider: {tile.collider.replace('_', ' ')}"))
                item.setSelected(name in chosen)
            self.tiles.blockSignals(False)
        for button in self._tools:
            button.refresh()
        self._show_brush()
        self.tiles.viewport().update()

    def _button(self, text: str, tip: str, mode: str) -> Any:
        return tool_button(None, tip, partial(self._change, tile_sets.combine, mode), text=text)

    def _chosen(self) -> list[str]:
        items = sorted(self.tiles.selectedItems(), key=self.tiles.row)
        return [item.data(_NAME) for item in items]

    def _take(self, *_: object) -> None:
        tile = next(iter(self._chosen()), self._brush.tile)
        flips = self.flip_x.isChecked(), self.flip_y.isChecked()
        self._brush.take(tile, *flips, self._brush.rotation)

    def _turn(self) -> None:
        brush = self._brush
        brush.take(brush.tile, brush.flip_x, brush.flip_y, brush.rotation + 90)

    def _pick_up_brush(self) -> None:
        actions = self._context.registry.actions
        painting = (actions[f"tool.{name}"].checked for name, *_ in TOOLS[:3])
        if not any(checked and checked(self._context) for checked in painting):
            self._context.run("tool.tile_brush")

    def _show_brush(self) -> None:
        brush, names = self._brush, self._brush.names
        if names and brush.tile not in self._chosen() and self.tiles.count() == len(names):
            self.tiles.blockSignals(True)
            self.tiles.clearSelection()
            self.tiles.setCurrentRow(names.index(brush.tile) if brush.tile in names else 0)
            self.tiles.blockSignals(False)
        for button, flipped in ((self.flip_x, brush.flip_x), (self.flip_y, brush.flip_y)):
            button.blockSignals(True)
            button.setChecked(flipped)
            button.blockSignals(False)
        self.rotate.setText(f"{brush.rotation}°")
        chosen, tilemap = [name for name in self._chosen() if name in names], brush.tilemap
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


def _icon(tile: Tile) -> QIcon:
    """Its first sprite, with its collider drawn over it."""
    image = sprite_image(sprite := sprites_of(tile)[0])
    small = max(image.width(), image.height()) <= _SIDE
    mode = Qt.TransformationMode
    how = mode.FastTransformation if small else mode.SmoothTransformation
    picture = QPixmap.fromImage(image.scaled(2 * _SIDE, 2 * _SIDE, mode=how))
    for corners in _collider_outlines(tile, sprite):
        _outline(picture, corners, ONE_WAY if tile.collider == "one_way" else SOLID, 3)
    icon, framed = QIcon(picture), picture.copy()
    _outline(framed, _OUTLINES["solid"], theme.ACCENT, 7)
    icon.addPixmap(framed, QIcon.Mode.Selected)
    return icon


def _collider_outlines(tile: Tile, sprite: Sprite) -> list[Any]:
    own: list[Any] = [*tile.outlines, *([*line, *line[::-1]] for line in tile.lines)]
    if tile.collider == "custom" or (own and tile.collider == "one_way"):
        return [[(x, 1 - y) for x, y in points] for points in own or [traced(sprite.region)]]
    return [_OUTLINES[tile.collider]] if tile.collider in _OUTLINES else []


def _outline(picture: QPixmap, corners: Iterable[Any], colour: str, width: int) -> None:
    with QPainter(picture) as painter:
        painter.setPen(QPen(QColor(colour), width))
        painter.translate(width / 2, width / 2)
        painter.drawPolygon([QPointF(x, y) * (picture.width() - width) for x, y in corners])
