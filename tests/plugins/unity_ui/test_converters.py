"""Unity's UI components, imported and then played."""

from contextlib import contextmanager

import pytest

import footlight as fl
from footlight_unity.importing import imported


@contextmanager
def played(unity):
    with imported(unity.save()) as result, fl.Game(result.project) as game:
        game.resize(640, 360)
        game.step()
        yield game, " ".join(note.text for note in result.notes)


def find(name, kind=fl.ui.RectTransform):
    return fl.GameObject.find(name).get_component(kind)


def box(name):
    low, _, high, _ = find(name).get_world_corners()
    return pytest.approx((*low, *high))


def click(game, name):
    game.input.move_mouse(*find(name).transform.position)
    game.input.press("mouse 0")
    game.input.release("mouse 0")
    game.step()


def call(target, method, mode=1, state=2, **arguments):
    fields = {"m_Target": target, "m_MethodName": method, "m_Mode": mode, "m_CallState": state}
    return fields | {"m_Arguments": arguments}


def event(*calls):
    return {"m_PersistentCalls": {"m_Calls": list(calls)}}


@pytest.mark.parametrize("kind", ["Button", 1392445389, "b" * 32], ids=["new", "old", "derived"])
def test_a_buttons_saved_calls_are_made(unity, kind):
    canvas = unity.canvas()
    panel, owner = unity.object("Panel", canvas), unity.object("Play", canvas)
    label = unity.object("Label", canvas, at=(200, 0)).add("TMP", m_text="a", m_fontAsset={})
    calls = event(
        call(panel, "SetActive", 6, m_BoolArgument=0),
        call(label, "set_text", 5, m_StringArgument="On"),
        call(label, "set_text", 5, state=0, m_StringArgument="never"),
        call(panel, "SendMessage", 5),
    )
    owner.add(kind, m_Navigation={"m_Mode": 3}, m_TargetGraphic=owner.add("Image"), m_OnClick=calls)
    with played(unity) as (game, notes):
        hidden = fl.GameObject.find("Panel")
        click(game, "Play")
        assert not hidden.active_self and find("Label", fl.ui.Text).text == "On"
        assert "SendMessage" in notes


def test_values_saved_as_zero_are_worked_out(unity):
    zero = {"size": (0, 0), "m_AnchorMin": (0, 0), "m_AnchorMax": (0, 0)}
    view = unity.object("View", unity.canvas(), size=(200, 100))
    viewport = unity.object("Viewport", view, m_Pivot=(0, 1), **zero)
    bar = unity.object(
        "Bar", view, size=(20, 0), m_AnchorMin=(1, 0), m_AnchorMax=(1, 0), m_Pivot=(1, 1)
    )
    content = unity.object("Content", viewport, m_AnchorMin=(0, 0), m_AnchorMax=(1, 1), size=(0, 0))
    content.add("VerticalLayoutGroup", m_Padding={"m_Left": 10, "m_Top": 20})
    for name in ("First", "Second"):
        unity.object(name, content, **zero)
    view.add(
        "ScrollRect",
        m_Content=content.rect,
        m_Viewport=viewport.rect,
        m_VerticalScrollbar=bar.add("Scrollbar"),
        m_VerticalScrollbarVisibility=2,
        m_VerticalScrollbarSpacing=-3,
    )
    with played(unity):
        assert box("Canvas") == (0, 0, 640, 360) and box("Viewport") == (220, 130, 403, 230)
        assert box("First") == (230, 170, 403, 210) and box("Second") == (230, 130, 403, 170)
        bar = find("View", fl.ui.ScrollRect).vertical_scrollbar
        assert bar.rect_transform.rect.size == (20, 100)


def test_a_slider_drives_its_fill(unity):
    owner = unity.object("Slider", unity.canvas(), size=(200, 20))
    fill = unity.object("Fill", owner, size=(0, 0), m_AnchorMin=(0, 0), m_AnchorMax=(0, 0))
    owner.add("Slider", m_FillRect=fill.rect, m_Direction=1, m_MaxValue=8, m_Value=2)
    with played(unity):
        assert box("Fill") == (370, 170, 420, 190)


