"""Bad files, the command, built games and other people's maps."""

import base64
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

import footlight as fl
from footlight.assets import Project, find_references
from footlight.log import Log
from footlight.player.built import open_built
from footlight.plugins import use_installed
from footlight_editor.build.content import stage_project
from footlight_editor.cli import main
from footlight_tiled.cells import zstd

SAMPLES = Path(__file__).parents[4] / "shared/samples/tiled"


def packed(compression, data):
    text = base64.b64encode(data).decode()
    return f'<layer><data encoding="base64" compression="{compression}">{text}</data></layer>'


def csv(cells, attributes=""):
    return f'<layer name="Ground" {attributes}><data encoding="csv">{cells}</data></layer>'


# A frame that states no size, of blocks that each repeat a byte 128 KB times.
ENDLESS = b"\x28\xb5\x2f\xfd\x00\x58" + b"\x02\x00\x10\x00" * 9999 + b"\x03\x00\x10\x00"
BAD = {
    "Layer 'Ground': Cell 1, 0 has the gid 9: The tileset 'sheet' has no tile 8": csv("1,9"),
    "has no tile 268435454": csv("1,268435455"),
    "It has 3 cells, not 2 by 1": csv("1,1,1"),
    "with commas between them": csv("1,x"),
    "too large for a tile": csv("1,99999999999"),
    "over the limit of 33,554,432": csv("1", 'width="100000" height="100000"'),
    "is absurd": csv("", 'width="-2"'),
    "holds more cells than its size allows": packed("zlib", zlib.compress(bytes(10**7))),
    "holds more cells than its size": packed("zstd", zstd.compress(bytes(10**7))),
    "holds more cells than": packed("zstd", ENDLESS),
    "cut short": packed("gzip", zlib.compress(bytes(8))[:-5]),
    "'lzma', is not one of Tiled's": packed("lzma", b""),
    "map.tmx:2: The XML is damaged": "\n<layer",
    "nests over 64 deep": "<group>" * 5000 + "</group>" * 5000,
    "Object 4: x must be a number": '<objectgroup><object id="4" x="nan"/></objectgroup>',
    "tintcolor must be a colour": '<group tintcolor="red"/>',
    "The tileset assets/gone.tsx is missing": '<tileset firstgid="9" source="gone.tsx"/>',
    "not a Tiled tileset: it holds a map": '<tileset firstgid="9" source="map.tmx"/>',
    "The template assets/t.tx is missing": '<objectgroup><object template="t.tx"/></objectgroup>',
    "The image assets/a.png is missing": '<imagelayer><image source="a.png"/></imagelayer>',
    "is outside the project's assets": '<tileset firstgid="9" source="../footlight.toml"/>',
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_map_gets_a_clear_error(studio, message):
    studio.map(BAD[message])
    with fl.Game(studio.root, log=Log()), pytest.raises(fl.FootlightError) as caught:
        fl.load("map.tmx")
    assert message in str(caught.value) and caught.value.path == "assets/map.tmx"


@pytest.mark.parametrize("orientation", ["isometric", "staggered", "hexagonal"])
def test_other_orientations_are_refused_by_name(studio, orientation, tmp_path, capsys):
    file = studio.map("", f'orientation="{orientation}"')
    assert main(["check", str(studio.root)]) == 1
    assert f"assets/map.tmx: error: This map is {orientation}" in capsys.readouterr().out
    assert main(["import", str(file), str(tmp_path / "new")]) == 2
    assert orientation in capsys.readouterr().err and not (tmp_path / "new").exists()


def test_the_command_brings_what_a_map_needs_and_overwrites_nothing(studio, tmp_path, capsys):
    studio.write("secret.txt", "")
    file = studio.map(studio.layer("1,2", more=studio.properties(note=("file", "secret.txt"))))
    moved = studio.write("maps/a.tmx", file.read_text().replace('"sheet.tsx', '"..\\sheet.tsx'))
    command, assets = ["import", str(moved), str(tmp_path / "new")], tmp_path / "new/assets"
    assert main(command) == main(command) == 0
    found = {p.relative_to(assets).as_posix() for p in assets.rglob("*.*") if p.suffix != ".meta"}
    assert found == {"main.scene", "maps/a.tmx", "sheet.png", "sheet.tsx"}
    with fl.Game(assets.parent) as game:
        assert studio.reds(game)[0] == [1, 2, 11, 12]
        (use,) = find_references(game.world.assets, "assets/sheet.png")
        assert use.path == "assets/maps/a.tmx"
    studio.tileset('<tileoffset x="1"/>')
    assert main(command) == 2 and "--replace" in capsys.readouterr().err
    assert "tileoffset" not in (assets / "sheet.tsx").read_text()
    assert main([*command, "--replace"]) == 0 and "tileoffset" in (assets / "sheet.tsx").read_text()


def test_a_path_of_another_computer_finds_the_file_by_its_name(studio):
    studio.tileset(image='<image source="C:\\Users\\me\\sheet.png"/>')
    studio.map(studio.layer("1,2"))
    with studio.play() as game:
        assert studio.reds(game)[0] == [1, 2, 11, 12]


def test_a_map_and_its_image_can_be_the_first_things_loaded_on_worker_threads(studio):
    studio.map(studio.layer("1,2"))
    code = "import footlight as fl, sys; sys.setswitchinterval(1e-5)\n"
    code += "with fl.Game(sys.argv[1]): print(fl.load_async('map.tmx').result().name)"
    done = subprocess.run(
        [sys.executable, "-c", code, studio.root], capture_output=True, timeout=60
    )
    assert (done.returncode, done.stdout.strip()) == (0, b"map")


def test_a_built_game_holds_the_map_baked(studio, tmp_path, request):
    request.addfinalizer(lambda: use_installed(None))
    studio.tileset(image='<image source="sheet.png" trans="020000"/>')
    studio.map(studio.layer("1,0") + studio.objects('<object id="1" gid="2" x="2" y="2"/>'))
    studio.play().close()
    settings = studio.root / "footlight.toml"
    settings.write_text(f'start_scene = "assets/main.scene"\n{settings.read_text()}')
    stage_project(Project.open(studio.root), tmp_path / "built")
    shutil.rmtree(studio.root)
    assert not list((tmp_path / "built").rglob("*.tsx"))
    with fl.Game(open_built(tmp_path / "built")) as game:
        assert studio.reds(game)[0] == [1, 0, 11, 12] and not game.errors


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="The public samples are not beside the checkout")
def test_the_public_samples_import_or_are_refused_for_a_true_reason(studio):
    shutil.copytree(SAMPLES, studio.assets / "samples")
    refused, count = {}, 0
    with fl.Game(studio.root, log=Log()) as game:
        assets = game.world.assets
        for path in assets.paths(endings=(".tmx", ".json")):
            try:
                if assets.kind_of(path) is fl.Prefab:
                    count += 1
                    fl.instantiate(fl.load(path))
            except fl.FootlightError as error:
                refused[Path(path).parent.name] = error.reason.split()[-2:]
        assert count == 43 and not game.errors
    assert refused == {
        "b64_zstd": ["is", "missing."],
        "json_invalid_tileset": ["is", "missing."],
        "hexagonal": ["orthogonal", "ones."],
        "unknown_type": ["of", "Tiled's."],
    }
