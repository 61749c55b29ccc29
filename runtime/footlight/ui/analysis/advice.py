"""Advice on a canvas. Each saving is measured: the change is made on a copy, which is batched."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from footlight.errors import counted
from footlight.render import Renderer, ScreenSize
from footlight.render.draw_list import ENTITY
from footlight.ui.analysis import proposals
from footlight.ui.analysis.activity import Activity
from footlight.ui.analysis.dialect import Dialect
from footlight.ui.analysis.proposals import Proposal
from footlight.ui.analysis.steps import Add, Fixer, Move, Set, Step
from footlight.ui.analysis.targets import unused_targets
from footlight.ui.analysis.trial import Trial
from footlight.ui.batches import Analysis
from footlight.ui.canvas import Canvas
from footlight.ui.rect_transform import RectTransform
from footlight.world import GameObject

#: Of each kind of advice, this many changes are tried. Fewer are on a very large canvas.
MOST_TRIES = 60
_ELEMENTS_TRIED = 200_000
_TRIED_SINGLY = 6
#: An element changes often if it does in this share of the frames, and so many times.
_OFTEN, _FEWEST_CHANGES, _FEWEST_TOGGLES = 0.2, 10, 6
_FEWEST_SPARED = 10


@dataclass(frozen=True)
class Advice:
    """One thing to change.

    `kind` is "atlas", "rect_mask", "reorder", "overlap", "invisible", "raycast", "own_canvas",
    "set_active" or "camera".
    """

    kind: str
    title: str
    detail: str
    objects: tuple[GameObject, ...]
    #: How many draw calls it saves. Advice that saves other work may cost some.
    saving: int
    #: How many pixels of the picture it changes.
    changed_pixels: int
    #: The fix. Empty if it takes a change to a script.
    steps: tuple[Step, ...]
    #: Why the fix is not safe. Empty if it is.
    caution: str = ""

    @property
    def safe(self) -> bool:
        """Whether it has a fix that leaves the picture and the clicks as they are."""
        return bool(self.steps) and not self.caution

    def apply(self, fixer: Fixer) -> None:
        """Make the fix."""
        for step in self.steps:
            step.apply(fixer)


def advise(
    analysis: Analysis,
    activity: Activity | None = None,
    *,
    dialect: Dialect | None = None,
    only_savings: bool = False,
) -> list[Advice]:
    """What to change in a canvas and those nested in it, the greatest saving first.

    Each item is measured by itself, against the canvas as it is. `activity` is the running game's
    unless one is given. `only_savings` leaves out the kinds that are not about the UI's batches.
    """
    if not analysis.batches:
        return []
    world = analysis.canvas.game_object._world
    activity, dialect = activity or Activity.of(world), dialect or Dialect()
    # Only the copy changes, so the original need not be checked at each look at it.
    with closing(Trial(analysis.canvas)) as trial, analysis.canvas._ui.held():
        adviser = _Adviser(analysis, trial)
        found = [
            *adviser.worthwhile(proposals.atlases(analysis)),
            *adviser.worthwhile(proposals.rect_masks(analysis)),
            *adviser.reorderings(),
            *adviser.worthwhile(proposals.slight_overlaps(analysis)),
            *map(adviser.measure, _grouped(proposals.invisible_images(analysis))),
            *adviser.worthwhile(dialect.proposals(analysis)),
        ]
        if not only_savings:
            found += [
                *adviser.raycast_targets(),
                *adviser.restless_elements(activity),
                *adviser.toggled_elements(activity),
                *adviser.hidden_cameras(),
            ]
    return sorted(map(dialect.reworded, found), key=lambda advice: -advice.saving)


class _Adviser:
    def __init__(self, analysis: Analysis, trial: Trial) -> None:
        self._analysis, self._trial = analysis, trial
        self._top = analysis.canvas.game_object
        self._batches = trial.batches()
        self._picture: np.ndarray | None = None
        elements = sum(len(batch.elements) for batch in analysis.batches)
        self._tries = max(_TRIED_SINGLY, min(MOST_TRIES, _ELEMENTS_TRIED // elements))

    def measure(self, group: list[Proposal]) -> Advice:
        first, steps = group[0], _steps_of(group)
        if self._picture is None:
            self._picture = self._trial.picture()
        with self._trial.changed(steps):
            saving = self._batches - self._trial.batches()
            changed = int(np.count_nonzero(self._trial.picture() != self._picture))
        objects = tuple(dict.fromkeys(owner for each in group for owner in each.objects))
        who = objects[0].name + f" (and {len(objects) - 1:,} more)" * (len(objects) > 1)
        title, detail = (text.format(*first.names, who=who) for text in first[2:4])
        cautions = [f"It changes {counted(changed, 'pixel')}." * bool(changed), first.caution]
        steps = steps if first.can_apply else ()
        caution = " ".join(filter(None, cautions))
        return Advice(first.kind, title, detail, objects, saving, changed, steps, caution)

    def worthwhile(self, proposed: Iterable[Proposal]) -> Iterator[Advice]:
        """Those that save a batch: with their like if that does, and otherwise singly."""
        waiting = _grouped(proposed)
        for group in (each for _, each in zip(range(self._tries), waiting, strict=False)):
            with self._trial.changed(_steps_of(group)):
                saves = self._trial.batches() < self._batches
            if saves:
                yield self.measure(group)
            elif len(group) > 1:
                waiting += [[each] for each in group[:_TRIED_SINGLY]]

    def reorderings(self) -> Iterator[Advice]:
        """An order that shows another picture is another design, and no advice."""
        moved: set[GameObject] = set()
        found = self.worthwhile(proposals.reorderings(self._analysis))
        same = (advice for advice in found if not advice.changed_pixels)
        for advice in sorted(map(self._with_hazard, same), key=lambda a: (not a.safe, -a.saving)):
            if moved.isdisjoint(advice.objects):
                moved.update(advice.objects)
                yield advice

    def raycast_targets(self) -> Iterator[Advice]:
        if unused := unused_targets(self._analysis.canvas):
            proposal = Proposal(
                "raycast",
                None,
                "{0} never used",
                "Each lies on a target that takes the same clicks, as {who} does. Every move of "
                "the pointer tests them all the same.",
                tuple(graphic.game_object for graphic in unused),
                tuple(Set(graphic, "raycast_target", False) for graphic in unused),
                (counted(len(unused), "raycast target is", "raycast targets are"),),
            )
            yield self.measure([proposal])

    def restless_elements(self, activity: Activity) -> Iterator[Advice]:
        often = max(_FEWEST_CHANGES, _OFTEN * activity.frames)
        busy = [pair for pair in activity.changing.most_common(_TRIED_SINGLY) if pair[1] >= often]
        for object_id, frames in busy:
            if (owner := self._plain_element(object_id)) is None:
                continue
            step, before = Add(owner, Canvas), self._trial.elements_with(owner)
            with self._trial.changed([step]):
                after = self._trial.elements_with(owner)
            if before - after >= max(_FEWEST_SPARED, after):
                title = "Give {who} a Canvas of its own"
                detail = (
                    f"It changed in {frames:,} of {activity.frames:,} frames, and each time "
                    f"{before:,} elements were sorted again. With its own, {after:,} would be."
                )
                yield self.measure([Proposal("own_canvas", None, title, detail, (owner,), (step,))])

    def toggled_elements(self, activity: Activity) -> Iterator[Advice]:
        toggles = [pair for pair in activity.causes.most_common() if pair[0].property == "active"]
        for cause, times in toggles[:_TRIED_SINGLY]:
            owner = self._inside(cause.id)
            if owner is None or times < _FEWEST_TOGGLES:
                continue
            detail = (
                f"It was switched {times:,} times in {activity.frames:,} frames, which rebuilt "
                f"{counted(activity.rebuilt[cause], 'mesh', 'meshes')}. Give it a Canvas, and have "
                "the script set that one's `enabled`: the meshes are then kept."
            )
            steps = () if owner.get_component(Canvas) else (Add(owner, Canvas),)
            title = "{who} is often toggled by set_active"
            proposal = Proposal("set_active", None, title, detail, (owner,), steps, can_apply=False)
            yield self.measure([proposal])

    def hidden_cameras(self) -> Iterator[Advice]:
        canvas, world = self._analysis.canvas, self._top._world
        if not canvas.fills_screen:
            return
        renderer, screen = world.service(Renderer), world.service(ScreenSize)
        renderer.prepare(screen.width, screen.height)
        seen = list(zip(renderer.cameras(), renderer.draw_lists, strict=False))
        if not any(draw_list.count for _, draw_list in seen):
            return
        if (self._trial.picture((0, 0, 0)) != self._trial.picture((1, 1, 1))).any():
            return
        for camera, draw_list in seen:
            # A camera's own background is a quad of no object, and stays.
            veil = int((draw_list.looks[: draw_list.count, ENTITY] == 0).any())
            if draw_list.count > veil:
                yield Advice(
                    "camera",
                    f"{camera.name} is hidden by {canvas.name}",
                    f"The UI covers every pixel, yet {counted(draw_list.count - veil, 'sprite')} "
                    "behind it are drawn. The fix empties the camera's culling mask.",
                    (camera.game_object,),
                    draw_list.batch_count - veil,
                    0,
                    (Set(camera, "culling_mask", 0),),
                    "A script must set the mask back when this UI closes.",
                )

    def _with_hazard(self, advice: Advice) -> Advice:
        moves = (step for step in advice.steps if isinstance(step, Move))
        hazards = (proposals.hazard_of(move, self._analysis) for move in moves)
        return replace(advice, caution=next(filter(None, hazards), ""))

    def _inside(self, object_id: str | None) -> GameObject | None:
        owner = self._top._world.by_id.get(object_id)
        below = owner and owner is not self._top and owner.transform.is_child_of(self._top)
        return owner if owner and below and owner.get_component(RectTransform) else None

    def _plain_element(self, object_id: str) -> GameObject | None:
        owner = self._inside(object_id)
        canvas = owner.get_component(Canvas) if owner else None
        return None if canvas else owner


def _grouped(proposed: Iterable[Proposal]) -> list[list[Proposal]]:
    groups: dict[Hashable, dict[tuple[GameObject, ...], Proposal]] = {}
    for proposal in proposed:
        groups.setdefault(proposal.like, {}).setdefault(proposal.objects, proposal)
    return sorted((list(group.values()) for group in groups.values()), key=len, reverse=True)


def _steps_of(group: list[Proposal]) -> tuple[Step, ...]:
    return tuple(step for proposal in group for step in proposal.steps)
