"""Runs one world's coroutines and timers."""

from __future__ import annotations

import heapq
import inspect
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from itertools import count, groupby
from operator import attrgetter
from types import GeneratorType
from typing import Any

from footlight.errors import FootlightError
from footlight.places import calling_line
from footlight.scripting import waits
from footlight.scripting.belongings import Belongings, name_of
from footlight.scripting.coroutine import Coroutine
from footlight.scripting.dispatcher import ROUTINES
from footlight.scripting.timers import Timer
from footlight.world import Phase, World
from footlight.world.time import TIME_SLACK

DEEPEST_NESTING = 10_000

Sleeper = Coroutine | Timer
_BY_NAME = attrgetter("name")


class Scheduler:
    """Each coroutine is in the one queue of what it waits for, so a frame touches only the due.

    Whatever is stopped stays in its queue, marked as done, until its turn or the next sweep.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self.coroutine_count = 0
        self._now = world.clock.now
        self._belongings = world.service(Belongings)
        self._this_frame: list[Coroutine] = []
        self._next_frame: list[Coroutine] = []
        self._after_step: list[Coroutine] = []
        self._after_drawing: list[Coroutine] = []
        #: Heaps of (due time, serial, sleeper), by whether the time is unscaled.
        self._heaps: tuple[list[Any], list[Any]] = ([], [])
        #: (due time, unscaled, sleeper) for the heaps. They join when the next frame begins.
        self._joining: list[tuple[float, bool, Sleeper]] = []
        self._joined_in_frame = 0
        self._frame_length = 0.0
        self._serial = count()
        self._stale = 0
        self._by_generator: dict[int, list[Coroutine]] = {}
        self._released: deque[tuple[Coroutine, Coroutine]] = deque()
        self._reported: Exception | None = None
        world.add_work(Phase.INPUT, self._begin_frame)
        world.add_work(Phase.AFTER_FIXED_UPDATE, lambda: self._resume_waiting(self._after_step))
        world.add_work(Phase.COROUTINES, self._run_due)
        world.add_work(Phase.END_OF_FRAME, self._end_frame)
        world.profiler.samplers.append(self._sample)

    def time(self, unscaled: bool) -> float:
        return self._now.unscaled_time if unscaled else self._now.time

    def coroutines(self) -> list[Coroutine]:
        """Every running coroutine, owner by owner."""
        return self._belongings.every(Coroutine)

    def running(self, owner: Any, generator: Any) -> list[Coroutine]:
        """A script's coroutines that are in a generator. One search serves a run of such asks."""
        known = self._by_generator.pop(id(generator), ())
        if found := [each for each in known if each.owner is owner and generator in each._stack]:
            return found
        if generator.gi_frame is None:
            return []
        self._by_generator = {}
        for each in self._belongings.of(owner, Coroutine):
            for inner in each._stack:
                self._by_generator.setdefault(id(inner), []).append(each)
        return self._by_generator.pop(id(generator), [])

    def timers(self) -> list[Timer]:
        """Every pending timer, owner by owner."""
        return self._belongings.every(Timer)

    # Starting and stopping

    def start(self, owner: Any, generator: Any) -> Coroutine | None:
        """Run a generator for a script up to its first yield."""
        if type(generator) is not GeneratorType:
            _refuse_routine(generator)
        if not owner._fl_can_run():
            holder = owner.game_object
            state = "being destroyed" if holder.active_in_hierarchy else "inactive"
            text = f"{generator.__qualname__} cannot be started: {holder.name} is {state}."
            self.world.log.error(text, *calling_line())
            return None
        coroutine = Coroutine(self, owner, generator)
        self._belongings.add(coroutine)
        owner._fl_state |= ROUTINES
        self.coroutine_count += 1
        self.resume(coroutine)
        return coroutine

    def stop(self, coroutine: Coroutine) -> None:
        """End a coroutine and run its `finally` blocks; at its next yield if it is running."""
        generator = coroutine._generator
        if generator is not None:
            # A parent may be about to be stopped too, so it is not resumed from in here.
            self._this_frame += self._retire(coroutine)
            self._stale += 1
            if not generator.gi_running:
                self._unwind(coroutine)

    def restart(self, coroutines: Iterable[Coroutine]) -> list[Coroutine]:
        """Between frames, run coroutines again from the top with their original arguments.

        Their handles stay valid. Returns those left as they were, since their function is nested
        in another, is gone, or no longer takes those arguments.
        """
        fresh = {each: each._again() for each in coroutines if not each.done}
        chosen = [each for each, generator in fresh.items() if generator is not None]
        self._sweep(set(chosen))
        for coroutine in chosen:
            _stop_awaiting(coroutine)
        for coroutine in chosen:
            self._unwind(coroutine)
            if not coroutine.done:
                coroutine._load(fresh[coroutine])
                self.resume(coroutine)
        return [each for each, generator in fresh.items() if generator is None]

    def add_timer(self, timer: Timer) -> None:
        self._belongings.add(timer)
        self._joining.append((timer._due(), timer.unscaled, timer))

    def forget(self, timer: Timer) -> None:
        self._belongings.remove(timer)
        self._stale += 1

    def close(self) -> None:
        self._belongings.close()
        self._sweep()
        self._reported = None

    # The frame

    def _begin_frame(self) -> None:
        if self._next_frame:
            self._this_frame += self._next_frame
            self._next_frame.clear()
        if self._joining:
            self._join_heaps()
        if self._stale > 64 and self._stale * 2 > self.coroutine_count + sum(map(len, self._heaps)):
            self._sweep()

    def _join_heaps(self) -> None:
        # A wait is not used up by the overrun of the frame in which it began.
        now = self._now
        usual = min(self._frame_length, now.maximum_delta_time) * now.time_scale
        overrun = max(0.0, now.delta_time - usual)
        for index, (due, unscaled, sleeper) in enumerate(self._joining):
            if index < self._joined_in_frame and not unscaled and type(sleeper) is Coroutine:
                due += overrun
            heapq.heappush(self._heaps[unscaled], (due, next(self._serial), sleeper))
        self._joining.clear()
        self._joined_in_frame = 0

    def _run_due(self) -> None:
        scaled, unscaled = self._heaps
        if scaled and scaled[0][0] <= (now := self._now.time + TIME_SLACK):
            self._marked(_wake_all, self._pop_due(scaled, now))
        if unscaled and unscaled[0][0] <= (now := self._now.unscaled_time + TIME_SLACK):
            self._marked(_wake_all, self._pop_due(unscaled, now))
        if self._this_frame:
            due, self._this_frame = self._this_frame, []
            self._marked(self._resume_all, due)

    def _end_frame(self) -> None:
        self._resume_waiting(self._after_drawing)
        self._by_generator.clear()
        self._joined_in_frame = len(self._joining)
        self._frame_length = self._now.unscaled_delta_time

    def _pop_due(self, heap: list[Any], now: float) -> list[Sleeper]:
        due = []
        while heap and heap[0][0] <= now:
            _, serial, sleeper = heapq.heappop(heap)
            if not sleeper.done:
                due.append(sleeper)
                if type(sleeper) is Timer and (again := sleeper._repeat(now)) is not None:
                    heapq.heappush(heap, (again, serial, sleeper))
        return due

    def _resume_waiting(self, queue: list[Coroutine]) -> None:
        if queue:
            due = queue.copy()
            queue.clear()
            self._marked(_wake_all, due)

    def _marked(self, run: Callable[[list[Any]], None], due: list[Any]) -> None:
        """Run a batch. While recording, each run of like-named ones shares one span."""
        profiler = self.world.profiler
        if profiler.recorder is None:
            run(due)
            return
        markers: dict[str, int] = {}
        for name, alike in groupby((each for each in due if not each.done), _BY_NAME):
            batch = list(alike)
            if name not in markers:
                markers[name] = batch[0]._marker()
            profiler.begin(markers[name])
            run(batch)
            profiler.end(len(batch))

    def _sweep(self, also: set[Coroutine] | None = None) -> None:
        """Drop from the queues all that is done."""

        def kept(sleeper: Sleeper) -> bool:
            return not (sleeper.done or (also and sleeper in also))

        for queue in (self._this_frame, self._next_frame, self._after_step, self._after_drawing):
            queue[:] = filter(kept, queue)
        for heap in self._heaps:
            heap[:] = [entry for entry in heap if kept(entry[2])]
            heapq.heapify(heap)
        in_frame = self._joining[: self._joined_in_frame]
        self._joined_in_frame = sum(kept(entry[2]) for entry in in_frame)
        self._joining[:] = [entry for entry in self._joining if kept(entry[2])]
        self._stale, self._by_generator = 0, {}

    def _sample(self) -> None:
        self.world.profiler.count("Coroutines", self.coroutine_count)

    # Running generators

    def _resume_all(self, due: list[Coroutine]) -> None:
        """`resume` for each, with the commonest case, another bare yield, kept short."""
        again = self._next_frame.append
        outcome: tuple[Any, Exception | None]
        for coroutine in due:
            generator = coroutine._generator
            if generator is None:
                continue
            try:
                wanted = next(generator)
            except StopIteration as end:
                outcome = end.value, None
            except Exception as error:
                outcome = None, error
            else:
                if wanted is None and coroutine._generator is not None:
                    again(coroutine)
                elif (reply := self._wait(coroutine, wanted)) is not None:
                    self.resume(coroutine, *reply)
                continue
            if self._leave_generator(coroutine, *outcome):
                self.resume(coroutine, *outcome)

    def resume(self, coroutine: Coroutine, value: Any = None, error: Any = None) -> None:
        """Give a coroutine the outcome of its wait, and run it until it waits again or ends."""
        coroutine._awaited = None
        while True:
            generator = coroutine._generator
            try:
                wanted = generator.send(value) if error is None else generator.throw(error)
            except StopIteration as end:
                value, error = end.value, None
            except Exception as raised:
                value, error = None, raised
            else:
                reply = self._wait(coroutine, wanted)
                if reply is None:
                    return
                value, error = reply
                continue
            if not self._leave_generator(coroutine, value, error):
                return

    def _wait(self, coroutine: Coroutine, wanted: Any) -> tuple[Any, Exception | None] | None:
        """Queue a coroutine for what it yielded, or give the value and error to go on with now."""
        if coroutine._generator is None:
            self._unwind(coroutine)
        elif wanted is None:
            self._next_frame.append(coroutine)
        elif isinstance(wanted, waits.WaitForSeconds):
            coroutine._awaited, unscaled = wanted, wanted.unscaled
            self._joining.append((self.time(unscaled) + wanted.seconds, unscaled, coroutine))
        elif type(wanted) is GeneratorType:
            return _nest(coroutine, wanted)
        elif isinstance(wanted, waits.CustomYieldInstruction):
            return _nest(coroutine, wanted._fl_poll())
        elif isinstance(wanted, waits.WaitForFixedUpdate):
            coroutine._awaited = wanted
            self._after_step.append(coroutine)
        elif isinstance(wanted, waits.WaitForEndOfFrame):
            coroutine._awaited = wanted
            self._after_drawing.append(coroutine)
        elif type(wanted) is Coroutine:
            return _await(coroutine, wanted)
        elif isinstance(wanted, Future):
            return _nest(coroutine, waits.poll_future(wanted))
        elif isinstance(wanted, type) and issubclass(wanted, waits.YieldInstruction):
            return None, TypeError(f"Yield {wanted.__name__}(...), with its brackets.")
        elif inspect.isgeneratorfunction(wanted):
            return None, TypeError(f"Yield {name_of(wanted)}(...), with its brackets.")
        else:
            self._next_frame.append(coroutine)
        return None

    def _leave_generator(self, coroutine: Coroutine, value: Any, error: Exception | None) -> bool:
        """The innermost generator has ended. True if the one around it is to go on."""
        stack = coroutine._stack
        stack.pop()
        waiters: list[Coroutine] = []
        if coroutine._generator is None:
            self._unwind(coroutine)
        elif stack:
            coroutine._generator = stack[-1]
            return True
        else:
            coroutine.result, coroutine.error = value, error
            waiters = self._retire(coroutine)
        if waiters:
            self._release(waiters, coroutine)
        elif error is not None and error is not self._reported:
            self._reported = error
            self.world.log.exception(error, coroutine.name)
        return False

    def _release(self, waiters: list[Coroutine], child: Coroutine) -> None:
        """Resume those that waited for `child`. A queue keeps a long chain from recursing."""
        released, first = self._released, not self._released
        released.extend((waiter, child) for waiter in waiters)
        while first and released:
            waiter, ended = released[0]
            try:
                if not waiter.done:
                    self.resume(waiter, ended.result, ended.error)
            finally:
                released.popleft()

    def _retire(self, coroutine: Coroutine) -> list[Coroutine]:
        """Mark a coroutine as done. Returns those that waited for it."""
        _stop_awaiting(coroutine)
        waiters, coroutine._waiters = coroutine._waiters or [], None
        for waiter in waiters:
            waiter._awaited = None
        coroutine._generator = coroutine._arguments = None
        self.coroutine_count -= 1
        self._belongings.remove(coroutine)
        return waiters

    def _unwind(self, coroutine: Coroutine) -> None:
        while coroutine._stack:
            generator = coroutine._stack.pop()
            try:
                generator.close()
            except Exception as error:
                if frame := generator.gi_frame:
                    text = f"{coroutine.name} cannot yield while it is being stopped."
                    self.world.log.error(text, frame.f_code.co_filename, frame.f_lineno)
                else:
                    self.world.log.exception(error, f"stopping {coroutine.name}")


