"""The Footlight engine: `import footlight as fl`."""

from footlight.application import Application, Debug, Screen
from footlight.assets import Asset, Atlas, Sheet, Sprite, TextAsset, Texture
from footlight.errors import DestroyedError, FootlightError
from footlight.fields import field
from footlight.game import Game
from footlight.input import Input
from footlight.loading import acquire, load, load_async, load_group, unload_group
from footlight.maths import Color, Vec2
from footlight.maths import mathf as Mathf
from footlight.profiling import profile, profile_count
from footlight.render import Bounds, Camera, Gizmos, SpriteRenderer
from footlight.scenes import DataAsset, Prefab, SceneAsset
from footlight.scripting import (
    Behaviour,
    Coroutine,
    CustomYieldInstruction,
    Routine,
    Timer,
    WaitForEndOfFrame,
    WaitForFixedUpdate,
    WaitForSeconds,
    WaitForSecondsRealtime,
    WaitUntil,
    WaitWhile,
)
from footlight.world import (
    Component,
    GameObject,
    Time,
    Transform,
    destroy,
    destroy_immediate,
    instantiate,
    instantiate_many,
)

__all__ = [
    "Application",
    "Asset",
    "Atlas",
    "Behaviour",
    "Bounds",
    "Camera",
    "Color",
    "Component",
    "Coroutine",
    "CustomYieldInstruction",
    "DataAsset",
    "Debug",
    "DestroyedError",
    "FootlightError",
    "Game",
    "GameObject",
    "Gizmos",
    "Input",
    "Mathf",
    "Prefab",
    "Routine",
    "SceneAsset",
    "Screen",
    "Sheet",
    "Sprite",
    "SpriteRenderer",
    "TextAsset",
    "Texture",
    "Time",
    "Timer",
    "Transform",
    "Vec2",
    "WaitForEndOfFrame",
    "WaitForFixedUpdate",
    "WaitForSeconds",
    "WaitForSecondsRealtime",
    "WaitUntil",
    "WaitWhile",
    "acquire",
    "destroy",
    "destroy_immediate",
    "field",
    "instantiate",
    "instantiate_many",
    "load",
    "load_async",
    "load_group",
    "profile",
    "profile_count",
    "unload_group",
]
