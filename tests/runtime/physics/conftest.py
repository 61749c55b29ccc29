"""A small stage on which to set up bodies."""

import pytest

import footlight as fl

MESSAGES = [f"{kind}_{at}" for kind in ("collision", "trigger") for at in ("enter", "stay", "exit")]


class Ear(fl.Behaviour):
    def awake(self):
        self.heard, self.details = [], []

    def take(self):
        heard, self.heard = self.heard, []
        return heard


for _name in MESSAGES:

    def _note(self, detail, name=_name):
        self.heard.append(name)
        self.details.append(detail)

    setattr(Ear, f"on_{_name}", _note)


class Stage:
    def __init__(self, game):
        self.game = game

    def step(self, steps=1):
        self.game.step(steps, 0.02)

    def solid(self, position, size=(1, 1), rotation=0, parent=None, **values):
        owner = fl.GameObject("Solid", position=position, rotation=rotation, parent=parent)
        return owner.add_component(fl.BoxCollider, size=size, **values)

    def floor(self, **values):
        """Its top is at y = 0."""
        return self.solid((0, -0.5), (400, 1), **values)

    def body(self, position, shape=fl.BoxCollider, collider=None, **values):
        owner = fl.GameObject("Body", position=position)
        owner.add_component(shape, **collider or {})
        return owner.add_component(fl.Rigidbody, **values)

    def ear(self, part):
        return part.game_object.add_component(Ear)


@pytest.fixture
def stage(running_game):
    return Stage(running_game)
