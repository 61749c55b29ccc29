"""Unity's text files: a row of documents, each a header and one YAML mapping.

Every scalar is read as text, since only its field says what it means. Equal fields of one file
share one value, so nothing that is read here may be changed in place.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from footlight.sdk import MAX_NESTING, FootlightError, read_text, refuse_conflict_marks

_BOM = b"\xef\xbb\xbf"
_HEADER = re.compile(r"!u!(-?\d{1,10}) &(-?\d{1,20})( stripped)? *(?:\n|\Z)")
_FIELD = re.compile(r"\w+:(?: |\n|\Z)")
_BLOCK = re.compile(r"(\w+):\n( {2,20})(?:(- )|(?=\w))")
_LONGEST_KNOWN = 200
_WORD = r"[\w.+-]+"
_ONE_LINE = re.compile(
    rf"(\w[\w ]*):(?: \{{((?:\w+: {_WORD}, )*\w+: {_WORD})\}}| ([^\s'\"\[{{|>].*)| ?)"
)
_SURROGATES = re.compile(r"\\\\|\\u(D[89AB]\w\w)\\u(D[C-F]\w\w)|\\uD[89A-F]\w\w", re.IGNORECASE)

_SAVE_AS_TEXT = (
    "This is a binary file, not one of Unity's text files. In Unity, set Edit > Project Settings >"
    " Editor > Asset Serialization to Force Text, and save it again."
)
_NOT_UNITY = {
    b"version https://git-lfs": "This is a pointer of Git LFS. Fetch the file with `git lfs pull`.",
    b"\xff\xfe": "The text is not UTF-8. Save it as UTF-8.",
    b"\xfe\xff": "The text is not UTF-8. Save it as UTF-8.",
}


class Document(NamedTuple):
    """One saved object. A stripped one only stands for an object within a prefab instance."""

    class_id: int
    file_id: str
    stripped: bool
    type_name: str
    fields: dict[str, Any]
    line: int


def is_binary(file: Path) -> bool:
    """Whether a file begins as Unity's binary files do."""
    try:
        return _beginning(file).startswith(b"\0")
    except OSError:
        return False


def read_documents(file: Path, shown: str) -> list[Document]:
    """The documents of a scene, a prefab or another native asset. Errors call it `shown`."""
    try:
        start = _beginning(file)
    except OSError as error:
        raise FootlightError(f"The file cannot be read: {error.strerror}.", shown) from None
    if not start.startswith(b"%YAML"):
        other = "This is not a Unity file: it does not begin with %YAML."
        reasons = (reason for mark, reason in _NOT_UNITY.items() if start.startswith(mark))
        reason = next(reasons, _SAVE_AS_TEXT if b"\0" in start else other)
        raise FootlightError(reason if start else "The file is empty.", shown)
    return parse_documents(read_text(file, shown), shown)


def parse_documents(text: str, shown: str) -> list[Document]:
    """The documents in a file's text."""
    if "\n<<<<<<<" in text:
        refuse_conflict_marks(text, shown)
    documents, known, ids = [], _KnownFields(), set()
    end = text.find("\n--- ")
    line = text.count("\n", 0, end) + 2
    while end >= 0:
        header = _HEADER.match(text, end + 5)
        if header is None:
            raise FootlightError("An object begins with a line like `--- !u!1 &123`.", shown, line)
        if header[2] in ids:
            raise FootlightError(f"Two objects have the id {header[2]}.", shown, line)
        ids.add(header[2])
        end = text.find("\n--- ", header.end() - 1)
        body = text[header.end() : end if end >= 0 else None]
        name, fields = known.split(body) or _whole_document(body, shown, line + 1)
        documents.append(Document(int(header[1]), header[2], bool(header[3]), name, fields, line))
        line += body.count("\n") + 2
    return documents


def parse_yaml(text: str, shown: str = "", first_line: int = 1) -> Any:
    """Dictionaries, lists and text."""
    try:
        try:
            return _build(text, shown, first_line)
        except yaml.YAMLError:
            # Unity escapes an emoji as two halves, which YAML does not allow.
            return _build(_SURROGATES.sub(_whole_character, text), shown, first_line)
    except yaml.YAMLError as error:
        refuse_conflict_marks(text, shown)
        mark = getattr(error, "problem_mark", None)
        before = text.encode()[: getattr(error, "position", 0)].count(b"\n")
        problem = getattr(error, "problem", None) or getattr(error, "reason", "")
        line = first_line + (mark.line if mark else before)
        raise FootlightError(f"This is not valid YAML: {problem}.", shown, line) from None


