"""What all components share, and the registry of built-in types."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self, TypeVar, overload

from footlight import fields
from footlight.errors import DestroyedError, FootlightError

if TYPE_CHECKING:
    from footlight.ui import RectTransform
    from footlight.world.game_object import GameObject
    from footlight.world.transform import Transform

T = TypeVar("T")

#: The classes of components and data assets that declared a `type_name`, by that name.
built_in_types: dict[str, type[Any]] = {}


class Tombstone(str):
    """The name of something destroyed, standing where its entity was.

    Any use as a row raises, so live objects pay for no check.
    """

    __slots__ = ()
    of_component = False

    def __index__(self) -> NoReturn:
        raise DestroyedError(
            f"{self} has been destroyed and cannot be used. Test it first: `if thing: ...`."
        )


class ComponentTombstone(Tombstone):
    """Of a component that was destroyed while its object lives on."""

    __slots__ = ()
    of_component = True


@dataclass(slots=True)
class Stored:
    """What a scene file said of an object or component, beyond what the world understood."""

    id: str | None = None
    #: Written again unchanged.
    kept: dict[str, Any] = field(default_factory=dict)
    #: Whether the file listed no Transform for the object.
    bare: bool = False


class _OwnersRect:
    """The RectTransform of a component's object. A script may use the name for its own ends."""

    def __get__(self, component: Any, owner: type) -> RectTransform:
        return self if component is None else component.game_object.rect_transform  # type: ignore


class Component(fields.Referable):
    """A part of a GameObject. It is falsy once destroyed.

    Members that begin with `_fl_` are how the world drives each kind of component. The prefix
    keeps them apart from the names in users' scripts.
    """

    __slots__ = ()

    game_object: GameObject
    transform: Transform
    #: The name under which files hold it. Built-in ones begin with `fl.`.
    type_name: ClassVar[str]
    #: Components that are added first when the object lacks them.
    requires: ClassVar[tuple[type[Component], ...]] = ()
    #: Whether one object can have several.
    allow_multiple: ClassVar[bool] = True

    #: A base class of which an object can have only one, if that is not the class itself.
    _fl_family: ClassVar[type[Component] | None] = None
    _fl_stored: Stored | None
    _fl_declared: ClassVar[dict[str, Any]] = {}
    #: Whether `_fl_sync`, `_fl_order`, `_fl_reparented` and `_fl_finish` are to be called.
    _fl_lively: ClassVar[bool] = False
    #: Whether a lively one is made in a world that is not playing too, and not held as data.
    _fl_previewed: ClassVar[bool] = False
    #: The fields of a built-in that each prefab instance overrides on its top object.
    _fl_placement: ClassVar[tuple[str, ...]] = ()
    #: Whether it is a Behaviour.
    _fl_is_script: ClassVar[bool] = False

    def __init_subclass__(
        cls,
        *,
        type_name: str | None = None,
        requires: type[Component] | Iterable[type[Component]] = (),
    ) -> None:
        super().__init_subclass__()
        if "type_name" not in vars(cls):
            cls.type_name = type_name or cls.__name__
        if requires:
            cls.requires = (
                *cls.requires,
                *([requires] if isinstance(requires, type) else requires),
            )
        if type_name:
            built_in_types[type_name] = cls

    rect_transform = _OwnersRect()

    @property
    def name(self) -> str:
        """The name of its object."""
        return self.game_object.name

    @name.setter
    def name(self, name: str) -> None:
        self.game_object.name = name

    @property
    def tag(self) -> str:
        """The tag of its object."""
        return self.game_object.tag

    @tag.setter
    def tag(self, tag: str) -> None:
        self.game_object.tag = tag

    def compare_tag(self, tag: str) -> bool:
        """Whether its object has this tag."""
        return self.game_object.compare_tag(tag)

    @overload
    def get_component(self, kind: type[T]) -> T | None: ...
    @overload
    def get_component(self, kind: str) -> Any: ...
    def get_component(self, kind: Any) -> Any:
        """Its object's first component of this class or class name, or None."""
        return self.game_object.get_component(kind)

    def get_components(self, kind: type[T] | str | None = None) -> list[T]:
        """Its object's components of this class, or all of them."""
        return self.game_object.get_components(kind)

    def get_component_in_children(self, kind: type[T], include_inactive: bool = False) -> T | None:
        """The first such component on its object or below."""
        return self.game_object.get_component_in_children(kind, include_inactive)

    def get_components_in_children(self, kind: type[T], include_inactive: bool = False) -> list[T]:
        """Every such component on its object or below."""
        return self.game_object.get_components_in_children(kind, include_inactive)

    def get_component_in_parent(self, kind: type[T], include_inactive: bool = False) -> T | None:
        """The nearest such component on its object or above."""
        return self.game_object.get_component_in_parent(kind, include_inactive)

    def __repr__(self) -> str:
        return f"<{self.type_name} of {self.game_object!r}{'' if self else ', destroyed'}>"

    def _fl_class(self) -> type[Component] | None:
        """The class whose fields it has, or None if its script is missing."""
        return type(self)

    def _fl_saved(self, name: str) -> Any:
        """The value of a field that files hold: not one that a layout has put in its place."""
        return getattr(self, name, None)

    def _fl_driven_pose(self) -> tuple[str, ...]:
        """The fields of its object's Transform that it works out, and files leave out."""
        return ()

    def _fl_is(self, name: str) -> bool:
        """Whether `get_component(name)` means this one."""
        classes = (cls for cls in type(self).__mro__ if issubclass(cls, Component))
        return name == self.type_name or any(cls.__name__ == name for cls in classes)

    @classmethod
    def _fl_create(cls, game_object: GameObject, values: Mapping[str, Any]) -> Self:
        """A new component with these field values. The caller attaches and wakes it."""
        raise FootlightError(f"A {cls.__name__} cannot be added to an object.")

    def _fl_clone(self, game_object: GameObject) -> Self:
        """A copy for another object. `_fl_copy_links` follows when the whole tree exists."""
        raise NotImplementedError

    def _fl_copy_links(self, original: Self, copies: dict[int, Any]) -> None:
        """Copy what can point into the cloned tree. `copies` is a memo for `copy.deepcopy`."""

    def _fl_copies_by_columns(self) -> bool:
        """Whether a copy of its row in a table is a whole copy of it, with no Python object."""
        return False

    def _fl_is_own(self, value: object) -> bool:
        """Whether a field's value is its own object, or a component of that."""
        return getattr(value, "game_object", None) is self.game_object

    def _fl_order(self) -> int:
        """The place among components that are woken together, lowest first."""
        return 0

    def _fl_sync(self) -> None:
        """Catch up with the object's active state. Called again with no change, do nothing."""

    def _fl_reparented(self) -> None:
        """The object or an ancestor has a new parent."""

    def _fl_doom(self) -> None:
        """This component alone is about to be destroyed."""

    def _fl_finish(self) -> None:
        """The last call, while the object and its other components can still be used."""

    def _fl_release(self, tombstone: Tombstone) -> None:
        """Give up storage, and be falsy from now on."""
        raise NotImplementedError
