"""Every feature at a small size and at ten and a hundred times that, ranked worst first.

The cases are in `wide/`, a file for each area. `--only` takes the names of cases or of areas.
Times are the process's CPU time, the least of the rounds. Growth is from the middle size to the
largest, where the job itself grows by 10 or, for a flat step, not at all. Steps that outgrow their
job come first, and the rest go by their ratio to the baseline at the largest size.
"""

import sys

from harness import figure, markdown
from wide import commands, editing, exchange, features, files, objects, panels, scripts, ui
from wide.trial import cases_of, measure

from footlight import jobs
from footlight_editor.system import start_qt

AREAS = (objects, scripts, features, ui, files, editing, panels, commands, exchange)
CASES = [case for area in AREAS for case in cases_of(area)]
HEADER = ["Case: step", "Largest", "ms at 1, 10 and 100 times", "Growth", "Peak MB", "Baseline"]


def run(options):
    chosen = [case for case in CASES if options.wants(case.name) or options.wants(case.area)]
    if not chosen:
        sys.exit(f"Choose from {', '.join(case.name for case in CASES)}.")
    start_qt(needs_display=False)
    jobs.warm_up()
    for number, case in enumerate(chosen, 1):
        print(f"{number} of {len(chosen)}: {case.name}", file=sys.stderr, flush=True)
        yield from measure(case, options.rounds)


def table(results):
    def cells(result):
        verdict = ": OUTGROWS" if result.outgrows else ""
        return [
            f"{result.case}: {result.step}",
            f"{result.size:,}",
            ", ".join(map(figure, result.times)),
            f"{figure(result.growth)} of {result.fair_growth}{verdict}",
            ", ".join(figure(peak / 1e6) for peak in result.peaks),
            result.baseline,
            figure(result.ratio),
        ]

    def badness(result):
        return (result.growth / result.fair_growth if result.outgrows else 0), result.ratio

    return markdown([*HEADER, "Ratio"], map(cells, sorted(results, key=badness, reverse=True)))
