"""One step of the undo stack, and the state of the scene that the steps move between."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field

from PySide6.QtGui import QUndoCommand

from footlight.errors import FootlightError
from footlight.world import World
from footlight_editor.model.editing.operations import FileOperation, Operation, TargetGone
from footlight_editor.model.tasks import Report, ignore


def touches_scene(operations: list[Operation]) -> bool:
    return any(not isinstance(operation, FileOperation) for operation in operations)


def apply_backwards(
    world: World, operations: list[Operation], report: Report = ignore
) -> list[Operation]:
    """Apply operations, last first. Applying the result in the same way takes that back.

    If a change to files fails, what was applied before it is taken back.
    """
    inverses: list[Operation] = []
    try:
        for operation in reversed(operations):
            with suppress(TargetGone):
                inverses.append(operation.apply(world))
            report(len(inverses))
    except FootlightError:
        apply_backwards(world, inverses)
        raise
    return inverses


@dataclass
class Turn:
    """What takes the document to the other side of one step, be that undo or redo."""

    operations: list[Operation]
    selection: list[str]
    #: Names the scene's content on the other side, to tell whether that is what the file holds.
    state: object
    #: The gesture that may still add to the step.
    gesture: Hashable | None = None
    #: What the user did, kept during Play so that it can be done again to the scene.
    done: list[Operation] = field(default_factory=list)

    def absorb(self, inverses: list[Operation]) -> None:
        """Add later changes. Of a value that is set many times, only the first old one counts."""
        known = {operation.slot for operation in self.operations}
        self.operations += [each for each in inverses if not each.slot or each.slot not in known]


class Step(QUndoCommand):
    """An edit that has been made already, so Qt's first `redo` has nothing to do."""

    def __init__(self, label: str, turn: Turn, take: Callable[[Turn], bool]) -> None:
        super().__init__(label)
        self.turn = turn
        self._take = take
        self._made = True

    def redo(self) -> None:
        if not self._made:
            self._made = True
            self.setObsolete(not self._take(self.turn))

    def undo(self) -> None:
        self._made = False
        self.setObsolete(not self._take(self.turn))
