"""Projects and files for the cases."""

import json
import random

import numpy as np

import footlight as fl
from footlight.assets.images import to_qimage
from wide.trial import Baseline

SCENE = "assets/main.scene"
CAMERA = {"id": "camera", "name": "Camera", "components": [{"$type": "fl.Camera"}]}
UNIT = """import footlight as fl

class Unit(fl.Behaviour):
    speed: float = 1.0
    friend: fl.GameObject | None = None

    def update(self):
        self.transform.local_rotation += self.speed
"""
_WORDS = "the quick brown fox jumps over a lazy dog while seven wizards quietly box".split()  # noqa: SIM905


def project(trial, records=(), files=None):
    """A project whose start scene has a camera and these objects, with the script `Unit`."""
    root = trial.folder / "game"
    given = {"main.scene": text_of([CAMERA, *records]), "unit.py": UNIT} | (files or {})
    for name, content in given.items():
        file = root / "assets" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
    (root / "footlight.toml").write_text(f'format = 1\nstart_scene = "{SCENE}"\n')
    return root


def text_of(records):
    return '{"format": 1, "objects": [\n' + ",\n".join(map(json.dumps, records)) + "\n]}\n"


def parsing(*files):
    """The baseline of reading files."""
    return Baseline("json.loads", lambda: [json.loads(file.read_bytes()) for file in files])


def writing(file):
    """The baseline of writing a file."""
    data = json.loads(file.read_bytes())
    return Baseline("json.dumps", lambda: json.dumps(data))


def units(count, parent_of=lambda n: None):
    """Sprites. Every fourth has a script that refers to the object before it."""
    records = []
    for n in range(count):
        place = [0.01 * (n % 97), 0.01 * (n % 89)]
        components = [
            {"$type": "fl.Transform", "local_position": place, "local_scale": [0.1, 0.1]},
            {"$type": "fl.SpriteRenderer", "$id": f"r{n}", "sprite": {"path": "builtin/square"}},
        ]
        if n % 4 == 3:
            friend = {"object": f"u{n - 1}"}
            components.append({"$type": "Unit", "$id": f"s{n}", "speed": 2.0, "friend": friend})
        records.append({"id": f"u{n}", "name": f"Unit {n}", "components": components})
        if (parent := parent_of(n)) is not None:
            records[-1]["parent"] = f"u{parent}"
            del components[0]["local_scale"]
    return records


def chain(count):
    """Each is the child of the one before."""
    return units(count, lambda n: n - 1 if n else None)


def tree(count):
    """One top object, and eight children to a parent."""
    return units(count, lambda n: (n - 1) // 8 if n else None)


def instance(key, path, **more):
    return {"id": key, "name": key, "prefab": {"path": f"assets/{path}"}, "overrides": [], **more}


def script_files(count):
    source = UNIT.replace("friend: fl.GameObject | None = None", "lives: int = 3")
    return {
        f"kinds {n // 50}/kind_{n}.py": source.replace("Unit", f"Kind{n}") for n in range(count)
    }


def scripted(count):
    """An object for each class of `script_files`."""
    return [{"id": f"k{n}", "components": [{"$type": f"Kind{n}"}]} for n in range(count)]


def png(trial, pixels):
    file = trial.folder / "picture.png"
    to_qimage(np.ascontiguousarray(pixels, np.uint32)).save(str(file))
    return file.read_bytes()


def image_files(trial, count, per_folder=100):
    """Images of many sizes."""
    kinds = [png(trial, np.full((8 + 3 * n, 40 - 2 * n), 0xFF00FF00)) for n in range(13)]
    return {f"art/set {n // per_folder}/image {n}.png": kinds[n % 13] for n in range(count)}


def showing(images):
    """A sprite for each image."""
    looks = ({"$type": "fl.SpriteRenderer", "sprite": {"path": f"assets/{p}"}} for p in images)
    return [{"id": f"i{n}", "components": [look]} for n, look in enumerate(looks)]


def prose(length):
    """One paragraph of this many characters."""
    return " ".join(random.Random(length).choices(_WORDS, k=length // 2 + 1))[:length]


def menu(count):
    """A canvas of images, with a label on each, that overlap here and there."""
    records, places = [{"id": "ui", "components": [{"$type": "fl.ui.Canvas"}]}], random.Random(1)
    records[0]["components"].insert(0, {"$type": "fl.ui.RectTransform"})
    for n in range(count):
        rect = {"$type": "fl.ui.RectTransform", "size_delta": [24.0, 12.0]}
        if n % 2:
            parent, look = f"e{n - 1}", {"$type": "fl.ui.Text", "text": str(n), "font_size": 8.0}
        else:
            rect["anchored_position"] = [places.uniform(-600, 600), places.uniform(-340, 340)]
            parent, look = "ui", {"$type": "fl.ui.Image"}
        records.append({"id": f"e{n}", "parent": parent, "components": [rect, look]})
    return records


def camera(size=5):
    return fl.GameObject("Camera").add_component(fl.Camera, orthographic_size=size)
