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
from footlight.render import Bounds, Camera, SpriteRenderer
from footlight.scenes import Prefab, SceneAsset
from footlight.scripting import Behaviour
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
    "Debug",
    "DestroyedError",
    "FootlightError",
    "Game",
    "GameObject",
    "Input",
    "Mathf",
    "Prefab",
    "SceneAsset",
    "Screen",
    "Sheet",
    "Sprite",
    "SpriteRenderer",
    "TextAsset",
    "Texture",
    "Time",
    "Transform",
    "Vec2",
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
