"""Batches in words, and how far their count is an accident of the order of textures."""

from __future__ import annotations

import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from footlight.assets import Texture
from footlight.render.capture import texture_name
from footlight.ui.analysis.off_plane import OffPlane
from footlight.ui.batches import Analysis, Batch
from footlight.ui.batching import GROUP_SHIFT, Reason, batch
from footlight.world import GameObject

_NAMES_SHOWN = 6
_ORDERS_TRIED = 120
_ELEMENTS_TRIED = 200_000

_REASONS = {
    Reason.NO_BREAKING: "First of its canvas",
    Reason.CANVAS_INJECTION_INDEX: "Nested canvas",
    Reason.DIFFERENT_MATERIAL_INSTANCE: "Different material",
    Reason.DIFFERENT_RECT_CLIPPING: "Different clipping",
    Reason.DIFFERENT_TEXTURE: "Different texture",
    Reason.DIFFERENT_CLIP_RECT: "Different clip rect",
}


def every_canvas(analysis: Analysis) -> Iterator[Analysis]:
    """An analysis, and those of all the canvases nested in it."""
    yield analysis
    for nested in analysis.nested:
        yield from every_canvas(nested)


def listed(names: Sequence[str], most: int = _NAMES_SHOWN) -> str:
    """The first few of some names, and how many more there are."""
    counts = list(Counter(names).items())
    shown = (f"{name} (x{times:,})" if times > 1 else name for name, times in counts[:most])
    more = sum(times for _, times in counts[most:])
    return ", ".join(shown) + f" and {more:,} more" * (more > 0)


def reason_title(batch: Batch) -> str:
    """The reason for a break, in a few words."""
    return _REASONS[batch.reason]


def material_name(batch: Batch) -> str:
    """Its material, and its part in a Mask, which makes a material of its own."""
    role = batch.elements[0].role
    part = {"ordinary": "", "masked": "masked"}.get(role, f"mask {role}")
    if batch.material is None:
        return part.capitalize() or "Default"
    return f"{batch.material.name} ({part})" if part else batch.material.name


def explain(batch: Batch, name_of: Callable[[Texture], str] = texture_name) -> str:
    """Why a batch could not be a part of an earlier one, and which object is the cause."""
    first, culprit = batch.elements[0], batch.culprit
    if culprit is None:
        return f"Each canvas is batched by itself, and this is the first of {batch.canvas.name}."
    if batch.reason is Reason.CANVAS_INJECTION_INDEX:
        return f"The nested canvas {culprit.name} is drawn between this and what came before."
    if culprit is not first.game_object and culprit.get_component(OffPlane) is not None:
        return (
            f"{first.name} cannot be sorted past {culprit.name}, which is off the canvas's plane."
        )
    if culprit is not first.game_object and first.graphic.get_component(OffPlane) is not None:
        return f"{first.name} is off the canvas's plane, so it is not sorted into an earlier batch."
    if culprit is not first.game_object:
        return f"{first.name} would fit an earlier batch, but {culprit.name} is drawn in between."
    if first.role in ("push", "hidden push", "pop"):
        verb = "clears" if first.role == "pop" else "writes"
        return f"The Mask of {first.name} {verb} the stencil, which takes a draw of its own."
    if batch.reason is Reason.DIFFERENT_MATERIAL_INSTANCE:
        if first.role == "masked":
            return f"{first.name} is inside a Mask, and cannot join anything outside it."
        return f"{first.name} needs the material {material_name(batch)}, unlike the batch before."
    if batch.reason is Reason.DIFFERENT_TEXTURE:
        return f"{first.name} needs another texture, {name_of(batch.texture)}."
    if batch.reason is Reason.DIFFERENT_CLIP_RECT:
        return f"{first.name} is clipped by another RectMask2D than the batch before."
    if first.clip:
        return f"{first.name} is clipped by a RectMask2D, and the batch before is not."
    return f"{first.name} is not clipped, and the batch before is."


def texture_order_range(analysis: Analysis) -> tuple[int, int]:
    """The fewest and the most batches found with textures and materials sorted in other orders.

    Every order is tried if there are few, and otherwise a sample.
    """
    counts = [_counts_by_order(each) for each in every_canvas(analysis)]
    return sum(map(min, counts)), sum(map(max, counts))


def _counts_by_order(analysis: Analysis) -> list[int]:
    counts, arrays = [len(analysis.own_batches)], analysis.arrays
    if arrays is None or not analysis.elements:
        return counts
    low = (1 << GROUP_SHIFT) - 1  # A material's part in a mask keeps its place in the order.
    textures, materials = (
        np.unique(ids, return_inverse=True)[1] for ids in (arrays.texture, arrays.material & low)
    )
    sizes, chance = (int(textures.max()) + 1, int(materials.max()) + 1), random.Random(0)
    tries = max(2, min(_ORDERS_TRIED, _ELEMENTS_TRIED // len(textures)))
    orders: Iterable[Sequence[Sequence[int]]]
    if math.prod(math.factorial(min(size, 10)) for size in sizes) <= tries:
        orders = itertools.product(*(itertools.permutations(range(size)) for size in sizes))
    else:
        orders = ([chance.sample(range(size), size) for size in sizes] for _ in range(tries))
    for by_texture, by_material in orders:
        material = arrays.material & ~low | np.take(by_material, materials)
        reordered = arrays._replace(texture=np.take(by_texture, textures), material=material)
        counts.append(len(batch(reordered).reasons))
    return counts


def object_path(owner: GameObject) -> str:
    """Such as "Canvas/Menu/Play"."""
    entities = owner._world.entities
    return "/".join(entities.names[row] for row in list(entities.ancestry(owner._entity))[::-1])
