"""The inspector of scene objects."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QPushButton, QWidget

from footlight.world import GameObject
from footlight_editor.model.assets.asset_drags import references_in
from footlight_editor.model.context import Context
from footlight_editor.panels.inspector.commands import can_take, short_name
from footlight_editor.panels.inspector.header import ObjectHeader
from footlight_editor.panels.inspector.section import Section, icon_of
from footlight_editor.panels.inspector.survey import Group, Key, Survey
from footlight_editor.widgets.fields.picker import Choice, Picker, matches
from footlight_editor.widgets.fields.references import take_drop
from footlight_editor.widgets.fields.reorder import DragToReorder
from footlight_editor.widgets.fields.values import title_of
from footlight_editor.widgets.parts import column, hint

_MOST_SPARE = 40
_FAMILIES = {"ui": "UI", "render": "Rendering", "particles": "Effects"}


class ObjectsView(QWidget):
    """Building widgets is slow, so a section is kept for the next object that can use it."""

    extended = Signal()
    """The same objects have a component more."""
    replaced = Signal()
    """Other objects are shown, with other components."""

    def __init__(self, context: Context, corner: QWidget) -> None:
        super().__init__()
        self._context = context
        self.objects: list[GameObject] = []
        self.sections: list[Section] = []
        self._built: dict[Key, Section] = {}
        self._folded: set[str] = set()
        self._shown: tuple[object, list[Key]] = (None, [])
        self.header = ObjectHeader(context, corner)
        self.partial = hint("Components that only some of these objects have are not shown.")
        self.partial.setMargin(8)
        self.add_button = QPushButton("Add Component")
        self.add_button.setMinimumWidth(180)
        self.add_button.clicked.connect(self.search_components)
        self._holder = QWidget()
        self._lines = column(self._holder)
        lines = column(self, self.header, self._holder, self.partial)
        lines.addSpacing(10)
        lines.addWidget(self.add_button, 0, Qt.AlignmentFlag.AlignHCenter)
        lines.addSpacing(10)
        lines.addStretch(1)
        self.setAcceptDrops(True)

    def section(self, name: str, number: int = 0) -> Section:
        """The shown section of a type, such as "Ship" or "SpriteRenderer"."""
        return [each for each in self.sections if short_name(each.type_name) == name][number]

    def show_survey(self, survey: Survey) -> None:
        if survey.objects != self.objects:
            self.let_go()
        (ids_before, keys_before), self._shown = self._shown, _outline(survey)
        self.objects = survey.objects
        self.header.show_survey(survey)
        self.partial.setVisible(survey.partial)
        sections = [self._section_for(group) for group in survey.groups]
        for section, group in zip(sections, survey.groups, strict=True):
            section.show_group(group)
        if sections != self.sections:
            self._arrange(sections)
        ids, keys = self._shown
        if ids != ids_before and keys != keys_before:
            self.replaced.emit()
        elif len(keys) > len(keys_before) and keys[: len(keys_before)] == keys_before:
            self.extended.emit()

    def let_go(self) -> None:
        """Forget the objects, so that nothing keeps a stopped game alive."""
        self.objects = []
        self.header.form.let_go()
        self.header.prefab.objects = []
        for section in self.sections:
            section.let_go()

    def forget_scripts(self) -> None:
        """Drop the sections of script classes, and of missing ones."""
        for key, section in list(self._built.items()):
            if not key[0].startswith("fl.") or section.body.schema is None:
                self._drop(key)

    def search_components(self) -> None:
        """Open the list of components to add."""
        picker = Picker(self.add_button, self._addable)
        picker.search.setPlaceholderText("Search, or name a new script")
        picker.picked.connect(self._run)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        take_drop(event, _scripts_in(event))

    def dropEvent(self, event: QDropEvent) -> None:
        take_drop(event, paths := _scripts_in(event))
        for path in paths:
            self._context.run("component.add_script", path=path, objects=self.objects)

    def _section_for(self, group: Group) -> Section:
        if group.key in self._built and not self._built[group.key].body.is_for(group.cls):
            self._drop(group.key)
        section = self._built.pop(group.key, None)
        if section is None:
            section = Section(self._context, group, self._folded)
            DragToReorder(section.header, section, self._movable, self._move)
        self._built[group.key] = section  # Last, as the most recently used.
        return section

    def _arrange(self, sections: list[Section]) -> None:
        for section in self.sections:
            self._lines.removeWidget(section)
            if section not in sections:
                section.hide()
                section.let_go()
        self.sections = sections
        for section in sections:
            self._lines.addWidget(section)
            section.show()
        for key in list(self._built)[: -(len(sections) + _MOST_SPARE)]:
            self._drop(key)

    def _drop(self, key: Key) -> None:
        section = self._built.pop(key)
        self.sections = [each for each in self.sections if each is not section]
        self._lines.removeWidget(section)
        section.hide()
        section.let_go()
        section.deleteLater()

    def _movable(self) -> list[Section]:
        return [section for section in self.sections if not section.fixed]

    def _move(self, old: int, new: int) -> None:
        components = self._movable()[old].targets.subjects
        self._context.run("component.move", components=components, by=new - old)

    def _addable(self, search: str) -> Iterator[Choice]:
        words, library, found = search.casefold().split(), self._context.document.scripts, []
        for name, cls in library.components().items():
            title = title_of(short_name(name))
            path = library.path_of(cls)
            family = "" if path else _family(cls)
            fitting = matches(f"{title} {short_name(name)}", words) or words == [family.casefold()]
            if fitting and any(can_take(owner, cls) for owner in self.objects):
                add = partial(self._context.run, "component.add", name, self.objects)
                found.append(Choice(title, add, icon_of(name), path or family))
        start = "".join(words)
        yield from sorted(
            found, key=lambda each: (not _squashed(each).startswith(start), each.title)
        )
        if start not in map(_squashed, found):
            make = partial(self._context.run, "component.new_script", search, self.objects)
            yield Choice(f"New Script “{search}”" if search else "New Script…", make, "plus")

    def _run(self, work: Any) -> None:
        work()


def _outline(survey: Survey) -> tuple[object, list[Key]]:
    """By id, since Play and Stop show the same objects of another world."""
    return survey.objects[0].id, [group.key for group in survey.groups]


def _family(cls: type) -> str:
    """The feature that a built-in component belongs to."""
    package = [*cls.__module__.split("."), ""][1]
    return _FAMILIES.get(package, package.capitalize())


def _squashed(choice: Choice) -> str:
    return choice.title.casefold().replace(" ", "")


def _scripts_in(event: QDropEvent) -> list[str]:
    paths = (reference.get("path", "") for reference in references_in(event.mimeData()))
    return [path for path in paths if path.lower().endswith(".py")]
