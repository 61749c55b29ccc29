"""The simplest of a world's services."""

from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Store(dict[K, V]):
    """A dictionary that `world.service` can make. It is emptied when its world ends."""

    def __init__(self, world: object) -> None:
        super().__init__()

    def close(self) -> None:
        self.clear()
