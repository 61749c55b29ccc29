"""Entities, tables, transforms, objects and time."""

from footlight.world.cloning import Template, instantiate, instantiate_many
from footlight.world.column_component import ColumnComponent
from footlight.world.component import Component, built_in_types
from footlight.world.crowd import Crowd
from footlight.world.current import current_world, running_world
from footlight.world.game_object import GameObject
from footlight.world.lifetime import destroy, destroy_immediate
from footlight.world.phases import Phase
from footlight.world.randomness import Random
from footlight.world.store import Store
from footlight.world.table import Table
from footlight.world.time import Time
from footlight.world.transform import Transform
from footlight.world.world import World

__all__ = [
    "ColumnComponent",
    "Component",
    "Crowd",
    "GameObject",
    "Phase",
    "Random",
    "Store",
    "Table",
    "Template",
    "Time",
    "Transform",
    "World",
    "built_in_types",
    "current_world",
    "destroy",
    "destroy_immediate",
    "instantiate",
    "instantiate_many",
    "running_world",
]
