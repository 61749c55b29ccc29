"""The file that New Plugin begins with."""

import re
from pathlib import Path

from footlight.errors import FootlightError
from footlight.files import write_atomic
from footlight.plugins import Plugins
from footlight.plugins.discovery import FOLDER

_LONGEST_NAME = 60
_TEXT = '''\
"""Say here what {title} does. Saving this file reloads it."""

import footlight as fl


class {cls}Spinner(fl.Behaviour):
    degrees_a_second: float = 90.0

    def update(self) -> None:
        self.transform.rotation += self.degrees_a_second * fl.Time.delta_time


def count_selected(context) -> None:
    context.say(f"Selected objects: {{len(context.document.selection.ids)}}")


def register(plugin) -> None:
    """Runs in games too: components, importers, commands and findings."""
    plugin.add_component({cls}Spinner)


def register_editor(registry) -> None:
    """Runs only in the editor: actions, panels, tools, gizmos and inspector widgets."""
    from footlight_editor.sdk import Action

    registry.add(Action("{name}.count", "Count Selected", count_selected, menu="Tools/{title}"))
'''


def create_plugin(plugins: Plugins, wanted: str) -> Path:
    """Write a working plugin into the project's folder, and start it."""
    words = re.findall(r"[^\W_]+", wanted.strip().removesuffix(".py"))
    name = "_".join(words).lower()
    if not name.isidentifier() or len(name) > _LONGEST_NAME:
        rule = f"begins with a letter, and has at most {_LONGEST_NAME} characters"
        raise FootlightError(f"A plugin's name {rule}, unlike {wanted!r:.80}.")
    assert plugins.project.root is not None
    file = plugins.project.root / FOLDER / f"{name}.py"
    plugins.sync()
    if name in map(str.lower, plugins.found) or file.exists():
        raise FootlightError(f"There is a plugin called {name} already.")
    title = " ".join(word[0].upper() + word[1:] for word in words)
    write_atomic(file, _TEXT.format(name=name, title=title, cls=title.replace(" ", "")))
    plugins.sync()
    return file
