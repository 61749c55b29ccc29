"""Position, rotation and scale, and the hierarchy as scripts see it.

A Transform is a ctypes structure laid over its row of the pose array, so that reading or writing
a number runs no Python code. Only the local pose is stored. The instance changes class so that
each case takes its fastest path: a top-level object's `x` is its stored `local_x` itself.
"""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn

from footlight import fields
from footlight.errors import FootlightError
from footlight.maths import Vec2, Vec2Like, to_vec2
from footlight.world.basis import WORLD, Basis
from footlight.world.component import Component, Tombstone
from footlight.world.frames import origin_of

if TYPE_CHECKING:
    from footlight.world.entities import Entities
    from footlight.world.game_object import GameObject

# The quick path through unturned parents recurses, so it stops at this depth.
_DEEPEST_UPRIGHT = 8
# A call of native code costs as much as the interpreter's steps past this many ancestors.
_DEEPEST_INTERPRETED = 12


class Transform(ctypes.Structure, Component, type_name="fl.Transform"):
    """Where an object is. `local_` members are in the parent's space, the rest in the world's.

    Angles are degrees, anticlockwise, and y is up. Iterating gives the children.
    """

    __slots__ = ("_basis", "_dependents", "_fl_stored", "_parent", "_upright", "game_object")
    _fields_ = tuple(
        (name, ctypes.c_double)
        for name in ("local_x", "local_y", "_rotation", "_scale_x", "_scale_y")
    )
    __hash__ = object.__hash__
    allow_multiple = False

    local_x: float
    local_y: float
    _rotation: float
    _scale_x: float
    _scale_y: float
    _parent: Any
    #: Cached until this transform or an ancestor turns, scales or is reparented.
    _basis: Basis | None
    #: The children whose cached basis rests on this one's.
    _dependents: dict[int, Transform]
    #: Whether the cached basis is the world's, so that children need only add.
    _upright: bool

    def __init__(self) -> None:
        raise FootlightError("Every GameObject has a Transform already: obj.transform.")

    def __bool__(self) -> bool:
        return True

    # Pose

    @property
    def x(self) -> float:
        """The world x."""
        parent = self._parent
        return parent.x + self.local_x if parent._upright else self._locate()[0]

    @x.setter
    def x(self, x: float) -> None:
        parent = self._parent
        if parent._upright:
            self.local_x = x - parent.x
        else:
            self._place(x, self._locate()[1])

    @property
    def y(self) -> float:
        """The world y."""
        parent = self._parent
        return parent.y + self.local_y if parent._upright else self._locate()[1]

    @y.setter
    def y(self, y: float) -> None:
        parent = self._parent
        if parent._upright:
            self.local_y = y - parent.y
        else:
            self._place(self._locate()[0], y)

    @property
    def position(self) -> Vec2:
        """The world position."""
        parent = self._parent
        if parent._upright:
            return Vec2(parent.x + self.local_x, parent.y + self.local_y)
        return Vec2(*self._locate())

    @position.setter
    def position(self, position: Vec2Like) -> None:
        point = position if type(position) is Vec2 else to_vec2(position)
        parent = self._parent
        if parent._upright:
            self.local_x = point.x - parent.x
            self.local_y = point.y - parent.y
        else:
            self._place(point.x, point.y)

    @property
    def local_position(self) -> Vec2:
        """The position in the parent's space."""
        return Vec2(self.local_x, self.local_y)

    @local_position.setter
    def local_position(self, position: Vec2Like) -> None:
        if type(position) is not Vec2:
            position = to_vec2(position)
        self.local_x = position.x
        self.local_y = position.y

    @property
    def rotation(self) -> float:
        """The world rotation."""
        above = self._parent_basis()
        return above.rotation + above.handedness * self._rotation

    @rotation.setter
    def rotation(self, degrees: float) -> None:
        above = self._parent_basis()
        self.local_rotation = (degrees - above.rotation) * above.handedness

    @property
    def local_rotation(self) -> float:
        """The rotation in the parent's space."""
        return self._rotation

    @local_rotation.setter
    def local_rotation(self, degrees: float) -> None:
        self._rotation = degrees
        if self._basis:
            self._forget_basis()

    @property
    def local_scale(self) -> Vec2:
        """The scale along the object's own axes."""
        return Vec2(self._scale_x, self._scale_y)

    @local_scale.setter
    def local_scale(self, scale: Vec2Like) -> None:
        scale = to_vec2(scale)
        self._scale_x, self._scale_y = scale.x, scale.y
        if self._basis:
            self._forget_basis()

    @property
    def lossy_scale(self) -> Vec2:
        """The scale in the world. It leaves out the skew of an unevenly scaled parent."""
        return Vec2(*self._find_basis().within(WORLD)[1:])

    @property
    def right(self) -> Vec2:
        """The object's x axis in the world, of length 1. Setting it turns the object."""
        return Vec2.from_angle(self.rotation)

    @right.setter
    def right(self, direction: Vec2Like) -> None:
        self.rotation = to_vec2(direction).heading

    @property
    def up(self) -> Vec2:
        """The object's y axis in the world, of length 1. Setting it turns the object."""
        return self.right.perpendicular

    @up.setter
    def up(self, direction: Vec2Like) -> None:
        self.right = -to_vec2(direction).perpendicular

    def translate(self, offset: Vec2Like, *, world: bool = False) -> None:
        """Move along the object's own axes, or the world's."""
        rotation = 0.0 if world else self.rotation
        self.position += Vec2.rotated(offset, rotation) if rotation else offset

    def rotate(self, degrees: float) -> None:
        """Turn anticlockwise."""
        self.local_rotation += degrees

    def transform_point(self, point: Vec2Like) -> Vec2:
        """A point of the object's own space, in the world."""
        return self.position + self.transform_vector(point)

    def inverse_transform_point(self, point: Vec2Like) -> Vec2:
        """A world point in the object's own space."""
        return self.inverse_transform_vector(to_vec2(point) - self.position)

    def transform_vector(self, vector: Vec2Like) -> Vec2:
        """An offset of the object's own space, turned and scaled into the world's."""
        return Vec2(*self._find_basis().apply(*vector))

    def inverse_transform_vector(self, vector: Vec2Like) -> Vec2:
        """A world offset in the object's own space."""
        return Vec2(*self._find_basis().invert(*vector))

    # Hierarchy

    @property
    def transform(self) -> Transform:  # type: ignore[override]
        """Itself, so that it serves wherever another component would."""
        return self

    @property
    def parent(self) -> Transform | None:
        """The parent, or None at the top level. Setting it keeps the world pose."""
        return self._parent

    @parent.setter
    def parent(self, parent: Transform | GameObject | None) -> None:
        self.set_parent(parent)

    def set_parent(
        self, parent: Transform | GameObject | None, world_position_stays: bool = True
    ) -> None:
        """Become the last child of `parent`, keeping the world pose or else the local one."""
        self.game_object.set_parent(parent, world_position_stays)

    @property
    def root(self) -> Transform:
        """The top-level ancestor, which may be this one."""
        top = self
        while top._parent is not None:
            top = top._parent
        return top

    @property
    def child_count(self) -> int:
        """How many children it has, active or not."""
        return len(self.game_object._child_entities())

    def get_child(self, index: int) -> Transform:
        """The child at this place."""
        owner = self.game_object
        return owner._world.object(owner._child_entities()[index]).transform

    def __iter__(self) -> Iterator[Transform]:
        return iter([child.transform for child in self.game_object.children])

    def find(self, path: str) -> Transform | None:
        """The child with this name, or a deeper one by a path such as "Arm/Hand"; or None."""
        found = self.game_object._find_below(path.split("/"))
        return found.transform if found else None

    def is_child_of(self, other: Transform | GameObject) -> bool:
        """Whether this is `other` or lies anywhere below it."""
        owner = self.game_object
        return other.game_object._entity in owner._world.entities.ancestry(owner._entity)

    def get_sibling_index(self) -> int:
        """The place among the parent's children."""
        return self.game_object._world.entities.place_of(self.game_object._entity)

    def set_sibling_index(self, index: int) -> None:
        """Move to this place among the parent's children. Negative places count from the end."""
        entities, entity = self.game_object._world.entities, self.game_object._entity
        parent, index = entities.parent[entity], index.__index__()
        entities.unlink(entity)
        others = entities.children(parent) if index else [entities.first_child[parent]]
        place = index if index >= 0 else max(0, len(others) + 1 + index)
        entities.link(entity, parent, others[place] if place < len(others) else 0)

    def set_as_first_sibling(self) -> None:
        """Move before the parent's other children."""
        self.set_sibling_index(0)

    def set_as_last_sibling(self) -> None:
        """Move after the parent's other children."""
        self.game_object._move_before(0)

    # The world pose, from the local ones

    def _locate(self) -> tuple[float, float]:
        x = y = 0.0
        node = self
        while (parent := node._parent) is not None:
            a, b, c, d, _, _, depth = parent._basis or parent._find_basis()
            local_x, local_y = node.local_x, node.local_y
            x += a * local_x + c * local_y
            y += b * local_x + d * local_y
            if depth > _DEEPEST_INTERPRETED:
                owner = parent.game_object
                entities = owner._world.entities
                poses, parents = entities.pose_cells.obj, entities.arrays.parent
                left, bottom = origin_of(poses, parents, owner._entity)
                return left + x, bottom + y
            node = parent
        return node.local_x + x, node.local_y + y

    def _place(self, x: float, y: float) -> None:
        parent = self._parent
        origin_x, origin_y = parent._locate()
        basis = parent._basis or parent._find_basis()
        self.local_x, self.local_y = basis.invert(x - origin_x, y - origin_y)

    def _parent_basis(self) -> Basis:
        parent = self._parent
        return WORLD if parent is None else parent._basis or parent._find_basis()

    def _find_basis(self) -> Basis:
        unknown, node = [], self
        while node is not None and node._basis is None:
            unknown.append(node)
            node = node._parent
        basis = node._basis if node is not None and node._basis else WORLD
        for node in reversed(unknown):
            basis = node._basis = basis.then(node._rotation, node._scale_x, node._scale_y)
            node._dependents = {}
            parent = node._parent
            if parent is None:
                node.__class__ = _WatchedTop
                node.game_object._world.entities.watched[id(node)] = node
            else:
                parent._dependents[id(node)] = node
            node._upright = basis[:4] == WORLD[:4] and basis.depth <= _DEEPEST_UPRIGHT
        return basis

    def _forget_basis(self) -> None:
        if self._parent is None:
            self.__class__ = _Top
            self.game_object._world.entities.watched.pop(id(self), None)
        else:
            self._parent._dependents.pop(id(self), None)
        stale = [self]
        for node in stale:
            stale += node._dependents.values()
            node._dependents.clear()
            node._basis, node._upright = None, False

    def _attach(self, parent: Transform | None, world_position_stays: bool) -> None:
        pose = (self.position, self._find_basis()) if world_position_stays else None
        if self._basis:
            self._forget_basis()
        self._parent = parent
        self.__class__ = _Top if parent is None else Transform
        if pose:
            self._take_pose(*pose)

    def _take_pose(self, position: Vec2, basis: Basis) -> None:
        self.position = position
        self.local_rotation, *scale = basis.within(self._parent_basis())
        self.local_scale = scale

    def _fl_class(self) -> type[Component]:
        return Transform

    def _fl_release(self, tombstone: Tombstone) -> None:
        if self._basis:
            self._forget_basis()
        self.__class__ = _Destroyed
        self._parent = None


