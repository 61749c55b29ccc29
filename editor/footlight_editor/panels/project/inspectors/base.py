"""What the inspectors of assets share."""

from PySide6.QtWidgets import QLabel, QWidget

from footlight.assets import Changes
from footlight.assets.meta import META
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.model.timers import later
from footlight_editor.panels.project.items import Item
from footlight_editor.widgets import theme
from footlight_editor.widgets.asset_form import form, title_bar
from footlight_editor.widgets.parts import ElidedLabel, column, label
from footlight_editor.widgets.pictures import Preview


class AssetInspector(QWidget):
    """A title, any problem of the file, the subclass's rows, and a preview."""

    def __init__(self, context: Context, paths: list[str]) -> None:
        super().__init__()
        self.context = context
        self.assets = context.project.assets
        self.paths = paths
        self.path = paths[0]
        self.file = context.service(AssetSelection).file_of(self.path) or self.path
        owner = self.file if self.file != self.path else ""
        item = Item(self.path, self.path in self.assets.index.children, owner)
        title = ElidedLabel(item.name if len(paths) == 1 else f"{len(paths):,} assets")
        bar = title_bar(item.look[0], title)
        self.problem = label(wrap=True)
        self.problem.setStyleSheet(f"color: {theme.ERROR}")
        self.problem.setMargin(10)
        self.preview = Preview()
        body = QWidget()
        self.form = form(body)
        column(self, bar, self.problem, body, self.preview).addStretch(1)
        self.add_rows()
        self._refresh()
        # Other listeners may yet close this inspector, so it looks again a moment later.
        self._soon = later(self, 0, self._refresh)
        context.assets_changed.connect(self._follow)
        context.settings_changed.connect(self._refresh)

    def add_rows(self) -> None:
        """Fill `form`, once."""

    def refresh(self) -> None:
        """Show the assets as they are now."""

    def add_fact(self, title: str) -> QLabel:
        """Add a row that only informs."""
        value = ElidedLabel(colour=theme.DIM)
        value.setMinimumHeight(18)
        self.form.addRow(title, value)
        return value

    def show_fact(self, row: QLabel, text: str | None) -> None:
        """Set a row's text. With None the row is hidden."""
        row.setText(text or "")
        self.form.setRowVisible(row, text is not None)

    def _follow(self, _: Changes) -> None:
        self._soon.start()

    def _refresh(self) -> None:
        if not all(map(self.context.service(AssetSelection).file_of, self.paths)):
            return
        self.refresh()
        problems = self.assets.problems
        problem = problems.get(self.file + META) or problems.get(self.file)
        self.problem.setText(str(problem or ""))
        self.problem.setHidden(problem is None)
