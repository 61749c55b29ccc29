"""A render target that Qt can paint and save."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter

from footlight.errors import FootlightError
from footlight.files import write_atomic


class Picture:
    """`pixels` and `image` share their memory: draw into one, and paint the other."""

    def __init__(self) -> None:
        self.pixels = np.zeros((0, 0), np.uint32)
        self.image = QImage()

    def resize(self, width: int, height: int, density: float = 1.0) -> np.ndarray:
        """Take this size in device pixels, and return `pixels`. The same size costs nothing."""
        width, height = max(width, 1), max(height, 1)
        if self.pixels.shape != (height, width):
            pixels = np.zeros((height, width), np.uint32)
            self.image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGB32)
            self.pixels = pixels
        self.image.setDevicePixelRatio(density)
        return self.pixels

    def save(self, path: Path) -> None:
        """Write an image file, of the format that the name's ending gives."""
        encoded = QBuffer()
        writer = QImageWriter(encoded, image_format(path))
        if not writer.write(self.image):
            raise FootlightError(f"The image cannot be written: {writer.errorString()}.", path)
        write_atomic(path, bytes(encoded.data().data()))


def image_format(path: Path) -> bytes:
    """Qt's name for the format of a file to be written. Raises if there is none."""
    name = path.suffix[1:].lower().encode()
    if name not in [bytes(known.data()) for known in QImageWriter.supportedImageFormats()]:
        raise FootlightError("This is not the name of an image. End it with .png or .jpg.", path)
    return name
