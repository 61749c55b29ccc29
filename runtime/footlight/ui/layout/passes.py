"""Laying out a tree: widths are measured from the bottom and set from the top, then heights."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, ClassVar

from footlight.ui import nodes as bits
from footlight.ui.changes import Dirty
from footlight.ui.component import UIComponent
from footlight.ui.nodes import Nodes
from footlight.ui.rect_transform import RectTransform
from footlight.world import GameObject

if TYPE_CHECKING:
    from footlight.ui.pipeline.system import UISystem

#: Minimum, preferred and flexible.
Sizes = tuple[float, float, float]


class LayoutController(UIComponent, requires=RectTransform):
    """A component that sets the size of its own object, or the places of its children."""

    __slots__ = ("_laid_out_at", "_outcome")

    #: The size that its object had when it last ran.
    _laid_out_at: tuple[float, float] | None
    #: For a group with no change in or below it since: by axis, the size that it was laid out
    #: for and the sizes that it asked for.
    _outcome: list[tuple[float, Sizes]] | None
    _arranges_children: ClassVar[bool] = False
    #: Whether it depends on nothing but its object's size and what lies below.
    _self_contained: ClassVar[bool] = True
    _dirties_else = Dirty.LAYOUT

    def _begin(self) -> None:
        self._laid_out_at = self._outcome = None

    def _publish(self, nodes: Nodes) -> None:
        self._outcome = None
        nodes.flag(self._entity, bits.LAYS_OUT)
        self._ui.layout_dirt.update(() if self._laid_out_at else (self._entity,))

    def _arrange(self, axis: int, layout: LayoutPass) -> None:
        raise NotImplementedError


class LayoutPass:
    """One run of layout. It enters no group that is unchanged and keeps its size."""

    def __init__(self) -> None:
        self._sizes: dict[tuple[RectTransform, int], Sizes] = {}
        self._children: dict[GameObject, list[RectTransform]] = {}
        #: What groups have worked out of their children, by group and axis.
        self.asked: dict[tuple[LayoutController, int], list[Sizes]] = {}
        #: The objects to lay out, each after its parent, and the controllers of each.
        self._entered: dict[GameObject, list[LayoutController]] = {}
        #: By an entered object, the controllers of each of its children that is passed over.
        self._resting: dict[GameObject, list[list[LayoutController]]] = {}

    def sizes(self, rect: RectTransform, axis: int) -> Sizes:
        """For each of the three, the largest value of the highest rank that gives one."""
        found = self._sizes.get((rect, axis))
        if found is None:
            answers = [
                (each._layout_rank, each._measure(axis, self))
                for each in rect.game_object._components
                if isinstance(each, UIComponent) and each._layout_rank is not None and each.enabled
            ]
            least, preferred, flexible = (
                max([(rank, sizes[i]) for rank, sizes in answers if sizes[i] >= 0] or [(0, 0.0)])[1]
                for i in range(3)
            )
            found = self._sizes[rect, axis] = least, max(least, preferred), flexible
        return found

    def children(self, owner: GameObject) -> list[RectTransform]:
        """The children that a group lays out."""
        if owner not in self._children:
            rects = (child.get_component(RectTransform) for child in owner.children)
            self._children[owner] = [rect for rect in rects if rect and _takes_part(rect)]
        return self._children[owner]

    def run(self, top: GameObject) -> None:
        """Lay out an object, and below it as far as one controller leads to the next."""
        if controllers := _controllers(top):
            self._enter(controllers)
        outcomes: dict[GameObject, list[tuple[float, Sizes]]] = {}
        for axis in (0, 1):
            waiting = list(self._entered)
            for owner in reversed(waiting):  # From the bottom, so that nothing recurses deeply.
                self.sizes(owner.rect_transform, axis)
            for owner in waiting:
                for controller in self._entered[owner]:
                    controller._arrange(axis, self)
                rect = owner.rect_transform
                outcomes.setdefault(owner, []).append((rect._size(axis), self.sizes(rect, axis)))
                waiting += self._enter_resized(owner, axis)
        for owner, controllers in self._entered.items():
            rect, last = owner.rect_transform, controllers[-1]
            for controller in controllers:
                controller._laid_out_at = rect._size(0), rect._size(1)
            # One that was entered for its height alone keeps what it had for its width.
            outcome = [*(last._outcome or ())[:1], *outcomes[owner]][-2:]
            lasting = last._arranges_children and all(each._self_contained for each in controllers)
            last._outcome = outcome if lasting and len(outcome) == 2 else None

    def _enter(self, first: list[LayoutController]) -> list[GameObject]:
        """Take in an object and all that has changed below it, and return them."""
        waiting = [first]
        for controllers in waiting:
            owner = controllers[0].game_object
            self._entered[owner], self._resting[owner] = controllers, []
            for rect in self.children(owner) if controllers[-1]._arranges_children else ():
                below = _controllers(rect.game_object)
                if below and (outcome := below[-1]._outcome):
                    self._sizes[rect, 0], self._sizes[rect, 1] = outcome[0][1], outcome[1][1]
                    self._resting[owner].append(below)
                elif below:
                    waiting.append(below)
        return [controllers[0].game_object for controllers in waiting]

    def _enter_resized(self, owner: GameObject, axis: int) -> list[GameObject]:
        """Take in the unchanged children that a group has just given another width or height."""
        entered: list[GameObject] = []
        for controllers in self._resting[owner]:
            rect, outcome = controllers[0].rect_transform, controllers[-1]._outcome
            if outcome and rect._size(axis) != outcome[axis][0]:
                if axis == 0:  # Its height may depend on its width.
                    controllers[-1]._outcome = None
                    del self._sizes[rect, 1]
                entered += self._enter(controllers)
        return entered


def is_group(component: object) -> bool:
    """Whether a component sets the places of its children."""
    return isinstance(component, LayoutController) and component._arranges_children


def lay_out(ui: UISystem) -> int:
    """Run the layouts that the dirt reaches, the shallowest first, and count them."""
    entities, flags = ui.world.entities, ui.nodes.cells["flags"]

    def lays_out(entity: int) -> bool:
        return bool(flags[entity] & bits.LAYS_OUT and ui.state_of(entity))

    @cache
    def arranges(entity: int) -> bool:
        return lays_out(entity) and any(map(is_group, _controllers(ui.world.object(entity))))

    tops, reached = [], set()
    while ui.layout_dirt:
        entity = ui.layout_dirt.pop()
        if entity in reached or not ui.state_of(entity):
            continue
        reached.add(entity)
        if in_group := arranges(entities.parent[entity]):
            ui.layout_dirt.add(entities.parent[entity])
        if lays_out(entity):
            owner = ui.world.object(entity)
            for controller in _controllers(owner):
                controller._outcome = None
            if not (in_group and _takes_part(owner.rect_transform)):
                tops.append(entity)
    for entity in sorted(tops, key=lambda top: len(list(entities.ancestry(top)))):
        LayoutPass().run(ui.world.object(entity))
    return len(tops)


def unsettle(owner: GameObject | None) -> None:
    """Have the next layout of any group above an object go down to that object."""
    while owner and (controllers := _controllers(owner)) and controllers[-1]._outcome:
        controllers[-1]._outcome, owner = None, owner.parent


def outgrown(ui: UISystem, resized: Iterable[int]) -> Iterable[int]:
    """Those of some entities with controllers whose size is not the one they were laid out for."""
    for entity in resized:
        owner = ui.world.object(entity)
        size = owner.rect_transform._size(0), owner.rect_transform._size(1)
        if any(each._laid_out_at != size for each in _controllers(owner)):
            yield entity


def _controllers(owner: GameObject) -> list[LayoutController]:
    """Fitters come before groups."""
    found = [c for c in owner._components if isinstance(c, LayoutController) and c.enabled]
    return sorted(found, key=is_group) if len(found) > 1 else found


def _takes_part(rect: RectTransform) -> bool:
    for each in rect.game_object._components:
        if isinstance(each, UIComponent) and getattr(each, "ignore_layout", False) and each.enabled:
            return False
    return rect.game_object.active_self
