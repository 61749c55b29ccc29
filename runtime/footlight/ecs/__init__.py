"""Data-only components, queries and systems, in the same world as every other object."""

from footlight.ecs.data import Data, Tag
from footlight.ecs.queries import Columns, Query, query
from footlight.ecs.systems import system

__all__ = ["Columns", "Data", "Query", "Tag", "query", "system"]
