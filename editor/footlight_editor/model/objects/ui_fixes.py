"""Making the UI analyzer's fixes in the open scene."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from footlight.assets import Atlas, Sprite
from footlight.errors import FootlightError
from footlight.ui.analysis import Activity, Advice, advise
from footlight.ui.analysis.report import analyze_world
from footlight_editor.model.assets import asset_edits
from footlight_editor.model.context import Context
from footlight_editor.model.editing.edits import Edit

_MOST_ROUNDS = 50


def all_advice(context: Context, activity: Activity | None = None) -> list[Advice]:
    """For every canvas of the world that the editor shows, the greatest saving first."""
    analyses = analyze_world(context.document.world)
    found = [advice for analysis in analyses for advice in advise(analysis, activity)]
    return sorted(found, key=lambda advice: -advice.saving)


def apply_fix(context: Context, advice: Advice, activity: Activity | None = None) -> None:
    """One undo step. A game has moved on since its advice was given, so that is checked again."""
    if context.document.playing:
        now = all_advice(context, activity)
        same = [each for each in now if (each.steps, each.safe) == (advice.steps, advice.safe)]
        if not same:
            raise FootlightError("The UI has changed, and this advice no longer holds.")
    with context.document.edit(advice.title) as edit:
        advice.apply(_Fixer(context, edit))


def apply_safe_fixes(context: Context) -> list[Advice]:
    """Make the best safe fix and ask again, until none is left, as one undo step."""
    applied: list[Advice] = []
    with context.document.edit("Apply Safe Fixes") as edit:
        while len(applied) < _MOST_ROUNDS:
            advice = next(filter(is_recommended, all_advice(context, Activity())), None)
            if advice is None:
                break
            advice.apply(_Fixer(context, edit))
            applied.append(advice)
    return applied


def is_recommended(advice: Advice) -> bool:
    """Whether `apply_safe_fixes` takes it. A fix that trades batches for other work is a choice."""
    return advice.safe and advice.saving >= 0 and advice.kind != "own_canvas"


class _Fixer:
    def __init__(self, context: Context, edit: Edit) -> None:
        self._context = context
        self.set, self.move = edit.set, edit.move
        self.add_component, self.remove_component = edit.add_component, edit.remove_component

    def pack(self, sprites: Sequence[Sprite], atlas: Atlas | None) -> None:
        names = (f"assets/ui{number if number > 1 else ''}.atlas" for number in count(1))
        free = (name for name in names if not (self._context.root / name).exists())
        path = str(atlas.path) if atlas else next(free)
        asset_edits.pack(self._context, path, [str(sprite.path) for sprite in sprites])
