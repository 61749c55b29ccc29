"""The edits that the user made while playing, as they can be offered for keeping."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from footlight.world import World
from footlight_editor.model.editing import operations as ops
from footlight_editor.model.editing.operations import Operation


@dataclass(frozen=True)
class PlayEdit:
    """One line of the list that Stop shows."""

    label: str
    operations: list[Operation]


def list_play_edits(steps: Iterable[tuple[str, list[Operation]]], scene: World) -> list[PlayEdit]:
    """The steps that can be applied to the scene. A value set many times is listed once."""
    names = {object_id: owner.name for object_id, owner in scene.by_id.items()} if steps else {}
    listed: dict[Hashable, PlayEdit] = {}
    for label, done in steps:
        for operation in done:
            if isinstance(operation, ops.Insert):
                names |= {record["id"]: record.get("name", "") for record in operation.records}
        fitting = [part for whole in done for part in whole.parts() if part.object_id in names]
        if any(operation.structural for operation in fitting):
            about = ", ".join(dict.fromkeys(names[each.object_id] for each in fitting[:3]))
            listed[object()] = PlayEdit(f"{label}: {about}", fitting)
            continue
        for operation in fitting:
            listed.pop(operation.slot, None)
            text = f"{names[operation.object_id]}: {_describe(operation)}"
            listed[operation.slot] = PlayEdit(text, [operation])
    return list(listed.values())


def _describe(operation: Operation) -> str:
    if isinstance(operation, ops.SetProperty):
        name, value = operation.name, operation.value
    else:
        assert isinstance(operation, ops.SetFields)
        name, value = next(iter(operation.data.items()))
    return f"{name} = {ops.in_words(value)}"
