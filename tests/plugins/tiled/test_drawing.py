"""What maps look like. The expected pixels are as Tiled's own renderer draws them."""

import base64
import gzip
import json
import zlib

import numpy as np
import pytest

import footlight as fl
from footlight_tiled.cells import zstd

ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
GIDS, PICTURE = [2, 1 | ACROSS], [[11, 12, 2, 1], [13, 14, 4, 3]]


def packed(compression):
    return base64.b64encode(PACKERS[compression](np.array(GIDS, "<u4").tobytes())).decode()


@pytest.mark.parametrize("infinite", [False, True])
@pytest.mark.parametrize("form", ["xml", "csv", *PACKERS])
def test_every_encoding_of_tmx(studio, form, infinite):
    attributes, cells = {
        "xml": ("", "".join(f'<tile gid="{gid}"/>' for gid in GIDS)),
        "csv": ('encoding="csv"', "\n{},\n{}\n".format(*GIDS)),
    }.get(form) or (f'encoding="base64" compression="{form}"', f"\n {packed(form)}\n")
    if infinite:
        cells = f'<chunk x="-17" y="-3" width="2" height="1">{cells}</chunk>'
    studio.map(f"<layer><data {attributes}>{cells}</data></layer>", f'infinite="{infinite:d}"')
    with studio.play() as game:
        assert studio.reds(game, left=-34 * infinite, top=-6 * infinite) == PICTURE


@pytest.mark.parametrize(
    ("path", "form"), [("a.tmj", None), ("地 图.JSON", "zlib"), ("a.json", "")]
)
def test_json_maps(studio, path, form):
    encoded = {"encoding": "base64", "compression": form, "data": packed(form or "")}
    layer = {"type": "tilelayer", **({"data": GIDS} if form is None else encoded)}
    size = {"width": 2, "height": 1, "tilewidth": 2, "tileheight": 2}
    tileset = {"firstgid": 1, "image": "sheet.png", "tilewidth": 2, "tileheight": 2}
    studio.write(path, "\ufeff" + json.dumps({"layers": [layer], "tilesets": [tileset], **size}))
    studio.write("other.json", '{"layers": [1]}')
    with studio.play(path) as game:
        assert studio.reds(game) == PICTURE and isinstance(fl.load(path), fl.Prefab)
        assert fl.load("other.json").json() == {"layers": [1]}


@pytest.mark.parametrize("flips", range(8))
def test_a_tall_tile_stands_in_its_cell_s_corner_in_every_pose(studio, flips):
    picture = np.arange(1, 9).reshape(4, 2)
    studio.image("tall.png", picture)
    studio.tileset('<tile id="7"><image source="tall.png"/></tile>', image='<tileoffset x="1"/>')
    studio.map(studio.layer(f"{8 | flips << 29},0"))
    picture = picture.T if flips & 1 else picture
    picture = picture[:: -1 if flips & 2 else 1, :: -1 if flips & 4 else 1]
    expected = np.zeros((4, 4), int)
    expected[-len(picture) :, : picture.shape[1]] = picture
    with studio.play() as game:
        assert studio.reds(game, 4, 4, left=1, top=-2) == expected.tolist()


def test_a_tile_object_is_flipped_and_turned_about_its_lower_left_corner(studio):
    studio.tileset('<tile id="1098" x="2" width="2"><image source="sheet.png"/></tile>', image="")
    studio.map(studio.objects('<object id="1" gid="1073742923" x="2" y="0" rotation="90"/>'))
    with studio.play() as game:
        assert studio.reds(game) == [[0, 0, 11, 13], [0, 0, 12, 14]]


def test_groups_pass_on_offset_tint_opacity_and_visibility(studio):
    studio.image("back.png", [[200, 77]])
    image = '<imagelayer id="{}" {}><image source="back.png" trans="4d0000"/></imagelayer>'.format
    hidden = f'<group visible="0">{studio.layer("1,1")}</group>'
    inner = image(3, 'offsetx="1" opacity="0.5"') + hidden
    group = f'<group offsety="1" tintcolor="#80ffff">{inner}</group>'
    studio.map(image(4, 'repeatx="1" offsetx="1"') + group)
    with studio.play() as game:
        assert studio.reds(game) == [[0, 200, 0, 200], [0, 50, 0, 0]]
        studio.reds(game, left=10**6)
        game.step()
        assert studio.reds(game, left=10**6)[0] == [0, 200, 0, 200]


