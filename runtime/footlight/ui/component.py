"""What UI components share: each change to a field is told to the world's UI system."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from footlight import fields
from footlight.ui.changes import Dirty
from footlight.ui.nodes import Nodes
from footlight.world import ColumnComponent, GameObject, Table, World
from footlight.world.component import Tombstone

if TYPE_CHECKING:
    from footlight.ui.layout.passes import LayoutPass, Sizes
    from footlight.ui.pipeline.system import UISystem

T = TypeVar("T")
Modes = dict[tuple[Any, ...], tuple[str, ...]]

#: What gives the class of each service that UI needs. The package fills it in, since the services
#: are built on the components. The last is the UI system.
SERVICES: list[Callable[[], Callable[[World], Any]]] = []


def ui_system(world: World) -> UISystem:
    """A world's UI, with the services that go with it."""
    for kind in SERVICES:
        service: UISystem = world.service(kind())
    return service


def events_last(values: Mapping[str, Any]) -> dict[str, Any]:
    """Field values in an order in which listeners do not hear of the first ones."""
    return dict(sorted(values.items(), key=lambda item: item[0].startswith("on_")))


def copies_of(originals: Iterable[T], copies: dict[int, Any]) -> list[T]:
    """What cloning has made of the objects that a control had made for itself."""
    return [copies[id(each)] for each in originals if id(each) in copies]


class UIComponent(ColumnComponent):
    """The base of the components of `fl.ui`. Assigning the value that a field has does nothing."""

    if TYPE_CHECKING:
        _ui: UISystem
        #: The components in which it drives some fields, or the look.
        _held: dict[Any, None]
    else:
        __slots__ = ("_held", "_ui")
    #: What a change to each field makes out of date, and to any other field.
    _dirties: ClassVar[dict[str, Dirty]] = {}
    _dirties_else: ClassVar[Dirty] = Dirty.BATCH
    #: Its rank among those that measure one object, or None if it measures nothing.
    _layout_rank: ClassVar[int | None] = None
    #: Whether it is a control that moves objects below it when the canvas is laid out.
    _places_parts: ClassVar[bool] = False
    #: By a field and some of its values, the fields that the inspector shows only for those.
    _fl_modes: ClassVar[Modes] = {}
    #: The inspector shows fields with a lower rank first. That of the others is 0.
    _fl_ranks: ClassVar[dict[str, int]] = {}
    _limited_fields: ClassVar[tuple[str, ...]] = ()
    _fl_declared: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls, **options: Any) -> None:
        # The slots of a subclass may be annotated, and are no fields.
        for name in vars(cls)["__slots__"]:
            cls.__annotations__.pop(name, None)
        inherited = vars(cls.__mro__[1])["_fl_declared"]
        for name, (annotation, field_options) in inherited.items():
            if hasattr(annotation, "evaluate"):  # Once, and not again for each subclass.
                inherited[name] = annotation.evaluate(), field_options
        super().__init_subclass__(**options)
        # Its properties for inherited fields would otherwise hide those from its own subclasses.
        cls._fl_declared = inherited | cls._fl_declared
        for name in ("enabled", *fields.schema(cls).saved):
            plain = vars(ColumnComponent if name == "enabled" else cls)[name]
            getter, setter = cls._accessors(name, plain.fget, plain.fset)
            cls._fl_setters[name] = setter
            setattr(cls, name, property(getter, setter, doc=plain.__doc__))

    @classmethod
    def _accessors(
        cls, name: str, read: Callable[[Any], Any], write: Callable[[Any, Any], None]
    ) -> tuple[Callable[[Any], Any], Callable[[Any, Any], None]]:
        def read_limited(view: UIComponent) -> Any:
            return view._limited(name, read(view))

        get = read_limited if name in cls._limited_fields else read

        def write_and_tell(view: UIComponent, value: Any) -> None:
            before = get(view)
            write(view, value)
            if get(view) != before:
                view._changed(name, before)

        return get, write_and_tell

    def _limited(self, name: str, stored: Any) -> Any:
        """What one of `_limited_fields` reads as. So the order of setting fields never matters."""
        raise NotImplementedError

    def _keep_limit(self, name: str) -> None:
        """In a game, what has been shown within its limits stays when they widen again."""
        if self.game_object._world.playing:
            setattr(self, name, getattr(self, name))

    @property
    def is_active_and_enabled(self) -> bool:
        """Whether it exists, is enabled, and its object is active."""
        return bool(self) and self.enabled and self.game_object.active_in_hierarchy

    def _changed(self, name: str, before: Any) -> None:
        """A field has a new value, or the component was "added" or is being "removed"."""
        self._let_go()
        self._ui.touch(self, name, self._dirties.get(name, self._dirties_else))

    def _publish(self, nodes: Nodes) -> None:
        """Catch up with its fields. It is enabled, and below a canvas."""

    def _measure(self, axis: int, layout: LayoutPass) -> Sizes:
        """The minimum, preferred and flexible size. A negative one says nothing."""
        raise NotImplementedError

    def _takes_keyboard(self) -> bool:
        """Whether Tab and the arrows can select its object."""
        return False

    def _let_go(self) -> None:
        """Stop driving other components."""
        while self._held:
            if held := self._held.popitem()[0]:
                held._release(self)

    @classmethod
    def _fl_view(cls, game_object: GameObject, table: Table) -> Self:
        view = super()._fl_view(game_object, table)
        world = game_object._world
        view._ui = getattr(table, "ui", None) or vars(table).setdefault("ui", ui_system(world))
        view._held = {}
        view._begin()
        return view

    def _begin(self) -> None:
        """Set up the slots of a new instance. Its fields cannot be read yet."""

    @classmethod
    def _fl_create(cls, game_object: GameObject, values: Mapping[str, Any]) -> Self:
        view = super()._fl_create(game_object, events_last(values))
        view._changed("added", None)
        return view

    def _fl_copy_links(self, original: Self, copies: dict[int, Any]) -> None:
        for name in self._fl_link_fields:
            if value := self._fl_saved(name):
                setattr(self, name, copy.deepcopy(value, copies))

    def _fl_release(self, tombstone: Tombstone) -> None:
        if tombstone.of_component:
            self._changed("removed", None)
        elif self._held and not self.game_object._world.closed:
            self._let_go()
        super()._fl_release(tombstone)
