"""Rich text, best fit, shadows and outlines, raw images, and keeping a shape."""

import numpy as np
import pytest

import footlight as fl

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def where(stage, colour):
    """The box of the pixels of a colour."""
    xs, ys = np.nonzero((stage.picture() == colour).all(axis=2))
    return (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1) if len(xs) else None


def label(stage, text, box=(0, 0, 400, 300), **values):
    return stage.add(fl.ui.Text, box, text=text, font_size=40, **values)


def test_colour_tags_colour_their_own_letters_in_one_batch(stage):
    text = label(stage, "\U0001d400H<color=red>H<color=#00f>H</color></color>\n<color=lime>H")
    assert where(stage, RED) is None
    text.rich_text = True
    white, red, blue, green = (where(stage, each) for each in (WHITE, RED, BLUE, GREEN))
    assert white[2] < red[0] and red[2] < blue[0] and green[3] < red[1]
    assert len(stage.batches()) == 1


@pytest.mark.parametrize("size", ["80", "200%", "+40", "2em"])
def test_a_size_tag_sets_the_width_and_the_height_of_its_line(stage, size):
    plain, large = label(stage, "HH"), label(stage, f"<size={size}>HH</size>", rich_text=True)
    assert large.preferred_width == pytest.approx(2 * plain.preferred_width, rel=0.01)
    assert large.preferred_height == pytest.approx(2 * plain.preferred_height)


def test_bold_tags_match_the_bold_style_and_other_tags_stay_text(stage):
    def width(text, **values):
        return label(stage, text, **values).preferred_width

    assert width("<B>Hi</b>", rich_text=True) == width("Hi", font_style="bold")
    for text in ("a <u>b</u>", "</b>", "<color=none>x", "<size=big>", "1 < 2 > 0"):
        assert width(text, rich_text=True) == width(text)


def test_letter_spacing_and_margins_add_to_the_preferred_size(stage):
    plain, spaced = label(stage, "HHHH"), label(stage, "HHHH", letter_spacing=0.5)
    inset = label(stage, "HHHH", margin=(10, 1, 20, 2))
    assert spaced.preferred_width == pytest.approx(plain.preferred_width + 80)
    assert inset.preferred_width == pytest.approx(plain.preferred_width + 30)
    assert inset.preferred_height == pytest.approx(plain.preferred_height + 3)


def test_what_a_player_types_is_never_markup(stage):
    field = fl.ui.create("input_field", stage.canvas, text="<b></b>")
    field.text_component.rich_text = True
    stage.game.step()
    assert field.text_component.preferred_width > 0


def test_best_fit_takes_the_largest_size_that_fits(stage):
    text = label(stage, "HHHH HHHH", (0, 0, 120, 50), best_fit=True, min_size=4, max_size=200)
    left, bottom, right, top = where(stage, WHITE)
    assert right <= 120 and top <= 50 and (right - left > 90 or top - bottom > 30)
    text.max_size = 10
    assert stage.batches()[0].elements[0].bounds[2] + 200 < 90


def test_a_shadow_and_an_outline_add_vertices_and_no_batch(stage):
    image = stage.add(fl.ui.Image, (100, 100, 200, 200))
    shadow = image.game_object.add_component(
        fl.ui.Shadow, effect_color=(1, 0, 0, 1), effect_distance=(5, -5)
    )
    assert (where(stage, WHITE), where(stage, RED)) == ((100, 100, 200, 200), (105, 95, 205, 195))
    shadow.enabled = False
    image.game_object.add_component(fl.ui.Outline, effect_color=(0, 0, 1, 1))
    assert where(stage, RED) is None and where(stage, BLUE) == (99, 99, 201, 201)
    assert [batch.vertices for batch in stage.batches()] == [20]


@pytest.mark.parametrize(
    ("window", "colours"),
    [
        ((0, 0, 1, 1), [RED, RED, BLUE, BLUE]),
        ((0.5, 0, 0.5, 1), [BLUE] * 4),
        ((0, 0, 2, 1), [RED, BLUE, RED, BLUE]),
        ((1, 0, -1, 1), [BLUE, BLUE, RED, RED]),
    ],
)
def test_a_raw_image_shows_a_window_on_its_texture(stage, window, colours):
    texture = stage.sprite([RED, BLUE]).texture
    stage.add(fl.ui.RawImage, (0, 0, 100, 100), texture=texture, uv_rect=window)
    assert list(map(tuple, stage.picture()[12:100:25, 50])) == colours


@pytest.mark.parametrize(
    ("mode", "box"),
    [
        ("width_controls_height", (0, 25, 100, 75)),
        ("height_controls_width", (-50, 0, 150, 100)),
        ("fit_in_parent", (0, 50, 400, 250)),
        ("envelope_parent", (-100, 0, 500, 300)),
    ],
)
def test_an_aspect_ratio_fitter_keeps_its_shape_as_the_screen_changes(stage, mode, box):
    stage.game.resize(200, 500)
    fitter = stage.add(fl.ui.AspectRatioFitter, aspect_mode=mode, aspect_ratio=2)
    stage.game.step()
    stage.game.resize(400, 300)
    stage.game.step()
    assert stage.box(fitter) == box


def test_a_label_looks_the_same_whatever_it_showed_before(stage):
    text = label(stage, "Score 17")
    first = stage.picture().copy()
    for other in ("שלום 17", "", "A long line that has to wrap " * 3):
        text.text = other
        assert not np.array_equal(stage.picture(), first)
    text.text = "Score 17\r"  # The same glyphs, from a text that has not been shaped yet.
    assert np.array_equal(stage.picture(), first)