class _WatchedTop(Transform):
    """A top-level transform whose cached basis must be forgotten when it turns."""

    __slots__ = ()
    x = vars(Transform)["local_x"]
    y = vars(Transform)["local_y"]
    position = vars(Transform)["local_position"]
    rotation = vars(Transform)["local_rotation"]


class _Top(_WatchedTop):
    """A top-level transform with nothing cached."""

    __slots__ = ()
    rotation = local_rotation = vars(Transform)["_rotation"]


class _Destroyed(Transform):
    """The row may belong to another object by now, so nothing may reach it."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return False


def _refuse(transform: Transform, *_: object) -> NoReturn:
    Tombstone.__index__(transform.game_object._entity)


for _name in [name for name in vars(Transform) if name[0] != "_"] + ["_find_basis", "_locate"]:
    if _name not in ("game_object", "type_name", "allow_multiple"):
        setattr(_Destroyed, _name, property(_refuse, _refuse))

fields.declare(
    Transform,
    {
        "local_position": (Vec2, fields.field(Vec2.zero)),
        "local_rotation": (float, fields.field(0.0, tooltip="Degrees, anticlockwise")),
        "local_scale": (Vec2, fields.field(Vec2.one)),
    },
)
for _variant in (_WatchedTop, _Top, _Destroyed):
    fields.declare(_variant, Transform._fl_declared)
    _variant.__name__, _variant.type_name = Transform.__name__, Transform.type_name

_ROW_BYTES = ctypes.sizeof(Transform)


def lay_over_row(game_object: GameObject, parent: Transform | None) -> Transform:
    """The Transform of an object that has none yet."""
    address = game_object._world.entities.pose_address + game_object._entity * _ROW_BYTES
    transform = (_Top if parent is None else Transform).from_address(address)
    transform.game_object = game_object
    transform._parent = parent
    transform._basis = transform._fl_stored = None
    transform._upright = False
    return transform


def forget_bases(entities: Entities) -> None:
    """Call it after writing rotations or scales straight into the poses."""
    for top in list(entities.watched.values()):
        top._forget_basis()


def destroyed_transform(game_object: GameObject) -> Transform:
    """The Transform of a stand-in for something destroyed."""
    transform = _Destroyed.__new__(_Destroyed)
    transform.game_object = game_object
    return transform
