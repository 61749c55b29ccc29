"""An analysis as plain data, for JSON, and that data as text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from footlight.errors import counted
from footlight.ui.analysis.advice import Advice, advise
from footlight.ui.analysis.dialect import Dialect
from footlight.ui.analysis.explaining import (
    explain,
    listed,
    material_name,
    object_path,
    reason_title,
    texture_order_range,
)
from footlight.ui.analysis.hidden import hidden_objects
from footlight.ui.analysis.pictures import capture_ui
from footlight.ui.analysis.plan import follow_advice
from footlight.ui.analysis.readers import Subject
from footlight.ui.batches import Analysis, Batch
from footlight.ui.component import ui_system
from footlight.ui.rect_transform import RectTransform
from footlight.world import World

Report = dict[str, Any]


def analyze_world(world: World) -> list[Analysis]:
    """One for each root canvas that is drawn, or for what stands in for one."""
    if RectTransform not in world.tables:
        return []
    (ui := ui_system(world)).update()
    return [ui.analyze(each.canvas) for each in ui.canvases if each.parent is None and each.visible]


def saving_text(saving: int) -> str:
    """Such as "saves 3 batches"."""
    if not saving:
        return "same batches"
    return f"{'saves' if saving > 0 else 'costs'} {counted(abs(saving), 'batch', 'batches')}"


def order_note(fewest: int, most: int) -> str:
    """The flag on a count that depends on the order of the textures."""
    return f"The count depends on texture order: other orders give {fewest:,} to {most:,}."


def describe(subject: Subject) -> Report:
    """All that there is to say of a file's canvases. The safe fixes are left made in its world."""
    world, dialect = subject.world, subject.dialect
    analyses, capture = analyze_world(world), capture_ui(world)
    overdraw, hidden = capture.overdraw(), list(hidden_objects(world))
    described = [_canvas(analysis, dialect) for analysis in analyses]
    total = sum(len(canvas["batches"]) for canvas in described)
    left, changed = total, 0
    if any(canvas["plan"] for canvas in described):
        left = sum(len(analysis.batches) for analysis in analyze_world(world))
        changed = int(np.count_nonzero(capture_ui(world).picture() != capture.picture()))
    notes = list(subject.notes)
    if dialect.screen_source:
        size = f"{capture.width} x {capture.height}"
        notes.insert(0, f"The screen is {size}, {dialect.screen_source}. --screen sets another.")
    if hidden:
        notes.append(f"Hidden, and so not counted: {listed(hidden)}. --activate NAME shows one.")
    return {
        "preface": dialect.preface,
        "screen": [capture.width, capture.height],
        "batch_count": total,
        "after_plan": {"batch_count": left, "changed_pixels": changed},
        "overdraw": {"mean": round(overdraw.mean, 3), "peak": overdraw.peak},
        "canvases": described,
        "notes": list(dict.fromkeys(notes)),
    }


def report_lines(report: Report) -> Iterator[str]:
    """A report for a terminal. Names in the lines are as the file has them."""
    if report["preface"]:
        yield from (report["preface"], "")
    for canvas in report["canvases"]:
        batches = counted(len(canvas["batches"]), "batch", "batches")
        yield f"{canvas['name']}: {batches}, {canvas['vertices']:,} vertices"
        for number, batch in enumerate(canvas["batches"], 1):
            look = f"{batch['texture']}, {batch['material']}, depth {batch['depth']}"
            yield f"{number:>4}. {listed([element['name'] for element in batch['elements']])}"
            yield f"      {look}, {batch['vertices']:,} vertices"
            yield f"      {batch['reason_title']}: {batch['explanation']}"
        if canvas["depends_on_texture_order"]:
            yield f"  {order_note(*canvas['texture_order_range'])}"
        for advice in canvas["advice"]:
            yield f"  Advice: {advice['title']} ({saving_text(advice['saving'])})"
            yield f"      {advice['detail']} {'Safe.' if advice['safe'] else advice['caution']}"
        told = [advice["detail"] for advice in canvas["advice"]]
        if canvas["plan"]:
            yield "  The safe fixes, one after another:"
        for number, step in enumerate(canvas["plan"], 1):
            yield f"{number:>4}. {step['title']} ({saving_text(step['saving'])})"
            if step["detail"] not in told:
                yield f"      {step['detail']}"
        yield ""
    for note in report["notes"]:
        yield f"Note: {note}"
    if not report["canvases"]:
        yield "There is no active Canvas."
        return
    total, overdraw = counted(report["batch_count"], "batch", "batches"), report["overdraw"]
    screen = "{} x {}".format(*report["screen"])
    yield f"{total} at {screen}. Overdraw: mean {overdraw['mean']:.2f}, peak {overdraw['peak']}."
    if outcome := plan_outcome(report):
        yield outcome


def plan_outcome(report: Report) -> str:
    """What the safe fixes come to. Empty if there are none."""
    left, changed = report["after_plan"]["batch_count"], report["after_plan"]["changed_pixels"]
    if left == report["batch_count"]:
        return ""
    pixels = counted(changed, "pixel") if changed else "no pixel"
    return f"The safe fixes leave {counted(left, 'batch', 'batches')}, and change {pixels}."


def _canvas(analysis: Analysis, dialect: Dialect) -> Report:
    fewest, most = texture_order_range(analysis)
    advice = advise(analysis, dialect=dialect)
    return {
        "name": analysis.canvas.name,
        "vertices": analysis.vertices,
        "depends_on_texture_order": fewest != most,
        "texture_order_range": [fewest, most],
        "batches": [_batch(each, dialect) for each in analysis.batches],
        "advice": list(map(_advice, advice)),
        "plan": list(map(_advice, follow_advice(analysis, advice, dialect))),  # It changes the UI.
    }


def _advice(advice: Advice) -> Report:
    keys = "kind", "title", "detail", "saving", "safe", "caution", "changed_pixels"
    objects = list(map(object_path, advice.objects))
    return {**{key: getattr(advice, key) for key in keys}, "objects": objects}


def _batch(batch: Batch, dialect: Dialect) -> Report:
    return {
        "canvas": batch.canvas.name,
        "depth": batch.depth,
        "material": material_name(batch),
        "texture": dialect.texture_name(batch.texture),
        "vertices": batch.vertices,
        "reason": batch.reason.name.lower(),
        "reason_title": reason_title(batch),
        "culprit": object_path(batch.culprit) if batch.culprit else None,
        "explanation": explain(batch, dialect.texture_name),
        "elements": [
            {"name": e.name, "path": object_path(e.game_object), "depth": e.depth, "role": e.role}
            for e in batch.elements
        ],
    }
