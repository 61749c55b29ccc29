"""Gamepads, through SDL's virtual controller."""

import pytest

import footlight as fl
from footlight.input.gamepads import gamepads


class VirtualPad:
    def __init__(self, sdl):
        self.sdl = sdl
        self.index = sdl.SDL_JoystickAttachVirtual(sdl.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
        self.joystick = sdl.SDL_JoystickOpen(self.index)

    def axis(self, number, value):
        self.sdl.SDL_JoystickSetVirtualAxis(self.joystick, number, round(value * 32767))

    def button(self, number, down):
        self.sdl.SDL_JoystickSetVirtualButton(self.joystick, number, down)

    def unplug(self):
        if self.joystick:
            self.sdl.SDL_JoystickClose(self.joystick)
            self.sdl.SDL_JoystickDetachVirtual(self.index)
            self.joystick = None


@pytest.fixture
def pad(running_game, monkeypatch):
    monkeypatch.delenv("FOOTLIGHT_GAMEPADS")
    gamepads().loading.join()
    running_game.world.interactive = True
    running_game.step(62)
    pad = VirtualPad(gamepads().sdl)
    pad.axis(4, -1), pad.axis(5, -1)  # A joystick's triggers rest at the low end.
    running_game.step(62)
    yield pad
    pad.unplug()
    running_game.step()


def test_a_stick_moves_the_axes_past_a_round_dead_zone(running_game, pad):
    seen = []
    for x, y in ((0.13, 0.13), (0.6, 0), (0, -1)):
        pad.axis(0, x), pad.axis(1, y)
        running_game.step()
        seen += [fl.Input.get_axis("Horizontal"), fl.Input.get_axis("Vertical")]
    assert seen == pytest.approx([0, 0, 0.5, 0, 0, 1], abs=1e-3)


def test_buttons_and_triggers_work_and_unplugging_lets_go(running_game, pad):
    plugged = len(fl.Input.get_joystick_names())
    pad.button(0, True), pad.axis(5, 1), pad.axis(0, 1)
    running_game.step()
    assert fl.Input.get_button_down("Jump") and fl.Input.get_key("gamepad right trigger")
    pad.unplug()
    running_game.step()
    assert fl.Input.get_button_up("Jump") and not fl.Input.any_key
    assert (fl.Input.get_axis("Horizontal"), len(fl.Input.get_joystick_names())) == (0, plugged - 1)
