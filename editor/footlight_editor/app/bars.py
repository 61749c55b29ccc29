"""The menu bar, the toolbar, the status bar and the shortcuts, all made from the registry."""

from collections.abc import Iterable, Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QShortcut,
)
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QMenuBar,
    QProgressBar,
    QStatusBar,
    QToolBar,
    QWidget,
)

from footlight_editor.model.context import Context
from footlight_editor.model.messages import Messages
from footlight_editor.model.registry import Action
from footlight_editor.model.scripting.scripts import ScriptGuard
from footlight_editor.model.timers import later
from footlight_editor.widgets import theme
from footlight_editor.widgets.menus import ActionButton, add_menu
from footlight_editor.widgets.parts import ElidedLabel, label, plain_title

_FIRST_MENUS = ("File", "Edit", "Assets", "GameObject", "Component")
_LAST_MENUS = ("Window", "Help")
_EDGE = 2


class Shortcuts:
    """Binds every action's keys, to the window or to the panels that it names."""

    def __init__(self, context: Context, window: QWidget, docks: Mapping[str, QWidget]) -> None:
        self._context, self._window, self._docks = context, window, docks
        self._bound: dict[tuple[str, tuple[str, ...], QWidget], QShortcut] = {}
        self.follow_registry()

    def follow_registry(self) -> None:
        before, self._bound = self._bound, {}
        for action in self._context.registry.actions.values():
            if action.keys:
                owners = [self._docks[name] for name in action.panels if name in self._docks]
                for owner in owners if action.panels else [self._window]:
                    place = action.id, action.keys, owner
                    known = place in before
                    self._bound[place] = before.pop(place) if known else self._bind(action, owner)
        for shortcut in before.values():
            shortcut.setEnabled(False)
            shortcut.deleteLater()

    def _bind(self, action: Action, owner: QWidget) -> QShortcut:
        shortcut = QShortcut(owner)
        shortcut.setKeys([QKeySequence(key) for key in action.keys])
        shortcut.setAutoRepeat(action.checked is None)
        if action.panels:
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.activated.connect(partial(self._context.run, action.id))
        return shortcut


class MenuBar(QMenuBar):
    """Each menu is filled afresh as it opens, so it never shows a stale state."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._menus: dict[str, QMenu] = {}
        self.follow_registry()

    def follow_registry(self) -> None:
        """Have a menu for each name that an action's path begins with."""
        actions = self._context.registry.actions.values()
        used = {action.menu.partition("/")[0] for action in actions if action.menu}
        for title in self._menus.keys() - used:
            self.removeAction(self._menus[title].menuAction())
            self._menus.pop(title).deleteLater()
        others = sorted(used - {*_FIRST_MENUS, *_LAST_MENUS})
        after = QAction()
        for title in filter(used.__contains__, reversed((*_FIRST_MENUS, *others, *_LAST_MENUS))):
            if title not in self._menus:
                menu = self._menus[title] = QMenu(plain_title(title), self)
                self.insertMenu(after, menu)
                menu.aboutToShow.connect(partial(self._fill, menu, title))
                self._fill(menu, title)
            after = self._menus[title].menuAction()

    def _fill(self, menu: QMenu, title: str) -> None:
        submenus: Iterable[QMenu] = menu.findChildren(QMenu)
        for submenu in submenus:
            submenu.deleteLater()
        menu.clear()
        add_menu(menu, self._context, title)


class PlayBar(QToolBar):
    """Play, Pause and Step in the middle. It is tinted while the game runs."""

    def __init__(self, context: Context) -> None:
        super().__init__("Toolbar")
        self._context = context
        self.setObjectName("toolbar")
        self.setMovable(False)
        self._note = ElidedLabel(colour=theme.PLAYING)
        middle = [ActionButton(context, f"play.{name}") for name in ("toggle", "pause", "step")]
        right = [ActionButton(context, name) for name in ("edit.history", "edit.palette")]
        corner = QHBoxLayout()
        corner.addStretch()
        for button in right:
            corner.addWidget(button)
        self._scripts_on = ActionButton(context, "scripts.turn_on")
        notice = QHBoxLayout()
        notice.addWidget(self._scripts_on)
        notice.addWidget(self._note, 1)
        body = QWidget()
        row = QHBoxLayout(body)
        row.setContentsMargins(8, 0, 4, 2)
        row.setSpacing(2)
        row.addLayout(notice, 1)
        for button in middle:
            button.setFixedSize(38, 26)
            button.setIconSize(QSize(20, 20))
            row.addWidget(button)
        row.addLayout(corner, 1)
        self.addWidget(body)
        self._guard = context.service(ScriptGuard)
        self._guard.switched.connect(self._show_state)
        context.play.state_changed.connect(self._show_state)
        self._show_state()

    def _show_state(self) -> None:
        play = self._context.play
        state = "Paused" if play.paused else "Playing"
        note = f"{state}. On Stop you choose which edits stay." if play.playing else None
        self._note.setText(note or self._guard.why_off or "")
        self._scripts_on.setVisible(self._guard.why_off is not None)
        self._scripts_on.refresh()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._context.play.playing:
            _tint(self, self.height() - _EDGE)


class StatusBar(QStatusBar):
    """The latest message on the left, and long work on the right. A click opens the console."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._messages = context.service(Messages)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(0, 0, 8, 0)
        self.message = ElidedLabel()
        self.message.setContentsMargins(6, 0, 0, 0)
        self.task_title = label(dim=True)
        self.task_bar = QProgressBar()
        self.task_bar.setTextVisible(False)
        self.task_bar.setFixedSize(160, 7)
        self.addWidget(self.message, 1)
        self.addPermanentWidget(self.task_title)
        self.addPermanentWidget(self.task_bar)
        self._fade = later(self, 5000, self._show_latest)
        context.said.connect(self._say)
        context.play.state_changed.connect(self.update)
        self._messages.changed.connect(self._show_latest)
        context.tasks.changed.connect(self._show_task)
        self._show_task()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._context.play.playing:
            _tint(self, 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._context.show_panel("console")

    def _say(self, text: str) -> None:
        self._show(text, theme.TEXT)
        self._fade.start()

    def _show_latest(self) -> None:
        entry = self._messages.latest
        if entry is None or entry.level == "info":
            self._show(entry.text if entry else "", theme.LEVELS["info"])
        else:
            self._show(str(entry), theme.LEVELS[entry.level])

    def _show(self, text: str, colour: str) -> None:
        self.message.colour = colour
        self.message.setText(text[:500].partition("\n")[0])

    def _show_task(self) -> None:
        running = self._context.tasks.running
        self.task_title.setVisible(bool(running))
        self.task_bar.setVisible(bool(running))
        if running:
            task = running[-1]
            self.task_title.setText(task.title)
            self.task_bar.setRange(0, task.total)
            self.task_bar.setValue(task.done)
            # Work on the main thread gives the event loop no turn to lay out or paint.
            if layout := self.layout():
                layout.activate()
            self.repaint()


def _tint(bar: QWidget, edge_top: int) -> None:
    """Colour a bar for Play, with a solid line on the side of the panels."""
    with QPainter(bar) as painter:
        tint = QColor(theme.PLAYING)
        painter.fillRect(0, edge_top, bar.width(), _EDGE, tint)
        tint.setAlpha(56)
        painter.fillRect(bar.rect(), tint)
