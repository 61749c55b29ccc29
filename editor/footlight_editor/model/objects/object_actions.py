"""The actions that make, copy, arrange and remove objects.

Those that create take `parent` and a world `position`, as context menus give them.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from footlight.assets import Sprite
from footlight.maths import Vec2Like
from footlight.render import Camera, SpriteRenderer
from footlight.ui import RectTransform
from footlight.world import GameObject
from footlight.world.bulk import descendants
from footlight_editor.model.context import Context
from footlight_editor.model.editing.operations import next_sibling
from footlight_editor.model.editing.selection import topmost
from footlight_editor.model.objects import object_clipboard, placing
from footlight_editor.model.objects.scene_state import SceneState
from footlight_editor.model.objects.viewpoint import Viewpoint
from footlight_editor.model.registry import Action, Registry, Service

#: Where the keys that act on objects work.
PANELS = ("scene", "hierarchy")


def register(registry: Registry) -> None:
    create = partial(Action, menu="GameObject", group=10)
    shape = partial(Action, menu="GameObject/2D Object", group=20)
    edit = partial(Action, menu="Edit", panels=PANELS, when=has_selection)
    paste = partial(edit, group=20, when=object_clipboard.holds_objects)
    registry.add(
        create("object.create_empty", "Create Empty", _empty, key="Ctrl+Shift+N"),
        create(
            "object.create_child",
            "Create Empty Child",
            _child,
            key="Alt+Shift+N",
            when=has_selection,
        ),
        create(
            "object.create_parent",
            "Create Empty Parent",
            _parent,
            key="Ctrl+Shift+G",
            when=has_selection,
        ),
        shape("object.create_square", "Square", _square, icon="square"),
        shape("object.create_circle", "Circle", _circle, icon="circle"),
        create("object.create_camera", "Camera", _camera, group=20, icon="video"),
        edit("edit.cut", "Cut", _cut, group=20, key="Ctrl+X", icon="content-cut"),
        edit("edit.copy", "Copy", _copy, group=20, key="Ctrl+C", icon="content-copy"),
        paste("edit.paste", "Paste", _paste, key="Ctrl+V", icon="content-paste"),
        paste("edit.paste_as_child", "Paste as Child", _paste_as_child, key="Ctrl+Shift+V"),
        edit("edit.duplicate", "Duplicate", _duplicate, group=30, key="Ctrl+D"),
        edit("edit.delete", "Delete", _delete, group=30, key=("Del", "Ctrl+Backspace")),
        edit("edit.select_all", "Select All", _select_all, group=40, key="Ctrl+A", when=None),
        edit("edit.deselect", "Deselect All", _deselect, group=40, key="Ctrl+Shift+A"),
        edit("edit.select_children", "Select Children", _select_children, group=40),
        edit("object.toggle_active", "Toggle Active", _toggle, group=45, key="Alt+Shift+A"),
        edit("object.move_first", "Make First Sibling", _first, group=45, key="Ctrl+="),
        edit("object.move_last", "Make Last Sibling", _last, group=45, key="Ctrl+-"),
        edit("object.clear_parent", "Clear Parent", _clear_parent, group=45),
        edit("object.hide", "Hide or Show", partial(_mark, "hidden"), group=47, key="H"),
        edit("object.lock", "Lock or Unlock", partial(_mark, "locked"), group=47, key="L"),
        edit("object.show_all", "Show and Unlock All", _unmark, group=47, when=_has_marks),
        Action("object.rename", "Rename", _rename, listed=False),
        Action("object.reparent", "Reparent", _reparent, listed=False),
        Action("object.place", "Place Assets", placing.place, listed=False),
        Service(SceneState),
    )


def has_selection(context: Context) -> bool:
    return bool(context.document.selection)


def create(
    context: Context,
    name: str,
    parent: GameObject | None = None,
    position: Vec2Like | None = None,
    dress: Callable[[Any, GameObject], object] | None = None,
) -> GameObject:
    """Make and select an object, as one undo step. `dress(edit, made)` adds its components."""
    if parent is None and position is None:
        position = context.service(Viewpoint).place_for_new()
    with context.document.edit(f"Create {name}") as edit:
        made = edit.create(edit.free_name(name), parent, position)
        if dress:
            dress(edit, made)
    context.document.selection.set([made])
    return made


def _empty(context: Context, **place: Any) -> GameObject:
    return create(context, "GameObject", dress=_fit_in, **place)


def _fit_in(edit: Any, made: GameObject) -> None:
    """Among UI, only an object with a rectangle can be anchored or laid out."""
    if made.parent and made.parent.get_component(RectTransform):
        edit.add_component(made, RectTransform)


def _child(context: Context, parent: GameObject | None = None, **place: Any) -> GameObject:
    return _empty(context, parent=parent or context.document.selection.active, **place)


def _parent(context: Context, **_: Any) -> GameObject:
    tops = context.document.selection.tops
    points = [top.transform.position for top in tops]
    middle = sum(points[1:], points[0]) / len(points)
    with context.document.edit("Create Parent") as edit:
        made = edit.create(edit.free_name("GameObject"), tops[0].parent, middle)
        edit.move(made, tops[0].parent, tops[0])
        with edit.moving_many():
            for top in tops:
                edit.move(top, made)
    context.document.selection.set([made])
    return made


def _shape(context: Context, name: str, sprite: Sprite, **place: Any) -> GameObject:
    def dress(edit: Any, made: GameObject) -> None:
        edit.add_component(made, SpriteRenderer, sprite=sprite)

    return create(context, name, dress=dress, **place)


def _square(context: Context, **place: Any) -> GameObject:
    return _shape(context, "Square", Sprite.square(), **place)


def _circle(context: Context, **place: Any) -> GameObject:
    return _shape(context, "Circle", Sprite.circle(), **place)


def _camera(context: Context, **place: Any) -> GameObject:
    return create(
        context, "Camera", dress=lambda edit, made: edit.add_component(made, Camera), **place
    )


def _copy(context: Context) -> None:
    document, tops = context.document, context.document.selection.tops
    with document.progress("Copy", len(tops)) as report:
        object_clipboard.copy(document.world, tops, report)


def _cut(context: Context) -> None:
    _copy(context)
    _delete(context, "Cut")


def _paste(context: Context) -> list[GameObject]:
    active = context.document.selection.active
    return object_clipboard.paste(context.document, active.parent if active else None)


def _paste_as_child(context: Context) -> list[GameObject]:
    return object_clipboard.paste(context.document, context.document.selection.active)


def _duplicate(context: Context) -> list[GameObject]:
    with context.document.edit("Duplicate") as edit:
        copies = edit.duplicate(context.document.selection.objects)
    context.document.selection.set(filter(None, copies))
    return copies


def _delete(context: Context, label: str = "Delete") -> None:
    with context.document.edit(label) as edit:
        edit.delete(context.document.selection.objects)
    context.document.selection.clear()


def _rename(context: Context, name: str, objects: Iterable[GameObject] | None = None) -> None:
    with context.document.edit("Rename") as edit:
        for each in filter(
            None, context.document.selection.objects if objects is None else objects
        ):
            edit.set(each, "name", name)


def _reparent(
    context: Context,
    parent: GameObject | None,
    before: GameObject | None = None,
    objects: Iterable[GameObject] | None = None,
) -> None:
    """Put objects, or the selection, among a parent's children. They keep their world poses."""
    tops = context.document.selection.tops if objects is None else topmost(objects)
    moving = set(tops)
    while before and before in moving:
        before = next_sibling(before)
    with context.document.edit("Reparent") as edit, edit.moving_many():
        # From the last, so that objects that are in their places already record nothing.
        for top in reversed(tops):
            edit.move(top, parent, before)
            if top:
                parent, before = top.parent, top


