from textwrap import dedent

import pytest


@pytest.fixture
def write(project_dir):
    """`write(text)` saves plugins/mine.py, and gives the project's folder."""

    def write_plugin(text, name="mine.py"):
        file = project_dir / "plugins" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return project_dir

    return write_plugin


@pytest.fixture
def state():
    """`state(editor)` is that of the plugin "mine"."""
    return lambda editor, name="mine": editor.context.project.plugins.found[name].state
