"""What all assets share: identity, placeholders and change in place."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Self

from footlight.errors import FootlightError
from footlight.fields import Referable, declare

if TYPE_CHECKING:
    from footlight.assets.database import AssetDatabase

_revisions = itertools.count(1)
_revision = 0


def revision() -> int:
    """A number that rises whenever any asset changes in place."""
    return _revision


def note_change() -> None:
    """Raise `revision`, so that whatever was derived from assets is worked out again."""
    global _revision
    _revision = next(_revisions)


@dataclass(slots=True)
class Origin:
    """Where an asset came from, or, for a placeholder, what was asked for."""

    id: str | None
    path: str | None
    database: AssetDatabase | None = None
    error: FootlightError | None = None
    kind: type[Asset] | None = None
    owner: Asset | None = None
    part_name: str = ""


class Asset(Referable):
    """Something that a file of the project holds. A reload changes it in place.

    A subclass keeps its content in its `__dict__` and need not call `super().__init__`. It may
    have fields of its own called `id`, `path` or `name`: the database reads only `origin`.
    """

    origin: Origin | None = None

    @property
    def id(self) -> str | None:
        """The stable id, or None for an asset made in code."""
        return self.origin.id if self.origin else None

    @property
    def path(self) -> str | None:
        """Such as "assets/ship.png", or "assets/tiles.png#grass" for a part of a file."""
        return self.origin.path if self.origin else None

    @property
    def name(self) -> str:
        """The part's name, or the file's without its ending."""
        if self.origin is None:
            return type(self).__name__
        origin = self.origin
        if origin.error and origin.path and "#" in origin.path:
            return origin.path.rpartition("#")[2]
        return origin.part_name or PurePosixPath(origin.path or origin.id or "").stem

    @property
    def missing(self) -> bool:
        """Whether this is a placeholder for an asset that is absent or broken."""
        return self.origin is not None and self.origin.error is not None

    @property
    def memory_bytes(self) -> int:
        """Roughly what the content takes in memory now."""
        return 1024

    def reference(self) -> dict[str, str] | None:
        """How files refer to this asset, or None if it was made in code."""
        if self.origin is None:
            return None
        pairs = (("asset", self.origin.id), ("path", self.origin.path))
        return {key: value for key, value in pairs if value is not None}

    @classmethod
    def placeholder(cls) -> Self:
        """The content that stands in for a missing asset of this kind."""
        return cls.__new__(cls)

    def adopt(self, fresh: Self) -> None:
        """Take the content of a newly read asset, and keep this one's identity."""
        content = {**vars(fresh), "origin": self.origin}
        self.__class__ = type(fresh)
        self.__dict__ = content

    def prepare(self) -> None:
        """Do now, on any thread, the slow work that is otherwise put off until first use.

        It raises FootlightError if the asset turns out to be broken.
        """
        if self.origin and self.origin.error:
            raise self.origin.error.with_traceback(None)

    def part_names(self) -> dict[str, str]:
        """The names of the assets inside this one, by a key that outlives their renaming."""
        return {}

    def make_part(self, key: str) -> Asset | None:
        """A new asset for a key of `part_names`. The key "" asks for the file's usual form."""
        return None

    def __repr__(self) -> str:
        place = f" {self.origin.path or self.origin.id}" if self.origin else ""
        return f"<{'missing ' if self.missing else ''}{type(self).__name__}{place}>"


declare(Asset, {})  # `origin` is no field of a data asset.


def main_asset(asset: Asset) -> Asset:
    """The asset of the whole file that `asset` is a part of, or else `asset` itself."""
    while asset.origin and asset.origin.owner is not None:
        asset = asset.origin.owner
    return asset
