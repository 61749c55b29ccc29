"""A copy of a canvas in a world of its own, where a change can be batched and drawn for real."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from footlight import fields
from footlight.assets import Asset, Atlas, Region, Sprite
from footlight.assets.asset import Origin
from footlight.assets.atlas import AtlasSettings, Packing
from footlight.jobs.arrays import I32
from footlight.maths import Color, ColorLike
from footlight.render import Renderer, ScreenSize, View
from footlight.ui.analysis.steps import Step
from footlight.ui.canvas import Canvas, CanvasGroup
from footlight.ui.component import UIComponent, ui_system
from footlight.ui.graphic import Graphic, RaycastTarget
from footlight.ui.image import Image
from footlight.ui.pipeline import affine
from footlight.world import Component, GameObject, World, destroy_immediate
from footlight.world.table import Table

# No UI is likely to have this colour, so whatever is uncovered or covered shows against it.
_BACKGROUND = Color(0.31, 0.53, 0.42, 1.0)
_LARGEST_SIDE = 2048
#: What a control shows through a graphic, outside the graphic's fields.
_SHOWN = ("_swapped", "_preview", "_fill_preview", "_typed")


def _is_passive(component: Component) -> bool:
    """Whether it only draws, masks or lays out: it is neither a script nor a control."""
    if not isinstance(component, UIComponent):
        return False
    if isinstance(component, Graphic | RaycastTarget | CanvasGroup):
        return True
    kinds = (field.kind for field in fields.schema(type(component)))
    return all(issubclass(k.cls, Asset) for k in kinds if isinstance(k, fields.ReferenceKind))


class _PackedSprite(Sprite):
    """A sprite as it would be on an atlas's page."""

    packed: Region

    @property
    def region(self) -> Region:
        return self.packed


class Trial:
    """It takes the original's objects and components, and changes their twins.

    Scripts and controls are left out. What they have done to the graphics so far is copied.
    """

    def __init__(self, canvas: Canvas) -> None:
        root = canvas.root_canvas.game_object
        source = root._world
        (original := ui_system(source)).update()
        self._world = world = World(source.project, playing=False)
        self._twins: dict[Any, Any] = {}
        self._undoing: list[Callable[[], object]] = []
        vars(world.service(ScreenSize)).update(vars(source.service(ScreenSize)))
        above = list(source.entities.ancestry(root._entity))[:0:-1]
        pairs: dict[type, list[tuple[int, int]]] = {}
        for entity in (*above, *source.entities.subtree(root._entity)):
            twin = self._copy(source.object(entity))
            for component in twin._components:
                pairs.setdefault(type(component), []).append((entity, twin._entity))
        for kind, entities in pairs.items():
            _copy_fields(kind, source.table(kind), world.table(kind), *np.transpose(entities))
        self._ui = ui_system(world)
        self._ui.show_loose(original.stand_in.purpose if original.stand_in else None)
        self._ui.update()
        self._view, self._size = self._framing()

    def close(self) -> None:
        self._world.close()

    @contextmanager
    def changed(self, steps: Iterable[Step]) -> Iterator[None]:
        """Make a change for the length of the block."""
        try:
            for step in steps:
                step.apply(self)
            yield
        finally:
            while self._undoing:
                self._undoing.pop()()

    # Measures

    def batches(self) -> int:
        """The draw calls of all its canvases."""
        self._ui.update()
        return self._ui.batch_count

    def elements_with(self, owner: GameObject) -> int:
        """How many elements are sorted again when an object changes."""
        self._ui.update()
        state = self._ui.state_of(self._twins[owner]._entity)
        return len(state.elements.bounds) if state else 0

    def picture(self, background: ColorLike = _BACKGROUND) -> NDArray[np.uint32]:
        """The screen or, for a canvas in the world, all that it drew at first."""
        target = np.empty(self._size[::-1], np.uint32)
        self._world.service(Renderer).draw(target, self._view._replace(background=background))
        return target

    # A Fixer

    def set(self, component: Component, name: str, value: Any) -> None:
        self._assign(self._twins[component], name, value)

    def add_component(self, owner: GameObject, kind: type[Component], /, **values: Any) -> None:
        added = self._twins[owner].add_component(kind, **values)
        self._undoing.append(partial(destroy_immediate, added))

    def remove_component(self, component: Component) -> None:
        self.set(component, "enabled", False)

    def move(
        self, target: GameObject, parent: GameObject | None, before: GameObject | None
    ) -> None:
        twin = self._twins[target]
        self._undoing.append(partial(twin._move_before, self._world.entities.next[twin._entity]))
        twin._move_before(self._twins[before]._entity if before else 0)

    def pack(self, sprites: Sequence[Sprite], atlas: Atlas | None) -> None:
        stand_ins = packed_sprites(sprites, atlas)
        for image in (each for each in self._twins.values() if isinstance(each, Image)):
            if image._swapped in stand_ins:
                self._assign(image, "sprite", stand_ins[image._swapped])
                self._assign(image, "_swapped", None)
            elif image.sprite in stand_ins:
                self._assign(image, "sprite", stand_ins[image.sprite])

    def _assign(self, twin: Component, name: str, value: Any) -> None:
        self._undoing.append(partial(setattr, twin, name, getattr(twin, name)))
        setattr(twin, name, value)

    def _copy(self, original: GameObject) -> GameObject:
        """The twin's components have their default fields still."""
        world, parent = self._world, self._twins.get(original.parent)
        entity = world.entities.create(
            original.name, parent._entity if parent else 0, original.active_self, 0
        )
        twin = self._twins[original] = world.object(entity)
        world.entities.poses[entity] = original._world.entities.poses[original._entity]
        for component in filter(_is_passive, original._components):
            self._twins[component] = made = _blank_twin(component, twin)
            twin._attach(made)
        return twin

    def _framing(self) -> tuple[View, tuple[int, int]]:
        screen, states = self._ui.screen, self._ui.canvases
        boxes = [
            affine.box_around(state.world_matrix(), *state.extent())
            for state in states
            if len(state.elements.bounds) and not state.on_screen
        ]
        low, high, zoom = np.zeros(2), np.array([screen.width, screen.height], float), 1.0
        if boxes:
            low, high = np.min(boxes, axis=0)[:2], np.max(boxes, axis=0)[2:]
            pixel = math.hypot(*states[0].world_matrix()[:2]) / states[0].scaling[0]
            zoom = 1 / max(pixel, *((high - low) / _LARGEST_SIDE))
        width, height = np.ceil((high - low) * zoom).clip(1).astype(int).tolist()
        return View(tuple((low + high) / 2), height / 2 / zoom), (width, height)


