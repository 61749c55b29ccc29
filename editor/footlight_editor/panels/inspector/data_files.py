"""The actions that make data assets."""

from footlight.errors import FootlightError
from footlight.physics import PhysicsMaterial
from footlight.render import Material
from footlight.scenes.data_assets import DATA_ENDING, DataAsset, data_text
from footlight.scenes.records import default_data
from footlight_editor.model.context import Context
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
