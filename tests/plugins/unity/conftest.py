"""A small Unity project to write files into, and what importing it gives."""

import hashlib
import json
from contextlib import contextmanager

import numpy as np
import png
import pytest

import footlight as fl
from footlight.assets import Project
from footlight_editor.model.project_check import check_project
from footlight_unity.commands import import_into

CLASS_IDS = {
    "GameObject": 1, "Transform": 4, "Camera": 20, "Material": 21, "Rigidbody2D": 50,
    "CircleCollider2D": 58, "PolygonCollider2D": 60, "BoxCollider2D": 61, "PhysicsMaterial2D": 62,
    "CompositeCollider2D": 66, "EdgeCollider2D": 68, "AnimationClip": 74, "AudioSource": 82,
    "AnimatorController": 91, "Animator": 95, "Light": 108, "MonoBehaviour": 114,
    "SortingGroup": 210, "SpriteRenderer": 212, "SpringJoint2D": 231, "HingeJoint2D": 233,
    "PlatformEffector2D": 251, "PrefabInstance": 1001, "Prefab": 1001, "AnimatorState": 1102,
    "AnimatorStateMachine": 1107, "TilemapCollider2D": 19719996, "Grid": 156049354,
    "TilemapRenderer": 483693784, "SpriteAtlas": 687078895, "SpriteAtlasAsset": 612988286,
    "SceneRoots": 1660057539, "Tilemap": 1839735485,
}  # fmt: skip


def flow(value):
    if isinstance(value, tuple):
        value = dict(zip("xyzw", value, strict=False))
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {flow(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(flow, value)) + "]" if isinstance(value, list) else str(value)


class Unity:
    """Paths are below Assets/. A tuple is a vector."""

    def __init__(self, folder):
        self.root, self.project = folder / "My Game", folder / "out"
        (self.root / "Assets").mkdir(parents=True)

    def guid(self, path):
        return hashlib.sha256(path.encode()).hexdigest()[:32]

    def ref(self, file_id, path=None):
        return {"fileID": file_id} | ({"guid": self.guid(path), "type": 3} if path else {})

    def doc(self, kind, file_id, stripped=False, **fields):
        body = "".join(f"  {name}: {flow(value)}\n" for name, value in fields.items())
        return (
            f"--- !u!{CLASS_IDS.get(kind, 78)} &{file_id}{' stripped' * stripped}\n{kind}:\n{body}"
        )

    def thing(self, key, name, *components, father=0, children=(), own=(), **transform):
        """An object at `key`, its transform at the next id and its components at those after."""
        parts = [("Transform", {"m_Father": self.ref(father), **transform}), *components]
        parts[0][1]["m_Children"] = [self.ref(child) for child in children]
        listed = [{"component": self.ref(key + n)} for n in range(1, len(parts) + 1)]
        return self.doc("GameObject", key, m_Name=name, m_Component=listed, **dict(own)) + "".join(
            self.doc(kind, key + n, m_GameObject=self.ref(key), **fields)
            for n, (kind, fields) in enumerate(parts, 1)
        )

    def script(self, name, code=None, **fields):
        self.file(f"{name}.cs", code)
        return "MonoBehaviour", {"m_Script": self.ref(11500000, f"{name}.cs"), **fields}

    def instance(self, key, prefab, *changes, father=0, **lists):
        rows = [
            {
                "target": self.ref(target, prefab),
                "propertyPath": f"'{path}'",
                "value": "''" if isinstance(value, dict) else value,
                "objectReference": value if isinstance(value, dict) else self.ref(0),
            }
            for target, path, value in changes
        ]
        change = {"m_TransformParent": self.ref(father), "m_Modifications": rows, **lists}
        source = self.ref(100100000, prefab)
        return self.doc("PrefabInstance", key, m_Modification=change, m_SourcePrefab=source)

    def stripped(self, kind, key, instance, source):
        links = {"m_PrefabInstance": self.ref(instance)}
        return self.doc(kind, key, True, m_CorrespondingSourceObject=self.ref(source), **links)

    def file(self, path, content, importer=None):
        """With no content, only its .meta file is there."""
        file = self.root / "Assets" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if content is not None:
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        meta = f"fileFormatVersion: 2\nguid: {self.guid(path)}\n"
        meta += f"TextureImporter: {flow(importer)}\n" if importer else ""
        file.with_name(f"{file.name}.meta").write_text(meta, encoding="utf-8")
        return file

    def asset(self, path, *documents):
        return self.file(path, "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n" + "".join(documents))

    def settings(self, name, **fields):
        (self.root / "ProjectSettings").mkdir(exist_ok=True)
        text = "%YAML 1.1\n" + self.doc(name, 1, **fields)
        (self.root / "ProjectSettings" / f"{name}.asset").write_text(text)

    def image(self, path, rows, **importer):
        """Each letter of `rows` is a pixel. There is one to a unit, unless that is given."""
        colours = {"r": (255, 0, 0), "g": (0, 255, 0), "b": (0, 0, 255), "w": (255, 255, 255)}
        usual = {"spriteMode": 1, "spritePixelsToUnits": 1, "textureSettings": {"filterMode": 0}}
        pixels = [[part for letter in row for part in colours[letter]] for row in rows]
        png.from_array(pixels, "RGB").save(self.file(path, b"", usual | importer))
        return self.ref(21300000, path)

    def camera(self, size):
        """It sees a square of this size, whose lower left is the origin, on black."""
        lens = {"orthographic size": size / 2, "m_BackGroundColor": dict.fromkeys("rgba", 0)}
        return self.thing(900, "Camera", ("Camera", lens), m_LocalPosition=(size / 2, size / 2, -9))

    def run(self, source=""):
        path = self.root / "Assets" / source if source else self.root
        self.result, self.report = import_into(path, self.project)
        return self.result

    def notes(self, kind):
        return "\n".join(note.text for note in self.result.notes if note.kind == kind)

    def json(self, path):
        return json.loads((self.project / "assets" / path).read_text(encoding="utf-8"))

    def problems(self):
        return [entry.text for entry in check_project(Project.open(self.project))]

    @contextmanager
    def play(self):
        with fl.Game(self.project) as game:
            yield game
            assert not game.errors

    def picture(self, size, game=None):
        """The middle of each unit square as a letter, top row first."""
        if game is None:
            with self.play() as game:
                return self.picture(size, game)
        lit = game.render(size * 8, size * 8)[4::8, 4::8, :3] > 127
        return ["".join(".rgybmcw"[n] for n in row) for row in lit @ np.array([1, 2, 4])]


@pytest.fixture
def unity(tmp_path):
    return Unity(tmp_path)