@pytest.mark.parametrize(
    ("fields", "alignment", "wraps"),
    [
        ({"m_HorizontalAlignment": 4, "m_VerticalAlignment": 1024}, "lower_right", True),
        ({"m_textAlignment": 514, "m_enableWordWrapping": 0}, "middle_center", False),
        ({"m_textAlignment": 9, "m_TextWrappingMode": 3}, "lower_center", False),
    ],
)
def test_text_mesh_pro_of_each_version(unity, fields, alignment, wraps):
    words = r"<#f00>go</color><br><u>on</u>\n<3"
    owner = unity.object("Label", unity.canvas())
    owner.add("TMP", m_text=words, m_fontStyle=17, m_margin=(1, 2, 3, 4), **fields)
    with played(unity) as (game, notes):
        text = find("Label", fl.ui.Text)
        assert text.text == "<COLOR=#F00>GO</COLOR>\nON\n<3" and text.rich_text
        assert (text.alignment, text.horizontal_overflow == "wrap") == (alignment, wraps)
        assert (text.font_style, text.margin) == ("bold", (1, 4, 3, 2))
        assert "left out of its text: u" in notes and not game.errors


def test_images_are_drawn_with_their_fill_and_effects_and_the_rest_is_reported(unity):
    canvas, red = unity.canvas(), unity.sprite("red")
    half = {"m_Type": 3, "m_FillMethod": 0, "m_FillOrigin": 1, "m_FillAmount": 0.5}
    unity.object("Half", canvas, at=(-200, 0)).add(-765806418, m_Sprite=red, **half)
    raw = unity.object("Raw", canvas)
    raw.add("RawImage", m_Texture=red | {"fileID": 2800000}, m_Unheard=7)
    for colour in ({"r": 0.2, "a": 1}, {"r": 0.4, "a": 1}):
        raw.add("Outline", m_EffectColor=colour, m_EffectDistance=(5, 5))
    raw.add("Shadow", m_EffectColor={"r": 0.6, "a": 1}, m_EffectDistance=(20, 0))
    with played(unity) as (game, notes):
        row = [tuple(pixel) for pixel in game.render()[180, :, :3].tolist()]
        assert row[145] == row[320] == (255, 0, 0) != row[95]
        assert (row[267], row[385]) == ((51, 0, 0), (153, 0, 0))
        assert "can have only one" in notes and "m_Unheard is 7" in notes


def test_an_input_field_and_a_dropdown_work_with_their_texts(unity):
    canvas = unity.canvas()
    owner, menu = unity.object("Age", canvas), unity.object("Menu", canvas, at=(200, 0))
    typed, caption = (unity.object("Text", each).add("TMP") for each in (owner, menu))
    options = {"m_Options": [{"m_Text": "Low"}, {"m_Text": "High"}]}
    menu.add(
        "7b743370ac3e4ec2a1668f5455a8ef8a", m_CaptionText=caption, m_Options=options, m_Value=1
    )
    owner.add(
        "2da0c512f12947e489f739169773d7ca",
        m_TextComponent=typed,
        m_ContentType=2,
        m_OnValueChanged=event(call(caption, "set_text", 0)),
    )
    with played(unity) as (game, _):
        label = find("Menu", fl.ui.Dropdown).caption_text
        assert label.text == "High"
        click(game, "Age")
        game.input.type_text("4")
        game.input.type_text("x")
        game.step()
        assert label.text == find("Age", fl.ui.InputField).text == "4"


def test_text_mesh_pro_in_the_world_is_drawn_at_a_tenth_of_its_size(unity):
    owner = unity.object("Sign", size=(20, 5))
    owner.add("9541d86e2fd84c1d9990edf0852d74ab", m_text="H", m_fontSize=30, m_textAlignment=514)
    with played(unity) as (game, _):
        fl.GameObject("Camera").add_component(fl.Camera, orthographic_size=5, background=(0, 0, 0))
        units = (game.render()[..., 0] > 200).any(axis=1).sum() / 36
        assert 1.8 < units < 2.4  # A capital is about 0.7 of the size.


def test_an_event_trigger_is_reported_and_leaves_no_missing_script(unity):
    calls = {"m_PersistentCalls": {"m_Calls": [{"m_MethodName": "Glow"}]}}
    owner = unity.object("Plate", unity.canvas())
    owner.add("d0b148fe25e99eb48b9724523833bab1", m_Delegates=[{"callback": calls}])
    with played(unity) as (game, notes):
        assert "Glow" in notes and not game.errors


def test_a_script_derived_from_rect_mask_clips(unity):
    owner = unity.object("View", unity.canvas())
    owner.add("c" * 32, m_Padding=(1, 2, 3, 4), m_Softness=(0, 0))
    with played(unity):
        assert tuple(find("View", fl.ui.RectMask2D).padding) == (1, 2, 3, 4)
