"""A project with a small tileset, and maps written around it."""

import numpy as np
import pytest

import footlight as fl
from footlight.assets.images import to_qimage
from footlight.log import Log

#: Three tiles of 2 by 2 pixels, told apart by their red.
REDS = np.array([[1, 2, 11, 12, 21, 22], [3, 4, 13, 14, 23, 24]], np.uint32)
IMAGE = '<image source="sheet.png" width="6" height="2"/>'


class Studio:
    def __init__(self, root):
        self.root, self.assets = root, root / "assets"
        self.write("../footlight.toml", 'format = 1\nname = "T"\n[assets]\nfilter = "nearest"\n')
        self.image("sheet.png", REDS)
        self.tileset()

    def write(self, path, text):
        file = self.assets / path
        file.resolve().parent.mkdir(parents=True, exist_ok=True)
        file.resolve().write_text(text, encoding="utf-8")
        return file

    def image(self, path, reds):
        (self.assets / path).parent.mkdir(parents=True, exist_ok=True)
        to_qimage(np.asarray(reds, np.uint32) << 16 | 0xFF000000).save(str(self.assets / path))

    def tileset(self, body="", attributes="", image=IMAGE):
        head = f'<tileset name="sheet" tilewidth="2" tileheight="2" {attributes}>'
        self.write("sheet.tsx", f"{head}{image}{body}</tileset>")

    def map(self, body, attributes="", size=(2, 1), path="map.tmx"):
        head = (
            f'<map width="{size[0]}" height="{size[1]}" tilewidth="2" tileheight="2" {attributes}>'
        )
        return self.write(path, f'{head}<tileset firstgid="1" source="sheet.tsx"/>{body}</map>')

    @staticmethod
    def layer(cells, attributes="", more=""):
        data = f'<data encoding="csv">{cells}</data>'
        return f'<layer id="1" name="Ground" {attributes}>{more}{data}</layer>'

    @staticmethod
    def objects(body, attributes=""):
        return f'<objectgroup id="2" name="Things" {attributes}>{body}</objectgroup>'

    @staticmethod
    def properties(**values):
        """A value that is a pair has its type first."""
        types = {bool: "bool", int: "int", float: "float", str: "string"}
        pairs = {k: v if type(v) is tuple else (types[type(v)], v) for k, v in values.items()}
        rows = (f'<property name="{k}" type="{t}" value="{v}"/>' for k, (t, v) in pairs.items())
        return f"<properties>{''.join(rows)}</properties>"

    def play(self, path="map.tmx"):
        """A game in whose scene the map is."""
        instance = f'{{"id": "m", "prefab": {{"path": "assets/{path}"}}}}'
        self.write("main.scene", f'{{"format": 1, "objects": [{instance}]}}')
        return fl.Game(self.root, scene="assets/main.scene", log=Log())

    @staticmethod
    def reds(game, width=4, height=2, left=0, top=0):
        """A rectangle of the map, in its pixels."""
        camera = fl.Camera.main or fl.GameObject().add_component(fl.Camera, background=(0, 0, 0))
        camera.orthographic_size = height / 4
        camera.transform.position = (left + width / 2) / 2, -(top + height / 2) / 2
        return game.render(width, height)[..., 0].tolist()


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path / "game")
