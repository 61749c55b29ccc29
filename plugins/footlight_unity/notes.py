"""What an import has to tell: what it refused, what it lost and what it had to assume."""

from typing import Literal, NamedTuple

Kind = Literal["refused", "lost", "assumed", "kept"]


class Note(NamedTuple):
    """`path` is a file of the source, and `place` an object in it, such as "Menu/Title".

    A note of the kind "kept" is about something in the project that was left as the user has it.
    """

    kind: Kind
    text: str
    path: str = ""
    line: int | None = None
    place: str = ""
