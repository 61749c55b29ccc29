import numpy as np
import pytest

from footlight.assets import Sprite, Texture
from footlight.render import BatchReason
from footlight.render.draw_list import ADDITIVE, ALPHA, DrawList, TextureSlots

SHAPE = (0, 0, 1, 0, 0, 1)


@pytest.mark.parametrize("highest", [1, 3, 1000, 1 << 40])
def test_sorting_is_stable(highest):
    keys = np.random.default_rng(1).integers(0, highest, 700)
    draw_list = DrawList(TextureSlots())
    for key in keys:
        draw_list.add(SHAPE, Sprite.square().region, 0xFFFFFFFF, key)
    draw_list.finish()
    assert draw_list.order[:700].tolist() == np.argsort(keys, kind="stable").tolist()


def test_each_batch_says_why_it_began(model):
    a, b = (Texture.from_array(np.zeros((2, 2, 4), np.uint8)) for _ in range(2))
    quads = [(a, ALPHA), (a, ALPHA), (b, ALPHA), (b, ADDITIVE), (b, ADDITIVE), (a, ADDITIVE)]
    draw_list = model.list_of([(SHAPE, texture, None, 1, blend) for texture, blend in quads])
    assert draw_list.batches() == [
        (0, 2, BatchReason.FIRST, a),
        (2, 1, BatchReason.TEXTURE, b),
        (3, 2, BatchReason.BLEND, b),
        (5, 1, BatchReason.TEXTURE, a),
    ]


def test_an_empty_list_has_no_batches(model):
    assert model.list_of([]).batches() == []
