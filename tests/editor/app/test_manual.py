import re
from pathlib import Path

MANUAL = Path(__file__).parents[3] / "docs/editor.md"
[SCRIPT] = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)


def test_the_manuals_script_edits_saves_and_plays(project_dir):
    exec(SCRIPT, {"project_dir": project_dir})
    assert '"orthographic_size": 8.0' in (project_dir / "assets/main.scene").read_text()
