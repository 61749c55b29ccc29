"""Lists that are long enough for threads to share the culling and batching."""

import numpy as np
import pytest

import footlight as fl
from footlight.jobs import use_threads
from footlight.render import BatchReason, View
from footlight.render.draw_list import ENTITY


@pytest.mark.parametrize("threads", [1, 4])
def test_a_crowd_is_culled_ordered_and_batched_as_a_few_are(scene, threads):
    count, added = 120_000, slice(16_384, 70_000)
    xs = np.random.default_rng(1).uniform(-11, 11, count)
    xs[: added.start] = 0  # So that a batch begins exactly where a piece does.
    original = scene.add()
    crowd = fl.instantiate_many(original.game_object, count, position=np.outer(xs, (1, 0)))
    original.enabled = False
    crowd[added].set(fl.SpriteRenderer, blend="additive")
    with use_threads(threads):
        scene.renderer.prepare(10, 10, View(half_height=10))
    (quads,), seen = scene.renderer.draw_lists, abs(xs) <= 10.5
    rows = quads.order[: quads.count]
    assert np.array_equal(quads.looks[rows, ENTITY], crowd.handles[seen] & 0xFFFFFFFF)
    assert np.allclose(quads.shapes[rows, 0], (xs[seen] + 9.5) / 2)
    assert [(batch.first, batch.reason) for batch in quads.batches()] == [
        (0, BatchReason.FIRST),
        (added.start, BatchReason.BLEND),
        (seen[: added.stop].sum(), BatchReason.BLEND),
    ]
