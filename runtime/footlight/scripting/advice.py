"""Messages for the mistakes of people who come from Unity, and for slips of the keyboard."""

from __future__ import annotations

import dis
import inspect
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from footlight import fields
from footlight.log import Entry, Level, Log
from footlight.places import is_engine_file
from footlight.scripting.callbacks import CALLBACKS, EDITOR_CALLBACKS, MAY_YIELD, WITHOUT_ARGUMENTS
from footlight.scripting.script_type import ScriptType

#: Unity's names that ours are not simply the snake_case of.
_RENAMED = {
    "MonoBehaviour": "Behaviour",
    "MonoBehavior": "Behaviour",
    "Behavior": "Behaviour",
    "ScriptableObject": "DataAsset",
    "Vector2": "Vec2",
    "Vector3": "Vec2",
    "IEnumerator": "Routine",
    "SerializeField": "field",
}
#: What `fl.Event` calls the methods of Unity's events, and of our UI's.
_SYNONYMS = {"addlistener": "subscribe", "removelistener": "unsubscribe", "invoke": "emit"}
_ABOUT_NONE = re.compile(r"'NoneType' object|(is|not) None\b")


def review(classes: Iterable[type], log: Log, sources: Collection[str] = ()) -> None:
    """Log the methods of script classes that look like callbacks and cannot work as such.

    One that any of the `sources`, or its own class, refers to by name is taken for a helper.
    """
    found: dict[Entry, None] = {}
    for cls in classes:
        methods = dict(_methods(cls))
        for name, (owner, function) in methods.items():
            level, fault = _fault(name, function, methods, sources)
            if fault:
                code = function.__code__
                text = f"{owner.__name__} defines {name}{fault}"
                found[Entry(level, text, log.shown(code.co_filename), code.co_firstlineno)] = None
    for entry in found:
        log.add(entry)


def review_defaults(cls: type, source: str, path: str | None, log: Log) -> None:
    """Log the fields whose default is not of their type. `source` is the text of their file."""
    for field in fields.schema(cls).saved.values():
        try:
            _ = field.constant
        except (TypeError, ValueError) as error:
            found = re.search(
                rf"class {cls.__name__}\b.*?^[ \t]+{field.name} *:", source, re.M | re.S
            )
            log.error(str(error), path, source.count("\n", 0, found.end()) + 1 if found else None)


def explain(error: BaseException) -> str:
    """A sentence that says how to mend a script's error, or nothing."""
    if isinstance(error, ImportError) and "circular import" in str(error):
        return (
            f"Scripts that need each other write `import {error.name}`, "
            f"and `{error.name}.Name` where they use a class."
        )
    if isinstance(error, NameError) and error.name:
        right = _name_in(sys.modules["footlight"], error.name)
        if right is not None:
            return f"Did you mean fl.{right}?"
        script = _failing_frame(error)[0].f_locals.get("self") if error.__traceback__ else None
        right = _name_in(script, error.name) if isinstance(type(script), ScriptType) else None
        return f"Did you mean self.{right}?" if right else ""
    if error.__traceback__ and _ABOUT_NONE.search(text := str(error)):
        empty, way_out = _empty_reference(*_failing_frame(error))
        return empty if "inspector" in text else f"{empty} {way_out}".strip()
    if not isinstance(error, AttributeError):
        return ""
    right = _name_in(error.obj, error.name) if error.name else None
    return f"Did you mean {right}?" if right and right != error.name else ""


def _methods(cls: type) -> Iterator[tuple[str, tuple[type, FunctionType]]]:
    """The user's own methods of a class, those that win last."""
    for owner in reversed(cls.__mro__):
        for name, value in () if owner.__module__.startswith("footlight.") else vars(owner).items():
            if isinstance(value, FunctionType):
                function = inspect.unwrap(value)
                code = getattr(function, "__code__", None)
                if code and not is_engine_file(code.co_filename):
                    yield name, (owner, function)


def _fault(
    name: str,
    function: FunctionType,
    methods: dict[str, tuple[type, FunctionType]],
    sources: Collection[str],
) -> tuple[Level, str]:
    if name in CALLBACKS:
        return "error", _fault_of_callback(name, function)
    known = sorted(CALLBACKS | EDITOR_CALLBACKS)
    if name[0] == "_" or name in known:
        return "info", ""
    plain = _plain(name)
    level: Level = "error"
    right = next((each for each in known if _plain(each) == plain), None)
    if right is None:
        level = "warning"
        alike = (each for each in known if _is_slip(plain, _plain(each)) and each not in methods)
        right = next(alike, None)
    if right is None:
        return "info", ""
    use = re.compile(rf"""[.'"]{re.escape(name)}\b""")
    codes = (each.__code__ for _, each in methods.values())
    if any(_mentions(code, name) for code in codes) or any(map(use.search, sources)):
        return "info", ""
    return level, f", which is never called. Rename it to {right}."


