import random

import pytest

import footlight as fl
from footlight import ui

CONTROLLED = {
    "child_control_width": True,
    "child_control_height": True,
    "child_force_expand_width": False,
    "child_force_expand_height": False,
}


def spans(elements, axis=0):
    corners = [each.rect_transform.get_world_corners() for each in elements]
    return [(round(low[axis], 6), round(high[axis], 6)) for low, _, high, _ in corners]


def ask(stage, group, *sizes):
    names = "min_width", "preferred_width", "flexible_width"
    return [
        stage.add(ui.LayoutElement, parent=group, **dict(zip(names, s, strict=True))) for s in sizes
    ]


@pytest.mark.parametrize(
    ("width", "first", "end"), [(400, 125, 400), (200, 75, 200), (80, 50, 100)]
)
def test_sharing_out_the_main_axis(stage, width, first, end):
    group = stage.add(ui.HorizontalLayoutGroup, (0, 0, 300, 50), **CONTROLLED)
    children = ask(stage, group, (50, 100, 1), (50, 200, 3))
    stage.game.step()
    group.rect_transform.offset_max = (width, 50)
    assert spans(children) == [(0, first), (first, end)]


def test_alignment_shifts_the_run_only_when_nothing_is_flexible(stage):
    values = {"child_alignment": "lower_right", "padding": (1, 2, 3, 4), "spacing": 10}
    group = stage.add(ui.HorizontalLayoutGroup, (0, 0, 300, 50), **CONTROLLED, **values)
    children = ask(stage, group, (0, 40, -1), (60, 20, -1))
    children[0].preferred_height, children[1].flexible_height = 10, 1
    assert spans(children) == [(187, 227), (237, 297)]
    assert spans(children, 1) == [(2, 12), (2, 46)]
    children[0].flexible_width = 1
    assert spans(children) == [(1, 227), (237, 297)]


def test_uncontrolled_children_keep_their_size_within_expanded_cells(stage):
    group = stage.add(ui.VerticalLayoutGroup, (0, 0, 100, 200), child_alignment="middle_center")
    children = [stage.add(None, (0, 0, 20, 40), group) for _ in range(2)]
    assert (spans(children), spans(children, 1)) == ([(40, 60)] * 2, [(130, 170), (30, 70)])
    assert children[0].anchor_min == children[0].anchor_max == (0, 1)
    assert children[0].driven_by("anchored_position") is group
    assert children[0].driven_by("size_delta") is None


def test_inactive_ignored_moved_and_destroyed_children_give_up_their_places(stage):
    group = stage.add(ui.HorizontalLayoutGroup, (0, 0, 300, 50), **CONTROLLED)
    *others, last = ask(stage, group, *[(10, 10, -1)] * 5)
    changes = [
        lambda: others[0].game_object.set_active(False),
        lambda: setattr(others[1], "ignore_layout", True),
        lambda: others[2].transform.set_parent(stage.canvas.transform),
        lambda: fl.destroy_immediate(others[3].game_object),
    ]
    for start, change in zip((40, 30, 20, 10), changes, strict=True):
        assert spans([last]) == [(start, start + 10)]
        change()
    assert spans([last]) == [(0, 10)]
    assert not any(each.rect_transform.driven_by("anchor_min") for each in others[1:3])
    others[0].game_object.set_active(True)
    stage.game.step()
    last.transform.set_as_first_sibling()
    assert spans([last, others[0]]) == [(0, 10), (10, 20)]


