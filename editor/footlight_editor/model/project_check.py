"""Finding what is broken in a project, without playing it and without changing any file."""

from __future__ import annotations

import bisect
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from footlight import fields
from footlight.assets import Asset, Atlas, Project, uses_in
from footlight.assets.project import PROJECT_FILE
from footlight.errors import FootlightError, suggestion
from footlight.files import read_text
from footlight.log import Entry, Level, Log
from footlight.plugins import load_plugins
from footlight.scenes import (
    Builder,
    DataAsset,
    DataFile,
    Prefab,
    Record,
    SceneAsset,
    SceneData,
    ScriptData,
    WorldLinks,
    expand_scene,
)
from footlight.scenes.copies import inner_id
from footlight.scenes.format import LINK, UNDER, root_among
from footlight.scenes.prefabs import Prefabs
from footlight.scenes.prefabs.overrides import ANY, UNUSED, Address
from footlight.scenes.prefabs.plan import Plan
from footlight.scenes.prefabs.values import keyed
from footlight.scripting import ScriptLibrary
from footlight.world import Component, GameObject, World, destroy_immediate
from footlight_editor.model.scripting.watchdog import Watchdog, script_folders

_MOST_PLACED = 200
_OBJECT_ID = re.compile(r'"id"\s*:\s*("(?:[^"\\]|\\.)*")')


def check_project(project: Project) -> list[Entry]:
    """The errors and warnings of a project that was just opened, by file and line.

    Its scripts are imported, so their top-level code runs. One that never returns is stopped.
    """
    project.assets.read_only = True
    found: dict[str, Entry] = {}
    log = Log()
    log.listeners.append(lambda entry: found.update({str(entry): entry}))
    with closing(project.assets), closing(World(project, log, playing=False)) as world:
        _Checker(world).run()
    listed = (entry for entry in found.values() if entry.level != "info")
    return sorted(listed, key=lambda entry: (entry.path or "", entry.line or 0))


class _Fault(NamedTuple):
    """Something wrong with an object, or with a component's field."""

    level: Level
    text: str
    component: str = ""
    field: str = ""


