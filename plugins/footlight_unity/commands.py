"""`footlight import`, and the editor's actions."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from footlight.sdk import PROJECT_FILE, Project, write_atomic
from footlight_editor.cli import FINE, PROBLEM, create_project, printable
from footlight_unity import pictures
from footlight_unity.importing import Import, Result
from footlight_unity.report import report_text, summary

if TYPE_CHECKING:
    from footlight_editor.sdk import Context, Task

REPORTS = "import-reports"


def add_arguments(parser: ArgumentParser) -> None:
    source = "a Unity project, a folder of one, or one file with what it depends on"
    parser.add_argument("source", metavar="SOURCE", type=Path, help=source)
    project = "a Footlight project, or a new or empty folder to make one in"
    parser.add_argument("project", metavar="PROJECT", type=Path, help=project)


def run(arguments: Namespace) -> int:
    result, report = import_into(arguments.source, arguments.project)
    shown = arguments.project / report.relative_to(result.project)
    print("\n".join(map(printable, [*summary(result), f"The report is in {shown}."])))
    return PROBLEM if any(note.kind == "refused" for note in result.notes) else FINE


def import_into(source: Path, folder: Path, task: Task | None = None) -> tuple[Result, Path]:
    """Import into a project, which is made if need be. Also returns the report's file."""

    def show(title: str, done: int, total: int) -> None:
        if task:
            task.title, task.done, task.total = title, done, total

    def show_or_stop(title: str, done: int, total: int) -> None:
        if task:
            task.title = title
            task.report(done, total)

    folder = folder.expanduser()
    is_new = not (folder / PROJECT_FILE).is_file()
    project = None if is_new else Project.open(folder)
    work = Import(source, folder, show_or_stop)
    if project is None:
        project = Project.open(create_project(folder))
        if work.first_scene:  # It takes the place of the template's.
            (folder / str(project.settings.start_scene)).unlink()
    # Cancelled halfway, the writing would leave scenes without what they refer to.
    result = work.write(project, is_new, show)
    title = result.source.name if result.source.is_dir() else result.source.stem
    names = (f"{title}{f' {n}' * (n > 1)}.txt" for n in count(1))
    reports = (result.project / REPORTS / name for name in names)
    report = next(each for each in reports if not each.exists())
    write_atomic(report, report_text(result))
    return result, report


def import_folder(context: Context, source: Path | None = None) -> Result | None:
    """Ask for a Unity project or a folder of one, and import it into the open project."""
    source = source or context.ask.folder("unity.source", "Import a Unity Project", Path.home())
    return _import_with_progress(context, Path(source)) if source else None


def import_file(context: Context, source: Path | None = None) -> Result | None:
    """Ask for a scene or a prefab, and import it into the open project."""
    kinds = "Unity scenes and prefabs (*.unity *.prefab)"
    source = source or context.ask.file_to_open("unity.source", "Import", Path.home(), kinds)
    return _import_with_progress(context, Path(source)) if source else None


def _import_with_progress(context: Context, source: Path) -> Result | None:
    from footlight_editor.sdk import run_with_progress

    pictures.prepare()
    work = partial(import_into, source, context.root)
    done = run_with_progress(context, f"Importing {source.name}", work)
    if done is None:
        return None
    context.project.reload()
    context.settings_changed.emit()
    context.project.assets.refresh()
    result, report = done
    scene = context.project.settings.start_scene
    scenes = sorted((p for p in result.paths if p.endswith(".scene")), key=lambda p: p != scene)
    options = [*(f"Open {Path(path).stem}" for path in scenes[:1]), "Show the Report"]
    text = "\n".join([*summary(result), f"The report is in {REPORTS}/{report.name}."])
    choice = context.ask.choose("unity.imported", text, options, cancel="Close")
    if choice == "Show the Report":
        context.open_source(report)
    elif choice:
        context.run("file.open_scene", path=scenes[0])
    return result
