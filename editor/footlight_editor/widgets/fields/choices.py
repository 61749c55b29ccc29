"""Editors that choose: among an enum's members, or a list of the project's settings."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu

from footlight import fields
from footlight_editor.widgets.fields.boxes import DropDown
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.values import MIXED, fits, title_of
from footlight_editor.widgets.parts import below, plain_title

SETTINGS_PAGES = {"tags": "Tags", "layers": "Layers", "sorting_layers": "Sorting Layers"}
LAYER_MASK = "layer_mask"

_EDIT_LIST = object()


def _titled(name: Any) -> str:
    return title_of(name.lower() if name.isupper() else name) if type(name) is str else str(name)


class ChoiceEditor(FieldEditor):
    """An Enum or a Literal."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self.box = DropDown()
        self.box.chosen.connect(self._write)
        self.cells.addWidget(self.box)
        self.setFocusProxy(self.box)
        links: Any = None
        saved = (slot.kind.encode(value, links) for value in slot.kind.options.values())
        self._options = [(_titled(each), each) for each in dict.fromkeys(saved)]

    def accepts(self, data: Any) -> bool:
        return data is MIXED or fits(self.slot.kind, data)

    def show_data(self, data: Any) -> None:
        self.box.show_choice(self._options, data)

    def _write(self, data: Any) -> None:
        self.slot.set(data)


class SettingEditor(FieldEditor):
    """A tag or a layer: by name in a text field, and by its number in a whole number's."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self._list = str(slot.options.choices)
        self._by_number = isinstance(slot.kind, fields.IntKind)
        self.box = DropDown()
        self.box.chosen.connect(self._write)
        self.cells.addWidget(self.box)
        self.setFocusProxy(self.box)

    def accepts(self, data: Any) -> bool:
        return data is MIXED or type(data) is (int if self._by_number else str)

    def show_data(self, data: Any) -> None:
        names = enumerate(getattr(self.slot.context.project.settings, self._list))
        options = [(name, number if self._by_number else name) for number, name in names if name]
        options.append((f"Edit {SETTINGS_PAGES[self._list]}…", _EDIT_LIST))
        self.box.show_choice(options, data, f"{data} (not listed)")

    def _write(self, data: Any) -> None:
        if data is not _EDIT_LIST:
            self.slot.set(data)
        elif self.box.from_list:
            titles = self.slot.context.show_panel("settings").titles
            for item in titles.findItems(SETTINGS_PAGES[self._list], Qt.MatchFlag.MatchFixedString):
                titles.setCurrentItem(item)


class _TickMenu(QMenu):
    """It stays open while its items are ticked."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        item = self.actionAt(event.position().toPoint())
        if item is not None and item.isCheckable():
            item.trigger()
        else:
            super().mouseReleaseEvent(event)


class _MenuDropDown(DropDown):
    def __init__(self, editor: "_MaskEditor") -> None:
        super().__init__()
        self._editor = editor

    def showPopup(self) -> None:
        self._editor.open_menu()


class _MaskEditor(FieldEditor):
    """Any number of named bits. A tick changes one bit, and leaves each target's others."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self._mask: Any = MIXED
        self.box = _MenuDropDown(self)
        self.cells.addWidget(self.box)
        self.setFocusProxy(self.box)

    def bits(self) -> dict[str, int]:
        raise NotImplementedError

    def everything(self) -> int:
        return sum(self.bits().values())

    def mask_of(self, data: Any) -> int:
        return data

    def data_of(self, mask: int) -> Any:
        return mask

    def accepts(self, data: Any) -> bool:
        return data is MIXED or fits(self.slot.kind, data)

    def show_data(self, data: Any) -> None:
        mask = self._mask = data if data is MIXED else self.mask_of(data)
        names = [] if mask is MIXED else [name for name, bit in self.bits().items() if mask & bit]
        text = "Everything" if mask == self.everything() else ", ".join(names) or "Nothing"
        self.box.show_choice((), mask, text)

    def open_menu(self) -> None:
        menu = _TickMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Nothing", lambda: self.slot.set(self.data_of(0)))
        menu.addAction("Everything", lambda: self.slot.set(self.data_of(self.everything())))
        menu.addSeparator()
        for name, bit in self.bits().items():
            item = menu.addAction(plain_title(name))
            item.setCheckable(True)
            item.setChecked(self._mask is not MIXED and bool(self._mask & bit))
            item.toggled.connect(lambda on, bit=bit: self._tick(bit, on))
        menu.popup(below(self))

    def _tick(self, bit: int, on: bool) -> None:
        self.slot.change(lambda old: self.data_of(self.mask_of(old) & ~bit | bit * on))


class FlagsEditor(_MaskEditor):
    """An enum.Flag."""

    def bits(self) -> dict[str, int]:
        return {_titled(member.name): member.value for member in self.slot.kind.flags}

    def mask_of(self, data: Any) -> int:
        return self.slot.kind.coerce(data).value

    def data_of(self, mask: int) -> Any:
        return self.slot.kind.encode(self.slot.kind.flags(mask), None)


class LayerMaskEditor(_MaskEditor):
    """A bit for each layer. Everything is -1, so that it takes in the layers still to come."""

    def bits(self) -> dict[str, int]:
        layers = self.slot.context.project.settings.layers
        return {name: 1 << number for number, name in enumerate(layers) if name}

    def everything(self) -> int:
        return -1

    def mask_of(self, data: Any) -> int:
        return int(data)
