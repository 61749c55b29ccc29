"""Which keys make each named axis and button: the [input] table of footlight.toml."""

from dataclasses import dataclass, field

from footlight.input.keys import key_name


@dataclass
class Axis:
    """The keys that push an axis to -1 and to 1."""

    negative: list[str] = field(default_factory=list)
    positive: list[str] = field(default_factory=list)
    #: The seconds that `get_axis` takes from 0 to 1. With 0 it answers at once.
    smoothing: float = 0.0

    def __post_init__(self) -> None:
        self.negative = list(map(key_name, self.negative))
        self.positive = list(map(key_name, self.positive))


@dataclass
class InputSettings:
    """A project's own axes and buttons. They add to the defaults, or replace them by name."""

    axes: dict[str, Axis] = field(default_factory=dict)
    buttons: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.buttons = {name: list(map(key_name, keys)) for name, keys in self.buttons.items()}


def default_bindings() -> InputSettings:
    """What works with no set-up."""
    return InputSettings(
        {
            "Horizontal": Axis(["left", "a"], ["right", "d"]),
            "Vertical": Axis(["down", "s"], ["up", "w"]),
        },
        {
            "Fire": ["space", "left ctrl", "mouse 0"],
            "Fire1": ["left ctrl", "mouse 0"],
            "Fire2": ["left alt", "mouse 1"],
            "Fire3": ["left shift", "mouse 2"],
            "Jump": ["space"],
            "Submit": ["return", "enter", "space"],
            "Cancel": ["escape"],
        },
    )
