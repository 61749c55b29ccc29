"""The Game panel: what the cameras see, and where the game gets its keyboard and mouse."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Panel, Registry, Service, switch

STATS, MAXIMISE_ON_PLAY = "game.stats", "game.maximise_on_play"
COLLIDERS = "game.colliders"


def register(registry: Registry) -> None:
    registry.add(
        Panel("game", "Game", _build, area="centre", icon="gamepad-variant", key="Ctrl+2"),
        Action(
            "game.maximise",
            "Maximise the Game View",
            lambda context: context.call("window.maximise", "game"),
            icon="fullscreen",
            checked=lambda context: context.window.maximised,
        ),
        switch(COLLIDERS, "Show Colliders in the Game View"),
        switch(STATS, "Show Game Stats"),
        switch(MAXIMISE_ON_PLAY, "Maximise on Play", menu="Play", group=60),
        Service(_Usher),
    )


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.game.panel import GamePanel

    return GamePanel(context)


class _Usher(QObject):
    """Brings the Game view to the front for Play, and afterwards what it covered."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._covered: list[str] = []
        self._maximised = False
        context.play.starting.connect(self._show_game)
        context.play.state_changed.connect(self._go_back)

    def _show_game(self) -> None:
        context = self._context
        seen = [name for name, panel in context.panels.items() if panel.isVisible()]
        context.show_panel("game")
        self._covered = [name for name in seen if name in context.window.tabbed_with("game")]
        self._maximised = context.preferences.get(MAXIMISE_ON_PLAY, False)
        if self._maximised:
            context.window.maximise("game")

    def _go_back(self) -> None:
        context = self._context
        if context.play.playing:
            return
        if self._maximised:
            context.window.maximise(None)
        if self._covered and context.panels["game"].isVisible() and not context.window.maximised:
            context.show_panel(self._covered[0])
        self._covered, self._maximised = [], False
