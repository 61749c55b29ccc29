"""The dock that holds a panel, and builds it when it is first seen."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QHBoxLayout, QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.registry import Panel
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.boxes import enter_typed
from footlight_editor.widgets.parts import column, tool_button

_TAB_HEIGHT = 25
_TAB_PADDING = 12


class PanelDock(QDockWidget):
    """The panel's widget is hidden whenever it cannot be seen, behind another tab too."""

    def __init__(self, panel: Panel, context: Context) -> None:
        super().__init__(panel.title)
        self.panel = panel
        self._context = context
        self.setObjectName(panel.id)
        self.title_bar = TitleBar(self)
        self.setTitleBarWidget(self.title_bar)
        holder = QWidget()
        holder.setAutoFillBackground(True)
        holder.setMinimumSize(200, 100)
        self._layout = column(holder)
        self.setWidget(holder)
        self.visibilityChanged.connect(self._follow_visibility)
        context.gathering_edits.connect(self._enter_typed)

    def content(self) -> QWidget:
        """The panel's widget, built on the first call."""
        built = self._context.panels
        if self.panel.id not in built:
            built[self.panel.id] = self.panel.build(self._context)
            self._layout.addWidget(built[self.panel.id])
        return built[self.panel.id]

    def replace_panel(self, panel: Panel) -> None:
        """Hold another version of the panel, in the same place."""
        built = self._context.panels.get(panel.id)
        shown = built is not None and not built.isHidden()
        self.drop_content()
        self.panel = panel
        self.setWindowTitle(panel.title)
        self._follow_visibility(shown)

    def drop_content(self) -> None:
        """Delete the panel's widget, if it has been built."""
        if (built := self._context.panels.pop(self.panel.id, None)) is not None:
            built.hide()
            built.deleteLater()

    def _enter_typed(self) -> None:
        enter_typed(self)

    def _follow_visibility(self, visible: bool) -> None:
        if visible or self.panel.id in self._context.panels:
            self.content().setVisible(visible)


class TitleBar(QWidget):
    """A lone dock's title, drawn as a tab. Among real tabs it takes no room."""

    def __init__(self, dock: QDockWidget) -> None:
        super().__init__(dock)
        self.dock = dock
        self._height = _TAB_HEIGHT
        self._close = tool_button("close", "Close", dock.close)
        self._close.setIconSize(QSize(12, 12))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 2, 0)
        row.addWidget(self._close, 0, Qt.AlignmentFlag.AlignRight)
        self.setLayout(row)

    def set_tabbed(self, tabbed: bool) -> None:
        """Give way to a tab bar, or come back."""
        height = 0 if tabbed else _TAB_HEIGHT
        if height != self._height:  # Laying out again would ask again, without end.
            self._height = height
            self._close.setVisible(not tabbed)
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(60, self._height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        title = self.dock.windowTitle()
        tab = self.rect()
        tab.setWidth(self.fontMetrics().horizontalAdvance(title) + 2 * _TAB_PADDING)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FRAME))
            painter.fillRect(tab, QColor(theme.HEADER))
            painter.fillRect(0, 0, tab.width(), 2, QColor(theme.ACCENT))
            painter.drawText(tab.adjusted(0, 2, 0, 0), Qt.AlignmentFlag.AlignCenter, title)
