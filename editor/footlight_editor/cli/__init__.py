"""The `footlight` command.

A subcommand is a module with `add_arguments(parser)` and `run(arguments) -> int`, imported only
when it is used. Plugins add more. A FootlightError that leaves `run` is printed, and means
unusable input.
"""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from footlight.assets import PROJECT_FILE
from footlight.errors import FootlightError, suggestion
from footlight.plugins import Plugin, lazy
from footlight.plugins.plugin import Command
from footlight_editor.cli.trust import TRUST, how_to_trust, plugins_here
from footlight_editor.model.projects import create_project
from footlight_editor.system import missing_library_message

__all__ = ["FINE", "PROBLEM", "UNUSABLE", "count", "create_project", "main", "printable"]

FINE, PROBLEM, UNUSABLE = 0, 1, 2
"""The exit statuses."""

_HELP = ("-h", "--help")


def _built_in(name: str, summary: str) -> Command:
    module = f"{__name__}.{name}"
    return Command(name, summary, lazy(f"{module}:run"), lazy(f"{module}:add_arguments"))


COMMANDS = (
    _built_in("edit", "open the editor (the default command)"),
    _built_in("new", "make a project"),
    _built_in("run", "play a project"),
    _built_in("check", "find broken references, scripts and files"),
    _built_in("profile", "profile a project, and check its budgets"),
    _built_in("analyze", "list the UI batches of a scene or prefab"),
    _built_in("build", "make a game that runs without Python"),
)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    if trust := words[:1] == [TRUST]:
        del words[0]
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives a pipe or a file its local code page, which lacks most of Unicode.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        commands = _commands_for(words, trust)
        if not words or words[0] not in (*commands, *_HELP, "--version"):
            words.insert(0, "edit")
        arguments = _parser(commands, words[0]).parse_args(words, argparse.Namespace(trust=trust))
        return commands[words[0]].run(arguments) or FINE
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


def _commands_for(words: list[str], trust: bool) -> dict[str, Command]:
    """Plugins are asked only if the line may be for one of them."""
    commands = {command.name: command for command in COMMANDS}
    first = words[0] if words else "edit"
    is_project = len(words) == 1 and os.path.isfile(os.path.join(first, PROJECT_FILE))
    if first in commands or is_project or (first.startswith("-") and first not in _HELP):
        return commands
    plugins = plugins_here(trust)
    offered = (_guarded(plugin, command) for plugin in plugins for command in plugin.commands)
    for command in sorted(offered, key=partial(_rank, words)):
        commands.setdefault(command.name, command)
    if not (first in (*commands, *_HELP) or os.path.exists(first) or os.path.dirname(first)):
        hints = suggestion(first, commands) + how_to_trust(plugins)
        raise FootlightError(f"{first!r} is not a project's folder or a command.{hints}")
    return commands


def _rank(words: list[str], command: Command) -> int:
    """Of commands with one name, one whose `when` passes comes first, and then one with none."""
    if command.when is None:
        return 1
    argument = next((word for word in words[1:] if not word.startswith("-")), None)
    return 0 if command.name == words[0] and argument and command.when(Path(argument)) else 2


def _guarded(plugin: Plugin, command: Command) -> Command:
    def call(function: Callable[[Any], Any], argument: object) -> Any:
        with plugin.blamed(passing=SystemExit):
            return function(argument)

    return Command(*command[:2], *(each and partial(call, each) for each in command[2:]))  # type: ignore[arg-type]


def _parser(commands: dict[str, Command], chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="footlight",
        description="A Unity-style editor and engine for 2D games in Python.",
        epilog="Exit status: 0 fine; 1 a script raised or a problem was found; 2 unusable input.",
    )
    version = _version() if chosen == "--version" else ""  # Looking it up takes a while.
    parser.add_argument("--version", action="version", version=version)
    parser.add_argument(
        TRUST, action="store_true", help="run the plugins of the project around this folder"
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary, _, add_arguments, _ in commands.values():
        subparser = subparsers.add_parser(
            name, help=summary.replace("%", "%%"), description=summary[:1].upper() + summary[1:]
        )
        if name == chosen and add_arguments:
            add_arguments(subparser)
    return parser


def _version() -> str:
    from importlib.metadata import version

    return f"footlight {version('footlight')}"
