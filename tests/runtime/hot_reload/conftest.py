"""A running game whose scripts are edited on disk."""

import pytest

import footlight as fl


@pytest.fixture
def play(folder):
    """`play(type_name)` starts a game whose Actor has that script, and returns the script."""

    def start(type_name, **values):
        folder.actor(type_name, **values)
        start.game = fl.Game(folder.root)
        start.game.step()
        return fl.GameObject.find("Actor").get_component(type_name)

    yield start
    start.game.close()


@pytest.fixture
def edit(folder, play):
    """`edit(name, old, new, ...)` changes a script on disk, and the game takes it up."""

    def change(name, *pairs):
        file = folder.root / "assets" / name
        text = file.read_text(encoding="utf-8")
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        file.unlink()
        file.write_text(text + "\n", encoding="utf-8")
        play.game.world.assets.refresh()

    return change
