"""Bringing live objects in line with their reloaded classes."""

from __future__ import annotations

import dataclasses
from typing import Any

from footlight import fields
from footlight.hot_reload.patching import LateDefault
from footlight.scenes import Builder, ScriptData, component_record
from footlight.scenes.data_assets import DataAsset, DataAssets
from footlight.scripting import Behaviour, Dispatcher, ScriptLibrary
from footlight.scripting.dispatcher import AWAKE
from footlight.world import World


def follow_classes(world: World, patched: list[type]) -> None:
    """Give instances their new fields and callbacks, then call `on_reload`."""
    changed = tuple(patched)
    for cls in patched:
        if dataclasses.is_dataclass(cls):
            _supply_late_defaults(cls)
    if any(issubclass(cls, DataAsset) for cls in patched):
        world.service(DataAssets).refresh()
    dispatcher = world.service(Dispatcher)
    groups = {}
    for cls, group in list(dispatcher.groups.items()):
        if issubclass(cls, changed):
            known = group.plan.schema
            try:
                group = dispatcher.renew(group)
            except (TypeError, ValueError) as error:
                world.log.exception(error, cls.__name__)
            else:
                differing = _differing_fields(known, group.plan.schema)
                groups[group] = [each for each in differing if each.name not in group.carried]
    scripts = [each for each in world.components(Behaviour) if each._fl_group in groups]
    for script in scripts:
        for field in groups[script._fl_group]:
            _carry(script, field)
    dispatcher.reschedule(list(groups), scripts)
    for script in scripts:
        if script._fl_state & AWAKE:
            script._fl_group.call(script, "on_reload")


def revive_missing_scripts(world: World) -> None:
    """Turn the data of scripts that were missing or broken into scripts, where they now load."""
    library, builder = world.service(ScriptLibrary), Builder(world)
    for data in world.components(ScriptData):
        cls = library.classes.get(data._fl_type)
        if cls is not None and issubclass(cls, Behaviour):
            owner, record = data.game_object, component_record(data)
            world.reaper.remove_now(data)
            builder.add_component(owner, record)
    builder.link()
    builder.wake()


def _differing_fields(old: fields.Schema, new: fields.Schema) -> list[fields.Field]:
    """The fields that are new, or have another type."""
    return [
        field
        for name, field in new.all.items()
        if name not in old.all or old.all[name].kind.label != field.kind.label
    ]


def _carry(script: Behaviour, field: fields.Field) -> None:
    """Keep the value that the script has under the field's name or a former one, if it fits."""
    state = vars(script)
    kept: dict[str, Any] = script._fl_stored.kept if script._fl_stored else {}
    key = field.key_in(state)
    try:
        value = field.default() if key is None else field.kind.coerce(state[key])
    except (TypeError, ValueError):
        value = field.default()
    setattr(script, field.name, value)
    if key is None and (saved := field.key_in(kept)):
        Builder(script.game_object._world).fill(script, {saved: kept.pop(saved)})


def _supply_late_defaults(cls: Any) -> None:
    for field in dataclasses.fields(cls):
        if field.default_factory is not dataclasses.MISSING and not hasattr(cls, field.name):
            setattr(cls, field.name, LateDefault(field.name, field.default_factory))
