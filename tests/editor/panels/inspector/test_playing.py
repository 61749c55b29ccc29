"""The Inspector on a running game."""

import gc
import weakref

COUNTER = """
ticks: int = 0
speed: float = 1.0
def update(self):
    self.ticks += 1
@fl.button
def double(self):
    self.speed *= 2
"""


def test_live_values_show_but_never_overwrite_typing(inspect, qtbot):
    user = inspect(COUNTER)
    user.editor.run("play.start")
    ticks = user.field("ticks").box
    qtbot.waitUntil(lambda: ticks.text() != "0")
    user.begin(ticks, "-500")
    user.document.find("Actor").get_component("Actor").speed = 3.0
    qtbot.waitUntil(lambda: user.field("speed").box.text() == "3")
    user.type("0")
    user.key("Return")
    assert user.data("ticks") == -5000
    qtbot.waitUntil(lambda: ticks.text() != "-5000")
    assert ticks.selectedText() == ticks.text(), "The next key still replaces the number."
    user.click(user.section().body.buttons["double"])
    assert user.field("speed").box.text() == "6"
    world = weakref.ref(user.document.world)
    user.editor.run("play.stop")
    assert user.field("ticks").box.text() == "0" and not user.document.dirty
    qtbot.wait(1)
    gc.collect()
    assert world() is None


def test_typed_text_is_entered_before_play_starts(inspect):
    user = inspect()
    user.begin(user.field("speed").box, "5")
    user.editor.run("play.start")
    assert user.document.find("Actor").get_component("Actor").speed == 5.0


def test_whatever_a_script_does_to_its_fields_is_shown_safely(inspect, qtbot, console):
    user = inspect("""
        speed: float = 1.0
        lives: int = 1
        def start(self):
            self.speed = object()
            del self.lives
    """)
    user.editor.run("play.start")
    qtbot.waitUntil(lambda: user.row("speed").misfit is not None)
    assert user.row("lives").misfit.isVisible()
    user.click(user.row("speed").misfit.button)
    user.click(user.row("lives").misfit.button)
    assert (user.data("speed"), user.data("lives")) == (1.0, 1)
    user.begin(user.field("speed").box, "2")
    user.document.world.reaper.doom(user.document.find("Actor"))
    qtbot.waitUntil(user.panel.hint.isVisible)
    assert console(user.editor, "error") == []
