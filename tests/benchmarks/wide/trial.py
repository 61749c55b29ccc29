"""A case is a function that works at one size, times its steps and checks what they did."""

import gc
import io
import tracemalloc
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import footlight as fl
from footlight.profiling.collector import no_collections

SCALES = (1, 10, 100)
#: Caches alone make ten times the data cost up to twice as much for each item.
SLACK = 2.0
#: Below this, growth is noise and costs no frame.
NOTICEABLE_MS = 4.0
#: A size gets no further round once it has had this long.
ENOUGH_SECONDS = 0.4


class _Item:
    def __init__(self, number):
        self.number, self.name, self.parts = number, f"Item {number}", []


@dataclass(frozen=True)
class Baseline:
    """What the bare job costs."""

    name: str
    work: Callable[[], object]


@dataclass(frozen=True)
class Case:
    work: Callable[["Trial", int], None]
    smallest: int
    memory: bool

    @property
    def name(self):
        return self.work.__name__

    @property
    def area(self):
        return self.work.__module__.rpartition(".")[2]


def case(smallest, memory=False):
    """With `memory`, the two larger sizes run once more, to find each step's peak."""
    return lambda work: Case(work, smallest, memory)


def cases_of(module):
    return [each for each in vars(module).values() if isinstance(each, Case)]


class Trial:
    """The runs of one case at one size. Of a step that is timed often, the least time counts."""

    def __init__(self, size):
        self.size = size
        self.times, self.bare_times = defaultdict(list), defaultdict(list)
        self.peaks, self.baselines = {}, {}
        self._plain = Baseline("a plain object for each", lambda: list(map(_Item, range(size))))

    def run(self, case):
        said = io.StringIO()  # Games report each reload, and that a scene has no camera.
        with redirect_stdout(said), redirect_stderr(said), ExitStack() as self._stack:
            self.folder = Path(self.enter(TemporaryDirectory()))
            case.work(self, self.size)

    def enter(self, manager):
        """Keep something open until the case ends."""
        return self._stack.enter_context(manager)

    def game(self, *arguments, **options):
        """A game that must end with no error."""
        game = self.enter(fl.Game(*arguments, **options))

        def check():
            assert not game.errors, game.errors[0]

        self._stack.callback(check)
        return game

    @contextmanager
    def step(self, name, against=None, flat=False):
        """Time a block. A `flat` one should cost the same at any size."""
        tracemalloc.reset_peak()
        held, began = tracemalloc.get_traced_memory()[0], process_time()
        yield
        if tracemalloc.is_tracing():
            self.peaks[name] = tracemalloc.get_traced_memory()[1] - held
        else:
            self.note(name, process_time() - began, against, flat)

    def repeat(self, name, work, against=None, flat=False):
        """Time the best of a few calls, and return what the last gave."""
        for _ in range(3):
            with self.step(name, against, flat):
                result = work()
        return result

    def note(self, name, seconds, against=None, flat=False):
        """Record a time that the case has measured itself."""
        if tracemalloc.is_tracing():
            return
        self.times[name].append(1000 * seconds)
        baseline = self.baselines[name] = None if flat else against or self._plain
        if baseline and len(self.bare_times[name]) < 2:
            with no_collections():  # It is not to pay for the case's objects.
                began = process_time()
                baseline.work()
                self.bare_times[name].append(1000 * (process_time() - began))


@dataclass(frozen=True)
class Result:
    """One step at the three sizes. `size` is the largest, and `peaks` are of the two larger."""

    case: str
    step: str
    size: int
    times: list[float]
    peaks: list[int]
    fair_growth: int
    baseline: str
    baseline_ms: float

    @property
    def growth(self):
        return _ratio(self.times[-1], self.times[-2])

    @property
    def ratio(self):
        return _ratio(self.times[-1], self.baseline_ms)

    @property
    def outgrows(self):
        most = SLACK * self.fair_growth
        slow = self.growth > most and self.times[-1] > NOTICEABLE_MS
        return slow or (len(self.peaks) == 2 and self.peaks[1] > max(most * self.peaks[0], 1e7))


def _ratio(time, other):
    return time / max(other, 0.001)


def measure(case, rounds):
    """The result of each of a case's steps."""
    Trial(case.smallest).run(case)  # Imports and compiling are paid for here.
    trials = [Trial(case.smallest * scale) for scale in SCALES]
    for trial in trials:
        gc.collect()
        began = process_time()
        for _ in range(rounds):
            trial.run(case)
            if process_time() - began > ENOUGH_SECONDS:
                break
    for trial in trials[1:] if case.memory else ():
        tracemalloc.start()
        try:
            trial.run(case)
        finally:
            tracemalloc.stop()
    largest = trials[-1]
    for step, baseline in largest.baselines.items():
        times = [min(trial.times[step]) for trial in trials]
        peaks = [trial.peaks[step] for trial in trials if step in trial.peaks]
        if baseline:
            against = SCALES[-1] // SCALES[-2], baseline.name, min(largest.bare_times[step])
        else:
            against = 1, "the smallest size", times[0]
        yield Result(case.name, step, largest.size, times, peaks, *against)
