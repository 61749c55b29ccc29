"""The actions of Play, and what follows Stop."""

import sys

from PySide6.QtCore import QObject

from footlight.errors import FootlightError
from footlight.hot_reload import StaleCoroutines
from footlight_editor.model.context import Context
from footlight_editor.model.projects import DEBUG_PORT
from footlight_editor.model.registry import Action, Registry, Service
from footlight_editor.model.scripting.scripts import ScriptGuard


def register(registry: Registry) -> None:
    def playing(context: Context) -> bool:
        return context.play.playing

    registry.add(
        Action(
            "play.toggle", "Play", _toggle, menu="Play", key="Ctrl+P", icon="play", checked=playing
        ),
        Action(
            "play.pause",
            "Pause",
            lambda context: context.play.set_paused(not context.play.paused),
            menu="Play",
            key="Ctrl+Shift+P",
            icon="pause",
            when=playing,
            checked=lambda context: context.play.paused,
        ),
        Action("play.step", "Step", _step, menu="Play", key="Ctrl+Alt+P", icon="skip-next"),
        Action("play.start", "Start Play", _start, listed=False),
        Action(
            "play.stop", "Stop", lambda c: c.play.stop(), menu="Play", icon="stop", when=playing
        ),
        Action(
            "play.keep_edits",
            "Keep Edits of the Last Play…",
            _offer_edits,
            menu="Play",
            group=60,
            when=lambda context: context.play.edits and not context.document.parked,
        ),
        Action(
            "play.restart_coroutines",
            "Restart Changed Coroutines",
            lambda context: context.document.world.service(StaleCoroutines).restart(),
            menu="Play",
            group=60,
            when=lambda context: context.document.world.service(StaleCoroutines).running(),
        ),
        Action("play.debug", "Let a Debugger Attach", _listen, menu="Play", group=70, icon="bug"),
        Service(_Sequel),
    )


class _Sequel(QObject):
    """Starts a Play that had to wait for the kernels, and offers a finished one's edits."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self.play_wanted = False
        self.debug_address: tuple[str, int] | None = None
        context.kernels.became_ready.connect(self._start_if_wanted)
        context.play.stopped.connect(self._offer)

    def _start_if_wanted(self) -> None:
        if self.play_wanted:
            self._context.run("play.start")

    def _offer(self) -> None:
        self._context.run("play.keep_edits")


def _toggle(context: Context) -> None:
    if context.play.playing:
        context.play.stop()
    elif context.kernels.ready:
        context.call("play.start")
    else:
        context.service(_Sequel).play_wanted = True
        context.say("Play will start as soon as the engine is compiled.")


def _start(context: Context) -> None:
    if context.document.parked and not context.call("prefab.leave"):
        return
    if context.service(ScriptGuard).allow_scripts():
        context.service(_Sequel).play_wanted = False
        context.kernels.wait()
        with context.progress("Starting Play"):
            context.play.start()


def _step(context: Context) -> None:
    if not context.play.playing:
        context.call("play.start")
    context.play.step()


def _offer_edits(context: Context) -> None:
    edits = context.play.edits
    text = "You made these edits while playing. The ticked ones stay in the scene."
    if ticked := context.ask.tick("keep_edits", text, [edit.label for edit in edits]):
        context.document.keep([edits[index] for index in ticked])
        context.play.edits = [edit for index, edit in enumerate(edits) if index not in ticked]


def _listen(context: Context, port: int = DEBUG_PORT) -> int:
    """Open debugpy's port, to this computer only. It stays open until the editor ends."""
    import debugpy

    sequel = context.service(_Sequel)
    if sequel.debug_address is None:
        try:
            debugpy.configure(python=sys.executable, subProcess=False)
            sequel.debug_address = debugpy.listen(("127.0.0.1", port))
        except RuntimeError as error:
            raise FootlightError(f"The debugger cannot listen on port {port}: {error}") from None
    port = sequel.debug_address[1]
    context.log.info(f'Listening on port {port}. In VS Code, run "Attach to Footlight".')
    return port
