"""Plain text files as assets."""

from typing import Any, Self

from footlight.assets.asset import Asset
from footlight.assets.importers import Source
from footlight.files import parse_json

TEXT_ENDINGS = (".txt", ".csv", ".json")


class TextAsset(Asset):
    """The text of a .txt, .csv or .json file."""

    def __init__(self, text: str) -> None:
        self.text = text

    @classmethod
    def placeholder(cls) -> Self:
        return cls("")

    @property
    def memory_bytes(self) -> int:
        return super().memory_bytes + len(self.text)

    def json(self) -> Any:
        """The text, parsed anew as JSON."""
        return parse_json(self.text, self.path or "text")


def read_text_asset(source: Source) -> TextAsset:
    """Import a text file."""
    return TextAsset(source.text())
