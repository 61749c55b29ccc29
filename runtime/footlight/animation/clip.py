"""A run of sprites with their durations."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from footlight.assets import Sheet, Sprite
from footlight.fields import field
from footlight.scenes import DataAsset

SHORTEST_FRAME = 0.001


@dataclass
class AnimationFrame:
    """`event` names a method that is called on the object's scripts when the frame begins."""

    sprite: Sprite | None = None
    seconds: Annotated[float, field(min=SHORTEST_FRAME)] = 0.1
    event: Annotated[str, field(tooltip="A method to call on the object's scripts")] = ""


class AnimationClip(DataAsset, type_name="fl.AnimationClip"):
    """An .asset file of type "fl.AnimationClip". An Animator knows it by the file's name."""

    loop: bool = True
    frames: list[AnimationFrame] = field(default_factory=list)

    @classmethod
    def from_tag(cls, sheet: Sheet, tag: str) -> AnimationClip:
        """The clip of one of Aseprite's tags."""
        frames = [AnimationFrame(sprite, seconds) for sprite, seconds in sheet.tagged(tag)]
        repeat = sheet.tags[tag].repeat
        return cls(frames=frames * min(max(repeat, 1), 100), loop=not repeat)

    @property
    def length(self) -> float:
        """Once through, in seconds."""
        return sum(max(frame.seconds, SHORTEST_FRAME) for frame in self.frames)
