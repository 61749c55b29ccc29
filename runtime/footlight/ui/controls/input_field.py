"""Typing text."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from footlight.fields import field
from footlight.input.state import InputState, Stroke
from footlight.maths import Color, Vec2
from footlight.ui.changes import Dirty
from footlight.ui.component import copies_of
from footlight.ui.controls.caret import Marks, Stops
from footlight.ui.controls.selectable import Selectable
from footlight.ui.events.calls import Calls, event_field
from footlight.ui.events.data import EventData, PointerEventData
from footlight.ui.graphic import Graphic
from footlight.ui.nodes import Nodes
from footlight.ui.rect import Rect
from footlight.ui.text.text import MOST_CHARACTERS, Text
from footlight.world.component import Tombstone

_ALLOWED = {
    "integer_number": re.compile(r"-?[0-9]*"),
    "decimal_number": re.compile(r"-?[0-9]*\.?[0-9]*"),
    "alphanumeric": re.compile(r"[A-Za-z0-9]*"),
}
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f\u2028\u2029]")
_WORDS = re.compile(r"\w+|\s+|[^\w\s]")
_BLINK_SECONDS = 0.55
_CARET_WIDTH = 1.5


@dataclass
class _Editing:
    """A spell of typing. The selection runs from `anchor` to `caret`."""

    original: str
    anchor: int
    caret: int
    #: What an input method has not yet committed.
    composition: str = ""
    idle_seconds: float = 0.0
    scroll: Vec2 = Vec2.zero
    #: What the marks were last placed for.
    shown: object = None


class InputField(Selectable, type_name="fl.ui.InputField"):
    """A text that the player edits, with a selection, the clipboard and input methods."""

    __slots__ = ("_editing", "_marks")

    text: str = field("", multiline=True, header="Input field")
    text_component: Text | None = field(None, tooltip="Shows it, best within a RectMask2D")
    placeholder: Graphic | None = field(None, tooltip="Shown while it is empty")
    character_limit: int = field(0, min=0, dtype=np.int32, tooltip="For typing. 0 is no limit")
    content_type: Literal[
        "standard", "integer_number", "decimal_number", "alphanumeric", "password"
    ] = "standard"
    line_type: Literal["single_line", "multi_line"] = "single_line"
    read_only: bool = False
    selection_color: Color = Color(0.3, 0.55, 1, 0.4)
    on_value_changed: Calls = event_field("Called with the text, at each change")
    on_submit: Calls = event_field("Called with the text, on Return")
    on_end_edit: Calls = event_field("Called with the text, when typing ends in any way")

    _editing: _Editing | None
    _marks: Marks
    _drags_at_once = True

    @property
    def is_focused(self) -> bool:
        """Whether it takes the keyboard."""
        return self._editing is not None

    @property
    def caret_position(self) -> int:
        """The index before which typing goes."""
        return self._editing.caret if self._editing else len(self.text)

    @property
    def selected_text(self) -> str:
        """What is selected."""
        return self.text[slice(*self._selection())]

    def set_text_without_notify(self, text: str) -> None:
        """Set `text`, and call nobody."""
        self._set_quietly("text", text)

    def activate_input_field(self) -> None:
        """Take the keyboard, with all the text selected."""
        if self._editing or not (self.text_component and self.is_active_and_enabled):
            return
        if self.is_interactable() and self.game_object._world.playing:
            self._editing = _Editing(self.text, 0, len(self.text))
            self.select()
            self._system.typing_in, self._ui.tickers[self._tick] = self, self
            self._ui.touch(self, "is_focused", Dirty.NOTHING)

    def deactivate_input_field(self) -> None:
        """Give the keyboard back, and call `on_end_edit`."""
        if self._editing:
            self._stop_editing()
            self._ui.touch(self, "is_focused", Dirty.NOTHING)
            self._emit("on_end_edit", self.text)

    def _stop_editing(self) -> None:
        editing, self._editing, label = self._editing, None, self.text_component
        if self._system.typing_in is self:
            self._system.typing_in = None
            self._input.ask_for_text(None)
        self._marks.show(None, [])
        if editing and label:
            label.rect_transform.anchored_position -= editing.scroll

    @property
    def _input(self) -> InputState:
        return self.game_object._world.service(InputState)

    def _begin(self) -> None:
        super()._begin()
        self._editing, self._marks = None, Marks()

    def _fl_copy_links(self, original: Self, copies: dict[int, Any]) -> None:
        super()._fl_copy_links(original, copies)
        self._marks = Marks(copies_of(original._marks.images, copies))
        self._marks.show(None, [])

    def _fl_release(self, tombstone: Tombstone) -> None:
        if self._editing and not self.game_object._world.closed:
            self._stop_editing()
        super()._fl_release(tombstone)

    def _changed(self, name: str, before: Any) -> None:
        super()._changed(name, before)
        if name == "text":
            if editing := self._editing:
                end = len(self.text)
                editing.anchor, editing.caret = min(editing.anchor, end), min(editing.caret, end)
            self._emit("on_value_changed", self.text)

    # Showing

    def _publish(self, nodes: Nodes) -> None:
        super()._publish(nodes)
        self._show_text()

    def _show_text(self) -> None:
        shown, editing, label = self.text, self._editing, self.text_component
        if editing:
            shown = shown[: editing.caret] + editing.composition + shown[editing.caret :]
        if label:
            label._typed = True
            label._show("•" * len(shown) if self.content_type == "password" else shown, self)
            if self.game_object._world.playing:
                label.horizontal_overflow = "wrap" if self.line_type == "multi_line" else "overflow"
        if self.placeholder:
            self.placeholder._set_tint(Color(1, 1, 1, 0 if shown else 1), self, "text")

    def _stops(self) -> Stops:
        assert self.text_component is not None
        self._show_text()
        return Stops(self.text_component)

    def _tick(self, elapsed: float) -> bool:
        editing, label = self._editing, self.text_component
        if not (editing and label and self.is_active_and_enabled and self.is_interactable()):
            self.deactivate_input_field()
            return False
        composition = "" if self.read_only else self._input.composition
        if composition and not editing.composition:
            self._replace("")
        editing.composition = composition
        editing.idle_seconds += elapsed
        if not (self and self._editing):
            return False
        lit = editing.idle_seconds % (2 * _BLINK_SECONDS) < _BLINK_SECONDS
        looks = self.text, editing.anchor, editing.caret, composition, label.rect_transform.rect
        if editing.shown != (shown := (*looks, lit and editing.anchor == editing.caret)):
            editing.shown = shown
            self._show_marks(editing, label, lit)
        return True

    def _show_marks(self, editing: _Editing, label: Text, lit: bool) -> None:
        stops, end = self._stops(), editing.caret + len(editing.composition)
        caret, rect = stops.caret(end, _CARET_WIDTH), label.rect_transform
        marks = [(box, self.selection_color) for box in stops.boxes(*self._selection())]
        marks += [(box._replace(height=1), label.color) for box in stops.boxes(editing.caret, end)]
        if lit and editing.anchor == editing.caret:
            marks.append((caret, label.color))
        self._marks.show(label, marks)
        boxes = [caret, *stops.line_boxes()]
        axes = (0, 1) if self.line_type == "multi_line" else (0,)
        scroll = list(editing.scroll)
        for axis in axes:
            scroll[axis] = _scrolled(scroll[axis], axis, caret, boxes, rect.rect)
        rect.anchored_position += Vec2(*scroll) - editing.scroll
        editing.scroll = Vec2(*scroll)
        if not self.read_only:
            low, high = map(rect.local_point_to_screen_point, (caret.min, caret.max))
            self._input.ask_for_text((*low, *(high - low)))

    # Editing

    def _selection(self) -> tuple[int, int]:
        ends = (self._editing.anchor, self._editing.caret) if self._editing else (0, 0)
        return min(ends), max(ends)

    def _go(self, index: int, extend: bool = False) -> None:
        if editing := self._editing:
            editing.caret, editing.idle_seconds = min(index, len(self.text)), 0.0
            editing.anchor = editing.anchor if extend else editing.caret

    def _replace(self, typed: str) -> None:
        """Put in place of the selection as much of some text as is allowed."""
        (first, last), editing = self._selection(), self._editing
        if self.read_only or editing is None:
            return
        before, after = self.text[:first], self.text[last:]
        kept = _CONTROL_CHARACTERS.sub("", typed.replace("\t", " "))
        kept = kept if self.line_type == "multi_line" else kept.replace("\n", " ")
        if rule := _ALLOWED.get(self.content_type):
            characters, kept = kept[:1000], ""
            for character in characters:
                kept += character if rule.fullmatch(before + kept + character + after) else ""
        limit = self.character_limit if self.character_limit > 0 else MOST_CHARACTERS
        kept = kept[: max(0, limit - len(before) - len(after))]
        if kept or not typed:
            editing.anchor = editing.caret = first + len(kept)
            editing.composition, editing.idle_seconds = "", 0.0
            self.text = before + kept + after

    def _word_edges(self) -> list[int]:
        text = "a" * len(self.text) if self.content_type == "password" else self.text
        return [0, *(word.end() for word in _WORDS.finditer(text))]

    def _beside(self, way: int, by_word: bool) -> int:
        """The next place from the caret, which is never inside a combined character."""
        caret, places = self.caret_position, self._stops().indices
        if by_word:
            places = [i for i in self._word_edges() if not self.text[i : i + 1].isspace()]
        if way > 0:
            return next((index for index in places if index > caret), len(self.text))
        return next((index for index in reversed(places) if index < caret), 0)

    def _type(self, stroke: Stroke) -> bool:
        """Act on a key or some text, and say whether it was the field's to take."""
        key, multi_line = stroke.key, self.line_type == "multi_line"
        if not (self._editing and self.text_component) or key == "tab":
            return False
        if stroke.kind == "text":
            self._replace(stroke.text)
        elif key in ("return", "enter") and multi_line and not stroke.command:
            self._replace("\n")
        elif key in ("return", "enter") and stroke.kind == "down":
            self._emit("on_submit", self.text)
            if self:
                self.deactivate_input_field()
        elif key == "escape":
            self.text = self._editing.original
            if self:
                self.deactivate_input_field()
        elif key in ("backspace", "delete") and not self.read_only:
            if not self.selected_text:
                self._go(self._beside(1 if key == "delete" else -1, stroke.command), extend=True)
            self._replace("")
        elif key in ("up", "down") and not multi_line:
            return False
        elif key in ("left", "right", "up", "down", "home", "end"):
            self._go(self._destination(stroke), stroke.shift)
        elif stroke.command:
            self._command(key)
        return True

    def _destination(self, stroke: Stroke) -> int:
        caret, forward = self.caret_position, stroke.key in ("right", "down", "end")
        if stroke.key in ("left", "right"):
            if self.selected_text and not stroke.shift:
                return self._selection()[forward]
            return self._beside(1 if forward else -1, stroke.command)
        stops = self._stops()
        if stroke.key in ("home", "end"):
            return ((0, len(self.text)) if stroke.command else stops.ends(caret))[forward]
        line = stops.line_of(caret) + (1 if forward else -1)
        return stops.nearest_on(line, stops.caret(caret, 0).x)

    def _command(self, key: str) -> None:
        from PySide6.QtGui import QGuiApplication

        clipboard = QGuiApplication.clipboard()
        if key == "a":
            self._go(0)
            self._go(len(self.text), extend=True)
        elif key == "v" and (pasted := clipboard.text()):
            self._replace(pasted[: 2 * MOST_CHARACTERS])
        elif key in ("c", "x") and self.selected_text and self.content_type != "password":
            clipboard.setText(self.selected_text)
            if key == "x":
                self._replace("")

    # Events

    def _pointed(self, event: PointerEventData) -> int:
        assert self.text_component is not None
        rect = self.text_component.rect_transform
        return self._stops().nearest(rect.screen_point_to_local_point(event.position))

    def _on_pointer_down(self, event: PointerEventData) -> None:
        if not self._responds(event):
            return
        self.activate_input_field()
        if self and self._editing:
            self._show_state()
            index, edges = self._pointed(event), self._word_edges()
            self._go(index, extend=not self._input.held.isdisjoint(("left shift", "right shift")))
            if event.click_count > 1:
                self._go(max((i for i in edges[:-1] if i <= index), default=0))
                self._go(next((i for i in edges if i > index), edges[-1]), extend=True)

    def _on_drag(self, event: PointerEventData) -> None:
        if self._editing and self._responds(event) and event.click_count == 1:
            self._go(self._pointed(event), extend=True)

    def _on_select(self, event: EventData) -> None:
        super()._on_select(event)
        self.activate_input_field()

    def _on_submit(self, event: EventData) -> None:
        self.activate_input_field()

    def _on_deselect(self, event: EventData) -> None:
        super()._on_deselect(event)
        self.deactivate_input_field()


def _scrolled(scroll: float, axis: int, caret: Rect, text: list[Rect], view: Rect) -> float:
    """The shift of the text that keeps the caret in view, and leaves no needless gap."""
    low, high = view.min[axis], view.max[axis]
    least = min(0.0, high - max(box.max[axis] for box in text))
    most = max(0.0, low - min(box.min[axis] for box in text))
    return max(low - caret.min[axis], min(min(max(scroll, least), most), high - caret.max[axis]))
