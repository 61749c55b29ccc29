"""The user's own text editor."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QProcess

from footlight_editor.model.context import Context
from footlight_editor.model.preferences import BUILT_IN_EDITOR, CODE_EDITOR

_AUTOMATIC, _OTHER = "", "other"
_LIKE_VS_CODE = "{project} --goto {file}:{line}"
_KNOWN = {
    "VS Code": f"code {_LIKE_VS_CODE}",
    "VSCodium": f"codium {_LIKE_VS_CODE}",
    "Cursor": f"cursor {_LIKE_VS_CODE}",
    "PyCharm": "pycharm --line {line} {file}",
    "Sublime Text": "subl {file}:{line}",
    "Zed": "zed {project} {file}:{line}",
    "Kate": "kate --line {line} {file}",
}
_PLACEHOLDER = re.compile(r"\{(file|line|project)\}")
# Windows runs a batch file through its shell, which no quoting keeps from reading these.
_SHELL_CHARACTERS = re.compile(r'[&|<>^%!"]')


def choices(context: Context) -> Iterator[tuple[str, str]]:
    """The editors to choose from, with the present one marked."""
    chosen = context.preferences.get(CODE_EDITOR, _AUTOMATIC)
    listed = {"Automatic": _AUTOMATIC, "Built-in": BUILT_IN_EDITOR, **_installed()}
    for title, command in listed.items():
        yield f"{title} (in use)" if command == chosen else title, command
    yield "Other…" if chosen in listed.values() else "Other… (in use)", _OTHER


def choose(context: Context, command: str = _OTHER) -> None:
    """Remember the command that opens a file."""
    if command == _OTHER:
        text = "The command that opens a file. {file}, {line} and {project} are filled in."
        before = context.preferences.get(CODE_EDITOR, _AUTOMATIC)
        initial = "gvim +{line} {file}" if before in (_AUTOMATIC, BUILT_IN_EDITOR) else before
        typed = context.ask.text("code_editor", text, initial)
        if typed is None:
            return
        command = typed.strip()
    context.preferences.set(CODE_EDITOR, command)


def open_file(context: Context, file: Path, line: int) -> bool:
    """Start the user's editor on a file. False means that the built-in one is to be used."""
    command = context.preferences.get(CODE_EDITOR, _AUTOMATIC)
    command = command or next(iter(_installed().values()), BUILT_IN_EDITOR)
    if command == BUILT_IN_EDITOR:
        return False
    # Split first, and fill in after: a file's name is then one argument, whatever it holds.
    name, *words = QProcess.splitCommand(command if "{file}" in command else command + " {file}")
    values = {"file": str(file), "line": str(line), "project": str(context.root)}
    arguments = [_PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in words]
    program = shutil.which(name)
    if program is None:
        problem = "was not found"
    elif program.lower().endswith((".cmd", ".bat")) and _SHELL_CHARACTERS.search(str(file)):
        problem = "cannot safely be given this path"
    elif not QProcess.startDetached(program, arguments)[0]:  # type: ignore[index,unused-ignore]
        problem = "did not start"
    else:
        return True
    context.log.warning(f"The script editor {name} {problem}. Choose one in Edit > Script Editor.")
    return False


def _installed() -> dict[str, str]:
    return {title: line for title, line in _KNOWN.items() if shutil.which(line.split()[0])}
