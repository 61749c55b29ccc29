"""`footlight [PROJECT]`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from footlight.assets import Project
from footlight.profiling import collector
from footlight_editor.cli import FINE
from footlight_editor.system import start_qt


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "project",
        metavar="PROJECT",
        nargs="?",
        type=Path,
        help="the project's folder (default: the last one, or on the first run a sample)",
    )
    parser.add_argument(
        "--no-scripts", action="store_true", help="open it without running any of its scripts"
    )


def run(arguments: Namespace) -> int:
    root = arguments.project and Project.open(arguments.project).root
    start_qt()
    # Already now: collections among all that starting imports would only find nothing, slowly.
    collector.confine_to_main_thread()
    try:
        from footlight_editor.app.launch import launch

        launch(root, run_scripts=not arguments.no_scripts)
    finally:
        collector.release_main_thread()
    return FINE
