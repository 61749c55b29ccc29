"""The worked cases of UGUI's batching, and properties of random canvases."""

import random
import re
from itertools import groupby

import numpy as np
import pytest

import footlight as fl
from footlight import ui
from footlight.render import Renderer
from footlight.render.draw_list import ENTITY, STATE
from footlight.render.states import CLEAR, STENCIL_WRITE
from footlight.ui import batching
from footlight.ui.batching import Elements, Reason, batch

P1 = "M[0,10]{A[2,8]}"
P3 = P1 + " M[20,30]{A[22,28]}"
P13 = "T[0,10] A[20,30] T[22,28]"
# A and B are images, T is text, W has no sprite, M is a Mask, R a RectMask2D and C a Canvas.
CASES = {
    "P1": (P1, 3, None),
    "P2": ("R[0,10]{A[2,8]}", 1, None),
    "P3": (P3, 3, None),
    "P4": (P1 + " M[5,15]{A[7,13]}", 6, None),
    "P5": (P3 + " A[40,50]", 4, None),
    "P6": ("A[0,10] " + P3, 7, None),
    "P7": ("M[0,10]{A[1,4] A[6,9]} " * 2, 6, None),
    "P8": ("A[0,10] A[5,25] B[20,30]", 2, None),
    "P9": ("A[0,10] B[5,25] A[20,30]", 3, None),
    "P10": ("A[0,5] B[5,10] A[10,15] B[15,20] A[20,25] B[25,30]", 2, None),
    "P12": ("A[0,10] T[20,30] A[22,28]", 2, None),
    "P13": (P13, 3, None),
    "P14": ("W[0,10] T[20,30] W[22,28]", 3, None),
    "P15": (P1 + " M[20,30]{}", 4, None),
    "P16 same": ("R[0,10]{A[1,4]} R[0,10]{A[6,9]}", 1, None),
    "P16 different": ("R[0,10]{A[1,4]} R[0,11]{A[6,9]}", 2, None),
    "D1": ("A[0,10] A[0,10] A[0,10] B[2,8] A[20,30] B[22,28]", 2, "000101"),
    "D2": ("A[0,10] A[5,15] A[8,20]", 1, "000"),
    "D3": (" ".join(f"A[{x},{x + 9}] T[{x + 1},{x + 8}]" for x in range(0, 50, 10)), 2, "01" * 5),
    "D4": ("A[0,9] T[2,14] A[10,19] T[15,24] A[20,29] T[25,34]", 6, "012345"),
    "D5": ("A[0,10] B[0,10] A[20,30] A[5,25]", 3, "0102"),
    "D6": ("A[0,10] " + P13, 2, "0101"),
    "D7": ("M[0,10]{M[1,9]{A[2,8]}}", 5, "01234"),
    "D8": ("A[0,10] R[20,30]{A[22,28]} A[40,50]", 3, "000"),
    "D9": ("A[0,10] R[20,30]{A[32,38]} A[40,50]", 1, "00"),
    "D12": ("A[0,10] C[20,30]{A[22,28]} A[40,50]", 3, None),
}


def build(stage, setup):
    sprites = {name: stage.sprite([[255, 255, 255, 255]]) for name in "AB"}
    parents, made = [(stage.canvas, 0)], []
    for letter, first, last, bracket in re.findall(r"(\w)\[(\d+),(\d+)\]|([{}])", setup):
        if bracket:
            parents = [*parents, made[-1]] if bracket == "{" else parents[:-1]
            continue
        (parent, origin), left, right = parents[-1], 8 * int(first), 8 * int(last)
        box = left - origin, 0, right - origin, 40
        if letter == "T":
            element = stage.add(ui.Text, box, parent, text="W", alignment="middle_center")
            element.transform.local_scale = (0.9 * (right - left) / element.preferred_width, 1)
        else:
            kind = {"R": ui.RectMask2D, "C": ui.Canvas}.get(letter, ui.Image)
            element = stage.add(
                kind, box, parent, **({"sprite": sprites[letter]} if letter in "AB" else {})
            )
        element.name = f"{letter}{len(made)}"
        if letter == "M":
            element.game_object.add_component(ui.Mask)
        made.append((element, left))
    return [element for element, _ in made]


def draw_calls(game):
    game.render()
    return game.world.service(Renderer).stats.batches


@pytest.mark.parametrize(("setup", "count", "depths"), CASES.values(), ids=CASES)
def test_worked_case(stage, setup, count, depths):
    build(stage, setup)
    analysis = ui.analyze(stage.canvas)
    assert len(analysis.batches) == draw_calls(stage.game) == count
    assert depths in (None, "".join(str(each.depth) for each in analysis.elements))


