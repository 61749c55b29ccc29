"""`footlight analyze`."""

import json
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import ExitStack
from pathlib import Path

from footlight.errors import FootlightError
from footlight.files import write_atomic
from footlight.profiling.collector import confine_to_main_thread, release_main_thread
from footlight.render import ScreenSize
from footlight.ui.analysis import Subject, read_subject
from footlight.ui.analysis.hidden import activate
from footlight.ui.analysis.readers import NoReader
from footlight.ui.analysis.report import Report, describe, report_lines
from footlight_editor.cli import FINE, PROBLEM, count, printable
from footlight_editor.cli.trust import how_to_trust, plugins_here

_LARGEST_SIDE = 8192


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a .scene, .prefab or Unity's .unity file"
    )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument(
        "--html", metavar="F", type=_page_name, help="also write a report with pictures"
    )
    parser.add_argument("--screen", metavar="WxH", type=_screen, help="such as 1080x1920")
    parser.add_argument(
        "--activate",
        metavar="NAME",
        action="append",
        default=[],
        help="count a hidden object too, by its name or path; may be repeated",
    )
    parser.add_argument(
        "--max-batches", metavar="N", type=count, help="exit with 1 if the UI has more batches"
    )


def run(arguments: Namespace) -> int:
    with ExitStack() as opened:
        confine_to_main_thread()  # Collections would take a third of a large file's time.
        opened.callback(release_main_thread)
        plugins = plugins_here(arguments.trust)
        try:
            subject = opened.enter_context(read_subject(arguments.file, plugins))
        except NoReader as error:
            raise FootlightError(f"{error}{how_to_trust(plugins)}") from None
        if arguments.screen:
            screen = subject.world.service(ScreenSize)
            screen.width, screen.height = arguments.screen
            subject.dialect.screen_source = ""
        for name in arguments.activate:
            activate(subject.world, name)
        report = _report(subject, arguments.file, arguments.html)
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


def _report(subject: Subject, file: Path, page: Path | None) -> Report:
    if page is None:
        return {"file": str(file), **describe(subject)}
    from footlight_editor.cli.ui_report.page import report_page
    from footlight_editor.cli.ui_report.pictures import draw_pictures

    pictures = draw_pictures(subject.world)  # Before the fixes are tried on it.
    report = _report(subject, file, None)
    write_atomic(page, report_page(report, pictures).encode(errors="backslashreplace"))
    return report


def _screen(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,5})[xX]([0-9]{1,5})", text)
    if not (found and all(0 < int(side) <= _LARGEST_SIDE for side in found.groups())):
        raise ArgumentTypeError(
            f"expected a size such as 1920x1080, up to {_LARGEST_SIDE} a side, not {text!r}"
        )
    return int(found[1]), int(found[2])


def _page_name(text: str) -> Path:
    """So that `--html Menu.prefab` cannot write over the prefab."""
    if not text.lower().endswith((".html", ".htm")):
        raise ArgumentTypeError(f"expected the name of an .html file to write, not {text!r}")
    return Path(text)
