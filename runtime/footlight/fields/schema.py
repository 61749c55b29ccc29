"""From a class's annotations to its list of fields."""

from __future__ import annotations

import copy
import dataclasses
import enum
import inspect
import re
import sys
import types
import typing
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal, NoReturn

import numpy as np

from footlight.errors import FootlightError, suggestion
from footlight.fields import kinds
from footlight.fields.kinds import Kind, Links, UnsupportedKind
from footlight.fields.options import FieldOptions, field
from footlight.maths import Color, Vec2
from footlight.places import PROJECT_CLASSES

Declared = dict[str, tuple[Any, FieldOptions]]

_CLASS_LEVEL = re.compile(r"""['"]?(\w+\.)?(ClassVar|Final)\b""")
_IMMUTABLE = (type(None), int, float, str, enum.Enum, Vec2, Color, kinds.Referable)


@dataclass(eq=False)
class Field:
    """One annotated attribute of a class."""

    name: str
    kind: Kind
    options: FieldOptions

    @cached_property
    def saved(self) -> bool:
        """Whether files hold it and the inspector can edit it."""
        return not self.name.startswith("_") and not isinstance(self.kind, UnsupportedKind)

    @cached_property
    def _prototype(self) -> Any:
        default = self.options.default
        if default is MISSING:
            return self.kind.empty()
        try:
            return None if default is None else self.kind.coerce(default)
        except (TypeError, ValueError) as error:
            raise type(error)(f"The default of {self.name} does not fit. {error}") from None

    @cached_property
    def constant(self) -> bool:
        """Whether every instance can share the one default."""
        return not self.options.default_factory and isinstance(self._prototype, _IMMUTABLE)

    def default(self) -> Any:
        """The default value, as a copy if it can be changed in place."""
        if self.options.default_factory:
            return self.options.default_factory()
        return self._prototype if self.constant else copy.deepcopy(self._prototype)

    def checked(self, value: Any, owner: type) -> Any:
        """A value from code, converted to the field's type. An error names the class and field."""
        try:
            return self.kind.coerce(value)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{owner.__name__}.{self.name}: {error}") from None

    def key_in(self, data: Mapping[str, Any]) -> str | None:
        """The name, present or former, under which `data` holds this field."""
        if self.name in data:
            return self.name
        return next((name for name in self.options.formerly if name in data), None)


class Schema:
    """The fields of a class, base classes' first. Iterating gives the saved ones."""

    def __init__(self, fields: dict[str, Field]) -> None:
        self.all = fields
        self.saved = {name: each for name, each in fields.items() if each.saved}
        #: The file form of each default, once a writer of files has worked it out.
        self.default_data: dict[str, Any] | None = None

    def __iter__(self) -> Iterator[Field]:
        return iter(self.saved.values())

    def __getitem__(self, name: str) -> Field:
        return self.saved[name]

    def __contains__(self, name: str) -> bool:
        return name in self.saved


class DataclassKind(Kind):
    """A dataclass, saved by value as a JSON object."""

    shareable = False

    def __init__(self, cls: type) -> None:
        self.cls = cls
        self.label = f"a {cls.__name__}"

    def empty(self) -> Any:
        return self.cls(**{name: each.default() for name, each in schema(self.cls).all.items()})

    def coerce(self, value: Any) -> Any:
        return value if isinstance(value, self.cls) else self.refuse(value)

    def encode(self, value: Any, links: Links) -> dict[str, Any]:
        value = self.coerce(value)
        return {f.name: f.kind.encode(getattr(value, f.name), links) for f in schema(self.cls)}

    def decode(self, data: Any, links: Links) -> Any:
        if type(data) is not dict:
            self.refuse(data)
        values = {}
        for name, each in schema(self.cls).all.items():
            key = each.key_in(data) if each.saved else None
            values[name] = each.default() if key is None else each.kind.decode(data[key], links)
        return self.cls(**values)


