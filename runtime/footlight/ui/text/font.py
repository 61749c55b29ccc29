"""Font files as assets."""

from footlight.assets import Asset, Source
from footlight.errors import FootlightError
from footlight.files import reading

FONT_ENDINGS = (".ttf", ".otf", ".ttc")
MAX_FONT_BYTES = 128 << 20

_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf")


class Font(Asset):
    """A TrueType or OpenType font. A missing one shows as the system's font."""

    data = b""

    @property
    def memory_bytes(self) -> int:
        return super().memory_bytes + len(self.data)


def read_font(source: Source) -> Font:
    """Import a font file."""
    font = Font()
    with reading(source.file, MAX_FONT_BYTES, source.path):
        font.data = source.file.read_bytes()
    if not font.data.startswith(_SIGNATURES):
        raise FootlightError("This is not a TrueType or OpenType font.", source.path)
    return font
