import enum
import errno
import json
import os
import shutil
from dataclasses import dataclass, field

import pytest

import footlight as fl
from footlight.assets import Project
from footlight.patterns.save_store import player_save_folder

prefs, saves = fl.PlayerPrefs, fl.SaveGame


class Rank(enum.Enum):
    CADET = 1
    ACE = 2


@dataclass
class Progress:
    name: str = ""
    rank: Rank = Rank.CADET
    place: fl.Vec2 = fl.Vec2(0, 0)  # noqa: RUF009 (immutable)
    icon: fl.Sprite | None = None
    times: dict[int, float] = field(default_factory=dict)
    bag: list[tuple[str, int] | None] = field(default_factory=list)


@pytest.fixture(params=["folder", "memory"])
def place(request, tmp_path):
    return tmp_path / "存档 files" if request.param == "folder" else {}


def test_preferences_last_to_the_next_game_with_their_types(place):
    with fl.Game(saves=place):
        prefs.set_int("score", 2**70)
        prefs.set_float("volume", 1)
        prefs.set_string("名字", "飞船\n")
        prefs.set_bool("muted", True)
        prefs.set_int("gone", 1)
        prefs.delete_key("gone")
        with pytest.raises(TypeError, match="whole number"):
            prefs.set_int("score", 1.5)
    with fl.Game(saves=place):
        assert (prefs.get_int("score"), prefs.get_float("volume")) == (2**70, 1.0)
        assert (prefs.get_string("名字"), prefs.get_bool("muted")) == ("飞船\n", True)
        assert not prefs.has_key("gone") and prefs.get_int("muted", -1) == -1
        prefs.delete_all()
    with fl.Game(saves=place):
        assert not prefs.has_key("score")


def test_preferences_are_written_soon_and_as_the_game_ends():
    class Keeper(fl.Behaviour):
        def on_destroy(self):
            prefs.set_int("score", 2)

    files = {}
    with fl.Game(saves=files) as game:
        fl.GameObject().add_component(Keeper)
        prefs.set_int("score", 1)
        game.step(4, 1.0)
        assert not files
        game.step(1, 1.0)
        assert json.loads(files["preferences.json"]) == {"format": 1, "data": {"score": 1}}
    assert json.loads(files["preferences.json"])["data"] == {"score": 2}


@pytest.mark.parametrize("text", ['{"format": 1, "data": {"sco', '{"format": 2, "data": {}}', "[]"])
def test_preferences_that_cannot_be_read_are_kept_and_the_game_goes_on(tmp_path, text, capsys):
    (tmp_path / "preferences.json").write_text(text)
    with fl.Game(saves=tmp_path):
        prefs.set_int("score", prefs.get_int("score", 5))
    assert "preferences.json" in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.glob("*.unread")] == [text]


def test_by_default_nothing_reaches_the_disk_or_the_next_game(folder):
    for _ in range(2):
        with fl.Game(folder.root) as game:
            assert not prefs.has_key("score") and saves.slots() == []
            prefs.set_int("score", 1)
            prefs.save()
            saves.save("one", {})
    assert not player_save_folder(game.project).exists()


@pytest.mark.parametrize("name", ["../../up", "a/b", "..", "", "NUL", "C:\\x", "x" * 999])
def test_no_name_leads_out_of_the_save_folder(running_game, name):
    with pytest.raises(fl.FootlightError, match="cannot name a saved game"):
        saves.save(name, 1)
    project = Project()
    project.settings.name = name
    assert player_save_folder(project).resolve().parent.name == "games"


def test_a_dataclass_comes_back_equal(place):
    bag = fl.Inventory(3)
    bag.add("gem", 120)
    saved = Progress("飞", Rank.ACE, fl.Vec2(1, 2), fl.Sprite.circle(), {3: 1.5}, bag.slots)
    with fl.Game(saves=place):
        saves.save("slot 1", saved)
        saves.save("plain", {"levels": [1, 2], "bag": bag.slots})
    with fl.Game(saves=place):
        assert saves.load("slot 1", Progress) == saved
        assert saves.slots() == ["plain", "slot 1"]
        again = fl.Inventory(3)
        again.restore(saves.load("plain")["bag"])
        assert again.slots == bag.slots
        saves.delete("plain")
        assert saves.load("plain") is None and not saves.exists("plain")


