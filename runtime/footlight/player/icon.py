"""A game's icon: the image that its settings name, or else Footlight's."""

from pathlib import Path

from PySide6.QtGui import QImage

from footlight.assets import Project
from footlight.assets.images import decode_image, measure_image, to_qimage
from footlight.errors import FootlightError

_DEFAULT = Path(__file__).with_name("icon.svg")


def icon_image(project: Project, side: int) -> QImage:
    """The icon in the middle of a square. Small pixel art stays sharp."""
    path = project.settings.window.icon
    try:
        file = project.assets.file_of(path) if path else _DEFAULT
        natural = measure_image(file, path or "")
        scale = side / max(natural)
        width, height = (max(1, round(each * scale)) for each in natural)
        blocky = scale >= 2 and file.suffix.lower() != ".svg"
        image = to_qimage(decode_image(file, path or "", None if blocky else (width, height)))
    except FootlightError as error:
        raise FootlightError(f"The window's icon cannot be used. {error.reason}", path) from None
    return image.scaled(width, height).copy((width - side) // 2, (height - side) // 2, side, side)
