"""How the inspector's forms write to objects and components."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QMenu

from footlight.ui import Image, RectTransform
from footlight.world import GameObject, Transform
from footlight_editor.model import prefabs
from footlight_editor.model.context import Context
from footlight_editor.model.objects.ui_actions import fit_to_sprite
from footlight_editor.model.scripting.previews import VALIDATE, Previews
from footlight_editor.panels.inspector.rect_header import driver_title
from footlight_editor.panels.inspector.survey import properties_of, read_field
from footlight_editor.widgets.fields import Change, Targets
from footlight_editor.widgets.fields.values import title_of
from footlight_editor.widgets.parts import plain_title

# Finding an object's overrides means comparing all of it with its prefab.
_MOST_MARKED = 8


class SceneTargets(Targets):
    """Some objects, or one component of each. `data` is what they have in common."""

    def __init__(self, context: Context, subjects: list[Any], data: Mapping[str, Any]) -> None:
        self.context = context
        self.subjects = subjects
        self._data = data

    def read(self) -> Mapping[str, Any]:
        return self._data

    def write(self, name: str, change: Change, merge: Hashable | None) -> None:
        label = f"Set {title_of(name)}"
        with self.context.document.edit(label, merge) as edit:
            changed = []
            for subject in filter(None, self.subjects):
                if isinstance(subject, GameObject):
                    edit.set(subject, name, change(properties_of(subject)[name]))
                elif (new := change(old := read_field(subject, name))) is not old:
                    done = len(edit.done)
                    edit.set_data(subject, name, new)
                    if len(edit.done) > done:
                        changed.append(subject)
                        if name == "sprite" and isinstance(subject, Image):
                            fit_to_sprite(edit, subject)
            self.context.service(Previews).run(changed, VALIDATE, label)

    def cancel(self, merge: Hashable) -> None:
        self.context.document.cancel(merge)

    def marked(self) -> set[str]:
        few = self.subjects if len(self.subjects) <= _MOST_MARKED else []
        return {name for subject in few for name in prefabs.overridden(subject)}

    def locks(self, name: str) -> Sequence[str]:
        first = next(filter(None, self.subjects), None)
        if isinstance(first, RectTransform):
            rects = list(filter(None, self.subjects))
            titles = (
                next(filter(None, (driver_title(r, name, i) for r in rects)), "") for i in (0, 1)
            )
            return [title and f"Driven by the {title}." for title in titles]
        for each in first.game_object._components if isinstance(first, Transform) else ():
            if name in each._fl_driven_pose():
                reason = f"Driven by the {title_of(type(each).__name__)}."
                return [reason] * (1 if name == "local_rotation" else 2)
        return ()

    def is_added(self) -> bool:
        """Whether they are additions to instances of prefabs."""
        return 0 < len(self.subjects) <= _MOST_MARKED and all(map(prefabs.is_added, self.subjects))

    def extend_menu(self, menu: QMenu, name: str | None) -> None:
        if len(self.subjects) == 1:
            add_choices(menu, prefabs.choices(self.context, self.subjects[0], name))


def add_choices(menu: QMenu, choices: list[tuple[str, Callable[[], object]]]) -> None:
    for title, work in choices:
        menu.addAction(plain_title(title), work)
