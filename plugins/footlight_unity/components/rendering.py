"""Cameras, sprites and sorting groups."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from footlight_unity import pictures
from footlight_unity.converting import Component, Record, converter
from footlight_unity.fields import Reference, file_id
from footlight_unity.output import plain_name

#: What every renderer has for 3D lighting and batching. It changes no 2D picture.
RENDERER_FIELDS = """m_CastShadows m_ReceiveShadows m_DynamicOccludee m_StaticShadowCaster
m_MotionVectors m_LightProbeUsage m_UseLightProbes m_ReflectionProbeUsage m_RayTracingMode
m_RayTraceProcedural m_RayTracingAccelStructBuildFlagsOverride m_RayTracingAccelStructBuildFlags
m_SmallMeshCulling m_ForceMeshLod m_MeshLodSelectionBias m_RenderingLayerMask m_StaticBatchInfo
m_StaticBatchRoot m_ProbeAnchor m_LightProbeAnchor m_LightProbeVolumeOverride m_ScaleInLightmap
m_ReceiveGI m_PreserveUVs m_IgnoreNormalsForChartDetection m_ImportantGI m_StitchLightmapSeams
m_SelectedEditorRenderState m_SelectedWireframeHidden m_MinimumChartSize m_AutoUVMaxDistance
m_AutoUVMaxAngle m_LightmapParameters m_GlobalIlluminationMeshLod m_LightmapIndex m_SubsetIndices
m_LightmapIndexDynamic m_LightmapTilingOffset m_LightmapTilingOffsetDynamic""".split()  # noqa: SIM905

_LENS_FIELDS = """m_projectionMatrixMode m_GateFitMode m_FOVAxisMode m_Iso m_ShutterSpeed m_Aperture
m_FocusDistance m_FocalLength m_BladeCount m_Curvature m_BarrelClipping m_Anamorphism m_SensorSize
m_RenderingPath m_TargetEye m_HDR m_AllowMSAA m_AllowDynamicResolution m_ForceIntoRT
m_OcclusionCulling m_StereoConvergence m_StereoSeparation m_StereoMirrorMode""".split()  # noqa: SIM905

_SKYBOX, _SOLID_COLOR = 1, 2
_RENDER_SETTINGS = 104
_TILED = 2
_MOST_DRAWN_PIXELS, _LONGEST_DRAWN_SIDE = 4096 * 4096, 16384


@converter(
    20,
    usual={"m_NormalizedViewPortRect": "{x: 0, y: 0, width: 1, height: 1}"},
    ignore=(*_LENS_FIELDS, "near clip plane", "far clip plane", "field of view"),
)
def camera(c: Component) -> Record:
    size, clear = c.number("orthographic size", 5), c.integer("m_ClearFlags", _SOLID_COLOR)
    if not c.flag("orthographic", True):
        half_angle = math.radians(min(c.number("field of view", 60), 179) / 2)
        size = round((abs(c.owner.depth) or 10) * math.tan(half_angle), 4)
        c.assumed("It has perspective. It is made orthographic, to show the same at z = 0.")
    if clear == _SKYBOX and _has_skybox(c):
        c.lost("Its background colour shows in place of the skybox.")
    alpha = float(clear in (_SKYBOX, _SOLID_COLOR))
    return {
        "$type": "fl.Camera",
        "orthographic_size": max(size, 0.001),
        "background": (*c.color("m_BackGroundColor")[:3], alpha),
        "depth": c.number("m_Depth"),
        "culling_mask": c.mask("m_CullingMask"),
    }


@converter(92)
@converter(124)
def unused_camera_layer(c: Component) -> None:
    """GUILayer and FlareLayer, which old cameras have and which do nothing by themselves."""


@converter(guid="a79441f348de89743a2939f4d699eac1", name="UniversalAdditionalCameraData")
@converter(guid="474bcb49853aa07438625e644c072ee6", name="UniversalAdditionalLightData")
@converter(guid="073797afb82c5a1438f328866b10b3f0", name="Light2D")
@converter(guid="172515602e62fb746b5d573b38a5fe58", name="Volume")
def render_pipeline_script(c: Component) -> None:
    """No Python class could take its place, so it is not kept as a missing script."""
    c.ignore(*c.data)
    c.lost("Footlight has no lights, post-processing or render pipeline.")


@converter(
    212,
    ignore=(
        *RENDERER_FIELDS,
        *("m_Size", "m_AdaptiveModeThreshold", "m_WasSpriteAssigned", "m_SpriteSortPoint"),
    ),
)
def sprite_renderer(c: Component) -> Record:
    sprite, mode = c.sprite("m_Sprite"), c.integer("m_DrawMode")
    flips = c.flag("m_FlipX"), c.flag("m_FlipY")
    if sprite is not None and mode:
        width, height = c.vector("m_Size", (1, 1))
        flips = flips[0] != (width < 0), flips[1] != (height < 0)
        sprite = _drawn_at_size(c, sprite, abs(width), abs(height), mode == _TILED)
    return {
        "$type": "fl.SpriteRenderer",
        "sprite": sprite,
        "color": c.color("m_Color"),
        "flip_x": flips[0],
        "flip_y": flips[1],
        **sorting(c),
        "material": first_material(c),
    }


@converter(210)
def sorting_group(c: Component) -> Record:
    return {"$type": "fl.SortingGroup", **sorting(c), "sort_at_root": c.flag("m_SortAtRoot")}


def sorting(renderer: Component) -> dict[str, Any]:
    """A renderer's sorting layer and order."""
    order = min(max(renderer.integer("m_SortingOrder"), -(1 << 15)), 1 << 15)
    return {"sorting_layer": renderer.sorting_layer(), "sorting_order": order}


def first_material(renderer: Component) -> Reference | None:
    """The material that a renderer draws with, unless that is the default one."""
    listed = renderer.raw("m_Materials")
    if type(listed) is not list or not listed:
        return None
    return renderer.alone("m_Materials", listed[0]).material("m_Materials")


def _has_skybox(c: Component) -> bool:
    settings = (d for d in c.scope.asset.documents[:8] if d.class_id == _RENDER_SETTINGS)
    return any(file_id(each.fields.get("m_SkyboxMaterial")) != "0" for each in settings)


def _drawn_at_size(
    c: Component, sprite: Reference, width: float, height: float, tiled: bool
) -> Reference:
    """A SpriteRenderer has no sliced or tiled mode, so it gets a picture of the result."""
    image, piece = c.assets.images.find(sprite)
    density = image.settings["pixels_per_unit"]
    across, down = (max(1, round(min(side * density, 1e6))) for side in (width, height))
    if (across, down) == piece.rect[2:]:
        return sprite
    mode = "tiled" if tiled else "sliced"
    if across * down > _MOST_DRAWN_PIXELS or max(across, down) > _LONGEST_DRAWN_SIDE:
        c.lost(f"It is {mode} to {width:g} x {height:g}, too large to draw. It shows once.")
        return sprite
    c.assumed(f"It is {mode}, so it shows a picture that was drawn at its size.")
    size, key = (across, down), f"{sprite['asset']} {mode} {across}x{down}"
    settings = {name: image.settings[name] for name in ("filter", "pixels_per_unit")}
    name = f"{plain_name(piece.name)} {mode} {across}x{down}"
    draw = partial(pictures.resized, image.content, piece.rect, piece.border, size, tiled)
    return c.assets.generate(key, f"Drawn/{name}.png", draw, settings | {"pivot": piece.pivot})
