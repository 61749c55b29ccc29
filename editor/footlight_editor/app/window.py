"""The main window. It only places the docks and the bars."""

from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import QByteArray, QEvent, Qt
from PySide6.QtGui import QCloseEvent, QContextMenuEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QTabBar, QTabWidget

from footlight_editor.app.bars import MenuBar, PlayBar, Shortcuts, StatusBar
from footlight_editor.app.docks import PanelDock, TitleBar
from footlight_editor.model.context import Context
from footlight_editor.model.registry import Area
from footlight_editor.model.timers import later
from footlight_editor.widgets import theme
from footlight_editor.widgets.icons import icon
from footlight_editor.widgets.menus import popup

DEFAULT_SIZE = (1366, 768)

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class MainWindow(QMainWindow):
    """`may_close` is asked before the user closes the window."""

    def __init__(self, context: Context, may_close: Callable[[], bool]) -> None:
        super().__init__()
        self._context = context
        self._may_close = may_close
        self._before_maximising: QByteArray | None = None
        self._right_width = 0
        context.window = self
        self.setWindowIcon(icon("spotlight-beam", theme.ACCENT, 32))
        option = QMainWindow.DockOption
        self.setDockOptions(
            option.AllowNestedDocks | option.AllowTabbedDocks | option.GroupedDragging
        )
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.docks = {
            panel.id: PanelDock(panel, context) for panel in context.registry.panels.values()
        }
        self._menus = MenuBar(context)
        self.setMenuBar(self._menus)
        self.addToolBar(PlayBar(context))
        self.setStatusBar(StatusBar(context))
        self._shortcuts = Shortcuts(context, self, self.docks)
        context.registry.listeners.append(self._follow_registry)
        context.panel_wanted.connect(self.show_panel)
        self._retitle = later(self, 0, self._fit_title_bars)
        document = context.document
        for signal in (document.changed, document.file_synced, context.settings_changed):
            signal.connect(self._show_title)
        self._show_title()
        self.resize(*DEFAULT_SIZE)
        self._place_docks()
        self._first_layout, self._first_docks = self.saveState(), set(self.docks)
        self.reset_layout()

    def show_panel(self, panel_id: str) -> None:
        """Bring a panel to the front, and give it the focus."""
        dock = self.docks[panel_id]
        if dock.isHidden():
            self.maximise(None)
        dock.show()
        dock.raise_()
        dock.content().show()
        dock.content().setFocus()

    def tabbed_with(self, panel_id: str) -> list[str]:
        """The open panels that share a panel's row of tabs."""
        others = self.tabifiedDockWidgets(self.docks[panel_id])
        return [other.objectName() for other in others if not other.isHidden()]

    @property
    def maximised(self) -> bool:
        """Whether one panel has the whole window."""
        return self._before_maximising is not None

    def maximise(self, panel_id: str | None) -> None:
        """Give one panel the whole window. None puts the layout back."""
        if self._before_maximising is not None:
            self.restoreState(self._before_maximising)
            self._before_maximising = None
        if panel_id is not None:
            self.show_panel(panel_id)
            self._before_maximising = self.saveState()
            for name, dock in self.docks.items():
                dock.setVisible(name == panel_id)

    def reset_layout(self) -> None:
        """Put every panel where it first was."""
        self._before_maximising = None
        self.restoreState(self._first_layout)
        if any(dock.isFloating() for dock in self.docks.values()):
            # Qt sets the last dock of a floating group of tabs afloat as it empties the group.
            self.restoreState(self._first_layout)
        for name, dock in self.docks.items():
            if name not in self._first_docks:
                self._place_late(dock)
        self._fit_title_bars()
        self._size_docks()

    def restore_layout(self) -> None:
        """Arrange the window as the user last left it. The first time, it fills the screen."""
        preferences = self._context.preferences
        if not self.restoreGeometry(QByteArray.fromHex(preferences.get("geometry", "").encode())):
            self.resize(self.screen().availableSize())
            self.reset_layout()
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.restoreState(QByteArray.fromHex(preferences.get("layout", "").encode()))
        self._right_width = preferences.get("right_width", self._right_width)
        self._fit_title_bars()

    def remember_layout(self) -> None:
        """Keep the arrangement for the next time."""
        layout = self._before_maximising or self.saveState()
        for name, state in (("geometry", self.saveGeometry()), ("layout", layout)):
            self._context.preferences.set(name, bytes(state.data()).hex())
        self._context.preferences.set("right_width", self._right_width)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._may_close())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """With no central widget, Qt would give all the new width to the right-hand docks."""
        super().resizeEvent(event)
        rest = self._shown_in(Qt.DockWidgetArea.LeftDockWidgetArea)
        centre = [dock for dock in rest if dock.panel.area == "centre"]
        if centre and (right := self._shown_in(Qt.DockWidgetArea.RightDockWidgetArea)):
            spare = right[0].width() - (wanted := min(self._right_width, self.width() // 2))
            if len({dock.x() for dock in right}) == 1:
                self.resizeDocks(
                    [centre[0], right[0]], [centre[0].width() + spare, wanted], _ACROSS
                )

    def _shown_in(self, area: Qt.DockWidgetArea) -> list[PanelDock]:
        """Tabs that are behind others are parked outside the window."""
        docked = (dock for dock in self.docks.values() if self.dockWidgetArea(dock) == area)
        return [d for d in docked if not (d.isHidden() or d.isFloating()) and d.x() >= 0]

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        under = self.childAt(event.pos())
        title = None
        if isinstance(under, TitleBar):
            title = under.dock.windowTitle()
        elif isinstance(under, QTabBar) and under.parent() is self:
            title = under.tabText(under.tabAt(under.mapFromGlobal(event.globalPos())))
        for name, dock in self.docks.items():
            if dock.windowTitle() == title:
                items = ("window.maximise", "window.close_panel")
                popup(self, self._context, items, event.globalPos(), panel=name)

    def event(self, event: QEvent) -> bool:
        # Qt has no signal for docks becoming tabs, but the window is then laid out again.
        if event.type() == QEvent.Type.LayoutRequest and hasattr(self, "_retitle"):
            self._retitle.start()
        if event.type() == QEvent.Type.MouseButtonRelease:  # A separator may have been dragged.
            right = self._shown_in(Qt.DockWidgetArea.RightDockWidgetArea)
            self._right_width = right[0].width() if right else self._right_width
        return super().event(event)

    def _follow_registry(self) -> None:
        panels = self._context.registry.panels
        gone = [dock for name, dock in self.docks.items() if name not in panels]
        if gone or panels.keys() - self.docks.keys():
            self.maximise(None)
        if gone:
            layout = self.saveState()
            for dock in gone:
                self._remove_dock(dock)
            self.restoreState(layout)  # Qt then keeps their places, in case they come back.
        for name, panel in panels.items():
            if name not in self.docks:
                dock = self.docks[name] = PanelDock(panel, self._context)
                if not self.restoreDockWidget(dock):
                    self._place_late(dock)
            elif self.docks[name].panel is not panel:
                self.docks[name].replace_panel(panel)
        self._menus.follow_registry()
        self._shortcuts.follow_registry()
        self._retitle.start()

    def _remove_dock(self, dock: PanelDock) -> None:
        del self.docks[dock.panel.id]
        dock.blockSignals(True)
        dock.drop_content()
        self.removeDockWidget(dock)
        dock.setObjectName("")  # It lingers until the event loop runs, and must not be restored.
        dock.deleteLater()

    def _place_late(self, dock: PanelDock) -> None:
        """Put a plugin's panel among the tabs of its area, behind the one that is in front."""
        docked = [
            other
            for name, other in self.docks.items()
            if name in self._first_docks and not (other.isHidden() or other.isFloating())
        ]
        alike = [other for other in docked if other.panel.area == dock.panel.area]
        dock.hide()
        dock.setFloating(False)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        front = next((other for other in alike if not other.visibleRegion().isEmpty()), None)
        if alike:
            self.tabifyDockWidget(front or alike[0], dock)
        dock.setVisible(dock.panel.open_at_start)
        if alike:
            (front or alike[0]).raise_()

    def _fit_title_bars(self) -> None:
        for name, dock in self.docks.items():
            dock.title_bar.set_tabbed(bool(self.tabbed_with(name)) and not dock.isFloating())
        for bar in self.children():
            if isinstance(bar, QTabBar):
                bar.setDrawBase(False)  # Qt turns it on again for a bar that it reuses.

    def _show_title(self, *_: object) -> None:
        document = self._context.document
        scene = document.path.name if document.path else "Untitled"
        title = f"{scene}{'*' * document.dirty} - {self._context.project.settings.name} - Footlight"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))  # Qt's placeholder, escaped.

    def _place_docks(self) -> None:
        areas: dict[str, list[PanelDock]] = {}
        for dock in self.docks.values():
            areas.setdefault(dock.panel.area, []).append(dock)
        front = {area: docks[0] for area, docks in areas.items()}
        top = [front[area] for area in ("left", "centre") if area in front]
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, top[0])
        self.splitDockWidget(top[0], front["bottom"], _DOWN)
        for first, second in pairwise(top):
            self.splitDockWidget(first, second, _ACROSS)
        if "right" in front:
            self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, front["right"])
        for docks in areas.values():
            for dock in docks[1:]:
                self.tabifyDockWidget(docks[0], dock)
            docks[0].raise_()
        for dock in self.docks.values():
            dock.setVisible(dock.panel.open_at_start)

    def _size_docks(self) -> None:
        front = {dock.panel.area: dock for dock in reversed(self.docks.values())}
        width, height = self.width(), self.height()
        side, inspector = max(220, width // 7), max(330, width // 5)
        self._right_width = inspector
        widths: dict[Area, int] = {
            "left": side,
            "centre": width - side - inspector,
            "right": inspector,
        }
        heights: dict[Area, int] = {"centre": height * 62 // 100, "bottom": height * 38 // 100}
        for sizes, direction in ((widths, _ACROSS), (heights, _DOWN)):
            areas = [area for area in sizes if area in front]
            self.resizeDocks([front[a] for a in areas], [sizes[a] for a in areas], direction)
