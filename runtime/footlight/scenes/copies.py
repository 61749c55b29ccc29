"""Copying records, as for duplicating and pasting."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from footlight.files import new_id
from footlight.scenes.format import Record


def fresh_copies(records: list[Record]) -> list[Record]:
    """Copies with new ids. References among them point to the copies; others are unchanged."""
    return with_ids(records, {record["id"]: new_id() for record in records})


def with_ids(records: list[Record], new: Mapping[str, str]) -> list[Record]:
    """Copies in which each id that `new` lists is replaced, wherever it is used."""
    copies = [relinked(record, new) for record in records]
    for copy in copies:
        for key in ("id", "parent"):
            if copy.get(key) in new:
                copy[key] = new[copy[key]]
    return copies


def relinked(data: Any, new: Mapping[str, str]) -> Any:
    """A copy of file data whose references to objects use the new ids."""
    if type(data) is list:
        return [relinked(item, new) for item in data]
    if type(data) is not dict:
        return data
    target = data.get("object")
    if type(target) is str and target in new and data.keys() <= {"object", "component"}:
        return data | {"object": new[target]}
    return {key: relinked(value, new) for key, value in data.items()}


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
