"""Work that a frame can break off: a generator that yields between steps and returns its result."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

Steps = Generator[None, None, T]


def at_once(steps: Steps[T]) -> T:
    """Do every step now."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value
