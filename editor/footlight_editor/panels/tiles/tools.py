"""The brush, rectangle, fill, eraser and picker. With Shift, the first three erase."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from footlight.tilemap import Tilemap, layer_of
from footlight.tilemap.paths import Cell
from footlight_editor.model.context import Context
from footlight_editor.model.tiles import Brush
from footlight_editor.panels.scene.tool import Gesture, Pointer, Tool
from footlight_editor.widgets import theme

_LONGEST_LINE = 2000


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
        code = 0 if self.erases or pointer.shift else self.brush.code(tilemap)
        if code is None:
            self.context.say("Drag some sprites onto the Tile Palette to paint with.")
            self.context.show_panel("tiles")
            return Gesture()
        return self.begin(_Stroke(self, tilemap, code, tilemap.world_to_cell(pointer.world)))

    def begin(self, stroke: _Stroke) -> Gesture:
        raise NotImplementedError


class _Stroke(Gesture):
    """Paints along the mouse's path, with no gap where it moved quickly."""

    def __init__(self, tool: _TileTool, tilemap: Tilemap, code: int, cell: Cell) -> None:
        self.tool, self.tilemap, self.code, self.cell = tool, tilemap, code, cell

    def move(self, pointer: Pointer) -> None:
        if self.tilemap:
            self.draw_to(self.tilemap.world_to_cell(pointer.world))

    def draw_to(self, end: Cell) -> None:
        (x, y), self.cell = self.cell, end
        dx, dy = end[0] - x, end[1] - y
        steps = min(max(abs(dx), abs(dy), 1), _LONGEST_LINE)
        cells = ((x + round(dx * n / steps), y + round(dy * n / steps)) for n in range(steps + 1))
        changes = (layer_of(self.tilemap).boxed(cell, cell, self.code) for cell in cells)
        self.tool.brush.paint(self.tilemap, changes, self)

    def cancel(self) -> None:
        self.tool.context.document.cancel(self)


class _Box(Gesture):
    def __init__(self, stroke: _Stroke) -> None:
        self._stroke, self._other = stroke, stroke.cell

    def move(self, pointer: Pointer) -> None:
        if self._stroke.tilemap:
            self._other = self._stroke.tilemap.world_to_cell(pointer.world)
        width, height = (
            abs(a - b) + 1 for a, b in zip(self._stroke.cell, self._other, strict=True)
        )
        self.readout = f"{width} x {height}"

    def release(self, pointer: Pointer) -> None:
        stroke = self._stroke
        if stroke.tilemap:
            chunks = layer_of(stroke.tilemap).boxed(stroke.cell, self._other, stroke.code)
            stroke.tool.brush.paint(stroke.tilemap, [chunks], self)

    click = release

    def paint(self, painter: QPainter) -> None:
        self._stroke.tool.outline(painter, self._stroke.cell, self._other)


class BrushTool(_TileTool):
    def begin(self, stroke: _Stroke) -> Gesture:
        stroke.draw_to(stroke.cell)
        return stroke


class EraserTool(BrushTool):
    erases = True


class BoxTool(_TileTool):
    def begin(self, stroke: _Stroke) -> Gesture:
        return _Box(stroke)


class FillTool(_TileTool):
    def begin(self, stroke: _Stroke) -> Gesture:
        chunks = layer_of(stroke.tilemap).flooded(stroke.cell, stroke.code)
        with self.context.progress("Filling"):
            self.brush.paint(stroke.tilemap, [chunks], stroke)
        return Gesture()


class PickerTool(_TileTool):
    def press(self, pointer: Pointer) -> Gesture | None:
        tilemap, cell = self.brush.tilemap, self.hover(pointer)
        if tilemap is None or cell is None or pointer.alt:
            return None
        if tile := tilemap.get_tile(cell):
            self.brush.take(tile, *tilemap.get_flips(cell), tilemap.get_rotation(cell))
            self.context.run("tool.tile_brush")
        return Gesture()
