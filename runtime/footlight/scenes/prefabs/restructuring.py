"""Carrying what a saved scene adds, removes, moves or links anew over to a running game."""

from __future__ import annotations

from contextlib import suppress

from footlight.scenes.builder import Builder
from footlight.scenes.copies import targets_in
from footlight.scenes.format import Record, SceneData
from footlight.scenes.links import WorldLinks
from footlight.scenes.prefabs.sources import Prefabs
from footlight.scenes.prefabs.values import keyed
from footlight.world import Component, GameObject, Transform, World, destroy


class LoadedCopy:
    """The objects of one load of a scene. What the game has destroyed or moved is left alone."""

    def __init__(self, world: World, handle: int, objects: dict[str, GameObject]) -> None:
        self.objects = objects
        self._world, self._handle = world, handle
        self._values = world.service(Prefabs).values

    def follow(self, before: dict[str, Record], scene: SceneData) -> None:
        """Make the changes that lead from the records `before` to those of an expanded scene."""
        builder = Builder(self._world, scene, isolated=True)
        builder.objects.update(self.objects)
        self.objects = objects = builder.objects
        edited, gone = [], list[GameObject | Component]()
        for record in scene.records:
            old = before.get(record["id"])
            if old is None:
                self._add(builder, record)
            elif old != record and (owner := objects.get(record["id"])):
                edited.append((owner, old, record))
        staying = [each for edit in edited for each in self._match(builder, gone, *edit)]
        builder.link()
        for component, was, now in staying:
            self._relink(component, was, now)
        for owner, old, new in edited:
            self._move(owner, old.get("parent"), new.get("parent"))
        kept = {record["id"] for record in scene.records}
        gone += [objects.pop(key) for key in before if key not in kept and key in objects]
        for each in gone:
            destroy(each)
        builder.wake()

    def _add(self, builder: Builder, record: Record) -> None:
        # The editor may be playing it already, from before it was saved.
        if record["id"] in self.objects:
            return
        if "parent" not in record:
            entity = builder.add_object(record)._entity  # First, since it may replace the columns.
            self._world.entities.scene[entity] = self._handle
        elif self.objects.get(record["parent"]):
            builder.add_object(record)

    def _match(
        self,
        builder: Builder,
        gone: list[GameObject | Component],
        owner: GameObject,
        old: Record,
        new: Record,
    ) -> list[tuple[Component, Record, Record]]:
        """Add the new components and list the `gone`. Gives the others, with both records."""
        before, after, staying = self._by_type(old), self._by_type(new), []
        for name in before | after:
            olds, news = before.get(name, {}), after.get(name, {})
            live = [each for each in owner._components if each.type_name == name]
            # A component that had no `$id` is given one when the editor saves its file.
            unmatched = [record for key, record in news.items() if key not in olds]
            for place, (key, was) in enumerate(olds.items()):
                now = news.get(key) or (
                    unmatched.pop(0) if unmatched and "$id" not in was else None
                )
                if place < len(live) and now:
                    staying.append((live[place], was, now))
                elif place < len(live):
                    gone.append(live[place])
            for record in unmatched[max(0, len(live) - len(olds)) :]:
                builder.add_component(owner, record)
        return staying

    def _by_type(self, record: Record) -> dict[str, dict[str, Record]]:
        found: dict[str, dict[str, Record]] = {}
        for key, component in keyed(record).items():
            if (name := self._values.type_of(component)) != Transform.type_name:
                found.setdefault(name, {})[key] = component
        return found

    def _relink(self, component: Component, was: Record, now: Record) -> None:
        values, links = self._values, WorldLinks(self._world, self.objects)
        for name in {path[0] for path, _ in values.differences(was, now)}:
            field, data = values.field_of(now, name), [values.of(r).get(name) for r in (was, now)]
            if field and targets_in(data):
                with suppress(TypeError, ValueError):
                    old, new = (field.kind.decode(each, links) for each in data)
                    if getattr(component, name, None) == old:
                        setattr(component, name, new)

    def _move(self, owner: GameObject, was: str | None, now: str | None) -> None:
        old, new = (None if key is None else self.objects.get(key) for key in (was, now))
        if was == now or not owner or (now is not None and not new):
            return
        above = owner.transform.parent
        circle = new is not None and new.transform.is_child_of(owner.transform)
        if (above and above.game_object) is old and not circle:
            owner.set_parent(new, world_position_stays=False)
            self._world.entities.scene[owner._entity] = self._handle
