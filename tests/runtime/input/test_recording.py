import json
import random

import pytest

import footlight as fl
from footlight_editor.cli import main

WANDERER = """
import random

class Wanderer(fl.Behaviour):
    def update(self):
        push = fl.Input.get_axis("Horizontal") * fl.Time.delta_time + fl.Input.mouse_position.x
        self.transform.x += push * random.random() * fl.Random.range(1.0, 2.0) * fl.Screen.width

    def on_destroy(self):
        print("ended at", self.transform.x, fl.Time.frame_count)
"""


@pytest.fixture
def recorded(folder, capsys):
    """The file of a run with uneven frames, and what that run printed at its end."""
    folder.script("wanderer.py", WANDERER)
    folder.actor("Wanderer")
    recording, rng = fl.Recording(), random.Random(1)
    with fl.Game(folder.root, record=recording) as game:
        game.resize(300, 200)
        for _ in range(50):
            rng.choice([game.input.press, game.input.release])(key=rng.choice(["left", "d"]))
            game.input.move_mouse(rng.random(), 0)
            game.input.move_analog("left x", rng.random())
            game.step(1, rng.uniform(0.001, 0.05))
    recording.save(file := folder.root / "run.json")
    return file, capsys.readouterr().out


def test_a_replay_reaches_the_same_state_whatever_is_pressed(folder, recorded, capsys):
    with fl.Game(folder.root, replay=fl.Recording.load(recorded[0])) as game:
        while not game.quit_requested:
            game.input.press("right")
            game.step()
    assert capsys.readouterr().out == recorded[1]


def test_the_commands_record_and_replay(folder, recorded, capsys):
    file, printed = recorded
    assert (
        main(["run", str(folder.root), "--headless", "--frames", "99", "--replay", str(file)]) == 0
    )
    assert capsys.readouterr().out == printed
    assert main(["profile", str(folder.root), "--replay", str(file)]) == 0
    assert printed in capsys.readouterr().err
    assert (
        main(["run", str(folder.root), "--headless", "--frames", "3", "--record", str(file)]) == 0
    )
    assert len(fl.Recording.load(file).frames) == 3


def test_a_recording_can_only_give_input(folder):
    frames = [[0.1, [9, 9], [["ask_for_text", []]]]]
    (file := folder.root / "run.json").write_text(json.dumps({"format": 1, "frames": frames}))
    with pytest.raises(fl.FootlightError, match=r"run\.json.*ask_for_text"):
        fl.Recording.load(file)