def _wake_all(due: list[Sleeper]) -> None:
    for sleeper in due:
        sleeper._wake()


def _nest(coroutine: Coroutine, generator: Any) -> tuple[None, Exception | None]:
    if len(coroutine._stack) >= DEEPEST_NESTING:
        reason = f"Coroutines nest over {DEEPEST_NESTING:,} deep. To repeat, use a loop."
        return None, FootlightError(reason)
    coroutine._stack.append(generator)
    coroutine._generator = generator
    return None, None


def _await(coroutine: Coroutine, child: Coroutine) -> tuple[Any, Exception | None] | None:
    if child.done:
        return child.result, child.error
    link = child if coroutine._waiters or child is coroutine else None
    while type(link) is Coroutine:
        if link is coroutine:
            return None, FootlightError(f"{coroutine.name} would wait for its own end for ever.")
        link = link._awaited
    coroutine._awaited = child
    if child._waiters is None:
        child._waiters = []
    child._waiters.append(coroutine)
    return None


def _stop_awaiting(coroutine: Coroutine) -> None:
    child, coroutine._awaited = coroutine._awaited, None
    if type(child) is Coroutine and child._waiters:
        child._waiters.remove(coroutine)


def _refuse_routine(given: Any) -> None:
    if inspect.iscoroutine(given):
        given.close()
        hint = "Write `def` and `yield` in place of `async def` and `await`."
    elif callable(given):
        hint = f"Call it: start_coroutine(self.{name_of(given).rpartition('.')[2]}())."
    else:
        hint = "A coroutine is a method that has `yield` in it."
    raise TypeError(f"start_coroutine needs a generator, not {given!r:.80}. {hint}")
