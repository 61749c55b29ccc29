"""The few members of a Transform that compiled code has its own form of.

The rest, such as `rotation` and `translate`, are translated from Transform's own source.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from footlight.compiler.translate import memory, operators, sequences, values
from footlight.compiler.translate.unit import Unit
from footlight.compiler.translate.values import NONE, Const, Number, Ref, Struct, Value, as_kind
from footlight.maths import Vec2
from footlight.world.basis import WORLD, Basis
from footlight.world.entities import POSE_WIDTH

_STORED = ("local_x", "local_y", "_rotation", "_scale_x", "_scale_y")
_AXES = {"x": (0,), "y": (1,), "position": (0, 1)}


class _Pose:
    """One entity's row of the poses."""

    def __init__(self, unit: Unit, ref: Ref) -> None:
        self.unit, self.own = unit, ref.own
        self.entity = memory.entity_of(unit, ref)
        self.poses = memory.array_of(unit, unit.world.entities, "poses")
        unit.reads.add("poses")
        if not ref.own:
            unit.foreign_reads.add("poses")

    def cell(self, column: int) -> memory.Cell:
        index = f"{self.entity} * {POSE_WIDTH} + {column}"
        return memory.Cell(self.poses, index, np.float64, self.own, "poses")

    def parent(self) -> str:
        cell = memory.entity_cell(self.unit, "parent", self.entity)
        return "parent" if self.own else memory.load(self.unit, cell).code

    def has_parent(self) -> Number:
        return Number(bool, f"{self.parent()} != 0")

    def call(self, helper: str, entity: str, *arguments: Any) -> str:
        parents = memory.entity_cell(self.unit, "parent", entity).pointer
        given = ", ".join(map(str, (self.poses, parents, entity, *arguments)))
        self.unit.emit(f"{(name := self.unit.name())} = native.{helper}({given})")
        return name

    def basis(self, entity: str) -> Value:
        frame = self.call("frame_of", entity)
        return Struct(Basis, (*(Number(float, f"{frame}[{i}]") for i in range(6)), Const(0)))


def get(unit: Unit, ref: Ref, name: str) -> Value | None:
    if name == "_basis":
        return NONE  # Python's cached ones are forgotten after the loop.
    if name in _STORED:
        return memory.load(unit, _Pose(unit, ref).cell(_STORED.index(name)))
    if name not in _AXES:
        return None
    pose = _Pose(unit, ref)

    def in_world() -> Value:
        point = pose.call("locate", pose.entity)
        return Struct(Vec2, tuple(Number(float, f"{point}[{axis}]") for axis in _AXES[name]))

    def stored() -> Value:
        return Struct(Vec2, tuple(memory.load(unit, pose.cell(axis)) for axis in _AXES[name]))

    found = unit.branch(pose.has_parent(), in_world, stored)
    return found if name == "position" else sequences.unpack(unit, found)[0]


def put(unit: Unit, ref: Ref, name: str, value: Value) -> bool:
    """Returns whether the name is one of these few."""
    if name not in _STORED and name not in _AXES:
        return False
    items = sequences.to_vec2(unit, value).items if name == "position" else (value,)
    numbers = [operators.number(unit, operators.widened(each), "place by {}") for each in items]
    pose = _Pose(unit, ref)
    if name in _STORED:
        unit.turns_things |= _STORED.index(name) > 1
        memory.store(unit, pose.cell(_STORED.index(name)), numbers[0])
        return True

    def in_world() -> None:
        x, y = (as_kind(numbers[end], float) for end in (0, -1))
        point = pose.call("place", pose.entity, x, y, 0 in _AXES[name], 1 in _AXES[name])
        for axis in (0, 1):
            memory.store(unit, pose.cell(axis), Number(float, f"{point}[{axis}]"))

    def stored() -> None:
        for axis, number in zip(_AXES[name], numbers, strict=True):
            memory.store(unit, pose.cell(axis), number)

    unit.branch(pose.has_parent(), in_world, stored)
    return True


def own_basis(unit: Unit, ref: Ref) -> Value:
    pose = _Pose(unit, ref)
    return pose.basis(pose.entity)


def parent_basis(unit: Unit, ref: Ref) -> Value:
    pose = _Pose(unit, ref)
    parent = pose.parent()
    test = Number(bool, f"{parent} != 0")
    return unit.branch(test, lambda: pose.basis(parent), lambda: values.lift(WORLD))
