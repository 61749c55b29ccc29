"""What the settings panel shows, as data: each setting as text, and the way back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Self

from msgspec import structs

from footlight.assets import IMAGE_ENDINGS, Project
from footlight.audio.system import AudioSettings
from footlight.input.bindings import Axis, InputSettings, default_bindings
from footlight.physics import settings as physics
from footlight.profiling import CollectorSettings
from footlight.render import backend

Rows = list[list[str]]
#: Is given a change to the project, to check and save.
Commit = Callable[[Callable[[Project], None]], None]

_ON_OFF = ("On", "Off")


@dataclass(frozen=True)
class Value:
    """One line of a form. `key` is its dotted place in the settings."""

    title: str
    key: str
    parse: Callable[[str], Any] = str
    tip: str = ""
    choices: Callable[[Project], Sequence[str]] | None = None

    @classmethod
    def switch(cls, title: str, key: str, tip: str) -> Self:
        return cls(title, key, lambda text: text == _ON_OFF[0], tip, lambda _: _ON_OFF)

    def read(self, project: Project) -> str:
        return _text_of(attrgetter(self.key)(project.settings))

    def write(self, project: Project, text: str) -> None:
        table, _, name = self.key.rpartition(".")
        owner = getattr(project.settings, table) if table else project.settings
        setattr(owner, name, self.parse(text.strip()))


@dataclass(frozen=True)
class Table:
    """A list of rows. `numbered` rows are known by their place, so they never move."""

    note: str
    columns: Sequence[str]
    read: Callable[[Project], Rows]
    write: Callable[[Project, Rows], None]
    ordered: bool = False
    numbered: bool = False


#: Each style's image filter and pixels per unit.
ART_STYLES = {
    "Smooth": ("linear", 100.0),
    **{f"Pixel art, {side} px tiles": ("nearest", float(side)) for side in (8, 16, 32, 64)},
}


class _ArtStyle(Value):
    def read(self, project: Project) -> str:
        now = project.settings.assets.filter, project.settings.assets.pixels_per_unit
        return next((name for name, style in ART_STYLES.items() if style == now), "Custom")

    def write(self, project: Project, text: str) -> None:
        assets: Any = project.settings.assets
        if text in ART_STYLES:
            assets.filter, assets.pixels_per_unit = ART_STYLES[text]
            assets.pixel_perfect = assets.filter == "nearest"


class _CollectorValue(Value):
    def read(self, project: Project) -> str:
        return _text_of(getattr(project.table("collector", CollectorSettings), self.key))

    def write(self, project: Project, text: str) -> None:
        settings = project.table("collector", CollectorSettings)
        project.set_table("collector", replace(settings, **{self.key: self.parse(text)}))


class _PhysicsValue(Value):
    def read(self, project: Project) -> str:
        return _text_of(getattr(project.table(physics.TABLE, physics.PhysicsSettings), self.key))

    def write(self, project: Project, text: str) -> None:
        old = project.table(physics.TABLE, physics.PhysicsSettings)
        project.set_table(physics.TABLE, structs.replace(old, **{self.key: self.parse(text)}))
        project.table(physics.TABLE, physics.PhysicsSettings)  # Refuses what is out of range.


def _physics(key: str, tip: str, parse: Callable[[str], Any] | None = None) -> Value:
    """With no `parse`, it is a switch."""
    title = key.replace("_", " ").capitalize()
    if parse is None:
        return _PhysicsValue.switch(title, key, tip)
    return _PhysicsValue(title, key, parse, tip)


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(map(_number, text.replace(",", " ").split()))


def _text_of(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_text_of, value))
    if isinstance(value, bool):
        return _ON_OFF[not value]
    return f"{value:.6g}" if isinstance(value, float) else "" if value is None else str(value)


def _number(text: str) -> float:
    top, slash, bottom = text.partition("/")
    try:
        return float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"{text!r} is not a number, such as 0.02 or 1/60.") from None


def _whole(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a whole number.") from None


def _names(key: str, note: str, **options: bool) -> Table:
    def write(project: Project, rows: Rows) -> None:
        setattr(project.settings, key, [name for (name,) in rows])

    return Table(
        note, ["Name"], lambda p: [[n] for n in getattr(p.settings, key)], write, **options
    )


def _by_name(rows: Rows, parse: Callable[..., Any]) -> dict[str, Any]:
    values = {}
    for name, *cells in rows:
        if not name or name in values:
            raise ValueError(f"Each row needs a name of its own, and {name!r} is not one.")
        values[name] = parse(*cells)
    return values


def _keys(text: str) -> list[str]:
    return [key.strip() for key in text.split(", ") if key.strip()]


def _bindings(project: Project, kind: str) -> dict[str, Any]:
    own = project.table("input", InputSettings)
    return getattr(default_bindings(), kind) | getattr(own, kind)


def _bind(project: Project, kind: str, wanted: dict[str, Any]) -> None:
    """Write only what differs from the defaults. A default that is removed comes back."""
    own, defaults = project.table("input", InputSettings), getattr(default_bindings(), kind)
    setattr(own, kind, {name: each for name, each in wanted.items() if each != defaults.get(name)})
    project.set_table("input", own)


def _read_axes(project: Project) -> Rows:
    return [
        [
            name,
            ", ".join(axis.negative),
            ", ".join(axis.positive),
            f"{axis.smoothing:g}",
            axis.analog,
        ]
        for name, axis in _bindings(project, "axes").items()
    ]


def _write_axes(project: Project, rows: Rows) -> None:
    def axis(negative: str, positive: str, smoothing: str, analog: str) -> Axis:
        return Axis(_keys(negative), _keys(positive), _number(smoothing or "0"), analog.strip())

    _bind(project, "axes", _by_name(rows, axis))


def _read_buttons(project: Project) -> Rows:
    return [[name, ", ".join(keys)] for name, keys in _bindings(project, "buttons").items()]


def _write_buttons(project: Project, rows: Rows) -> None:
    _bind(project, "buttons", InputSettings(buttons=_by_name(rows, _keys)).buttons)


def _read_buses(project: Project) -> Rows:
    volumes = project.table("audio", AudioSettings).volumes()
    return [[name, f"{volume:g}"] for name, volume in volumes.items()]


def _write_buses(project: Project, rows: Rows) -> None:
    project.set_table("audio", AudioSettings(_by_name(rows, lambda text: _number(text or "1"))))


def _read_order(project: Project) -> Rows:
    return [[name, str(order)] for name, order in project.settings.execution_order.items()]


def _write_order(project: Project, rows: Rows) -> None:
    project.settings.execution_order = _by_name(rows, lambda text: _whole(text or "0"))


_KEYS = 'Separate keys with a comma and a space: "left, a", "left shift, mouse 0".'

PAGES: dict[str, Sequence[Value] | Table] = {
    "General": (
        Value("Name", "name", tip="The title of the game's window"),
        Value(
            "Start scene",
            "start_scene",
            choices=lambda project: project.assets.paths(endings=(".scene",)),
        ),
        Value("Window width", "window.width", _whole, "In pixels"),
        Value("Window height", "window.height", _whole, "In pixels"),
        Value.switch(
            "Full screen",
            "window.full_screen",
            "How the game's own window starts. F11 or Alt+Enter switches it",
        ),
        Value(
            "Icon",
            "window.icon",
            lambda text: text or None,
            "Of the game's window, and of a built game",
            lambda project: ["", *project.assets.paths(endings=IMAGE_ENDINGS)],
        ),
        Value(
            "Renderer",
            "renderer",
            tip="Auto draws with OpenGL where there is a graphics card, and else in software",
            choices=lambda _: backend.CHOICES,
        ),
        _ArtStyle(
            "Art style",
            "art_style",
            tip="Sets the three below. Pixel art stays crisp, and a tile is one unit wide",
            choices=lambda _: list(ART_STYLES),
        ),
        Value(
            "Image filter",
            "assets.filter",
            tip="For images that set none. Pixel art wants nearest",
            choices=lambda _: ("linear", "nearest"),
        ),
        Value("Pixels per unit", "assets.pixels_per_unit", _number, "For images that set none"),
        Value.switch(
            "Pixel perfect",
            "assets.pixel_perfect",
            "Cameras take the nearest whole zoom, so that pixel art does not shimmer",
        ),
    ),
    "Time": (
        Value(
            "Fixed delta time", "time.fixed_delta_time", _number, "Seconds for each fixed update"
        ),
        Value(
            "Maximum delta time", "time.maximum_delta_time", _number, "The longest frame counted"
        ),
        Value("Time scale", "time.time_scale", _number, "How fast the game's time passes at first"),
    ),
    "Physics": (
        _physics("gravity", "x and y, in units a second squared", _numbers),
        _physics("friction", "For colliders with no material", _number),
        _physics("bounciness", "For colliders with no material, from 0 to 1", _number),
        _physics("velocity_iterations", "More make chains and large piles firmer", _whole),
        _physics("position_iterations", "More push overlaps apart sooner", _whole),
        _physics("bounce_threshold", "Slower impacts do not bounce", _number),
        _physics("contact_offset", "Resting bodies overlap by up to half of this", _number),
        _physics("max_translation_speed", "In units a second", _number),
        _physics("time_to_sleep", "Seconds at rest before a body sleeps", _number),
        _physics("linear_sleep_tolerance", "Slower than this is at rest", _number),
        _physics("angular_sleep_tolerance", "In degrees a second", _number),
        _physics("queries_hit_triggers", "Whether casts and overlaps find triggers"),
        _physics("queries_start_in_colliders", "Whether a cast finds what it starts inside"),
        _physics("callbacks_on_disable", "Whether switching a collider off sends exit"),
        _physics("auto_sync_transforms", "Queries see moved Transforms at once. It is slower"),
    ),
    "Tags": _names("tags", "Names to find objects by. Objects keep a tag that is removed here."),
    "Layers": _names("layers", "Objects know their layer by its number.", numbered=True),
    "Sorting Layers": _names("sorting_layers", "The first is drawn at the back.", ordered=True),
    "Sort by Y": _names("sort_by_y", "Sorting layers in which what is lower is in front."),
    "Audio Buses": Table(
        "Master, Music and Effects always exist.", ["Name", "Volume"], _read_buses, _write_buses
    ),
    "Input Axes": Table(
        f"For fl.Input.get_axis. {_KEYS}",
        ["Name", "Negative", "Positive", "Smoothing (s)", "Stick or trigger"],
        _read_axes,
        _write_axes,
    ),
    "Input Buttons": Table(
        f"For fl.Input.get_button. {_KEYS}", ["Name", "Keys"], _read_buttons, _write_buttons
    ),
    "Script Order": Table(
        "A lower number runs first. Scripts that are not listed have 0, unless they set their own.",
        ["Class", "Order"],
        _read_order,
        _write_order,
    ),
    "Garbage Collector": (
        _CollectorValue(
            "Thresholds",
            "thresholds",
            lambda text: tuple(map(_whole, text.replace(",", " ").split())),
            "Up to three numbers, as for gc.set_threshold. With none, Python's own stay",
        ),
        _CollectorValue.switch(
            "Freeze after load", "freeze_after_load", "Collections pass over what a scene loaded"
        ),
        _CollectorValue.switch(
            "Use spare time", "spare_time", "Collect early when a frame has time"
        ),
    ),
}
