"""What is hidden, locked and unfolded. It belongs to the user's desk, not to the scene's file."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from footlight.jobs.arrays import I32, U8
from footlight.maths import Vec2
from footlight.render import ScreenSize
from footlight.world import GameObject
from footlight.world.bulk import with_descendants
from footlight_editor.model.context import Context
from footlight_editor.model.editing.scene_file import shown_path
from footlight_editor.model.editing.selection import IdSet
from footlight_editor.model.editing.ui_rects import is_mostly_screen_ui, show_loose_ui
from footlight_editor.model.objects.viewpoint import DEFAULT_HALF_HEIGHT, Viewpoint
from footlight_editor.model.preferences import Preferences


class Marks(IdSet):
    """Objects that have one mark. It holds for all below them too."""

    def switch(self, objects: Iterable[GameObject], on: bool) -> None:
        ids = dict.fromkeys(each.id for each in objects)
        self.set_ids([*self._ids, *ids] if on else (each for each in self._ids if each not in ids))

    def covers(self, entity: int) -> bool:
        """Whether an entity or an ancestor has the mark."""
        return bool(len(self.rows) and self.mask[entity])

    @property
    def mask(self) -> U8:
        """By entity: whether it or an ancestor has the mark."""
        return self._derived("mask", lambda world: with_descendants(world.entities, self.rows))

    @property
    def covered_rows(self) -> I32:
        """The marked entities and all below them."""
        if not len(self.rows):
            return self.rows
        return self._derived("covered", lambda _: np.flatnonzero(self.mask).astype(np.int32))


class SceneState(QObject):
    """With the viewpoint, it is remembered for each scene in `.footlight/scenes.json`."""

    changed = Signal()
    """Something was hidden, shown, locked or unlocked."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        document = self._document = context.document
        self.hidden, self.locked, self.unfolded = (
            Marks(lambda: document.world, self) for _ in range(3)
        )
        self._marks = {"hidden": self.hidden, "locked": self.locked, "unfolded": self.unfolded}
        self._viewpoint = context.service(Viewpoint)
        self._kernels = context.kernels
        self._kept = Preferences(context.root / ".footlight" / "scenes.json")
        self._scene: str | None = None
        self.hidden.changed.connect(self.changed)
        self.locked.changed.connect(self.changed)
        document.world_changed.connect(self._follow_scene)
        document.file_synced.connect(self._follow_name)
        self._follow_scene()

    def close(self) -> None:
        if self._scene is not None:
            view = [*self._viewpoint.center, self._viewpoint.half_height]
            marks = {name: each.ids for name, each in self._marks.items()}
            self._kept.set(self._scene, {"view": view, "screen": self._viewpoint.screen, **marks})

    def _name(self) -> str | None:
        document = self._document
        return shown_path(document.project, document.path) if document.path else None

    def _follow_name(self) -> None:
        self._scene = self._name()

    def _follow_scene(self) -> None:
        show_loose_ui(self._document.edit_world, bool(self._document.prefab_path))
        if self._name() == self._scene:
            return
        self.close()
        self._follow_name()
        kept: dict[str, Any] = self._kept.get(self._scene or "", {})
        for name, marks in self._marks.items():
            marks.set_ids(_listed(kept.get(name), str))
        view = _listed(kept.get("view"), float)
        x, y, half_height = view if len(view) == 3 else (0.0, 0.0, DEFAULT_HALF_HEIGHT)
        self._viewpoint.look(Vec2(x, y), half_height)
        self._viewpoint.follow_screen(since=_listed(kept.get("screen"), int))
        if not kept and self._document.prefab_path and self._kernels.ready:
            self._viewpoint.frame_selection()
        elif not kept and is_mostly_screen_ui(world := self._document.world):
            screen = world.service(ScreenSize)
            self._viewpoint.frame([np.array([(0, 0), (screen.width, screen.height)], float)])


def _listed(value: object, kind: type) -> list[Any]:
    return [each for each in value if isinstance(each, kind)] if isinstance(value, list) else []
