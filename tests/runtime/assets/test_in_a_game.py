import json

import numpy as np
import pytest

import footlight as fl
from footlight.render import Renderer

BLACK = (0, 0, 0, 1)


def show(sprite, position=(0, 0)):
    fl.GameObject("Sprite", position=position).add_component(fl.SpriteRenderer, sprite=sprite)


def camera(size):
    return fl.GameObject("Camera").add_component(
        fl.Camera, orthographic_size=size, background=BLACK
    )


def pack_everything(game):
    game.world.assets.write(
        "all.atlas", json.dumps({"format": 1, "sources": [{"folder": "assets"}]})
    )


@pytest.mark.parametrize("packed", [False, True])
def test_a_field_of_red_tiles_has_no_white_and_no_gap(folder, packed):
    sheet = np.full((48, 48, 4), 255)
    sheet[16:32, 16:32, 1:3] = 0
    cells = [{"id": n, "name": n, "rect": [x, 16, 16, 16]} for n, x in (("white", 0), ("red", 16))]
    folder.image("tiles.png", sheet, pixels_per_unit=16, filter="linear", sprites=cells)
    with fl.Game(folder.root) as game:
        eye = camera(96 / 2 / 16 / 1.37).transform
        for x, y in np.ndindex(9, 9):
            show(fl.load("tiles.png#red"), (x - 4, y - 4))
        if packed:
            pack_everything(game)
        for step in range(25):
            eye.position = (step * 0.0137, step * -0.0211)
            assert (game.render(96, 96) == (255, 0, 0, 255)).all()


def test_an_atlas_lowers_the_draw_calls_and_keeps_the_picture(folder):
    for number in range(6):
        noise = np.random.default_rng(number).integers(0, 256, (5 + number, 9, 4))
        folder.image(f"{number}.png", noise, pixels_per_unit=6)
    with fl.Game(folder.root) as game:
        camera(2)
        for number in range(12):
            show(fl.load(f"{number % 6}.png"), (number * 0.31 - 2, number % 3 * 0.43))
        renderer = game.world.service(Renderer)
        before = game.render(120, 80).astype(int)
        assert renderer.stats.batches == 12
        pack_everything(game)
        assert np.abs(game.render(120, 80) - before).max() <= 1
        assert renderer.stats.batches == 1


def test_a_turned_frame_draws_as_the_upright_image_does(folder):
    art = np.random.default_rng(2).integers(0, 256, (4, 6, 4))
    folder.image(
        "plain.png", np.pad(art, ((1, 3), (2, 0), (0, 0))), pixels_per_unit=4, filter="nearest"
    )
    folder.image("sheet.png", np.rot90(art, -1), pixels_per_unit=4, filter="nearest")
    frame = {
        "frame": {"x": 0, "y": 0, "w": 6, "h": 4},
        "rotated": True,
        "spriteSourceSize": {"x": 2, "y": 1, "w": 6, "h": 4},
        "sourceSize": {"w": 8, "h": 8},
    }
    folder.write("sheet.json", {"frames": {"f": frame}})
    pictures = []
    for name in ("plain.png", "sheet.json#f"):
        with fl.Game(folder.root) as game:
            camera(1)
            show(fl.load(name))
            pictures.append(game.render(32, 32))
    assert pictures[0][..., :3].any() and (pictures[0] == pictures[1]).all()


def test_a_saved_image_shows_in_the_running_game(folder, poll_until):
    folder.image("ship.png", pixels_per_unit=1)
    with fl.Game(folder.root) as game:
        camera(1)
        show(fl.load("ship.png"))
        game.world.assets.watch()
        assert game.render(4, 4)[2, 2].tolist() == [255, 0, 0, 255]
        folder.image("ship.png", (0, 0, 255, 255))
        poll_until(game.world.assets, lambda: game.render(4, 4)[2, 2].tolist() == [0, 0, 255, 255])


def test_a_coroutine_waits_for_a_load(folder, poll_until):
    folder.image("ship.png")
    loaded = []

    class Loader(fl.Behaviour):
        def start(self):
            self.start_coroutine(self.load())

        def load(self):
            loading = fl.load_async("ship.png")
            yield loading
            loaded.append(loading.result(0))

    with fl.Game(folder.root) as game:
        fl.GameObject("Loader").add_component(Loader)
        poll_until(game.world.assets, lambda: game.step() or loaded or game.errors)
        assert loaded == [fl.load("ship.png")]
