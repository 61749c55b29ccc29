"""The class of script classes, and the prepared facts about each."""

from __future__ import annotations

import inspect
from abc import ABCMeta
from collections.abc import Mapping
from dataclasses import MISSING
from typing import Any

from footlight import fields
from footlight.errors import FootlightError


class ScriptType(ABCMeta):
    """Takes fields' defaults off a script's class, and gives them back when the class is asked.

    CPython reads `self.speed` by its quick path only when the class has no `speed` of its own.
    """

    #: The names that no field may have.
    _fl_reserved: tuple[str, ...]

    # Scripts may mix in `abc.ABC`, but not at the price of its slow checks.
    __instancecheck__ = type.__instancecheck__
    __subclasscheck__ = type.__subclasscheck__

    def __init__(cls, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if "_fl_declared" in vars(cls):
            return
        _declare_per_instance(cls)
        declared = fields.declare(cls)
        declared.pop("execution_order", None)
        for name in declared:
            if name in cls._fl_reserved:
                raise FootlightError(
                    f"{cls.__name__} declares a field named {name}, which the engine "
                    "uses already. Choose another name."
                )
            if any(name in vars(base) for base in cls.__mro__[1:]):
                setattr(cls, name, None)  # Hides an inherited property, such as `name`.
            elif name in vars(cls):
                delattr(cls, name)

    def __getattr__(cls, name: str) -> Any:
        for base in cls.__mro__:
            if name in vars(base).get("_fl_declared", ()):
                options = vars(base)["_fl_declared"][name][1]
                if options.default is not MISSING:
                    return options.default
        raise AttributeError(f"type object {cls.__name__!r} has no attribute {name!r}")


def _declare_per_instance(cls: type) -> None:
    """Make a field of `reload = fl.Cooldown(1)` too, or every instance would share the one."""
    for name, value in list(vars(cls).items()):
        default = value.default if isinstance(value, fields.FieldOptions) else value
        if hasattr(type(default), "_fl_per_instance"):
            annotations = cls.__annotations__ = inspect.get_annotations(cls)
            annotations.setdefault(name, type(default))
            if getattr(default, "_fl_code_only", False) and "ClassVar" not in str(
                annotations[name]
            ):
                annotations[name] = object


class FieldPlan:
    """How to fill in a new instance of one class."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        self.schema = fields.schema(cls)
        every = self.schema.all.values()
        self._constants = [(each.name, each.default()) for each in every if each.constant]
        self._fresh = [each for each in every if not each.constant]
        public = [each for each in every if not each.name.startswith("_")]
        #: The fields that a clone shares with its original, and those it must copy.
        self.shared = [each.name for each in public if each.kind.shareable]
        self.copied = [each.name for each in public if not each.kind.shareable]

    def set_defaults(self, instance: object) -> None:
        for name, value in self._constants:
            setattr(instance, name, value)
        for each in self._fresh:
            setattr(instance, each.name, each.default())

    def checked(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Values from code, converted to the types of their fields."""
        converted = dict(values)
        for name, value in values.items():
            if each := self.schema.all.get(name):
                converted[name] = each.checked(value, self.cls)
        return converted
