"""What an instance of a prefab has in its header."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QWidget

from footlight.log import Entry
from footlight.world import GameObject
from footlight_editor.model import prefabs
from footlight_editor.model.context import Context
from footlight_editor.panels.inspector.body import Notice, push_button
from footlight_editor.panels.inspector.targets import add_choices
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.labels import MARGIN, FieldLabel
from footlight_editor.widgets.fields.rows import small_button, two_columns
from footlight_editor.widgets.fields.values import DASH
from footlight_editor.widgets.parts import (
    ElidedLabel,
    across,
    below,
    column,
    passing_menu,
    plain_tip,
    plain_title,
)

_ACTIONS = {
    "Open": "prefab.open",
    "Apply All": "prefab.apply_all",
    "Revert All": "prefab.revert_all",
    "Unpack": "prefab.unpack",
}
_MOST_LOOKED_AT = 32
_MOST_LISTED = 40


class PrefabBar(QWidget):
    """It is hidden unless every object comes from a prefab."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.objects: list[GameObject] = []
        self.label = FieldLabel("Prefab", MARGIN)
        self.name = ElidedLabel(colour=theme.ACCENT)
        self.notice = Notice(context)
        self.select = small_button(
            "crosshairs", "Select the prefab", partial(context.run, "prefab.select_asset")
        )
        self.overrides = small_button("format-list-checks", "List the overrides", self._list)
        line, cell = QWidget(), QWidget()
        across(cell, self.name, self.overrides, self.select, stretch=self.name)
        two_columns(line, self.label, cell)
        self.buttons: dict[str, QPushButton] = {}
        buttons = QHBoxLayout()
        buttons.setContentsMargins(MARGIN, 2, 0, 0)
        buttons.setSpacing(3)
        for title, action in _ACTIONS.items():
            self.buttons[title] = push_button(title, partial(context.run, action))
            self.buttons[title].setStyleSheet("padding: 3px 0")
            buttons.addWidget(self.buttons[title], len(title) + 3)
        column(self, line, self.notice).addLayout(buttons)
        self.hide()

    def show_objects(self, objects: list[GameObject]) -> None:
        self.objects = objects
        found = [prefabs.link_of(each) for each in objects[:_MOST_LOOKED_AT]]
        links = [link for link in found if link is not None]
        self.setVisible(len(links) == len(found))
        if len(links) < len(found):
            return
        first = links[0]
        alike = len(links) == len(objects) and all(link.path == first.path for link in links)
        self.label.show_text("Variant" if alike and first.is_variant else "Prefab")
        self.name.setText(first.name if alike else DASH)
        self.name.setToolTip(plain_tip(first.path if alike else ""))
        self.notice.show_entry(Entry("error", first.problem) if first.problem else None)
        # The actions work on the selection, which a locked inspector may not be showing.
        self.setEnabled(objects[-1] is self._context.document.selection.active)
        imported = any(not link.path.lower().endswith(".prefab") for link in links)
        self.buttons["Apply All"].setEnabled(not imported)
        self.overrides.setEnabled(len(objects) == 1)

    def _list(self) -> None:
        menu = passing_menu(self)
        listed = prefabs.overrides(self.objects[0])
        for override in listed[:_MOST_LISTED]:
            submenu = menu.addMenu(plain_title(override.label))
            # Working out where one can be applied is slow, so it waits until it is wanted.
            submenu.aboutToShow.connect(partial(self._fill, submenu, override))
        rest = len(listed) - _MOST_LISTED
        if rest > 0 or not listed:
            menu.addAction(f"and {rest:,} more" if listed else "No overrides").setEnabled(False)
        menu.popup(below(self.overrides))

    def _fill(self, menu: QMenu, override: prefabs.Override) -> None:
        menu.clear()
        add_choices(menu, prefabs.choices(self._context, override))
