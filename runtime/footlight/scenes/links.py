"""References in files: to assets, to objects and to their components."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from footlight.assets import Asset
from footlight.files import new_id
from footlight.scenes.data_assets import DataAsset, DataAssets, DataFile
from footlight.world import Component, GameObject, Store, Transform, World
from footlight.world.component import Stored


def stored_of(component: Any) -> Stored:
    """What the file said of a component, begun empty if it came from none."""
    component._fl_stored = component._fl_stored or Stored()
    return component._fl_stored


def component_id(component: Component) -> str:
    """The `$id` of a component, made if it has none."""
    stored = stored_of(component)
    if stored.id is None:
        stored.id = new_id()[:8]
    return stored.id


def find_component(owner: GameObject, wanted: str) -> Component | None:
    """The component of `owner` that has this `$id`."""
    for each in owner.get_components(Component):
        if (stored := each._fl_stored) and stored.id == wanted:
            return each
    return None


class _MadeInCode(Store[str, Asset]):
    """Assets with no file that a running game's records refer to, as for undo during Play."""


class Waiting(Store[str, set[str]]):
    """By the id of a missing target, the objects of an edited world that keep references to it."""

    def add(self, component: Component, targets: list[str]) -> None:
        for target in targets:
            self.setdefault(target, set()).add(component.game_object.id)


class WorldLinks:
    """Reads and writes references. `objects` gives the objects by their ids in the file."""

    def __init__(self, world: World, objects: Mapping[str, GameObject] | None = None) -> None:
        self.world = world
        self.objects = world.by_id if objects is None else objects
        #: Why each reference that was read as None led nowhere.
        self.missing: list[str] = []

    def encode(self, target: Any) -> Any:
        if isinstance(target, Asset):
            return target.reference() or self._encode_fileless(target)
        if not target:
            return None
        if target.game_object._world is not self.world:
            raise ValueError(f"{target.game_object.name} is in another scene or game.")
        if isinstance(target, GameObject | Transform):
            return {"object": target.game_object.id}
        return {"object": target.game_object.id, "component": component_id(target)}

    def decode(self, data: Any, cls: type) -> Any:
        valid = type(data) is dict and all(type(value) is str for value in data.values())
        if issubclass(cls, Asset):
            if valid and ("asset" in data or "path" in data):
                if issubclass(cls, DataAsset):
                    return self.instance_of(self.world.assets.resolve(data, DataFile), cls)
                return self.world.assets.resolve(data, cls)
            if valid and data.get("live") in self.world.service(_MadeInCode):
                return self.world.service(_MadeInCode)[data["live"]]
            raise TypeError(f'Expected an asset such as {{"path": "assets/…"}}, not {data!r:.80}.')
        if not valid or "object" not in data:
            raise TypeError(f'Expected a reference such as {{"object": "ID"}}, not {data!r:.80}.')
        owner = self.objects.get(data["object"])
        if not owner:
            self.missing.append(f'The object that it refers to, "{data["object"]}", is missing.')
            return None
        if cls is GameObject:
            return owner
        if "component" in data:
            candidates = [find_component(owner, data["component"])]
        else:
            candidates = list(owner.get_components(Component))
        for component in candidates:
            if component is not None and component._fl_counts_as(cls):
                return component
        self.missing.append(f"The {cls.__name__} of {owner.name} that it refers to is missing.")
        return None

    def instance_of(self, asset: Any, kind: type | None = None) -> Any:
        """An asset as this world's scripts see it: a data file as an instance of its class."""
        if not isinstance(asset, DataFile):
            return asset
        links = WorldLinks(self.world, {})
        return self.world.service(DataAssets).instance(asset, kind or DataAsset, links)

    def _encode_fileless(self, asset: Asset) -> dict[str, str]:
        if not self.world.playing:
            raise ValueError(f"A {type(asset).__name__} made in code has no file to refer to.")
        self.world.service(_MadeInCode)[str(id(asset))] = asset
        return {"live": str(id(asset))}
