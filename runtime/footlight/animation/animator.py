"""The component that plays clips on a SpriteRenderer."""

from __future__ import annotations

from types import GeneratorType
from typing import Any

from footlight.animation.clip import AnimationClip
from footlight.assets import Sheet, revision
from footlight.errors import FootlightError, suggestion
from footlight.fields import field
from footlight.profiling import marker
from footlight.render import SpriteRenderer
from footlight.scripting import Behaviour
from footlight.scripting.waits import WaitWhile
from footlight.world import Phase, World
from footlight.world.time import TIME_SLACK

_MARKER = marker("Animators", "Animation")
_MOST_FRAMES_AT_ONCE = 1000


class Animator(Behaviour, type_name="fl.Animator", requires=SpriteRenderer):
    """Plays clips by name: its own, then the tags of its sheet."""

    allow_multiple = False

    clips: list[AnimationClip] = field(default_factory=list, tooltip="Known by their files' names")
    sheet: Sheet | None = field(None, tooltip="An Aseprite sheet, whose tags are clips too")
    first: str = field("", tooltip="What plays at the start. If empty, the first of the clips")
    speed: float = field(1.0, min=0)
    unscaled: bool = field(False, tooltip="Go on while the game's time is stopped")

    def __init__(self) -> None:
        #: The name of the clip that was played last.
        self.current = ""
        #: The place in that clip.
        self.frame = 0
        self._named: dict[str, AnimationClip] = {}
        self._clip: AnimationClip | None = None
        self._left = 0.0
        self._revision = 0
        self._takes = 0
        self._starved = False

    @property
    def is_playing(self) -> bool:
        """False once a clip that does not loop has ended, and after `stop`."""
        return self._clip is not None

    def on_enable(self) -> None:
        self._fl_service(_Animators).enabled[id(self)] = self
        names = self._names()
        if self._clip is None and (self.first or names):
            self.play(self.first or names[0], restart=True)

    def on_disable(self) -> None:
        del self._fl_service(_Animators).enabled[id(self)]
        if not self.game_object._live:
            self.stop()

    def add(self, name: str, clip: AnimationClip) -> None:
        """Give it a clip that was made in code."""
        if not isinstance(clip, AnimationClip):
            raise TypeError(f"Expected an fl.AnimationClip, not {clip!r:.80}.")
        self._named[name] = clip

    def play(self, name: str, restart: bool = False) -> WaitWhile:
        """Play a clip. The one played last is left alone, so this can be called every frame.

        A coroutine can yield the result, to wait until the clip ends or another takes its place.
        """
        if restart or name != self.current:
            self._clip, self.current = self._find(name), name
            self._revision, self._left, self._takes = revision(), 0.0, self._takes + 1
            self._show(0)
        take = self._takes
        return WaitWhile(lambda: self._takes == take and self._clip is not None)

    def stop(self) -> None:
        """Stay on the present sprite."""
        self._clip, self.current, self._starved = None, "", False

    def _names(self) -> list[str]:
        own = [clip.name for clip in self.clips if clip is not None]
        return [*own, *self._named, *(self.sheet.tags if self.sheet else ())]

    def _find(self, name: str) -> AnimationClip:
        for clip in self.clips:
            if clip is not None and clip.name == name:
                return clip
        if name in self._named:
            return self._named[name]
        if self.sheet is not None and name in self.sheet.tags:
            return AnimationClip.from_tag(self.sheet, name)
        names = self._names()
        hint = suggestion(name, names) or f" It has: {', '.join(names) or 'none'}."
        raise FootlightError(f"The Animator of {self.name} has no clip {name!r}.{hint}")

    def _catch_up(self) -> None:
        """Go on to the frame that is due, through every one before it, for their events."""
        if self._revision != revision():
            self._clip, self._revision = self._find(self.current), revision()
        for _ in range(_MOST_FRAMES_AT_ONCE):
            if self._clip is None or self._left > TIME_SLACK or not self:
                return
            last = self.frame + 1 >= len(self._clip.frames)
            if last and self._clip.frames and not self._clip.loop:
                self._clip = None
            else:
                self._show(0 if last else self.frame + 1)
        self._left = 0.0

    def _show(self, index: int) -> None:
        self._starved = self._clip is not None and not self._clip.frames
        if self._clip is None or self._starved:
            self._clip = None
            return
        frame, self.frame = self._clip.frames[index], index
        self._left += self._clip.seconds_of(frame)
        if renderer := self.get_component(SpriteRenderer):
            renderer.sprite = frame.sprite
        if frame.event:
            self._send(frame.event)

    def _send(self, event: str) -> None:
        log = self.game_object._world.log
        scripts: list[Any] = [s for s in self.get_components(Behaviour) if s is not self]
        # A file names the method, so only scripts' own public ones can be reached.
        reachable = not event.startswith("_") and not hasattr(Behaviour, event)
        hearers = [s for s in scripts if reachable and callable(getattr(type(s), event, None))]
        if not hearers:
            log.warning(f"No script of {self.name} has a method {event}, for clip {self.current}.")
        for script in hearers:
            try:
                if type(routine := getattr(script, event)()) is GeneratorType:
                    script.start_coroutine(routine)
            except Exception as error:
                log.exception(error, f"{type(script).__name__}.{event}")


class _Animators:
    def __init__(self, world: World) -> None:
        self._world = world
        self.enabled: dict[int, Animator] = {}
        world.add_work(Phase.ANIMATION, self._advance)

    def _advance(self) -> None:
        world, animators = self._world, list(self.enabled.values())
        scaled, unscaled = world.clock.now.delta_time, world.clock.now.unscaled_delta_time
        world.profiler.begin(_MARKER)
        for animator in animators:
            try:
                if animator._clip is not None:
                    passed = (unscaled if animator.unscaled else scaled) * animator.speed
                    if passed > 0:  # Not so for NaN, which would stop the clip for good.
                        animator._left -= passed
                    if animator._left <= TIME_SLACK:
                        animator._catch_up()
                elif animator._starved and animator._revision != revision():
                    animator.play(animator.current, restart=True)  # Its file may have frames now.
            except Exception as error:
                animator.stop()
                world.log.exception(error, "Animator")
        world.profiler.end(len(animators))
