import json

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from footlight.assets.images import to_qimage


@pytest.fixture
def save_image():
    def save(file, colour=0xFFFF0000, size=(8, 8)):
        pixels = np.full(size[::-1], colour, np.uint32) if np.isscalar(colour) else colour
        file.parent.mkdir(parents=True, exist_ok=True)
        assert to_qimage(pixels).save(str(file))
        return file

    return save


@pytest.fixture
def art(project_dir, save_image):
    """The assets folder, with ship.png, art/rock.png, and a sheet of two frames in art/."""
    folder = project_dir / "assets"
    save_image(folder / "ship.png")
    save_image(folder / "art/rock.png", 0xFF0000FF)
    save_image(folder / "art/run.png", 0xFF00FF00, (16, 8))
    frames = {f"step {n}": {"frame": {"x": 8 * n, "y": 0, "w": 8, "h": 8}} for n in (0, 1)}
    (folder / "art/run.json").write_text(
        json.dumps({"frames": frames, "meta": {"image": "run.png"}})
    )
    return folder


@pytest.fixture
def editor(art, open_editor):
    return open_editor(art.parent)


@pytest.fixture
def assets(editor):
    return editor.context.project.assets


@pytest.fixture
def drop(editor):
    """Drop on a widget as Qt does at the end of a drag. Says whether it was taken."""

    def drop_on(widget, point, mime):
        actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        rest = actions, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(widget, QDragEnterEvent(point, *rest))
        event = QDropEvent(QPointF(point), *rest)
        QApplication.sendEvent(widget, event)
        QApplication.processEvents()
        editor.context.tasks.wait()
        return event.isAccepted()

    return drop_on


@pytest.fixture
def type_in(qtbot):
    def type_text(field, text):
        field.setFocus()
        field.selectAll()
        qtbot.keyClicks(field, str(text))
        qtbot.keyClick(field, Qt.Key.Key_Return)
        QApplication.processEvents()

    return type_text