def test_parallax_is_measured_from_the_map_s_parallax_origin(studio):
    layers = f'<group parallaxx="2">{studio.layer("1,2", """parallaxx="0.25" """)}</group>'
    studio.map(layers, 'parallaxoriginx="2"')
    with studio.play() as game:
        for left, row in ((0, [1, 2, 11, 12]), (2, [2, 11, 12, 0])):
            studio.reds(game, left=left)
            game.step()
            assert studio.reds(game, left=left)[0] == row


def test_tiles_and_tile_objects_are_animated(studio):
    frames = '<frame tileid="1" duration="100"/><frame tileid="2" duration="300"/>'
    studio.tileset(f'<tile id="0"><animation>{frames}</animation></tile>')
    studio.map(studio.layer("1,0") + studio.objects('<object id="1" gid="1" x="2" y="2"/>'))
    with studio.play() as game:
        seen = []
        for seconds in (0.05, 0.1, 0.2, 0.1):
            game.step(5, seconds / 5)
            seen.append(studio.reds(game)[0][::2])
        assert seen == [[11, 11], [21, 21], [21, 21], [11, 11]] and not game.errors


def test_tiles_can_be_fitted_to_the_grid(studio):
    studio.image("big.png", np.full((8, 4), 9))
    tile = '<tile id="0"><image source="big.png"/></tile>'
    studio.map(studio.layer("1,0"))
    for mode, row in (("stretch", [9, 9, 9, 9]), ("preserve-aspect-fit", [0, 9, 9, 0])):
        studio.tileset(tile, f'tilerendersize="grid" fillmode="{mode}"', image="")
        with studio.play() as game:
            studio.reds(game, 2, 2)
            assert game.render(4, 4)[..., 0].tolist() == [row] * 4


@pytest.mark.parametrize(("order", "front"), [("topdown", 11), ("index", 3)])
def test_objects_overlap_in_the_layer_s_order(studio, order, front):
    both = '<object id="1" gid="2" y="3"/><object id="2" gid="1" y="2"/>'
    studio.map(studio.objects(both, f'draworder="{order}"'))
    with studio.play() as game:
        assert studio.reds(game)[1][0] == front


def test_a_running_game_follows_the_map_its_tileset_and_its_image(studio):
    studio.map(studio.layer("1,2"))
    with studio.play() as game:

        def after_saving():
            game.world.assets.refresh()
            game.step()
            return studio.reds(game)[0]

        studio.map(studio.layer("3,0") + studio.objects('<object id="1" gid="1" x="2" y="2"/>'))
        assert after_saving() == [21, 22, 1, 2] and not fl.Physics.overlap_point((0.5, -0.5))
        studio.image("sheet.png", [[5] * 6] * 2)
        assert after_saving() == [5, 5, 5, 5]
        studio.tileset(f'<tile id="2">{studio.properties(solid=True)}</tile><tileoffset x="1"/>')
        assert after_saving() == [0, 5, 5, 5] and fl.Physics.overlap_point((0.5, -0.5))
        assert not game.errors
        studio.write("sheet.tsx", "<tileset")
        assert after_saving() == [0, 5, 5, 5]
        assert "cut short" in game.world.assets.problems["assets/sheet.tsx"].reason


def test_a_map_comes_alive_when_its_missing_tileset_arrives(studio):
    studio.map(studio.layer("1,2"))
    (studio.assets / "sheet.tsx").unlink()
    with studio.play() as game:
        assert studio.reds(game)[0] == [0] * 4
        studio.tileset()
        game.world.assets.refresh()
        assert studio.reds(game)[0] == [1, 2, 11, 12]
