"""Showing textures and sprites."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from footlight.assets import AssetDatabase, Sprite
from footlight.assets.images import to_qimage
from footlight.scenes import DataFile
from footlight.scenes.asset import PrefabFile
from footlight_editor.widgets import theme

_CHEQUER = 8
_PLAY_SIGN = (0.72, 0.66), (1, 0.83), (0.72, 1)


def sprite_image(sprite: Sprite, longest: int | None = None) -> QImage:
    """A sprite's picture, upright, shrunk to a longest side if one is given. Any thread may ask."""
    texture, x, y, width, height, rotated, *_ = sprite.own_region
    # The other sprites of a sheet will want the same pixels. A lone image's are not kept.
    pixels = texture.pixels if sprite.frame.rect else texture.peek()
    image = to_qimage(np.rot90(pixels[y : y + height, x : x + width], int(rotated)))
    return shrunk(image, longest) if longest else image


def prefab_image(assets: AssetDatabase, prefab: PrefabFile, longest: int) -> QImage | None:
    """The first sprite of a prefab, in its colour, if it has one. Any thread may ask."""
    for record in prefab.data.records:
        for part in record.get("components", ()):
            if part.get("$type") == "fl.SpriteRenderer" and type(part.get("sprite")) is dict:
                image = sprite_image(assets.resolve(part["sprite"], Sprite), longest)
                with suppress(TypeError, ValueError):
                    return (
                        _tinted(image, QColor.fromRgbF(*part["color"][:3]))
                        if "color" in part
                        else image
                    )
                return image
    return None


def data_image(assets: AssetDatabase, file: DataFile, longest: int) -> QImage | None:
    """A clip's first frame with a sign that it plays, or four of a tile set's tiles."""
    match file.type_name, file.values:
        case "fl.AnimationClip", {"frames": [{"sprite": dict(first)}, *_]}:
            shown, across = [first], 1
        case "fl.TileSet", {"tiles": dict(tiles)} if tiles:
            shown, across = list(islice(_first_sprites(tiles.values()), 4)), 2
        case _:
            return None
    image, side = QImage(longest, longest, QImage.Format.Format_ARGB32), longest / across
    image.fill(0)
    with QPainter(image) as painter:
        for n, reference in enumerate(shown):
            area = QRectF(n % 2 * side, n // 2 * side, side, side).adjusted(4, 4, -4, -4)
            draw_fitted(painter, area, sprite_image(assets.resolve(reference, Sprite), longest))
        if across == 1:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(QColor(theme.TEXT))
            painter.drawPolygon([QPointF(x, y) * longest for x, y in _PLAY_SIGN])
    return image


def _first_sprites(tiles: Iterable[object]) -> Iterator[dict[str, str]]:
    for tile in tiles:
        match tile:
            case {"sprites": [dict(first), *_]}:
                yield first


def _tinted(image: QImage, colour: QColor) -> QImage:
    tinted = image.copy()
    with QPainter(tinted) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
        painter.fillRect(tinted.rect(), colour)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
        painter.drawImage(0, 0, image)
    return tinted


def shrunk(image: QImage, longest: int) -> QImage:
    """An image with no side over `longest`."""
    if max(image.width(), image.height()) <= longest:
        return image
    size = image.size().scaled(longest, longest, Qt.AspectRatioMode.KeepAspectRatio)
    smooth = Qt.TransformationMode.SmoothTransformation
    return image.scaled(size.expandedTo(QSize(1, 1)), Qt.AspectRatioMode.IgnoreAspectRatio, smooth)


def chequers() -> QBrush:
    """What shows through transparent pixels."""
    tile = QImage(2 * _CHEQUER, 2 * _CHEQUER, QImage.Format.Format_RGB32)
    tile.fill(QColor(theme.HEADER))
    with QPainter(tile) as painter:
        for corner in (0, _CHEQUER):
            painter.fillRect(corner, corner, _CHEQUER, _CHEQUER, QColor(theme.BUTTON))
    return QBrush(tile)


def draw_fitted(painter: QPainter, area: QRectF, image: QImage, backdrop: bool = False) -> None:
    """Draw an image as large as fits, in the middle of `area`. Small art stays crisp."""
    scale = min(area.width() / image.width(), area.height() / image.height())
    target = QRectF(0, 0, image.width() * scale, image.height() * scale)
    target.moveCenter(area.center())
    if backdrop:
        painter.fillRect(target, chequers())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale < 2)
    painter.drawImage(target, image)


class Preview(QWidget):
    """An image on chequers."""

    def __init__(self, height: int = 180) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.setFixedHeight(height)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_image(self, image: QImage | None) -> None:
        """Show an image. With None the preview is hidden."""
        self.image = image and shrunk(image, 3 * self.height())
        self.setHidden(image is None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            if self.image:
                draw_fitted(painter, QRectF(self.rect().adjusted(8, 8, -8, -8)), self.image, True)