def test_a_clear_element_counts_only_with_culling_off(stage):
    _, between, _ = build(stage, CASES["P9"][0])
    between.color = (1, 1, 1, 0)
    assert len(stage.batches()) == 1
    between.cull_transparent_mesh = False
    assert len(stage.batches()) == 3
    between.game_object.add_component(ui.CanvasGroup, alpha=0)
    assert len(stage.batches()) == 1


@pytest.mark.parametrize(
    ("setup", "reason", "culprit"),
    [
        (CASES["P9"][0], Reason.DIFFERENT_TEXTURE, "B1"),
        (CASES["P8"][0], Reason.DIFFERENT_TEXTURE, "B2"),
        (P1, Reason.DIFFERENT_MATERIAL_INSTANCE, "M0"),
        (CASES["D8"][0], Reason.DIFFERENT_RECT_CLIPPING, "A2"),
        ("A[0,5] R[20,30]{B[22,28]}", Reason.DIFFERENT_RECT_CLIPPING, "B2"),
        (CASES["P16 different"][0], Reason.DIFFERENT_CLIP_RECT, "A3"),
        (CASES["D12"][0], Reason.CANVAS_INJECTION_INDEX, "C1"),
    ],
)
def test_the_last_batch_says_why_and_who(stage, setup, reason, culprit):
    build(stage, setup)
    first, *_, last = stage.batches()
    assert (first.reason, first.culprit) == (Reason.NO_BREAKING, None)
    assert (last.reason, last.culprit.name, last.vertices) == (reason, culprit, 4)


def test_what_splits_and_what_does_not(stage):
    first, nested, _, last = build(stage, CASES["D12"][0])
    nested.override_sorting, last.color = True, (1, 0, 0, 0.5)
    assert [[e.name for e in each.elements] for each in stage.batches()] == [["A0", "A3"], ["A2"]]
    first.material = fl.Material()
    assert len(stage.batches()) == 3


def test_a_hidden_mask_shares_the_pop_but_not_the_push(stage):
    build(stage, P3)[0].get_component(ui.Mask).show_mask_graphic = False
    assert [len(each.elements) for each in stage.batches()] == [1, 1, 2, 2]


def test_short_text_covers_only_its_glyphs(stage):
    stage.add(ui.Text, (0, 0, 400, 300), text="Hi")
    stage.add(ui.Image, (100, 100, 200, 200))
    assert [each.depth for each in ui.analyze(stage.canvas).elements] == [0, 0]


def quadratic_model(elements):
    """The rules, written plainly. An element is its bounds, material, texture, clip and section."""
    depths = []
    for box, *kind in elements:
        beneath = [
            depth + (other != kind)
            for depth, (below, *other) in zip(depths, elements, strict=False)
            if other[-1] == kind[-1]
            and all(min(box[a + 2], below[a + 2]) - max(box[a], below[a]) > 1e-5 for a in (0, 1))
        ]
        depths.append(max(beneath, default=0))
    order = sorted(range(len(depths)), key=lambda i: (elements[i][4], depths[i], *elements[i][1:3]))
    return depths, [list(run) for _, run in groupby(order, lambda i: elements[i][1:])]


