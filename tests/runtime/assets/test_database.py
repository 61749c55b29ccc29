import os
import shutil
import sys
from pathlib import Path

import pytest

from footlight.assets import (
    Asset,
    Importer,
    Sprite,
    TextAsset,
    Texture,
    find_references,
    revision,
)
from footlight.errors import FootlightError

RED, BLUE = 0xFFFF0000, 0xFF0000FF


class Link(Asset):
    """Holds the asset that its file refers to."""


@pytest.fixture
def links():
    def read(source):
        link = Link()
        link.next = source.database.resolve(source.json()["next"], Link)
        return link

    return Importer((".link",), Link, read)


def test_assets_get_a_meta_on_first_sight_and_scripts_and_litter_do_not(folder):
    for name in ("ship.py", ".hidden.png", "ship.png~", "notes.unknown", "__pycache__/a.txt"):
        folder.write(name, "")
    folder.image("船 1.PNG")
    assets = folder.open()
    assert assets.paths() == ["assets/notes.unknown", "assets/ship.py", "assets/船 1.PNG"]
    assert [file.name for file in folder.root.rglob("*.meta")] == ["船 1.PNG.meta"]
    reference = {"asset": folder.meta("船 1.PNG")["id"], "path": "assets/船 1.PNG"}
    assert assets.load("船 1.PNG").reference() == reference
    assert folder.open().load("assets/船 1.PNG").reference() == reference


