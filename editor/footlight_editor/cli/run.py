"""`footlight run`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from footlight.assets import Project
from footlight.player.command import add_options, play_project
from footlight_editor.cli import FINE, PROBLEM
from footlight_editor.system import start_qt


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path, help="the project's folder")
    add_options(parser)


def run(arguments: Namespace) -> int:
    if not arguments.headless:
        start_qt()
    return FINE if play_project(Project.open(arguments.project), arguments) else PROBLEM
