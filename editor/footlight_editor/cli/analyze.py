"""`footlight analyze`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from footlight.ui.analysis import read_subject
from footlight.ui.analysis.report import describe, report_lines
from footlight_editor.cli import FINE, PROBLEM, count, printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a .scene or .prefab file")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument(
        "--max-batches", metavar="N", type=count, help="exit with 1 if the UI has more batches"
    )


def run(arguments: Namespace) -> int:
    with read_subject(arguments.file) as subject:
        report = {"file": str(arguments.file), **describe(subject)}
    if arguments.json:
        print(json.dumps(report, indent=1))
    else:
        print("\n".join(map(printable, report_lines(report))))
    batches, most = report["batch_count"], arguments.max_batches
    if most is not None and batches > most:
        print(
            f"footlight: {batches:,} batches are more than the {most:,} allowed.", file=sys.stderr
        )
        return PROBLEM
    return FINE
