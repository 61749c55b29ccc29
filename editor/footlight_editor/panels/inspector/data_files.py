"""Making and changing data assets. Each change is saved at once, and is one undo step."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

from footlight.assets import AssetDatabase, Source
from footlight.errors import FootlightError
from footlight.physics import PhysicsMaterial
from footlight.render import Material
from footlight.scenes.data_assets import DATA_ENDING, DataAsset, DataFile, data_text
from footlight.scenes.records import default_data
from footlight.world import World
from footlight_editor.model.context import Context
from footlight_editor.model.operations import ABSENT, ChangeFiles, Operation
from footlight_editor.model.registry import Action, Registry
from footlight_editor.panels.project import create_asset


def register(registry: Registry) -> None:
    registry.add(
        Action(
            "assets.create_data",
            "Data Asset",
            _create,
            menu="Assets/Create",
            group=20,
            icon="database",
            choices=lambda context: [(name, name) for name in sorted(data_classes(context))],
        ),
        Action(
            "assets.create_material",
            "Material",
            lambda context: _create_of(context, Material, Material.type_name),
            menu="Assets/Create",
            group=20,
            icon="palette",
        ),
        Action(
            "assets.create_physics_material",
            "Physics Material",
            lambda context: _create_of(context, PhysicsMaterial, PhysicsMaterial.type_name),
            menu="Assets/Create",
            group=20,
            icon="basketball",
        ),
    )


def data_classes(context: Context) -> dict[str, type]:
    known = context.document.scripts.offered.items()
    return {name: cls for name, cls in known if issubclass(cls, DataAsset)}


def _create(context: Context, name: str) -> str:
    cls = data_classes(context).get(name)
    if cls is None:
        raise FootlightError(f"No data asset class {name} is loaded.")
    return _create_of(context, cls, name)


def _create_of(context: Context, cls: type, name: str) -> str:
    values = default_data(context.document.world, cls)
    return create_asset(context, f"New {cls.__name__}", DATA_ENDING, data_text(name, values))


def read_file(assets: AssetDatabase, path: str) -> DataFile:
    """A file as it is on disk. The database would give the last version that could be read."""
    return DataFile.read(Source(assets.file_of(path), path, {}, assets))


@dataclass(frozen=True)
class SetValues(ChangeFiles):
    """Sets the keys that `command` gives, in the file whose id is `asset_id`.

    Unlike most changes to files it has a `slot`, so undoing a drag writes the file only once.
    """

    command: Any
    asset_id: str = ""

    @property
    def slot(self) -> Hashable:
        return self.asset_id, *self.command

    def apply(self, world: World) -> Operation:
        entry = world.assets.index.by_id.get(self.asset_id)
        if entry is None:
            raise FootlightError("The data asset of this edit is gone.")
        file = read_file(world.assets, entry.path)
        old = {name: file.values.get(name, ABSENT) for name in self.command}
        values = {name: v for name, v in (file.values | self.command).items() if v is not ABSENT}
        world.assets.write(entry.path, data_text(file.type_name, values, file.extra))
        return replace(self, command=old)
