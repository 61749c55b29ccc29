import dataclasses
import enum
import json
import math
from collections.abc import Callable
from typing import Annotated, ClassVar, Literal

import numpy as np
import pytest

import footlight as fl
from footlight.fields import schema


class Mode(enum.Enum):
    CALM = 1
    ANGRY = 2


class Sides(enum.Flag):
    LEFT = 1
    RIGHT = 2


@dataclasses.dataclass
class Wave:
    count: Annotated[int, fl.field(min=1)] = 3
    then: "list[Wave]" = dataclasses.field(default_factory=list)


def kind_of(annotation):
    cls = type(fl.Behaviour)("Holder", (fl.Behaviour,), {"__annotations__": {"value": annotation}})
    return schema(cls)["value"].kind


@pytest.mark.parametrize(
    ("annotation", "value", "data"),
    [
        (float, math.inf, "inf"),
        (np.float32, 0.1, 0.1),
        (int | None, None, None),
        (fl.Vec2, fl.Vec2(1, 2), [1.0, 2.0]),
        (fl.Color, fl.Color.red, [1.0, 0.0, 0.0, 1.0]),
        (Mode, Mode.ANGRY, "ANGRY"),
        (Sides, Sides.LEFT | Sides.RIGHT, "LEFT|RIGHT"),
        (Literal["a", "b"], "b", "b"),
        (tuple[int, str], (1, "a"), [1, "a"]),
        (list[list[bool]], [[True], []], [[True], []]),
        (dict[Mode, int], {Mode.CALM: 1}, {"CALM": 1}),
        (dict[int, str], {1: "a"}, [[1, "a"]]),
        (dict, {"a": [1]}, {"a": [1]}),
        (Wave, Wave(1, [Wave()]), {"count": 1, "then": [{"count": 3, "then": []}]}),
    ],
)
def test_each_kind_goes_to_plain_json_and_back(annotation, value, data):
    kind = kind_of(annotation)
    assert json.dumps(kind.encode(value, None), allow_nan=False) == json.dumps(data)
    assert kind.decode(data, None) == value


@pytest.mark.parametrize(
    ("annotation", "data"),
    [(int, 1.5), (bool, "yes"), (str, 3), (fl.Vec2, [1]), (Mode, "SAD"), (list[int], {})],
)
def test_data_that_does_not_fit_is_refused(annotation, data):
    with pytest.raises((TypeError, ValueError), match="Expected"):
        kind_of(annotation).decode(data, None)


def test_only_public_annotated_attributes_of_known_types_are_saved():
    class Base(fl.Behaviour):
        first: int = 1

    class Ship(Base):
        speed: float = fl.field(6.0, min=0, tooltip="Units per second")
        plain = 2
        shared: ClassVar[int] = 3
        _private: int = 4
        callback: Callable[[], None] | None = None
        lost: "Nowhere" = None  # noqa: F821

    assert [field.name for field in schema(Ship)] == ["first", "speed"]
    assert (schema(Ship)["speed"].options.min, schema(Wave)["count"].options.min) == (0, 1)


def test_a_field_may_not_take_an_engine_member_s_name():
    with pytest.raises(fl.FootlightError, match="field named enabled"):

        class Lamp(fl.Behaviour):
            enabled: bool = True
