"""Running scripts' editor methods: `reset`, `on_validate`, buttons and gizmos.

While editing they run on temporary instances. All that they do to the world is taken back, and
then done again as operations of one undo step. During Play they run on the live instances.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QObject

from footlight.errors import FootlightError
from footlight.places import calling_line
from footlight.scenes import class_of
from footlight.scripting import Dispatcher
from footlight.world import Component, GameObject, World
from footlight.world.lifetime import Reaper
from footlight_editor.model.context import Context
from footlight_editor.model.editing import operations as ops
from footlight_editor.model.editing.edits import Edit
from footlight_editor.model.scripting.stand_ins import StandIns
from footlight_editor.model.scripting.world_changes import WorldChanges

VALIDATE = "on_validate"


def defines(cls: type | None, method: str) -> bool:
    """Whether a class has this method, and not only the empty one that it inherits.

    One that needs arguments, such as a `reset(self, position)`, is the script's own business.
    """
    found = getattr(cls, method, None)
    if inspect.isfunction(found) and found.__code__.co_argcount - len(found.__defaults__ or ()) > 1:
        return False
    return callable(found) and not hasattr(found, "_fl_does_nothing")


class Previews(QObject):
    """`context.service(Previews)`. It also validates when a scene or script loads, and on Play."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._document = document = context.document
        self._log = context.log
        self._onlookers: StandIns | None = None
        self._defining: dict[str, tuple[int, list[Component]]] = {}
        self._was_playing = False
        document.changed.connect(self._forget_onlookers)
        document.world_changed.connect(self._follow_world)
        document.scripts_changed.connect(self._follow_scripts)
        context.play.starting.connect(self._validate_all)

    def defining(self, method: str) -> list[Component]:
        """The scripts of the shown world whose class has this method, in hierarchy order."""
        world = self._document.world
        classes = {
            cls for cls in self._document.scripts.components().values() if defines(cls, method)
        }
        if not classes:
            return []
        version, found = self._defining.get(method, (None, []))
        if version != world.entities.version:
            owners = filter(
                None, map(world.entities.objects.__getitem__, world.entities.subtree(0))
            )
            found = [c for owner in owners for c in owner._components if class_of(c) in classes]
            self._defining[method] = world.entities.version, found
        return found

    def run(
        self, subjects: Iterable[Any], method: str, label: str, merge: Hashable | None = None
    ) -> list[Any]:
        """Call a method on those that have it, and make what they change one undo step.

        Subjects are components, or instances of any other kind. What one that raises has changed
        is dropped, and its error is logged. Returns those whose changes were kept.
        """
        has_method = cache(partial(defines, method=method))
        subjects = [each for each in subjects if each and has_method(_class(each))]
        if self._document.playing:
            return self._call_each(subjects, method, lambda each: each)
        with self._document.edit(label, merge) as edit:
            while subjects:
                with _Trial(edit.world, StandIns(edit.world, watched=True), method) as trial:
                    passed = self._call_each(subjects, method, trial.stand_ins.of)
                trial.stand_ins.close()
                if len(passed) < len(subjects):
                    subjects = passed  # The others' changes cannot be told apart, so run it again.
                elif trial.problem:
                    self._log.error(f"{trial.problem} Nothing was changed. (in {method})")
                    return []
                else:
                    trial.repeat(edit)
                    break
        return subjects

    def look(
        self,
        scripts: Iterable[Component],
        method: str,
        before: Callable[[Any], object] | None = None,
    ) -> list[Component]:
        """Call a method that only draws, each after `before(script)`. Returns those that passed.

        While editing, whatever it changes in the scene is taken back.
        """
        scripts = [each for each in scripts if each and defines(class_of(each), method)]
        world = self._document.world
        if not scripts or world.playing:
            return self._call_each(scripts, method, lambda each: each, before)
        self._onlookers = self._onlookers or StandIns(world, watched=False)
        with _Trial(world, self._onlookers, method) as trial:
            return self._call_each(scripts, method, trial.stand_ins.of, before)

    def look_at(self, components: Iterable[Component], draw: Callable[[Any], object]) -> None:
        """As `look`, with a function that is given each component and raises nothing."""
        world = self._document.world
        if world.playing:
            for component in components:
                draw(component)
            return
        self._onlookers = self._onlookers or StandIns(world, watched=False)
        with _Trial(world, self._onlookers, "a gizmo") as trial:
            for component in components:
                draw(trial.stand_ins.of(component))

    def close(self) -> None:
        self._forget()

    def _call_each(
        self,
        subjects: list[Any],
        method: str,
        instance_of: Callable[[Any], Any],
        before: Callable[[Any], object] | None = None,
    ) -> list[Any]:
        passed = []
        for subject in subjects:
            try:
                if subject:
                    instance = instance_of(subject)
                    if before:
                        before(subject)
                    self._finish(instance, getattr(instance, method)())
                passed.append(subject)
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                self._log.exception(error, f"{_class(subject).__name__}.{method}")
                if not isinstance(error, Exception):
                    return []  # It hung or tried to exit, and so might each of the others.
        return passed

    def _finish(self, instance: Any, result: object) -> None:
        if inspect.isgenerator(result):
            if not (self._document.playing and isinstance(instance, Component)):
                code = result.gi_code
                reason = "A coroutine needs a running game. Press Play first."
                raise FootlightError(reason, code.co_filename, code.co_firstlineno)
            instance.start_coroutine(result)  # type: ignore[attr-defined]

    def _validate_all(self) -> None:
        try:
            if not self._document.playing:
                self.run(self.defining(VALIDATE), VALIDATE, "Validate Scripts")
        except FootlightError as error:
            self._log.exception(error, VALIDATE)

    def _follow_world(self) -> None:
        self._forget()
        stopped, self._was_playing = self._was_playing, self._document.playing
        if not stopped:
            self._validate_all()

    def _follow_scripts(self) -> None:
        self._forget()
        if not self._document.playing:
            self._document.world.service(Dispatcher).groups.clear()  # They hold the old classes.
        self._validate_all()

    def _forget(self) -> None:
        self._defining.clear()
        self._forget_onlookers()

    def _forget_onlookers(self) -> None:
        if self._onlookers:
            self._onlookers.close()
            self._onlookers = None


