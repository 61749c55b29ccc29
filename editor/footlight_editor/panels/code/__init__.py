"""Opening scripts: in the user's own editor, or in the Code panel."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from footlight.errors import FootlightError
from footlight_editor.model.context import Context
from footlight_editor.model.projects import set_up_vs_code
from footlight_editor.model.registry import Action, Panel, Registry
from footlight_editor.panels.code import external


def register(registry: Registry) -> None:
    registry.add(
        Panel("code", "Code", _build, area="centre", icon="code-braces", open_at_start=False),
        Action("code.open", "Open Script…", _open, menu="File", group=15),
        Action("code.restore", "Restore Script", _restore, listed=False),
        Action(
            "code.choose_editor",
            "Script Editor",
            external.choose,
            menu="Edit",
            group=90,
            choices=external.choices,
        ),
        Action("code.set_up_vs_code", "Set Up for VS Code", _set_up, menu="Assets", group=90),
    )


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.code.panel import CodePanel

    return CodePanel(context)


def _open(context: Context, path: Path | str | None = None, line: int | None = None) -> None:
    start = context.root / "assets"
    path = path or context.ask.file_to_open("open_script", "Open Script", start, "Scripts (*.py)")
    if path is None:
        return
    file = context.root / path
    if not file.is_file():
        raise FootlightError("There is no such file.", context.log.shown(str(file)))
    if not external.open_file(context, file, line or 1):
        context.show_panel("code").open(file, line)


def _restore(context: Context, path: Path, text: str) -> bool:
    context.show_panel("code").restore(path, text)
    return True


def _set_up(context: Context) -> None:
    set_up_vs_code(context.root)
    context.say("The project's .vscode folder is ready. Files that it had were left as they were.")
