"""Laying out a tree: widths are measured from the bottom and set from the top, then heights."""

from __future__ import annotations

from collections.abc import Iterable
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

    __slots__ = ("_laid_out_at",)

    #: The size that its object had when it last ran.
    _laid_out_at: tuple[float, float] | None
    _arranges_children: ClassVar[bool] = False
    _dirties_else = Dirty.LAYOUT

    def _begin(self) -> None:
        self._laid_out_at = None

    def _publish(self, nodes: Nodes) -> None:
        nodes.flag(self._entity, bits.LAYS_OUT)
        self._ui.layout_dirt.update(() if self._laid_out_at else (self._entity,))

    def _arrange(self, axis: int, layout: LayoutPass) -> None:
        raise NotImplementedError


class LayoutPass:
    """One run of layout, which remembers what it has measured."""

    def __init__(self) -> None:
        self._sizes: dict[tuple[RectTransform, int], Sizes] = {}
        self._children: dict[GameObject, list[RectTransform]] = {}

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
        levels = [(top, _controllers(top))]
        for owner, controllers in levels:
            if any(each._arranges_children for each in controllers):
                below = (rect.game_object for rect in self.children(owner))
                levels += [(child, found) for child in below if (found := _controllers(child))]
        for axis in (0, 1):
            for owner, _ in reversed(levels):  # From the bottom, so that nothing recurses deeply.
                self.sizes(owner.rect_transform, axis)
            for _, controllers in levels:
                for controller in controllers:
                    controller._arrange(axis, self)
        for owner, controllers in levels:
            rect = owner.rect_transform
            for controller in controllers:
                controller._laid_out_at = rect._size(0), rect._size(1)


def is_group(component: object) -> bool:
    """Whether a component sets the places of its children."""
    return isinstance(component, LayoutController) and component._arranges_children


def lay_out(ui: UISystem) -> int:
    """Run the layouts that the dirt reaches, the shallowest first, and count them."""
    entities, flags = ui.world.entities, ui.nodes.cells["flags"]

    def lays_out(entity: int) -> bool:
        return bool(flags[entity] & bits.LAYS_OUT and ui.state_of(entity))

    tops = set()
    while ui.layout_dirt:
        entity = ui.layout_dirt.pop()
        if not ui.state_of(entity):
            continue
        while lays_out(parent := entities.parent[entity]):
            if not any(map(is_group, _controllers(ui.world.object(parent)))):
                break
            if lays_out(entity) and not _takes_part(ui.world.object(entity).rect_transform):
                tops.add(entity)
            entity = parent
        if lays_out(entity):
            tops.add(entity)
    for entity in sorted(tops, key=lambda top: len(list(entities.ancestry(top)))):
        LayoutPass().run(ui.world.object(entity))
    return len(tops)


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
    return sorted(found, key=is_group)


def _takes_part(rect: RectTransform) -> bool:
    components = (each for each in rect.game_object._components if isinstance(each, UIComponent))
    ignored = any(getattr(each, "ignore_layout", False) and each.enabled for each in components)
    return rect.game_object.active_self and not ignored
