"""A world's prefabs, each worked out once, and the limits on their nesting."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from footlight.assets import revision
from footlight.errors import FootlightError
from footlight.scenes.asset import PrefabFile
from footlight.scenes.copies import inner_id, renamed
from footlight.scenes.format import LINK, UNDER, Record, SceneData
from footlight.scenes.prefabs.instances import Instance, collapse, expanding
from footlight.scenes.prefabs.overrides import UNUSED, unmarked
from footlight.scenes.prefabs.plan import Plan
from footlight.scenes.prefabs.values import Values, with_component_ids
from footlight.scenes.steps import Steps, at_once
from footlight.world import World

DEEPEST_NESTING = 16
MOST_OBJECTS_IN_PREFAB = 50_000
MOST_OBJECTS_IN_SCENE = 1_000_000

_TOO_DEEP = f"Prefabs nest over {DEEPEST_NESTING} deep here, the limit."


def expand_scene(world: World, scene: SceneData) -> SceneData:
    """A scene with the objects of its prefab instances listed, ready to be built."""
    return replace(scene, records=world.service(Prefabs).expand(scene))


def collapse_scene(world: World, scene: SceneData) -> SceneData:
    """An expanded scene as its file would hold it."""
    return replace(scene, records=world.service(Prefabs).collapse(scene.records))


@dataclass
class _Prepared:
    plan: Plan
    #: The content of each file that went into it, its own included.
    files: dict[PrefabFile, SceneData]
    depth: int


class Prefabs:
    """Gives each prefab's present plan, and keeps the earlier ones that instances may stem from."""

    def __init__(self, world: World) -> None:
        self.values = Values(world)
        self._world = world
        self._revision = revision()
        self._files: dict[tuple[Any, Any], PrefabFile] = {}
        self._prepared: dict[PrefabFile, _Prepared] = {}
        self._refused: dict[PrefabFile, Plan] = {}
        self._versions: dict[str, Plan] = {"": Plan.placeholder("It is missing.")}

    def file(self, reference: Mapping[str, Any]) -> PrefabFile:
        """The prefab that a record names, or a placeholder for it."""
        self._catch_up()
        key = reference.get("asset"), reference.get("path")
        if key not in self._files:
            self._files[key] = self._world.assets.resolve(reference, PrefabFile)
        return self._files[key]

    def plan(self, prefab: PrefabFile) -> Plan:
        """A prefab as it is now. It never raises: see `Plan.problem`."""
        self._catch_up()
        if prefab not in self._refused:
            try:
                prefab.prepare()
                return self._prepare(prefab, ()).plan
            except FootlightError as error:
                self._refused[prefab] = Plan.placeholder(str(error))
        return self._refused[prefab]

    def contains(self, prefab: PrefabFile, path: str) -> bool:
        """Whether a prefab is the one at `path`, is a variant of it or nests it at any depth."""
        files = [prefab] if self.plan(prefab).problem else self._prepared[prefab].files
        return any(file.path == path for file in files)

    def refuse_past_limits(self, scene: SceneData) -> None:
        """Raise if a prefab with these records would nest too deep or have too many objects."""
        nested = [self.file(each["prefab"]) for each in scene.records if "prefab" in each]
        usable = [self._prepared[each] for each in nested if not self.plan(each).problem]
        if any(each.depth >= DEEPEST_NESTING for each in usable):
            raise FootlightError(_TOO_DEEP, scene.path)
        _refuse_too_many(scene, [each.plan for each in usable], MOST_OBJECTS_IN_PREFAB)

    def instance(self, root_id: str, link: dict[str, Any]) -> Instance:
        """An expanded instance. One pasted from another editor counts as of the present plan."""
        prefab = self.file(link["prefab"])
        plan = self._versions.get(link["version"]) or self.plan(prefab)
        return Instance(root_id, link | {"prefab": _reference(prefab, link)}, plan, self.values)

    def is_stale(self, link: dict[str, Any]) -> bool:
        """Whether expanding an instance again may give something else.

        It may if the prefab has changed, or an unused override has its script back.
        """
        changed = link["version"] != self.plan(self.file(link["prefab"])).version
        return changed or any(UNUSED in row for row in link["overrides"])

    def forget(self) -> None:
        """Work every plan out again, as is needed when the scripts' fields have changed."""
        self._prepared.clear()
        self._refused.clear()

    def expand(self, scene: SceneData) -> list[Record]:
        """A scene's records with its instances expanded. Problems are logged if it has a path."""
        return at_once(self.expanding(scene))

    def expanding(self, scene: SceneData) -> Steps[list[Record]]:
        """`expand`, an object or an instance at a step."""
        plans = {}
        for record in scene.records:
            if "prefab" in record:
                plans[record["id"]] = self.plan(self.file(record["prefab"]))
            yield
        if not plans:
            return scene.records
        records = yield from self._expand(scene, plans, MOST_OBJECTS_IN_SCENE)
        if scene.path and self._world.playing:  # The editor lists them with the other overrides.
            for record in records:
                if record["id"] in plans and self._warn_of_unused(scene, record):
                    break
                yield
        return records

    def collapse(self, records: list[Record], keep_marks: bool = False) -> list[Record]:
        """Expanded records as a file holds them. `keep_marks` tells the unused overrides apart."""
        if not any(LINK in record or UNDER in record for record in records):
            return records
        collapsed = collapse(records, lambda root: self.instance(root["id"], root[LINK]))
        for record in () if keep_marks else collapsed:
            if "prefab" in record:
                record["overrides"] = list(map(unmarked, record["overrides"]))
        return collapsed

    def _expand(self, scene: SceneData, plans: dict[str, Plan], limit: int) -> Steps[list[Record]]:
        _refuse_too_many(scene, plans.values(), limit)
        if not plans:
            return scene.records
        records, told = [], set()
        for record in scene.records:
            if (plan := plans.get(record["id"])) is not None:
                self._versions.setdefault(plan.version, plan)
                record = record | {"prefab": _reference(self.file(record["prefab"]), record)}
                if plan.problem and scene.path and plan.problem not in told:
                    told.add(plan.problem)
                    name = record.get("name", "An instance")
                    text = f"{name} is a placeholder until its prefab is mended. {plan.problem}"
                    self._world.log.error(text, scene.path, scene.line_of(record["id"]))
            records.append(record)
            yield
        return (yield from expanding(replace(scene, records=records), plans, self.values))

    def _warn_of_unused(self, scene: SceneData, top: Record) -> bool:
        """True if it had to."""
        link = top[LINK]
        if not (link["version"] and any(UNUSED in row for row in link["overrides"])):
            return False
        text = f"{top.get('name')} overrides something that its prefab does not have."
        text += " `footlight check` lists the unused overrides."
        self._world.log.warning(text, scene.path, scene.line_of(top["id"]))
        return True

    def _catch_up(self) -> None:
        if self._revision != revision():
            self._revision = revision()
            self._files.clear()
            self._refused.clear()
            for prefab, prepared in list(self._prepared.items()):
                if any(file.data is not data for file, data in prepared.files.items()):
                    del self._prepared[prefab]

    def _prepare(self, prefab: PrefabFile, trail: tuple[PrefabFile, ...]) -> _Prepared:
        """`trail` has the prefabs that wait for this one, the outermost first."""
        prepared = self._prepared.get(prefab)
        if len(trail) + (prepared.depth if prepared else 1) > DEEPEST_NESTING:
            raise FootlightError(_TOO_DEEP, trail[0].path)
        if prepared is not None:
            return prepared
        if prefab.path in (paths := [str(each.path) for each in trail]):
            circle = " > ".join([*paths[paths.index(prefab.path) :], prefab.path])
            raise FootlightError(f"A prefab cannot contain itself: {circle}.", prefab.path)
        scene = prefab.data
        files, plans, depth = {prefab: scene}, {}, 1
        for record in scene.records:
            if "prefab" in record:
                nested = self.file(record["prefab"])
                if nested.missing:
                    files[nested], plans[record["id"]] = nested.data, self.plan(nested)
                else:
                    inner = self._prepare(nested, (*trail, prefab))
                    files |= inner.files
                    plans[record["id"]], depth = inner.plan, max(depth, inner.depth + 1)
        records = at_once(self._expand(scene, plans, MOST_OBJECTS_IN_PREFAB))
        plan = Plan(_by_inner_id(scene, records))
        prepared = self._prepared[prefab] = _Prepared(plan, files, depth)
        return prepared


