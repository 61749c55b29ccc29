"""A run's input and frame times, from which the run can be repeated exactly."""

from __future__ import annotations

import secrets
from os import PathLike
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from footlight.assets.schema import checked
from footlight.files import parse_json, read_text, refuse_newer_format, write_atomic

FORMAT = 1

Side = Annotated[int, msgspec.Meta(ge=1, le=16384)]
#: The methods of `game.input` that a recording can call.
Method = Literal[
    "press",
    "release",
    "release_all",
    "repeat",
    "type_text",
    "move_mouse",
    "scroll",
    "move_analog",
    "connect_gamepads",
]


class RecordedFrame(msgspec.Struct, array_like=True):
    seconds: Annotated[float, msgspec.Meta(ge=0, le=86_400)]
    screen: tuple[Side, Side]
    events: list[tuple[Method, list[str | float]]]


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
        data = parse_json(read_text(Path(path)), str(path))
        refuse_newer_format(data.get("format") if type(data) is dict else None, FORMAT, str(path))
        return checked(data, Recording, str(path))

    def save(self, path: str | PathLike[str]) -> None:
        write_atomic(Path(path), msgspec.json.encode(self))
