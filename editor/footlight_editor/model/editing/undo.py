"""The undo stack, its steps, and the state of the scene that the steps move between."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QUndoCommand, QUndoStack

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
        known = self._slots
        self.operations += [each for each in inverses if not each.slot or each.slot not in known]
        known.update(each.slot for each in inverses)

    @cached_property
    def _slots(self) -> set[Hashable]:
        return {operation.slot for operation in self.operations}


class Step(QUndoCommand):
    """An edit that has been made already, so Qt's first `redo` has nothing to do."""

    def __init__(self, label: str, turn: Turn, take: Callable[[Step], None]) -> None:
        super().__init__(label)
        self.turn = turn
        self.made = True
        self._take = take

    def redo(self) -> None:
        if not self.made:
            self._take(self)

    def undo(self) -> None:
        if self.made:
            self._take(self)


class History(QUndoStack):
    """Undo and redo stop at a step that fails, and leave it to be tried again."""

    def __init__(self, parent: QObject, take: Callable[[Turn], None]) -> None:
        """`take` does a turn, or raises FootlightError and leaves the scene as it was."""
        super().__init__(parent)
        #: The step at which the latest undo or redo stopped, and why.
        self.failure: tuple[Step, str] | None = None
        self._take = take
        self._stopped = False
        self.indexChanged.connect(self._return_to_failure)

    def add(self, label: str, turn: Turn) -> None:
        """Note an edit that has just been made."""
        self.push(Step(label, turn, self._take_step))

    def drop(self, step: Step) -> None:
        """Take the step that is next to undo, or to redo, out of the history. It does not run."""
        step.setObsolete(True)
        if step.made:
            self.undo()
        else:
            self.redo()

    def _take_step(self, step: Step) -> None:
        if not self._stopped:
            step.made = not step.made
            try:
                self._take(step.turn)
            except FootlightError as error:
                step.made = not step.made
                self.failure, self._stopped = (step, str(error)), True

    def _return_to_failure(self) -> None:
        """Qt has no failing commands: it has moved on as if every one had worked."""
        failure = self.failure if self._stopped else None
        if failure:
            self._stopped = False
            steps: list[Any] = [self.command(index) for index in range(self.count())]
            self.setIndex(sum(step.made for step in steps))
        self.failure = failure