def _refuse_too_many(scene: SceneData, plans: Iterable[Plan], limit: int) -> None:
    count = len(scene.records) + sum(len(plan.records) - 1 for plan in plans)
    if count > limit:
        reason = f"With its prefabs it has {count:,} objects, over the limit of {limit:,}."
        raise FootlightError(reason, scene.path)


def _reference(prefab: PrefabFile, holder: Mapping[str, Any]) -> dict[str, Any]:
    """By id and present path, so that the link outlives a move."""
    return holder["prefab"] if prefab.missing else holder["prefab"] | (prefab.reference() or {})


def _by_inner_id(scene: SceneData, records: list[Record]) -> Iterable[Record]:
    """A prefab's expanded records under inner ids, with an `$id` for every component.

    A variant's objects keep the inner ids that they have in its base.
    """
    root = next(record for record in records if "parent" not in record)
    root_id, is_variant = root["id"], LINK in root

    def rename(object_id: str) -> str:
        if object_id == root_id:
            return ""
        return (is_variant and inner_id(root_id, object_id)) or object_id

    made: dict[str, Record] = {}
    for record in [root, *(each for each in records if each is not root)]:
        copy = renamed(record, rename, share=True)
        if copy["id"] in made:
            scene.refuse(record, f'its id "{copy["id"]}" is in use within the prefab. Change it.')
        if made and copy["parent"] not in made:
            copy["parent"] = ""
        made[copy["id"]] = with_component_ids(copy)
    return made.values()
