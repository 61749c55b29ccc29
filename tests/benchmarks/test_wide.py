"""Every case of the wide benchmark runs and passes its checks, at its smallest size."""

import sys
from pathlib import Path

import pytest

with pytest.MonkeyPatch.context() as patch:
    patch.setattr(sys, "path", [str(Path(__file__).parent), *sys.path])
    import bench_wide
    from wide.trial import Result, Trial, case, measure


@pytest.mark.parametrize("each", bench_wide.CASES, ids=lambda each: each.name)
def test_a_case_passes_its_checks(each, qapp):
    trial = Trial(each.smallest)
    trial.run(each)
    assert trial.times


def test_memory_that_grows_with_the_square_is_found():
    @case(50, memory=True)
    def hoarding(trial, size):
        with trial.step("square"):
            bytes(size * size)

    (result,) = measure(hoarding, 1)
    assert result.outgrows and result.size == 5000


def test_what_outgrows_its_job_is_ranked_before_what_is_only_slow():
    results = [
        Result("a", "quick", 100, [1, 10, 100], [], 10, "bare", 50),
        Result("a", "slow", 100, [9, 90, 900], [], 10, "bare", 1),
        Result("a", "square", 100, [0.01, 1, 100], [], 10, "bare", 100),
        Result("a", "not flat", 100, [1, 2, 10], [], 1, "the smallest size", 1),
    ]
    lines = bench_wide.table(results).splitlines()[2:]
    assert [line.split("|")[1].strip()[3:] for line in lines] == [
        "square",
        "not flat",
        "slow",
        "quick",
    ]
    assert ["OUTGROWS" in line for line in lines] == [True, True, False, False]
