"""The command palette: one box that finds any action, object or asset."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
)

from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Registry
from footlight_editor.widgets import theme
from footlight_editor.widgets.icons import icon
from footlight_editor.widgets.menus import key_text
from footlight_editor.widgets.parts import search_box

_MOST_OF_A_KIND = 20
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def register(registry: Registry) -> None:
    registry.add(
        Action(
            "edit.palette",
            "Search Everything…",
            Palette,
            menu="Edit",
            group=80,
            key="Ctrl+K",
            icon="magnify",
            listed=False,
        )
    )


@dataclass(frozen=True)
class _Result:
    title: str
    note: str
    icon: str
    choose: Callable[[], object]


class Palette(QFrame):
    """It opens over the window as it is made, and deletes itself when it closes."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.window, Qt.WindowType.Popup)
        self._context = context
        self._results: list[_Result] = []
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setStyleSheet(f"Palette {{ border: 1px solid {theme.ACCENT}; }}")
        self.box = search_box("Search actions, objects and assets")
        self.box.setMinimumHeight(28)
        self.list = QTreeWidget()
        self.list.setColumnCount(2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().resizeSection(1, 170)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 8, 8, 8)
        layout.addWidget(self.box)
        layout.addWidget(self.list)
        self.box.textChanged.connect(self._search)
        self.box.returnPressed.connect(self._choose)
        self.list.itemClicked.connect(self._choose)
        self._search("")
        self.resize(560, 380)
        window = context.window
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 64)))
        self.show()
        self.box.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS:
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _search(self, text: str) -> None:
        words = text.casefold().split()
        found = list(self._actions(words))
        if words:
            for kind in (self._objects, self._assets):
                found += islice(kind(words), _MOST_OF_A_KIND)
            wanted = " ".join(words)
            titles = {result: result.title.casefold() for result in found}
            found.sort(key=lambda r: (titles[r] != wanted, not titles[r].startswith(wanted)))
        self._results = found
        self.list.clear()
        for result in found:
            item = QTreeWidgetItem(self.list, [result.title, result.note])
            item.setIcon(0, icon(result.icon))
            item.setForeground(1, QColor(theme.DIM))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.list.setCurrentIndex(self.list.model().index(0, 0))

    def _choose(self, *_: object) -> None:
        row = self.list.currentIndex().row()
        if row >= 0:
            self.close()
            self._results[row].choose()

    def _actions(self, words: list[str]) -> Iterator[_Result]:
        return (result for text, result in self._all_actions if all(w in text for w in words))

    @cached_property
    def _all_actions(self) -> list[tuple[str, _Result]]:
        context, found = self._context, []
        for action in context.registry.actions.values():
            if not (action.listed and action.is_enabled(context)):
                continue
            run = partial(context.run, action.id)
            runs = {action.title: run}
            if action.choices:
                runs = {f"{action.title}: {t}": partial(run, c) for t, c in action.choices(context)}
            note = "   ".join(filter(None, (action.menu, key_text(action))))
            for title, choose in runs.items():
                text = f"{action.menu or ''} {title} {action.id}".casefold()
                found.append((text, _Result(title, note, action.icon or "chevron-right", choose)))
        return found

    def _objects(self, words: list[str]) -> Iterator[_Result]:
        world = self._context.document.world
        entities = world.entities
        for entity in _matches(self._object_names, words):
            if entities.flags[entity] and world.shelf not in entities.ancestry(entity):
                choose = partial(self._select, entities.handle(entity))
                yield _Result(entities.names[entity], "Object", "cube-outline", choose)

    @cached_property
    def _object_names(self) -> list[str]:
        return [name.casefold() for name in self._context.document.world.entities.names]

    @cached_property
    def _asset_paths(self) -> tuple[list[str], list[str]]:
        paths = self._context.project.assets.paths()
        return paths, [path.removeprefix("assets/").casefold() for path in paths]

    def _assets(self, words: list[str]) -> Iterator[_Result]:
        paths, searchable = self._asset_paths
        for path in (paths[index] for index in _matches(searchable, words)):
            folder, _, name = path.rpartition("/")
            yield _Result(name, folder, "file-outline", partial(self._open_asset, path))

    def _select(self, handle: int) -> None:
        document = self._context.document
        if found := document.world.from_handle(handle):
            document.selection.set([found])

    def _open_asset(self, path: str) -> None:
        if path.lower().endswith(".scene"):
            self._context.run("file.open_scene", path=path)
        elif path.lower().endswith(".py"):
            self._context.open_source(path)
        else:
            self._context.run("assets.reveal", path=path)


def _matches(texts: list[str], words: list[str]) -> list[int]:
    """The indices of the texts that hold every word. Exact ones come first."""
    found = [index for index, text in enumerate(texts) if words[0] in text]
    for word in words[1:]:
        found = [index for index in found if word in texts[index]]
    whole = " ".join(words)
    return sorted(found, key=lambda index: texts[index] != whole)
