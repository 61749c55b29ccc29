"""The page. It is built as a tree of elements, so whatever the file holds stays text."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from footlight.errors import counted
from footlight.ui.analysis.explaining import listed
from footlight.ui.analysis.pictures import HEAT, batch_colour
from footlight.ui.analysis.report import Report, order_note, plan_outcome, saving_text
from footlight_editor.cli.ui_report.pictures import Pictures

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_MOST_BATCHES, _MOST_PATHS = 1000, 200
_CAPTIONS = {
    "Picture": "The UI as it was analyzed",
    "Batches": "Each batch in the colour of its number below",
    "Overdraw": "How many times each pixel is drawn",
}


def report_page(report: Report, pictures: Pictures) -> str:
    """The text of the HTML file."""
    title = f"UI batches of {Path(report['file']).name}"
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", title),
        _tag("style", Path(__file__).with_name("page.css").read_text("utf-8")),
    )
    body = _tag("body", _tag("h1", title), *_body(report, pictures))
    page = _tag("html", head, body, lang="en")
    return "<!DOCTYPE html>\n" + tostring(page, "unicode", method="html")


def _body(report: Report, pictures: Pictures) -> Iterator[Element]:
    if report["preface"]:
        yield _tag("p", report["preface"], kind="preface")
    if not report["canvases"]:
        yield _tag("p", "There is no active Canvas.")
    else:
        yield _figures(report)
    if outcome := plan_outcome(report):
        yield _tag("p", outcome)
    yield _tag("div", *(_view(*each) for each in pictures.views.items()), kind="views")
    first = 0
    for canvas in report["canvases"]:
        yield from _canvas(canvas, first, pictures)
        first += len(canvas["batches"])
    if report["notes"]:
        yield _tag("h2", "What was assumed")
        yield _tag("ul", *(_tag("li", note) for note in report["notes"]))


def _figures(report: Report) -> Element:
    figures = {
        "batches": f"{report['batch_count']:,}",
        "after the safe fixes": f"{report['after_plan']['batch_count']:,}",
        "vertices": f"{sum(canvas['vertices'] for canvas in report['canvases']):,}",
        f"mean overdraw, peak {report['overdraw']['peak']}": f"{report['overdraw']['mean']:.2f}",
        "screen": "{} x {}".format(*report["screen"]),
    }
    cells = (_tag("div", _tag("b", value), _tag("span", name)) for name, value in figures.items())
    return _tag("div", *cells, kind="figures")


def _view(name: str, address: str) -> Element:
    caption = _tag("figcaption", _CAPTIONS[name])
    if name == "Overdraw":
        counts = [*map(str, range(len(HEAT) - 1)), f"{len(HEAT) - 1}+"]
        caption.append(_tag("div", *map(_chip, counts, HEAT)))
    return _tag("figure", _tag("img", src=address, alt=_CAPTIONS[name]), caption)


def _canvas(canvas: Report, first: int, pictures: Pictures) -> Iterator[Element]:
    batches = canvas["batches"]
    yield _tag("h2", f"{canvas['name']}: {counted(len(batches), 'batch', 'batches')}")
    if canvas["depends_on_texture_order"]:
        yield _tag("p", order_note(*canvas["texture_order_range"]), kind="dim")
    planned = {(step["title"], step["detail"]) for step in canvas["plan"]}
    others = [each for each in canvas["advice"] if (each["title"], each["detail"]) not in planned]
    if canvas["plan"]:
        yield _tag("h3", "The safe fixes, one after another")
        yield _tag("ol", *map(_advice, canvas["plan"]), kind="advice")
    if others:
        yield _tag("h3", f"{'More advice' if planned else 'Advice'}, each measured by itself")
        yield _tag("ul", *map(_advice, others), kind="advice")
    if batches:
        yield _tag("h3", "Batches, from back to front")
    rows = (
        _batch(batch, number, batch_colour(first + number), pictures.batches.get(first + number))
        for number, batch in enumerate(batches[:_MOST_BATCHES])
    )
    yield _tag("div", *rows, kind="batches")
    if len(batches) > _MOST_BATCHES:
        yield _tag("p", f"And {len(batches) - _MOST_BATCHES:,} more, which --json lists.")


def _advice(advice: Report) -> Element:
    saving = _tag("span", saving_text(advice["saving"]), kind="safe" if advice["safe"] else "risky")
    item = _tag("li", _tag("b", advice["title"]), saving, _tag("p", advice["detail"]))
    if advice["caution"]:
        item.append(_tag("p", advice["caution"], kind="caution"))
    item.append(_paths(counted(len(advice["objects"]), "object"), advice["objects"]))
    return item


def _batch(batch: Report, number: int, colour: str, address: str | None) -> Element:
    elements = batch["elements"]
    look = f"{batch['material']}, depth {batch['depth']}, {batch['vertices']:,} vertices"
    picture = [_tag("img", src=address, alt=f"Batch {number + 1}")] if address else []
    return _tag(
        "section",
        _tag("h4", _chip(str(number + 1), colour), _tag("span", batch["texture"])),
        *picture,
        _tag("p", _tag("b", f"{batch['reason_title']}. "), _tag("span", batch["explanation"])),
        _tag("p", look, kind="dim"),
        _paths(listed([each["name"] for each in elements]), [each["path"] for each in elements]),
    )


def _paths(summary: str, paths: list[str]) -> Element:
    more = [f"and {len(paths) - _MOST_PATHS:,} more"] * (len(paths) > _MOST_PATHS)
    items = (_tag("li", path) for path in (*paths[:_MOST_PATHS], *more))
    return _tag("details", _tag("summary", summary), _tag("ul", *items))


def _chip(text: str, colour: str) -> Element:
    red, green, blue = bytes.fromhex(colour[1:])
    ink = "#000" if 3 * red + 6 * green + blue > 1200 else "#fff"
    return _tag("span", text, kind="chip", style=f"background:{colour};color:{ink}")


def _tag(tag: str, *content: str | Element, kind: str = "", **attributes: str) -> Element:
    """`content` is a text, or elements. `kind` is its class."""
    element = Element(tag, attributes | ({"class": kind} if kind else {}))
    element.text = "".join(each for each in content if isinstance(each, str))
    element.extend([each for each in content if not isinstance(each, str)])
    return element