def test_old_versions_are_upgraded_step_by_step_and_newer_ones_refused(running_game):
    saves.save("game", {"name": "v1"})
    upgrade = lambda data, version: {"name": f"{data['name']} from {version}"}  # noqa: E731
    loaded = saves.load("game", Progress, version=3, upgrade=upgrade)
    assert loaded == Progress("v1 from 1 from 2")
    saves.save("game", loaded, version=3)
    with pytest.raises(fl.FootlightError, match=r"game\.save: It was saved as version 3"):
        saves.load("game", version=2)


def test_what_cannot_be_saved_is_refused_and_the_old_file_stays(tmp_path, monkeypatch):
    @dataclass
    class Lossy:
        seen: set[int]

    @dataclass
    class Linked:
        target: fl.GameObject

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    circle = []
    circle.append(circle)
    with fl.Game(saves=tmp_path):
        saves.save("game", "good")
        deep = json.loads("[" * 150 + "]" * 150)
        for bad in (Lossy({1}), Linked(fl.GameObject()), {1: 2}, [print], circle, deep):
            with pytest.raises(fl.FootlightError):
                saves.save("game", bad)
        monkeypatch.setattr(os, "fsync", full)
        with pytest.raises(fl.FootlightError, match="No space"):
            saves.save("game", "newer")
        assert saves.load("game") == "good" and os.listdir(tmp_path) == ["game.save"]


def test_files_edited_by_hand_load_or_say_what_is_wrong(tmp_path):
    file = tmp_path / "game.save"
    with fl.Game(saves=tmp_path):
        file.write_bytes('\ufeff{"format": 1,\r\n"data": {"name": "飞"}}\r\n'.encode())
        assert saves.load("game", Progress) == Progress("飞")
        for text, message in [
            ('{"format": 1,\n"data": {', r"game\.save:2: This is not valid JSON"),
            ('{"format": 9, "data": {}}', "format 9"),
            ('{"format": 1, "data": {"rank": "KING"}}', r"game\.save: .*KING"),
        ]:
            file.write_text(text)
            with pytest.raises(fl.FootlightError, match=message):
                saves.load("game", Progress)


def test_a_copied_project_has_saves_of_its_own_and_a_moved_one_keeps_its_own(tmp_path):
    (tmp_path / "first").mkdir()
    (tmp_path / "first/footlight.toml").write_text('format = 1\nname = "Copied by hand"')

    def saves_of(name):
        return player_save_folder(Project.open(tmp_path / name))

    first = saves_of("first")
    shutil.copytree(tmp_path / "first", tmp_path / "copy")
    copy = saves_of("copy")
    assert (first.name, copy.name) == ("Copied by hand", "Copied by hand (2)")
    for old, new, saves in (("copy", "fork", copy), ("first", "moved", first)):
        (tmp_path / old).rename(tmp_path / new)
        assert saves_of(new) == saves
    assert (saves_of("moved"), saves_of("fork")) == (first, copy)


def test_an_inventorys_stacks_are_saved_as_they_are():
    @dataclass
    class Typed:
        bag: list[fl.Stack[Rank] | None] = field(default_factory=list)

    @dataclass
    class Bare:
        bag: list[fl.Stack | None] = field(default_factory=list)

    with fl.Game():
        saves.save("bag", Typed([None, fl.Stack(Rank.ACE, 3)]))
        empty, stack = saves.load("bag", Typed).bag
        assert (empty, stack.item, stack.amount) == (None, Rank.ACE, 3)
        with pytest.raises(fl.FootlightError, match=r"as in Stack\[Item\]"):
            saves.save("bag", Bare())
