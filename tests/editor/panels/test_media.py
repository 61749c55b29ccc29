"""Making and previewing clips and sounds, without playing."""

import json
import wave

import numpy as np
from PySide6.QtCore import Qt

from footlight.assets.images import to_qimage
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.widgets.thumbnails import Thumbnails


def picture(editor, name, colour=0xFFFF0000):
    to_qimage(np.full((8, 16), colour, np.uint32)).save(str(editor.context.root / "assets" / name))
    editor.context.project.assets.refresh()
    return f"assets/{name}"


def show(editor, qtbot, *paths):
    panel = editor.show_panel("inspector")
    editor.context.service(AssetSelection).select(paths)
    qtbot.wait(1)
    return panel


def test_selected_frames_become_a_clip_that_previews_and_plays(editor, qtbot):
    colours = {"run 10.png": 0xFF0000FF, "run 2.png": 0xFF00FF00}
    show(editor, qtbot, *(picture(editor, *each) for each in colours.items()))
    (path,) = editor.run("assets.create_clip")
    preview = show(editor, qtbot, path).data.clip_preview
    for frame, colour in enumerate(reversed(colours.values())):
        qtbot.waitUntil(lambda frame=frame: preview.frame == frame and preview.isVisible())
        assert preview.image.pixel(1, 1) == colour
    with editor.document.edit("Add") as edit:
        animator = edit.add_component(edit.create("Hero"), "Animator")
        edit.set_data(animator, "clips", [{"path": path}])
    editor.run("play.start")
    renderer = editor.document.find("Hero").get_component("SpriteRenderer")
    qtbot.waitUntil(lambda: renderer.sprite.name == "run 10")
    assert not editor.game.errors


def test_a_clips_thumbnail_is_its_first_frame(editor, qtbot):
    show(editor, qtbot, picture(editor, "run.png", 0xFF00FF00))
    (path,) = editor.run("assets.create_clip")
    thumbnails = editor.context.service(Thumbnails)
    qtbot.waitUntil(lambda: thumbnails.image(path) is not None)
    assert thumbnails.image(path).pixel(96, 96) == 0xFF00FF00


def test_a_sheet_gives_a_clip_for_each_tag(editor, qtbot):
    picture(editor, "hero.png")
    frames = {
        f"f{n}": {"frame": {"x": 8 * n, "y": 0, "w": 8, "h": 8}, "duration": 50 + 200 * n}
        for n in range(2)
    }
    tags = [{"name": "idle", "from": 0, "to": 0}, {"name": "run", "from": 0, "to": 1}]
    sheet = {"frames": frames, "meta": {"image": "hero.png", "frameTags": tags}}
    editor.context.project.assets.write("assets/hero.json", json.dumps(sheet))
    show(editor, qtbot, "assets/hero.json")
    assert editor.run("assets.create_clip") == ["assets/idle.asset", "assets/run.asset"]
    saved = json.loads((editor.context.root / "assets/run.asset").read_text())["fields"]
    assert [frame["seconds"] for frame in saved["frames"]] == [0.05, 0.25]


def test_a_sound_plays_from_its_inspector(editor, qtbot):
    with wave.open(str(editor.context.root / "assets/beep.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((np.sin(np.arange(1600) / 3) * 9000).astype("<i2").tobytes())
    editor.context.project.assets.refresh()
    inspector = show(editor, qtbot, "assets/beep.wav").asset
    assert inspector.preview.isVisible()
    qtbot.mouseClick(inspector.button, Qt.MouseButton.LeftButton)
    voice = inspector.voice
    assert inspector.button.text() == "Stop"
    qtbot.waitUntil(lambda: inspector.button.text() == "Play")
    assert voice.time == 0.2
