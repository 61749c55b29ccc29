"""Buttons, toggles, sliders, scroll views, dropdowns and input fields."""

from footlight_unity.converting import Component, Record, converter
from footlight_unity.ui.calls import calls
from footlight_unity.ui.common import analyzing, first_present, only_first

_STATES = "Normal", "Highlighted", "Pressed", "Selected", "Disabled"
_DIRECTIONS = "left_to_right", "right_to_left", "bottom_to_top", "top_to_bottom"
_UNITS_A_NOTCH = 40.0
_CONTENT_TYPES = (
    *("standard", "standard", "integer_number", "decimal_number", "alphanumeric"),
    *(None, None, "password", "password"),
)
_VALIDATIONS = "standard", "integer_number", "decimal_number", "alphanumeric"
_CUSTOM, _PASSWORD = 9, 2
#: The caret's look, touch keyboards, and TextMeshPro's copies of what the text has.
_TYPING = (
    *("m_AsteriskChar", "m_KeyboardType", "m_HideMobileInput", "m_HideSoftKeyboard"),
    *("m_CaretColor", "m_CaretBlinkRate", "m_CaretWidth", "m_ShouldActivateOnSelect"),
    *("m_TextViewport", "m_GlobalPointSize", "m_GlobalFontAsset", "m_ScrollSensitivity"),
    *("m_OnFocusSelectAll", "m_ResetOnDeActivation", "m_RestoreOriginalTextOnEscape"),
    *("m_RichText", "m_isRichTextEditingAllowed", "m_LayoutGroup", "m_KeepTextSelectionVisible"),
)


@converter(guid="7a98125502f715b4b83cfb77b434e436", legacy=-234403039, name="Selectable")
def selectable(c: Component, kind: str = "Selectable") -> Record:
    colors, navigation = c.group("m_Colors"), c.group("m_Navigation")
    ways = "none", "horizontal", "vertical", "automatic", "explicit"
    record = {
        "$type": f"fl.ui.{kind}",
        "interactable": c.flag("m_Interactable", True),
        "transition": c.choice("m_Transition", ("none", "color_tint", "sprite_swap", None)),
        "target_graphic": c.object("m_TargetGraphic"),
        "fade_duration": colors.number("m_FadeDuration", 0.1),
        "navigation": navigation.choice("m_Mode", ways, 3),
    }
    if record["target_graphic"] is None:  # Footlight would take the object's own graphic.
        record["transition"] = "none"
    elif _draws_its_own_mesh(c, "m_TargetGraphic"):
        record["transition"], record["target_graphic"] = "none", None
    c.ignore("m_AnimationTriggers")
    boost, sprites = colors.number("m_ColorMultiplier", 1), c.group("m_SpriteState")
    for state in _STATES:
        # Before Unity 2019.1 a selected control looked highlighted.
        color = colors.color(first_present(colors, f"m_{state}Color", "m_HighlightedColor"))
        record[f"{state.lower()}_color"] = tuple(min(max(v * boost, 0.0), 1.0) for v in color)
        if state != "Normal":
            name = first_present(sprites, f"m_{state}Sprite", "m_HighlightedSprite")
            record[f"{state.lower()}_sprite"] = sprites.sprite(name)
    for way in ("Up", "Down", "Left", "Right"):
        record[f"select_on_{way.lower()}"] = navigation.object(f"m_SelectOn{way}")
    return record


def _draws_its_own_mesh(c: Component, name: str) -> bool:
    target = c.target(name)
    known = ("m_Sprite", "m_Texture", "m_FontData", "m_fontAsset")
    return isinstance(target, Component) and not any(map(target.has, known))


@converter(guid="4e29b1a8efbd4b44bb3f3716e73f07ff", legacy=1392445389, name="Button")
@only_first
def button(c: Component) -> Record:
    return selectable(c, "Button") | {"on_click": calls(c, "m_OnClick")}


@converter(
    guid="9085046f02f69544eb97fd06b6048fe2",
    legacy=2109663825,
    name="Toggle",
    ignore=("toggleTransition",),
)
@only_first
def toggle(c: Component) -> Record:
    return selectable(c, "Toggle") | {
        "is_on": c.flag("m_IsOn"),
        "graphic": c.object("graphic"),
        "group": c.object("m_Group"),
        "on_value_changed": calls(c, "onValueChanged"),
    }


@converter(guid="2fafe2cfe61f6974895a912c3755e8f1", legacy=-1184210157, name="ToggleGroup")
@only_first
def toggle_group(c: Component) -> Record:
    return {"$type": "fl.ui.ToggleGroup", "allow_switch_off": c.flag("m_AllowSwitchOff")}


def _track(c: Component, kind: str) -> Record:
    return selectable(c, kind) | {
        "handle_rect": c.object("m_HandleRect"),
        "direction": c.choice("m_Direction", _DIRECTIONS),
        "value": c.number("m_Value"),
        "on_value_changed": calls(c, "m_OnValueChanged"),
    }


