"""What an import tells the user: a file that lists everything, and a few lines about it."""

from __future__ import annotations

from collections import Counter
from pathlib import PurePosixPath
from typing import Any

from footlight.sdk import AUDIO_ENDINGS, IMAGE_ENDINGS
from footlight_unity.importing import Result
from footlight_unity.notes import Kind, Note
from footlight_unity.scripts import Script

_HEADINGS: dict[Kind, str] = {
    "refused": "Refused",
    "kept": "Left as you have it",
    "lost": "Not carried over",
    "assumed": "Assumed",
}
_NOUNS = {".scene": "scene", ".prefab": "prefab"} | dict.fromkeys(IMAGE_ENDINGS, "image")
_NOUNS |= dict.fromkeys(AUDIO_ENDINGS, "sound")
_REFERENCES = {"scene": "fl.SceneAsset", "prefab": "fl.Prefab", "image": "fl.Sprite"}
_REFERENCES |= {"sound": "fl.AudioClip"}
_MOST_SHOWN = 10


def summary(result: Result) -> list[str]:
    """A few lines: what came, what was refused, and how much more the report has."""
    nouns = Counter(_noun(path) for path in result.paths)
    order = [*dict.fromkeys(_NOUNS.values()), "other asset"]
    lines = [
        f"Imported {', '.join(_counted(nouns[n], n) for n in order if nouns[n]) or 'nothing'}."
    ]
    refused = [note for note in result.notes if note.kind == "refused"]
    lines += [f"Refused {_where(note)}: {note.text}" for note in refused[:_MOST_SHOWN]]
    kinds = Counter(note.kind for note in result.notes)
    if counts := [f"{title}: {kinds[kind]:,}." for kind, title in _HEADINGS.items() if kinds[kind]]:
        lines.append(" ".join(counts))
    if result.scripts:
        names = [script.name for script in result.scripts]
        rest = len(names) - _MOST_SHOWN
        listed = ", ".join(names[:_MOST_SHOWN]) + f" and {rest:,} more" * (rest > 0)
        lines.append(f"{_counted(len(names), 'C# script')} kept as data: {listed}.")
    return lines


def report_text(result: Result) -> str:
    """Every note, and a class to begin with for each script."""
    lines = [f"Import of {result.source}", "", *summary(result)]
    for kind, heading in _HEADINGS.items():
        if notes := [note for note in result.notes if note.kind == kind]:
            lines += ["", "", heading.upper(), *_listed(notes)]
    if result.scripts:
        lines += ["", "", "SCRIPTS", "", "Put these in .py files below assets/, to fill in."]
        lines += ["", "import footlight as fl"]
        lines += [line for script in result.scripts for line in ("", "", *_class_lines(script))]
    return "".join(_as_text(line) + "\n" for line in lines)


def _listed(notes: list[Note]) -> list[str]:
    """What is said of whole files goes by the text, and the rest by the file."""
    lines: list[str] = []
    about_files: dict[str, list[Note]] = {}
    within: dict[str, dict[str, list[Note]]] = {}
    for note in notes:
        groups = within.setdefault(note.path, {}) if note.place else about_files
        groups.setdefault(note.text, []).append(note)
    for path, groups in within.items():
        lines += ["", path]
        for text, alike in groups.items():
            lines += [f"  {text}", *(f"    {note.place} (line {note.line})" for note in alike)]
    for text, alike in about_files.items():
        lines += ["", text, *(f"  {_where(note)}" for note in alike if note.path)]
    return lines


def _class_lines(script: Script) -> list[str]:
    origin = [f"# {script.source.path}"] if script.source else []
    body = [f"    {name}: {_annotation(value)}" for name, value in script.examples.items()]
    return [*origin, f"class {script.name}({script.base}):", *(body or ["    pass"])]


def _annotation(value: Any) -> str:
    if type(value) is tuple:
        return "fl.Vec2" if len(value) == 2 else "fl.Color"
    if type(value) is list:
        kinds = {_annotation(item) for item in value if item is not None}
        kinds -= {"int"} if "float" in kinds else set()
        return f"list[{kinds.pop()}]" if len(kinds) == 1 else "list"
    if value is None or (type(value) is dict and value.keys() == {"object"}):
        return "fl.GameObject | None"
    if type(value) is dict and value.keys() == {"object", "component"}:
        return "fl.Component | None"
    if type(value) is dict and value.keys() == {"asset", "path"}:
        other = "fl.DataAsset" if value["path"].endswith(".asset") else "fl.Asset"
        noun = "image" if "/" in value["asset"] else _noun(value["path"])
        return f"{_REFERENCES.get(noun, other)} | None"
    return type(value).__name__


def _noun(path: str) -> str:
    return _NOUNS.get(PurePosixPath(path).suffix.lower(), "other asset")


def _where(note: Note) -> str:
    return f"{note.path}:{note.line}" if note.line else note.path


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _as_text(line: str) -> str:
    """A name with a line break in it stays on its line."""
    if line.isprintable():
        return line
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)
