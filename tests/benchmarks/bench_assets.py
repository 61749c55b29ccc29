"""Opening a project, and how soon a saved image or script shows in the running game."""

import json
import os
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
from harness import Row, interleave, timed

import footlight as fl
from footlight.assets import Project, texture
from footlight.assets.images import to_qimage

FRAME = 1 / 60
SHOWN = "assets/art 0/0.png"
SCRIPT = "assets/painter.py"


def save_image(file, colour):
    draft = file.with_name(".draft.png")
    to_qimage(np.full((64, 64), 0xFF000000 | colour, np.uint32)).save(str(draft))
    os.replace(draft, file)


def save_script(file, blue):
    file.write_text(
        "import footlight as fl\nclass Painter(fl.Behaviour):\n    def update(self):\n"
        "        renderer = self.get_component(fl.SpriteRenderer)\n"
        f"        renderer.sprite, renderer.color = fl.Sprite.square(), (0, 0, {blue} / 255)\n"
    )


def add_scripts(root, count):
    """A script that paints the sprite, among `count` others."""
    for number in range(count):
        body = f"import footlight as fl\nclass Other{number}(fl.Behaviour):\n    speed: float = 1\n"
        (root / f"assets/other_{number}.py").write_text(body)
    save_script(root / SCRIPT, 1)
    scene = json.loads((root / "assets/main.scene").read_text())
    scene["objects"][0]["components"].append({"$type": "Painter"})
    (root / "assets/main.scene").write_text(json.dumps(scene))


def make_project(root, count, packed=False):
    """`count` images in folders of 100, and a scene that shows the first."""
    for number in range(0, count, 100):
        (root / f"assets/art {number // 100}").mkdir(parents=True)
    save_image(root / SHOWN, 1)
    content = (root / SHOWN).read_bytes()
    for number in range(1, count):
        (root / f"assets/art {number // 100}/{number}.png").write_bytes(content)
    components = [{"$type": "fl.Camera"}, {"$type": "fl.SpriteRenderer", "sprite": {"path": SHOWN}}]
    scene = {"format": 1, "objects": [{"id": "1", "name": "Sprite", "components": components}]}
    (root / "assets/main.scene").write_text(json.dumps(scene))
    if packed:
        (root / "assets/all.atlas").write_text('{"format": 1, "sources": [{"folder": "assets"}]}')
    (root / "footlight.toml").write_text('format = 1\nstart_scene = "assets/main.scene"\n')
    return root


def middle_blue(game):
    return game.render(320, 180)[90, 160, 2]


def save_to_picture(root, saves, save=save_image, path=SHOWN):
    """From each save to the end of the first frame that shows it, at 60 frames a second."""
    with fl.Game(root) as game:
        assets = game.world.assets

        def frame():
            start = time.perf_counter()
            assets.poll()
            game.step(delta_time=FRAME)
            blue = middle_blue(game)
            time.sleep(max(0, FRAME - (time.perf_counter() - start)))
            return blue

        def save_and_wait(blue):
            save(root / path, blue)
            if not any(frame() == blue for _ in range(600)):
                raise AssertionError("The saved file never showed.")

        assets.watch()
        for _ in range(20):
            frame()
        return [timed(lambda blue=blue: save_and_wait(blue)) for blue in range(10, 10 + saves)]


def read_every_meta(root):
    for file in (root / "assets").rglob("*.meta"):
        json.loads(file.read_bytes())


def reopen(root):
    with fl.Game(root) as game:
        if not middle_blue(game):
            raise AssertionError("The sprite is not in the picture.")


def decoded_by(work):
    with patch.object(texture, "decode_image", wraps=texture.decode_image) as decode:
        work()
        return [call.args[1] for call in decode.call_args_list]


def run(options):
    with tempfile.TemporaryDirectory() as scratch:
        if options.wants("reload"):
            for count, packed in ((50, False), (5000, False), (5000, True)):
                root = make_project(Path(scratch, f"reload {count} {packed}"), count, packed)
                what = f"Saved image to picture, {count:,} assets{' in an atlas' * packed}"
                yield Row(what, save_to_picture(root, 3 * options.rounds), target=150)
        if options.wants("script"):
            for count in (50, 5000):
                root = make_project(Path(scratch, f"script {count}"), count)
                add_scripts(root, count // 25)
                times = save_to_picture(root, 3 * options.rounds, save_script, SCRIPT)
                yield Row(f"Saved script to picture, {count:,} assets", times, target=150)
        if options.wants("open"):
            root = make_project(Path(scratch, "open"), 5000)
            first = timed(lambda: Project.open(root).assets.index)
            yield Row("First sight of 5,000 assets, writing each .meta", [first])
            if (decoded := decoded_by(lambda: reopen(root))) != [SHOWN]:
                raise AssertionError(f"Reopening decoded {len(decoded)} images, and shows one.")
            times = interleave(
                {
                    "ours": lambda: timed(lambda: reopen(root)),
                    "plain": lambda: timed(lambda: read_every_meta(root)),
                },
                options.rounds,
            )
            what = "Reopening 5,000 assets to the first picture (1 image decoded)"
            yield Row(what, times["ours"], "json.loads of each .meta", times["plain"])
