import gc
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

import footlight as fl
from footlight.profiling import Profiler, marker


@pytest.fixture
def profiler():
    """A profiler that is on, with no game. Collections happen only when a test asks."""
    profiler = Profiler()
    profiler.enabled = True
    was_enabled = gc.isenabled()
    gc.disable()
    yield profiler
    profiler.close()
    if was_enabled:
        gc.enable()


@pytest.fixture
def frame(profiler):
    """`with frame():` records one frame."""

    @contextmanager
    def one_frame():
        profiler.begin_frame()
        try:
            yield
        finally:
            profiler.end_frame()

    return one_frame


@pytest.fixture
def span(profiler):
    """`with span("Name"):` is one of the engine's markers."""

    @contextmanager
    def one_span(name, category="Engine", calls=1):
        profiler.begin(marker(name, category))
        yield
        profiler.end(calls)

    return one_span


@pytest.fixture
def game():
    with fl.Game() as game:
        game.profiler.enabled = True
        yield game


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    source = Path(__file__).parents[3] / "projects" / "profiler_lab"
    return shutil.copytree(source, tmp_path_factory.mktemp("lab") / "profiler lab")
