"""The `footlight` command.

A subcommand is a module with `add_arguments(parser)` and `run(arguments) -> int`, imported only
when it is used. A FootlightError that leaves `run` is printed, and means unusable input.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module

from footlight.errors import FootlightError
from footlight_editor.system import missing_library_message

FINE, PROBLEM, UNUSABLE = 0, 1, 2
"""The exit statuses."""


@dataclass(frozen=True)
class Command:
    """A subcommand, and the module that holds it."""

    name: str
    summary: str
    module: str


COMMANDS = (
    Command("edit", "open the editor (the default command)", "footlight_editor.cli.edit"),
    Command("new", "make a project", "footlight_editor.cli.new"),
    Command("run", "play a project", "footlight_editor.cli.run"),
    Command("check", "find broken references, scripts and files", "footlight_editor.cli.check"),
    Command("profile", "profile a project, and check its budgets", "footlight_editor.cli.profile"),
    Command("analyze", "list the UI batches of a scene or prefab", "footlight_editor.cli.analyze"),
)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    named = {command.name for command in COMMANDS} | {"-h", "--help", "--version"}
    if not words or words[0] not in named:
        words.insert(0, "edit")
    try:
        arguments = _parser(words[0]).parse_args(words)
        return arguments.run(arguments)
    except FootlightError as error:
        print(f"footlight: {error}", file=sys.stderr)
        return UNUSABLE
    except ImportError as error:
        if not (message := missing_library_message(str(error))):
            raise
        print(f"footlight: {message}", file=sys.stderr)
        return UNUSABLE
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PROBLEM
    except KeyboardInterrupt:
        return 130


def count(text: str) -> int:
    """An argparse type: a whole number from 1 up."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def printable(line: str) -> str:
    """A name with a line break or an escape code in it stays on its own line, as text."""
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="footlight",
        description="A Unity-style editor and engine for 2D games in Python.",
        epilog="Exit status: 0 fine; 1 a script raised or a problem was found; 2 unusable input.",
    )
    version = _version() if chosen == "--version" else ""  # Looking it up takes a while.
    parser.add_argument("--version", action="version", version=version)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in COMMANDS:
        subparser = subparsers.add_parser(
            command.name, help=command.summary, description=command.summary.capitalize()
        )
        if command.name == chosen:
            module = import_module(command.module)
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def _version() -> str:
    from importlib.metadata import version

    return f"footlight {version('footlight')}"