def _first(context: Context) -> None:
    world = context.document.world
    with context.document.edit("Reorder") as edit:
        for top in reversed(context.document.selection.tops):
            first = world.entities.first_child[world.entities.parent[top._entity]]
            edit.move(top, top.parent, world.object(first))


def _last(context: Context) -> None:
    with context.document.edit("Reorder") as edit:
        for top in context.document.selection.tops:
            edit.move(top, top.parent)


def _clear_parent(context: Context) -> None:
    _reparent(context, None, objects=[e for e in context.document.selection.objects if e.parent])


def _toggle(context: Context) -> None:
    objects = context.document.selection.objects
    active = not objects[-1].active_self
    with context.document.edit("Toggle Active") as edit:
        for each in filter(None, objects):
            edit.set(each, "active", active)


def _select_all(context: Context) -> None:
    context.document.selection.set_rows(descendants(context.document.world.entities).tolist())


def _deselect(context: Context) -> None:
    context.document.selection.clear()


def _select_children(context: Context) -> None:
    selection, entities = context.document.selection, context.document.world.entities
    selection.set_rows(row for top in selection.top_rows.tolist() for row in entities.subtree(top))


def _mark(name: str, context: Context) -> None:
    marks, objects = getattr(context.service(SceneState), name), context.document.selection.objects
    marks.switch(objects, objects[-1] not in marks)


def _has_marks(context: Context) -> bool:
    state = context.service(SceneState)
    return bool(state.hidden or state.locked)


def _unmark(context: Context) -> None:
    context.service(SceneState).hidden.clear()
    context.service(SceneState).locked.clear()
