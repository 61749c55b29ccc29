import json

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF

import footlight as fl
from footlight.render import ScreenSize
from footlight_editor.model.objects import ui_fixes
from footlight_editor.panels.profiler.series import CHARTS


@pytest.fixture
def panel(shopper):
    return shopper.editor.show_panel("ui_analyzer")


def rows(tree):
    return [tree.topLevelItem(place) for place in range(tree.topLevelItemCount())]


def shown_at(panel, x, y):
    return panel.pictures.view.image.pixelColor(x, y)


def test_each_fix_of_the_sample_saves_what_it_said_and_is_one_undo_step(shopper):
    context, document = shopper.editor.context, shopper.document
    (picture, batches), text = shopper.drawn(), document.text()
    atlas = (context.root / "assets/ui.atlas").read_text()
    found = ui_fixes.all_advice(context)
    assert len(found) >= 6
    for place in range(len(found)):
        advice = ui_fixes.all_advice(context)[place]
        ui_fixes.apply_fix(context, advice)
        after, fewer = shopper.drawn()
        assert (batches - fewer, shopper.steps) == (advice.saving, 1), advice.title
        assert np.count_nonzero(after != picture) == advice.changed_pixels
        shopper.editor.run("edit.undo")
        assert shopper.drawn()[1] == batches and document.text() == text
    assert json.loads((context.root / "assets/ui.atlas").read_text()) == json.loads(atlas)


def test_with_no_atlas_one_is_made(shopper):
    context = shopper.editor.context
    (context.root / "assets/ui.atlas").unlink()
    context.project.assets.refresh(["assets/ui.atlas"])
    picture, batches = shopper.drawn()
    advice = next(each for each in ui_fixes.all_advice(context) if each.kind == "atlas")
    ui_fixes.apply_fix(context, advice)
    assert advice.safe and shopper.drawn()[1] == batches - advice.saving
    assert np.array_equal(shopper.drawn()[0], picture)
    shopper.editor.run("edit.undo")
    assert not (context.root / "assets/ui.atlas").exists()


def test_the_safe_fixes_cut_the_batches_threefold_with_the_same_picture(shopper, panel):
    picture, batches = shopper.drawn()
    shopper.click(panel.fix_button)
    after, fewer = shopper.drawn()
    assert fewer * 3 <= batches and np.array_equal(after, picture) and shopper.steps == 1
    assert not any(map(ui_fixes.is_recommended, ui_fixes.all_advice(shopper.editor.context)))
    shopper.editor.run("edit.undo")
    assert shopper.drawn()[1] == batches


def test_a_batch_is_explained_selected_and_lit(shopper, panel):
    row = next(row for row in panel.batches.rows if row.text(3) == "ruby.svg")
    lit = shown_at(panel, 820, 52)
    shopper.click_row(row)
    assert "ruby.svg" in panel.details.text()
    assert shopper.document.selection.objects == [e.game_object for e in row.subject.elements]
    assert shown_at(panel, 820, 52).value() < lit.value() / 2 < shown_at(panel, 606, 225).value()
    row.setExpanded(True)
    assert [row.child(n).text(0) for n in range(row.childCount())] == ["Icon"]


def test_a_click_on_the_picture_finds_the_batch(shopper, panel):
    view = panel.pictures.view
    shopper.settle()
    scale = min(view.width() / view.image.width(), view.height() / view.image.height())
    from_middle = QPointF(606, 222) - QRectF(view.image.rect()).center()
    shopper.click(view, (QRectF(view.rect()).center() + from_middle * scale).toPoint())
    assert panel.batches.chosen.text(3) == "ruby.svg"


def test_the_view_shows_batches_and_overdraw(shopper, panel):
    shopper.choose(panel.modes, "Batches")
    assert shown_at(panel, 116, 235).hue() != shown_at(panel, 312, 230).hue()
    shopper.choose(panel.modes, "Overdraw")
    overdraw = panel.pictures.overdraw
    assert overdraw.counts[5, 5] == 1 and f"peak {overdraw.peak}" in panel.pictures.caption.text()


