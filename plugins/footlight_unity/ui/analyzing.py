"""The reader with which `footlight analyze` opens a Unity scene or prefab."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import footlight as fl
from footlight.sdk import ScreenSize, World
from footlight.ui.analysis import OffPlane, Subject, listed, read_objects, reveal
from footlight_unity.converting import Component
from footlight_unity.hierarchy import EQUAL_OVERRIDES
from footlight_unity.importing import imported
from footlight_unity.notes import Note
from footlight_unity.objects import SCRIPT
from footlight_unity.ui import staging
from footlight_unity.ui.common import (
    CANVAS,
    CANVAS_GROUP,
    CANVAS_RENDERER,
    RECT_TRANSFORM,
    analyzing,
)
from footlight_unity.ui.dialect import UnityDialect

_UI_CLASSES = SCRIPT, CANVAS_RENDERER, CANVAS, RECT_TRANSFORM, CANVAS_GROUP
_ANIMATORS = 95, 111, 320
#: What an import loses, and an analysis keeps or has no use for.
_IMPORT_NOTES = (
    "Transform: ",
    "RectTransform: Its z",
    "RectTransform: It is tilted",
    EQUAL_OVERRIDES,
)
_BACKGROUND = fl.Color(0.19, 0.24, 0.33)


@contextmanager
def read(file: Path) -> Iterator[Subject]:
    """Its UI is imported into a temporary project, so nothing is written beside it."""
    animated: list[str] = []

    def is_of_the_ui(component: Component) -> bool:
        if component.owner.get(RECT_TRANSFORM) is None:
            return False
        if component.class_id in _ANIMATORS:
            animated.append(component.owner.name)
        return component.class_id in _UI_CLASSES

    with ExitStack() as opened:
        opened.callback(analyzing.reset, analyzing.set(True))
        result = opened.enter_context(imported(file, only=is_of_the_ui))
        world, problems, _ = opened.enter_context(read_objects(result.project / result.main))
        notes = []
        top = world.roots()[0] if file.suffix.lower() == ".prefab" else None
        if top and top.get_component_in_children(fl.ui.Graphic, True) and reveal(top):
            notes.append(f"{top.name} is saved hidden, and is shown.")
        dialect = UnityDialect(_choose_screen(world), result.stand_ins)
        if top:
            notes += staging.put_on_a_canvas(top, world.service(ScreenSize))
        notes += staging.mark_depth(world)
        notes += staging.add_camera(world, _BACKGROUND)
        notes += _scripts(world)
        if animated:
            names = listed(list(dict.fromkeys(animated)))
            notes.append(f"These are animated, and are shown as they were saved: {names}.")
        problems[:0] = [*notes, *_merged(result.notes)]
        yield Subject(world, problems, dialect)


def _choose_screen(world: World) -> str:
    """Set the screen's size, and say what it is."""
    screen = world.service(ScreenSize)
    screen.width, screen.height = 1920, 1080
    for top in world.roots():
        for scaler in top.get_components_in_children(fl.ui.CanvasScaler):
            size = [round(side) for side in scaler.reference_resolution]
            usable = min(size) >= 100 and max(size) <= staging.LARGEST_SCREEN
            if usable and scaler.enabled and scaler.ui_scale_mode == "scale_with_screen_size":
                screen.width, screen.height = size
                return f"the reference resolution of {scaler.name}"
    return "since the file names no size"


def _scripts(world: World) -> Iterator[str]:
    """What is likely to be different once the game runs."""
    every = [c for top in world.roots() for c in top.get_components_in_children(fl.Component)]
    kinds = {each.type_name for each in every if not isinstance(each, OffPlane)}
    if scripts := sorted(kind for kind in kinds if not kind.startswith("fl.")):
        yield f"These scripts were not run, and may add, move or hide UI: {listed(scripts)}."
    if blank := [each.name for each in every if isinstance(each, fl.ui.Text) and _is_blank(each)]:
        yield f"These texts are empty, and will draw once a script fills them: {listed(blank)}."
    groups = fl.ui.HorizontalLayoutGroup, fl.ui.VerticalLayoutGroup, fl.ui.GridLayoutGroup
    holders = (each.game_object for each in every if isinstance(each, groups))
    if empty := [each.name for each in holders if not each.children]:
        yield f"These layouts are empty, so what a script puts there is missing: {listed(empty)}."


def _is_blank(text: fl.ui.Text) -> bool:
    return not text.text and text.get_component_in_parent(fl.ui.InputField) is None


def _merged(notes: Iterable[Note]) -> Iterator[str]:
    """The same thing said of many objects is said once."""
    places: dict[str, dict[str, None]] = {}
    for note in sorted(notes, key=lambda each: each.kind != "assumed"):
        if not note.text.startswith(_IMPORT_NOTES):
            text = note.text.replace("not carried over", "not modelled")
            places.setdefault(text, {})[(note.place or note.path).rpartition("/")[2]] = None
    for text, where in places.items():
        yield f"{text} ({listed(list(where))})" if any(where) else text
