"""Loading Tiled maps, against pytiled-parser alone and, with --peers-python, Arcade.

Ours goes from the file to objects in a running game. pytiled-parser only parses, and Arcade makes
its sprite lists. All have been imported and have loaded a map before they are timed.
"""

import base64
import json
import subprocess
import tempfile
import zlib
from functools import partial
from pathlib import Path

import numpy as np
import pytiled_parser
from harness import Row, interleave, timed

import footlight as fl
from footlight.assets.images import to_qimage

#: The side of the map, its file, how its cells are stored, and its tile objects.
CASES = {
    "small": (40, "small.tmx", "csv", 20),
    "medium": (200, "medium.tmx", "zlib", 200),
    "large": (1000, "large.tmx", "zlib", 0),
    "large-csv": (1000, "csv.tmx", "csv", 0),
    "large-json": (1000, "large.tmj", "csv", 0),
    "objects": (40, "objects.tmx", "csv", 5000),
}
KINDS, LARGEST_FOR_ARCADE = 64, 200
ARCADE = """
import sys, time, arcade
arcade.load_tilemap(sys.argv[1], lazy=True)
start = time.perf_counter()
level = arcade.load_tilemap(sys.argv[2], lazy=True)
print(1000 * (time.perf_counter() - start), sum(map(len, level.sprite_lists.values())))
"""
TILESET = """<tileset name="set" tilewidth="16" tileheight="16" tilecount="64" columns="8">
<image source="set.png" width="128" height="128"/></tileset>"""


def write_map(file, side, form, objects):
    """Every cell is a random tile, which is the worst for us."""
    gids = np.random.default_rng(1).integers(1, KINDS + 1, side * side, np.uint32)
    facts = {"version": "1.10", "orientation": "orthogonal", "renderorder": "right-down"}
    facts |= {"width": side, "height": side, "tilewidth": 16, "tileheight": 16, "infinite": 0}
    facts |= {"tiledversion": "1.10.2", "nextobjectid": objects + 1, "nextlayerid": 3}
    if file.suffix == ".tmj":
        layer = {"type": "tilelayer", "name": "Ground", "opacity": 1, "visible": True}
        layer |= {"width": side, "height": side, "data": gids.tolist()}
        tilesets = [{"firstgid": 1, "source": "set.tsx"}]
        file.write_text(json.dumps(facts | {"layers": [layer], "tilesets": tilesets}))
        return gids
    data = 'encoding="csv">' + ",".join(map(str, gids.tolist()))
    if form == "zlib":
        data = 'encoding="base64" compression="zlib">'
        data += base64.b64encode(zlib.compress(gids.tobytes())).decode()
    placed = "".join(
        f'<object id="{n + 1}" gid="{n % KINDS + 1}" x="{n}" y="{n % 97}" width="16" height="16"/>'
        for n in range(objects)
    )
    file.write_text(
        "<map " + " ".join(f'{key}="{value}"' for key, value in facts.items()) + ">"
        '<tileset firstgid="1" source="set.tsx"/>'
        f'<layer id="1" name="Ground" width="{side}" height="{side}"><data {data}</data></layer>'
        f'<objectgroup id="2" name="Things">{placed}</objectgroup></map>'
    )
    return gids


def ours(root, name, side, gids):
    with fl.Game(root) as game:
        game.world.assets.paths()
        made = []
        time = timed(lambda: made.append(fl.instantiate(fl.load(name))))
        tilemap = made[0].get_component_in_children(fl.Tilemap)
        if tilemap.get_tile((side - 1, -side)) != f"set_{gids[-1] - 1}" or game.errors:
            raise AssertionError("The map is wrong.")
        return time


def arcade(python, first, file, sprites):
    command = [python, "-c", ARCADE, first, file]
    time, count = subprocess.run(command, capture_output=True, check=True).stdout.split()[-2:]
    if int(count) != sprites:
        raise AssertionError("Arcade's map is wrong.")
    return float(time)


def run(options):
    probe = [options.peers_python, "-c", "import importlib.util as u; assert u.find_spec('arcade')"]
    has_arcade = subprocess.run(probe, capture_output=True).returncode == 0
    with tempfile.TemporaryDirectory() as folder:
        root, assets = Path(folder), Path(folder, "assets")
        assets.mkdir()
        (root / "footlight.toml").write_text('format = 1\nname = "Maps"\n')
        (assets / "set.tsx").write_text(TILESET)
        to_qimage(np.full((128, 128), 0xFF336699, np.uint32)).save(str(assets / "set.png"))
        ours(root, "first.tmx", 2, write_map(first := assets / "first.tmx", 2, "csv", 1))
        for case, (side, name, form, objects) in CASES.items():
            if not options.wants(case):
                continue
            gids, file = write_map(assets / name, side, form, objects), assets / name
            contenders = {
                "ours": partial(ours, root, name, side, gids),
                "pytiled-parser": partial(timed, partial(pytiled_parser.parse_map, file)),
            }
            if has_arcade and side <= LARGEST_FOR_ARCADE:
                sprites = side * side + objects
                contenders["Arcade"] = partial(arcade, options.peers_python, first, file, sprites)
            times = interleave(contenders, options.rounds)
            what = f"{side:,} by {side:,}, {file.suffix} {form}, {objects:,} objects"
            for peer in list(contenders)[1:]:
                target = 0.5 if peer == "Arcade" else None
                yield Row(what, times["ours"], peer, times[peer], target=target)
