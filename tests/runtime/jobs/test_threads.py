import threading

import numpy as np
import pytest

from footlight.jobs import kernel, share, stop_workers, take_piece
from footlight.jobs.arrays import I64


@kernel
def visit(lane: int, tickets: I64, visits: I64) -> None:
    while True:
        piece = take_piece(tickets)
        if piece >= len(visits):
            return
        visits[piece] += 1


def workers():
    return [thread for thread in threading.enumerate() if thread.name.startswith("footlight-job")]


@pytest.fixture(autouse=True)
def no_workers():
    stop_workers()
    yield
    stop_workers()
    assert not workers()


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_every_piece_is_done_once(threads):
    visits = np.zeros(200_000, np.int64)
    for _ in range(10):
        share(visit, threads, visits)
    assert (visits == 10).all()
    assert len(workers()) == threads - 1


def test_lanes_run_side_by_side_and_are_waited_for():
    meeting, finished = threading.Barrier(3), []
    share(lambda lane, _: (meeting.wait(10), finished.append(lane)), 3)
    assert sorted(finished) == [0, 1, 2]


def test_a_workers_error_reaches_the_caller():
    meeting = threading.Barrier(2)
    with pytest.raises(ZeroDivisionError):
        share(lambda lane, _: (meeting.wait(10), 1 / (lane - 1)), 2)
