"""What the UI's converters share."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps

from footlight_unity.converting import Component, Fields, Record

CANVAS_RENDERER, CANVAS, RECT_TRANSFORM, CANVAS_GROUP = 222, 223, 224, 225

ALIGNMENTS = tuple(
    f"{row}_{column}"
    for row in ("upper", "middle", "lower")
    for column in ("left", "center", "right")
)

#: True while a file is converted only to be analyzed.
analyzing = ContextVar("analyzing", default=False)


def only_first(convert: Callable[[Component], Record]) -> Callable[[Component], Record | None]:
    """For a component that Unity allows an object several of, and Footlight one."""

    @wraps(convert)
    def convert_first(component: Component) -> Record | None:
        alike = [each for each in component.owner.components if each.name == component.name]
        if component is next((each for each in alike if each.enabled), alike[0]):
            return convert(component)
        component.ignore(*component.data)
        component.lost("An object can have only one, so this one is left out.")
        return None

    return convert_first


def first_present(fields: Fields, *names: str) -> str:
    """Of the names that a field has had in Unity's versions, the one that a file uses."""
    return next(filter(fields.has, names), names[0])