def test_a_read_only_project_opens_with_ids_that_stay_the_same(folder, monkeypatch):
    folder.image("ship.png")
    real_open = Path.open

    def refuse_writes(path, mode="r", *arguments, **options):
        if mode[0] != "r":
            raise PermissionError(13, "Permission denied")
        return real_open(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", refuse_writes)
    assert folder.open().load("ship.png").id == folder.open().load("ship.png").id
    assert os.listdir(folder / ".") == ["ship.png"]


def test_an_asset_is_one_object_however_it_is_asked_for(folder):
    folder.image("a.png")
    folder.image("b.png")
    assets = folder.open()
    sprite = assets.load("a.png")
    for reference in (
        {"asset": sprite.id},
        {"path": "assets\\a.png"},
        {"asset": sprite.id, "path": "assets/b.png"},
        {"asset": "unknown", "path": "assets/a.png"},
    ):
        assert assets.resolve(reference, Sprite) is sprite
    assert assets.load("a.png", Texture) is sprite.texture


def test_resolving_decodes_nothing_until_it_is_drawn(folder):
    folder.image("a.png")
    texture = folder.open().resolve({"path": "assets/a.png"}, Sprite).region.texture
    assert not texture.decoded
    assert texture.pixels[0, 0] == RED
    assert texture.decoded


@pytest.mark.parametrize("with_meta", [True, False])
@pytest.mark.parametrize("while_open", [True, False])
def test_an_image_renamed_in_a_file_manager_is_relinked(folder, with_meta, while_open):
    folder.image("ship.png", pixels_per_unit=4)
    assets = folder.open()
    sprite = assets.load("ship.png")
    reference = sprite.reference()
    (folder / "art").mkdir()
    for ending in ("", ".meta") if with_meta else ("",):
        (folder / f"ship.png{ending}").rename(folder / f"art/hero.png{ending}")
    if while_open:
        changes = assets.refresh()
        assert changes.moved == {"assets/ship.png": "assets/art/hero.png"}
        assert not changes.changed | changes.removed
    else:
        sprite = folder.open().resolve(reference, Sprite)
    assert sprite.reference() == {**reference, "path": "assets/art/hero.png"}
    assert (sprite.missing, sprite.size) == (False, (1, 1))
    assert not (folder / "ship.png.meta").exists()


@pytest.mark.parametrize("while_open", [True, False])
@pytest.mark.parametrize("copy", ["a copy.png", "a/ship.png"])
def test_a_copy_made_with_its_meta_gets_a_new_id(folder, while_open, copy):
    folder.image("ship.png")
    (folder / "a").mkdir()
    assets = folder.open()
    original = assets.load("ship.png").id
    for ending in ("", ".meta"):
        shutil.copy2(folder / f"ship.png{ending}", folder / f"{copy}{ending}")
    os.utime(folder / "ship.png.meta")  # A checkout may write the original last.
    assets = assets if while_open else folder.open()
    assets.refresh()
    assert assets.load("ship.png").id == original == folder.meta("ship.png")["id"]
    assert assets.load(copy).id == folder.meta(copy)["id"] != original


def test_two_images_that_swap_names_keep_their_ids(folder):
    folder.image("a.png")
    folder.image("b.png", (0, 0, 255, 255))
    assets = folder.open()
    red, blue = assets.load("a.png", Texture), assets.load("b.png", Texture)
    for old, new in ("ac", "ba", "cb"):
        for ending in (".png", ".png.meta"):
            (folder / (old + ending)).rename(folder / (new + ending))
    assets.refresh()
    assert (red.name, red.pixels[0, 0], blue.name, blue.pixels[0, 0]) == ("b", RED, "a", BLUE)


def test_a_missing_asset_is_a_visible_placeholder_until_it_arrives(folder):
    assets = folder.open()
    told = []
    assets.problem_listeners.append(told.append)
    reference = {"asset": "abc", "path": "assets/late.png"}
    sprite = assets.resolve(reference, Sprite)
    by_path = assets.resolve({"path": "assets/late.png"}, Sprite)
    assert (sprite.missing, sprite.reference(), sprite.size) == (True, reference, (1, 1))
    assert 0xFFFF00FF in sprite.region.texture.pixels
    assert list(map(str, told)) == ["assets/late.png: There is no such asset."]

    before = revision()
    folder.image("late.png")
    assets.refresh()
    assert revision() > before
    assert not assets.problems
    for arrived in (sprite, by_path):
        assert (arrived.missing, arrived.region.texture.pixels[0, 0]) == (False, RED)
    (folder / "late.png").unlink()
    assets.refresh()
    assert sprite.missing and by_path.missing


def test_a_deleted_asset_comes_back_as_the_same_object(folder):
    folder.image("a.png")
    assets = folder.open()
    sprite = assets.load("a.png")
    texture, reference = sprite.texture, sprite.reference()
    (folder / "a.png").unlink()
    assert assets.refresh().removed == {"assets/a.png"}
    assert (sprite.missing, texture.missing, sprite.reference()) == (True, True, reference)
    folder.image("a.png", (0, 0, 255, 255))
    assets.refresh()
    assert assets.load("a.png") is sprite
    assert (sprite.texture, texture.pixels[0, 0], sprite.reference()) == (texture, BLUE, reference)


def test_a_meta_replaced_by_a_checkout_leaves_the_sprite_showing(folder):
    folder.image("a.png")
    assets = folder.open()
    sprite = assets.load("a.png")
    folder.write("a.png.meta", {"id": "theirs"})
    assets.refresh()
    assert (sprite.missing, sprite.id) == (False, "theirs")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n<<<<<<< HEAD\n"id": "a"}', "a.png.meta:2: A merge conflict"),
        ("[]", '"id" string'),
        ('{"id": "a", "format": 9}', "format 9"),
        ('{"id": "a", "filter": "blurry"}', "a.png.meta: filter: "),
        ('{"id": "a", "pixels_per_unit": NaN}', "pixels_per_unit"),
        ('{"id": "a", "sprites": [{"id": "b", "name": "b", "rect": [0]}]}', r"sprites\[0\].rect"),
    ],
)
def test_a_broken_meta_is_reported_and_never_overwritten(folder, content, message):
    folder.image("a.png")
    folder.write("a.png.meta", content)
    assets = folder.open()
    with pytest.raises(FootlightError, match=message):
        assets.load("a.png")
    sprite = assets.resolve({"path": "assets/a.png"}, Sprite)
    assert sprite.missing and "assets/a.png.meta" in assets.problems
    assert (folder / "a.png.meta").read_text() == content
    folder.write("a.png.meta", {"id": "a"})
    assets.refresh()
    assert not sprite.missing and not assets.problems


@pytest.mark.parametrize("path", ["../secret.txt", "assets/../secret.txt", "..\\secret.txt", None])
def test_no_path_leads_out_of_the_assets(folder, path):
    secret = folder.root / "secret.txt"
    secret.write_text("secret")
    assets = folder.open()
    path = path or str(secret)
    assert assets.resolve({"path": path}, TextAsset).missing
    for use in (assets.load, lambda path: assets.write(path, "lost")):
        with pytest.raises(FootlightError, match="outside"):
            use(path)
    assert secret.read_text() == "secret"