class _KnownFields(dict[str, tuple[str, Any]]):
    """Each field's name and value by its text.

    Most of a scene is a few lines, repeated. So blocks are cut into their fields here, and libyaml
    is left the ones that are new and not plain.
    """

    def split(self, body: str) -> tuple[str, dict[str, Any]] | None:
        """A document's type and fields, if it is laid out as Unity does it."""
        try:
            name, fields = self[body.rstrip("\n")]
        except FootlightError:
            return None
        return (name, fields) if type(fields) is dict else None

    def __missing__(self, text: str) -> tuple[str, Any]:
        field: tuple[str, Any]
        if plain := _ONE_LINE.fullmatch(text):
            name, pairs, value = plain.groups()
            if pairs:
                field = name, dict(pair.split(": ") for pair in pairs.split(", "))
            else:
                field = name, value.rstrip(" ") if value else ""
        elif block := _BLOCK.match(text):
            name, indent, dash = block.groups()
            rest = text[block.end() :]
            if dash:
                field = name, [self._item(each, indent) for each in rest.split(f"\n{indent}- ")]
            else:
                field = name, self._mapping(rest, indent)
        else:
            parsed = parse_yaml(text)
            if type(parsed) is not dict or len(parsed) != 1:
                raise FootlightError("This is not one field.")
            field = parsed.popitem()
        if len(text) < _LONGEST_KNOWN:
            self[text] = field
        return field

    def _mapping(self, text: str, indent: str) -> dict[str, Any]:
        return dict(map(self.__getitem__, _field_starts(indent).split(text)))

    def _item(self, text: str, indent: str) -> Any:
        if _FIELD.match(text):
            return self._mapping(text, f"{indent}  ")
        if text.startswith("{"):
            return self[f"item: {text}"][1]
        item, *more = parse_yaml(f"{indent}- {text}")
        if more:  # Empty items, from which an editor has trimmed the space.
            raise FootlightError("This is not one item.")
        return item


@cache
def _field_starts(indent: str) -> re.Pattern[str]:
    return re.compile(rf"\n{indent}(?=[^ \n-])")


def _whole_document(body: str, shown: str, line: int) -> tuple[str, dict[str, Any]]:
    parsed = parse_yaml(body, shown, line)
    if type(parsed) is dict and len(parsed) == 1:
        name, fields = parsed.popitem()
        if type(fields) is dict or not fields:
            return name, fields or {}
    raise FootlightError("An object is its type's name, with its fields below it.", shown, line)


def _build(text: str, shown: str, first_line: int) -> Any:
    """From libyaml's events, so that nesting is bounded and no alias is followed."""
    top: list[Any] = []
    items = top
    outer: list[list[Any]] = []
    problem = ""
    events: Iterator[Any] = iter(yaml.CBaseLoader(text).get_event, None)
    for event in events:
        kind = type(event)
        if kind is yaml.ScalarEvent:
            items.append(event.value)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            outer.append(items)
            items = []
            if len(outer) > MAX_NESTING // 2:
                problem = f"Values nest over {MAX_NESTING // 2} deep, the limit."
        elif kind is yaml.MappingEndEvent:
            try:
                mapping = dict(zip(items[::2], items[1::2], strict=True))
            except TypeError:
                mapping, problem = {}, "A field's name must be plain text."
            items = outer.pop()
            items.append(mapping)
        elif kind is yaml.SequenceEndEvent:
            outer[-1].append(items)
            items = outer.pop()
        elif kind is yaml.AliasEvent:
            problem = "Unity writes no aliases, such as this one. Put text in quotes."
        if problem:
            raise FootlightError(problem, shown, first_line + event.start_mark.line)
    return top[0] if top else ""


def _whole_character(match: re.Match[str]) -> str:
    if match[0] == "\\\\":
        return match[0]
    try:
        return bytes.fromhex(match[1] + match[2]).decode("utf-16-be")
    except (TypeError, ValueError):
        return "\ufffd"


def _beginning(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(64).removeprefix(_BOM)
