"""Objects on the system's clipboard, as a scene's text, so they travel between editors too."""

from PySide6.QtGui import QGuiApplication

from footlight.scenes import (
    SceneData,
    collapse_scene,
    dump_scene,
    expand_scene,
    parse_scene,
    tree_records,
)
from footlight.world import GameObject, Transform, World
from footlight_editor.model.editing.document import Document
from footlight_editor.model.tasks import Report, ignore


def copy(world: World, tops: list[GameObject], report: Report = ignore) -> None:
    """Copy objects with all below them. Each top one is written with its world pose."""
    records = []
    for done, top in enumerate(tops):
        report(done)
        first, *rest = tree_records(world, [top])
        if first.pop("parent", None) is not None:
            pose, components = top.transform, first["components"]
            listed = bool(components) and components[0]["$type"] == Transform.type_name
            placed = (components[0] if listed else {"$type": Transform.type_name}) | {
                "local_position": list(pose.position),
                "local_rotation": pose.rotation,
                "local_scale": list(pose.lossy_scale),
            }
            first["components"] = [placed, *components[listed:]]
        records += [first, *rest]
    QGuiApplication.clipboard().setText(dump_scene(collapse_scene(world, SceneData(records))))


def holds_objects(_: object = None) -> bool:
    """Whether the clipboard seems to hold a scene's text."""
    start = QGuiApplication.clipboard().text()[:200].lstrip()
    return start.startswith("{") and '"format"' in start


def paste(document: Document, parent: GameObject | None) -> list[GameObject]:
    """Add and select what the clipboard holds, where it was in the world."""
    copied = parse_scene(QGuiApplication.clipboard().text(), "The clipboard")
    records = expand_scene(document.world, copied).records
    # What was cut keeps its ids, so that references to it hold again.
    clash = any(record["id"] in document.world.by_id for record in records)
    with document.edit("Paste") as edit, document.progress("Paste", len(records)) as edit.report:
        if clash:
            ids = {record["id"] for record in records}
            for record in records:
                if record.get("parent") not in ids:
                    record["name"] = edit.free_name(record.get("name", "GameObject"))
        tops = edit.insert(records, fresh_ids=clash)
        if parent is not None:
            with edit.moving_many():
                for top in filter(None, tops):
                    edit.move(top, parent)
    document.selection.set(filter(None, tops))
    return tops
