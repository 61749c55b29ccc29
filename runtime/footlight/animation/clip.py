"""A run of sprites with their durations."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from footlight.assets import Sheet, Sprite
from footlight.fields import field
from footlight.scenes import DataAsset

SHORTEST_FRAME = 0.001
_SLOWEST = 0.01


@dataclass
class AnimationFrame:
    """`event` names a method that is called on the object's scripts when the frame begins."""

    sprite: Sprite | None = None
    seconds: Annotated[float, field(min=SHORTEST_FRAME)] = 0.1
    event: Annotated[str, field(tooltip="A method to call on the object's scripts")] = ""


class AnimationClip(DataAsset, type_name="fl.AnimationClip"):
    """An .asset file of type "fl.AnimationClip". An Animator knows it by the file's name."""

    loop: bool = True
    speed: float = field(1.0, min=_SLOWEST, tooltip="2 plays every frame in half its time")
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
        return sum(map(self.seconds_of, self.frames))

    def seconds_of(self, frame: AnimationFrame) -> float:
        """How long one of its frames shows, at its speed."""
        return max(SHORTEST_FRAME, frame.seconds / max(_SLOWEST, self.speed))
