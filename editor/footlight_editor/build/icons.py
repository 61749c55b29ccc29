"""A game's icon as the file that each system wants. Both containers can hold PNG images."""

import struct
import sys
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImageWriter

from footlight.assets import Project
from footlight.player.icon import icon_image

_ICO_SIDES = (16, 32, 48, 256)
_ICNS_SIDES = {b"ic07": 128, b"ic08": 256, b"ic09": 512}


def write_icon(project: Project, folder: Path, system: str = sys.platform) -> Path:
    """Write icon.ico, icon.icns or icon.png, and return it."""
    ending, encode = {"win32": (".ico", _ico), "darwin": (".icns", _icns)}.get(
        system, (".png", _png)
    )
    file = folder / f"icon{ending}"
    file.write_bytes(encode(project))
    return file


def _png(project: Project, side: int = 256) -> bytes:
    encoded = QBuffer()
    QImageWriter(encoded, b"png").write(icon_image(project, side))
    return bytes(encoded.data().data())


def _ico(project: Project) -> bytes:
    images = [_png(project, side) for side in _ICO_SIDES]
    head, offset = struct.pack("<3H", 0, 1, len(images)), 6 + 16 * len(images)
    for side, image in zip(_ICO_SIDES, images, strict=True):
        head += struct.pack("<4B2H2I", side % 256, side % 256, 0, 0, 1, 32, len(image), offset)
        offset += len(image)
    return head + b"".join(images)


def _icns(project: Project) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(data)) + data

    images = (chunk(kind, _png(project, side)) for kind, side in _ICNS_SIDES.items())
    return chunk(b"icns", b"".join(images))
