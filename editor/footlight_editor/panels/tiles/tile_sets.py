"""Changes to the selected tilemap's tile set, each one undo step."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from typing import Any

from footlight.assets import Asset, Sprite
from footlight.errors import FootlightError
from footlight.scenes.data_assets import DATA_ENDING, DataFile, data_text
from footlight.tilemap import TileSet
from footlight.tilemap.tile_set import AUTO_SPRITES
from footlight_editor.model.assets import asset_files, file_steps
from footlight_editor.model.assets.asset_edits import SetValues, read_data_file
from footlight_editor.model.context import Context
from footlight_editor.model.objects.tiles import Brush

#: Tiles by name, as the file holds them.
Tiles = dict[str, dict[str, Any]]


def add_sprites(context: Context, references: Iterable[dict[str, str]]) -> None:
    """Make a tile of each sprite, or of each frame of a sheet. A tile set is taken as it is."""
    assets = [context.project.assets.resolve(each, Asset) for each in references]
    tilemap = context.service(Brush).tilemap
    for asset in assets:
        if tilemap and isinstance(asset, DataFile) and asset.type_name == TileSet.type_name:
            with context.document.edit("Set Tile Set") as edit:
                edit.set_data(tilemap, "tile_set", asset.reference())
            return
    sprites = [
        s for each in assets for s in getattr(each, "sprites", [each]) if isinstance(s, Sprite)
    ]
    if not sprites:
        raise FootlightError("Tiles are made of images, sprites and sheets.")

    def add(tiles: Tiles) -> None:
        for sprite in sprites:
            name, number = sprite.name, 1
            while name in tiles and tiles[name].get("sprites") != [sprite.reference()]:
                name, number = f"{sprite.name} {number + 1}", number + 1
            tiles.setdefault(name, {"sprites": [sprite.reference()]})

    _change(context, "Add Tiles", add)


def set_collider(context: Context, names: list[str], shape: str) -> None:
    def mark(tiles: Tiles) -> None:
        tiles.update({name: tiles[name] | {"collider": shape} for name in names})

    _change(context, "Set Tile Collider", mark)


def combine(context: Context, names: list[str], mode: str) -> None:
    """Add an animated or an auto tile made of these tiles' sprites. They stay, as maps use them."""
    if mode == "auto" and len(names) != AUTO_SPRITES:
        raise FootlightError(f"An auto tile takes the {AUTO_SPRITES} tiles of a block of 4 by 4.")
    # Never over an earlier one, which maps may use.
    made = next(_free_names(f"{names[0]}_{mode}", context.service(Brush).names))

    def add(tiles: Tiles) -> None:
        sprites = [sprite for name in names for sprite in tiles[name].get("sprites", [])[:1]]
        tiles[made] = tiles[names[0]] | {"sprites": sprites, "mode": mode}

    _change(context, "Combine Tiles", add)
    context.service(Brush).take(made)


def remove(context: Context, names: list[str]) -> None:
    def take_out(tiles: Tiles) -> None:
        for name in names:
            del tiles[name]

    _change(context, "Remove Tiles", take_out)


def _free_names(name: str, taken: list[str]) -> Iterator[str]:
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    return (each for each in names if each not in taken)


def _change(context: Context, label: str, change: Callable[[Tiles], None]) -> None:
    tilemap, assets = context.service(Brush).tilemap, context.project.assets
    if tilemap is None:
        return
    with context.document.edit(label) as edit:
        origin = tilemap.tile_set.origin if tilemap.tile_set else None
        if origin is not None and origin.error:
            raise origin.error
        if origin is not None and origin.owner is not None:
            raise FootlightError("These tiles are imported. Change them there.", origin.owner.path)
        path = origin.path if origin else None
        if path is None:
            path = asset_files.free_path(assets, "assets", "Tiles", DATA_ENDING)
            file_steps.create(context, label, path, data_text(TileSet.type_name, {"tiles": {}}))
            edit.set_data(tilemap, "tile_set", assets.reference_to(path))
        tiles = read_data_file(assets, path).values.get("tiles", {})
        if type(tiles) is not dict or not all(type(tile) is dict for tile in tiles.values()):
            raise FootlightError('"tiles" must give each tile by its name.', path)
        change(tiles)
        edit.apply(SetValues(assets.reference_to(path)["asset"], {"tiles": tiles}))
