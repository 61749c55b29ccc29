"""The page that says which layers collide."""

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from footlight.assets import Project
from footlight.physics.settings import TABLE, PhysicsSettings
from footlight_editor.panels.settings.pages import Commit
from footlight_editor.widgets import theme
from footlight_editor.widgets.parts import ElidedLabel, PanelBar, column

_NOTE = "  Layers collide where there is a tick. Name more of them on the Layers page."


class LayerMatrixPage(QWidget):
    """A tick box for each pair of named layers."""

    def __init__(self, commit: Commit) -> None:
        super().__init__()
        self._commit = commit
        self._layers: list[int] = []
        self.grid = QTableWidget()
        self.grid.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.grid.setCornerButtonEnabled(False)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.grid.verticalHeader().setDefaultSectionSize(theme.ROW_HEIGHT + 2)
        bar = PanelBar()
        bar.row.addWidget(ElidedLabel(_NOTE, theme.DIM), 1)
        column(self, bar, self.grid)
        self.grid.itemChanged.connect(self._write)

    def show_settings(self, project: Project) -> None:
        names, grid = project.settings.layers, self.grid
        masks = project.table(TABLE, PhysicsSettings).layer_masks()
        layers = self._layers = [number for number, name in enumerate(names) if name]
        with QSignalBlocker(grid):
            grid.setRowCount(len(layers))
            grid.setColumnCount(len(layers))
            grid.setHorizontalHeaderLabels([names[number] for number in layers])
            grid.setVerticalHeaderLabels([names[number] for number in layers])
            for row, one in enumerate(layers):
                for place, other in enumerate(layers):
                    cell = grid.item(row, place)
                    if cell is None:
                        grid.setItem(row, place, cell := QTableWidgetItem())
                    if place > row:
                        cell.setFlags(Qt.ItemFlag.NoItemFlags)
                    else:
                        cell.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
                        on = masks[one] >> other & 1
                        cell.setCheckState(Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)

    def _write(self, cell: QTableWidgetItem) -> None:
        pair = self._layers[cell.row()], self._layers[cell.column()]
        ignore = cell.checkState() == Qt.CheckState.Unchecked

        def change(project: Project) -> None:
            old = project.table(TABLE, PhysicsSettings)
            project.set_table(TABLE, replace(old, ignored_layers=old.ignoring(*pair, ignore)))

        self._commit(change)
