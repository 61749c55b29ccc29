import base64
import struct
import subprocess
import sys
import zlib

import numpy as np
import png
import pytest

from footlight.assets import Sprite, Texture, images
from footlight.errors import FootlightError

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4">{}</svg>'
RED_RECT = '<rect width="8" height="4" fill="red"/>'
# 8 x 4, lossless, red.
WEBP = base64.b64decode("UklGRhwAAABXRUJQVlA4TA8AAAAvB8AAAAcQ/Y/+ByKi/wEA")
# Qt 6.8 misreads 16-bit colour with a colour key.
MISREAD_BY_QT = "ftbbn2c16.png"


def channels(pixels):
    return np.stack([pixels >> shift & 255 for shift in (16, 8, 0, 24)], axis=-1).astype(int)


def jpeg(folder, name, orientation=1):
    pixels = np.full((16, 32), 0xFFFF0000, np.uint32)
    pixels[:, 16:] = 0xFF0000FF
    images.to_qimage(pixels).save(str(folder / name), "jpeg", 100)
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, orientation, 0, 0)
    data = (folder / name).read_bytes()
    folder.write(name, data[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + data[2:])


def test_every_form_of_png_matches_pypng(folder, samples):
    files = [file for file in (samples / "png").glob("*.png") if file.name != MISREAD_BY_QT]
    assert len(files) > 20
    for file in files:
        width, height, rows, info = png.Reader(bytes=file.read_bytes()).asRGBA()
        rgba = np.array(list(map(list, rows))).reshape(height, width, 4) / (
            2 ** info["bitdepth"] - 1
        )
        rgba[..., :3] *= rgba[..., 3:]
        found = channels(images.decode_image(file, file.name))
        assert np.abs(found - rgba * 255).max() <= 1.5, file.name


def test_a_palette_with_transparency_is_premultiplied(folder):
    with (folder / "palette.PNG").open("wb") as stream:
        png.Writer(2, 1, palette=[(255, 0, 0, 128), (0, 9, 0, 255)]).write(stream, [[0, 1]])
    assert folder.open().load("palette.PNG", Texture).pixels.tolist() == [[0x80800000, 0xFF000900]]


def test_svg_and_webp_load(folder):
    folder.write("a.svg", SVG.format(RED_RECT))
    folder.write("b.webp", WEBP)
    assets = folder.open()
    for name in ("a.svg", "b.webp"):
        assert assets.load(name, Texture).pixels.tolist() == [[0xFFFF0000] * 8] * 4


def test_a_photo_stands_upright_whatever_its_ending(folder):
    jpeg(folder, "photo.png", orientation=6)
    texture = folder.open().load("photo.png", Texture)
    assert (texture.width, texture.height) == (16, 32) == texture.pixels.shape[::-1]
    assert np.allclose(
        channels(texture.pixels)[[2, 30], 8], [[255, 0, 0, 255], [0, 0, 255, 255]], atol=4
    )


def test_the_largest_size_saves_memory_and_keeps_the_size_in_units(folder):
    half = {"id": "a", "name": "right", "rect": [100, 0, 100, 100]}
    folder.image("big.png", size=(200, 100), max_size=50, sprites=[half])
    assets = folder.open()
    whole, right = assets.load("big.png"), assets.load("big.png#right")
    assert whole.texture.pixels.shape == (25, 50)
    assert (whole.size, whole.texture.memory_bytes) == ((2, 1), 25 * 50 * 4)
    assert right.region[1:] == (25, 0, 25, 25, False, -0.5, -0.5, 0.5, 0.5)


def test_an_image_past_the_limit_is_refused_from_its_header(folder):
    data = bytearray(folder.image("huge.png").read_bytes())
    data[16:24] = struct.pack(">II", 16000, 16000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    folder.write("huge.png", bytes(data))
    with pytest.raises(FootlightError, match=r"huge.png: The image is 16000 x 16000 .* limit"):
        folder.open().load("huge.png")


def test_a_file_past_the_limit_is_refused(folder, monkeypatch):
    monkeypatch.setattr(images, "MAX_IMAGE_FILE_BYTES", 20)
    folder.image("heavy.png")
    with pytest.raises(FootlightError, match="over the limit"):
        folder.open().load("heavy.png")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.png", "version https://git-lfs.github.com/spec/v1", "not a PNG"),
        ("a.png", "", "not a PNG"),
        ("a.webp", WEBP[:20], "damaged"),
        ("a.svg", "<svg>\n<g></svg>", "a.svg:2: This is not valid SVG"),
        ("a.svg", SVG.format('<image href="../../outside.png"/>'), "links to another file"),
        ("a.svg", SVG.format("<g>" * 200 + "</g>" * 200), "nest over"),
    ],
    ids=["pointer", "empty", "cut", "unclosed", "link", "deep"],
)
def test_a_bad_image_is_refused_by_name(folder, name, content, message):
    folder.write(name, content)
    with pytest.raises(FootlightError, match=message):
        folder.open().load(name)


def test_damage_found_while_drawing_gives_a_placeholder_and_a_problem(folder):
    noise = np.random.default_rng(1).integers(0, 256, (32, 32, 4))
    folder.write("cut.png", folder.image("cut.png", noise).read_bytes()[:500])
    assets = folder.open()
    sprite = assets.resolve({"path": "assets/cut.png"}, Sprite)
    assert sprite.region.texture.pixels.shape == (32, 32)
    assert sprite.missing
    assert "damaged" in str(assets.problems["assets/cut.png"])


def test_images_need_no_application_and_arrays_need_no_qt(folder):
    folder.image("a.png")
    folder.write("b.svg", SVG.format(RED_RECT))
    folder.write("text.svg", SVG.format('<text y="4">Hi</text>'))
    script = """
import sys, numpy
from footlight.assets import Project, Sprite, Texture
Sprite(Texture.from_array(numpy.zeros((1, 1, 4), "uint8"))).region, Sprite.circle().region
assets = Project.open(sys.argv[1]).assets
assert assets.paths() and "PySide6" not in sys.modules
print(assets.load("a.png").size, assets.load("b.svg").size)
print(assets.resolve({"path": "text.svg"}, Sprite).origin.error)
"""
    run = subprocess.run(
        [sys.executable, "-c", script, folder.root], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert "(0.04, 0.04) (0.08, 0.04)" in run.stdout
    assert "Convert the text to paths" in run.stdout


def test_a_flaw_that_does_no_harm_is_not_logged(tmp_path, qtlog):
    png.from_array([[255, 0, 0]], "RGB").save(file := tmp_path / "a.png")
    profile = b"iCCP" + b"Photoshop\0\0" + zlib.compress(b"short")
    chunk = struct.pack(">I", len(profile) - 4) + profile + struct.pack(">I", zlib.crc32(profile))
    whole = file.read_bytes()
    file.write_bytes(whole[:33] + chunk + whole[33:])
    assert images.decode_image(file, "a.png")[0, 0] == 0xFFFF0000 and not qtlog.records
