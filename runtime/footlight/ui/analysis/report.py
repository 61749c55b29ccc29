"""An analysis as plain data, for JSON, and that data as text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from footlight.render.capture import FrameCapture, texture_name
from footlight.ui.analysis.explaining import (
    counted,
    explain,
    material_name,
    reason_title,
    texture_order_range,
)
from footlight.ui.analysis.readers import Subject
from footlight.ui.batches import Analysis, Batch, analyze
from footlight.ui.queries import canvases
from footlight.world import GameObject, World

Report = dict[str, Any]
_NAMES_SHOWN = 6


def analyze_world(world: World) -> list[Analysis]:
    """One for each root canvas that is drawn."""
    return [analyze(each) for each in canvases(world) if each.is_root_canvas and each.enabled]


def saving_text(saving: int) -> str:
    """Such as "saves 3 batches"."""
    if not saving:
        return "same batches"
    return f"{'saves' if saving > 0 else 'costs'} {counted(abs(saving), 'batch', 'batches')}"


def order_note(fewest: int, most: int) -> str:
    """The flag on a count that depends on the order of the textures."""
    return f"The count depends on texture order: other orders give {fewest:,} to {most:,}."


def describe(subject: Subject) -> Report:
    """All that there is to say of a file's canvases."""
    analyses, capture = analyze_world(subject.world), FrameCapture(subject.world)
    overdraw = capture.overdraw()
    described = list(map(_canvas, analyses))
    return {
        "screen": [capture.width, capture.height],
        "batch_count": sum(len(analysis.batches) for analysis in analyses),
        "overdraw": {"mean": round(overdraw.mean, 3), "peak": overdraw.peak},
        "canvases": described,
        "notes": list(dict.fromkeys(subject.notes)),
    }


def report_lines(report: Report) -> Iterator[str]:
    """A report for a terminal. Names in the lines are as the file has them."""
    for canvas in report["canvases"]:
        batches = counted(len(canvas["batches"]), "batch", "batches")
        yield f"{canvas['name']}: {batches}, {canvas['vertices']:,} vertices"
        for number, batch in enumerate(canvas["batches"], 1):
            names = [element["name"] for element in batch["elements"]]
            more = f" and {len(names) - _NAMES_SHOWN:,} more" * (len(names) > _NAMES_SHOWN)
            look = f"{batch['texture']}, {batch['material']}, depth {batch['depth']}"
            yield f"{number:>4}. {', '.join(names[:_NAMES_SHOWN])}{more}"
            yield f"      {look}, {batch['vertices']:,} vertices"
            yield f"      {batch['reason_title']}: {batch['explanation']}"
        if canvas["depends_on_texture_order"]:
            yield f"  {order_note(*canvas['texture_order_range'])}"
        for advice in canvas["advice"]:
            yield f"  Advice: {advice['title']} ({saving_text(advice['saving'])})"
            yield f"      {advice['detail']} {'Safe.' if advice['safe'] else advice['caution']}"
        yield ""
    for note in report["notes"]:
        yield f"Note: {note}"
    if not report["canvases"]:
        yield "There is no active Canvas."
        return
    total, overdraw = counted(report["batch_count"], "batch", "batches"), report["overdraw"]
    screen = "{} x {}".format(*report["screen"])
    yield f"{total} at {screen}. Overdraw: mean {overdraw['mean']:.2f}, peak {overdraw['peak']}."


def _canvas(analysis: Analysis) -> Report:
    fewest, most = texture_order_range(analysis)
    advice = [
        {
            **{key: getattr(each, key) for key in ("kind", "title", "detail", "saving")},
            **{key: getattr(each, key) for key in ("safe", "caution", "changed_pixels")},
            "objects": list(map(_path, each.objects)),
        }
        for each in analysis.advice
    ]
    return {
        "name": analysis.canvas.name,
        "vertices": analysis.vertices,
        "depends_on_texture_order": fewest != most,
        "texture_order_range": [fewest, most],
        "batches": list(map(_batch, analysis.batches)),
        "advice": advice,
    }


def _batch(batch: Batch) -> Report:
    return {
        "canvas": batch.canvas.name,
        "depth": batch.depth,
        "material": material_name(batch),
        "texture": texture_name(batch.texture),
        "vertices": batch.vertices,
        "reason": batch.reason.name.lower(),
        "reason_title": reason_title(batch),
        "culprit": _path(batch.culprit) if batch.culprit else None,
        "explanation": explain(batch),
        "elements": [
            {"name": e.name, "path": _path(e.game_object), "depth": e.depth, "role": e.role}
            for e in batch.elements
        ],
    }


def _path(owner: GameObject) -> str:
    entities = owner._world.entities
    return "/".join(entities.names[row] for row in list(entities.ancestry(owner._entity))[::-1])
