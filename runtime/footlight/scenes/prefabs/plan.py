"""One version of a prefab, with all that is nested in it expanded."""

from __future__ import annotations

import hashlib
import marshal
from collections.abc import Iterable
from functools import cached_property, partial

from footlight.scenes.copies import member_id, renamed, targets_in
from footlight.scenes.format import Record
from footlight.scenes.prefabs.overrides import Address
from footlight.scenes.prefabs.values import TRANSFORM, keyed, placement_of


class Plan:
    """What instances are made from and compared with. It never changes.

    Its `records` go by inner id, in hierarchy order. A prefab that cannot be used has a plan of one
    empty object, and a `problem`.
    """

    def __init__(self, records: Iterable[Record], problem: str = "") -> None:
        self.records = {record["id"]: record for record in records}
        self.problem = problem
        #: The fields, such as its position, that every instance overrides.
        self.placement = [
            Address("", key, name)
            for key, component in keyed(self.records[""]).items()
            for name in placement_of(component)
        ]
        self._defaults = {Address("", "", "name"), *self.placement}

    @cached_property
    def version(self) -> str:
        """Names this content, so that a copied record can say what it was expanded from."""
        if self.problem:
            return ""
        # Later forms than the second also say which values are one object.
        return hashlib.sha256(marshal.dumps(list(self.records.values()), 2)).hexdigest()[:16]

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {inner: [] for inner in self.records}
        for inner, record in self.records.items():
            if inner:
                children[record["parent"]].append(inner)
        return children

    @cached_property
    def _referring(self) -> set[str]:
        return {inner for inner, record in self.records.items() if targets_in(record)}

    @classmethod
    def placeholder(cls, problem: str) -> Plan:
        record = {"id": "", "name": "Missing Prefab", "components": [{"$type": TRANSFORM}]}
        return cls([record], problem)

    def is_like(self, other: Plan) -> bool:
        return self is other or self.version == other.version

    def is_default(self, address: Address) -> bool:
        """Whether it is the name or the placement, which Apply All and Revert All skip."""
        return (*address[:2], address.field.partition(".")[0]) in self._defaults

    def member(self, root_id: str, inner: str) -> Record:
        """One object as it is in an instance with no overrides. Its values are shared."""
        record = self.records[inner]
        if inner in self._referring:
            return renamed(record, partial(member_id, root_id))
        copy = record | {"id": member_id(root_id, inner)}
        if inner:
            copy["parent"] = member_id(root_id, record["parent"])
        return copy
