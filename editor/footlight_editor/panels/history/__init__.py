"""The History panel: the undo stack as a list. A click goes to that point."""

from PySide6.QtWidgets import QUndoView

from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Panel, Registry
from footlight_editor.widgets import theme


def register(registry: Registry) -> None:
    registry.add(
        Panel("history", "History", _History, area="right", icon="history", open_at_start=False),
        Action(
            "edit.history",
            "Undo History",
            lambda context: context.show_panel("history"),
            menu="Edit",
            group=10,
            icon="history",
        ),
    )


class _History(QUndoView):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._document = context.document
        self.setEmptyLabel("Before any edit")
        self.setUniformItemSizes(True)
        self.setStyleSheet(f"QListView::item {{ height: {theme.ROW_HEIGHT}px; padding-left: 6px }}")
        context.document.world_changed.connect(self._follow_stack)
        self._follow_stack()

    def _follow_stack(self) -> None:
        self.setStack(self._document.undo_stack)
