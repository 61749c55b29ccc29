"""What can be done inside `with document.edit(...) as edit`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any

from footlight import fields
from footlight.errors import FootlightError, suggestion
from footlight.files import new_id
from footlight.maths import Vec2, Vec2Like, to_vec2
from footlight.scenes import (
    Record,
    SceneData,
    ScriptData,
    WorldLinks,
    class_of,
    expand_scene,
    tree_records,
)
from footlight.scenes.copies import fresh_copies, split_trees
from footlight.scenes.links import stored_of
from footlight.scripting import ScriptLibrary
from footlight.ui import RectTransform
from footlight.world import Component, GameObject, Transform, World
from footlight.world.basis import Basis
from footlight.world.lifetime import refuse_if_needed
from footlight_editor.model.editing import instances
from footlight_editor.model.editing import operations as ops
from footlight_editor.model.editing.operations import ABSENT, FileCommand, Operation
from footlight_editor.model.editing.selection import topmost
from footlight_editor.model.editing.ui_rects import Placement
from footlight_editor.model.tasks import Report, ignore

_WORLD_POSE = {
    **dict.fromkeys(("position", "x", "y", "local_x", "local_y"), "local_position"),
    "rotation": "local_rotation",
}
_Pose = tuple[Transform, Vec2, Basis]
_SEARCHES_WORTH_A_SET = 4


class Edit:
    """Each method changes the world at once. Together they become one undo step."""

    def __init__(self, world: World, prefab_path: str | None = None) -> None:
        self.world = world
        #: The prefab that the world shows by itself, if it does.
        self.prefab_path = prefab_path
        #: Whether an override that is set to its prefab's value stays one.
        self.keeps_overrides = True
        #: What was applied, and what undoes each, in order.
        self.done: list[Operation] = []
        self.inverses: list[Operation] = []
        self.report: Report = ignore
        self._poses: list[_Pose] | None = None

    def apply(self, operation: Operation) -> None:
        """Make one change, and note what undoes it."""
        self._note(operation, operation.apply(self.world))

    def roll_back(self) -> None:
        """Take back all that has been done so far."""
        while self.inverses:
            self.inverses.pop().apply(self.world)
        self.done.clear()

    def run(self, command: FileCommand) -> None:
        """Change files of the project as a part of this step."""
        self.apply(ops.ChangeFiles(command))

    # Values

    def set(self, target: GameObject | Component, name: str, value: Any) -> None:
        """Set a component's field or "enabled", or an object's name, tag, layer or "active".

        A Transform also takes the world-space "position", "x", "y" and "rotation".
        """
        if isinstance(target, GameObject):
            self._set_property(target, name, value)
        elif isinstance(target, Transform) and name in _WORLD_POSE:
            local = _WORLD_POSE[name]
            before = getattr(target, local)
            with _explained(target, name):
                setattr(target, name, value)
            after = getattr(target, local)
            setattr(target, local, before)
            self.set(target, local, after)
        elif name == "local_position" and (rect := _rect_beside(target)):
            with _explained(target, name):
                position = to_vec2(value)
            self.place(replace(Placement.of(rect), position=position))
        else:
            field = self._field(target, name)
            with _explained(target, name):
                kind = field.kind if field else fields.BoolKind() if name == "enabled" else None
                data = (kind or fields.AnyKind()).encode(value, WorldLinks(self.world))
            self.set_data(target, name, data)

    def set_data(self, component: Component, name: str, data: Any) -> None:
        """Set a field from the form that files hold. ABSENT removes a key that is no field."""
        changes, old = {name: data}, ops.data_of(component, name)
        if _same(old, data):
            return
        cls = class_of(component)
        field = fields.schema(cls).saved.get(name) if cls else None
        if type(component) is ScriptData:
            if name == "enabled" and data is True:
                changes[name] = ABSENT
            elif field and (former := field.key_in(component._fl_data)) not in (name, None):
                changes[str(former)] = ABSENT
            field = None
        is_set = field is not None and self._set_live_value(component, field, data)
        place = component.game_object.id, ops.key_of(component)
        if is_set:
            self._note(ops.SetFields(*place, changes), ops.SetFields(*place, {name: old}))
        else:
            self.apply(ops.SetFields(*place, changes))

    def place(self, placement: Placement) -> None:
        """Move, resize or anchor a UI element."""
        for name, value in placement.fields().items():
            self.set(placement.rect, name, value)

    # Objects

    def free_name(self, name: str) -> str:
        """`name` if no object has it, and otherwise "Ship (1)", "Ship (2)" and so on."""
        return self._names.claim(name)

    @cached_property
    def _names(self) -> _Names:
        return _Names(self.world.entities.names)

    def create(
        self,
        name: str = "GameObject",
        parent: GameObject | None = None,
        position: Vec2Like | None = None,
    ) -> GameObject:
        """A new empty object, last among its siblings. `position` is in world space."""
        record = {"id": new_id(), "name": name, "components": [{"$type": Transform.type_name}]}
        (made,) = self.insert([record], parent, fresh_ids=False)
        if position is not None:
            self.set(made.transform, "position", position)
        return made

    def insert(
        self,
        records: list[Record],
        parent: GameObject | None = None,
        before: GameObject | None = None,
        *,
        fresh_ids: bool = True,
    ) -> list[GameObject]:
        """Add the trees of some records, as in pasting. Returns the top object of each."""
        records = expand_scene(self.world, SceneData(records)).records
        keep_ids = not fresh_ids and instances.ids_are_free(self.world, records)
        trees = split_trees(records if keep_ids else fresh_copies(records))
        return [self._insert_tree(tree, parent, before) for tree in trees]

    def duplicate(self, objects: Iterable[GameObject]) -> list[GameObject]:
        """Copy objects, each beside its original. References among them point to the copies."""
        tops = topmost(objects)
        trees = split_trees(fresh_copies(tree_records(self.world, tops)))
        copies = []
        for top, tree in zip(tops, trees, strict=True):
            tree[0]["name"] = self.free_name(top.name)
            copies.append(self._insert_tree(tree, top.parent, ops.next_sibling(top)))
        return copies

    def delete(self, objects: Iterable[GameObject]) -> None:
        """Remove objects and all below them."""
        for top in topmost(objects):
            if self.prefab_path and self.world.roots() == [top]:
                raise FootlightError(f"{top.name} is the top of this prefab, and has to stay.")
            if top:
                self.apply(ops.Remove(top.id))

    def move(
        self,
        target: GameObject,
        parent: GameObject | None,
        before: GameObject | None = None,
        *,
        keep_world_pose: bool = True,
    ) -> None:
        """Put an object among the children of `parent`: before one of them, or last."""
        if parent is None and (top := self._prefab_top()) not in (None, target):
            parent, before = top, None
        transform, reparented = target.transform, parent is not target.parent
        if reparented:
            instances.refuse_if_in_prefab(target, "given another parent")
        if not reparented and before in (target, ops.next_sibling(target)):
            return
        position, basis = transform.position, transform._find_basis()
        self.apply(
            ops.Move(target.id, parent.id if parent else None, before.id if before else None)
        )
        if reparented and keep_world_pose:
            with self.moving_many() as poses:
                poses.append((transform, position, basis))

    @contextmanager
    def moving_many(self) -> Iterator[list[_Pose]]:
        """Give moved objects their world poses after the block, so that UI is laid out once."""
        if self._poses is not None:
            yield self._poses
            return
        poses = self._poses = []
        try:
            yield poses
        finally:
            self._poses = None
        rect = next(filter(None, (_rect_beside(pose[0]) for pose in poses if pose[0])), None)
        with rect._ui.held() if rect else nullcontext():
            for transform, position, basis in poses:
                if transform:
                    rotation, *scale = basis.within(transform._parent_basis())
                    self.set(transform, "position", position)
                    self.set(transform, "local_rotation", rotation)
                    self.set(transform, "local_scale", scale)

    # Components

    def add_component(
        self, owner: GameObject, kind: type[Component] | str, /, **values: Any
    ) -> Any:
        """Add a component by class or by name, after any that it requires."""
        library = self.world.service(ScriptLibrary)
        name = kind if isinstance(kind, str) else kind.type_name
        known = library.components()
        cls = known.get(name) or known.get(f"fl.{name}")
        if cls is None:
            raise FootlightError(f"There is no component {name!r}.{suggestion(name, known)}")
        if not cls.allow_multiple and _has(owner, one := cls._fl_family or cls):
            raise FootlightError(f"{owner.name} has a {one.__name__} already, and takes only one.")
        for required in cls.requires:
            if not _has(owner, required):
                self.add_component(owner, required)
        component = self.insert_component(owner, {"$type": cls.type_name})
        for key, value in values.items():
            self.set(component, key, value)
        return component

    def insert_component(self, owner: GameObject, record: Record, place: int | None = None) -> Any:
        """Add a component from its record, as in pasting. It gets a new `$id` if it has none."""
        record = {"$type": record["$type"], "$id": new_id()[:8], **record}
        place = len(owner._components) if place is None else min(place, len(owner._components))
        self.apply(ops.InsertComponent(owner.id, record, place))
        return owner._components[place] if place < len(owner._components) else None

    def remove_component(self, component: Component) -> None:
        """Remove a component, unless another on its object requires it."""
        refuse_if_needed(component)
        self.apply(ops.RemoveComponent(component.game_object.id, ops.key_of(component)))

    def move_component(self, component: Component, place: int) -> None:
        """Put a component at a place. 0 is just after the Transform."""
        place = max(0, min(place, len(component.game_object._components) - 1))
        if place != ops.place_of(component):
            self.apply(ops.MoveComponent(component.game_object.id, ops.key_of(component), place))

    def _insert_tree(
        self, tree: list[Record], parent: GameObject | None, before: GameObject | None
    ) -> GameObject:
        if self.prefab_path:
            instances.refuse_circle(self.world, tree, self.prefab_path)
            parent = parent or self._prefab_top()
        top = {key: value for key, value in tree[0].items() if key != "parent"}
        if parent is not None:
            top["parent"] = parent.id
        self.apply(ops.Insert(top["id"], [top, *tree[1:]], before.id if before else None))
        return ops.find_object(self.world, top["id"])

    def _prefab_top(self) -> GameObject | None:
        """A prefab has one top-level object, so anything else that has no parent goes below it."""
        return next(iter(self.world.roots()), None) if self.prefab_path else None

    def _set_property(self, owner: GameObject, name: str, value: Any) -> None:
        name = "active" if name == "active_self" else name
        if name not in ops.PROPERTIES:
            raise FootlightError(
                f"An object has no {name!r} to set.{suggestion(name, ops.PROPERTIES)}"
            )
        if value != ops.PROPERTIES[name](owner):
            with _explained(owner, name):
                self.apply(ops.SetProperty(owner.id, name, value))

    def _field(self, component: Component, name: str) -> fields.Field | None:
        cls = class_of(component)
        if cls is None or (name == "enabled" and cls is not Transform):
            return None
        saved = fields.schema(cls).saved
        if name not in saved:
            raise FootlightError(f"{cls.__name__} has no field {name!r}.{suggestion(name, saved)}")
        return saved[name]

    def _set_live_value(self, component: Component, field: fields.Field, data: Any) -> bool:
        """Refuse what the component refuses, which a file's loader would only keep as data.

        False, with nothing set, if data has to be kept or given up, which is the loader's work.
        """
        before, links = component._fl_saved(field.name), WorldLinks(self.world)
        try:
            setattr(component, field.name, field.kind.decode(data, links))
        except (TypeError, ValueError) as error:
            raise _refusal(component, field.name, error) from None
        if links.missing or field.name in stored_of(component).kept:
            setattr(component, field.name, before)
            return False
        return True

    def _note(self, operation: Operation, inverse: Operation) -> None:
        self.inverses.append(inverse)
        self.done.append(operation)
        self.report(len(self.done))


class _Names:
    """Gives "Ship (1)", "Ship (2)" and so on, skipping the names in use."""

    def __init__(self, in_use: Collection[str]) -> None:
        self._in_use = in_use
        self._claimed: set[str] = set()
        self._numbers: dict[str, int] = {}
        self._searches = 0

    def claim(self, name: str) -> str:
        stem = re.sub(r" \(\d+\)$", "", name)
        while name in self._claimed or self._is_in_use(name):
            number = self._numbers[stem] = self._numbers.get(stem, 0) + 1
            name = f"{stem} ({number})"
        self._claimed.add(name)
        return name

    def _is_in_use(self, name: str) -> bool:
        self._searches += 1
        if self._searches == _SEARCHES_WORTH_A_SET:
            self._in_use = set(self._in_use)
        return name in self._in_use


def _has(owner: GameObject, cls: type) -> bool:
    return any(each._fl_counts_as(cls) for each in owner.get_components(Component))


def _rect_beside(component: Component) -> RectTransform | None:
    """What works out the position of a Transform, if anything does."""
    return component.get_component(RectTransform) if isinstance(component, Transform) else None


def _same(old: Any, new: Any) -> bool:
    return old == new and isinstance(old, bool) == isinstance(new, bool)


@contextmanager
def _explained(target: GameObject | Component, name: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise _refusal(target, name, error) from None


def _refusal(target: GameObject | Component, name: str, error: Exception) -> FootlightError:
    return FootlightError(f"Cannot set {name} of {target.game_object.name}. {error}")
