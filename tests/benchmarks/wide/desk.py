"""An open editor, whose steps are timed until every panel shows their result."""

from contextlib import contextmanager

from PySide6.QtWidgets import QApplication

from footlight_editor import Editor


class Desk:
    def __init__(self, trial, root):
        self._trial = trial
        self.editor = trial.enter(Editor(root, answers={"unsaved": "Don't Save"}))
        self.document, self.run = self.editor.document, self.editor.run
        self.selection = self.document.selection
        self.settle()

    @property
    def count(self):
        """The number of objects, without the camera."""
        return self.document.world.object_count - 1

    def panel(self, name):
        panel = self.editor.show_panel(name)
        self.settle()
        return panel

    def settle(self):
        """Nested layouts settle one level in each round of the event loop, so it takes a few."""
        for _ in range(3):
            QApplication.processEvents()

    @contextmanager
    def step(self, name, against=None, flat=False):
        with self._trial.step(name, against, flat):
            yield
            self.settle()

    def do(self, action, against=None, flat=False, label=None, **arguments):
        """Time an action."""
        with self.step(label or action, against, flat):
            return self.run(action, **arguments)

    def do_and_undo(self, action, **arguments):
        before = self.count, self.document.undo_stack.index()
        self.do(action, **arguments)
        assert self.document.undo_stack.index() == before[1] + 1
        self.do("edit.undo", label=f"undo {action}")
        assert (self.count, self.document.undo_stack.index()) == before
