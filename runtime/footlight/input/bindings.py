"""Which keys make each named axis and button: the [input] table of footlight.toml."""

from dataclasses import dataclass, field

from footlight.input.keys import ANALOGS, key_name


@dataclass
class Axis:
    """The keys that push an axis to -1 and to 1."""

    negative: list[str] = field(default_factory=list)
    positive: list[str] = field(default_factory=list)
    #: The seconds that `get_axis` takes from 0 to 1. With 0 it answers at once.
    smoothing: float = 0.0
    #: The part of a gamepad that moves it too, such as "left x".
    analog: str = ""

    def __post_init__(self) -> None:
        if self.analog and self.analog not in ANALOGS:
            raise ValueError(f"A gamepad has {', '.join(ANALOGS)}, and no {self.analog!r}.")
        self.negative = list(map(key_name, self.negative))
        self.positive = list(map(key_name, self.positive))


@dataclass
class InputSettings:
    """A project's own axes and buttons. They add to the defaults, or replace them by name."""

    axes: dict[str, Axis] = field(default_factory=dict)
    buttons: dict[str, list[str]] = field(default_factory=dict)
    #: How far a stick can be pushed before it counts, from 0 to 0.9.
    dead_zone: float = 0.2

    def __post_init__(self) -> None:
        if not 0 <= self.dead_zone <= 0.9:
            raise ValueError(f"dead_zone is from 0 to 0.9, not {self.dead_zone}.")
        self.buttons = {name: list(map(key_name, keys)) for name, keys in self.buttons.items()}


def default_bindings() -> InputSettings:
    """What works with no set-up."""
    return InputSettings(
        {
            "Horizontal": Axis(
                ["left", "a", "gamepad left"], ["right", "d", "gamepad right"], analog="left x"
            ),
            "Vertical": Axis(
                ["down", "s", "gamepad down"], ["up", "w", "gamepad up"], analog="left y"
            ),
        },
        {
            "Fire": ["space", "left ctrl", "mouse 0", "gamepad a", "gamepad right trigger"],
            "Fire1": ["left ctrl", "mouse 0", "gamepad x"],
            "Fire2": ["left alt", "mouse 1", "gamepad b"],
            "Fire3": ["left shift", "mouse 2", "gamepad y"],
            "Jump": ["space", "gamepad a"],
            "Submit": ["return", "enter", "space", "gamepad a"],
            "Cancel": ["escape", "gamepad b", "gamepad start"],
        },
    )
