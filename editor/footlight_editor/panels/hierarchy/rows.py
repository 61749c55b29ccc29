"""How a row of the Hierarchy looks, and where its parts lie."""

from functools import cache
from typing import Literal

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter

from footlight.scenes import class_of
from footlight.world import GameObject
from footlight_editor.model import prefabs
from footlight_editor.model.context import Context
from footlight_editor.model.objects.scene_state import Marks, SceneState
from footlight_editor.panels.hierarchy.crowds import Crowd
from footlight_editor.panels.hierarchy.outline import Row
from footlight_editor.widgets import icons, theme

HEIGHT = 20
INDENT = 14
PREFAB_BLUE = "#8fbfff"

Part = Literal["arrow", "name", "crowd", "hidden", "locked"]

_SLOT = 18
_CROWD_WIDTH = 52
_LEAST_ROOM_FOR_A_NAME = 130
_LONGEST_NAME = 200
_MARK_ICONS = {"hidden": ("eye-outline", "eye-off"), "locked": ("lock-open-outline", "lock")}
_pixmap = cache(icons.pixmap)
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def ink_of(link: prefabs.Link | None) -> str:
    """The colour of the name of an object that comes from this prefab, or from none."""
    return theme.TEXT if link is None else theme.ERROR if link.problem else PREFAB_BLUE


def look_of(owner: GameObject) -> tuple[str, str]:
    """The name and colour of an object's icon."""
    link = prefabs.link_of(owner)
    if link and link.is_root:
        return "cube-scan" if link.is_variant else "cube", ink_of(link)
    classes = [class_of(component) for component in owner._components]
    if None in classes:
        return "alert", theme.WARNING
    names = {cls.type_name for cls in classes if cls}
    for type_name, icon in icons.COMPONENT_ICONS.items():
        if type_name in names:
            return icon, theme.DIM
    scripted = any(not name.startswith("fl.") for name in names)
    return "language-python" if scripted else "cube-outline", theme.DIM


class RowLayout:
    """The geometry of the rows in sight. Deep in a tree, they shift left to stay readable."""

    def __init__(self, rows: list[Row], width: int, scroll: int) -> None:
        self.rows, self.width, self._scroll = rows, width, scroll
        depths = [row.depth for row in rows] or [0]
        self._levels = max(1, (width - _LEAST_ROOM_FOR_A_NAME) // INDENT)
        self._shift = min(min(depths), max(0, max(depths) - self._levels))

    def row_at(self, y: int) -> Row | None:
        index = (y + self._scroll) // HEIGHT - self._scroll // HEIGHT
        return self.rows[index] if 0 <= index < len(self.rows) and self.rows[index].owner else None

    def area(self, row: Row) -> QRect:
        return QRect(0, row.number * HEIGHT - self._scroll, self.width, HEIGHT)

    def part(self, row: Row, part: Part) -> QRect:
        area = self.area(row)
        left = 2 + INDENT * min(row.depth - self._shift, self._levels)
        if part == "name":
            return area.adjusted(left + 2 * _SLOT, 0, 0, 0)
        if part == "crowd":
            return QRect(
                self.width - 2 * _SLOT - _CROWD_WIDTH - 4, area.top(), _CROWD_WIDTH, HEIGHT
            )
        right = {"hidden": self.width - _SLOT - 2, "locked": self.width - 2 * _SLOT - 2}
        return QRect(right.get(part, left), area.top(), _SLOT, HEIGHT)

    def part_at(self, row: Row, x: int) -> Part:
        parts: list[Part] = ["hidden", "locked"]
        if row.has_children:
            parts.append("arrow")
        if row.crowd:
            parts.append("crowd")
        spans = ((part, self.part(row, part)) for part in parts)
        return next((part for part, span in spans if span.left() <= x <= span.right()), "name")


class RowPainter:
    """Paints rows for one paint event."""

    def __init__(self, context: Context, painter: QPainter, layout: RowLayout) -> None:
        self._painter, self._layout = painter, layout
        self._state = context.service(SceneState)
        self._density = painter.device().devicePixelRatio()

    def paint(self, row: Row, fill: str | None, hovered: bool) -> None:
        painter, layout, owner = self._painter, self._layout, row.owner
        if fill:
            painter.fillRect(layout.area(row), QColor(fill))
        arrow, name = layout.part(row, "arrow"), layout.part(row, "name")
        if row.has_children:
            self._icon("menu-down" if row.unfolded else "menu-right", theme.DIM, arrow)
        icon, tint = look_of(owner)
        active = owner.active_in_hierarchy
        self._icon(icon, tint if active else theme.DISABLED, arrow.translated(_SLOT - 2, 0))
        if prefabs.is_added(owner):
            self._icon("plus-circle", theme.AXIS_Y, arrow.translated(_SLOT + 6, 8), 10)
        marks: dict[Part, Marks] = {"hidden": self._state.hidden, "locked": self._state.locked}
        for part, marked in marks.items():
            on = marked.covers(owner._entity)
            if on or hovered:
                colour = theme.TEXT if owner in marked else theme.DISABLED if on else theme.DIM
                self._icon(_MARK_ICONS[part][on], colour, layout.part(row, part))
                name.setRight(layout.part(row, part).left() - 2)
        if row.crowd:
            self._crowd(row.crowd, badge := layout.part(row, "crowd"))
            name.setRight(badge.left() - 4)
        ink = QColor(ink_of(prefabs.link_of(owner)))
        ink.setAlphaF(1.0 if active else 0.45)
        painter.setPen(ink)
        text = owner.name[:_LONGEST_NAME]
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, name.width())
        painter.drawText(name, _ONE_LINE, text)

    def _crowd(self, crowd: Crowd, badge: QRect) -> None:
        painter = self._painter
        painter.fillRect(badge.adjusted(0, 2, 0, -2), QColor(theme.HOVER))
        self._icon("menu-down" if crowd.unfolded else "menu-right", theme.TEXT, badge)
        painter.setPen(QColor(theme.TEXT))
        at_right = _ONE_LINE | Qt.AlignmentFlag.AlignRight
        painter.drawText(badge.adjusted(0, 0, -5, 0), at_right, _short(crowd.size))

    def _icon(self, name: str, colour: str, slot: QRect, size: int = icons.SIZE) -> None:
        picture = _pixmap(name, colour, size, self._density)
        self._painter.drawPixmap(slot.left() + 1, slot.top() + 2, picture)


def _short(count: int) -> str:
    if count < 10_000:
        return str(count)
    return f"{count // 1000}k" if count < 1_000_000 else f"{count / 1e6:.1f}M"


def tip_for(row: Row, part: Part) -> str:
    """What resting the mouse on a part of a row tells."""
    owner = row.owner
    if part == "crowd" and row.crowd:
        return f"{row.crowd.size:,} objects here have this name. Click to list or fold them."
    if part == "name":
        missing = [each.type_name for each in owner._components if class_of(each) is None]
        notes = [f"The script {name} is missing, or did not load." for name in missing]
        if link := prefabs.link_of(owner):
            notes.append(link.problem or f"From {link.path}")
        return "\n".join([owner.name[:_LONGEST_NAME], *notes])
    return {
        "arrow": "Fold or unfold. With Alt, all below it too.",
        "hidden": "Hide it in the Scene view (H). The game still shows it.",
        "locked": "Keep it from being picked in the Scene view (L).",
    }[part]
