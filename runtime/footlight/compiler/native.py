"""What generated loops call. They hold arrays as bare pointers, and check each index themselves."""

from typing import Any

import numpy as np

from footlight.compiler.scratch import MOST_REMEMBERED
from footlight.jobs import helper, intrinsic
from footlight.world.entities import POSE_WIDTH
from footlight.world.frames import frame_of
from footlight.world.randomness import FIRST_MIX, SECOND_MIX, STEP, UNIT


@intrinsic
def data(_: Any, array: Any) -> Any:
    """A pointer to an array's first item. Bools are bytes: numba's pointers to them are broken."""
    from numba import types

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    item = types.uint8 if array.dtype == types.boolean else array.dtype
    return types.CPointer(item)(array), generate


@intrinsic
def address_of(_: Any, pointer: Any, index: Any) -> Any:
    from numba import types

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ptrtoint(builder.gep(values[0], [values[1]]), values[1].type)

    return types.int64(pointer, types.int64), generate


@intrinsic
def _copy(_: Any, target: Any, source: Any, size: Any) -> Any:
    """Copies bytes between two addresses."""
    from numba import types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        ends = [builder.inttoptr(address, cgutils.voidptr_t) for address in values[:2]]
        cgutils.raw_memcpy(builder, *ends, values[2], 1)

    return types.void(types.int64, types.int64, types.int64), generate


def _overflow_test(operation: str) -> Any:
    def overflows(_: Any, a: Any, b: Any) -> Any:
        from numba import types

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.extract_value(getattr(builder, operation)(*values), 1)

        return types.boolean(types.int64, types.int64), generate

    return intrinsic(overflows)


add_overflows = _overflow_test("sadd_with_overflow")
sub_overflows = _overflow_test("ssub_with_overflow")
mul_overflows = _overflow_test("smul_with_overflow")


@helper
def remember(journal: Any, address: int, size: int) -> bool:
    """Note what a cell holds, before it is written. False if there is no room."""
    count = journal[0]
    if count == MOST_REMEMBERED:
        return False
    journal[0] = count + 1
    journal[3 * count + 1] = address
    journal[3 * count + 2] = size
    _copy(address_of(journal, 3 * count + 3), address, size)
    return True


@helper
def take_back(journal: Any) -> None:
    while journal[0]:
        end = 3 * journal[0]
        _copy(journal[end - 2], address_of(journal, end), journal[end - 1])
        journal[0] -= 1


@helper
def draw(state: Any) -> Any:
    """As `randomness.draw`."""
    bits = np.uint64(state[0]) + np.uint64(STEP)
    state[0] = np.int64(bits)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(FIRST_MIX)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(SECOND_MIX)
    return ((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) * UNIT


@helper
def locate(poses: Any, parents: Any, entity: int) -> tuple[float, float]:
    """The world position of an entity that has a parent."""
    a, b, c, d, _, _, left, bottom = frame_of(poses, parents, np.int64(parents[entity]))
    x, y = poses[entity * POSE_WIDTH], poses[entity * POSE_WIDTH + 1]
    return left + (a * x + c * y), bottom + (b * x + d * y)


@helper
def place(
    poses: Any, parents: Any, entity: int, x: float, y: float, set_x: bool, set_y: bool
) -> tuple[float, float]:
    """The local position that gives an entity with a parent this world x, or y, or both."""
    a, b, c, d, _, _, left, bottom = frame_of(poses, parents, np.int64(parents[entity]))
    old_x, old_y = poses[entity * POSE_WIDTH], poses[entity * POSE_WIDTH + 1]
    x = x - left if set_x else a * old_x + c * old_y
    y = y - bottom if set_y else b * old_x + d * old_y
    determinant, size = a * d - b * c, a * a + b * b + c * c + d * d
    if determinant != 0.0:
        return (d * x - c * y) / determinant, (a * y - b * x) / determinant
    if size != 0.0:
        return (a * x + b * y) / size, (c * x + d * y) / size
    return 0.0, 0.0
