"""The brush, rectangle, fill, eraser and picker. With Shift, the first three erase."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform

from footlight.tilemap import Tile, Tilemap, layer_of
from footlight.tilemap.codes import POSE, POSES, Codes
from footlight.tilemap.paths import Cell
from footlight_editor.model.context import Context
from footlight_editor.model.objects.tiles import Brush
from footlight_editor.panels.scene.tool import Gesture, Pointer, Tool
from footlight_editor.panels.tiles.pictures import TilePictures
from footlight_editor.widgets import theme

_LONGEST_LINE = 2000
_MOST_SHOWN = 1024
_WIDEST_PICK = 128


class _TileTool(Tool):
    erases = False

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.brush = context.service(Brush)

    def hover(self, pointer: Pointer) -> Cell | None:
        tilemap = self.brush.tilemap
        return tilemap.world_to_cell(pointer.world) if tilemap else None

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor

    def paint(self, painter: QPainter) -> None:
        if self.pointer and (cell := self.hover(self.pointer)):
            self.outline(painter, cell, cell)

    def outline(self, painter: QPainter, corner: Cell, other: Cell) -> None:
        if tilemap := self.brush.tilemap:
            (left, right), (bottom, top) = map(sorted, zip(corner, other, strict=True))
            cells = (left, bottom), (right + 1, bottom), (right + 1, top + 1), (left, top + 1)
            colour = QColor(theme.ERROR if self.erases else theme.ACCENT)
            painter.setPen(QPen(colour, 2))
            colour.setAlpha(60)
            painter.setBrush(colour)
            points = [self.viewpoint.to_screen(tilemap.cell_to_world(cell)) for cell in cells]
            painter.drawPolygon(QPolygonF(points))

    def press(self, pointer: Pointer) -> Gesture | None:
        tilemap = self.brush.tilemap
        if tilemap is None or pointer.alt:
            return None
        codes = None if self.erases or pointer.shift else self.brush.codes(tilemap)
        if codes is not None and not codes.any():
            self.context.say("Drag some sprites onto the Tile Palette to paint with.")
            self.context.show_panel("tiles")
            return Gesture()
        return self.begin(_Stroke(self, tilemap, codes, tilemap.world_to_cell(pointer.world)))

    def begin(self, stroke: _Stroke) -> Gesture:
        raise NotImplementedError


class _Stroke(Gesture):
    """Paints along the mouse's path, with no gap where it moved quickly."""

    def __init__(self, tool: _TileTool, tilemap: Tilemap, codes: Codes | None, cell: Cell) -> None:
        """A block of `codes` repeats from its top left at `cell`. With None it erases."""
        self.tool, self.tilemap, self.cell, self._start = tool, tilemap, cell, cell
        self._size = (1, 1) if codes is None else codes.shape[::-1]
        self.code = 0 if codes is None else np.roll(codes, (cell[1] + 1, cell[0]), (0, 1))

    def move(self, pointer: Pointer) -> None:
        if self.tilemap:
            self.draw_to(self.tilemap.world_to_cell(pointer.world))

    def draw_to(self, end: Cell) -> None:
        (x, y), self.cell = self.cell, end
        dx, dy = end[0] - x, end[1] - y
        steps = min(max(abs(dx), abs(dy), 1), _LONGEST_LINE)
        cells = ((x + round(dx * n / steps), y + round(dy * n / steps)) for n in range(steps + 1))
        boxes = dict.fromkeys(map(self._block_at, cells))
        changes = (layer_of(self.tilemap).boxed(*box, self.code) for box in boxes)
        self.tool.brush.paint(self.tilemap, changes, self)

    def _block_at(self, cell: Cell) -> tuple[Cell, Cell]:
        (x, y), (width, height) = cell, self._size
        left, top = x - (x - self._start[0]) % width, y + (self._start[1] - y) % height
        return (left, top), (left + width - 1, top - height + 1)

    def cancel(self) -> None:
        self.tool.context.document.cancel(self)


