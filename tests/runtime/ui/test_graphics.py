import shutil
from pathlib import Path

import numpy as np
import pytest
import qtawesome

import footlight as fl
from footlight import ui
from footlight.assets.sprite import Frame

RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]


def lit(stage):
    return stage.picture().any(axis=2)


def ink(stage):
    """Left, bottom, right and top of all that is drawn."""
    xs, ys = np.nonzero(lit(stage))
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


def test_slices_keep_their_size_and_tiles_are_cut_at_the_edge(stage):
    rows = [RED, GREEN, GREEN, BLUE], *[[GREEN, WHITE, RED, GREEN]] * 2, [BLUE, GREEN, GREEN, RED]
    sprite = stage.sprite(*rows, pixels_per_unit=10, border=(1, 1, 1, 1))
    image = stage.add(ui.Image, (0, 0, 65, 100), sprite=sprite, type="sliced")

    def along(y, *xs):
        return stage.picture()[xs, y].tolist()

    assert along(95, 9, 10, 54, 55) == [RED, GREEN, GREEN, BLUE]
    assert along(50, 9, 10, 30, 34, 54) == [GREEN, WHITE, WHITE, RED, RED]
    image.type = "tiled"
    assert along(50, 19, 20, 30, 49, 54, 55) == [WHITE, RED, WHITE, RED, WHITE, GREEN]
    assert ink(stage) == (0, 0, 65, 100)
    image.fill_center = False
    assert lit(stage).sum() == 65 * 100 - 45 * 80


@pytest.mark.parametrize("kind", ["simple", "sliced", "tiled", "filled"])
def test_a_turned_and_trimmed_sprite_shows_as_the_plain_one(stage, kind):
    texels = np.zeros((8, 10, 4), np.uint8)
    texels[1:7, 1:8] = np.random.default_rng(1).integers(100, 255, (6, 7, 4))
    plain = stage.sprite(*texels, border=(3, 2, 3, 2), pixels_per_unit=25)
    packed = stage.sprite(*np.rot90(texels[1:7, 1:8], -1), pixels_per_unit=25)
    packed.frame = Frame(None, border=plain.border, rotated=True, trim=(1, 1, 10, 8))
    image = stage.add(ui.Image, (0, 0, 120, 80), sprite=plain, type=kind, fill_amount=0.7)
    expected = stage.picture()
    image.sprite = packed
    assert expected.any() and np.array_equal(stage.picture(), expected)


@pytest.mark.parametrize(
    ("method", "origin", "amount", "inside", "outside"),
    [
        ("horizontal", "right", 0.3, (90, 50), (60, 50)),
        ("vertical", "bottom", 0.3, (50, 20), (50, 40)),
        ("radial_90", "bottom_left", 0.5, (10, 90), (90, 10)),
        ("radial_180", "bottom", 0.25, (5, 20), (40, 90)),
        ("radial_360", "top", 0.25, (75, 75), (25, 75)),
        ("radial_360", "top", 0.75, (25, 25), (25, 75)),
    ],
)
def test_fills(stage, method, origin, amount, inside, outside):
    values = {"fill_method": method, "fill_origin": origin, "fill_amount": amount}
    stage.add(ui.Image, type="filled", color=(1, 1, 1, 0.5), **values)
    picture = stage.picture()[..., 0]
    assert (picture[inside], picture[outside]) == (128, 0)
    assert set(np.unique(picture)) == {0, 128}
    assert (picture > 0).sum() == pytest.approx(10_000 * amount, abs=60)


def test_masks_hide_what_lies_outside(stage):
    disc = stage.add(ui.Image, sprite=fl.Sprite.circle())
    disc.game_object.add_component(ui.Mask, show_mask_graphic=False)
    clip = stage.add(ui.RectMask2D, parent=disc, padding=(50, 0, 0, 0))
    content = stage.add(ui.Image, (-50, 0, 200, 50), clip)
    assert ink(stage) == (50, 0, 100, 50)
    assert lit(stage).sum() == pytest.approx(np.pi * 50**2 / 4, rel=0.03)
    content.maskable = False
    assert ink(stage) == (0, 0, 200, 50)


def test_a_ninth_mask_warns_and_masks_nothing(stage):
    parent, said = None, []
    stage.game.log.listeners.append(said.append)
    for size in range(100, 10, -10):
        parent = stage.add(ui.Image, (0, 0, size, size), parent, color=(0, 0, 0, 1))
        parent.game_object.add_component(ui.Mask)
    stage.add(ui.Image, parent=parent)
    assert ink(stage) == (0, 0, 30, 30)
    assert ["within 8 others" in each.text for each in said] == [True]


@pytest.mark.parametrize("as_sprite", [False, True])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"blend": "additive"}, (255, 102, 102)),
        ({"blend": "multiply"}, (102, 0, 0)),
        ({"greyscale": 1}, (54, 54, 54)),
        ({"flash": 0.5, "flash_color": (0, 0, 1, 1)}, (127, 0, 127)),
    ],
)
def test_materials(stage, as_sprite, values, expected):
    fl.GameObject().add_component(fl.Camera, background=(0.4, 0.4, 0.4, 1))
    looks = {"sprite": fl.Sprite.square(), "color": (1, 0, 0, 1), "material": fl.Material()}
    if as_sprite:
        fl.GameObject().add_component(fl.SpriteRenderer, **looks)
    else:
        stage.add(ui.Image, (150, 100, 250, 200), **looks)
    assert stage.picture()[200, 150].tolist() == RED
    for name, value in values.items():
        setattr(looks["material"], name, value)
    assert tuple(stage.picture()[200, 150]) == pytest.approx(expected, abs=1)


