import pytest

import footlight as fl
from footlight.scripting.buttons import buttons_of


def test_buttons_are_inherited_and_stay_plain_methods():
    class Door(fl.Behaviour):
        @fl.button
        def open(self):
            """Lets them in."""
            return "open"

    class Gate(Door):
        @fl.button("Lock It")
        def lock(self, tight=True):
            pass

    assert buttons_of(Gate) == {"open": ("", "Lets them in."), "lock": ("Lock It", "")}
    with fl.Game():
        assert fl.GameObject().add_component(Gate).open() == "open"


def test_a_method_that_needs_arguments_is_refused():
    with pytest.raises(fl.FootlightError, match="move cannot be a button"):

        @fl.button
        def move(self, distance):
            pass
