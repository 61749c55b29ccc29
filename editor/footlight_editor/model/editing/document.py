"""The open scene: its world, its file, its selection and its undo stack."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from footlight.assets import Changes, Project
from footlight.errors import FootlightError
from footlight.log import Log
from footlight.scenes import (
    Builder,
    Record,
    SceneData,
    collapse_scene,
    expand_scene,
    parse_scene,
    tree_records,
)
from footlight.scenes.asset import may_be_prefabs
from footlight.scenes.prefabs import Prefabs
from footlight.scenes.prefabs.values import with_component_ids
from footlight.scripting import ScriptLibrary
from footlight.world import Component, GameObject, World
from footlight_editor.model.editing import following
from footlight_editor.model.editing.edits import Edit
from footlight_editor.model.editing.operations import (
    FileCommand,
    FileOperation,
    Operation,
    TargetGone,
)
from footlight_editor.model.editing.play_edits import PlayEdit, list_play_edits
from footlight_editor.model.editing.scene_file import (
    OpenScene,
    Parked,
    SceneFile,
    is_prefab,
    new_scene,
    shown_path,
)
from footlight_editor.model.editing.selection import Selection
from footlight_editor.model.editing.undo import History, Step, Turn, apply_backwards, touches_scene
from footlight_editor.model.tasks import Report, ignore


class Document(QObject):
    """Panels show `world` and change it through `edit`, whether or not the game is playing.

    The file, `dirty`, `text` and `records` always mean the scene that is being edited.
    """

    changed = Signal()
    """Something that a panel may show has changed. A running game's own changes send nothing."""
    edited = Signal(object)
    """Carries the operations that an edit, an undo or a redo applied, just before `changed`."""
    world_changed = Signal()
    """`world` is another one, or holds another scene."""
    scripts_changed = Signal()
    file_synced = Signal()
    """A scene was opened, begun, restored or saved."""

    def __init__(self, project: Project, log: Log, run_scripts: bool = True) -> None:
        super().__init__()
        self.project = project
        self.edit_world = World(project, log, playing=False)
        self.edit_world.activate()
        #: Rises with each change to the scene that is being edited.
        self.revision = 0
        self.selection = Selection(lambda: self.world, self)
        #: Shows work on many objects, given its title and how many they are.
        self.progress: Callable[[str, int], AbstractContextManager[Report]]
        self.progress = lambda *_: nullcontext(ignore)
        #: What waits behind the prefab that is open, the scene first.
        self.parked: list[Parked] = []
        self._turning = self._prefabs_changed = False
        self._play_world: World | None = None
        self._scene = OpenScene(History(self, self._take))
        self._play_stack = History(self, self._take)
        self._open_edit: Edit | None = None
        self._scripts_on = self._scripts_stale = False
        project.assets.listeners.append(self._follow_assets)
        project.assets.problem_listeners.append(log.exception)
        if run_scripts:
            self.run_scripts()

    def close(self) -> None:
        """Let go of the world and the history, saving nothing."""
        if not self.edit_world.closed:
            self.project.assets.listeners.remove(self._follow_assets)
            self.project.assets.problem_listeners.remove(self.edit_world.log.exception)
            self._drop_parked()
            self._scene.stack.clear()
            self._play_stack.clear()
            self.edit_world.close()

    # What is shown

    @property
    def playing(self) -> bool:
        """Whether `world` is a running game's."""
        return self._play_world is not None and not self._play_world.closed

    @property
    def world(self) -> World:
        """The running game's world during Play, and otherwise the scene's."""
        return self._play_world if self._play_world and self.playing else self.edit_world

    @property
    def scripts(self) -> ScriptLibrary:
        """The script classes of `world`."""
        return self.world.service(ScriptLibrary)

    @property
    def undo_stack(self) -> History:
        """Play has a stack of its own, which Stop discards."""
        return self._play_stack if self.playing else self._scene.stack

    @property
    def prefab_path(self) -> str | None:
        """The prefab that is being edited by itself, or None if a scene is."""
        return shown_path(self.project, self.path) if self.path and is_prefab(self.path) else None

    def find(self, name: str) -> GameObject | None:
        """The first object with this name or path, active or not; or None."""
        world = self.world
        names, rows = world.entities.names, world.entities.subtree(0)[1:]
        first, *rest = [name] if name in names else name.removeprefix("/").split("/")
        ends = (world.object(row)._find_below(rest) for row in rows if names[row] == first)
        return next(filter(None, ends), None)

    # Edits

    def set(self, target: GameObject | Component, name: str, value: Any) -> None:
        """Set one value, as one undo step. See `Edit.set`."""
        with self.edit(f"Set {name.replace('_', ' ').title()}") as edit:
            edit.set(target, name, value)

    def push(self, command: FileCommand) -> None:
        """Change files of the project, as one undo step."""
        with self.edit(command.label) as edit:
            edit.run(command)

    @contextmanager
    def edit(self, label: str, merge: Hashable | None = None) -> Iterator[Edit]:
        """Make one undo step of the block's changes. If the block raises, none of them stays.

        Blocks with the same `merge`, such as the moves of one drag, join into one step. A block
        inside another joins that one.
        """
        if self._open_edit is not None:
            yield self._open_edit
            return
        edit = self._open_edit = Edit(self.world, None if self.playing else self.prefab_path)
        selection = self.selection.ids
        try:
            with self.progress(label, len(selection) if merge is None else 0) as edit.report:
                yield edit
            if edit.keeps_overrides and not self._step_of(merge):
                following.keep_overrides(edit)
        except BaseException:
            edit.roll_back()
            raise
        finally:
            self._open_edit = None
        if edit.done:
            self._record(label, edit, selection, merge)
        if self._prefabs_changed:
            self.follow_prefabs()

    def cancel(self, gesture: Hashable) -> None:
        """Take back a gesture's step and leave no trace of it, as Escape does."""
        if step := self._step_of(gesture):
            with suppress(FootlightError):  # It is logged, and the step stays for Undo.
                self._take(step.turn)
                self.undo_stack.drop(step)

    def skip(self, step: Step) -> None:
        """Give up the step at which an undo or a redo failed, to reach those beyond it."""
        if not self.playing and touches_scene(step.turn.operations):
            self._scene.forget_other_states()
        self.undo_stack.drop(step)

    def _record(self, label: str, edit: Edit, selection: list[str], merge: Hashable | None) -> None:
        step, state = self._step_of(merge), self._scene.state
        self._advance(edit.done, object())
        if not self.playing and touches_scene(edit.done):
            self._file_followed()
        if step is None:
            turn = Turn(edit.inverses, selection, state, merge, edit.done if self.playing else [])
            self.undo_stack.add(label, turn)
        else:
            turn = step.turn
            turn.absorb(edit.inverses)
            if self.playing:
                latest = {each.slot or object(): each for each in turn.done + edit.done}
                turn.done = list(latest.values())
            if turn.operations == edit.done:  # The gesture is back where it began.
                self._advance(edit.done, turn.state)
                self.undo_stack.drop(step)
        self._announce(edit.done)

    def _file_followed(self) -> None:
        """Only the steps made before instances followed their prefabs need that taken back."""
        followed, self._scene.followed = self._scene.followed, []
        for index in reversed(range(self.undo_stack.index() if followed else 0)):
            step = self.undo_stack.command(index)
            if isinstance(step, Step) and touches_scene(step.turn.operations):
                step.turn.operations += followed
                return

    def _step_of(self, gesture: Hashable | None) -> Step | None:
        stack = self.undo_stack
        if gesture is None or stack.canRedo() or not stack.canUndo() or stack.isClean():
            return None
        step = stack.command(stack.index() - 1)
        return step if isinstance(step, Step) and step.turn.gesture == gesture else None

    def _take(self, turn: Turn) -> None:
        """Undo or redo one step. If files cannot be changed, this raises and the scene stays."""
        applied, state, selection = turn.operations, self._scene.state, self.selection.ids
        lifted: list[Operation] = []
        if not self.playing and touches_scene(applied):
            lifted, self._scene.followed = self._scene.followed, []
        self._turning, failure = True, None
        try:
            apply_backwards(self.world, lifted)
            with self.progress("Changing objects", len(applied)) as report:
                turn.operations = apply_backwards(self.world, applied, report)
        except FootlightError as error:
            self.world.log.exception(failure := error)
        finally:
            self._turning = False
            if lifted or self._prefabs_changed or any(map(following.may_outdate, applied)):
                lifted = lifted + self._catch_up()
        if failure:
            # What was removed and put back is a new object, which the panels do not hold yet.
            self._advance(applied, state)
            self._announce(applied + lifted)
            raise failure
        self._advance(applied, turn.state)
        if touches_scene(applied):
            self.selection.set_ids(turn.selection)
        turn.state, turn.selection, turn.gesture = state, selection, None
        self._announce(applied + lifted)

    def _advance(self, applied: list[Operation], state: object) -> None:
        if not self.playing and touches_scene(applied):
            self._scene.state = state
            self.revision += 1

    def _announce(self, applied: list[Operation]) -> None:
        self.edited.emit(applied)
        self.changed.emit()

    # Prefabs

    def follow_prefabs(self) -> None:
        """Bring the instances up to date with their prefabs. This does not edit the scene."""
        if self._open_edit is not None and not self.playing:
            following.follow_prefabs(self._open_edit)
        elif applied := self._catch_up():
            self._announce(applied)

    def _catch_up(self) -> list[Operation]:
        self._prefabs_changed = self.playing
        edit = Edit(self.edit_world)
        try:
            if not self.playing:
                following.follow_prefabs(edit)
        except FootlightError as error:
            self.edit_world.log.exception(error)
        self._scene.followed += edit.inverses
        self.revision += bool(edit.done)
        return edit.done

    def open_prefab(self, path: str | PathLike[str]) -> None:
        """Show a prefab by itself. What is open waits, with its undo history, for `back`."""
        path = self._in_project(path)
        file, records = SceneFile.read(self.project, path), tree_records(self.edit_world)
        data = collapse_scene(self.edit_world, replace(self._scene.file.data, records=records))
        self._show(file, path, parking=Parked(self._scene, records, data, self.selection.ids))

    def back(self) -> None:
        """Show what was open before the prefab. The prefab's unsaved edits are dropped."""
        parked, left = self.parked.pop(), self._scene
        self._build(parked.records, None)
        self._scene = parked.scene
        self._catch_up()
        self._announce_scene(parked.selection)
        left.close()

    def _drop_parked(self) -> None:
        while self.parked:
            self.parked.pop().scene.close()

    # The file

    @property
    def path(self) -> Path | None:
        """The file of the scene or the prefab. One that was never saved has none."""
        return self._scene.path

    @property
    def dirty(self) -> bool:
        """Whether the scene differs from what was last opened or saved."""
        return self._scene.dirty

    @property
    def extra(self) -> dict[str, Any]:
        """The file's top-level keys besides its objects."""
        return self._scene.file.data.extra

    def records(self) -> SceneData:
        """The scene as it would be saved, and as Play loads it."""
        expanded = replace(self._scene.file.data, records=tree_records(self.edit_world))
        return collapse_scene(self.edit_world, expanded)

    def text(self) -> str:
        """The text that saving would write. While nothing is edited, that is the file's own."""
        return self._scene.text(self.records)

    def new(self) -> None:
        """Begin a scene that has a camera and no file."""
        self._show(SceneFile(new_scene()), None)

    def open(self, path: str | PathLike[str]) -> None:
        """Show a file. If it cannot be read, this raises and the present scene stays."""
        file = self._in_project(path)
        self._show(SceneFile.read(self.project, file), file)

    def restore(self, text: str, path: Path | None) -> None:
        """Show a scene's text as an unsaved version of the file at `path`."""
        data = parse_scene(text, shown_path(self.project, path) if path else "Recovered scene")
        self._show(SceneFile(data), path, saved=False)

    def save(self, path: str | PathLike[str] | None = None) -> None:
        """Write the scene. If that fails, the old file is whole and the scene stays unsaved."""
        file = self._in_project(path) if path else self.path
        if file is None:
            raise FootlightError("The scene has no file yet. Choose File > Save Scene As.")
        self._scene.save(self.edit_world, file, self.records)
        self.file_synced.emit()
        self.changed.emit()

    def follow_move(self, path: Path) -> None:
        """Take note that the file has been moved or renamed."""
        self._scene.path = path
        self.file_synced.emit()

    def _in_project(self, path: str | PathLike[str]) -> Path:
        return (self.project.root or Path.cwd()) / path

    def _show(
        self, file: SceneFile, path: Path | None, saved: bool = True, parking: Parked | None = None
    ) -> None:
        records = expand_scene(self.edit_world, file.data).records
        same_file = path is not None and path == self.path
        if parking:
            self.parked.append(parking)
            self._scene = OpenScene(History(self, self._take))
        elif not same_file:
            self._drop_parked()
        self._scene.begin(file, path, saved)
        self._build(map(with_component_ids, records) if self.prefab_path else records, file.data)
        file.data.records = []
        tops = [top.id for top in self.edit_world.roots()] if parking else []
        self._announce_scene(self.selection.ids if same_file else tops)

    def _build(self, records: Iterable[Record], source: SceneData | None) -> None:
        world = self.edit_world
        for top in world.roots():
            world.reaper.remove_now(top)
        Builder(world, source).build(records)

    def _announce_scene(self, selection: list[str]) -> None:
        self.revision += 1
        self.selection.set_ids(selection)
        self.world_changed.emit()
        self.file_synced.emit()
        self.changed.emit()

    # Scripts

    def run_scripts(self) -> None:
        """Import the project's scripts afresh, and again whenever one changes on disk."""
        self._scripts_on, self._scripts_stale = True, self.playing
        if not self.playing:
            self.edit_world.service(ScriptLibrary).load()
            self.edit_world.service(Prefabs).forget()
            self._follow_soon()
            self.scripts_changed.emit()
            self.changed.emit()

    def follow_plugins(self) -> None:
        """Take up the components of plugins that have come, gone or been reloaded."""
        if self._scripts_on:
            self.run_scripts()  # Scripts may have imported them.
        if self.playing or not self._scripts_on:
            self.scripts_changed.emit()
            self.changed.emit()

    def _follow_assets(self, changes: Changes) -> None:
        paths = (*changes.changed, *changes.removed, *changes.moved, *changes.moved.values())
        if may_be_prefabs(self.edit_world.assets, paths):
            self._follow_soon()
        if self._scripts_on and any(path.lower().endswith(".py") for path in paths):
            self.run_scripts()
        else:
            self.changed.emit()

    def _follow_soon(self) -> None:
        self._prefabs_changed = True
        if self._open_edit is None and not self._turning:
            self.follow_prefabs()

    # Play

    def enter_play(self, world: World) -> None:
        """Show a running game's world in place of the scene's."""
        self._play_world = world
        self.world_changed.emit()
        self.changed.emit()

    def exit_play(self) -> list[PlayEdit]:
        """Show the scene again. Returns the edits made while playing that `keep` can apply."""
        self._play_world = None
        stack: Any = self._play_stack
        steps = [(stack.text(index), stack.command(index).turn) for index in range(stack.index())]
        stack.clear()
        for label, turn in steps:
            # Files stay changed after Play, so their changes stay undoable.
            if files := [each for each in turn.operations if isinstance(each, FileOperation)]:
                self._scene.stack.add(label, Turn(list(files), [], None))
        if self._scripts_stale:
            self.run_scripts()
        elif self._prefabs_changed:
            self._catch_up()
        self.world_changed.emit()
        self.changed.emit()
        return list_play_edits([(label, turn.done) for label, turn in steps], self.edit_world)

    def keep(self, edits: Iterable[PlayEdit]) -> None:
        """Apply edits that were made while playing to the scene, as one undo step."""
        with self.edit("Keep Edits from Play") as edit:
            for kept in edits:
                for operation in kept.operations:
                    with suppress(TargetGone):
                        edit.apply(operation)
            self._follow_soon()
