"""What a game's scripts import, and which files they and its data name."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import translate
from importlib.util import find_spec, resolve_name
from pathlib import PurePosixPath

from footlight.assets.paths import ASSETS

EDITOR = "footlight_editor"

_QUOTED = re.compile(r'"((?:[^"\\\n]|\\.){1,500})"')
_SEPARATORS = re.compile(r"[\s,;=:\"'<>()]+")
#: Where `format` or `%` puts a value.
_BLANK = re.compile(r"\{[^{}]*\}|%[\d.]*[sdi]")
_ENDING = re.compile(r"\.\w{1,8}$")
#: What comes before the part of a path that can be compared with a file's.
_START = re.compile(r"\A(?:.*\.\./|\.?/|\*+/)+")
_MOST_PIECES = 12
_JOINERS = ("join", "joinpath", "Path", "PurePath")
_IMPORTERS = ("import_module", "__import__")


class Mentions:
    """Gathers texts, and says whether any of them may be a way to name a file."""

    def __init__(self) -> None:
        self.words: set[str] = set()
        #: Dotted names. Those that `from` imports name may be attributes and not modules.
        self.imports: set[str] = set()
        self._folders: set[str] = set()
        self._patterns: dict[str, re.Pattern[str]] = {}

    def read_script(self, text: str, package: str = "") -> None:
        tree = ast.parse(text)
        nodes = list(_game_nodes(tree))
        if not any(name.partition(".")[0] == EDITOR for name in _imported(tree.body, package)):
            self.imports.update(_imported(nodes, package))
        joined: set[ast.AST] = set()
        for node in nodes:
            if node in joined:
                continue
            pieces: list[ast.AST] = []
            text = _spelled(node, pieces)
            if isinstance(node, ast.Constant | ast.JoinedStr) and pieces:
                self.add_path(text)
            elif _ENDING.search(text):
                # In `HERE / "data" / "a.json"`, "data" does not stand for all of that folder.
                joined.update(pieces)
                self.add_path(text)
                if "*" not in (name := text.rpartition("/")[2]):
                    self.words.add(name)

    def read_data(self, text: str) -> None:
        for word in set(_QUOTED.findall(text)):
            with suppress(ValueError):
                word = json.loads(f'"{word}"') if "\\" in word else word
            (self.add_path if "/" in word and "*" not in word else self.words.add)(word)
        if not text.lstrip().startswith(("{", "[")):
            self.words.update(_SEPARATORS.split(text))
            self.words.update(cell.strip() for cell in re.split(r"[\n,;\t]", text))

    def add_path(self, text: str) -> None:
        """A text that may be a file, a folder, an ending or a pattern."""
        text = _START.sub("", text.replace("\\", "/")).replace("*/", "*").rstrip("/")
        text = f"*{text}" if _ENDING.fullmatch(text) else text
        if "*" not in text:
            self.words.add(text)
            self._folders.add(text)
        elif len(text) < 200 and (_ENDING.search(text) or re.search(r"\w/", text)):
            self._patterns.setdefault(text, re.compile(translate(text)))

    def spell_out(self, path: str) -> bool:
        """Whether a text is the file's name, or its path from some folder."""
        return not self.words.isdisjoint(_forms(path))

    def name_file(self, path: str, by_folder: bool, by_ending: bool = True) -> bool:
        """Whether a text or a pattern fits it.

        `by_folder` also counts a mention of a folder that it is in, or of its bare name, and
        `by_ending` a pattern that is no more than an ending.
        """
        file, forms = PurePosixPath(path), _forms(path)
        patterns = [
            pattern
            for text, pattern in self._patterns.items()
            if (by_folder or _ENDING.search(text))
            and (by_ending or not _ENDING.fullmatch(text.lstrip("*")))
        ]
        if self.spell_out(path) or any(p.match(form) for p in patterns for form in forms):
            return True
        folders = {str(up) for form in forms for up in PurePosixPath(form).parents} - {".", ASSETS}
        return by_folder and (file.stem in self.words or not folders.isdisjoint(self._folders))

    def import_any_of(self, module: str) -> bool:
        return any(f"{name}.".startswith(f"{module}.") for name in self.imports)


def is_module(name: str) -> bool:
    """Whether this Python has a module of that name. The packages above it are imported."""
    with suppress(Exception):
        return find_spec(name) is not None
    return False


def _forms(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _spelled(node: ast.AST, pieces: list[ast.AST], depth: int = 0) -> str:
    """The path that an expression makes, with "*" for the unknown. Notes the nodes that it used."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        pieces.append(node)
        return _BLANK.sub("*", node.value)
    if isinstance(node, ast.JoinedStr):
        pieces.append(node)
        return "".join(str(p.value) if isinstance(p, ast.Constant) else "*" for p in node.values)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Div):
        between, parts = "/" * isinstance(node.op, ast.Div), [node.left, node.right]
    elif isinstance(node, ast.Call) and _name_of(node.func) in _JOINERS and node.args:
        between, parts = "/", node.args
    else:
        return "*"
    if depth > _MOST_PIECES:
        return "*"
    text = between.join([_spelled(part, pieces, depth + 1) for part in parts])
    pieces.append(node)
    return "*/" + text if isinstance(node, ast.Call) else text


def _game_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All nodes but those that only the editor or a type checker runs."""
    if isinstance(node, ast.FunctionDef) and node.name == "register_editor":
        return
    yield node
    checking = isinstance(node, ast.If) and _name_of(node.test) == "TYPE_CHECKING"
    if isinstance(node, ast.If) and checking:
        children: Iterable[ast.AST] = node.orelse
    elif isinstance(node, ast.JoinedStr):  # Its pieces of text mean nothing by themselves.
        children = [each for each in node.values if not isinstance(each, ast.Constant)]
    else:
        children = ast.iter_child_nodes(node)
    for child in children:
        yield from _game_nodes(child)


def _name_of(node: ast.AST) -> str:
    return getattr(node, "attr", None) or getattr(node, "id", "")


def _imported(nodes: Iterable[ast.AST], package: str) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield module
                yield from (f"{module}.{alias.name}" for alias in node.names if alias.name != "*")
        elif isinstance(node, ast.Call) and _name_of(node.func) in _IMPORTERS and node.args:
            name = getattr(node.args[0], "value", None)
            if isinstance(name, str) and all(map(str.isidentifier, name.split("."))):
                yield name
