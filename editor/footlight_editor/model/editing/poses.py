"""Moving, turning and stretching any number of objects as one operation."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from footlight.maths import Vec2
from footlight.maths.mathf import cos_sin
from footlight.world import World
from footlight.world.bulk import world_matrices
from footlight_editor.model.editing.document import Document
from footlight_editor.model.editing.operations import ABSENT, Operation, SetFields, TargetGone
from footlight_editor.model.editing.ui_rects import Placement, is_ui

Floats = NDArray[np.float64]

POSITION, ROTATION, SCALE = "local_position", "local_rotation", "local_scale"
POSE_COLUMNS = {POSITION: slice(0, 2), ROTATION: slice(2, 3), SCALE: slice(3, 5)}
# Enough to drop the noise of arithmetic, so that files hold 0.3 and not 0.30000000000000004.
_DECIMALS = 9


@dataclass(frozen=True)
class SetPoses(Operation):
    """One field of the Transforms of `ids`. `values` holds their float64s, object by object."""

    ids: tuple[str, ...]
    name: str
    values: bytes
    structural = False

    @property
    def slot(self) -> Hashable:
        return self.ids, self.name

    def parts(self) -> list[Operation]:
        values = self._rows().tolist()
        return [
            SetFields(object_id, None, {self.name: value[0] if self.name == ROTATION else value})
            for object_id, value in zip(self.ids, values, strict=True)
        ]

    def apply(self, world: World) -> Operation:
        owners = list(map(world.by_id.get, self.ids))
        # Row 0 stands for an object that a running game has destroyed.
        rows = np.array([0 if owner is None else owner._entity for owner in owners], np.int32)
        alive, column = rows != 0, world.entities.poses[:, POSE_COLUMNS[self.name]]
        if not alive.any():
            raise TargetGone(self.object_id)
        old = column[rows]
        column[rows[alive]] = self._rows()[alive]
        if self.name != POSITION:
            for owner in owners:
                if owner is not None and owner._transform is not None and owner._transform._basis:
                    owner._transform._forget_basis()
        return replace(self, values=old.tobytes())

    def _rows(self) -> Floats:
        return np.frombuffer(self.values).reshape(len(self.ids), -1)


class PoseChange:
    """One gesture on the selection, and so one undo step.

    Each call says where the objects are now, relative to where they began. Amounts are in world
    space. With no `about`, each object stays on its own pivot.
    """

    def __init__(self, document: Document, label: str, merge: Hashable | None = None) -> None:
        self._document, self._label = document, label
        self._gesture = object() if merge is None else merge
        world, rows = document.world, document.selection.top_rows
        self._owners = [world.entities.objects[row] for row in rows.tolist()]
        self._ids = tuple([owner.id for owner in self._owners])
        self._start = world.entities.poses[rows]
        self._own = world_matrices(world, rows)
        self._parents = world_matrices(world, world.entities.arrays.parent[rows])
        self._touched: dict[str, None] = {}
        #: A RectTransform works its position out, so it is moved by its own fields.
        self._is_ui = is_ui(world, rows)
        rects = compress(self._owners, self._is_ui)
        self._placements = [Placement.of(owner.rect_transform) for owner in rects]

    def move(self, offset: Vec2) -> None:
        self._write({POSITION: self._shifted(np.array([tuple(offset)]))})

    def turn(self, degrees: float, about: Vec2 | None = None) -> None:
        a, b, c, d = self._parents[:, :4].T
        handedness = np.where(a * d - b * c < 0, -1.0, 1.0)
        values = {ROTATION: self._start[:, 2:3] + degrees * handedness[:, None]}
        if about is not None:
            values[POSITION] = self._carried(_turning(degrees), about)
        self._write(values)

    def stretch(self, factors: Vec2, rotation: float, about: Vec2 | None = None) -> None:
        """Scale along axes that are turned by `rotation`.

        A Transform cannot be skewed, so an object at another angle takes the nearest fit.
        """
        frame, scale = _turning(rotation), np.array(tuple(factors))
        with np.errstate(all="ignore"):
            axes = self._own[:, :4].reshape(-1, 2, 2) @ frame.T
            axes = axes / np.linalg.norm(axes, axis=2, keepdims=True)
            mirrored = np.sign(scale[np.abs(axes).argmax(axis=2)])
            own = np.linalg.norm(axes * scale, axis=2) * mirrored
        values = {SCALE: self._start[:, 3:5] * own}
        if about is not None:
            values[POSITION] = self._carried(frame.T @ np.diag(scale) @ frame, about)
        self._write(values)

    def cancel(self) -> None:
        """Put everything back, and leave no undo step."""
        self._document.cancel(self._gesture)

    def _carried(self, linear: Floats, about: Vec2) -> Floats:
        arms = self._own[:, 4:] - tuple(about)
        return self._shifted(arms @ linear - arms)

    def _shifted(self, offsets: Floats) -> Floats:
        (a, b, c, d), (x, y) = self._parents[:, :4].T, offsets.T
        with np.errstate(all="ignore"):
            local = np.stack([d * x - c * y, a * y - b * x], axis=1) / (a * d - b * c)[:, None]
        return self._start[:, :2] + local

    def _write(self, wanted: dict[str, Floats]) -> None:
        values, repairs = {}, []
        for name in self._touched | wanted:
            start = self._start[:, POSE_COLUMNS[name]]
            new = wanted.get(name, start)
            # What has no answer, as under a parent that is scaled to nothing, stays as it is.
            with np.errstate(all="ignore"):
                tidy = new.round(_DECIMALS) + 0.0
                moved = np.isfinite(tidy) & (abs(new - start) > 10.0**-_DECIMALS)
            values[name] = np.where(moved, tidy, start)
            if moved.any() and name not in self._touched:
                self._touched[name] = None
                repairs += self._repairs(name)
        changes = []
        for name in self._touched:
            ids, new = self._ids, values[name]
            if name == POSITION and self._placements:
                ids, new = tuple(compress(ids, ~self._is_ui)), new[~self._is_ui]
            changes += [SetPoses(ids[0], ids, name, new.tobytes())] if ids else []
        with self._document.edit(self._label, merge=self._gesture) as edit, suppress(TargetGone):
            for operation in repairs + changes:
                edit.apply(operation)
            points = values[POSITION][self._is_ui].tolist() if POSITION in self._touched else []
            for placement, point in zip(self._placements, points, strict=False):
                if placement.rect:
                    edit.place(replace(placement, position=Vec2(*point)))

    def _repairs(self, name: str) -> list[Operation]:
        """A value that the file had wrong is kept for saving, and must give way to the new one."""
        return [
            SetFields(owner.id, None, {name: ABSENT})
            for owner in self._owners
            if (pose := owner._transform) is not None and pose._fl_stored
            if name in pose._fl_stored.kept
        ]


def _turning(degrees: float) -> Floats:
    """The matrix by which to multiply row vectors."""
    cos, sin = cos_sin(degrees)
    return np.array([[cos, sin], [-sin, cos]])