def _fault_of_callback(name: str, function: FunctionType) -> str:
    code = function.__code__
    if code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        return " with async, so it never runs. A coroutine is a plain `def` with `yield` in it."
    if code.co_flags & inspect.CO_GENERATOR and name not in MAY_YIELD:
        return " with a yield, so it never runs. Move that to a method for start_coroutine."
    needed = code.co_argcount - len(function.__defaults__ or ())
    if name in WITHOUT_ARGUMENTS and needed > 1:
        hint = " The frame's length is fl.Time.delta_time." if name.endswith("update") else ""
        return f" with the parameter {code.co_varnames[1]}, but it is given only self.{hint}"
    if not (code.co_argcount or code.co_flags & inspect.CO_VARARGS):
        return " without self. Add it as the first parameter."
    return ""


def _plain(name: str) -> str:
    """What a name has in common with its spelling in Unity."""
    return name.replace("_", "").lower().removesuffix("2d")


def _is_slip(typed: str, right: str) -> bool:
    """Whether it is a letter or a swap away, has a past ending, or lacks or adds an "on"."""
    if typed in (f"on{right}", f"{right}ed", right.removeprefix("on")):
        # A method called `destroy`, `enable` or `reload` is a script's own.
        return typed not in ("destroy", "enable", "disable", "reload", "validate")
    if abs(len(typed) - len(right)) > 1 or typed[0] != right[0]:
        return False
    matched = sum(block.size for block in SequenceMatcher(None, typed, right).get_matching_blocks())
    return max(len(typed), len(right)) - matched <= 1


def _mentions(code: CodeType, name: str) -> bool:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return name in code.co_names + code.co_consts or any(_mentions(each, name) for each in inner)


def _name_in(holder: object, wanted: str) -> str | None:
    """The attribute that is meant by a name in Unity's spelling."""
    if isinstance(holder, ModuleType) and holder.__name__ == "footlight":
        names = holder.__all__
        if _RENAMED.get(wanted) in names:
            return _RENAMED[wanted]
    else:
        kind = holder if isinstance(holder, type) else type(holder)
        if not any(each.__module__.startswith("footlight.") for each in kind.__mro__):
            return None
        names = dir(holder)
        if (synonym := _SYNONYMS.get(_plain(wanted))) in names:
            return synonym
    alike = [name for name in names if name[0] != "_" and _plain(name) == _plain(wanted)]
    # A script's own undefined `time` or `color` does not mean fl.Time or fl.Color.
    return next((name for name in alike if name == wanted or not wanted.islower()), None)


def _failing_frame(error: BaseException) -> tuple[FrameType, int]:
    """The innermost frame of the user's code, and the offset of its instruction that failed."""
    entry = chosen = error.__traceback__
    while entry is not None:
        if not is_engine_file(entry.tb_frame.f_code.co_filename):
            chosen = entry
        entry = entry.tb_next
    assert chosen is not None
    return chosen.tb_frame, chosen.tb_lasti


def _empty_reference(frame: FrameType, offset: int) -> tuple[str, str]:
    """Which empty field the failing line reads, if it reads one, and what to do about it."""
    script = frame.f_locals.get("self")
    if not isinstance(type(script), ScriptType) or not hasattr(script, "game_object") or not script:
        return "", ""
    empty = {
        field.name: field.kind.cls.__name__
        for field in fields.schema(type(script))
        if isinstance(field.kind, fields.ReferenceKind) and getattr(script, field.name, 0) is None
    }
    before = (
        [each for each in _instructions(frame.f_code) if each.offset <= offset] if empty else []
    )
    if len(before) > 1 and before[-1].opname.startswith("CALL"):  # The engine was handed the None.
        line = before[-1].positions.lineno
        read = [each for each in before if each.positions.lineno == line]
    else:
        read = [each for each in before[:-1] if each.opname != "COPY"][-1:]
    for instruction in reversed(read):
        if instruction.opname == "LOAD_ATTR" and instruction.argval in empty:
            name = instruction.argval
            return (
                f"{type(script).__name__}.{name} of {script.game_object.name} is empty.",
                f"Drag a {empty[name]} onto it in the inspector.",
            )
    return "", ""


@lru_cache(maxsize=32)
def _instructions(code: CodeType) -> list[Any]:
    """Kept, because a script that fails does so on every frame."""
    skipped = ("EXTENDED_ARG", "PRECALL")
    return [each for each in dis.get_instructions(code) if each.opname not in skipped]
