"""Canvases, and what Footlight has built in: the event system and the raycasters."""

from footlight_unity.converting import Component, Record, UnityObject, converter
from footlight_unity.ui.common import CANVAS, CANVAS_GROUP, CANVAS_RENDERER, analyzing, only_first

_CAMERA, _WORLD = 1, 2


def has_canvas_above(owner: UnityObject) -> bool:
    """Whether any of its ancestors has a Canvas."""
    above = owner.parent
    while above is not None and above.get(CANVAS) is None:
        above = above.parent
    return above is not None


@converter(
    CANVAS,
    name="Canvas",
    ignore=(
        *("m_Camera", "m_PlaneDistance", "m_ReceivesEvents", "m_SortingBucketNormalizedSize"),
        *("m_AdditionalShaderChannelsFlag", "m_VertexColorAlwaysGammaSpace", "m_Alpha"),
        *("m_UpdateRectTransformForStandalone", "m_OverridePixelPerfect", "m_UseReflectionProbes"),
    ),
)
def canvas(c: Component) -> Record:
    mode, is_root = c.integer("m_RenderMode"), not has_canvas_above(c.owner)
    if is_root and mode == _CAMERA and c.target("m_Camera"):
        c.assumed("It is in Screen Space - Camera, and is drawn as an overlay, over all cameras.")
    if is_root and mode != _WORLD and not all(c.owner.pose.get("local_scale", (1,))):
        c.owner.pose["local_scale"] = (1.0, 1.0)  # The screen drives it, so it was saved as zero.
    raycaster = c.owner.get("GraphicRaycaster")
    return {
        "$type": "fl.ui.Canvas",
        "render_mode": "world_space" if mode == _WORLD else "screen_space_overlay",
        "override_sorting": c.flag("m_OverrideSorting"),
        "sorting_layer": c.sorting_layer(),
        "sorting_order": c.integer("m_SortingOrder"),
        "receives_events": raycaster is not None and raycaster.enabled,
    }


@converter(
    guid="0cd44c1031e13a943bb63640046fad76",
    legacy=1980459831,
    name="CanvasScaler",
    usual={"m_DefaultSpriteDPI": "96"},
    ignore=("m_PresetInfoIsWorld",),
)
@only_first
def canvas_scaler(c: Component) -> Record:
    modes = "constant_pixel_size", "scale_with_screen_size", "constant_physical_size"
    units = "centimeters", "millimeters", "inches", "points", "picas"
    matches = "match_width_or_height", "expand", "shrink"
    return {
        "$type": "fl.ui.CanvasScaler",
        "ui_scale_mode": c.choice("m_UiScaleMode", modes),
        "scale_factor": c.number("m_ScaleFactor", 1),
        "reference_resolution": c.vector("m_ReferenceResolution", (800, 600)),
        "screen_match_mode": c.choice("m_ScreenMatchMode", matches),
        "match_width_or_height": c.number("m_MatchWidthOrHeight"),
        "physical_unit": c.choice("m_PhysicalUnit", units, 3),
        "fallback_screen_dpi": c.number("m_FallbackScreenDPI", 96),
        "dynamic_pixels_per_unit": c.number("m_DynamicPixelsPerUnit", 1),
        "reference_pixels_per_unit": c.number("m_ReferencePixelsPerUnit", 100),
    }


@converter(CANVAS_GROUP, name="CanvasGroup")
@only_first
def canvas_group(c: Component) -> Record:
    return {
        "$type": "fl.ui.CanvasGroup",
        "alpha": c.number("m_Alpha", 1),
        "interactable": c.flag("m_Interactable", True),
        "blocks_raycasts": c.flag("m_BlocksRaycasts", True),
        "ignore_parent_groups": c.flag("m_IgnoreParentGroups"),
    }


@converter(CANVAS_RENDERER, name="CanvasRenderer", ignore=("m_CullTransparentMesh",))
@converter(
    guid="dc42784cf147c0c48a680349fa168899",
    legacy=1301386320,
    name="GraphicRaycaster",
    ignore=("m_IgnoreReversedGraphics", "ignoreReversedGraphics", "m_BlockingMask"),
)
@converter(
    guid="76c392e42b5098c458856cdf6ecaaaa1",
    legacy=-619905303,
    name="EventSystem",
    usual={"m_sendNavigationEvents": "1"},
    ignore=("m_DragThreshold",),
)
def _part_of_another(c: Component) -> None:
    """The graphic, the canvas or the game has what matters of it."""


@converter(guid="4f231c4fb786f3946a6b90b886c48677", legacy=1077351063, name="StandaloneInputModule")
@converter(legacy=1997211142, name="TouchInputModule")
@converter(guid="01614664b831546d2ae94a42149d80ac", name="InputSystemUIInputModule")
def _input_module(c: Component) -> None:
    c.ignore(*c.data)
    c.assumed("Footlight's own bindings for the mouse, keys and gamepad take its place.")


@converter(guid="d0b148fe25e99eb48b9724523833bab1", legacy=-1862395651, name="EventTrigger")
def event_trigger(c: Component) -> Record | None:
    """To an analysis it is a script, so that its object still counts as one that takes events."""
    c.ignore("m_Delegates", "delegates")
    if entries := c.items("m_Delegates") or c.items("delegates"):
        calls = (
            call for each in entries for call in each.items("callback.m_PersistentCalls.m_Calls")
        )
        names = ", ".join(call.text("m_MethodName") for call in calls) or "none"
        c.lost(f"Its calls ({names}) are not carried over. Use on_pointer_click and its kin.")
    return {"$type": "EventTrigger"} if analyzing.get() else None
