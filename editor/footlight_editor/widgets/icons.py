"""The editor's one family of icons: Material Design Icons 6, as qtawesome ships them."""

import json
import math
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPainter, QPixmap

from footlight_editor.widgets import theme

SIZE = 16

#: The icons of built-in components. An object in the Hierarchy shows the first that it has.
COMPONENT_ICONS = {
    "fl.ui.Button": "gesture-tap-button",
    "fl.ui.Toggle": "checkbox-marked-outline",
    "fl.ui.Slider": "tune-variant",
    "fl.ui.Dropdown": "form-dropdown",
    "fl.ui.InputField": "form-textbox",
    "fl.ui.ScrollRect": "arrow-up-down",
    "fl.ui.GridLayoutGroup": "view-grid-outline",
    "fl.ui.HorizontalLayoutGroup": "view-column-outline",
    "fl.ui.VerticalLayoutGroup": "view-agenda-outline",
    "fl.ui.Scrollbar": "tune-vertical-variant",
    "fl.ui.Canvas": "monitor",
    "fl.ui.Text": "format-text",
    "fl.ui.Image": "image-outline",
    "fl.Camera": "video",
    "fl.SpriteRenderer": "image",
    "fl.ParticleSystem": "creation",
    "fl.TrailRenderer": "weather-windy",
    "fl.AudioSource": "volume-high",
    "fl.AudioListener": "ear-hearing",
    "fl.Animator": "animation-play",
    "fl.CameraFollow": "target",
    "fl.Parallax": "layers-triple",
    "fl.SortingGroup": "layers",
    "fl.Tilemap": "view-grid",
    "fl.TilemapCollider": "border-outside",
    "fl.LineRenderer": "vector-polyline",
    "fl.CharacterController": "run",
    "fl.Rigidbody": "weight",
    "fl.BoxCollider": "square-outline",
    "fl.CircleCollider": "circle-outline",
    "fl.CapsuleCollider": "pill",
    "fl.PolygonCollider": "vector-polygon",
    "fl.EdgeCollider": "vector-line",
    "fl.HingeJoint": "link-variant",
    "fl.DistanceJoint": "link-variant",
    "fl.SpringJoint": "link-variant",
    "fl.SliderJoint": "link-variant",
    "fl.FixedJoint": "link-variant",
    "fl.ui.RawImage": "image-outline",
    "fl.ui.Mask": "crop",
    "fl.ui.RectMask2D": "crop",
    "fl.ui.ContentSizeFitter": "arrow-collapse-all",
    "fl.ui.AspectRatioFitter": "aspect-ratio",
    "fl.ui.LayoutElement": "arrow-expand-all",
    "fl.ui.CanvasScaler": "resize",
    "fl.ui.CanvasGroup": "group",
    "fl.ui.RectTransform": "vector-rectangle",
    "fl.Transform": "axis-arrow",
}


@cache
def _font() -> tuple[str, dict[str, str]]:
    # Importing qtawesome would load and checksum twelve fonts at every start. One is enough.
    spec = find_spec("qtawesome")
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).with_name("fonts")
    font = next(folder.glob("materialdesignicons6-webfont*.ttf"))
    codes = next(folder.glob("materialdesignicons6-webfont-charmap*.json"))
    families = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))
    return families[0], json.loads(codes.read_bytes())


def is_icon(name: str) -> bool:
    """Whether the icon font has this name."""
    return name in _font()[1]


def pixmap(name: str, colour: str = theme.TEXT, size: int = SIZE, scale: float = 2) -> QPixmap:
    """An icon's picture, `size` logical pixels wide at a pixel density of `scale`."""
    family, codes = _font()
    side = round(size * scale)
    font = QFont(family)
    font.setPixelSize(side)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    picture = QPixmap(side, side)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    picture.setDevicePixelRatio(scale)
    return picture


@cache
def icon(name: str, colour: str = theme.TEXT, size: int = SIZE) -> QIcon:
    """The icon of a name such as "play" or "cube-outline"."""
    result = QIcon()
    densest = max((screen.devicePixelRatio() for screen in QGuiApplication.screens()), default=1)
    for scale in range(1, max(2, math.ceil(densest)) + 1):
        picture = pixmap(name, colour, size * scale, 1)
        result.addPixmap(picture)
        result.addPixmap(picture, QIcon.Mode.Selected)
        result.addPixmap(pixmap(name, theme.DISABLED, size * scale, 1), QIcon.Mode.Disabled)
    return result