def declare(cls: Any, declared: Declared | None = None) -> Declared:
    """Record a new class's own fields, before their defaults are taken off the class.

    Annotations stay unevaluated until `schema` is asked, so that a class can name itself.
    """
    if declared is None:
        declared = _own_fields(cls)
        for name, (annotation, options) in _declared_in(cls.__mro__[1:]).items():
            value = vars(cls).get(name, MISSING)
            if name not in declared and value is not MISSING and not hasattr(value, "__get__"):
                new = value if isinstance(value, FieldOptions) else _with_default(options, value)
                declared[name] = (annotation, new)
    cls._fl_declared = declared
    return declared


def schema(cls: Any) -> Schema:
    """The fields of a component, a data asset or a dataclass."""
    found = cls.__dict__.get("_fl_schema")
    if found is None:
        declared = _declared_in(cls.__mro__)
        found = Schema({name: _resolve(name, *each) for name, each in declared.items()})
        cls._fl_schema = found
    return found


def refuse_field(cls: type, name: str) -> NoReturn:
    """Raise for a name that is none of a class's fields."""
    hint = suggestion(name, schema(cls).all)
    raise FootlightError(f"{cls.__name__} has no field {name!r}.{hint}")


def forget_schema(cls: Any) -> None:
    """Have `schema` look again at a class that was changed in place, and at its subclasses."""
    cls._fl_schema = None
    for subclass in type.__subclasses__(cls):
        forget_schema(subclass)


def adopt_declarations(cls: Any) -> None:
    """Read in the scope of `cls` the declarations that were copied to it from another class."""
    for annotation, _ in vars(cls).get("_fl_declared", {}).values():
        if isinstance(annotation, _Annotation) and annotation.owner.__name__ == cls.__name__:
            annotation.owner = cls
    forget_schema(cls)


@dataclass
class _Annotation:
    """An annotation, and the class in whose scope it is to be read."""

    source: Any
    owner: type

    def evaluate(self) -> Any:
        module = getattr(sys.modules.get(self.owner.__module__), "__dict__", {})
        nested = {key: value for key, value in vars(self.owner).items() if isinstance(value, type)}
        # A project's classes come last, for scripts that import each other under TYPE_CHECKING.
        own = {self.owner.__name__: self.owner}
        scope = ChainMap(nested, own, module, module.get(PROJECT_CLASSES, {}))
        holder = types.SimpleNamespace(__annotations__={"value": self.source})
        return typing.get_type_hints(holder, {}, scope, include_extras=True)["value"]


def _with_default(options: FieldOptions, default: Any) -> FieldOptions:
    return replace(options, default=default, default_factory=None)


def _own_fields(cls: type) -> Declared:
    found = {}
    data_fields = vars(cls).get("__dataclass_fields__", {})
    for name, annotation in inspect.get_annotations(cls).items():
        value = vars(cls).get(name, MISSING)
        if name in data_fields:
            data_field = data_fields[name]
            if not data_field.init:
                continue
            value = data_field.default
            if data_field.default_factory is not MISSING:
                value = field(default_factory=data_field.default_factory)
        elif isinstance(value, dataclasses.Field):
            factory = None if value.default_factory is MISSING else value.default_factory
            value = field(value.default, default_factory=factory)
        if not _CLASS_LEVEL.match(str(annotation)) and not name.startswith("__"):
            options = value if isinstance(value, FieldOptions) else field(value)
            found[name] = (_Annotation(annotation, cls), options)
    return found


def _declared_in(classes: tuple[type, ...]) -> Declared:
    merged: Declared = {}
    for cls in reversed(classes):
        own = vars(cls)["_fl_declared"] if "_fl_declared" in vars(cls) else _own_fields(cls)
        for name in merged.keys() & vars(cls).keys() - own.keys():
            if not hasattr(vars(cls)[name], "_fl_holds_field"):
                del merged[name]  # A property or method took the field's place.
        merged |= own
    return merged


