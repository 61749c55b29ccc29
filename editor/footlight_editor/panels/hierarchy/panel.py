"""The Hierarchy's tree, under its search field and the scene's name."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from footlight.scenes.director import Director
from footlight_editor.model.context import Context
from footlight_editor.panels.hierarchy.rows import PREFAB_BLUE
from footlight_editor.panels.hierarchy.tree import ObjectTree
from footlight_editor.widgets import theme
from footlight_editor.widgets.menus import popup
from footlight_editor.widgets.parts import (
    ElidedLabel,
    PanelBar,
    across,
    below,
    column,
    plain_title,
    search_box,
    tool_button,
)


class HierarchyPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.tree = ObjectTree(context)
        self.search = search_box("Name or t:component")
        self.search.setToolTip("A part of a name, or t: and a component, as in t:camera")
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.add_button = tool_button("plus", "Create an object", self._offer_objects)
        self.title = ElidedLabel(colour=theme.DIM)
        self.title.setContentsMargins(8, 0, 4, 0)
        self.title.setFixedHeight(theme.ROW_HEIGHT)
        bar = PanelBar(self.add_button, self.search)
        self.back_button = tool_button(
            "chevron-left", "Leave the prefab", lambda: context.run("prefab.back"), text="Back"
        )
        heading = QWidget()
        across(heading, self.back_button, self.title, stretch=self.title)
        column(self, bar, heading, self.tree, stretch=self.tree)
        self.setFocusProxy(self.tree)
        self.search.textChanged.connect(self.tree.search)
        self.search.installEventFilter(self)
        self.tree.listed.connect(self._show_title)
        context.document.changed.connect(self._show_title)
        context.action_ran.connect(self._name_new_object)
        self._show_title()

    def begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if event.key() == Qt.Key.Key_Escape:
            self.search.clear()
        elif event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.tree.select_row(0)
        else:
            return False
        self.tree.setFocus()
        return True

    def _offer_objects(self) -> None:
        self.tree.setFocus()
        popup(self, self._context, ["GameObject"], below(self.add_button))

    def _name_new_object(self, action_id: str) -> None:
        # An editor that a script drives has nobody to type a name.
        if (
            self._context.interactive
            and self.isVisible()
            and action_id.startswith("object.create_")
        ):
            self.search.clear()
            self.tree.begin_rename()

    def _show_title(self) -> None:
        document, outline = self._context.document, self.tree.outline
        title = (document.path.stem if document.path else "Untitled") + "*" * document.dirty
        director = document.world.services.get(Director) if document.playing else None
        if director and director.active.path and director.active.name != title.rstrip("*"):
            title = director.active.name  # The game has gone on to another scene.
        if outline.searching and self.isVisible():
            title += f"  ·  {len(outline.rows):,} found"
        self.title.colour = PREFAB_BLUE if document.prefab_path else theme.DIM
        self.title.setText(title)
        self.back_button.setVisible(bool(document.parked))
        if document.parked:
            waiting = document.parked[-1].scene.path
            self.back_button.setText(plain_title(waiting.stem[:16] if waiting else "Untitled"))
