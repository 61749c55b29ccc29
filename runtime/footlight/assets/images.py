"""Image decoding. Qt is imported on first use, and needs no display and no application."""

from __future__ import annotations

import os
import re
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from footlight.assets.svg import MAX_SVG_BYTES, check_svg
from footlight.errors import FootlightError
from footlight.files import reading

if TYPE_CHECKING:
    from PySide6.QtGui import QImage, QImageReader

Pixels = NDArray[np.uint32]
Size = tuple[int, int]

IMAGE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".svg")
MAX_IMAGE_SIDE = 16384
MAX_IMAGE_PIXELS = 8192 * 8192
MAX_IMAGE_FILE_BYTES = 256 << 20

_SIGNATURE = re.compile(rb"(?P<png>\x89PNG)|(?P<jpeg>\xff\xd8)|(?P<webp>RIFF....WEBP)", re.DOTALL)
_NO_IMAGE = "This is not a PNG, JPEG, WebP or SVG image, or it is damaged."
_first_use = threading.Lock()


def measure_image(file: Path, shown: str) -> Size:
    """An image's upright width and height, from its header alone."""
    form = _format_of(file, shown)
    return _webp(file, shown, False)[1] if form == "webp" else _open(file, shown, form)[1]


def decode_image(file: Path, shown: str, size: Size | None = None) -> Pixels:
    """An image as premultiplied 0xAARRGGBB, top row first, scaled to `size` if one is given."""
    form = _format_of(file, shown)
    from PySide6.QtCore import QSize, Qt
    from PySide6.QtGui import QImage

    if form != "webp":
        reader, natural = _open(file, shown, form)
        if form == "svg":
            reader.setScaledSize(QSize(*(size or natural)))
        image = reader.read()
        if image.isNull():
            raise FootlightError(f"The image is damaged: {reader.errorString()}.", shown)
    else:
        rgba, natural = _webp(file, shown, True)
        image = QImage(rgba, *natural, QImage.Format.Format_RGBA8888).copy()
    wanted = QSize(*(size or natural))
    # Going by way of straight 8-bit alpha gives the same pixels for every bit depth.
    image.convertTo(QImage.Format.Format_ARGB32)
    image.convertTo(QImage.Format.Format_ARGB32_Premultiplied)
    if image.size() != wanted:
        smooth = Qt.TransformationMode.SmoothTransformation
        image = image.scaled(wanted, Qt.AspectRatioMode.IgnoreAspectRatio, smooth)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def to_qimage(pixels: Pixels) -> QImage:
    """A QImage with its own copy of premultiplied pixels."""
    from PySide6.QtGui import QImage

    height, width = pixels.shape
    rows = np.ascontiguousarray(pixels)
    return QImage(rows.data, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy()


def fit_within(size: Size, longest: int) -> Size:
    """`size`, shrunk in proportion until no side is over `longest`."""
    scale = min(1.0, longest / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def refuse_oversize(size: Size, shown: str | None) -> None:
    """Raise if an image of this size is past the limits."""
    if max(size) > MAX_IMAGE_SIDE or size[0] * size[1] > MAX_IMAGE_PIXELS:
        limits = f"{MAX_IMAGE_SIDE} a side and {MAX_IMAGE_PIXELS:,} in all"
        raise FootlightError(
            f"The image is {size[0]} x {size[1]} pixels; the limit is {limits}.", shown
        )


def prepare_decoder() -> None:
    """Call it before workers decode. Qt takes the first thread that uses it for the main one."""
    with _first_use:
        _make_qt_types()


def _format_of(file: Path, shown: str) -> str:
    """Found here and not by Qt, so that no other decoder of Qt's ever sees the file."""
    prepare_decoder()
    with reading(file, MAX_IMAGE_FILE_BYTES, shown), file.open("rb") as stream:
        if signature := _SIGNATURE.match(stream.read(12)):
            return str(signature.lastgroup)
    if file.suffix.lower() != ".svg":
        raise FootlightError(_NO_IMAGE, shown)
    from PySide6.QtGui import QGuiApplication

    with reading(file, MAX_SVG_BYTES, shown):
        check_svg(file.read_bytes(), shown, isinstance(QGuiApplication.instance(), QGuiApplication))
    return "svg"


@cache
def _make_qt_types() -> object:
    """PySide makes a type when it is first used, and crashes if two threads do so at once."""
    from PySide6.QtCore import QLoggingCategory, QSize, Qt
    from PySide6.QtGui import QGuiApplication, QImage, QImageIOHandler, QImageReader

    # libpng would complain of Photoshop's colour profiles, naming no file. Real faults raise.
    QLoggingCategory.setFilterRules("qt.gui.imageio.info=false\nqt.gui.imageio.warning=false")
    # With arguments, as in `_open`, since choosing among the overloads makes types too.
    QImageReader(os.devnull, b"png").transformation(), QImage().size()
    enums = QImage.Format, QImageIOHandler.Transformation, Qt.TransformationMode, Qt.AspectRatioMode
    return enums, QSize, QGuiApplication.instance


def _webp(file: Path, shown: str, decode: bool) -> tuple[bytes, Size]:
    """Qt's own reader refuses the smallest files, and on some systems lacks its library."""
    from PIL import Image

    try:
        with Image.open(file, formats=["WEBP"]) as image:
            refuse_oversize(image.size, shown)
            return image.convert("RGBA").tobytes() if decode else b"", image.size
    except (OSError, EOFError, Image.DecompressionBombError):
        raise FootlightError(_NO_IMAGE, shown) from None


def _open(file: Path, shown: str, form: str) -> tuple[QImageReader, Size]:
    from PySide6.QtGui import QImageIOHandler, QImageReader

    # Qt's own limit would refuse the largest 16-bit images that ours allows.
    QImageReader.setAllocationLimit(MAX_IMAGE_PIXELS * 8 >> 20)
    reader = QImageReader(str(file), form.encode())
    reader.setAutoDetectImageFormat(False)
    reader.setAutoTransform(True)
    stored = reader.size()
    if stored.isEmpty():
        raise FootlightError(_NO_IMAGE, shown)
    if reader.transformation() & QImageIOHandler.Transformation.TransformationRotate90:
        stored.transpose()
    size = stored.width(), stored.height()
    refuse_oversize(size, shown)
    return reader, size