def _class(subject: Any) -> Any:
    return class_of(subject) if isinstance(subject, Component) else type(subject)


class _Trial(Reaper):
    """Inside its block scripts may do anything to the world. After it, the world is as it was.

    Meanwhile it is the world's reaper, and only hides the objects that scripts destroy.
    """

    def __init__(self, world: World, stand_ins: StandIns, method: str) -> None:
        super().__init__(world)
        self.stand_ins = stand_ins
        self.problem: FootlightError | None = None
        self._method = method
        self._real = world.reaper
        self._changes = WorldChanges(world)
        self._operations: list[ops.Operation] = []
        self._assigned: list[ops.Operation] = []
        self._bin: GameObject | None = None
        self._bin_id: str | None = None

    def __enter__(self) -> _Trial:
        self._world.activate()
        self._world.reaper, self._world.stand_in = self, self.stand_ins.of
        return self

    def __exit__(self, *_: object) -> None:
        self._world.reaper, self._world.stand_in = self._real, None
        try:
            self._assigned = self.stand_ins.changes()
        except FootlightError as error:
            self.problem = error
        finally:
            self._operations = self._changes.take_back()
        self.problem = self.problem or self._changes.problem

    def repeat(self, edit: Edit) -> None:
        """Do again what the scripts did, by the methods that keep the rules of prefabs."""
        found = edit.world.by_id.get
        for operation in self._operations:
            if isinstance(operation, ops.Insert):
                parent, before = found(operation.records[0].get("parent")), found(operation.before)
                edit.insert(operation.records, parent, before, fresh_ids=False)
            elif isinstance(operation, ops.Move) and operation.parent != (self._bin_id or ""):
                target = ops.find_object(edit.world, operation.object_id)
                parent, before = found(operation.parent), found(operation.before)
                edit.move(target, parent, before, keep_world_pose=False)
            else:
                edit.apply(operation)
        for operation in self._assigned:
            assert isinstance(operation, ops.SetFields)
            with suppress(ops.TargetGone):
                script = ops.find_keyed(edit.world, operation.object_id, operation.component)
                for name, data in operation.data.items():
                    edit.set_data(script, name, data)
        if self._bin_id:
            edit.apply(ops.Remove(self._bin_id))

    def doom(self, target: GameObject | Component) -> None:
        self._world.log.warning(
            "fl.destroy waits for a frame, and none runs while editing. Use fl.destroy_immediate.",
            *calling_line(),
        )

    def doom_later(self, target: Any, delay: float) -> None:
        self.doom(target)

    def remove_now(self, target: GameObject | Component) -> None:
        if self._world.shelf in self._entities.ancestry(target.game_object._entity):
            self._real.remove_now(target)  # The outdated original of a prefab.
        elif self._method == VALIDATE:
            raise FootlightError("on_validate cannot destroy anything. Use a button for that.")
        elif isinstance(target, GameObject):
            if self._bin is None:
                self._bin = GameObject("Destroyed", active=False)
                self._bin_id = self._bin.id
            if target is not self._bin:
                target.set_parent(self._bin, False)
        elif component := self.stand_ins.original(target):
            self._changes.note_removal(component)
            self._real.remove_now(component)