class _Checker:
    def __init__(self, world: World) -> None:
        self._world, self._assets, self._log = world, world.assets, world.log
        self._library = world.service(ScriptLibrary)
        self._prefabs = world.service(Prefabs)
        self._unreadable: set[str] = set()
        self._faults_by_plan: dict[Plan, dict[str, list[_Fault]]] = {}

    def run(self) -> None:
        assets, project = self._assets, self._world.project
        folders = script_folders(project.root or Path())
        with closing(Watchdog(lambda file: file.startswith(folders))):
            load_plugins(project, self._log)
            self._library.load()
        paths = [path for path in assets.paths() if assets.index.files[path].id]
        for error in list(assets.problems.values()):
            self._log.exception(error)
        loaded = {path: self._load(path) for path in paths}
        for path, asset in loaded.items():
            try:
                if isinstance(asset, SceneAsset | Prefab):
                    self._check_objects(asset)
                elif isinstance(asset, DataFile):
                    self._check_data(asset)
                elif isinstance(asset, Atlas):
                    self._check_atlas(path)
            except FootlightError as error:
                self._log.exception(error)
        if start := self._world.project.settings.start_scene:
            links = self._links({})
            links.decode({"path": start}, SceneAsset)
            for text in links.missing:
                self._log.error(f"start_scene: {text}", PROJECT_FILE)

    def _load(self, path: str) -> Asset | None:
        """The asset, if it is of a kind that refers to others. The rest need not stay in memory."""
        try:
            asset = self._assets.load(path)
        except FootlightError as error:
            self._unreadable.add(path)
            about = error.path in (path, f"{path}.meta")
            self._log.exception(error if about else FootlightError(f"It needs {error}", path))
            return None
        return asset if isinstance(asset, SceneAsset | Prefab | DataFile | Atlas) else None

    def _links(self, objects: Mapping[str, GameObject]) -> _CheckingLinks:
        return _CheckingLinks(self._world, objects, self._unreadable)

    def _check_atlas(self, path: str) -> None:
        for use in uses_in(self._assets, path):
            links = self._links({})
            if "folder" not in use.reference:
                links.decode(use.reference, Asset)
            elif use.reference["folder"] not in self._assets.index.children:
                links.missing.append(f"The folder {use.reference['folder']} is missing.")
            for text in links.missing:
                self._log.error(f"{use.place}: {text}", path)

    def _check_data(self, file: DataFile) -> None:
        cls = self._library.find(file.type_name)
        if cls is None or not issubclass(cls, DataAsset):
            self._log.error(self._no_script(file.type_name), file.path, 1)
            return
        places = _Places(read_text(self._assets.file_of(str(file.path)), file.path))
        for fault in self._field_faults(cls, file.values, self._links({}), None):
            line = places.line(None, "fields", fault.field)
            self._log.add(Entry(fault.level, fault.text, file.path, line))

    def _check_objects(self, asset: SceneAsset | Prefab) -> None:
        data: SceneData = asset.data
        for note in data.notes:
            self._log.warning(note, data.path)
        records, places = expand_scene(self._world, data).records, _Places(data.text)
        heads = {record["id"]: record for record in data.records if "prefab" in record}
        plans = {
            key: self._prefabs.plan(self._prefabs.file(h["prefab"])) for key, h in heads.items()
        }
        usable = not any(plan.problem for plan in plans.values())
        if isinstance(asset, Prefab) and usable and (problem := self._prefabs.plan(asset).problem):
            self._log.error(problem.split(": ", 1)[-1], data.path)
        own, faults = {record["id"] for record in data.records}, self._faults(records)
        for record in records:
            object_id, found = record["id"], faults.get(record["id"], [])
            root = object_id if object_id in own else root_among(object_id, plans) or object_id
            if (plan := plans.get(root)) is not None:
                found = [each for each in found if not self._inherited(each, record, root, plan)]
                if root == object_id and not plan.problem:
                    found += _unused_overrides(record[LINK]["overrides"])
            if UNDER in record and object_id in own and not plans[record["parent"]].problem:
                found.append(_Fault("warning", "Its parent has gone from the prefab."))
            for number, fault in enumerate(found):
                # Finding a name reads through the whole object.
                names = (fault.component, fault.field) if number < _MOST_PLACED else ()
                line = places.line(root, *names)
                text = f"{record.get('name', 'GameObject')}: {fault.text}"
                self._log.add(Entry(fault.level, text, data.path, line))

    def _inherited(self, fault: _Fault, record: Record, root: str, plan: Plan) -> bool:
        """Whether an instance has a fault only because its prefab has, where it is reported."""
        inner = str(inner_id(root, record["id"]))
        if plan not in self._faults_by_plan:
            self._faults_by_plan[plan] = self._faults(list(plan.records.values()))
        if not any(each[2:] == fault[2:] for each in self._faults_by_plan[plan].get(inner, ())):
            return False
        was, now = (
            keyed(each).get(fault.component, {}) for each in (plan.member(root, inner), record)
        )
        return was.get(fault.field) == now.get(fault.field)

    def _faults(self, records: list[Record]) -> dict[str, list[_Fault]]:
        builder = Builder(self._world, isolated=True)
        made = builder.build(records, self._world.shelf)
        links = self._links(builder.objects)
        faults = {
            record["id"]: found
            for record, owner in zip(records, made, strict=True)
            if (found := list(self._object_faults(record, owner, links)))
        }
        for owner in made:
            destroy_immediate(owner)
        return faults

    def _object_faults(
        self, record: Record, owner: GameObject, links: _CheckingLinks
    ) -> Iterator[_Fault]:
        if "parent" in record and record["parent"] not in links.objects:
            yield _Fault("error", f'Its parent, "{record["parent"]}", is missing.')
        classes = []
        built = [owner.transform, *owner._components]
        for (key, data), component in zip(keyed(record).items(), built, strict=True):
            cls = self._prefabs.values.class_of(data)
            if cls is None:
                yield _Fault("error", self._no_script(data["$type"]), key)
            elif cls in classes and not cls.allow_multiple:
                yield _Fault("error", f"It has more than one {cls.__name__}.", key)
            else:
                classes.append(cls)
                live = None if type(component) is ScriptData else component
                values = {name: data[name] for name in data if name not in ("$type", "$id")}
                if type(values.get("enabled")) is bool:
                    del values["enabled"]
                for fault in self._field_faults(cls, values, links, live):
                    yield fault._replace(component=key)

    def _field_faults(
        self, cls: type, values: Mapping[str, Any], links: _CheckingLinks, live: Component | None
    ) -> Iterator[_Fault]:
        schema = fields.schema(cls)
        by_key = {field.key_in(values): field for field in schema}
        for key, value in values.items():
            if (field := by_key.get(key)) is None:
                text = f"{cls.__name__} has no field {key!r}.{suggestion(key, schema.saved)}"
                yield _Fault("warning", text, field=key)
                continue
            links.missing.clear()
            try:
                decoded = field.kind.decode(value, links)
                if live is not None:  # A built-in component may refuse more than its field does.
                    setattr(live, field.name, decoded)
            except Exception as error:
                links.missing.append(str(error) or type(error).__name__)
            for text in links.missing:
                where = f"{cls.__name__}.{key}"
                yield _Fault("error", text if where in text else f"{where}: {text}", field=key)

    def _no_script(self, name: str) -> str:
        if self._library.errors:
            return f"The script {name} is missing, or is in a file that fails to load."
        known = [*self._library.components(), *self._library.offered]
        advice = suggestion(name, known) or load_plugins(self._world.project).why_missing()
        return f"The script {name} is missing.{advice}"