class _Box(Gesture):
    """Drags out a rectangle of cells, and gives its two corners to `use`."""

    def __init__(self, tool: _TileTool, cell: Cell, use: Callable[[Cell, Cell], None]) -> None:
        self._tool, self._corner, self._other, self._use = tool, cell, cell, use

    def move(self, pointer: Pointer) -> None:
        self._other = self._tool.hover(pointer) or self._other
        width, height = (abs(a - b) + 1 for a, b in zip(self._corner, self._other, strict=True))
        self.readout = f"{width} x {height}"

    def release(self, pointer: Pointer) -> None:
        self._use(self._corner, self._other)

    click = release

    def paint(self, painter: QPainter) -> None:
        self._tool.outline(painter, self._corner, self._other)


class BrushTool(_TileTool):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._pictures = TilePictures()

    def paint(self, painter: QPainter) -> None:
        """What a click would paint shows under the mouse."""
        pointer, tilemap = self.pointer, self.brush.tilemap
        if not (pointer and tilemap and tilemap.tile_set) or self.erases or pointer.shift:
            super().paint(painter)
            return
        (left, top), rows = tilemap.world_to_cell(pointer.world), self.brush.block[::-1]
        if rows.size <= _MOST_SHOWN:
            tiles, poses = tilemap.tile_set.tiles, self.brush.poses[::-1]
            for (down, across), name in np.ndenumerate(rows):
                if name:
                    cell = left + across, top - down
                    self._show(painter, tilemap, cell, tiles[name], int(poses[down, across]))
        self.outline(painter, (left, top), (left + rows.shape[1] - 1, top - len(rows) + 1))

    def _show(self, painter: QPainter, tilemap: Tilemap, cell: Cell, tile: Tile, bits: int) -> None:
        x, y = cell
        corner, right, up = (
            self.viewpoint.to_screen(tilemap.cell_to_world(each))
            for each in (cell, (x + 1, y), (x, y + 1))
        )
        across, down, middle = right - corner, corner - up, QLineF(right, up).center()
        pose = QTransform(across.x(), across.y(), down.x(), down.y(), middle.x(), middle.y())
        (a, b), (c, d) = POSES[bits >> POSE]
        pose = QTransform(a, -b, -c, d, 0, 0) * pose  # A picture's y runs down.
        painter.save()
        painter.setOpacity(0.8)
        painter.setTransform(pose, True)
        painter.drawImage(QRectF(-0.5, -0.5, 1, 1), self._pictures.image(tile))
        painter.restore()

    def begin(self, stroke: _Stroke) -> Gesture:
        stroke.draw_to(stroke.cell)
        return stroke


class EraserTool(BrushTool):
    erases = True


class BoxTool(_TileTool):
    def begin(self, stroke: _Stroke) -> Gesture:
        def fill(corner: Cell, other: Cell) -> None:
            if stroke.tilemap:
                chunks = layer_of(stroke.tilemap).boxed(corner, other, stroke.code)
                self.brush.paint(stroke.tilemap, [chunks], stroke)

        return _Box(self, stroke.cell, fill)


class FillTool(_TileTool):
    def begin(self, stroke: _Stroke) -> Gesture:
        chunks = layer_of(stroke.tilemap).flooded(stroke.cell, stroke.code)
        with self.context.progress("Filling"):
            self.brush.paint(stroke.tilemap, [chunks], stroke)
        return Gesture()


class PickerTool(_TileTool):
    def press(self, pointer: Pointer) -> Gesture | None:
        cell = self.hover(pointer)
        return None if cell is None or pointer.alt else _Box(self, cell, self._take)

    def _take(self, corner: Cell, other: Cell) -> None:
        across, up = (range(min(e), max(e) + 1) for e in zip(corner, other, strict=True))
        tilemap = self.brush.tilemap
        if max(len(across), len(up)) > _WIDEST_PICK:
            self.context.say(f"The picker takes up to {_WIDEST_PICK} by {_WIDEST_PICK} cells.")
        elif tilemap and self.brush.take_cells(tilemap, product(across, up)):
            self.context.run("tool.tile_brush")
