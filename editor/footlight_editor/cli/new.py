"""`footlight new`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from footlight_editor.cli import FINE
from footlight_editor.model.projects import DEFAULT_TEMPLATE, create_project, templates


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    parser.add_argument(
        "--template",
        metavar="NAME",
        default=DEFAULT_TEMPLATE,
        help=f"one of {', '.join(templates())} (default: %(default)s)",
    )


def run(arguments: Namespace) -> int:
    root = create_project(arguments.folder, arguments.template)
    print(f"Made a project in {root}. Give that folder to `footlight` to open it.")
    return FINE
