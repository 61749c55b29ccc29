"""Drawing and painting a large tilemap against a small one."""

import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
from harness import Row, interleave, timed

import footlight as fl
from footlight.render import Renderer
from footlight.scenes.data_assets import data_text
from footlight.tilemap import layer_of
from footlight_editor import Editor
from footlight_editor.model.objects.tiles import Brush
from footlight_editor.model.projects import create_project

SIZES = (2000, 100)
TILES = {name: {"sprites": [{"path": "builtin/square"}], "collider": "solid"} for name in "ab"}


def fill(tilemap, side):
    tilemap.box_fill((0, 0), (side - 1, side - 1), "a")


def drawing(side):
    """A frame of a view of 64 by 36 cells that pans."""
    with fl.Game() as game:
        tiles = fl.TileSet(tiles={"a": fl.Tile([fl.Sprite.square()])})
        fill(fl.GameObject().add_component(fl.Tilemap, tile_set=tiles), side)
        camera = fl.GameObject(position=(33, 19)).add_component(fl.Camera, orthographic_size=18)
        picture = np.empty((720, 1280), np.uint32)

        def frame():
            camera.transform.position += (0.3, 0.3)
            game.world.service(Renderer).draw(picture)

        time = timed(frame, 100)
        if (picture != 0xFFFFFFFF).any():
            raise AssertionError("The tiles do not fill the view.")
        return time


def painting(root, side):
    """One cell of a stroke in the editor, until the window shows it."""
    with Editor(root) as editor:
        editor.run("object.create_tilemap")
        brush, document = editor.context.service(Brush), editor.document
        with document.edit("Set up") as edit:
            edit.set_data(brush.tilemap, "tile_set", {"path": "assets/tiles.asset"})
        fill(tilemap := brush.tilemap, side)
        view, cells = editor.show_panel("scene").view, iter((n % 8, n // 8) for n in range(64))

        def paint():
            cell = next(cells)
            brush.paint(
                tilemap,
                [layer_of(tilemap).boxed(cell, cell, layer_of(tilemap).code_of("b"))],
                "stroke",
            )
            view.repaint()

        time = timed(paint, 64)
        if tilemap.get_tile((7, 7)) != "b":
            raise AssertionError("The stroke is missing.")
        document.new()
        return time


def run(options):
    with ExitStack() as stack:
        root = create_project(Path(stack.enter_context(tempfile.TemporaryDirectory()), "game"))
        (root / "assets/tiles.asset").write_text(data_text("fl.TileSet", {"tiles": TILES}))
        for case, work in (("draw", drawing), ("paint", partial(painting, root))):
            if options.wants(case):
                large, small = interleave(
                    {n: partial(work, n) for n in SIZES}, options.rounds
                ).values()
                what = f"{case.capitalize()} a 2,000 by 2,000 tilemap"
                yield Row(what, large, "100 by 100", small, target=1.5)
