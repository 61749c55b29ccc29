"""Making the safe fixes one after another, to learn what they save together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from footlight.assets import Atlas, Sprite
from footlight.ui.analysis.advice import Advice, advise
from footlight.ui.analysis.dialect import Dialect
from footlight.ui.analysis.trial import packed_sprites
from footlight.ui.batches import Analysis
from footlight.ui.image import Image
from footlight.world import Component, GameObject, destroy_immediate

_MOST_ROUNDS = 20
_ELEMENTS_TRIED = 20_000


def follow_advice(analysis: Analysis, advice: list[Advice], dialect: Dialect) -> Iterator[Advice]:
    """Make the best safe fix that saves a batch, and ask again. A large canvas gets few rounds.

    It changes the canvas's world for good, though no file.
    """
    canvas, elements = analysis.canvas, sum(len(batch.elements) for batch in analysis.batches)
    for turn in range(max(2, min(_MOST_ROUNDS, _ELEMENTS_TRIED // max(elements, 1)))):
        if turn:
            advice = advise(canvas._ui.analyze(canvas), dialect=dialect, only_savings=True)
        best = next((each for each in advice if each.safe and each.saving > 0), None)
        if best is None:
            return
        yield best
        best.apply(_Fixer(canvas.game_object))


class _Fixer:
    def __init__(self, top: GameObject) -> None:
        self._top = top

    def set(self, component: Component, name: str, value: Any, /) -> None:
        setattr(component, name, value)

    def add_component(self, owner: GameObject, kind: type[Component], /, **values: Any) -> None:
        owner.add_component(kind, **values)

    def remove_component(self, component: Component, /) -> None:
        destroy_immediate(component)

    def move(
        self, target: GameObject, parent: GameObject | None, before: GameObject | None, /
    ) -> None:
        target._move_before(before._entity if before else 0)

    def pack(self, sprites: Sequence[Sprite], atlas: Atlas | None, /) -> None:
        packed = packed_sprites(sprites, atlas)
        for image in self._top.get_components_in_children(Image, include_inactive=True):
            if image.sprite in packed:
                image.sprite = packed[image.sprite]
