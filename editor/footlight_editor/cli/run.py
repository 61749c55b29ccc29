"""`footlight run`."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from footlight.assets import Project
from footlight.game import Game
from footlight.input import Recording
from footlight.patterns.save_store import player_save_folder
from footlight.player import play
from footlight.render import Backend, backend
from footlight_editor.cli import FINE, PROBLEM, count
from footlight_editor.system import start_qt


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path, help="the project's folder")
    parser.add_argument("--scene", metavar="S", help="a scene to play in place of the start scene")
    parser.add_argument("--headless", action="store_true", help="open no window")
    parser.add_argument("--frames", metavar="N", type=count, help="stop after N frames")
    tape = parser.add_mutually_exclusive_group()
    tape.add_argument("--record", metavar="F", type=Path, help="save the run's input")
    tape.add_argument("--replay", metavar="F", type=Path, help="repeat a recorded run, and stop")
    parser.add_argument("--renderer", choices=backend.CHOICES, help="what draws the game")
    parser.add_argument("--screenshot", metavar="F", type=Path, help="save the last frame's image")


def run(arguments: Namespace) -> int:
    if not arguments.headless:
        start_qt()
    project = Project.open(arguments.project)
    record = Recording() if arguments.record else None
    replay = Recording.load(arguments.replay) if arguments.replay else None
    # A recording can be repeated only if both runs begin with no saved data.
    saves = None if arguments.headless or record or replay else player_save_folder(project)
    game = Game(project, scene=arguments.scene, saves=saves, record=record, replay=replay)
    with closing(project.assets), game:
        game.world.service(Backend).choice = arguments.renderer
        try:
            play(game, arguments.frames, arguments.screenshot, arguments.headless)
        except SystemExit as leaving:
            if leaving.code:  # The game's own status. Its 0 must not hide earlier errors.
                raise
        finally:
            if record is not None:
                record.save(arguments.record)
    return PROBLEM if game.errors else FINE
