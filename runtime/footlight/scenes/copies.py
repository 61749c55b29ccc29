"""Copying records under other ids, as for duplicating, pasting and prefab instances."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from footlight.files import new_id
from footlight.scenes.format import LINK, Record, root_among


def member_id(root_id: str, inner_id: str) -> str:
    """The id that an object of a prefab has in an instance. The top object's inner id is ""."""
    return f"{root_id}/{inner_id}" if root_id and inner_id else root_id or inner_id


def inner_id(root_id: str, object_id: str) -> str | None:
    """The inverse of `member_id`, or None for an id that is not of that instance."""
    if object_id == root_id:
        return ""
    prefix = f"{root_id}/" if root_id else ""
    return object_id[len(prefix) :] if object_id.startswith(prefix) else None


def fresh_ids(records: list[Record]) -> dict[str, str]:
    """A new id for each record. Those within an instance stay derived from the instance's."""
    new: dict[str, str] = {}
    roots: set[str] = set()
    for record in records:
        old = record["id"]
        root = root_among(old, roots) if roots else None
        new[old] = new_id() if root is None else new[root] + old[len(root) :]
        if LINK in record:
            roots.add(old)
    return new


def fresh_copies(records: list[Record]) -> list[Record]:
    """Copies with new ids. References among them point to the copies; others are unchanged."""
    return with_ids(records, fresh_ids(records))


def with_ids(records: list[Record], new: Mapping[str, str]) -> list[Record]:
    """Copies in which each id that `new` lists is replaced, wherever it is used."""
    return [renamed(record, lambda old: new.get(old, old)) for record in records]


def renamed(record: Record, rename: Callable[[str], str], share: bool = False) -> Record:
    """A copy of an object's record with its id, its parent and its references renamed.

    With `share`, one that refers to nothing shares its values with the original.
    """
    copy = dict(record) if share and not targets_in(record) else relinked(record, rename)
    for key in ("id", "parent"):
        if key in copy:
            copy[key] = rename(copy[key])
    return copy


def relinked(data: Any, rename: Callable[[str], str | None]) -> Any:
    """A copy of file data with its references to objects renamed. None empties a reference."""
    if type(data) is list:
        return [relinked(item, rename) for item in data]
    if type(data) is not dict:
        return data
    if _is_reference(data):
        target = rename(data["object"])
        return None if target is None else data | {"object": target}
    return {key: relinked(value, rename) for key, value in data.items()}


def targets_in(data: Any) -> list[str]:
    """The ids of the objects that some file data refers to."""
    targets, items = [], [data]
    for item in items:
        if type(item) is list:
            items += item
        elif type(item) is dict:
            if "object" in item and _is_reference(item):
                targets.append(item["object"])
            else:
                items += item.values()
    return targets


def split_trees(records: list[Record]) -> list[list[Record]]:
    """Group records, each after its parent, by their top object."""
    trees: list[list[Record]] = []
    tree_of: dict[str | None, list[Record]] = {}
    for record in records:
        tree = tree_of.get(record.get("parent"))
        if tree is None:
            trees.append(tree := [])
        tree.append(record)
        tree_of[record["id"]] = tree
    return trees


def _is_reference(data: dict[str, Any]) -> bool:
    return type(data.get("object")) is str and data.keys() <= {"object", "component"}
