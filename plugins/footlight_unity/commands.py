"""`footlight import`, and the editor's actions."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from footlight.sdk import PROJECT_FILE, Project, write_atomic
from footlight_editor.cli import FINE, PROBLEM, create_project, printable
from footlight_unity import pictures
from footlight_unity.importing import Import, Progress, Result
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


def import_into(
    source: Path, folder: Path, progress: Progress | None = None
) -> tuple[Result, Path]:
    """Import into a project, which is made if need be. Also returns the report's file."""
    folder = folder.expanduser()
    is_new = not (folder / PROJECT_FILE).is_file()
    project = None if is_new else Project.open(folder)
    work = Import(source, folder, progress)
    if project is None:
        project = Project.open(create_project(folder))
        if work.first_scene:  # It takes the place of the template's.
            (folder / str(project.settings.start_scene)).unlink()
    result = work.write(project, is_new)
    names = (f"{result.source.stem}{f' {n}' * (n > 1)}.txt" for n in count(1))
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

    def work(task: Task) -> tuple[Result, Path]:
        def progress(title: str, done: int, total: int) -> None:
            task.title = title
            task.report(done, total)

        return import_into(source, context.root, progress)

    pictures.prepare()
    done = run_with_progress(context, f"Importing {source.name}", work)
    context.project.reload()
    context.settings_changed.emit()
    context.project.assets.refresh()
    if done is None:
        return None
    result, report = done
    scene = context.project.settings.start_scene
    scenes = sorted((p for p in result.paths if p.endswith(".scene")), key=lambda p: p != scene)
    options = ["Open the Scene"] * bool(scenes) + ["Show the Report"]
    text = "\n".join([*summary(result), f"The report is in {REPORTS}/{report.name}."])
    choice = context.ask.choose("unity.imported", text, options)
    if choice == "Show the Report":
        context.open_source(report)
    elif choice:
        context.run("file.open_scene", path=scenes[0])
    return result