def test_a_fix_button_applies_its_advice_and_the_list_follows(shopper, panel):
    shopper.click_tab(panel.tabs, "Advice")
    first, before = rows(panel.advice)[0], len(panel.batches.rows)
    advice = first.subject
    shopper.click(panel.advice.itemWidget(first, 0))
    assert len(panel.batches.rows) == before - advice.saving
    assert advice.title not in [row.subject.title for row in rows(panel.advice)]


def test_what_play_showed_can_be_fixed_in_the_scene_afterwards(shopper, panel):
    shopper.play()
    shopper.choose(panel.modes, "Raycast targets")
    shopper.drag_in_game("Sort")
    for _ in range(15):
        shopper.frame()
    shopper.click_tab(panel.tabs, "Rebuilds")
    assert "The last click hit Text, for Sort" in panel.pictures.caption.text()
    assert [rows(panel.causes)[0].text(n) for n in range(3)] == ["Lantern", "Transform", "Canvas"]
    history = shopper.editor.game.profiler.frames
    bars = CHARTS["UI causes"](history, history.numbers).bars
    assert bars[0].name == "Lantern Transform"
    assert sum(each.values.sum() for each in bars) == history.counter("UI rebatches").sum()
    assert CHARTS["UI"](history, history.numbers).bars[0].values.any()
    shopper.editor.run("play.stop")
    shopper.editor.show_panel("ui_analyzer")
    shopper.click_tab(panel.tabs, "Advice")
    row = next(row for row in rows(panel.advice) if row.subject.kind == "own_canvas")
    panel.advice.scrollToItem(row)
    shopper.click(panel.advice.itemWidget(row, 0))
    assert shopper.document.find("Lantern").get_component(fl.ui.Canvas) and shopper.document.dirty


def test_advice_that_a_game_has_outrun_is_refused(shopper):
    shopper.play()
    context = shopper.editor.context
    found = {advice.kind: advice for advice in ui_fixes.all_advice(context)}
    batches = shopper.drawn()[1]
    ui_fixes.apply_fix(context, found["invisible"])
    assert shopper.drawn()[1] == batches - found["invisible"].saving
    fl.destroy_immediate(shopper.document.find("Shop Panel"))
    with pytest.raises(fl.FootlightError, match="no longer holds"):
        ui_fixes.apply_fix(context, found["rect_mask"])


def test_with_no_ui_it_says_what_to_do(user):
    panel = user.editor.show_panel("ui_analyzer")
    assert panel.pictures.view.image.isNull() and not panel.fix_button.isEnabled()
    user.menu("object.create_button")
    panel.refresh()
    assert panel.summary.text().startswith("2 batches")


@pytest.mark.parametrize("size", [(670, 377), (1920, 1080)])
def test_fixes_inside_a_prefab_instance_last_on_any_screen(shopper, size):
    document, screen = shopper.document, shopper.document.world.service(ScreenSize)
    screen.width, screen.height = size
    shopper.editor.run("prefab.create", ids=[document.find("Canvas").id], folder="assets")
    picture, batches = shopper.drawn()
    saving = shopper.editor.run("ui.apply_safe_fixes")
    document.save()
    document.open(document.path)
    assert shopper.drawn()[1] == batches - saving <= batches / 3
    assert np.array_equal(shopper.drawn()[0], picture)


def test_a_large_ui_gets_advice_only_on_request(shopper, panel, monkeypatch):
    monkeypatch.setattr("footlight_editor.panels.ui_analyzer.panel._MOST_ADVISED_UNASKED", 50)
    shopper.click_tab(panel.tabs, "Advice")
    assert not rows(panel.advice)
    shopper.click(panel.again)
    assert rows(panel.advice)


def test_it_follows_the_shape_of_the_game_view(user, qtbot):
    user.menu("object.create_image")
    shapes = user.editor.show_panel("game").shapes
    view = user.editor.show_panel("ui_analyzer").pictures.view
    qtbot.wait(150)  # Until it has followed the edit.
    user.choose(shapes, "1080 x 1920")
    qtbot.waitUntil(lambda: view.image.height() == 1920)
