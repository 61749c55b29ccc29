"""The palette's tiles, laid out as they lie in their sheets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QRectF,
    Qt,
)
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QTableView

from footlight.assets import revision
from footlight.tilemap.tile_set import Tile, sprites_of
from footlight_editor.panels.tiles.pictures import TilePictures
from footlight_editor.widgets import theme
from footlight_editor.widgets.parts import paint_hint, plain_tip

#: A row and a column.
Place = tuple[int, int]

_SMALLEST, _FITTED, _LARGEST = 12, range(20, 49), 128
_LOOSE_COLUMNS = 6


def places_of(tiles: Mapping[str, Tile]) -> dict[Place, str]:
    """Each sheet's grid in turn, and then the other tiles in rows."""
    sheets: dict[object, dict[tuple[int, int], str]] = {}
    for name, tile in tiles.items():
        sprite, *others = sprites_of(tile)
        if not others and (rect := sprite.frame.rect):
            x, y, *size = rect
            sheets.setdefault((sprite.texture, *size), {}).setdefault((y, x), name)
    places: dict[Place, str] = {}
    top = 0
    for sheet in sheets.values():
        rows, columns = map(_ranks, zip(*sheet, strict=True))
        # A packed atlas has no grid, and would be mostly gaps.
        if 1 < len(sheet) >= len(rows) * len(columns) / 8:
            places |= {(top + rows[y], columns[x]): name for (y, x), name in sheet.items()}
            top += len(rows)
    placed = set(places.values())
    width = max([_LOOSE_COLUMNS, *(column + 1 for _, column in places)])
    loose = enumerate(name for name in tiles if name not in placed)
    return places | {(top + n // width, n % width): name for n, name in loose}


def _ranks(values: Iterable[int]) -> dict[int, int]:
    return {value: rank for rank, value in enumerate(sorted(set(values)))}


class _Model(QAbstractTableModel):
    def __init__(self, parent: TileGrid) -> None:
        super().__init__(parent)
        self.tiles: Mapping[str, Tile] = {}
        self.places: dict[Place, str] = {}
        self._rows = self._columns = 0

    def lay_out(self, places: dict[Place, str]) -> None:
        self.beginResetModel()
        self.places = places
        self._rows = max((row + 1 for row, _ in places), default=0)
        self._columns = max((column + 1 for _, column in places), default=0)
        self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return self._rows

    def columnCount(self, parent: Any = None) -> int:
        return self._columns

    def tile_at(self, index: Any) -> Tile | None:
        return self.tiles.get(self.places.get((index.row(), index.column()), ""))

    def data(self, index: Any, role: int = 0) -> str | None:
        if role == Qt.ItemDataRole.ToolTipRole and (tile := self.tile_at(index)):
            name = self.places[index.row(), index.column()]
            return plain_tip(f"{name}\nCollider: {tile.collider.replace('_', ' ')}")
        return None


class _Painter(QStyledItemDelegate):
    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model, self._pictures = model, TilePictures()

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        if (tile := self._model.tile_at(index)) is None:
            return
        area = QRectF(option.rect).adjusted(0, 0, -1, -1)
        painter.save()
        painter.fillRect(area, QColor(theme.FIELD))
        self._pictures.draw(painter, area, tile)
        self._pictures.draw_collider(painter, area.adjusted(1, 1, -1, -1), tile)
        if option.state & QStyle.StateFlag.State_Selected:
            colour = QColor(theme.ACCENT)
            painter.setPen(QPen(colour, 2))
            colour.setAlpha(70)
            painter.setBrush(colour)
            painter.drawRect(area.adjusted(1, 1, -1, -1))
        painter.restore()


class TileGrid(QTableView):
    """A drag selects a block. It fits the panel's width until Ctrl and the wheel zoom it."""

    def __init__(self) -> None:
        super().__init__()
        self.hint = ""
        self._side: int | None = None
        self._listed: object = None
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self._model))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(_SMALLEST)

    def show_tiles(self, tiles: Mapping[str, Tile]) -> None:
        """Those that were selected stay so."""
        listed = list(tiles), revision()
        stale = tiles is not self._model.tiles or listed != self._listed
        self._model.tiles, self._listed = tiles, listed
        if stale and (places := places_of(tiles)) != self._model.places:
            chosen = set(self.chosen().values())
            self._model.lay_out(places)
            self.choose(chosen)
            self._fit()
        self.viewport().update()

    @property
    def names(self) -> list[str]:
        return list(self._model.places.values())

    def index_of(self, name: str) -> QModelIndex:
        return self._model.index(*next(k for k, v in self._model.places.items() if v == name))

    def chosen(self) -> dict[Place, str]:
        """The selected tiles, row by row."""
        places = self._model.places
        selected = sorted((each.row(), each.column()) for each in self.selectedIndexes())
        return {place: places[place] for place in selected if place in places}

    def choose(self, names: set[str]) -> None:
        selection, flag = self.selectionModel(), QItemSelectionModel.SelectionFlag
        wanted = QItemSelection()
        selection.blockSignals(True)
        for place, name in self._model.places.items():
            if name in names:
                index = self._model.index(*place)
                wanted.select(index, index)
        selection.select(wanted, flag.ClearAndSelect)
        if not wanted.isEmpty():
            selection.setCurrentIndex(index, flag.NoUpdate)
        selection.blockSignals(False)
        if len(names) == 1:
            self.scrollTo(self.currentIndex())
        self.viewport().update()

    def _fit(self) -> None:
        # Room is left for the scroll bar, whose coming would otherwise change the size again.
        room = self.width() - self.verticalScrollBar().sizeHint().width() - 2 * self.frameWidth()
        side = min(max(room // max(self._model.columnCount(), 1), _FITTED[0]), _FITTED[-1])
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setDefaultSectionSize(self._side or side)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        side = self.verticalHeader().defaultSectionSize() * 1.2 ** (event.angleDelta().y() / 120)
        self._side = min(max(round(side), _SMALLEST), _LARGEST)
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.places:
            paint_hint(self.viewport(), self.hint)
