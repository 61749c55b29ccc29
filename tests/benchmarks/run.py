"""Run Footlight's benchmarks, each in a process of its own, and print a table for each.

The exit status is 1 if a benchmark's results were wrong. A missed target shows in its table.
"""

import argparse
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from harness import Options, table

HERE = Path(__file__).parent
NAMES = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
VIRTUAL_SCREEN = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24 -noreset"]


def parse():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"which to run, of: {', '.join(NAMES)}")
    parser.add_argument("--only", nargs="+", default=[], metavar="CASE", help="only these cases")
    parser.add_argument("--rounds", type=int, default=3, help="turns that each contender gets")
    parser.add_argument("--peers", type=Path, help="the folder with the other engines' run.py")
    parser.add_argument("--peers-python", default=sys.executable, help="the Python that has them")
    parser.add_argument("--here", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark {min(unknown)!r}; choose from {', '.join(NAMES)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if arguments.peers and not (arguments.peers / "run.py").is_file():
        parser.error(f"there is no run.py in {arguments.peers}")
    return arguments


def main():
    arguments = parse()
    if arguments.here:
        options = Options(arguments.rounds, arguments.only, arguments.peers, arguments.peers_python)
        bench = importlib.import_module(f"bench_{arguments.here}")
        text = getattr(bench, "table", table)(list(bench.run(options)))
        print(f"\n## {arguments.here}\n\n{text}", flush=True)
        return 0
    screenless = sys.platform == "linux" and not os.environ.get("DISPLAY")
    prefix = VIRTUAL_SCREEN if screenless and shutil.which("xvfb-run") else []
    command = [*prefix, sys.executable, __file__, *sys.argv[1:]]
    statuses = [subprocess.call([*command, f"--here={name}"]) for name in arguments.names or NAMES]
    return int(any(statuses))


if __name__ == "__main__":
    sys.exit(main())
