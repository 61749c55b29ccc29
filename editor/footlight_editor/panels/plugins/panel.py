"""The plugin manager: each plugin's state, what it adds and what went wrong."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QHeaderView, QSplitter, QTreeWidget, QTreeWidgetItem, QWidget

from footlight.plugins import Plugin
from footlight.scenes import DataAsset
from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, FieldWidget, Gizmo, Item, Panel, Service
from footlight_editor.panels.plugins.host import EditorPlugins
from footlight_editor.panels.scene.tool import is_tool
from footlight_editor.widgets import theme
from footlight_editor.widgets.icons import icon
from footlight_editor.widgets.menus import ActionButton, key_text
from footlight_editor.widgets.parts import PanelBar, column, hint, label, plain_tip, tool_button

_Check, _Fit = Qt.CheckState, QHeaderView.ResizeMode
_STATES = {
    "on": ("On", theme.AXIS_Y),
    "off": ("Off", theme.DIM),
    "failed": ("Failed", theme.ERROR),
    "waiting": ("Waiting", theme.WARNING),
}
_IDLE = {
    "on": "It adds nothing.",
    "off": "It is off in this project. Scenes keep the data of its components.",
    "failed": "It adds nothing until it is mended.",
    "waiting": "It runs only if this project's scripts may. Choose Play > Turn Scripts On.",
}
_NONE = "There are no plugins. New Plugin writes one into this project's plugins folder."


class PluginsPanel(QWidget):
    """`list` has a row for each plugin, and `adds` one for each thing that the chosen one adds."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._plugins = context.service(EditorPlugins)
        self.list = _table("Plugin", "From", "State", stretch=0)
        self.adds = _table("Adds", "Name", "Where", stretch=2)
        self.adds.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.adds.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.title, self.about = label(), label(wrap=True)
        self.title.setStyleSheet("font-size: 15px; font-weight: 600;")
        self.place, self.error = label(dim=True, wrap=True), label(wrap=True)
        self.error.setStyleSheet(
            f"color: {theme.ERROR}; background: {theme.FIELD}; padding: 8px; border-radius: 3px;"
        )
        self.error.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.idle = hint(_NONE)
        self.open_button = tool_button(
            "code-braces", "Open its code, at its error if it has one", self._open, text="Open"
        )
        self.reload_button = tool_button(
            "refresh", "Start it again from its files", self._reload, text="Reload"
        )
        self._note = label("Plugins cannot be changed during Play.", dim=True)
        self._heading, details, halves = QWidget(), QWidget(), QSplitter()
        heading = column(self._heading, self.title, self.about, self.place, self.error)
        heading.setContentsMargins(12, 10, 12, 10)
        heading.setSpacing(6)
        page = column(details, self._heading, self.adds, self.idle, stretch=self.adds)
        page.setStretchFactor(self.idle, 1)
        halves.addWidget(self.list)
        halves.addWidget(details)
        halves.setSizes([300, 520])
        halves.setChildrenCollapsible(False)
        new = ActionButton(context, "plugins.new", "New Plugin")
        bar = PanelBar(new, self._note, None, self.open_button, self.reload_button)
        column(self, bar, halves, stretch=halves)
        self.setFocusProxy(self.list)
        self._rows: dict[str, QTreeWidgetItem] = {}
        self.list.currentItemChanged.connect(self._show_chosen)
        self.list.itemDoubleClicked.connect(self._open)
        self.list.itemChanged.connect(self._follow_tick)
        self._plugins.changed.connect(self.refresh)
        context.play.state_changed.connect(self.refresh)
        self.refresh()

    @property
    def chosen(self) -> Plugin | None:
        item = self.list.currentItem()
        return self._plugins.found.get(item.text(0)) if item else None

    def showEvent(self, event: QShowEvent) -> None:
        self._plugins.look_soon()

    def refresh(self) -> None:
        """Show the plugins as they are now. One that is new becomes the chosen one."""
        found, playing = self._plugins.found, self._context.play.playing
        self.list.blockSignals(True)
        if list(found) != list(self._rows):
            new = [name for name in found if self._rows and name not in self._rows]
            chosen = new[0] if new else self.chosen and self.chosen.name
            self.list.clear()
            self._rows = {name: QTreeWidgetItem(self.list, [name]) for name in found}
            if current := self._rows.get(chosen or "") or self.list.topLevelItem(0):
                self.list.setCurrentItem(current)
        for name, row in self._rows.items():
            _fill_row(row, found[name], playing)
        self.list.blockSignals(False)
        self._note.setVisible(playing)
        self._show_chosen()

    def _show_chosen(self, *_: object) -> None:
        plugin = self.chosen
        rows = list(_added(plugin, self._plugins.items.get(plugin, []))) if plugin else []
        self.adds.clear()
        for picture, *texts in rows:
            row = QTreeWidgetItem(self.adds, texts)
            row.setIcon(0, icon(picture, theme.DIM))
            row.setForeground(2, QColor(theme.DIM))
            row.setToolTip(2, plain_tip(texts[2]))
        self.adds.setVisible(bool(rows))
        self.idle.setVisible(not rows)
        self.idle.setText(_IDLE[plugin.state] if plugin else _NONE)
        self._heading.setVisible(plugin is not None)
        self.open_button.setEnabled(bool(plugin and plugin.path))
        tried = plugin is not None and plugin.state in ("on", "failed")
        self.reload_button.setEnabled(tried and not self._context.play.playing)
        if plugin:
            self.title.setText(plugin.name)
            self.about.setText(plugin.description)
            self.about.setVisible(bool(plugin.description))
            file = self._context.log.shown(str(plugin.path))
            self.place.setText(str(file) if plugin.in_project else f"Package {plugin.module_name}")
            self.error.setText(str(plugin.error or "")[:2000])
            self.error.setToolTip(plain_tip(plugin.error.details if plugin.error else ""))
            self.error.setVisible(plugin.error is not None)

    def _follow_tick(self, row: QTreeWidgetItem) -> None:
        self.list.setCurrentItem(row)
        on = row.checkState(0) == _Check.Checked
        self._context.run("plugins.switch", row.text(0), on)
        self.refresh()

    def _reload(self) -> None:
        if plugin := self.chosen:
            self._context.run("plugins.reload", plugin.name)

    def _open(self, *_: object) -> None:
        if (plugin := self.chosen) and plugin.path:
            error, root = plugin.error, self._context.root
            if error and error.path and (root / error.path).is_file():
                self._context.open_source(error.path, error.line)
            else:
                self._context.open_source(_first_file(plugin.path))