@converter(guid="67db9e8f0e2ae9c40bc1e2b64352a6b4", legacy=-113659843, name="Slider")
@only_first
def slider(c: Component) -> Record:
    return _track(c, "Slider") | {
        "fill_rect": c.object("m_FillRect"),
        "min_value": c.number("m_MinValue"),
        "max_value": c.number("m_MaxValue", 1),
        "whole_numbers": c.flag("m_WholeNumbers"),
    }


@converter(guid="2a4db7a114972834c8e4117be1d82ba3", legacy=-2061169968, name="Scrollbar")
@only_first
def scrollbar(c: Component) -> Record:
    return _track(c, "Scrollbar") | {"size": c.number("m_Size", 0.2)}


@converter(guid="1aa08ab6e0800fa44ae55d278d1423e3", legacy=1367256648, name="ScrollRect")
@only_first
def scroll_rect(c: Component) -> Record:
    content, viewport = c.target("m_Content"), c.target("m_Viewport")
    if content and viewport and content.owner.parent is not viewport.owner:
        c.assumed("The parent of its content is taken as its viewport.")
    record = {
        "$type": "fl.ui.ScrollRect",
        "content": c.object("m_Content"),
        "horizontal": c.flag("m_Horizontal", True),
        "vertical": c.flag("m_Vertical", True),
        "movement_type": c.choice("m_MovementType", ("unrestricted", "elastic", "clamped"), 1),
        "elasticity": c.number("m_Elasticity", 0.1),
        "inertia": c.flag("m_Inertia", True),
        "deceleration_rate": c.number("m_DecelerationRate", 0.135),
        # Unity's default of 1 is a pixel a notch, which is of no use.
        "scroll_sensitivity": _wheel(c.number("m_ScrollSensitivity", 1)),
        "auto_hide_scrollbars": False,
        "on_value_changed": calls(c, "m_OnValueChanged"),
    }
    for way in ("Horizontal", "Vertical"):
        bar = record[f"{way.lower()}_scrollbar"] = c.object(f"m_{way}Scrollbar")
        visibility = c.integer(f"m_{way}ScrollbarVisibility")
        c.ignore(f"m_{way}ScrollbarSpacing")
        if bar and visibility:
            record["auto_hide_scrollbars"] = True
        if bar and visibility and analyzing.get():
            c.assumed("Its scrollbars are counted, though they hide if the content fits.")
        elif bar and visibility > 1:
            c.lost("Its viewport does not grow when a scrollbar hides.")
    return record


def _wheel(sensitivity: float) -> float:
    return _UNITS_A_NOTCH if sensitivity == 1 else sensitivity


@converter(guid="0d0b652f32a2cc243917e4028fa0f046", legacy=853051423, name="Dropdown")
@converter(guid="7b743370ac3e4ec2a1668f5455a8ef8a", name="TMP_Dropdown")
@only_first
def dropdown(c: Component) -> Record:
    options = c.items("m_Options.m_Options")
    c.ignore("m_Options", "m_ItemText", "m_AlphaFadeSpeed")
    if any(option.address("m_Image") for option in options):
        c.lost("The images of its options are not carried over.")
    return selectable(c, "Dropdown") | {
        "options": [option.text("m_Text") for option in options],
        "value": max(c.integer("m_Value"), 0),
        "caption_text": c.object("m_CaptionText"),
        "template": c.object("m_Template"),
        "on_value_changed": calls(c, "m_OnValueChanged"),
    }


@converter(
    guid="d199490a83bb2b844b9695cbf13b01ef", legacy=575553740, name="InputField", ignore=_TYPING
)
@converter(guid="2da0c512f12947e489f739169773d7ca", name="TMP_InputField", ignore=_TYPING)
@only_first
def input_field(c: Component) -> Record:
    c.ignore("m_InputType", "m_CharacterValidation")
    if c.integer("m_ContentType") != _CUSTOM:
        content = c.choice("m_ContentType", _CONTENT_TYPES)
    elif c.integer("m_InputType") == _PASSWORD:
        content = "password"
    else:  # TextMeshPro's list has digits second.
        digits = ("integer_number",) * c.has("m_TextViewport")
        content = c.choice("m_CharacterValidation", ("standard", *digits, *_VALIDATIONS[1:]))
    changed = first_present(c, "m_OnValueChanged", "m_OnValueChange")
    # Later versions of UGUI gave the old event's name to a new one.
    ended = first_present(c, "m_OnDidEndEdit", "m_OnEndEdit", "m_EndEdit")
    return selectable(c, "InputField") | {
        "text": c.text("m_Text"),
        "text_component": c.object("m_TextComponent"),
        "placeholder": c.object("m_Placeholder"),
        "character_limit": c.integer("m_CharacterLimit"),
        "content_type": content,
        "line_type": "multi_line" if c.integer("m_LineType") else "single_line",
        "read_only": c.flag("m_ReadOnly"),
        "selection_color": c.color("m_SelectionColor", (0.66, 0.81, 1, 0.75)),
        "on_value_changed": calls(c, changed),
        "on_submit": calls(c, "m_OnSubmit"),
        "on_end_edit": calls(c, ended),
    }
