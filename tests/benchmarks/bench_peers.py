"""Footlight beside pygame-ce, Arcade and Godot 3, on the scenes of `workloads.py`.

Cases: scripts, static, churn. Each peer is credited with the fastest of its variants.
"""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

from harness import Row, interleave

NAMES = {"pygame": "pygame-ce", "arcade": "Arcade", "godot": "Godot 3"}
# case -> count of sprites, and rows of (our scene, figure, peer, target ratio)
CASES = {
    "scripts": (
        10_000,
        [
            ("scripts", "update", "pygame", 1.0),
            ("scripts", "update", "arcade", 0.5),
            ("scripts", "frame", "pygame", 0.6),
            ("scripts-vec2", "update", "arcade", 1.0),
            ("scripts-parented", "update", "arcade", 1.0),
        ],
    ),
    "static": (100_000, [("static", "frame", "pygame", 0.7)]),
    "churn": (
        5_000,
        [
            ("churn", "update", "godot", 0.5),
            ("churn-instantiate", "update", "godot", 0.5),
            ("churn", "update", "pygame", None),
        ],
    ),
}


def results_of(command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


def ours(scene, count):
    return results_of([sys.executable, Path(__file__).with_name("workloads.py"), scene, count])


def theirs(options, peer, case, count):
    if options.peers is None:
        return []
    choice = "--peer", peer, "--workload", case, "--n", count
    return results_of([options.peers_python, "-B", options.peers / "run.py", *choice])


def best(rounds, figure):
    """The lowest figure of each round that has any."""
    figures = ([result[f"{figure}_ms"] for result in results] for results in rounds)
    return [min(filter(None, found)) for found in figures if any(found)]


def run(options):
    for case, (count, rows) in CASES.items():
        if not options.wants(case):
            continue
        contenders = {}
        for scene, _, peer, _ in rows:
            contenders[scene] = partial(ours, scene, count)
            contenders[peer] = partial(theirs, options, peer, case, count)
        found = interleave(contenders, options.rounds)
        for scene, figure, peer, target in rows:
            what, mine = f"{scene}, {count:,}: {figure}", best(found[scene], figure)
            yield Row(what, mine, NAMES[peer], best(found[peer], figure), target)
