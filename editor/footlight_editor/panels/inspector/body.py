"""What components and data assets both show: a notice, fields, data that is kept, and buttons."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from inspect import get_annotations
from pathlib import PurePath
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QWidget

from footlight import fields
from footlight.errors import FootlightError
from footlight.files import read_text
from footlight.log import Entry
from footlight.plugins import load_plugins
from footlight.scripting.buttons import buttons_of
from footlight.world import Transform, built_in_types
from footlight_editor.model.context import Context
from footlight_editor.model.editing.operations import ABSENT
from footlight_editor.model.scripting.scripts import ScriptGuard
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields import MIXED, FieldForm, Targets
from footlight_editor.widgets.fields.labels import MARGIN
from footlight_editor.widgets.fields.rows import FieldRow, small_button
from footlight_editor.widgets.fields.values import title_of
from footlight_editor.widgets.parts import column, label, plain_tip, plain_title

_MOST_KEPT = 200
_TRANSFORM_TITLES = {
    "local_position": "Position",
    "local_rotation": "Rotation",
    "local_scale": "Scale",
}


def push_button(title: str, on_click: Callable[[], object], tip: str = "") -> QPushButton:
    """A button that never widens the panel."""
    button = QPushButton(plain_title(title))
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    button.setToolTip(plain_tip(tip))
    button.clicked.connect(lambda: on_click())
    return button


def why_missing(context: Context, name: str) -> Entry:
    """Why no class of this name is loaded, with the place to mend if there is one."""
    library = context.document.scripts
    if name in built_in_types or library.find(name) is not None:
        return Entry("warning", f"This {name} is not in use here. See the Console for why.")
    if why_off := context.service(ScriptGuard).why_off:
        return Entry("warning", f"{why_off} Choose Play > Turn Scripts On.")
    definition = re.compile(rf"^\s*class\s+{re.escape(name)}\b", re.MULTILINE)
    for path, failure in library.errors.items():
        try:
            named_so = PurePath(path).stem.replace("_", "").lower() == name.lower()
            if named_so or definition.search(read_text(context.root / path, path)):
                return Entry(
                    "error", f"The script does not load. {failure}", *_place(failure, path)
                )
        except FootlightError:
            continue
    files = [
        library.files.get(each) for each, text in library.sources.items() if definition.search(text)
    ]
    if len(files) > 1:
        paths = list(map(library.shown, files))
        return Entry("error", f"{name} is defined in {' and '.join(paths)}. Rename one.", paths[-1])
    plugins = load_plugins(context.project)
    advice = f'If it was renamed, give its class formerly="{name}".'
    return Entry("warning", f"No script defines {name}.{plugins.why_missing()} {advice}")


def _why_no_fields(cls: type) -> str | None:
    """A first script often has `speed = 5`, which is no field."""
    if not cls.__module__.startswith("footlight."):
        for name, value in vars(cls).items():
            plain = name.islower() and name[0] != "_" and name not in get_annotations(cls)
            if plain and type(value) in (bool, int, float):
                kind = type(value).__name__
                return f"To edit {name} here, give it a type: {name}: {kind} = {value}"
    return None


def _place(failure: Entry, path: str) -> tuple[str, int | None]:
    return (failure.path, failure.line) if failure.path else (path, None)


class _Folds(defaultdict[str, dict[str, bool]]):
    """Which rows of each type are unfolded. Play and each reload of a script make new rows."""

    def __init__(self, context: Context) -> None:
        super().__init__(dict)


class Notice(QWidget):
    """A problem in words, and a button that opens its place."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.entry: Entry | None = None
        self.text = label(wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = small_button("open-in-new", "Open the file", self._open)
        cells = QHBoxLayout(self)
        cells.setContentsMargins(MARGIN, 3, 0, 3)
        cells.addWidget(self.text, 1)
        cells.addWidget(self.button, 0, Qt.AlignmentFlag.AlignTop)
        self.hide()

    def show_entry(self, entry: Entry | None) -> None:
        if entry != self.entry:
            self.entry = entry
            self.setVisible(entry is not None)
            if entry is not None:
                self.text.setText(entry.text)
                self.text.setStyleSheet(f"color: {theme.LEVELS[entry.level]}")
                self.button.setVisible(entry.path is not None)

    def _open(self) -> None:
        if self.entry and self.entry.path:
            self._context.open_source(self.entry.path, self.entry.line)


class Body(QWidget):
    """For one class, or with None for a missing one. `press(method, title)` runs a button."""

    def __init__(
        self,
        context: Context,
        cls: type | None,
        type_name: str,
        press: Callable[[str, str], object],
        in_scene: bool = True,
    ) -> None:
        super().__init__()
        self.schema = fields.schema(cls) if cls else None
        self.notice = Notice(context)
        titles = _TRANSFORM_TITLES if cls is Transform else None
        ranks = getattr(cls, "_fl_ranks", {})
        every = list(self.schema.all.values()) if self.schema else []
        every.sort(key=lambda field: ranks.get(field.name, 0))
        self.form = FieldForm(context, every, titles, in_scene, context.service(_Folds)[type_name])
        self._modes = getattr(cls, "_fl_modes", {})
        self.kept: dict[str, FieldRow] = {}
        self.buttons: dict[str, QPushButton] = {}
        self._own = {"enabled", *(self.schema.saved if self.schema else ())}
        self._kept_title = label(
            "Unknown fields, kept until you remove them" if cls else "Its data is kept", dim=True
        )
        self._kept_title.setContentsMargins(MARGIN, 6, 0, 2)
        self._kept_title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._kept_title.hide()
        self.form.lines.addWidget(self._kept_title)
        lines = column(self, self.notice, self.form)
        lines.setContentsMargins(0, 3, 6, 5)
        for method, button in buttons_of(cls).items() if cls else ():
            title = button.title or title_of(method)
            self.buttons[method] = push_button(title, partial(press, method, title), button.tooltip)
            cells = QHBoxLayout()
            cells.setContentsMargins(MARGIN, 3, 0, 0)
            cells.addWidget(self.buttons[method])
            lines.addLayout(cells)
        if cls is None:
            self.notice.show_entry(why_missing(context, type_name))
        elif not every and (advice := _why_no_fields(cls)):
            self.notice.show_entry(Entry("info", advice))

    def is_for(self, cls: type | None) -> bool:
        """Reloading a script gives its class a new schema."""
        return self.schema is (fields.schema(cls) if cls else None)

    def show_targets(self, targets: Targets) -> None:
        self.form.show_targets(targets)
        for (mode, *values), names in self._modes.items():
            chosen = targets.read().get(mode)
            for name in names:
                self.form.rows[name].setVisible(chosen in values or chosen is MIXED)
        unknown = {name: data for name, data in targets.read().items() if name not in self._own}
        for name in self.kept.keys() - unknown.keys():
            row = self.kept.pop(name)
            row.hide()
            row.deleteLater()
        for name, data in list(unknown.items())[:_MOST_KEPT]:
            if name not in self.kept:
                self.kept[name] = self._kept_row(name)
            self.kept[name].show_data(data)
        self._kept_title.setVisible(bool(unknown))

    def _kept_row(self, name: str) -> FieldRow:
        slot = self.form.slot_of(fields.Field(name, fields.AnyKind(), fields.field()))
        remove: Any = partial(slot.set, ABSENT)
        row = FieldRow(slot, name, small_button("delete-outline", "Remove this data", remove))
        self.form.lines.addWidget(row)
        return row
