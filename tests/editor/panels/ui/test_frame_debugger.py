from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from footlight.assets.images import to_qimage


def test_it_steps_through_sprites_and_ui_to_the_whole_picture(shopper):
    panel = shopper.editor.show_panel("frame_debugger")
    picture, batches = shopper.drawn()
    assert panel.calls.topLevelItemCount() == batches and panel.view.image == to_qimage(picture)
    shopper.click_row(panel.calls.topLevelItem(0))
    assert (
        "first call of the frame" in panel.details.text() and "Main Camera" in panel.details.text()
    )
    assert panel.view.image != to_qimage(picture)
    shopper.click(panel.forth)
    assert "ui.atlas page 1" in panel.details.text()
    QTest.keyClick(panel.calls, Qt.Key.Key_Down)
    assert "Screen UI" in panel.details.text() and panel.place.text().startswith("3 of")
    at = panel.calls.visualItemRect(panel.calls.currentItem()).center()
    QTest.mouseClick(panel.calls.viewport(), Qt.MouseButton.LeftButton, pos=at)
    QTest.mouseDClick(panel.calls.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert shopper.document.selection.active.name == "Backdrop"


def test_a_running_game_is_paused_to_be_captured(shopper, qtbot):
    shopper.editor.run("play.start")
    panel = shopper.editor.show_panel("frame_debugger")
    assert panel.capture is None
    shopper.click(panel.capture_button)
    qtbot.waitUntil(lambda: panel.capture is not None)
    assert shopper.editor.context.play.paused and len(panel.capture.calls) == shopper.drawn()[1]
