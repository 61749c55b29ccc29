"""A game with a canvas, and short ways to fill it and to work the mouse and keyboard."""

import numpy as np
import pytest

import footlight as fl


class Stage:
    """A screen of 400 by 300. Boxes are left, bottom, right, top in the parent, from its corner."""

    def __init__(self, game):
        self.game = game
        game.resize(400, 300)
        self.canvas = fl.GameObject("Canvas").add_component(fl.ui.Canvas)
        self.events = fl.ui.EventSystem.current

    def add(self, kind, box=(0, 0, 100, 100), parent=None, name="Element", **values):
        owner = fl.GameObject(name, parent=(parent or self.canvas).game_object)
        rect = owner.add_component(fl.ui.RectTransform, anchor_min=(0, 0), anchor_max=(0, 0))
        rect.offset_min, rect.offset_max = box[:2], box[2:]
        return rect if kind is None else owner.add_component(kind, **values)

    @staticmethod
    def sprite(*rows, **options):
        texture = fl.Texture.from_array(np.array(rows, np.uint8), filter="nearest")
        return fl.Sprite(texture, **options)

    @staticmethod
    def box(element):
        low, _, high, _ = element.rect_transform.get_world_corners()
        return pytest.approx((*low, *high))

    def picture(self):
        """RGB by [x, y], from the bottom left."""
        return self.game.render()[::-1, :, :3].swapaxes(0, 1).astype(int)

    def batches(self):
        return fl.ui.analyze(self.canvas).batches

    def move(self, place):
        if not isinstance(place, tuple):
            rect = place.rect_transform
            fl.ui.force_update_canvases()
            place = rect.local_point_to_screen_point(rect.rect.center)
        self.game.input.move_mouse(*place)
        self.game.step()

    def drag(self, *places, button="mouse 0"):
        self.move(places[0])
        self.game.input.press(button)
        for place in places:
            self.move(place)
        self.game.input.release(button)
        self.game.step()

    click = drag

    def keys(self, *chords):
        for chord in chords:
            for key in chord.split("+"):
                self.game.input.press(key)
            for key in chord.split("+"):
                self.game.input.release(key)
            self.game.step()

    def type(self, text):
        self.game.input.type_text(text)
        self.game.step()


@pytest.fixture
def stage(running_game, qapp):
    return Stage(running_game)
