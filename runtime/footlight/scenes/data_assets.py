"""Data assets, which are Unity's ScriptableObjects: values in a file, typed by a script's class."""

from __future__ import annotations

import copy
import json
from typing import Any, ClassVar, Self

from footlight import fields
from footlight.assets import Asset, Changes, Source
from footlight.assets.asset import main_asset
from footlight.errors import FootlightError
from footlight.files import refuse_newer_format
from footlight.scripting import ScriptLibrary
from footlight.scripting.script_type import FieldPlan, ScriptType
from footlight.world import World, built_in_types

DATA_ENDING = ".asset"
FORMAT = 1


class DataFile(Asset):
    """An .asset file as data. It does not depend on any script, and all worlds share it."""

    type_name = ""
    values: dict[str, Any] = {}  # noqa: RUF012 (never changed in place)
    extra: dict[str, Any] = {}  # noqa: RUF012


def read_data(source: Source) -> DataFile:
    """Import an .asset file."""
    data, file = source.json(), DataFile()
    if type(data) is not dict or type(data.get("type")) is not str:
        reason = 'A data asset begins with {"format": 1, "type": "Name", "fields": {'
        raise FootlightError(reason, source.path, 1)
    refuse_newer_format(data.pop("format", None), FORMAT, source.path)
    file.type_name, file.values, file.extra = data.pop("type"), data.pop("fields", {}), data
    if type(file.values) is not dict:
        raise FootlightError('"fields" must be an object of names and values.', source.path)
    return file


def data_text(type_name: str, values: dict[str, Any], extra: dict[str, Any] | None = None) -> str:
    """The text of an .asset file, with a line for each field."""
    head = json.dumps({"format": FORMAT, "type": type_name, **(extra or {})}, ensure_ascii=False)
    body = "".join(f"\n  {_field_text(*each)}," for each in values.items()).removesuffix(",")
    return f'{head[:-1]}, "fields": {{{body}\n}}}}\n'


def _field_text(name: str, value: Any) -> str:
    """Several records, such as a tile set's tiles, get a line each, so that changes merge."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    named = type(value) is dict
    items = list(value.values()) if named else value if type(value) is list else []
    if len(items) < 2 or not all(type(item) is dict for item in items):
        return encode({name: value})[1:-1]
    lines = [encode({key: value[key]})[1:-1] for key in value] if named else map(encode, value)
    opening, closing = "{}" if named else "[]"
    return f"{encode(name)}: {opening}\n    " + ",\n    ".join(lines) + f"\n  {closing}"


class DataAsset(Asset, metaclass=ScriptType):
    """Subclass it with fields, as for a Behaviour, and make files of it from Assets > Create.

    All that refer to one file share one instance. What a game changes in it lasts until the game
    ends and is never saved. `Item(price=3)` makes one in code.
    """

    #: The name under which files hold a built-in one.
    type_name: ClassVar[str]
    origin = None
    _fl_reserved = ("origin",)
    _fl_declared: ClassVar[dict[str, Any]] = {}
    _fl_former_names: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(
        cls, *, formerly: str | tuple[str, ...] = (), type_name: str | None = None
    ) -> None:
        super().__init_subclass__()
        cls._fl_former_names = (formerly,) if isinstance(formerly, str) else tuple(formerly)
        if type_name:
            cls.type_name, built_in_types[type_name] = type_name, cls

    def __init__(self, **values: Any) -> None:
        plan = FieldPlan(type(self))
        for name in values.keys() - plan.schema.all.keys():
            fields.refuse_field(type(self), name)
        plan.set_defaults(self)
        vars(self).update(plan.checked(values))

    def __copy__(self) -> Self:
        """One with no file and with lists of its own, which refers to the same other assets."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), origin=None)
        for field in fields.schema(type(self)):
            setattr(twin, field.name, copy.deepcopy(getattr(self, field.name)))
        return twin


class DataAssets:
    """One world's instances of data assets. They follow their files."""

    def __init__(self, world: World) -> None:
        self._world = world
        #: Each file's instance, and the file's values that it has taken.
        self._made: dict[DataFile, tuple[DataAsset, dict[str, Any]]] = {}
        self._links: Any = None
        world.follow_assets(self._follow)

    def close(self) -> None:
        self._made.clear()

    def instance(self, file: DataFile, kind: type[Any], links: fields.Links) -> Any:
        """The instance of a file. One that is missing is a `kind` with its defaults."""
        cls = kind if file.missing else self._world.service(ScriptLibrary).find(file.type_name)
        if cls is None or not issubclass(cls, DataAsset):
            raise FootlightError(f"No data asset class {file.type_name} is loaded.", file.path)
        if not issubclass(cls, kind):
            raise FootlightError(f"This is a {cls.__name__}, not a {kind.__name__}.", file.path)
        if file not in self._made or type(self._made[file][0]) is not cls:
            made = object.__new__(cls)
            FieldPlan(cls).set_defaults(made)
            # Listed before it is filled, so that assets can refer to each other in a circle.
            self._made[file], self._links = (made, {}), links
            self._fill(file)
        return self._made[file][0]

    def refresh(self) -> None:
        """Take the values that changed in the files, and those of fields that are new."""
        for file in list(self._made):
            self._fill(file)

    def _follow(self, changes: Changes) -> None:
        paths, holders = changes.paths, (main_asset(file).path for file in self._made)
        if any(path.lower().endswith(DATA_ENDING) for path in paths) or paths & set(holders):
            self.refresh()

    def _fill(self, file: DataFile) -> None:
        made, taken = self._made[file]
        vars(made)["origin"] = file.origin
        if file.missing:
            return
        cls = self._world.service(ScriptLibrary).find(file.type_name)
        if cls is not None and cls is not type(made) and issubclass(cls, type(made)):
            made.__class__ = cls
        for field in fields.schema(type(made)):
            key = field.key_in(file.values)
            if key is None:
                if taken.pop(field.name, self) is not self or field.name not in vars(made):
                    setattr(made, field.name, field.default())
            elif taken.get(field.name, self) != file.values[key]:
                taken[field.name] = file.values[key]
                try:
                    setattr(made, field.name, field.kind.decode(file.values[key], self._links))
                except Exception as error:
                    reason = getattr(error, "reason", error)
                    self._world.log.error(f"{type(made).__name__}.{key}: {reason}", file.path)