def _table(*titles: str, stretch: int) -> QTreeWidget:
    table = QTreeWidget()
    table.setHeaderLabels(titles)
    table.setRootIsDecorated(False)
    table.setUniformRowHeights(True)
    table.setStyleSheet(f"QTreeView::item {{ height: {theme.ROW_HEIGHT}px; padding-right: 10px }}")
    table.header().setStretchLastSection(False)
    table.header().setSectionResizeMode(_Fit.ResizeToContents)
    table.header().setSectionResizeMode(stretch, _Fit.Stretch)
    return table


def _fill_row(row: QTreeWidgetItem, plugin: Plugin, locked: bool) -> None:
    state, colour = _STATES[plugin.state]
    row.setCheckState(0, _Check.Unchecked if plugin.state == "off" else _Check.Checked)
    tickable = Qt.ItemFlag.ItemIsUserCheckable
    row.setFlags(row.flags() & ~tickable if locked else row.flags() | tickable)
    row.setText(1, "Project" if plugin.in_project else "Installed")
    row.setText(2, state)
    row.setForeground(1, QColor(theme.DIM))
    row.setForeground(2, QColor(colour))


def _first_file(path: Path) -> Path:
    return path / "__init__.py" if path.is_dir() else path


def _added(plugin: Plugin, items: list[Item]) -> Iterator[tuple[str, str, str, str]]:
    """For each thing: an icon, its kind, its name, and where the user meets it."""
    for name, cls in plugin.classes.items():
        if issubclass(cls, DataAsset):
            yield "database", "Data asset", name, "Assets > Create"
        else:
            yield "script-text", "Component", name, "Add Component"
    for importer in plugin.importers:
        yield "import", "Importer", " ".join(importer.endings), f"Gives {importer.kind.__name__}"
    for reader in plugin.readers:
        yield "magnify", "Reader", " ".join(reader.endings), "footlight analyze"
    for command in plugin.commands:
        yield "console", "Command", f"footlight {command.name}", command.summary
    for rule in plugin.rules:
        yield "speedometer", "Finding", _name_of(rule), "Profiler > Findings"
    yield from map(_described, items)


def _described(item: Item) -> tuple[str, str, str, str]:
    match item:
        case Action() if is_tool(item):
            return item.icon or "tools", "Scene tool", item.title, _where(item, "Scene")
        case Action():
            return item.icon or "menu", "Action", item.title, _where(item, "Search Everything")
        case Panel():
            return item.icon or "dock-window", "Panel", item.title, _where(item.opener, "")
        case Gizmo():
            where = "Scene, when selected" if item.selected else "Scene"
            return "vector-circle", "Gizmo", _name_of(item.kind), where
        case FieldWidget():
            return "form-textbox", "Field widget", _name_of(item.kind), "Inspector"
        case Service():
            return "cog", "Service", _name_of(item.make), ""


def _where(action: Action, otherwise: str) -> str:
    place = action.menu.replace("/", " > ") if action.menu else otherwise
    return f"{place} ({key_text(action)})" if action.keys else place


def _name_of(thing: object) -> str:
    return getattr(thing.func if isinstance(thing, partial) else thing, "__name__", str(thing))
