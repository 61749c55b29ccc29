"""Deep mode: one marker broken down by function and by line, for time and for bytes."""

import sys
import threading
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from types import CodeType, FrameType
from typing import Any

import numpy as np

from footlight.places import is_game_file
from footlight.profiling import markers, native
from footlight.profiling.allocations import new_counters
from footlight.profiling.analysis import spike_threshold
from footlight.profiling.profiler import Profiler
from footlight.profiling.recorder import recorder

Reading = tuple[float, int, int]  # Seconds, bytes and allocations so far.
_FEWEST_TO_COMPARE, _MOST_TO_COMPARE = 5, 300


@dataclass
class Cost:
    """What a function or a line cost over the whole run. Totals include what it called."""

    function: str
    path: str
    line: int
    hits: int = 0
    time_ms: float = 0.0
    self_ms: float = 0.0
    allocated_bytes: int = 0
    self_bytes: int = 0
    allocations: int = 0
    lines: dict[int, "Cost"] = field(default_factory=dict)
    """A function's lines, by number."""
    running: int = field(default=0, repr=False)

    def start(self) -> None:
        self.hits += 1
        self.running += 1

    def stop(self, began: Reading, now: Reading) -> None:
        self.running -= 1
        if not self.running:  # A recursive call is already in its caller's total.
            self.time_ms += (now[0] - began[0]) * 1e3
            self.allocated_bytes += now[1] - began[1]
            self.allocations += now[2] - began[2]


@dataclass(slots=True)
class _Call:
    function: Cost
    began: Reading
    line: Cost | None = None
    line_began: Reading = (0.0, 0, 0)