@pytest.mark.parametrize("seed", range(12))
def test_the_batcher_agrees_with_the_plain_model(seed):
    rng = np.random.default_rng(seed)
    count = (0, 1, 4, 5, 17, 200)[seed % 6]
    corners = rng.integers(0, (60, 8)[seed // 6], (count, 2))
    bounds = np.hstack([corners, corners + rng.geometric(0.2, (count, 2))]).astype(float)
    ids = [rng.integers(0, most, count) for most in (2, 3, 2)]
    elements = Elements(bounds, *ids, np.sort(rng.integers(0, 1 + seed % 3, count)))
    depths, batches = quadratic_model(list(zip(*(each.tolist() for each in elements), strict=True)))
    result = batch(elements)
    assert result.depth.tolist() == depths
    assert [run.tolist() for run in np.split(result.order, result.starts[1:])[:-1]] == batches


def test_the_batcher_refuses_arrays_that_do_not_fit():
    zeros = np.zeros(2, np.int32)
    with pytest.raises(ValueError, match="one length"):
        batch(Elements(np.zeros((3, 4)), zeros, zeros, zeros, zeros))
    with pytest.raises(ValueError, match="never fall"):
        batch(Elements(np.zeros((2, 4)), zeros, zeros, zeros, np.array([1, 0])))


def random_ui(stage, rng):
    def texels():
        return [[[rng.randrange(256) for _ in range(4)] for _ in range(6)] for _ in range(6)]

    sprites = [None, fl.Sprite.circle(), *(stage.sprite(*texels(), border=(2,) * 4) for _ in "ab")]
    materials = [None] * 8 + [
        fl.Material(blend="additive"),
        fl.Material(blend="multiply", flash=0.3),
    ]
    parents, made = [stage.canvas] * 6, []
    for _ in range(50):
        parent = rng.choice(parents)
        x, y = (rng.uniform(-10, 300 if parent is stage.canvas else 50) for _ in "xy")
        box = x, y, x + rng.uniform(5, 110), y + rng.uniform(5, 70)
        values = {"color": [rng.uniform(0.3, 1) for _ in "rgba"], "material": rng.choice(materials)}
        values["maskable"] = rng.random() < 0.9
        if rng.random() < 0.25:
            made.append(stage.add(ui.Text, box, parent, text="Some words", **values))
        else:
            values["type"] = rng.choice(["simple", "sliced", "tiled", "filled"])
            values |= {"sprite": rng.choice(sprites), "fill_amount": rng.random()}
            made.append(stage.add(ui.Image, box, parent, **values))
        made[-1].transform.rotation = rng.choice([0, 0, 0, rng.uniform(0, 360)])
        if extra := rng.choice([ui.Mask, ui.RectMask2D, ui.CanvasGroup, ui.Canvas, *[None] * 7]):
            made[-1].game_object.add_component(extra)
            parents.append(made[-1])
    return made


def one_at_a_time(elements):
    count = len(elements.bounds)
    places = np.arange(count + 1, dtype=np.int32)
    return batching.Batching(places[:-1], places[:-1], places[:-1], places, places[:-1])


@pytest.mark.parametrize("seed", range(15))
def test_batching_changes_no_pixel_and_the_count_is_the_models(stage, seed, monkeypatch):
    random_ui(stage, random.Random(seed))
    batched, calls = stage.picture(), draw_calls(stage.game)
    analyses, expected = [ui.analyze(stage.canvas)], 0
    for analysis in analyses:
        analyses += analysis.nested
        rows = zip(*(each.tolist() for each in analysis.arrays), strict=True)
        expected += len(quadratic_model(list(rows))[1])
    assert calls == len(analyses[0].batches) == expected
    drawn = stage.game.world.service(Renderer).draw_lists[-1]
    for shown, call in zip(analyses[0].batches, drawn.batches(), strict=True):
        looks = drawn.looks[drawn.order[call.first : call.first + call.size]]
        assert (call.texture, 4 * call.size) == (shown.texture, shown.vertices)
        assert set(looks[:, ENTITY]) == {each.game_object._entity for each in shown.elements}
        pops = drawn.states[looks[0, STATE], STENCIL_WRITE] == CLEAR
        assert pops == (shown.elements[0].role == "pop")

    monkeypatch.setattr("footlight.ui.pipeline.canvas_state.batch", one_at_a_time)
    stage.canvas.game_object.set_active(False)
    stage.game.step()
    stage.canvas.game_object.set_active(True)
    assert np.array_equal(stage.picture(), batched)
    assert draw_calls(stage.game) == sum(len(each.elements) for each in analyses) > calls


@pytest.mark.parametrize("seed", range(8))
def test_after_any_changes_it_shows_what_a_fresh_copy_shows(stage, seed):
    rng = random.Random(seed)
    made = random_ui(stage, rng)
    extras = [ui.Mask, ui.RectMask2D, ui.Canvas, ui.CanvasGroup, ui.VerticalLayoutGroup]

    def switch(each):
        kind = rng.choice(extras)
        if (found := each.get_component(kind)) is None:
            each.game_object.add_component(kind)
        elif rng.random() < 0.5:
            fl.destroy_immediate(found)
        elif kind is ui.Canvas and rng.random() < 0.5:
            found.override_sorting, found.sorting_order = True, rng.randrange(-9999, 9999)
        else:
            found.enabled = not found.enabled

    def adopt(each):
        other = rng.choice(made)
        if other and not other.transform.is_child_of(each.game_object):
            each.transform.set_parent(other.transform, rng.random() < 0.5)

    changes = [
        *[switch] * 4,
        adopt,
        lambda each: each.game_object.set_active(not each.game_object.active_self),
        lambda each: each.transform.translate((7, -3)),
        lambda each: each.transform.set_as_first_sibling(),
        lambda each: setattr(each, "color", (rng.random(), 1, 1, 1)),
        lambda each: setattr(each, "enabled", not each.enabled),
        lambda each: setattr(each.rect_transform, "size_delta", (rng.uniform(9, 99), 50)),
        lambda each: made.append(fl.instantiate(each, parent=each.transform.parent)),
        lambda each: fl.destroy_immediate(each.game_object),
    ]
    for _ in range(6):
        for _ in range(15):
            rng.choice(changes)(rng.choice([each for each in made if each]))
            if rng.random() < 0.5:
                stage.game.step()
        kept = stage.picture()
        copy = fl.instantiate(stage.canvas.game_object)
        stage.canvas.enabled = False
        assert np.array_equal(stage.picture(), kept)
        fl.destroy_immediate(copy)
        stage.canvas.enabled = True
