"""The options that `footlight run` and a built game share, and playing as they say."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from contextlib import closing
from pathlib import Path

from footlight.assets import Project
from footlight.game import Game
from footlight.input import Recording
from footlight.patterns.save_store import player_save_folder
from footlight.player.loop import play
from footlight.render import Backend, ScreenSize, backend


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--scene", metavar="S", help="a scene to play in place of the start scene")
    parser.add_argument("--headless", action="store_true", help="open no window")
    parser.add_argument("--full-screen", action=BooleanOptionalAction, help="fill the screen")
    parser.add_argument("--frames", metavar="N", type=_frames, help="stop after N frames")
    tape = parser.add_mutually_exclusive_group()
    tape.add_argument("--record", metavar="F", type=Path, help="save the run's input")
    tape.add_argument("--replay", metavar="F", type=Path, help="repeat a recorded run, and stop")
    parser.add_argument("--renderer", choices=backend.CHOICES, help="what draws the game")
    parser.add_argument("--screenshot", metavar="F", type=Path, help="save the last frame's image")


def play_project(project: Project, options: Namespace) -> bool:
    """Play until the game ends. Says whether it did so without an error."""
    record = Recording() if options.record else None
    replay = Recording.load(options.replay) if options.replay else None
    # A recording can be repeated only if both runs begin with no saved data.
    saves = None if options.headless or record or replay else player_save_folder(project)
    game = Game(project, scene=options.scene, saves=saves, record=record, replay=replay)
    with closing(project.assets), game:
        game.world.service(Backend).choice = options.renderer
        if options.full_screen is not None:
            game.world.service(ScreenSize).full_screen = options.full_screen
        try:
            play(game, options.frames, options.screenshot, options.headless)
        except SystemExit as leaving:
            if leaving.code:  # The game's own status. Its 0 must not hide earlier errors.
                raise
        finally:
            if record is not None:
                record.save(options.record)
    return not game.errors


def _frames(text: str) -> int:
    if text.isdecimal() and int(text):
        return int(text)
    raise ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
