"""Projects to build, and a player that needs no PyInstaller."""

import json
import sys
from textwrap import dedent

import pytest

from footlight.plugins import use_installed
from footlight_editor.build import player, steps


@pytest.fixture(autouse=True)
def _own_players(monkeypatch, tmp_path):
    monkeypatch.setattr(player, "players_folder", lambda: tmp_path / "players")
    yield
    use_installed(None)


@pytest.fixture
def write(project_dir):
    """`write({path: text})` adds files to the project. Settings are added to, not replaced."""

    def write_files(files):
        for path, text in files.items():
            file = project_dir / path
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("a" if path == "footlight.toml" else "w", encoding="utf-8") as stream:
                stream.write(dedent(text))
        return project_dir

    return write_files


@pytest.fixture
def scene_with(project_dir):
    """`scene_with(*components)` makes the start scene: a camera and an object for each."""

    def write_scene(*components):
        listed = [{"$type": "fl.Camera"}, *components]
        objects = [
            {"id": f"o{n}", "name": f"O{n}", "components": [c]} for n, c in enumerate(listed)
        ]
        (project_dir / "assets/main.scene").write_text(
            json.dumps({"format": 1, "objects": objects})
        )

    return write_scene


class StandIn:
    """A player whose program only reports a trial. `program` is its Python text."""

    program = "open(sys.argv[2], 'w').write('{}')"

    def __init__(self, content, name, icon):
        self.folder = player.players_folder()
        self.folder.mkdir(exist_ok=True)

    def progress(self):
        return 1.0

    begin = close = distrust = progress

    def copy_to(self, folder, name):
        (folder / "_internal").mkdir(parents=True)
        (folder / "_internal/library").write_text("library")
        (folder / "_internal/main.py").write_text(f"import sys\n{self.program}")
        (folder / name).write_text(
            f'#!/bin/sh\nexec "{sys.executable}" "${{0%/*}}/_internal/main.py" "$@"\n'
        )
        (folder / name).chmod(0o755)
        return folder / name


@pytest.fixture
def stand_in(monkeypatch):
    """Builds then use a StandIn, and gather no native code."""
    if sys.platform != "linux":
        pytest.skip("The stand-in for the player is a shell script.")
    kind = type("Player", (StandIn,), {})
    monkeypatch.setattr(steps, "Player", kind)
    monkeypatch.setattr(steps, "require_tools", lambda: None)
    monkeypatch.setattr(steps._Build, "_compile", lambda *_: None)
    return kind