@pytest.mark.skipif(sys.platform == "win32", reason="Links need special rights on Windows.")
def test_links_out_of_the_project_are_not_followed(folder, tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    (folder / "file.txt").symlink_to(tmp_path / "secret.txt")
    (folder / "up").symlink_to(tmp_path)
    (folder / "alias.txt").symlink_to(folder.write("real.txt", "real"))
    assets = folder.open()
    for path in ("file.txt", "up/secret.txt"):
        with pytest.raises(FootlightError):
            assets.load(path)
    assert assets.load("alias.txt").text == "real"
    assert not (tmp_path / "secret.txt.meta").exists()


@pytest.mark.parametrize(
    "reference", [None, 7, {}, {"asset": []}, {"path": "\0"}, {"path": "a.txt"}]
)
def test_resolve_never_raises(folder, reference):
    folder.write("a.txt", "not a sprite")
    assert folder.open().resolve(reference, Sprite).missing


def test_load_explains_a_wrong_name_or_kind(folder):
    folder.image("Ship.png")
    assets = folder.open()
    with pytest.raises(FootlightError, match=r"Did you mean assets/Ship\.png"):
        assets.load("ship")
    with pytest.raises(FootlightError, match="is a Texture, not a TextAsset"):
        assets.load("Ship.png", TextAsset)


def test_a_disk_that_ignores_case_does_not_make_a_second_asset(folder, monkeypatch):
    folder.image("ship.png")
    assets = folder.open()
    real_stat = os.stat
    monkeypatch.setattr(
        os, "stat", lambda path, **options: real_stat(str(path).replace("SHIP", "ship"), **options)
    )
    with pytest.raises(FootlightError, match="Did you mean"):
        assets.load("SHIP.png")
    assert assets.paths() == ["assets/ship.png"]


def test_load_finds_a_file_made_after_opening(folder):
    assets = folder.open()
    assert assets.paths() == []
    folder.write("deep/er/levels.json", {"count": 3})
    assert assets.load("deep/er/levels.json").json() == {"count": 3}
    assert assets.paths("deep") == ["assets/deep/er/levels.json"]


def test_assets_may_refer_to_each_other_in_a_circle(folder, links):
    folder.write("a.link", {"next": {"path": "b.link"}})
    folder.write("b.link", {"next": {"path": "a.link"}})
    assets = folder.open()
    assets.use_importers([links])
    first = assets.load("a.link")
    assert first.next.next is first
    assert not first.missing and not first.next.missing


def test_an_importer_that_fails_is_a_problem_of_that_file(folder, links):
    folder.write("a.link", {})
    assets = folder.open()
    assets.use_importers([links])
    assert assets.resolve({"path": "a.link"}, Link).missing
    assert "KeyError" in str(assets.problems["assets/a.link"])


def test_references_are_found_by_id_by_folder_and_in_scripts(folder):
    folder.image("art/ship.png", sprites=[{"id": "s", "name": "hull", "rect": [0, 0, 2, 2]}])
    folder.image("art/other.png")
    sprite = {"asset": "art-ship.png/s", "path": "assets/old name.png#hull"}
    renderer = {"$type": "fl.SpriteRenderer", "sprite": sprite}
    folder.write("main.scene", {"objects": [{"id": "7", "name": "Ship", "components": [renderer]}]})
    folder.write("all.atlas", {"format": 1, "sources": [{"folder": "assets/art"}]})
    folder.write("gun.py", 'import footlight as fl\nfl.load("art/ship.png")\n')
    assets = folder.open()
    uses = find_references(assets, "assets/art/ship.png")
    assert [(use.path, use.place, use.object_id, use.line) for use in uses] == [
        ("assets/all.atlas", "sources", None, None),
        ("assets/gun.py", 'fl.load("art/ship.png")', None, 2),
        ("assets/main.scene", "Ship > SpriteRenderer > sprite", "7", None),
    ]
    assert [u.path for u in find_references(assets, "assets/art/other.png")] == ["assets/all.atlas"]
