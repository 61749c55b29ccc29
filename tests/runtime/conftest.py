"""Games and small projects for the runtime's tests."""

import json
from textwrap import dedent

import pytest

import footlight as fl


@pytest.fixture
def running_game():
    """An empty game. The test fails if it leaves errors unread."""
    with fl.Game() as game:
        yield game
    assert not game.errors


class ProjectFolder:
    def __init__(self, root):
        self.root = root
        (root / "assets").mkdir(parents=True)
        (root / "footlight.toml").write_text('format = 1\nstart_scene = "assets/main.scene"\n')
        self.scene()

    def write(self, name, text):
        file = self.root / "assets" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return file

    def script(self, name, text):
        """A script whose first line is `import footlight as fl`."""
        return self.write(name, "import footlight as fl\n" + dedent(text).lstrip("\n"))

    def scene(self, *objects, name="main.scene"):
        return self.write(name, json.dumps({"format": 1, "objects": objects}, indent=1))

    def actor(self, type_name, **values):
        """A scene of one object, "Actor", with one component."""
        return self.scene(
            {"id": "actor", "name": "Actor", "components": [{"$type": type_name, **values}]}
        )


@pytest.fixture
def folder(tmp_path):
    """A project on disk with an empty start scene."""
    return ProjectFolder(tmp_path / "my game 游戏")
