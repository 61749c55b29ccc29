"""`footlight profile`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext, redirect_stdout, suppress
from functools import partial
from pathlib import Path

import numpy as np

from footlight import jobs
from footlight.assets import Project
from footlight.errors import FootlightError, suggestion
from footlight.game import Game
from footlight.input import Recording
from footlight.plugins import load_plugins
from footlight.profiling import History
from footlight.profiling.budgets import Budgets
from footlight.profiling.captures import MAX_FRAMES, SUFFIX
from footlight.profiling.deep import DeepProfile
from footlight.profiling.exports import writer_for
from footlight.profiling.report import as_text, summarise
from footlight.render import Renderer, ScreenSize
from footlight_editor.cli import FINE, PROBLEM, count


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path, help="the project's folder")
    parser.add_argument("--scene", metavar="S", help="a scene to play in place of the start scene")
    parser.add_argument(
        "--frames", metavar="N", type=count, help="frames to run (default: 600, or the replay's)"
    )
    parser.add_argument(
        "--out",
        metavar="F",
        type=Path,
        help=f"also write the frames: a capture ({SUFFIX}), a Chrome trace (.json) or CSV (.csv)",
    )
    parser.add_argument(
        "--replay", metavar="F", type=Path, help="play input saved by `footlight run --record`"
    )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument(
        "--deep", metavar="MARKER", help="break a callback such as Ship.update down by line"
    )


def run(arguments: Namespace) -> int:
    replay = arguments.replay and Recording.load(arguments.replay)
    arguments.frames = arguments.frames or (replay and len(replay.frames)) or 600
    if arguments.frames > MAX_FRAMES:
        raise FootlightError(f"--frames can be at most {MAX_FRAMES:,}.")
    write = arguments.out and writer_for(arguments.out)
    project = Project.open(arguments.project)
    budgets = project.table("budgets", Budgets)
    jobs.warm_up()
    # What scripts print goes to stderr, so that stdout holds the report alone.
    with redirect_stdout(sys.stderr), Game(project, scene=arguments.scene, replay=replay) as game:
        history = game.profiler.frames = History(arguments.frames)
        game.profiler.enabled = True
        deep = arguments.deep and DeepProfile(game.profiler, arguments.deep, project.root)
        with deep or nullcontext(), suppress(SystemExit):  # A script may end the game so.
            _play(game, arguments.frames)

    game.log.listeners.append(game.errors.append)  # A plugin's rule may yet fail.
    summary = summarise(history, budgets, project.root, deep or None, load_plugins(project).rules)
    summary["errors"] = list(dict.fromkeys(map(str, game.errors)))
    if deep and not deep.functions:
        names = [row["name"] for row in summary["markers"] if row["source"]]
        hint = suggestion(deep.name, names)
        raise FootlightError(f"--deep: none of the game's code ran in {deep.name!r}.{hint}")
    if write:
        write(history, arguments.out, project.root)
    print(json.dumps(summary, indent=1) if arguments.json else as_text(summary))
    broken = any(budget["broken"] for budget in summary["budgets"])
    return PROBLEM if broken or game.errors else FINE


def _play(game: Game, frames: int) -> None:
    screen = game.world.service(ScreenSize)
    target = np.empty((screen.height, screen.width), np.uint32)
    draw = partial(game.world.service(Renderer).draw, target)
    for _ in range(frames):
        game.tick(1 / 60, draw)
        if game.quit_requested:
            return
