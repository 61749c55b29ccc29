"""`footlight run`."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from footlight.assets import Project
from footlight.game import Game
from footlight.patterns.save_store import player_save_folder
from footlight.player import play
from footlight_editor.cli import FINE, PROBLEM, count
from footlight_editor.system import start_qt


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path, help="the project's folder")
    parser.add_argument("--scene", metavar="S", help="a scene to play in place of the start scene")
    parser.add_argument("--headless", action="store_true", help="open no window")
    parser.add_argument("--frames", metavar="N", type=count, help="stop after N frames")
    parser.add_argument("--screenshot", metavar="F", type=Path, help="save the last frame's image")


def run(arguments: Namespace) -> int:
    if not arguments.headless:
        start_qt()
    project = Project.open(arguments.project)
    saves = None if arguments.headless else player_save_folder(project)
    with closing(project.assets), Game(project, scene=arguments.scene, saves=saves) as game:
        try:
            play(game, arguments.frames, arguments.screenshot, arguments.headless)
        except SystemExit as leaving:
            if leaving.code:  # The game's own status. Its 0 must not hide earlier errors.
                raise
    return PROBLEM if game.errors else FINE
