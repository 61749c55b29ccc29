import json
import time
from pathlib import Path

import numpy as np
import png
import pytest

from footlight.assets import Project

SAMPLES = Path(__file__).resolve().parents[4] / "shared" / "samples"


class Folder:
    """A project on disk, changed behind the database's back as another program would."""

    def __init__(self, root):
        self.root = root
        self.opened = []
        (root / "assets").mkdir(parents=True)
        (root / "footlight.toml").write_text('format = 1\nname = "Test"\n')

    def __truediv__(self, name):
        return self.root / "assets" / name

    def write(self, name, content):
        file = self / name
        file.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return file

    def image(self, name, color=(255, 0, 0, 255), size=(4, 4), **settings):
        """Write a PNG of one colour, or of an RGBA array, and a .meta if there are settings."""
        rgba = np.array(color, np.uint8)
        rgba = rgba if rgba.ndim == 3 else np.tile(rgba, (size[1], size[0], 1))
        file = self / name
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("wb") as stream:
            writer = png.Writer(rgba.shape[1], rgba.shape[0], greyscale=False, alpha=True)
            writer.write(stream, rgba.reshape(len(rgba), -1))
        if settings:
            self.write(f"{name}.meta", {"id": name.replace("/", "-"), **settings})
        return file

    def meta(self, name):
        return json.loads((self / f"{name}.meta").read_text(encoding="utf-8"))

    def open(self):
        self.opened.append(Project.open(self.root).assets)
        return self.opened[-1]


@pytest.fixture
def folder(tmp_path):
    made = Folder(tmp_path / "My 游戏")
    yield made
    for assets in made.opened:
        assets.close()


@pytest.fixture
def samples():
    if not SAMPLES.is_dir():
        pytest.skip("The folder of other people's sample files is absent.")
    return SAMPLES


@pytest.fixture
def picture():
    """A sprite's texels, upright."""

    def of(sprite):
        texture, x, y, width, height, rotated, *_ = sprite.region
        return np.rot90(texture.pixels[y : y + height, x : x + width], int(rotated))

    return of


@pytest.fixture
def poll_until():
    def poll(assets, condition, linger=0.0):
        deadline = time.monotonic() + 15
        while not condition():
            assert time.monotonic() < deadline, "The change never arrived."
            assets.poll()
            time.sleep(0.005)
        deadline = time.monotonic() + linger
        while time.monotonic() < deadline:
            assets.poll()
            time.sleep(0.005)

    return poll