def test_the_highest_priority_that_gives_a_size_wins(stage):
    sprite = stage.sprite(*[[[255] * 4] * 30] * 20, pixels_per_unit=50, border=(2, 3, 4, 5))
    image = stage.add(ui.Image, sprite=sprite)
    fits = dict.fromkeys(("horizontal_fit", "vertical_fit"), "preferred_size")
    image.game_object.add_component(ui.ContentSizeFitter, **fits)

    def size():
        ui.force_update_canvases()
        return image.rect_transform.rect.size

    assert size() == (60, 40)
    image.type = "sliced"
    assert size() == (12, 16)
    element = image.game_object.add_component(ui.LayoutElement, preferred_width=5, min_height=70)
    assert size() == (5, 70)
    element.layout_priority = 0
    assert size() == (12, 70)
    element.enabled = False
    assert size() == (12, 16)


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        ({}, [(0, 0), (1, 0), (2, 0), (0, 1)]),
        ({"constraint": "fixed_column_count"}, [(0, 0), (1, 0), (0, 1), (1, 1)]),
        ({"start_axis": "vertical"}, [(0, 0), (0, 1), (0, 2), (1, 0)]),
        ({"start_corner": "lower_right"}, [(2, 1), (1, 1), (0, 1), (2, 0)]),
        (
            {"constraint": "fixed_row_count", "constraint_count": 1},
            [(0, 0), (1, 0), (2, 0), (3, 0)],
        ),
    ],
)
def test_the_grid(stage, values, cells):
    grid = stage.add(ui.GridLayoutGroup, cell_size=(30, 30), spacing=(5, 5), **values)
    children = [stage.add(None, parent=grid) for _ in cells]
    for child, (column, row) in zip(children, cells, strict=True):
        assert stage.box(child) == (35 * column, 70 - 35 * row, 35 * column + 30, 100 - 35 * row)


def test_a_fitted_grid_prefers_a_square(stage):
    grid = stage.add(ui.GridLayoutGroup, cell_size=(10, 10))
    fits = dict.fromkeys(("horizontal_fit", "vertical_fit"), "preferred_size")
    grid.game_object.add_component(ui.ContentSizeFitter, **fits)
    for _ in range(10):
        stage.add(None, parent=grid)
    stage.game.step()
    assert grid.rect_transform.rect.size == (40, 30)


def test_heights_follow_widths_through_nested_groups_in_one_frame(stage):
    outer = stage.add(ui.VerticalLayoutGroup, **CONTROLLED)
    rect = outer.rect_transform
    rect.anchor_max, rect.size_delta = (1, 0), (0, 0)
    outer.game_object.add_component(ui.ContentSizeFitter, vertical_fit="preferred_size")
    inner = stage.add(ui.VerticalLayoutGroup, parent=outer, padding=(5,) * 4, **CONTROLLED)
    text = stage.add(ui.Text, parent=inner, text="word " * 30)
    stage.game.step()
    wide = rect.rect.height
    assert wide == pytest.approx(text.preferred_height + 10)
    stage.game.resize(200, 300)
    stage.game.step()
    assert rect.rect.height == pytest.approx(text.preferred_height + 10)
    assert rect.rect.height > 1.5 * wide
    text.text = "word"
    stage.game.step()
    assert rect.rect.height < wide / 2


@pytest.mark.parametrize("seed", range(8))
def test_laying_out_what_changed_gives_the_same_as_laying_out_all(stage, seed):
    chance = random.Random(seed)
    top = stage.add(ui.VerticalLayoutGroup, (0, 0, 300, 200), **CONTROLLED)
    groups, texts = [top], []

    def add():
        parent, kind = chance.choice(groups), chance.choice("HVGTT")
        if kind == "T":
            texts.append(stage.add(ui.Text, parent=parent, text="some words to wrap"))
        elif kind == "G":
            groups.append(stage.add(ui.GridLayoutGroup, parent=parent, cell_size=(40, 30)))
        else:
            cls = ui.HorizontalLayoutGroup if kind == "H" else ui.VerticalLayoutGroup
            expand = {"child_force_expand_width": chance.random() < 0.5}
            groups.append(stage.add(cls, parent=parent, **CONTROLLED | expand))

    def boxes():
        return spans(groups + texts), spans(groups + texts, 1)

    while len(texts) < 6:
        add()
    for _ in range(12):
        boxes()
        match chance.randrange(5):
            case 0:
                add()
            case 1:
                chance.choice(texts).text = "word " * chance.randrange(12)
            case 2:
                chance.choice(groups).padding = (chance.randrange(9),) * 4
            case 3:
                top.rect_transform.size_delta = chance.choice([150, 300]), chance.choice([200, 900])
            case 4:
                chance.choice(texts).game_object.set_parent(chance.choice(groups), False)
        after_the_change = boxes()
        for active in (False, True):
            top.game_object.set_active(active)
            stage.game.step()
        assert boxes() == after_the_change