def _unused_overrides(rows: list[dict[str, Any]]) -> Iterator[_Fault]:
    for row in rows:
        if UNUSED in row:
            address = Address.of(row)
            about = " > ".join(filter(None, address)) or "the instance"
            text = f"The override of {about} is unused: the prefab has no such thing."
            if address.component == ANY:
                text = f"The property {address.field!r} sets nothing: its prefab has no such field."
            yield _Fault("warning", text, address.component or address.object, address.field)


class _CheckingLinks(WorldLinks):
    """Notes the assets that are missing too. One that is unreadable is reported by itself."""

    def __init__(
        self, world: World, objects: Mapping[str, GameObject], unreadable: set[str]
    ) -> None:
        super().__init__(world, objects)
        self._unreadable = unreadable

    def decode(self, data: Any, cls: type) -> Any:
        target = super().decode(data, cls)
        error = target.origin.error if isinstance(target, Asset) and target.origin else None
        if error is not None and error.path not in self._unreadable:
            self.missing.append(str(error))
        return target

    def instance_of(self, asset: Any, kind: type | None = None) -> Any:
        if not isinstance(asset, DataFile):
            return asset
        cls = self.world.service(ScriptLibrary).find(asset.type_name)
        if cls is not None and kind is not None and not issubclass(cls, kind):
            raise TypeError(f"{asset.path} is a {cls.__name__}, not a {kind.__name__}.")
        blank: Any = object.__new__(kind or DataAsset)  # Its values are checked with its file.
        blank.origin = asset.origin
        return blank


class _Places:
    """Finds the lines of things in a JSON text, having gone through it once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._line_ends: list[int] | None = None
        self._spans: dict[str | None, tuple[int, int]] = {None: (0, len(text))}

    def line(self, object_id: str | None, *names: str) -> int | None:
        """The line of an object, or as far into it as the names can be followed."""
        if self._line_ends is None:
            self._line_ends = [match.start() for match in re.finditer("\n", self._text)]
            matches = list(_OBJECT_ID.finditer(self._text))
            ends = [*(match.start() for match in matches), len(self._text)][1:]
            for match, end in zip(matches, ends, strict=True):
                with suppress(ValueError):
                    self._spans.setdefault(json.loads(match[1]), (match.start(), end))
        if object_id not in self._spans:
            return None
        at, end = self._spans[object_id]
        for name in filter(None, names):
            opened = json.dumps(name, ensure_ascii=False)[:-1]
            # An override may name one leaf of a field, such as "size.x".
            places = (self._text.find(opened + ending, at, end) for ending in '".')
            at = min((place for place in places if place >= 0), default=at)
        return bisect.bisect_left(self._line_ends, at) + 1
