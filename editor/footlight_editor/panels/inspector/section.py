"""One foldable component."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from footlight.ui import RectTransform
from footlight.world import Transform
from footlight_editor.model.context import Context
from footlight_editor.model.editing import operations as ops
from footlight_editor.model.scripting.previews import Previews
from footlight_editor.panels.inspector.body import Body
from footlight_editor.panels.inspector.commands import copied_component, short_name
from footlight_editor.panels.inspector.rect_edges import EdgesForm
from footlight_editor.panels.inspector.rect_header import RectHeader
from footlight_editor.panels.inspector.survey import Group
from footlight_editor.panels.inspector.targets import SceneTargets
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields import MIXED, TickBox
from footlight_editor.widgets.fields.boxes import paint_line
from footlight_editor.widgets.fields.rows import small_button
from footlight_editor.widgets.fields.values import title_of
from footlight_editor.widgets.icons import COMPONENT_ICONS, icon
from footlight_editor.widgets.parts import below, column, passing_menu, plain_tip

_TITLE_LEFT = 60


def icon_of(type_name: str) -> str:
    other = "puzzle" if type_name.startswith("fl.") else "language-python"
    return COMPONENT_ICONS.get(type_name, other)


class SectionHeader(QWidget):
    """A click folds the section."""

    clicked = Signal()

    def __init__(self, type_name: str, missing: bool) -> None:
        super().__init__()
        self.title = title_of(short_name(type_name)) + (" (missing)" if missing else "")
        self.unfolded = True
        self.added = False
        """Whether it is an addition to a prefab's instance."""
        self._icon = (
            icon("alert", theme.WARNING) if missing else icon(icon_of(type_name), theme.DIM)
        )
        self.box = TickBox("Enabled")
        self.menu_button = small_button("dots-vertical", "More")
        self.setFixedHeight(24)
        self.setAccessibleName(self.title)
        cells = QHBoxLayout(self)
        cells.setContentsMargins(_TITLE_LEFT - 21, 1, 6, 0)
        cells.addWidget(self.box)
        cells.addStretch(1)
        cells.addWidget(self.menu_button)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.HEADER))
            painter.fillRect(0, 0, self.width(), 1, QColor(theme.FRAME))
            arrow = icon("menu-down" if self.unfolded else "menu-right", theme.DIM)
            arrow.paint(painter, QRect(2, 4, 16, 16))
            self._icon.paint(painter, QRect(18, 4, 16, 16))
            if self.added:
                painter.fillRect(0, 1, 2, self.height(), QColor(theme.ACCENT))
                icon("plus-circle", theme.AXIS_Y, 10).paint(painter, QRect(27, 13, 10, 10))
            font = painter.font()
            font.setBold(True)
            painter.setFont(font)
            area = self.rect().adjusted(_TITLE_LEFT - 21 * self.box.isHidden(), 1, -28, 0)
            paint_line(painter, area, self.title)


class Section(QWidget):
    """It is built for a class, and shown that class's components on any objects.

    `folded` holds the names of the types that the user has folded.
    """

    def __init__(self, context: Context, group: Group, folded: set[str]) -> None:
        super().__init__()
        self._context = context
        self._folded = folded
        self.type_name = group.key[0]
        self.targets = SceneTargets(context, [], {})
        self.fixed = group.cls is Transform
        self._path = context.document.scripts.path_of(group.cls) if group.cls else None
        self.header = SectionHeader(self.type_name, group.cls is None)
        self.body = Body(context, group.cls, self.type_name, self._press)
        self.rows = self.body.form.rows
        self.rect_header = RectHeader(context) if group.cls is RectTransform else None
        self.edges = EdgesForm(context) if self.rect_header else None
        for above in filter(None, (self.edges, self.rect_header)):
            self.body.form.lines.insertWidget(0, above)
        column(self, self.header, self.body)
        if self.fixed or self.rect_header:
            self.header.box.hide()
        summary = (vars(group.cls).get("__doc__") or "").partition("\n")[0] if group.cls else ""
        self.header.setToolTip(plain_tip("\n".join(filter(None, (summary, self._path)))))
        self.header.clicked.connect(self._fold)
        self.header.box.asked.connect(self._enable)
        self.header.menu_button.clicked.connect(self._open_menu_at_button)

    def show_group(self, group: Group) -> None:
        self.targets = SceneTargets(self._context, group.components, group.data)
        self._show()

    def let_go(self) -> None:
        self.targets = SceneTargets(self._context, [], {})
        self.body.form.let_go()
        if self.edges:
            self.edges.let_go()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._open_menu(event.globalPos())

    def _show(self) -> None:
        header, enabled = self.header, self.targets.read()["enabled"]
        header.box.show_state(enabled if enabled is MIXED else bool(enabled))
        state = self.type_name not in self._folded, self.targets.is_added()
        if state != (header.unfolded, header.added):
            header.unfolded, header.added = state
            header.update()
            self.body.setVisible(header.unfolded)
        self.body.form.targets = self.targets
        if header.unfolded:
            self.body.show_targets(self.targets)
            parts: tuple[Any, ...] = (self.rect_header, self.edges)
            for part in filter(None, parts):
                if rects := list(filter(None, self.targets.subjects)):
                    part.show_rects(rects)

    def _fold(self) -> None:
        self._folded ^= {self.type_name}
        self._show()

    def _enable(self, enabled: bool) -> None:
        self.body.form.write("enabled", lambda _: enabled, None)

    def _press(self, method: str, title: str) -> None:
        with self._context.reporting():
            self._context.service(Previews).run(self.targets.subjects, method, title)
        self._context.document.changed.emit()  # A running game's own changes send nothing.

    def _open_menu_at_button(self) -> None:
        self._open_menu(below(self.header.menu_button))

    def _open_menu(self, at: QPoint) -> None:
        components = list(filter(None, self.targets.subjects))
        if not components:
            return
        context, first = self._context, components[0]
        menu = passing_menu(self)

        def add(title: str, action: str, enabled: object, **arguments: Any) -> None:
            arguments = (
                arguments if "objects" in arguments else {"components": components, **arguments}
            )
            item = menu.addAction(title, partial(context.run, f"component.{action}", **arguments))
            item.setEnabled(bool(enabled))

        known, copied = self.body.schema is not None, (copied_component() or {}).get("$type")
        place = -1 if self.fixed else ops.place_of(first)
        self.targets.extend_menu(menu, None)
        menu.addSeparator()
        add("Reset", "reset", known)
        menu.addSeparator()
        add("Remove Component", "remove", not self.fixed)
        add("Move Up", "move", place > 0, by=-1)
        add("Move Down", "move", 0 <= place < len(first.game_object._components) - 1, by=1)
        menu.addSeparator()
        add("Copy Component", "copy", len(components) == 1)
        owners = [each.game_object for each in components]
        add("Paste Component as New", "paste", copied not in (None, "fl.Transform"), objects=owners)
        add("Paste Component Values", "paste_values", known and copied == self.type_name)
        if self._path:
            menu.addSeparator()
            menu.addAction("Edit Script", partial(context.open_source, self._path))
        menu.popup(at)
