"""Importing a Unity scene, against libyaml only loading its text.

The import is all that `footlight import` does once Python has started: it makes the project and
writes every file. The baseline is `yaml.CBaseLoader`, the quickest of PyYAML's loaders, since it
converts no scalars. The cases are `plain`, where each object has a sprite and every fourth a
collider and a script, and `instances`, where each is an instance of such a prefab.
"""

import json
import re
import shutil
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import yaml
from harness import Options, Row, interleave, timed

from footlight_unity.commands import import_into

SIZES = (1_000, 10_000, 100_000)
TARGET = 1.5
#: Past this many objects one round is long enough.
LONG = 10_000
PREFAB, SCRIPT = "a" * 32, "b" * 32
HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
LINKS = """\
  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {fileID: 0}
  m_PrefabInstance: {fileID: 0}
  m_PrefabAsset: {fileID: 0}
"""
LIGHTING = """CastShadows ReceiveShadows DynamicOccludee StaticShadowCaster MotionVectors
LightProbeUsage ReflectionProbeUsage RayTracingMode RayTraceProcedural RenderingLayerMask
RendererPriority ScaleInLightmap ReceiveGI PreserveUVs IgnoreNormalsForChartDetection ImportantGI
StitchLightmapSeams SelectedEditorRenderState MinimumChartSize SortingLayerID SortingLayer"""


def plain_object(number: int, random: Random) -> str:
    key, extras = 10 * number + 10, number % 4 == 0
    listed = "".join(f"  - component: {{fileID: {key + n}}}\n" for n in range(1, 3 + 2 * extras))
    own = f"{LINKS}  m_GameObject: {{fileID: {key}}}\n"
    x, y, turn, shade = (f"{random.uniform(0, 1):.7f}" for _ in range(4))
    lighting = "".join(f"  m_{name}: 0\n" for name in LIGHTING.split())
    text = f"""\
--- !u!1 &{key}
GameObject:
{LINKS}  serializedVersion: 6
  m_Component:
{listed}  m_Layer: 0
  m_Name: Thing ({number})
  m_TagString: Untagged
  m_Icon: {{fileID: 0}}
  m_NavMeshLayer: 0
  m_StaticEditorFlags: 0
  m_IsActive: 1
--- !u!4 &{key + 1}
Transform:
{own}  m_LocalRotation: {{x: 0, y: 0, z: {turn}, w: 1}}
  m_LocalPosition: {{x: {x}, y: {y}, z: 0}}
  m_LocalScale: {{x: 1, y: 1, z: 1}}
  m_Children: []
  m_Father: {{fileID: 0}}
  m_RootOrder: {number}
  m_LocalEulerAnglesHint: {{x: 0, y: 0, z: {turn}}}
--- !u!212 &{key + 2}
SpriteRenderer:
{own}  m_Enabled: 1
{lighting}  m_Materials:
  - {{fileID: 10754, guid: 0000000000000000f000000000000000, type: 0}}
  m_SortingOrder: {number % 7}
  m_Sprite: {{fileID: 10913, guid: 0000000000000000f000000000000000, type: 0}}
  m_Color: {{r: {shade}, g: 1, b: 1, a: 1}}
  m_FlipX: 0
  m_FlipY: 0
  m_DrawMode: 0
  m_Size: {{x: 0.2, y: 0.2}}
"""
    more = f"""\
--- !u!61 &{key + 3}
BoxCollider2D:
{own}  m_Enabled: 1
  m_Density: 1
  m_Material: {{fileID: 0}}
  m_IsTrigger: 0
  m_Offset: {{x: 0, y: 0}}
  m_Size: {{x: {x}, y: 1}}
--- !u!114 &{key + 4}
MonoBehaviour:
{own}  m_Enabled: 1
  m_Script: {{fileID: 11500000, guid: {SCRIPT}, type: 3}}
  m_Name:
  moveSpeed: {shade}
  target: {{fileID: 11}}
"""
    return text + more * extras


def instance(number: int, random: Random) -> str:
    changes = [(10, "m_Name", f"Thing ({number})"), (11, "m_RootOrder", number)]
    changes += [(11, f"m_LocalPosition.{axis}", f"{random.random():.7f}") for axis in "xy"]
    changes += [(11, f"m_LocalRotation.{axis}", int(axis == "w")) for axis in "xyzw"]
    changes += [(11, f"m_LocalEulerAnglesHint.{axis}", 0) for axis in "xyz"]
    rows = "".join(
        f"    - target: {{fileID: {target}, guid: {PREFAB}, type: 3}}\n"
        f"      propertyPath: {path}\n      value: {value}\n      objectReference: {{fileID: 0}}\n"
        for target, path, value in changes
    )
    return f"""\
--- !u!1001 &{number + 1}
PrefabInstance:
  m_ObjectHideFlags: 0
  serializedVersion: 2
  m_Modification:
    m_TransformParent: {{fileID: 0}}
    m_Modifications:
{rows}    m_RemovedComponents: []
  m_SourcePrefab: {{fileID: 100100000, guid: {PREFAB}, type: 3}}
"""


def write_source(folder: Path, make, size: int) -> Path:
    assets, random = folder / "Assets", Random(1)
    assets.mkdir(parents=True)
    (assets / "Thing.prefab").write_text(HEAD + plain_object(0, random))
    for name, guid in (("Thing.prefab", PREFAB), ("Mover.cs", SCRIPT)):
        (assets / f"{name}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n")
    scene = assets / "Level.unity"
    scene.write_text(HEAD + "".join(make(number, random) for number in range(size)))
    return scene


def load_with_libyaml(scene: Path) -> list:
    # Unity's headers are not valid YAML past the first.
    text = re.sub(r"\n--- .*", "\n---", scene.read_text())
    return list(yaml.load_all(text, yaml.CBaseLoader))


def import_once(scene: Path, project: Path, size: int) -> float:
    time = timed(partial(import_into, scene, project))
    objects = json.loads((project / "assets/Level.scene").read_text())["objects"]
    if len(objects) != size or objects[-1]["name"] != f"Thing ({size - 1})":
        raise AssertionError(f"The scene has {len(objects)} objects, not {size}.")
    shutil.rmtree(project)
    return time


def run(options: Options, sizes=SIZES) -> Iterator[Row]:
    numbers = count()
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for case, make in (("plain", plain_object), ("instances", instance)):
            for size in sizes if options.wants(case) else ():
                scene = write_source(folder / str(next(numbers)), make, size)
                contenders = {
                    "ours": partial(import_once, scene, folder / "project", size),
                    "theirs": partial(timed, partial(load_with_libyaml, scene)),
                }
                times = interleave(contenders, options.rounds if size <= LONG else 1)
                what = f"Import {size:,} objects, {case} ({scene.stat().st_size / 1e6:.0f} MB)"
                yield Row(what, times["ours"], "yaml.CBaseLoader", times["theirs"], TARGET)
