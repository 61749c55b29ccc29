import json
import shutil

import numpy as np
import png
import pytest

from footlight.assets import Sheet, Sprite, TextAsset, Texture
from footlight.errors import FootlightError

ART = np.random.default_rng(3).integers(0, 256, (2, 3, 4)).astype(np.uint8) | np.uint8(
    [0, 0, 0, 255]
)


def box(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def strip(folder, count=4, **meta):
    folder.image("run.png", size=(4 * count, 4))
    frames = [
        {"filename": f"run {n}", "frame": box(4 * n, 0, 4, 4), "duration": 10 * (n + 1)}
        for n in range(count)
    ]
    return {
        "frames": frames,
        "meta": {"image": "run.png", "size": {"w": 4 * count, "h": 4}, **meta},
    }


def test_a_trimmed_and_rotated_frame_lands_where_it_was_drawn(folder, picture):
    image = np.zeros((8, 8, 4), np.uint8)
    image[1:4, 5:7] = np.rot90(ART, -1)
    folder.image("art/sheet.png", image, pixels_per_unit=1)
    frame = {
        "frame": box(5, 1, 3, 2),
        "rotated": True,
        "trimmed": True,
        "spriteSourceSize": box(1, 4, 3, 2),
        "sourceSize": {"w": 10, "h": 8},
        "pivot": {"x": 0, "y": 1},
        "scale9Borders": box(1, 2, 6, 2),
    }
    folder.write("sheet.json", {"frames": {"a/b": frame}, "meta": {"image": "art\\sheet.png"}})
    assets = folder.open()
    sprite = assets.load("sheet.json#a/b")
    assert (picture(sprite) == Texture.from_array(ART).pixels).all()
    assert (sprite.region[-4:], sprite.size, sprite.border) == ((1, 2, 4, 4), (10, 8), (1, 4, 3, 2))
    assert assets.resolve({"asset": sprite.id}, Sprite) is sprite


@pytest.mark.parametrize(
    ("direction", "order"),
    [("forward", "123"), ("reverse", "321"), ("pingpong", "1232"), ("pingpong_reverse", "3212")],
)
def test_tags_keep_their_order_and_durations(folder, direction, order):
    tag = {"name": "walk", "from": 1, "to": 3, "direction": direction, "repeat": "2"}
    folder.write("run.json", strip(folder, frameTags=[tag]))
    sheet = folder.open().load("run.json")
    played = [(sprite.name, duration) for sprite, duration in sheet.tagged("walk")]
    assert played == [(f"run {n}", (int(n) + 1) / 100) for n in order]
    assert sheet.tags["walk"].repeat == 2


def test_a_formatter_that_sorts_keys_and_adds_points_changes_nothing(folder):
    data = strip(folder, 12, frameTags=[{"name": "all", "from": 0, "to": 11.0}])
    data["frames"] = {frame.pop("filename"): frame for frame in data["frames"]}
    folder.write("run.json", "\ufeff" + json.dumps(data, sort_keys=True))
    played = folder.open().load("run.json").tagged("all")
    assert [sprite.rect[0] for sprite, _ in played] == list(range(0, 48, 4))


def test_a_frame_follows_a_new_export_and_waits_while_it_is_absent(folder):
    data = strip(folder)
    folder.write("run.json", data)
    assets = folder.open()
    first, last = assets.load("run.json#run 0"), assets.load("run.json#run 3")
    reference = last.reference()
    data["frames"][0]["frame"]["x"] = 8
    assets.write("run.json", json.dumps({**data, "frames": data["frames"][:2]}))
    assert (first.region.x, last.missing, last.reference()) == (8, True, reference)
    assets.write("run.json", json.dumps(data))
    assert (last.missing, last.region.x) == (False, 12)


def test_a_sheet_without_its_image_shows_placeholders(folder):
    folder.write("run.json", strip(folder))
    (folder / "run.png").unlink()
    assets = folder.open()
    sprite = assets.resolve({"path": "run.json#run 3"}, Sprite)
    assert sprite.missing and 0xFFFF00FF in sprite.region.texture.pixels
    with pytest.raises(FootlightError, match=r"assets/run\.png: There is no such asset"):
        assets.load("run.json")
    strip(folder)
    assets.refresh()
    assert (sprite.missing, sprite.region.x) == (False, 12)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data["frames"][1]["frame"].update(w=4.5), r"frames\[1\].frame.w"),
        (lambda data: data["frames"][3]["frame"].update(x=13), "'run 3' is outside"),
        (lambda data: data["frames"][1].update(filename="run 0"), "Two frames"),
        (lambda data: data["meta"].update(image="../../x.png"), "outside the assets"),
        (
            lambda data: data["meta"].update(frameTags=[{"name": "a", "from": 0, "to": 4}]),
            "tag 'a'",
        ),
        (lambda data: data.update(animations={"a": ["nope"]}), "no frame 'nope'"),
    ],
)
def test_a_bad_sheet_is_refused_with_the_place(folder, spoil, message):
    data = strip(folder)
    spoil(data)
    folder.write("run.json", data)
    with pytest.raises(FootlightError, match=message):
        folder.open().load("run.json")


def test_other_json_is_text(folder):
    folder.write("stats.json", {"frames": [1, 2]})
    assert isinstance(folder.open().load("stats.json"), TextAsset)


@pytest.mark.parametrize("name", ["aseprite/16x16Deliveryman", "texturepacker/building1"])
def test_real_exports_show_the_right_frames(folder, samples, picture, name):
    for ending in (".json", ".png"):
        shutil.copy(samples / "sheets" / (name + ending), folder / ".")
    stem = name.partition("/")[2]
    width, height, rows, _ = png.Reader(bytes=(folder / f"{stem}.png").read_bytes()).asRGBA8()
    image = Texture.from_array(np.array(list(map(list, rows))).reshape(height, width, 4)).pixels
    records = json.loads((folder / f"{stem}.json").read_text())["frames"]
    sheet = folder.open().load(f"{stem}.json", Sheet)
    assert [sprite.name for sprite in sheet.sprites] == list(records)
    for sprite in sheet.sprites:
        record = records[sprite.name]
        x, y, w, h = record["frame"].values()
        expected = (
            image[y : y + w, x : x + h].T[::-1]
            if record["rotated"]
            else image[y : y + h, x : x + w]
        )
        assert np.abs((picture(sprite) >> 8 & 255).astype(int) - (expected >> 8 & 255)).max() <= 1
        assert sprite.pixel_size == tuple(record["sourceSize"].values())
    assert all(sheet.tagged(tag) for tag in sheet.tags) and sheet.tags
