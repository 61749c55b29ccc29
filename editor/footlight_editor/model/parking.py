"""A scene that waits, with its unsaved edits and its undo history, while a prefab is open."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtGui import QUndoStack

from footlight.scenes import Record, SceneData
from footlight_editor.model.operations import Operation
from footlight_editor.model.scene_file import SceneFile


@dataclass(eq=False)
class Parked:
    """All that the document knew of it. Its steps name objects by id, so they outlive them."""

    file: SceneFile
    path: Path | None
    stack: QUndoStack
    #: Its objects, expanded.
    records: list[Record]
    #: What saving would write.
    data: SceneData
    state: object
    opened_state: object
    saved_state: object
    selection: list[str] = field(default_factory=list)
    followed: list[Operation] = field(default_factory=list)

    @property
    def dirty(self) -> bool:
        return self.state is not self.saved_state
