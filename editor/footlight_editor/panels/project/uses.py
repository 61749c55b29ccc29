"""The results of Find References."""

from collections.abc import Callable

from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from footlight.assets import Use
from footlight.errors import counted
from footlight_editor.model.context import Context
from footlight_editor.widgets.parts import ElidedLabel, PanelBar, column, tool_button


class UsesView(QWidget):
    """A double click goes to the script's line, or to the object in its scene."""

    def __init__(self, context: Context, close: Callable[[], None]) -> None:
        super().__init__()
        self._context = context
        self._uses: list[Use] = []
        self.title = ElidedLabel()
        self.list = QTreeWidget()
        self.list.setHeaderLabels(["File", "Place"])
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setColumnWidth(0, 260)
        self.list.itemActivated.connect(self._go)
        bar = PanelBar(
            tool_button("arrow-left", "Back to the assets", close), self.title, stretch=self.title
        )
        column(self, bar, self.list, stretch=self.list)

    def show_uses(self, name: str, uses: list[Use]) -> None:
        """List the uses of the asset called `name`."""
        self._uses = uses
        count = counted(len(uses), "reference") if uses else "No references"
        self.title.setText(f"{count} to {name}")
        self.list.clear()
        self.list.addTopLevelItems(
            [QTreeWidgetItem([u.path + (f":{u.line}" if u.line else ""), u.place]) for u in uses]
        )

    def _go(self, row: QTreeWidgetItem) -> None:
        context, document = self._context, self._context.document
        use = self._uses[self.list.indexOfTopLevelItem(row)]
        file = context.root / use.path if use.path in context.project.assets.index.files else None
        if use.line:
            context.open_source(use.path, use.line)
            return
        if file and file != document.path:
            context.run("assets.open", path=use.path)
        if use.object_id and file in (None, document.path):
            document.selection.set_ids([use.object_id])