def _resolve(name: str, annotation: Any, options: FieldOptions) -> Field:
    if isinstance(annotation, _Annotation):
        try:
            annotation = annotation.evaluate()
        except Exception as error:
            return Field(name, UnsupportedKind(f"its annotation fails: {error}"), options)
    if typing.get_origin(annotation) is Annotated:
        annotation, *extras = typing.get_args(annotation)
        for extra in extras:
            if isinstance(extra, FieldOptions):
                options = replace(
                    extra, default=options.default, default_factory=options.default_factory
                )
    if annotation is np.float32:
        options = replace(options, dtype=np.float32)
    try:
        kind = _kind_of(annotation, kinds.FloatKind(single=options.dtype is np.float32))
    except LookupError as error:
        kind = UnsupportedKind(f"files cannot hold {error}")
    except RecursionError:
        kind = UnsupportedKind("a NamedTuple cannot contain itself; make it a dataclass")
    if options.default is None and not isinstance(kind, _NULLABLE):
        kind = kinds.OptionalKind(kind)
    return Field(name, kind, options)


_NULLABLE = (kinds.OptionalKind, kinds.ReferenceKind, UnsupportedKind)


def _kind_of(annotation: Any, number: kinds.FloatKind) -> Kind:
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)

    def inner(argument: Any) -> Kind:
        return kinds.AnyKind() if argument is Any else _kind_of(argument, number)

    if origin in (typing.Union, types.UnionType):
        options = set(arguments) - {type(None)}
        if len(options) == 1 or options == {int, float}:
            kind = inner(float if len(options) > 1 else options.pop())
            optional = type(None) in arguments and not isinstance(kind, _NULLABLE)
            return kinds.OptionalKind(kind) if optional else kind
    elif origin is Annotated:
        return inner(arguments[0])
    elif origin is Literal:
        return kinds.ChoiceKind({option: option for option in arguments})
    elif origin is list or (origin is tuple and arguments[1:] in ((...,), ())):
        return kinds.ListKind(inner(arguments[0] if arguments else Any), origin)
    elif origin is tuple:
        names = [getattr(argument, "__metadata__", [None])[0] for argument in arguments]
        named = all(isinstance(name, str) for name in names)
        return kinds.TupleKind([inner(each) for each in arguments], names if named else ())
    elif origin is dict:
        return kinds.DictKind(*map(inner, arguments or (Any, Any)))
    elif isinstance(origin, type):
        if issubclass(origin, enum.Enum):
            flags = origin if issubclass(origin, enum.Flag) else None
            return kinds.ChoiceKind(origin.__members__, flags)
        if issubclass(origin, kinds.Referable):
            return kinds.ReferenceKind(origin)
        if dataclasses.is_dataclass(origin):
            return DataclassKind(origin)
        simple = {
            bool: kinds.BoolKind(),
            int: kinds.IntKind(),
            float: number,
            np.float32: number,
            str: kinds.TextKind(),
            Vec2: kinds.Vec2Kind(number),
            Color: kinds.ColorKind(number),
        }
        if origin in simple:
            return simple[origin]
        if issubclass(origin, tuple) and hasattr(origin, "_fields"):
            parts = [inner(each) for each in _parts_of(origin, arguments)]
            return kinds.TupleKind(parts, origin._fields, origin._make)  # type: ignore[attr-defined]
    raise LookupError(getattr(annotation, "__name__", annotation))


def _parts_of(named: Any, arguments: tuple[Any, ...]) -> list[Any]:
    """The annotations of a NamedTuple's parts, such as those of `Stack[Item]`."""
    name, variables = named.__name__, getattr(named, "__parameters__", ())
    if len(arguments) != len(variables):
        raise LookupError(f"a bare {name}; say what it holds, as in {name}[Item]")
    given = dict(zip(variables, arguments, strict=True))
    try:
        hints = typing.get_type_hints(named)
    except Exception as error:
        raise LookupError(f"{name}, whose annotations fail: {error}") from None
    return [given.get(hint, hint) for hint in (hints.get(part, Any) for part in named._fields)]
