import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


def test_the_wheel_makes_projects_away_from_the_checkout_and_holds_no_caches(tmp_path):
    source = tmp_path / "source"
    for folder in ("runtime", "editor", "projects", "docs"):
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    for cache in (".footlight/recovery", "assets/__pycache__"):
        (source / "projects/empty" / cache).mkdir(parents=True, exist_ok=True)
        (source / "projects/empty" / cache / "private").write_text("")
    [wheel] = WheelBuilder(str(source)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if "private" in name]
        assert "footlight_editor/docs/first-game.md" in archive.namelist()
        archive.extractall(tmp_path / "site")
    (tmp_path / "site/footlight_editor/templates/empty/from-the-wheel").write_text("")
    command = [sys.executable, "-m", "footlight_editor", "new", "game"]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "game/from-the-wheel").exists()
    assert (tmp_path / "game/assets/main.scene").exists()
