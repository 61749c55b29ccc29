"""`footlight check`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path

from footlight.assets import Project
from footlight.errors import FootlightError, counted
from footlight_editor.cli import FINE, PROBLEM, printable
from footlight_editor.model.project_check import check_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path, help="the project's folder")


def run(arguments: Namespace) -> int:
    with redirect_stdout(sys.stderr):  # What scripts print on import is no part of the report.
        entries = check_project(Project.open(arguments.project))
    for entry in entries:
        print(
            printable(str(FootlightError(f"{entry.level}: {entry.text}", entry.path, entry.line)))
        )
    errors = sum(entry.level == "error" for entry in entries)
    counts = [counted(errors, "error"), counted(len(entries) - errors, "warning")]
    print(f"{' and '.join(counts)}." if entries else "No problems found.")
    return PROBLEM if errors else FINE
