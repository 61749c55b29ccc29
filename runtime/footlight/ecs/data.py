"""Components that hold only data."""

from __future__ import annotations

import inspect
from typing import Any

from footlight.compiler.group import CompiledGroup
from footlight.ecs.archetypes import Archetypes, DataTable
from footlight.ecs.schedule import Schedule
from footlight.errors import FootlightError
from footlight.scripting import Behaviour, Dispatcher
from footlight.scripting.callbacks import CALLBACKS


class DataGroup(CompiledGroup):
    table_type = DataTable

    def __init__(self, dispatcher: Dispatcher, cls: type[Behaviour]) -> None:
        super().__init__(dispatcher, cls)
        dispatcher.world.service(Schedule)

    def note_state(self, behaviour: Behaviour) -> None:
        super().note_state(behaviour)
        if behaviour:
            self.dispatcher.world.service(Archetypes).stirred.append(behaviour.game_object._entity)

    def hand_over(self) -> None:
        super().hand_over()
        self.dispatcher.world.service(Archetypes).stirred += self.table.scripts


class Data(Behaviour):
    """A component with fields and no callbacks, for systems and queries to work on.

    It is added, saved and inspected as a script is. It may have methods and properties.
    """

    __fl_group__ = DataGroup
    allow_multiple = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name in sorted(vars(cls).keys() & {*CALLBACKS, "__init__"}):
            raise FootlightError(
                f"{cls.__name__} is data, so it cannot have {name}. Write a function with "
                "@fl.system, or make it a Behaviour with @fl.compiled."
            )


class Tag(Data):
    """A component with no fields, which marks objects for `having` and `without`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if inspect.get_annotations(cls):
            raise FootlightError(
                f"{cls.__name__} is a Tag, so it has no fields. Make it an fl.Data."
            )
