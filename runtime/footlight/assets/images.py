"""Image decoding. Qt is imported on first use, and needs no display and no application."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from footlight.errors import FootlightError

if TYPE_CHECKING:
    from PySide6.QtGui import QImage, QImageReader

Pixels = NDArray[np.uint32]
Size = tuple[int, int]

IMAGE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".svg")
MAX_IMAGE_SIDE = 16384
MAX_IMAGE_PIXELS = 8192 * 8192
MAX_IMAGE_FILE_BYTES = 256 << 20


def measure_image(file: Path, shown: str) -> Size:
    """An image's upright width and height, from its header alone."""
    return _open(file, shown)[1]


def decode_image(file: Path, shown: str, size: Size | None = None) -> Pixels:
    """An image as premultiplied 0xAARRGGBB, top row first, scaled to `size` if one is given."""
    from PySide6.QtCore import QSize, Qt
    from PySide6.QtGui import QImage

    reader, natural = _open(file, shown)
    wanted = QSize(*(size or natural))
    if reader.format() == b"svg":
        reader.setScaledSize(wanted)
    image = reader.read()
    if image.isNull():
        raise FootlightError(f"The image is damaged: {reader.errorString()}.", shown)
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


def _open(file: Path, shown: str) -> tuple[QImageReader, Size]:
    from PySide6.QtGui import QImageIOHandler, QImageReader

    try:
        if file.stat().st_size > MAX_IMAGE_FILE_BYTES:
            limit = MAX_IMAGE_FILE_BYTES >> 20
            raise FootlightError(f"The file is over the limit of {limit} MB.", shown)
    except OSError as error:
        raise FootlightError(f"The file cannot be read: {error.strerror}.", shown) from None
    # Qt's own limit would refuse the largest 16-bit images that ours allows.
    QImageReader.setAllocationLimit(MAX_IMAGE_PIXELS * 8 >> 20)
    reader = QImageReader(str(file))
    reader.setAutoTransform(True)
    stored = reader.size()
    if stored.isEmpty():
        raise FootlightError("This is not a PNG, JPEG, WebP or SVG image, or it is damaged.", shown)
    if reader.transformation() & QImageIOHandler.Transformation.TransformationRotate90:
        stored.transpose()
    size = stored.width(), stored.height()
    refuse_oversize(size, shown)
    return reader, size
