"""What a drop on a folder does: import files, move assets, or make a prefab."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractItemView

from footlight.assets.paths import is_within, parent_of
from footlight_editor.model.assets.asset_drags import files_in, object_ids_in, references_in
from footlight_editor.model.context import Context

_DRAGS = (QEvent.Type.DragEnter, QEvent.Type.DragMove, QEvent.Type.Drop)


class FolderDrops(QObject):
    """Takes the drops on a view. `target` is the folder under an acceptable drag."""

    def __init__(
        self, context: Context, view: QAbstractItemView, folder_at: Callable[[QPoint], str]
    ) -> None:
        super().__init__(view)
        self.target: str | None = None
        self._context = context
        self._folder_at = folder_at
        self._surface = view.viewport()
        view.setAcceptDrops(True)
        self._surface.setAcceptDrops(True)
        self._surface.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DragLeave:
            self._aim(None)
        if event.type() not in _DRAGS or not isinstance(event, QDropEvent):
            return False
        folder = self._folder_at(event.position().toPoint())
        action = self._action_for(event.mimeData(), folder)
        # Always a copy: after a move, the file manager or the Hierarchy would delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(action is not None or event.type() == QEvent.Type.DragEnter)
        dropped = event.type() == QEvent.Type.Drop
        self._aim(folder if action and not dropped else None)
        if action and dropped:
            # It may ask something, which must wait for the drag.
            QTimer.singleShot(0, self, action)
        return True

    def _aim(self, folder: str | None) -> None:
        if folder != self.target:
            self.target = folder
            self._surface.update()

    def _action_for(self, mime: QMimeData, folder: str) -> Callable[[], object] | None:
        context, index = self._context, self._context.project.assets.index
        paths = [
            path
            for path in (str(reference.get("path")) for reference in references_in(mime))
            if (path in index.files or path in index.children)
            and parent_of(path) != folder
            and not is_within(folder, path)
        ]
        if paths:
            return partial(context.run, "assets.move", paths=paths, folder=folder)
        if ids := object_ids_in(mime):
            return partial(context.run, "prefab.create", ids=ids, folder=folder)
        if files := files_in(mime):
            return partial(context.run, "assets.import", files=files, folder=folder)
        return None
