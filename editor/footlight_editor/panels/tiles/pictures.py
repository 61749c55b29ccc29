"""Drawing a tile, for the palette and under the brush."""

from typing import Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from footlight.assets import Sprite, revision
from footlight.physics.fitting import traced
from footlight.tilemap.tile_set import Tile, sprites_of
from footlight_editor.panels.scene.physics_gizmos import ONE_WAY, SOLID
from footlight_editor.widgets import theme
from footlight_editor.widgets.icons import icon
from footlight_editor.widgets.pictures import draw_fitted, sprite_image

_LONGEST_SIDE = 256
#: The corners of each collider in a tile's picture, from its lower left.
_OUTLINES = {
    "solid": ((0, 0), (1, 0), (1, 1), (0, 1)),
    "one_way": ((0, 1), (1, 1)),
    "slope_up": ((0, 0), (1, 1), (1, 0)),
    "slope_down": ((0, 1), (1, 0), (0, 0)),
}


class TilePictures:
    """Keeps the images of the tiles that it has drawn, until an asset changes."""

    def __init__(self) -> None:
        self._images: dict[Sprite, QImage] = {}
        self._revision = revision()

    def image(self, tile: Tile | None) -> QImage:
        """Its first sprite."""
        if self._revision != revision():
            self._images, self._revision = {}, revision()
        if (sprite := sprites_of(tile)[0]) not in self._images:
            self._images[sprite] = sprite_image(sprite, _LONGEST_SIDE)
        return self._images[sprite]

    def draw(self, painter: QPainter, area: QRectF, tile: Tile) -> None:
        """One of several sprites has a badge, as it would look like its first."""
        draw_fitted(painter, area, self.image(tile))
        if len(tile.sprites) > 1:
            badge = QRectF(area.center(), area.bottomRight()).toRect()
            painter.fillRect(badge, QColor(theme.FIELD))
            icon("auto-fix" if tile.mode == "auto" else "play").paint(painter, badge)

    def draw_collider(self, painter: QPainter, area: QRectF, tile: Tile) -> None:
        painter.setPen(QPen(QColor(ONE_WAY if tile.collider == "one_way" else SOLID), 1))
        for corners in _collider_outlines(tile):
            points = (QPointF(x * area.width(), -y * area.height()) for x, y in corners)
            painter.drawPolygon([area.bottomLeft() + point for point in points])


def _collider_outlines(tile: Tile) -> list[Any]:
    own: list[Any] = [*tile.outlines, *([*line, *line[::-1]] for line in tile.lines)]
    if tile.collider == "custom" or (own and tile.collider == "one_way"):
        return own or [traced(sprites_of(tile)[0].region)]
    return [_OUTLINES[tile.collider]] if tile.collider in _OUTLINES else []
