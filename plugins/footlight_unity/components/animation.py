"""Clips that change a sprite, and the Animators that play them."""

from __future__ import annotations

from bisect import bisect_right
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from footlight.sdk import FootlightError
from footlight_unity.assets import data_makers
from footlight_unity.converting import ON, Component, Fields, Record, UnityObject, converter
from footlight_unity.fields import file_id
from footlight_unity.scripts import python_name
from footlight_unity.source import SourceAsset

_SPRITE_RENDERER = 212
_BLEND_TREE, _STATE, _TRANSITION = 206, 1102, 1101
_CURVES = {
    "m_PositionCurves": "position",
    "m_RotationCurves": "rotation",
    "m_CompressedRotationCurves": "rotation",
    "m_EulerCurves": "rotation",
    "m_ScaleCurves": "scale",
    "m_FloatCurves": "",
    "m_PPtrCurves": "",
}
_SHORTEST_FRAME = 0.001


def clip(fields: Fields) -> tuple[str, dict[str, Any]] | None:
    """The type and fields of the data asset, or None for a clip that changes no sprite."""
    keys: list[Fields] = []
    lost, animated = [], _sprite_path(fields)
    for name, title in _CURVES.items():
        for curve in fields.items(name):
            what, path = title or curve.text("attribute"), curve.text("path")
            if _is_of_sprite(curve) and path == animated:
                keys = sorted(curve.items("curve"), key=lambda key: key.number("time"))
            else:
                lost.append(f"{what} of {path}" if path else what)
    if lost:
        fields.lost(f"A clip changes only one sprite, and not: {', '.join(lost)}.")
    if not keys:
        fields.lost("It changes no sprite, so it is left out.")
        return None
    settings, times = fields.group("m_AnimationClipSettings"), [key.number("time") for key in keys]
    last_frame = 1 / (fields.number("m_SampleRate", 60) or 60)
    end = max(settings.number("m_StopTime"), times[-1] + last_frame)
    events = _events(fields, end - _SHORTEST_FRAME)
    frames = []
    for start, stop in pairwise([*sorted({0.0, *(round(t, 4) for t in times), *events}), end]):
        key = keys[max(bisect_right(times, start + 1e-4) - 1, 0)]
        frame = {"sprite": key.sprite("value"), "seconds": round(max(stop - start, 0.001), 4)}
        frames.append(frame | ({"event": events[start]} if start in events else {}))
    return "fl.AnimationClip", {"loop": settings.flag("m_LoopTime"), "frames": frames}


data_makers[".anim"] = clip


@converter(
    95,
    usual={"m_HasTransformHierarchy": "1", "m_AllowConstantClipSamplingOptimization": "1"},
    ignore=("m_CullingMode", "m_WarningMessage"),
)
def animator(c: Component) -> Record | None:
    controller, unscaled = c.asset("m_Controller"), c.integer("m_UpdateMode") == 2
    if c.address("m_Controller") is None:
        return None
    try:
        if controller is None:
            raise FootlightError("Its controller is not in the source.")
        first, motions = _motions(c, controller)
    except FootlightError as error:
        c.lost(f"It is left out. {error}")
        return None
    clips = {each: made for each in motions if (made := c.assets.bring(each))}
    paths = {each: _sprite_path(c.assets.fields_of(each)) for each in clips}
    path = paths[first] if first in paths else next(iter(paths.values()), "")
    target = _child_at(c.owner, path)
    if not clips or target is None or target.get(_SPRITE_RENDERER) is None:
        c.lost(f"It is left out, since no clip of {controller.name} changes a sprite of its.")
        return None
    for other in [each for each in clips if paths[each] != path]:
        c.lost(f"Its clip {other.name} is left out, since it changes another object's sprite.")
        del clips[other]
    if target is not c.owner:
        c.assumed(f"It is moved to {path}, whose sprite it changes.")
    if first not in clips:
        c.assumed("Its first state changes no sprite, so it is disabled until a script enables it.")
    return {
        "$type": "fl.Animator",
        ON: target,
        "enabled": c.enabled and first in clips,
        "clips": list(clips.values()),
        "first": PurePosixPath(clips[first]["path"]).stem if first in clips else "",
        "unscaled": unscaled,
    }


def _is_of_sprite(curve: Fields) -> bool:
    return curve.text("attribute") == "m_Sprite" and curve.integer("classID") == _SPRITE_RENDERER


def _sprite_path(clip: Fields) -> str:
    """The names that lead to the nearest object whose sprite a clip changes."""
    paths = [curve.text("path") for curve in clip.items("m_PPtrCurves") if _is_of_sprite(curve)]
    return min(paths, key=len, default="")


def _child_at(top: UnityObject, path: str) -> UnityObject | None:
    for name in filter(None, path.split("/")):
        child = next((each for each in top.children if each.name == name), None)
        if child is None:
            return None
        top = child
    return top


def _events(fields: Fields, latest: float) -> dict[float, str]:
    events: dict[float, str] = {}
    for event in fields.items("m_Events"):
        time = round(min(max(event.number("time"), 0), latest), 4)
        while time in events:
            time = round(time + _SHORTEST_FRAME, 4)
        events[time] = python_name(event.text("functionName"))
        arguments = event.text("data"), event.number("floatParameter"), event.number("intParameter")
        if any(arguments) or event.address("objectReferenceParameter"):
            fields.lost(f"The argument of its event {events[time]} is not carried over.")
    return events


def _motions(c: Component, controller: SourceAsset) -> tuple[SourceAsset | None, list[SourceAsset]]:
    """The clip of a controller's first state, and all its clips."""
    assets, swaps = c.assets, {}
    assets.absorbed.add(controller)
    if controller.ending == ".overridecontroller" and controller.documents:
        override = assets.fields_of(controller)
        for pair in override.items("m_Clips"):
            swaps[pair.asset("m_OriginalClip")] = pair.asset("m_OverrideClip")
        assets.absorbed.add(controller := override.asset("m_Controller") or controller)
    parts = {
        each.file_id: assets.fields_of(controller, each.fields) for each in controller.documents
    }

    def part(holder: Fields | None, name: str) -> Fields | None:
        return parts.get(file_id(holder.raw(name))) if holder else None

    def clip_of(holder: Fields | None) -> SourceAsset | None:
        if holder and (tree := part(holder, "m_Motion")) and tree.has("m_Childs"):
            holder = next(iter(tree.items("m_Childs")), None)
        found = holder.asset("m_Motion") if holder else None
        return (swaps.get(found) or found) if found and found.ending == ".anim" else None

    holders = []
    for document in controller.documents:
        fields = parts[document.file_id]
        holders += [fields] if document.class_id == _STATE else fields.items("m_Childs")
        if document.class_id == _STATE and fields.number("m_Speed", 1) != 1:
            speed = f"{fields.text('m_Name')}, {fields.number('m_Speed'):g}"
            assets.note("lost", f"The speed of its state {speed}, is not carried over.", controller)
    if any(each.class_id in (_TRANSITION, _BLEND_TREE) for each in controller.documents):
        text = "Its transitions, parameters and blend trees are not carried over."
        assets.note("lost", f"{text} Scripts choose a clip with `play`.", controller)
    layer = next(iter(assets.fields_of(controller).items("m_AnimatorLayers")), None)
    first = clip_of(part(part(layer, "m_StateMachine"), "m_DefaultState"))
    return first, list(filter(None, map(clip_of, holders)))
