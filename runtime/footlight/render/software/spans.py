"""Filling and blending one row of pixels. Targets, sources and lines are raw addresses."""

from footlight.jobs import helper
from footlight.render.draw_list import WHITE
from footlight.render.software import simd
from footlight.render.software.simd import LANES, RUN

_LONG = 4 * RUN  # From this length on, looking for clear and opaque runs pays.


@helper
def fill(target: int, count: int, pixel: int) -> None:
    """Set `count` pixels."""
    for i in range(count // RUN):
        simd.fill_run(target + 4 * RUN * i, pixel)
    for i in range(count - count % RUN, count):
        simd.fill_1(target + 4 * i, pixel)


@helper
def swap_red_and_blue(target: int, count: int) -> None:
    """Turn `count` pixels into RGBA bytes."""
    for i in range(count // RUN):
        simd.swap_run(target + 4 * RUN * i)
    for i in range(count - count % RUN, count):
        simd.swap_1(target + 4 * i)


@helper
def blend(target: int, source: int, count: int, tint: int) -> None:
    """Draw `count` pixels over the target."""
    end = source + 4 * count
    if tint != WHITE:
        while source + 32 <= end:
            simd.tinted_8(target, source, tint)
            target, source = target + 32, source + 32
        if source + 16 <= end:
            simd.tinted_4(target, source, tint)
            target, source = target + 16, source + 16
        while source < end:
            simd.tinted_1(target, source, tint)
            target, source = target + 4, source + 4
        return
    while count >= _LONG and source + 4 * RUN <= end:
        kind = simd.run_kind(source)
        if kind == simd.OPAQUE:
            simd.copy_run(target, source)
        elif kind == simd.MIXED:
            simd.blend_8(target, source)
            simd.blend_8(target + 32, source + 32)
        target, source = target + 4 * RUN, source + 4 * RUN
    while source + 32 <= end:
        simd.blend_8(target, source)
        target, source = target + 32, source + 32
    if source + 16 <= end:
        simd.blend_4(target, source)
        target, source = target + 16, source + 16
    while source < end:
        simd.blend_1(target, source)
        target, source = target + 4, source + 4


@helper
def pad(line: int, count: int, room: int) -> int:
    """Lengthen a scratch line with clear pixels to whole vectors, if the target has `room`."""
    padded = (count + LANES - 1) & -LANES
    if padded == count or padded > room:
        return count
    simd.clear_from(line + 4 * (padded - LANES), count & (LANES - 1))
    return padded
