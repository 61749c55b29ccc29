"""Scripts that derive from a UI component. They are known by the fields that they inherit."""

from collections.abc import Iterator

from footlight_unity.converting import Component, Record, converter_of
from footlight_unity.objects import SCRIPT
from footlight_unity.ui import controls, graphics, layouts, text_mesh_pro

_MESH_RENDERER = 23
#: The first that fits is taken.
_BASES = (
    ("Image", {"m_Sprite", "m_FillMethod", "m_Material"}, graphics.image),
    ("RawImage", {"m_Texture", "m_UVRect", "m_Material"}, graphics.raw_image),
    ("Text", {"m_FontData", "m_Text"}, graphics.text),
    ("TextMeshProUGUI", {"m_fontAsset", "m_text", "m_fontSize"}, text_mesh_pro.text),
    ("Graphic", {"m_Material", "m_Color", "m_RaycastTarget"}, graphics.own_mesh),
    ("Button", {"m_Navigation", "m_OnClick"}, controls.button),
    ("Toggle", {"m_Navigation", "m_IsOn"}, controls.toggle),
    ("Slider", {"m_Navigation", "m_FillRect"}, controls.slider),
    ("Scrollbar", {"m_Navigation", "m_NumberOfSteps"}, controls.scrollbar),
    ("Dropdown", {"m_Navigation", "m_CaptionText"}, controls.dropdown),
    ("InputField", {"m_Navigation", "m_TextComponent"}, controls.input_field),
    ("Selectable", {"m_Navigation", "m_TargetGraphic"}, controls.selectable),
    ("ScrollRect", {"m_Content", "m_MovementType", "m_Horizontal"}, controls.scroll_rect),
    ("Mask", {"m_ShowMaskGraphic"}, graphics.mask),
    ("RectMask2D", {"m_Padding", "m_Softness"}, graphics.rect_mask),
    ("GridLayoutGroup", {"m_Padding", "m_CellSize", "m_StartCorner"}, layouts.grid),
    ("LayoutElement", {"m_IgnoreLayout", "m_FlexibleWidth"}, layouts.layout_element),
    ("ContentSizeFitter", {"m_HorizontalFit", "m_VerticalFit"}, layouts.content_size_fitter),
)


def bases_of_scripts(rect: Component) -> Iterator[Record]:
    """For each such script of an object, its base. The script itself is kept as data too."""
    owner, made = rect.owner, set()
    for script in owner.components:
        if script.class_id != SCRIPT or converter_of(script) or owner.get(_MESH_RENDERER):
            continue
        for name, inherited, convert in _BASES:
            if inherited <= script.data.keys():
                record = None if name in made or owner.get(name) else convert(script)
                made.add(name)
                if record:
                    rect.assumed(
                        f"{script.name} derives from {name}, and is treated as a plain one."
                    )
                    yield record | {"$id": f"{script.file_id}-base", "enabled": script.enabled}
                break