class DeepProfile:
    """Traces the game's own functions while they run inside one marker, until `close`.

    The engine's and the libraries' work is charged to the line that asked for it.
    """

    def __init__(self, profiler: Profiler, name: str, root: Path | None = None) -> None:
        self.name = name
        self.frames = 0
        """How many frames were recorded meanwhile."""
        self._profiler = profiler
        self._root = root
        self._functions: dict[CodeType, Cost] = {}
        self._calls: list[_Call] = []
        self._open: list[int] = []
        self._thread = threading.get_ident()
        self._counters = recorder().counting.lane().counters
        self._saved = new_counters()
        self._clock = self._resumed = 0.0
        self._last: Reading = (0.0, 0, 0)
        self._other_tracer: Any = None
        self._caller: FrameType | None = None
        self._tracer: Any = self._trace
        profiler.probe = self
        profiler.samplers.append(self._count_frame)

    @property
    def functions(self) -> list[Cost]:
        """The functions that ran, costliest first."""
        return sorted(self._functions.values(), key=lambda cost: -cost.time_ms)

    @property
    def costliest_line(self) -> Cost | None:
        """The line that took longest, not counting the game's functions that it called."""
        lines = (line for function in self.functions for line in function.lines.values())
        return max(lines, key=lambda cost: cost.self_ms, default=None)

    def close(self) -> None:
        """Stop tracing. The figures stay."""
        self.leaving(markers.FRAME)
        if self._profiler.probe is self:
            self._profiler.probe = None
        if self._count_frame in self._profiler.samplers:
            self._profiler.samplers.remove(self._count_frame)

    def __enter__(self) -> "DeepProfile":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def entered(self, marker_id: int) -> None:
        """See `Probe`."""
        self._saved[:] = self._counters
        if threading.get_ident() != self._thread:
            return
        if self._open:
            self._open.append(marker_id)
        elif markers.table[marker_id >> markers.INDEX_SHIFT].name == self.name:
            self._open.append(marker_id)
            self._other_tracer = sys.gettrace()
            if marker_id & markers.SCOPED:
                self._adopt(sys._getframe(3))  # The `with` block's function is running already.
            self._resumed = perf_counter()
            sys.settrace(self._tracer)
        self._counters[:] = self._saved

    def leaving(self, marker_id: int | None) -> None:
        """See `Probe`."""
        if not self._open or threading.get_ident() != self._thread:
            return
        for depth in range(len(self._open) - 1, -1, -1):
            found = self._open[depth]
            if found == marker_id or (marker_id is None and not found & markers.SCOPED):
                del self._open[depth:]
                break
        else:
            if marker_id is None or marker_id == markers.FRAME:
                self._open.clear()
        if not self._open:
            sys.settrace(self._other_tracer)
            if self._caller is not None:
                self._caller.f_trace = None
                self._caller = None
            while self._calls:
                self._return(self._last)

    def _count_frame(self) -> None:
        self.frames += 1

    def _adopt(self, frame: FrameType) -> None:
        if is_game_file(frame.f_code.co_filename, self._root):
            self._last = (self._clock, self._saved[native.BYTES], self._saved[native.ALLOCATIONS])
            self._call(frame.f_code, self._last)
            self._caller, frame.f_trace = frame, self._tracer

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        # Kept short: on Python 3.12 returning from a longer function allocates while tracing.
        self._saved[:] = self._counters
        tracer = self._account(frame, event)
        self._counters[:] = self._saved
        return tracer

    def _account(self, frame: FrameType, event: str) -> Any:
        self._clock += perf_counter() - self._resumed
        if event == "call" and frame.f_trace is None:
            # Tracing made this frame object. Untraced code would have had none.
            self._saved[native.BYTES] -= sys.getsizeof(frame)
            self._saved[native.ALLOCATIONS] -= 1
        follow = self._open and (
            event != "call" or is_game_file(frame.f_code.co_filename, self._root)
        )
        if follow:
            self._charge(frame, event)
        self._resumed = perf_counter()
        return self._tracer if follow else None

    def _charge(self, frame: FrameType, event: str) -> None:
        last = self._last
        now = self._last = (self._clock, self._saved[native.BYTES], self._saved[native.ALLOCATIONS])
        top = self._calls[-1] if self._calls else None
        if top is not None:
            for cost in (top.function, top.line):
                if cost is not None:
                    cost.self_ms += (now[0] - last[0]) * 1e3
                    cost.self_bytes += now[1] - last[1]
        if event == "call":
            self._call(frame.f_code, now)
        elif top is not None and event == "return":
            self._return(now)
        elif top is not None and event == "line":
            if top.line is not None:
                top.line.stop(top.line_began, now)
            function, number = top.function, frame.f_lineno
            if number not in function.lines:
                function.lines[number] = Cost(function.function, function.path, number)
            top.line, top.line_began = function.lines[number], now
            top.line.start()

    def _call(self, code: CodeType, now: Reading) -> None:
        if code not in self._functions:
            self._functions[code] = Cost(code.co_qualname, code.co_filename, code.co_firstlineno)
        self._functions[code].start()
        self._calls.append(_Call(self._functions[code], now))

    def _return(self, now: Reading) -> None:
        call = self._calls.pop()
        if call.line is not None:
            call.line.stop(call.line_began, now)
        call.function.stop(call.began, now)


class SpikeWatch(DeepProfile):
    """Keeps only the marker's slowest frame, and tells when that is a spike like an earlier one."""

    def __init__(
        self, profiler: Profiler, name: str, spike_ms: float, root: Path | None = None
    ) -> None:
        super().__init__(profiler, name, root)
        self.slowest_ms = 0.0
        self._spike_ms = spike_ms
        self._slowest: list[Cost] = []
        self._times: deque[float] = deque(maxlen=_MOST_TO_COMPARE)

    @property
    def functions(self) -> list[Cost]:
        """The functions that ran in the slowest frame, costliest first."""
        return self._slowest

    @property
    def caught(self) -> bool:
        """Tracing slows every frame, so a spike has to stand out among the traced ones too."""
        if len(self._times) < _FEWEST_TO_COMPARE or self.slowest_ms < self._spike_ms / 2:
            return False
        return self.slowest_ms > spike_threshold(np.array(self._times))

    def _count_frame(self) -> None:
        took = sum(cost.self_ms for cost in self._functions.values())
        self._times.append(took)
        if took > self.slowest_ms:
            self.slowest_ms, self._slowest, self.frames = took, super().functions, 1
        self._functions = {}
