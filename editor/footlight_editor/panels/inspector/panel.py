"""The Inspector's widget: it decides what to show, and when to look again."""

import time
from collections.abc import Iterator
from itertools import chain, islice

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from footlight.scenes.data_assets import DATA_ENDING
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.model.timers import later
from footlight_editor.panels.inspector.data_view import DataView
from footlight_editor.panels.inspector.objects import ObjectsView
from footlight_editor.panels.inspector.survey import Survey
from footlight_editor.panels.project import inspectors
from footlight_editor.widgets.fields.boxes import HEIGHT, enter_typed, typing_in
from footlight_editor.widgets.parts import column, hint, tool_button

_NOTHING = "Select an object or an asset to edit it here."
_MOST_AT_ONCE = 4
_MOST_FOLLOWED = 200
_PAUSE_MS = 100
_SLICE_SECONDS = 0.006
_LIVE_SECONDS = 0.1
#: During Play the inspector takes at most this share of the time, however much is selected.
_LIVE_SHARE = 0.05


class InspectorPanel(QWidget):
    """`objects` shows scene objects, `data` data assets, and `asset` any other assets."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._document = document = context.document
        self._assets = context.service(AssetSelection)
        self.lock = tool_button(
            "lock-outline", "Keep showing this, whatever is selected", checkable=True
        )
        self.lock.setFixedSize(HEIGHT, HEIGHT)
        self.hint = hint(_NOTHING)
        self.objects = ObjectsView(context, self.lock)
        self.data = DataView(context)
        self.asset: QWidget | None = None
        self._asset_paths: list[str] = []
        self._locked_ids: list[str] = []
        self._reading: tuple[Survey, Iterator[None]] | None = None
        self._cost = 0.0
        self._page: QWidget = self.hint
        content = QWidget()
        self._pages = column(content, self.hint, self.objects, self.data)
        self.objects.hide()
        self.data.hide()
        self.area = QScrollArea()
        self.area.setWidgetResizable(True)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.area.setWidget(content)
        column(self, self.area)
        self._next_slice = later(self, 0, self._read_on)
        # The first slice comes a round of events later, so that it does not add to the painting.
        self._pause = later(self, 0, self._next_slice.start)
        self._after_typing = later(self, 0, self._enter_and_refresh)
        self._live = later(self, 0, self.refresh)
        # The layouts have settled by then.
        self._show_added = later(self, 50, self._scroll_to_last_section)
        self.objects.extended.connect(self._show_added.start)
        self.objects.replaced.connect(self._scroll_to_top)
        self.lock.toggled.connect(self._follow_lock)
        for signal in (document.changed, context.settings_changed):
            signal.connect(self.refresh)
        for signal in (document.selection.changed, self._assets.changed):
            signal.connect(self._follow_selection)
        for signal in (document.world_changed, document.scripts_changed):
            signal.connect(self._follow_scripts)
        context.play.frame_finished.connect(self._follow_frame)

    @property
    def busy(self) -> bool:
        """Whether a large selection is still being read."""
        return self._reading is not None

    def refresh(self) -> None:
        """Show what is selected as it is now."""
        self._look(reselected=False)

    def search_components(self) -> None:
        """Open the list of components to add."""
        self._read_on(at_once=True)
        if self._page is self.objects:
            self.area.ensureWidgetVisible(self.objects.add_button)
            self.objects.search_components()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._reading = None

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab follows the picture. Qt's own order is that in which the widgets were made."""
        stops: list[QWidget] = list(filter(_is_tab_stop, self._page.findChildren(QWidget)))
        corners = {each: each.mapTo(self, QPoint()) for each in stops}
        stops.sort(key=lambda each: (corners[each].y(), corners[each].x()), reverse=not forward)
        current = self.focusWidget()
        if current not in stops[:-1]:
            return super().focusNextPrevChild(forward)
        stops[stops.index(current) + 1].setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def _look(self, reselected: bool) -> None:
        self._reading = None
        if not self.isVisible() or self._after_typing.isActive():
            return
        ids = self._wanted_ids()
        objects = filter(None, map(self._document.world.by_id.get, ids))
        if first := list(islice(objects, _MOST_FOLLOWED + 1)):
            survey = Survey()
            self._reading, self._cost = (survey, survey.read(chain(first, objects))), 0.0
            if len(first) <= _MOST_FOLLOWED:
                self._read_on(at_once=len(first) <= _MOST_AT_ONCE)
            else:
                # A drag of that many needs all the time there is, so reading waits for a pause.
                self._next_slice.stop()
                self._pause.start(0 if reselected else _PAUSE_MS)
            if self.busy and (self._page is not self.objects or reselected):
                count = len(first if len(first) <= _MOST_FOLLOWED else ids)
                self._show_hint(f"Reading {count:,} objects…")
        elif self._assets.paths:
            self._show_assets(self._assets.paths)
        else:
            self._show_hint(_NOTHING)

    def _wanted_ids(self) -> list[str]:
        if self._locked_ids and not any(map(self._document.world.by_id.get, self._locked_ids)):
            with QSignalBlocker(self.lock):
                self.lock.setChecked(False)
            self._locked_ids = []
        return self._locked_ids or self._document.selection.ids

    def _read_on(self, at_once: bool = False) -> None:
        if self._reading is None:
            return
        (survey, steps), began = self._reading, time.perf_counter()
        for _ in steps:
            if not at_once and time.perf_counter() - began > _SLICE_SECONDS:
                self._next_slice.start()
                break
        else:
            self._reading = None
            if survey.objects:
                self.objects.show_survey(survey)
                self._show_page(self.objects)
        self._cost += time.perf_counter() - began

    def _show_assets(self, paths: list[str]) -> None:
        files = self._context.project.assets.index.files
        if all(path in files and path.lower().endswith(DATA_ENDING) for path in paths):
            self.data.show_paths(paths)
            self._show_page(self.data)
        elif self.asset is None or paths != self._asset_paths:
            self._show_page(self.hint)
            self.asset, self._asset_paths = inspectors.build(self._context, paths), paths
            self._pages.addWidget(self.asset)
            self._show_page(self.asset)

    def _scroll_to_top(self) -> None:
        self._show_added.stop()
        self.area.verticalScrollBar().setValue(0)

    def _scroll_to_last_section(self) -> None:
        """As much of it as fits, from its header down."""
        if self._page is self.objects and self.objects.sections:
            self.area.ensureWidgetVisible(self.objects.add_button, 0, 10)
            self.area.ensureWidgetVisible(self.objects.sections[-1].header, 0, 0)

    def _show_hint(self, text: str) -> None:
        self.hint.setText(text)
        self._show_page(self.hint)

    def _show_page(self, page: QWidget) -> None:
        old, self._page = self._page, page
        if old is page:
            return
        old.hide()
        page.show()
        if old is self.asset:
            self.asset = None
            old.deleteLater()
        elif isinstance(old, ObjectsView | DataView):
            old.let_go()

    def _follow_selection(self) -> None:
        if typing_in(self):
            # The text belongs to what is shown now. It is entered a moment later, since the
            # selection may be changing in the middle of an undo.
            self._after_typing.start()
        else:
            self._look(reselected=not self._locked_ids)

    def _enter_and_refresh(self) -> None:
        enter_typed(self)
        self._follow_selection()

    def _follow_scripts(self) -> None:
        enter_typed(self)
        self._reading = None
        self.objects.let_go()
        self.objects.forget_scripts()
        self.data.forget_scripts()
        self._look(reselected=True)

    def _follow_lock(self, locked: bool) -> None:
        self._locked_ids = [each.id for each in self.objects.objects if each] if locked else []
        self.refresh()

    def _follow_frame(self) -> None:
        idle = not (self._live.isActive() or self.busy)
        if idle and self._page is self.objects and self.isVisible():
            self._live.start(round(1000 * max(_LIVE_SECONDS, self._cost / _LIVE_SHARE)))


def _is_tab_stop(widget: QWidget) -> bool:
    takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None
    return bool(takes_tab) and widget.isVisible() and widget.isEnabled()
