from PySide6.QtCore import Qt


def test_a_click_in_the_history_goes_to_that_point(qtbot, open_editor, with_actor):
    editor = open_editor(with_actor())

    def script():
        return editor.document.find("Actor").get_component("Actor")

    for speed in (2.0, 3.0, 4.0):
        editor.document.set(script(), "speed", speed)
    view = editor.run("edit.history")
    qtbot.wait(1)
    for row, speed in ((1, 2.0), (0, 1.0), (3, 4.0)):
        place = view.visualRect(view.model().index(row, 0)).center()
        qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
        assert script().speed == speed