def test_a_world_canvas_sorts_among_sprites_and_clips_when_turned(stage):
    fl.GameObject().add_component(fl.Camera, orthographic_size=150, background=(0, 0, 0, 1))
    stage.canvas.render_mode, stage.canvas.transform.rotation = "world_space", 45
    image = stage.add(ui.Image, (-100, -100, 200, 200), stage.add(ui.RectMask2D))
    assert lit(stage).sum() == pytest.approx(10_000, abs=150)
    assert stage.events.raycast_all((200, 215)) == [image.game_object]
    assert stage.events.raycast_all((245, 195)) == []
    sprite = fl.GameObject().add_component(
        fl.SpriteRenderer, sprite=fl.Sprite.square(), color=(1, 0, 0, 1), sorting_order=1
    )
    sprite.transform.local_scale = (9, 9)
    assert stage.picture()[200, 150].tolist() == RED
    stage.canvas.sorting_order = 2
    assert stage.picture()[200, 150].tolist() == WHITE


@pytest.mark.parametrize("bad", [float("nan"), float("inf"), -5.0, 1e300])
def test_absurd_numbers_leave_the_rest_in_order(stage, bad):
    stage.add(ui.Image, (300, 200, 400, 300), stage.add(ui.Canvas, override_sorting=True))
    for kind in ("text", "panel", "scroll_view", "recycling_list", "slider", "input_field"):
        ui.create(kind, stage.canvas, size=(bad, 20))
        ui.create(kind, stage.canvas, size=(20, bad), position=(bad, 0))
    stage.add(ui.Text, text="a b", font_size=bad, line_spacing=bad, vertical_overflow="truncate")
    stage.add(ui.Image, (0, 0, bad, bad), sprite=fl.Sprite.circle(), type="tiled")
    stage.move((200, 150))
    assert stage.picture()[350, 280].tolist() == WHITE


def test_text_wraps_aligns_and_truncates(stage):
    text = stage.add(ui.Text, (100, 100, 200, 200), text="mmm mmm mmm mmm", alignment="lower_right")
    left, bottom, right, top = ink(stage)
    assert left >= 100 and 196 <= right <= 201 and 100 <= bottom < 110 and top - bottom > 30
    text.vertical_overflow, text.rect_transform.offset_max = "truncate", (200, 130)
    assert ink(stage)[3] < 125
    text.horizontal_overflow, text.text = "overflow", "mmm mmm"
    assert ink(stage)[0] == pytest.approx(200 - text.preferred_width, abs=3)


def test_right_to_left_text_runs_from_the_right(stage):
    text = stage.add(ui.Text, (0, 0, 300, 50), text="ש")
    first, width = stage.picture(), ink(stage)[2]
    text.text, text.alignment = "ש מ", "upper_left"
    assert not np.array_equal(stage.picture()[:width], first[:width])
    text.alignment = "upper_right"
    both = lit(stage)[300 - width :].sum()
    assert both == pytest.approx(first.any(axis=2).sum(), rel=0.2)


def test_a_right_to_left_sentence_ends_on_the_left(stage):
    text = stage.add(ui.Text, (0, 0, 300, 50), text=".")
    stop, width = stage.picture(), ink(stage)[2]
    text.text = "שמ."
    assert np.array_equal(stage.picture()[:width], stop[:width])


def test_every_script_and_size_of_a_font_is_one_batch_that_outlives_its_page_growing(stage):
    stage.add(ui.Text, (0, 200, 400, 300), text="Sword 长剑 سيف")
    steady = stage.picture()[:, 200:]
    growing = stage.add(ui.Text, (500, 0, 9000, 100), text="ABCDEFGHIJKLM")
    for size in range(150, 200, 2):
        growing.font_size = size
        stage.game.step()
    assert len(stage.batches()) == 1
    assert stage.batches()[0].texture.height <= 4096
    assert steady.any() and np.array_equal(stage.picture()[:, 200:], steady)


def test_a_projects_own_font_and_a_broken_one(folder, qapp):
    own = min((Path(qtawesome.__file__).parent / "fonts").glob("*solid*.ttf"))
    shutil.copy(own, folder.root / "assets" / "图标 Icons.TTF")
    folder.write("broken.ttf", "true, but no font")
    folder.write("empty.otf", "")
    with fl.Game(folder.root) as game:
        text = ui.create("text", ui.create("canvas"), text="AAAA", font_size=60)
        system = game.render()
        text.font = fl.load("assets/图标 Icons.TTF")
        assert not np.array_equal(game.render(), system)
        text.font = fl.load("assets/broken.ttf")
        assert np.array_equal(game.render(), system)
        assert [each.path for each in game.errors] == ["assets/broken.ttf"]
        with pytest.raises(fl.FootlightError, match="not a TrueType"):
            fl.load("assets/empty.otf")
