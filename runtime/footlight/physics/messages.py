"""Enter, stay and exit: working them out after a step, and calling the scripts."""

from __future__ import annotations

import inspect
from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from footlight.physics import layout as at
from footlight.physics.results import Collision
from footlight.scripting.callbacks import CONTACT_CALLBACKS
from footlight.scripting.dispatcher import AWAKE, Dispatcher
from footlight.world import GameObject

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from footlight.physics.collider import Collider
    from footlight.physics.native.space import Space
    from footlight.physics.simulation import Simulation

ENTER, STAY, EXIT = range(3)
_NAMES = CONTACT_CALLBACKS[:3], CONTACT_CALLBACKS[3:]
_HEARS = {
    **dict.fromkeys(_NAMES[0], at.HEARS_COLLISIONS),
    **dict.fromkeys(_NAMES[1], at.HEARS_TRIGGERS),
    _NAMES[0][STAY]: at.HEARS_COLLISIONS | at.HEARS_COLLISION_STAY,
    _NAMES[1][STAY]: at.HEARS_TRIGGERS | at.HEARS_TRIGGER_STAY,
}
_SLOT = (1 << at.SLOT_BITS) - 1


def pair_key(one: int, other: int) -> int:
    return min(one, other) << at.SLOT_BITS | max(one, other)


def hearing(owner: GameObject) -> int:
    """The kinds of message that an object's scripts define."""
    heard = 0
    for script in owner._components:
        if group := getattr(script, "_fl_group", None):
            for name in group.callbacks:
                heard |= _HEARS.get(name, 0)
    return heard


def send(owner: GameObject, name: str, argument: object) -> None:
    """Call a method on each of an object's scripts, disabled ones too, while it is active."""
    for script in tuple(owner._components):
        group = getattr(script, "_fl_group", None)
        if group and name in group.callbacks and script and owner.active_in_hierarchy:
            state: int = script._fl_state  # type: ignore[attr-defined]
            coroutine = not owner._live and inspect.isgeneratorfunction(group.callbacks[name][0])
            if state & AWAKE and not coroutine:
                group.call(script, name, argument)


class Touch:
    """Two colliders that touch, the lower slot first."""

    __slots__ = ("announced", "ended", "key", "sides")

    def __init__(self, key: int, one: Collider, other: Collider) -> None:
        self.key, self.announced, self.ended = key, False, False
        #: For each side: its collider, the other, and the objects that are told.
        self.sides: Any = (one, other, ()), (other, one, ())
        self.find_audiences()

    def find_audiences(self) -> None:
        trigger = self.key >= at.TOP_BIT
        self.sides = [(own, other, own._audience(trigger)) for own, other, _ in self.sides]


class Messages:
    """Only pairs that some script listens to get here, and only while one of them is awake."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._awake: dict[int, Touch] = {}
        self._dormant = 0
        self._due: deque[tuple[Touch, int, list[Any]]] = deque()
        self._delivering = False
        if simulation.world.playing:
            simulation.world.service(Dispatcher).on_listener = self._follow_script

    def _follow_script(self, owner: GameObject) -> None:
        if self._simulation.started:
            for part in owner._components:
                body = getattr(part, "_body", None)
                for collider in body.colliders if body else ():
                    collider._write_hearing()

    def rouse(self, woken: NDArray[np.int32]) -> None:
        """Watch again the pairs of bodies that have woken."""
        if self._dormant:
            for slot in woken.tolist():
                for collider in self._simulation.space.bodies.users[slot].colliders:
                    self._dormant -= len(collider._touches.keys() - self._awake.keys())
                    self._awake |= collider._touches

    def collect(self, space: Space) -> None:
        """Compare the step's pairs with the last one's."""
        count, awake = int(space.cells[at.TOUCH_COUNT]), self._awake
        if not (count or awake):
            return
        table = space.touches[:count]
        keys = table[:, at.KEY].astype(int).tolist()
        for key in sorted(awake.keys() - keys):
            touch = awake[key]
            bodies: list[Any] = [side[0]._body for side in touch.sides]
            if all(b[at.RESTING] for b in bodies) and any(b.kind != at.STATIC for b in bodies):
                del awake[key]
                self._dormant += 1
            else:
                self._end(touch, True)
        stays = table[:, at.STAYS].tolist()
        places = [place for place, key in enumerate(keys) if stays[place] or key not in awake]
        rows: dict[int, list[Any]] = {}
        for place, row in zip(places, table[places].tolist(), strict=True):
            rows.setdefault(keys[place], []).append(row)
        users = space.colliders.users
        for key in sorted(rows):
            one, other = users[key >> at.SLOT_BITS & _SLOT], users[key & _SLOT]
            known = one._touches.get(key)
            self._dormant -= known is not None and key not in awake
            touch = one._touches[key] = other._touches[key] = known or Touch(key, one, other)
            awake[key] = touch
            self._due.append((touch, STAY if known else ENTER, rows[key]))

    def part_from_all(self, touches: Iterable[Touch]) -> None:
        """End the pairs of a collider that is leaving."""
        for touch in list(touches):
            touch.ended = True
            self._end(touch, self._simulation.settings.callbacks_on_disable)

    def _end(self, touch: Touch, tell: bool) -> None:
        self._dormant -= self._awake.pop(touch.key, None) is None
        for collider, _, _ in touch.sides:
            del collider._touches[touch.key]
        if tell:
            self._due.append((touch, EXIT, []))

    def deliver(self) -> None:
        """Call the scripts. Both sides hear of a pair before they hear what came of it."""
        if self._delivering:
            return
        self._delivering = True
        try:
            while self._due:
                touch, moment, rows = self._due.popleft()
                if touch.announced if moment == EXIT else not touch.ended:
                    touch.announced = True
                    self._tell(touch, moment, rows)
        finally:
            self._delivering = False

    def _tell(self, touch: Touch, moment: int, rows: list[Any]) -> None:
        trigger = touch.key >= at.TOP_BIT
        name, sign = _NAMES[trigger][moment], -1.0
        for own, other, audience in touch.sides:
            argument = other if trigger else Collision(other, own, rows, sign)
            for owner in audience:
                if owner and (moment != EXIT or owner._live) and (other or moment == EXIT):
                    send(owner, name, argument)
            sign = 1.0
