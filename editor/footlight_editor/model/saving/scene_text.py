"""The scene's text, kept object by object, so that copying a big scene holds nobody up."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from footlight.scenes import SceneData, collapse_scene, tree_records
from footlight.scenes.format import dump_record, join_scene
from footlight.scenes.records import object_record
from footlight.world.bulk import descendants
from footlight_editor.model.context import Context
from footlight_editor.model.editing.instances import raw_link
from footlight_editor.model.editing.operations import Operation
from footlight_editor.model.timers import later

_SECONDS_A_SLICE = 0.002
_QUIET_MS = 100
_LINKS = ("generation", "parent", "next", "first_child")


class SceneText(QObject):
    """What an edit touches is written again, a slice at a time, between the user's events.

    A prefab instance is one record in the file, so its top object holds the text of all below it.
    Recovery copies come from here. Saving reads the world afresh.
    """

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._document = document = context.document
        self._timer = later(self, _QUIET_MS, self._write_a_slice)
        self._forget()
        document.edited.connect(self._follow_edit)
        for signal in (document.world_changed, document.scripts_changed, context.assets_changed):
            signal.connect(self._forget)

    def close(self) -> None:
        self._timer.stop()

    def prepare(self) -> bool:
        """Begin writing what is out of date. Says whether nothing is."""
        self._find_changes()
        if self._waiting and not self._timer.isActive():
            self._timer.start(_QUIET_MS)
        return not self._waiting

    def snapshot(self) -> Callable[[], str]:
        """What gives the text as it is now, on any thread."""
        self._find_changes()
        while self._waiting:
            self._write(self._waiting.pop())
        order = descendants(self._document.edit_world.entities)
        return partial(join_scene, self._document.extra, filter(None, self._texts[order].tolist()))

    def _forget(self, *_: object) -> None:
        #: By entity: its text, "" within an instance, and None while it is out of date.
        self._texts = np.empty(0, object)
        self._seen: dict[str, np.ndarray] = {}
        self._edited: set[str] = set()
        #: The entities to write, the first in the hierarchy last.
        self._waiting: list[int] = []
        self._found_at = -1
        self._timer.stop()

    def _follow_edit(self, operations: list[Operation]) -> None:
        if not self._document.playing:
            self._edited.update(operation.object_id for operation in operations)
        if self._timer.isActive():
            self._timer.start(_QUIET_MS)  # The user goes first.

    def _find_changes(self) -> None:
        """Operations tell of fields. Poses and the hierarchy are quicker compared whole."""
        if self._found_at == self._document.revision:
            return
        self._found_at = self._document.revision
        world, known = self._document.edit_world, len(self._texts)
        entities, count = world.entities, world.entities.count
        now = {name: getattr(entities.arrays, name)[:count].copy() for name in _LINKS}
        now["poses"] = entities.poses[:count].view(np.int64).copy()
        stale = np.arange(count) >= known
        for name, old in self._seen.items():
            stale[np.nonzero(old != now[name][:known])[0]] = True
        stale[[owner._entity for owner in map(world.by_id.get, self._edited) if owner]] = True
        # Whatever lies above a change may be the instance that holds it, or that held it.
        before = self._seen.get("parent", now["parent"][:0])
        rows = np.flatnonzero(stale)
        while len(rows):
            above = np.concatenate([now["parent"][rows], before[rows[rows < known]]])
            rows = np.unique(above[~stale[above]])
            stale[rows] = True
        self._seen, self._edited = now, set()
        self._texts = np.concatenate([self._texts, np.full(count - known, None)])
        self._texts[stale] = None
        order = descendants(entities)
        self._waiting = order[np.equal(self._texts[order], np.array(None))][::-1].tolist()

    def _write_a_slice(self) -> None:
        self._find_changes()
        until = time.perf_counter() + _SECONDS_A_SLICE
        while self._waiting and time.perf_counter() < until:
            self._write(self._waiting.pop())
        if self._waiting:
            self._timer.start(1)

    def _write(self, entity: int) -> None:
        world, texts = self._document.edit_world, self._texts
        if texts[entity] is not None:
            return
        owner = world.object(entity)
        if raw_link(owner):
            records = tree_records(world, [owner])
            texts[world.entities.subtree(entity)] = ""
        else:
            records = [object_record(owner)]
            if world.entities.first_child[entity]:
                # Children that were within an instance until now need lines of their own.
                children = np.array(world.entities.children(entity))
                freed = children[texts[children] == ""]
                texts[freed] = None
                self._waiting += freed.tolist()
        texts[entity] = ",\n".join(
            map(dump_record, collapse_scene(world, SceneData(records)).records)
        )