def _blank_twin(original: Any, owner: GameObject) -> Any:
    table = owner._world.table(type(original))
    made = type(original)._fl_view(owner, table)
    table.add(owner._entity)
    for name in _SHOWN:
        if hasattr(original, name):
            setattr(made, name, getattr(original, name))
    return made


def _copy_fields(kind: type, source: Table, table: Table, originals: I32, twins: I32) -> None:
    """Straight from column to column: a setter would tell the UI, and move the Transform."""
    source_rows, rows = source.rows[originals], table.rows[twins]
    for name in ("enabled", *fields.schema(kind).all):
        values = getattr(source.arrays, name)[source_rows]
        if name not in table.palettes:
            getattr(table.arrays, name)[rows] = values
            continue
        listed, cells = source.palettes[name].values, table.cells[name]
        if (values == values[0]).all():
            getattr(table.arrays, name)[rows] = table.intern(name, listed[values[0]])
        else:  # One by one, since interning may renumber those that are in the column.
            for row, value in zip(rows.tolist(), values.tolist(), strict=True):
                cells[row] = table.intern(name, listed[value])


def packed_sprites(sprites: Sequence[Sprite], atlas: Atlas | None) -> dict[Any, Sprite]:
    """For some sprites and those of an atlas, what each would be if they were all in it."""
    settings = atlas.settings if atlas else AtlasSettings()
    earlier = atlas.packing.sprites if atlas else []
    # An atlas takes its named sources before its folders, and that order settles the pages.
    by_folder = any(source.folder for source in settings.sources)
    members = (*sprites, *earlier) if by_folder else (*earlier, *sprites)
    stand_ins = {sprite: _stand_in(sprite, number) for number, sprite in enumerate(members)}
    places = Packing(list(stand_ins.values()), settings).places
    for stand_in in stand_ins.values():
        if stand_in.id in places:
            page, x, y = places[stand_in.id]
            stand_in.packed = stand_in.own_region._replace(texture=page, x=x, y=y)
    return dict(stand_ins)


def _stand_in(sprite: Sprite, number: int) -> _PackedSprite:
    made = _PackedSprite.__new__(_PackedSprite)
    origin = Origin(str(number), None, part_name=sprite.name)
    vars(made).update(vars(sprite), origin=origin, packed=sprite.own_region)
    return made
