"""`footlight build`."""

import _thread
import json
import os
import signal
import sys
import threading
from argparse import SUPPRESS, ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import TextIO

import msgspec

from footlight.assets import Project
from footlight_editor.build.options import Progress, Result, megabytes
from footlight_editor.build.steps import build_game
from footlight_editor.cli import FINE, PROBLEM, printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path, help="the project's folder")
    parser.add_argument("--out", metavar="DIR", type=Path, help="in place of PROJECT/build")
    parser.add_argument("--native", action="store_true", help="compile for this processor alone")
    parser.add_argument("--json", action="store_true", help="print progress and result as JSON")
    # The editor cancels by closing the input, which also happens if the editor dies.
    parser.add_argument("--until-input-ends", action="store_true", help=SUPPRESS)


def run(arguments: Namespace) -> int:
    project, printer = Project.open(arguments.project), _Printer(sys.stdout, arguments.json)
    if arguments.until_input_ends:
        _cancel_when_input_ends()
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with redirect_stdout(sys.stderr):  # What scripts print on import is no part of the report.
            result = build_game(project, arguments.out, printer.progress, not arguments.native)
    finally:
        signal.signal(signal.SIGTERM, before)
    printer.result(result)
    return PROBLEM if result.failure else FINE


def _cancel_when_input_ends() -> None:
    # On Windows, loading a library hangs while a thread waits on the standard input itself.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def wait() -> None:
        os.read(pipe, 1)
        _thread.interrupt_main()

    threading.Thread(target=wait, daemon=True).start()


class _Printer:
    def __init__(self, stream: TextIO, as_json: bool) -> None:
        self._stream, self._as_json = stream, as_json
        self._last = Progress(-1, "")

    def progress(self, now: Progress) -> None:
        if self._as_json and now != self._last:
            self._write_json(now)
        elif now.doing != self._last.doing or now.done >= self._last.done + 0.1:
            print(f"{now.done:4.0%} {now.doing}", file=sys.stderr)
        else:
            return
        self._last = now

    def result(self, result: Result) -> None:
        if self._as_json:
            self._write_json(result)
            return
        lines = [str(problem) for problem in result.problems]
        if not result.failure:
            lines += [
                f"Built in {result.seconds:.0f} s, and started once to see that it runs.",
                f"Program: {result.program}",
                f"Folder:  {result.folder} ({megabytes(result.folder_bytes)})",
                f"Zip:     {result.zip} ({megabytes(result.zip_bytes)})",
            ]
        for line in lines:
            print(printable(line), file=self._stream, flush=True)
        if result.failure:
            print(f"footlight: Nothing was built. {result.failure}", file=sys.stderr)

    def _write_json(self, event: Progress | Result) -> None:
        print(json.dumps(msgspec.to_builtins(event)), file=self._stream, flush=True)
