"""The object that scripts and the editor see for an entity."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, overload

from footlight import fields
from footlight.assets.settings import LAYER_COUNT
from footlight.errors import FootlightError, suggestion
from footlight.files import new_id
from footlight.maths import Vec2Like, to_vec2
from footlight.profiling import marker
from footlight.world import activity
from footlight.world.component import Component, Stored, Tombstone
from footlight.world.current import current_world
from footlight.world.entities import ACTIVE_SELF, DOOMED, POSE_WIDTH, ROOT
from footlight.world.transform import Transform, lay_over_row

if TYPE_CHECKING:
    from footlight.ui import RectTransform
    from footlight.world.world import World

T = TypeVar("T")
C = TypeVar("C", bound=Component)

SEARCH = marker("Search", "Engine")


class GameObject(fields.Referable):
    """A thing in the scene: a name, a Transform and components. It is falsy once destroyed."""

    __slots__ = (
        "__weakref__",
        "_components",
        "_entity",
        "_lively",
        "_stored",
        "_transform",
        "_world",
    )

    _world: World
    #: The row, or a Tombstone.
    _entity: Any
    _transform: Transform | None
    #: All but the Transform.
    _components: list[Component]
    _lively: bool
    _stored: Stored | None

    def __init__(
        self,
        name: str = "GameObject",
        *,
        parent: GameObject | Transform | None = None,
        position: Vec2Like | None = None,
        rotation: float | None = None,
        active: bool = True,
        tag: str | None = None,
        layer: int | str | None = None,
    ) -> None:
        """Make an object in the running world. `position` and `rotation` are in world space."""
        if type(name) is not str:
            name = _checked_text("name", name)
        point = None if position is None else to_vec2(position)
        if parent is None:
            world, above = current_world(), ROOT
        else:
            world, above = parent.game_object._world, parent.game_object._entity.__index__()
        entities = world.entities
        entity = entities.create(name, above, active, world.active_scene)
        self._adopt(world, entity)
        if point is not None:
            if above:
                self.transform.position = point
            else:
                entities.pose_cells[entity * POSE_WIDTH] = point.x
                entities.pose_cells[entity * POSE_WIDTH + 1] = point.y
        try:
            if rotation is not None:
                self.transform.rotation = rotation
            if tag is not None:
                self.tag = tag
            if layer is not None:
                self.layer = layer
        except (TypeError, ValueError):
            world.reaper.remove_now(self)
            raise

    def _adopt(self, world: World, entity: int) -> GameObject:
        self._world = world
        self._entity = entity
        self._components = []
        self._transform = self._stored = None
        self._lively = False
        world.entities.objects[entity] = self
        return self

    @staticmethod
    def _destroyed(world: World, tombstone: Tombstone) -> GameObject:
        """A stand-in for something that is gone."""
        gone = object.__new__(GameObject)
        gone._world, gone._entity, gone._components = world, tombstone, []
        gone._transform = gone._stored = None
        gone._lively = False
        return gone

    def __bool__(self) -> bool:
        return type(self._entity) is int

    def __repr__(self) -> str:
        return f"GameObject({self.name!r})" if self else f"GameObject({self._entity}, destroyed)"

    # Identity

    @property
    def game_object(self) -> GameObject:
        """Itself, so that an object serves wherever one of its components would."""
        return self

    @property
    def id(self) -> str:
        """The id under which a scene file holds it. One made in code gets a random id."""
        stored = self._stored = self._stored or Stored()
        if stored.id is None:
            stored.id = new_id()
            if self:
                self._world.by_id[stored.id] = self
        return stored.id

    @property
    def handle(self) -> int:
        """A number that names this object and never a later one."""
        return self._world.entities.handle(self._entity)

    @property
    def name(self) -> str:
        """What the Hierarchy and `find` call it. It need not be unique."""
        return self._world.entities.names[self._entity]

    @name.setter
    def name(self, name: str) -> None:
        entities = self._world.entities
        entities.names[self._entity] = _checked_text("name", name)
        entities.version += 1

    @property
    def tag(self) -> str:
        """Any text by which to find or tell objects. "Untagged" at first."""
        return self._world.entities.tags[self._entity]

    @tag.setter
    def tag(self, tag: str) -> None:
        self._world.entities.tags[self._entity] = _checked_text("tag", tag)

    def compare_tag(self, tag: str) -> bool:
        """Whether it has this tag."""
        return self._world.entities.tags[self._entity] == tag

    @property
    def layer(self) -> int:
        """A number from 0 to 31. It can be set by its name in the project settings."""
        return self._world.entities.layer[self._entity]

    @layer.setter
    def layer(self, layer: int | str) -> None:
        if isinstance(layer, str):
            names = list(self._world.project.settings.layers)
            if not layer or layer not in names:
                raise ValueError(f"The project has no layer {layer!r}.{suggestion(layer, names)}")
            layer = names.index(layer)
        if not 0 <= layer < LAYER_COUNT:
            raise ValueError(f"A layer is from 0 to {LAYER_COUNT - 1}, not {layer}.")
        self._world.entities.layer[self._entity] = layer

    # Active state

    @property
    def active_self(self) -> bool:
        """Its own switch, whatever its ancestors' are."""
        return bool(self._world.entities.flags[self._entity] & ACTIVE_SELF)

    @property
    def active_in_hierarchy(self) -> bool:
        """Whether it and all its ancestors are active."""
        return self._world.entities.active[self._entity] == 1

    def set_active(self, active: bool) -> None:
        """Switch it on or off. Scripts on it and below it are told before this returns."""
        entities, entity = self._world.entities, self._entity
        flags = entities.flags[entity]
        if self._world.deferred is not None:
            self._world.deferred.append(partial(self.set_active, active))
            return
        entities.flags[entity] = flags | ACTIVE_SELF if active else flags & ~ACTIVE_SELF
        if entities.first_child[entity] or entities.parent[entity]:
            activity.sync(activity.spread(entities, entity))
            return
        # A lone object, as most pooled ones are, has nothing to inherit or to hand down.
        entities.active[entity] = 1 if active else 0
        entities.version += 1
        if entities.stirred is not None:
            entities.stirred.append(entity)
        if self._lively:
            activity.sync_own(self._components)

    @property
    def _live(self) -> bool:
        """Whether its scripts may run: it is active, and not about to be destroyed."""
        entities, entity = self._world.entities, self._entity
        return entities.active[entity] == 1 and not entities.flags[entity] & DOOMED

    # Hierarchy

    @property
    def transform(self) -> Transform:
        """Its position, rotation and scale, and its place in the hierarchy."""
        transform = self._transform
        if transform is not None:
            return transform
        if not self._world.entities.parent[self._entity]:
            transform = self._transform = lay_over_row(self, None)
            return transform
        missing, above = [self], self.parent
        while above is not None and above._transform is None:
            missing.append(above)
            above = above.parent
        transform = None if above is None else above._transform
        for owner in missing[:0:-1]:
            transform = owner._transform = lay_over_row(owner, transform)
        transform = self._transform = lay_over_row(self, transform)
        return transform

    @property
    def rect_transform(self) -> RectTransform:
        """Its RectTransform, which any UI component brings. Raises AttributeError with none."""
        for component in self._components:
            if type(component).type_name == "fl.ui.RectTransform":
                return component  # type: ignore[return-value]
        raise AttributeError(f"{self.name} has no rect_transform. Add a UI component to it first.")

    @property
    def parent(self) -> GameObject | None:
        """The parent object, or None at the top level."""
        entity = self._world.entities.parent[self._entity]
        return self._world.object(entity) if entity else None

    @property
    def children(self) -> list[GameObject]:
        """A new list of the child objects, in order."""
        return list(map(self._world.object, self._child_entities()))

    def set_parent(
        self, parent: GameObject | Transform | None, world_position_stays: bool = True
    ) -> None:
        """Become the last child of `parent`, keeping the world pose or else the local one."""
        transform, entities, entity = self.transform, self._world.entities, self._entity
        new = None if parent is None else parent.transform
        if new is transform._parent:
            return
        if new is not None and new.game_object._world is not self._world:
            raise FootlightError(f"{self.name} and {new.name} are in different games.")
        above = ROOT if new is None else new.game_object._entity.__index__()
        tree = entities.subtree(entity)
        if above in tree:
            raise FootlightError(f"{self.name} cannot be a child of itself or of its own child.")
        if new is None:
            entities.scene[entity] = entities.scene[transform.root.game_object._entity]
        entities.unlink(entity)
        entities.link(entity, above)
        transform._attach(new, world_position_stays)
        moved = activity.lively_components(entities, tree)
        activity.sync(activity.spread(entities, entity))
        for component in moved:
            component._fl_reparented()

    def _child_entities(self) -> list[int]:
        return self._world.entities.children(self._entity.__index__())

    def _move_before(self, sibling: int) -> None:
        entities = self._world.entities
        entities.unlink(self._entity)
        entities.link(self._entity, entities.parent[self._entity], sibling)

    def _find_below(self, path: list[str]) -> GameObject | None:
        entities, level = self._world.entities, [self._entity]
        for name in path:
            below = (child for entity in level for child in entities.children(entity))
            level = [child for child in below if entities.names[child] == name]
        return self._world.object(level[0]) if level else None

    # Components

    def add_component(self, kind: type[C], /, **values: Any) -> C:
        """Add a component with these field values. A script is awake when this returns."""
        if type(self._entity) is not int:
            Tombstone.__index__(self._entity)
        if not (isinstance(kind, type) and issubclass(kind, Component)):
            raise TypeError(f"Expected a component class such as a Behaviour, not {kind!r:.80}.")
        if not kind.allow_multiple and self._components and self.get_component(kind) is not None:
            raise FootlightError(f"{self.name} has a {kind.__name__} already, and takes only one.")
        for required in kind.requires:
            if self.get_component(required) is None:
                self.add_component(required)
        component = kind._fl_create(self, values)
        self._attach(component)
        if kind._fl_lively:
            component._fl_sync()
        return component

    def _attach(self, component: Component) -> None:
        self._components.append(component)
        self._world.entities.version += 1
        if component._fl_lively:
            self._lively = True

    @overload
    def get_component(self, kind: type[T]) -> T | None: ...
    @overload
    def get_component(self, kind: str) -> Any: ...
    def get_component(self, kind: Any) -> Any:
        """The first component of this class or class name, or None."""
        if type(kind) is str or kind is Component:
            return next(iter(self.get_components(kind)), None)
        for component in self._components:
            if isinstance(component, kind):
                return component
        if self._world.stand_in:
            return next(iter(self.get_components(kind)), None)
        return self.transform if kind is Transform or not self else None

    def get_components(self, kind: type[T] | str | None = None) -> list[T]:
        """The components of this class or class name, or all of them. The Transform is first."""
        every: list[Any] = [self.transform, *self._components]
        if self._world.stand_in:
            every = list(map(self._world.stand_in, every))
        if isinstance(kind, str):
            return [component for component in every if component._fl_is(kind)]
        return every if kind is None else [each for each in every if isinstance(each, kind)]

    def get_component_in_children(self, kind: type[T], include_inactive: bool = False) -> T | None:
        """The first such component on this object or below, in hierarchy order."""
        below = self._world.entities.walk(self._entity.__index__())
        return next(self._components_of(below, kind, include_inactive), None)

    def get_components_in_children(self, kind: type[T], include_inactive: bool = False) -> list[T]:
        """Every such component on this object or below, in hierarchy order."""
        below = self._world.entities.subtree(self._entity)
        return list(self._components_of(below, kind, include_inactive))

    def get_component_in_parent(self, kind: type[T], include_inactive: bool = False) -> T | None:
        """The nearest such component on this object or above."""
        above = self._world.entities.ancestry(self._entity)
        return next(self._components_of(above, kind, include_inactive), None)

    def _components_of(self, rows: Iterable[int], kind: type[T], inactive: bool) -> Iterator[T]:
        world = self._world
        for entity in rows:
            if world.entities.active[entity] or inactive or entity == self._entity:
                yield from world.object(entity).get_components(kind)

    # Searching

    @staticmethod
    def find(name: str) -> GameObject | None:
        """An active object with this name, or at a path such as "Ship/Muzzle"; or None."""
        world = current_world()
        found = next(_active_with(world, world.entities.names, name), None)
        if found is None and "/" in name:
            first, *rest = name.removeprefix("/").split("/")
            tops = _active_with(world, world.entities.names, first)
            ends = (top._find_below(rest) for top in tops if name[0] != "/" or not top.parent)
            return next((end for end in ends if end and end.active_in_hierarchy), None)
        return found

    @staticmethod
    def find_with_tag(tag: str) -> GameObject | None:
        """An active object with this tag, or None."""
        world = current_world()
        return next(_active_with(world, world.entities.tags, tag), None)

    @staticmethod
    def find_game_objects_with_tag(tag: str) -> list[GameObject]:
        """Every active object with this tag."""
        world = current_world()
        return list(_active_with(world, world.entities.tags, tag))


def _active_with(world: World, labels: list[str], label: str) -> Iterator[GameObject]:
    entity = ROOT
    while True:
        world.profiler.begin(SEARCH)
        try:
            entity = labels.index(label, entity + 1, world.entities.count)
            while not world.entities.active[entity]:
                entity = labels.index(label, entity + 1, world.entities.count)
        except ValueError:
            return
        finally:
            world.profiler.end()
        yield world.object(entity)


def _checked_text(what: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"An object's {what} is text, not {value!r:.80}.")
    return value
