import random
import shutil

import pytest

from footlight.assets import Sprite

FOLDERS = ["", "a/", "a/b/", "c/"]
NAMES = [f"{folder}{name}.png" for folder in FOLDERS for name in "xy"]


def disturb(folder, chance):
    """Do one thing that a file manager or git might, and return the paths that it touched."""
    one, other = chance.sample(NAMES, 2)
    action = chance.choice(["write", "write", "move", "copy", "delete", "move folder", "wipe"])
    endings = chance.choice([[""], ["", ".meta"]])
    if action == "write":
        folder.image(one, (chance.randrange(256), 0, 0, 255), (chance.randrange(1, 99), 2))
    elif action in ("move folder", "wipe"):
        one, other = (name.rstrip("/") for name in chance.sample(["a/", "c/"], 2))
        if action == "wipe":
            shutil.rmtree(folder / one, ignore_errors=True)
        elif (folder / one).exists() and not (folder / other).exists():
            (folder / one).rename(folder / other)
    elif (folder / one).exists():
        (folder / other).parent.mkdir(parents=True, exist_ok=True)
        for ending in (e for e in endings if (folder / (one + e)).exists()):
            if action == "delete":
                (folder / (one + ending)).unlink()
            else:
                change = shutil.copy2 if action == "copy" else shutil.move
                change(folder / (one + ending), folder / (other + ending))
    return [one, other]


@pytest.mark.parametrize("seed", range(12))
def test_following_changes_ends_where_opening_afresh_does(folder, seed):
    chance = random.Random(seed)
    folder.write("all.atlas", {"format": 1, "sources": [{"folder": "a"}]})
    assets = folder.open()
    held = [assets.resolve({"path": f"assets/{name}"}, Sprite) for name in NAMES]
    for _ in range(20):
        assets.refresh(
            [path for _ in range(chance.randint(1, 3)) for path in disturb(folder, chance)]
        )
        fresh = folder.open()
        assert {path: file.id for path, file in assets.index.files.items()} == {
            path: file.id for path, file in fresh.index.files.items()
        }
        held += [assets.load(path) for path in assets.paths(endings=(".png",))]
        for sprite in set(held):
            expected = fresh.resolve(sprite.reference(), Sprite)
            assert (sprite.missing, sprite.size) == (expected.missing, expected.size), sprite
            ours, theirs = sprite.region, expected.region
            assert ours.texture.pixels[ours.y, ours.x] == theirs.texture.pixels[theirs.y, theirs.x]
