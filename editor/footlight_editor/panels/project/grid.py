"""The Project panel's view of assets: thumbnails, or at the smallest size a list."""

from PySide6.QtCore import (
    QAbstractItemModel,
    QItemSelection,
    QItemSelectionModel,
    QPoint,
    QRect,
    QRectF,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QDrag, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from footlight.assets.paths import parent_of
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.panels.project.drops import FolderDrops
from footlight_editor.panels.project.items import Index, Item, ItemModel
from footlight_editor.widgets import theme
from footlight_editor.widgets.icons import icon, pixmap
from footlight_editor.widgets.parts import Hinted
from footlight_editor.widgets.pictures import draw_fitted, shrunk
from footlight_editor.widgets.thumbnails import Thumbnails

LIST_SIZE, LARGEST_SIZE = 16, 96
_LABEL_HEIGHT = 20


class AssetGrid(Hinted, QListView):
    """It shows the editor's selection of assets, and changes that on a click or a key."""

    expansion_toggled = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.side = LIST_SIZE
        self.rows = ItemModel(context, self)
        self.thumbnails = context.service(Thumbnails)
        self._clicking = False
        self._context = context
        self._selection = context.service(AssetSelection)
        self.setModel(self.rows)
        self.setItemDelegate(tile := _Tile(self))
        context.gathering_edits.connect(tile.rename)  # The dock has closed the field by then.
        self.setUniformItemSizes(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionRectVisible(True)
        self.setDragEnabled(True)
        self.drops = FolderDrops(context, self, self._folder_at)
        self.thumbnails.ready.connect(self._repaint)
        self._selection.changed.connect(self.show_selection)

    def set_side(self, side: int) -> None:
        """Set the size of the thumbnails, in pixels."""
        self.side = side
        self.setFlow(QListView.Flow.LeftToRight if self.tiled else QListView.Flow.TopToBottom)
        self.setWrapping(self.tiled)
        self.setSpacing(2 if self.tiled else 0)
        self.doItemsLayout()
        self.verticalScrollBar().setSingleStep(theme.ROW_HEIGHT)

    @property
    def tiled(self) -> bool:
        """Whether it shows a grid, not a list."""
        return self.side > LIST_SIZE

    def item_at(self, point: QPoint) -> Item | None:
        index = self.indexAt(point)
        return self.rows.items[index.row()] if index.isValid() else None

    def arrow_rect(self, cell: QRect) -> QRect:
        """Where in its cell a sheet has the arrow that shows its sprites."""
        if self.tiled:
            return QRect(cell.right() - 17, cell.top() + self.side // 2 - 4, 16, 16)
        return QRect(cell.left() + 2, cell.center().y() - 7, 16, 16)

    def highlight(self, paths: list[str]) -> None:
        """Mark some rows as selected."""
        ranges = QItemSelection()
        indexes = [index for index in map(self.rows.index_of, paths) if index.isValid()]
        for index in indexes:
            ranges.select(index, index)
        flag = QItemSelectionModel.SelectionFlag
        self.selectionModel().select(ranges, flag.ClearAndSelect)
        if indexes and self.currentIndex() not in indexes:
            self.selectionModel().setCurrentIndex(indexes[-1], flag.NoUpdate)

    def show_selection(self) -> None:
        if set(self._highlighted()) != set(self._selection.paths):
            self.highlight(self._selection.paths)

    def commit_selection(self) -> None:
        """Make the highlighted rows the editor's selection."""
        self._selection.select(self._highlighted())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._clicking = not self._toggle_at(event.position().toPoint())
        if self._clicking:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        # Not on the press, or the Inspector would lose the field that a drag is bound for.
        super().mouseReleaseEvent(event)
        if self._clicking:
            self._clicking = False
            self.commit_selection()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if not self._toggle_at(point) and (item := self.item_at(point)):
            self._context.run("assets.open", path=item.path)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if self.state() == QListView.State.EditingState:
            event.accept()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and current.isValid():
            self._context.run("assets.open", path=self.rows.items[current.row()].path)
        elif event.key() == Qt.Key.Key_Backspace and (above := parent_of(self._selection.folder)):
            self._selection.open_folder(above)
        else:
            before = self._highlighted()
            super().keyPressEvent(event)
            if self._highlighted() != before:
                self.commit_selection()

    def startDrag(self, actions: Qt.DropAction) -> None:
        indexes = self.selectedIndexes()
        if not indexes:
            return
        self._clicking = False
        drag = QDrag(self)
        item = self.rows.items[indexes[0].row()]
        image = self.thumbnails.image(item.path)
        drag.setPixmap(QPixmap(shrunk(image, 32)) if image else pixmap(*item.look, size=24))
        drag.setHotSpot(QPoint(-12, -12))
        drag.setMimeData(self.rows.mimeData(indexes))
        # A drop must never make Qt remove rows, so only a copy is offered.
        drag.exec(Qt.DropAction.CopyAction)
        self.show_selection()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.drops.target == self._selection.folder:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.ACCENT))
                painter.drawRect(self.viewport().rect().adjusted(0, 0, -1, -1))

    def _repaint(self) -> None:
        self.viewport().update()

    def _highlighted(self) -> list[str]:
        rows = sorted(index.row() for index in self.selectionModel().selectedIndexes())
        return [self.rows.items[row].path for row in rows]

    def _toggle_at(self, point: QPoint) -> bool:
        item = self.item_at(point)
        on_arrow = self.arrow_rect(self.visualRect(self.indexAt(point))).contains(point)
        if item and on_arrow and self.rows.sprite_names(item):
            self.expansion_toggled.emit(item.path)
            return True
        return False

    def _folder_at(self, point: QPoint) -> str:
        item = self.item_at(point)
        return item.path if item and item.is_folder else self._selection.folder


class _Tile(QStyledItemDelegate):
    def __init__(self, grid: AssetGrid) -> None:
        super().__init__(grid)
        self._grid = grid
        self._typed: tuple[str, str] | None = None

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        side = self._grid.side
        if self._grid.tiled:
            return QSize(max(side + 32, 76), side + 8 + _LABEL_HEIGHT)
        return QSize(100, theme.ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid = self._grid
        item, cell = grid.rows.items[index.row()], option.rect  # type: ignore[attr-defined]
        selected = option.state & QStyle.StateFlag.State_Selected  # type: ignore[attr-defined]
        picture, text = self._layout(cell, item)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(
            QColor(theme.ACCENT) if grid.drops.target == item.path else Qt.PenStyle.NoPen
        )
        painter.setBrush(
            QColor(theme.SELECTION if selected else theme.FIELD if item.owner else theme.PANEL)
        )
        painter.drawRoundedRect(QRectF(cell).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
        if image := grid.thumbnails.image(item.path):
            draw_fitted(painter, QRectF(picture), image)
            if grid.tiled and item.path.lower().endswith(".prefab"):  # Or it passes for its image.
                badge = QRect(picture.left() - 6, picture.bottom() - 17, 20, 20)
                painter.setBrush(QColor(theme.FRAME))
                painter.drawEllipse(badge)
                icon(*item.look).paint(painter, badge.adjusted(2, 2, -2, -2))
        else:
            icon(*item.look, size=LARGEST_SIZE // 2 if grid.tiled else LIST_SIZE).paint(
                painter, picture
            )
        if grid.rows.problem(item):
            corner = QRect(picture.right() - 13, picture.bottom() - 13, 16, 16)
            icon("alert-circle", theme.ERROR).paint(painter, corner)
        if grid.rows.sprite_names(item):
            self._paint_arrow(painter, grid.arrow_rect(cell), item.path in grid.rows.expanded)
        painter.setPen(QColor(theme.TEXT))
        metrics, name = painter.fontMetrics(), item.name
        if metrics.horizontalAdvance(name) > text.width():  # The picture tells the ending.
            stem = name if item.is_folder else name.rpartition(".")[0] or name
            name = metrics.elidedText(stem, Qt.TextElideMode.ElideMiddle, text.width())
        across = Qt.AlignmentFlag.AlignHCenter if grid.tiled else Qt.AlignmentFlag.AlignLeft
        painter.drawText(text, across | Qt.AlignmentFlag.AlignVCenter, name)
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = QLineEdit(parent)
        field.setProperty("path", self._grid.rows.items[index.row()].path)
        return field

    def updateEditorGeometry(
        self, field: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        text = self._layout(option.rect, self._grid.rows.items[index.row()])[1]  # type: ignore[attr-defined]
        field.setGeometry(text.adjusted(-2, 0, max(2, 140 - text.width()), 0))

    def setModelData(self, field: QWidget, model: QAbstractItemModel, index: Index) -> None:
        # Renaming rebuilds the rows, which has to wait until the view has closed its field.
        if field.property("modified"):
            field.setProperty("modified", False)
            self._typed = field.property("path"), field.property("text")
            QTimer.singleShot(0, self, self.rename)

    def rename(self) -> None:
        """Give a file the name that was typed for it, unless that has been done."""
        typed, self._typed = self._typed, None
        if typed:
            self._grid.rows.rename(*typed)

    def _layout(self, cell: QRect, item: Item) -> tuple[QRect, QRect]:
        side = self._grid.side
        if self._grid.tiled:
            picture = QRect(cell.center().x() - side // 2 + 1, cell.top() + 5, side, side)
            return picture, cell.adjusted(2, cell.height() - _LABEL_HEIGHT, -2, 0)
        indent = 38 if item.owner else 20
        picture = QRect(cell.left() + indent, cell.center().y() - 7, side, side)
        return picture, cell.adjusted(indent + side + 6, 0, -2, 0)

    def _paint_arrow(self, painter: QPainter, area: QRect, expanded: bool) -> None:
        open_arrow = "chevron-left" if self._grid.tiled else "chevron-down"
        if self._grid.tiled:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.HOVER))
            painter.drawEllipse(area)
        icon(open_arrow if expanded else "chevron-right").paint(painter, area)
