"""A run's input and frame times, from which the run can be repeated exactly."""

from __future__ import annotations

import secrets
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

import msgspec

from footlight.assets.schema import Finite, checked
from footlight.assets.settings import PictureSide
from footlight.errors import FootlightError
from footlight.files import parse_json, read_text, refuse_newer_format, write_atomic
from footlight.input.keys import ANALOGS, key_name
from footlight.profiling.collector import no_collections

FORMAT = 1

_Stick = Annotated[float, msgspec.Meta(ge=-1, le=1)]
#: The methods of `game.input` that a recording can call, and their arguments.
_ARGUMENTS: dict[str, Any] = {
    "press": tuple[str],
    "release": tuple[str],
    "repeat": tuple[str],
    "release_all": tuple[()],
    "type_text": tuple[str],
    "move_mouse": tuple[Finite, Finite],
    "scroll": tuple[Finite, Finite],
    "move_analog": tuple[str, _Stick],
    "connect_gamepads": list[str],
}


class RecordedFrame(msgspec.Struct, array_like=True):
    seconds: Annotated[float, msgspec.Meta(ge=0, le=86_400)]
    screen: tuple[PictureSide, PictureSide]
    events: list[tuple[str, list[str | float]]]


class Recording(msgspec.Struct):
    """Give an empty one to `fl.Game` as `record`, and a full one as `replay`."""

    format: int = FORMAT
    #: For Python's `random` module and `fl.Random`.
    seed: Annotated[int, msgspec.Meta(ge=0, lt=1 << 32)] = msgspec.field(
        default_factory=lambda: secrets.randbits(32)
    )
    #: The scene that the run began in, if not the start scene.
    scene: str | None = None
    frames: list[RecordedFrame] = []

    @staticmethod
    def load(path: str | PathLike[str]) -> Recording:
        """Read what `save` wrote. A damaged file raises FootlightError."""
        with no_collections():
            data = parse_json(read_text(Path(path)), str(path))
            found = data.get("format") if type(data) is dict else None
            refuse_newer_format(found, FORMAT, str(path))
            recording = checked(data, Recording, str(path))
        for number, frame in enumerate(recording.frames, 1):
            for method, arguments in frame.events:
                try:
                    _check_event(method, arguments)
                except (ValueError, msgspec.ValidationError) as error:
                    cause = str(error).replace("`", "").rstrip(".")
                    reason = f"Frame {number} is damaged at {method!r:.40}: {cause}."
                    raise FootlightError(reason, path) from None
        return recording

    def save(self, path: str | PathLike[str]) -> None:
        """Write it to a file, whole or not at all."""
        write_atomic(Path(path), msgspec.json.encode(self))


def _check_event(method: str, arguments: list[Any]) -> None:
    if method not in _ARGUMENTS:
        raise ValueError("There is no such event")
    msgspec.convert(arguments, _ARGUMENTS[method])
    if method in ("press", "release", "repeat"):
        key_name(arguments[0])
    elif method == "move_analog" and arguments[0] not in ANALOGS:
        raise ValueError(f"A gamepad has no {arguments[0]!r:.40}")
