import re
import sys
from pathlib import Path
from types import ModuleType

MANUAL = Path(__file__).parents[3] / "docs/editor.md"
SCRIPT, EXTENSION = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)


def test_the_manuals_script_edits_saves_and_plays(project_dir):
    exec(SCRIPT, {"project_dir": project_dir})
    assert '"orthographic_size": 8.0' in (project_dir / "assets/main.scene").read_text()


def test_the_manuals_extension_adds_an_action(open_editor, project_dir, monkeypatch):
    monkeypatch.setitem(sys.modules, "counting", ModuleType("counting"))
    exec(EXTENSION, vars(sys.modules["counting"]))
    editor = open_editor(project_dir, modules=["counting"])
    editor.run("tools.count")
    assert editor.window.statusBar().message.text() == "1 objects"
