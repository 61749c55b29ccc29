"""Prefabs in a running game: instances in scenes, instantiating, limits and hot reload."""

import json

import pytest

import footlight as fl
from footlight.log import Log
from footlight.scenes import parse_scene
from footlight.scenes.prefabs import sources

SCRIPT = """
class Enemy(fl.Behaviour):
    speed: float = 1.0
    lives: int = 1
    eye: fl.Transform | None = None
    loot: list[int] = []
"""


def instance(object_id, prefab, *overrides, **more):
    return {"id": object_id, "prefab": {"path": prefab}, "overrides": overrides, **more}


def enemy(speed=5, lives=3, pose=None, **eye):
    script = {"$type": "Enemy", "speed": speed, "lives": lives, "eye": {"object": "eye"}}
    components = [{"$type": "fl.Transform", **(pose or {})}, script]
    return (
        {"id": "top", "name": "Enemy", "components": components},
        {"id": "eye", "name": "Eye", "parent": "top", **eye},
    )


def script(owner):
    return (fl.GameObject.find(owner) if isinstance(owner, str) else owner).get_component("Enemy")


@pytest.fixture
def folder(folder):
    folder.script("enemy.py", SCRIPT)
    folder.scene(*enemy(), name="enemy.prefab")
    slow = {"component": "Enemy", "field": "speed", "value": 2}
    folder.scene(
        instance("a", "enemy.prefab", name="A"),
        instance("b", "enemy.prefab", slow, name="B"),
    )
    folder.scene(
        {"id": "squad", "name": "Squad"},
        instance("one", "enemy.prefab", parent="squad"),
        name="squad.prefab",
    )
    return folder


@pytest.fixture
def game(folder):
    with fl.Game(folder.root, log=Log()) as game:
        yield game


def save(game, folder, name, *objects):
    folder.scene(*objects, name=name)
    game.world.assets.refresh([name])


def test_each_instance_in_a_scene_has_its_own_objects_and_values(game):
    for _ in range(2):
        assert (script("A").speed, script("B").speed) == (5, 2)
        assert script("B").eye is fl.GameObject.find("B/Eye").transform
        script("A").loot.append(1)
        assert script("B").loot == script(fl.instantiate(fl.load("enemy.prefab"))).loot == []
        fl.SceneManager.load_scene("main")
        game.step()
    assert not game.errors


def test_an_instance_written_like_an_object_is_understood(folder):
    components = [{"$type": "fl.Transform", "local_position": [1, 2]}, {"$type": "fl.Camera"}]
    folder.scene(
        {"id": "hat", "name": "Hat", "parent": "a/eye"},
        {"id": "a", "prefab": {"path": "enemy.prefab"}, "tag": "Foe", "components": components},
    )
    with fl.Game(folder.root) as game:
        made = fl.GameObject.find_with_tag("Foe")
        assert (made.name, made.transform.position) == ("Enemy", (1, 2))
        assert made.get_component(fl.Camera) and fl.GameObject.find("Enemy/Eye/Hat")
        assert not game.errors


def test_instantiating_reads_and_expands_nothing_after_the_first_time(game, monkeypatch):
    prefab = fl.load("squad.prefab")
    fl.instantiate(prefab)
    monkeypatch.delattr(sources, "expanding")
    monkeypatch.delattr(fl.scenes.Builder, "add_object")
    fl.assets.asset.note_change()
    (member,) = fl.instantiate(prefab).children
    assert script(member).eye is member.children[0].transform


def test_a_saved_prefab_changes_its_live_objects_and_later_ones(game, folder):
    squad = fl.load("squad.prefab")
    nested, spawned = fl.instantiate(squad).children[0], fl.instantiate(fl.load("enemy.prefab"))
    copied = fl.instantiate(spawned)
    script(spawned).lives = 1
    spawned.transform.local_scale = (4, 1)
    pose = {"local_position": [9, 9], "local_scale": [2, 3]}
    save(game, folder, "enemy.prefab", *enemy(6, 4, pose, active=False))
    later = fl.instantiate(squad).children[0]
    everyone = [script(each) for each in ("A", "B", nested, copied, later, spawned)]
    assert [each.speed for each in everyone] == [6, 2, 6, 6, 6, 6]
    assert [each.lives for each in everyone] == [4, 4, 4, 4, 4, 1]
    assert not any(each.eye.game_object.active_self for each in everyone)
    assert (spawned.transform.position, spawned.transform.local_scale) == ((0, 0), (4, 3))
    assert not game.errors


def test_a_crowd_follows_and_an_object_in_a_reused_row_does_not(game, folder):
    def dot(color):
        return {"id": "d", "components": [{"$type": "fl.SpriteRenderer", "color": color}]}

    save(game, folder, "dot.prefab", dot([1, 1, 1]))
    crowd = fl.instantiate_many(fl.load("dot.prefab"), 50)
    fl.destroy_immediate(crowd[0])
    stranger = fl.GameObject().add_component(fl.SpriteRenderer)
    save(game, folder, "dot.prefab", dot([1, 0, 1]))
    assert {each.get_component(fl.SpriteRenderer).color.g for each in crowd[1:]} == {0}
    assert stranger.color.g == 1


def test_a_saved_scene_changes_values_and_a_prefab_says_what_does_not_follow(game, folder):
    entries = []
    game.log.listeners.append(entries.append)
    script("A").speed = 50
    rows = [{"component": "Enemy", "field": name, "value": 8} for name in ("speed", "lives")]
    objects = [instance("a", "enemy.prefab", *rows, name="A"), instance("b", "enemy.prefab")]
    save(game, folder, "main.scene", *objects)
    assert (script("A").speed, script("A").lives, script("Enemy").speed) == (50, 8, 5)
    assert not entries
    spawned = fl.instantiate(fl.load("enemy.prefab"))
    save(game, folder, "enemy.prefab", *enemy(), {"id": "new", "name": "New", "parent": "top"})
    assert fl.GameObject.find("A/New") and len(spawned.children) == 1
    assert "enemy.prefab: Values follow" in entries[0]


@pytest.mark.parametrize("fate", ["half written", "a circle"])
def test_a_prefab_that_breaks_goes_on_as_it_was_until_it_is_mended(game, folder, fate):
    prefab = fl.load("enemy.prefab")
    spawned = fl.instantiate(prefab)
    if fate == "a circle":
        save(game, folder, "enemy.prefab", *enemy(), instance("s", "squad.prefab", parent="top"))
        assert "enemy.prefab > assets/squad.prefab > assets/enemy.prefab" in game.errors[0]
    else:
        folder.write("enemy.prefab", '{"format": 1, "obj')
        game.world.assets.refresh()
    assert script(fl.instantiate(prefab)).speed == script("A").speed == 5
    save(game, folder, "enemy.prefab", *enemy(6))
    assert script(spawned).speed == script("A").speed == 6


def test_a_missing_prefab_is_a_placeholder_with_its_place(folder):
    (folder.root / "assets/enemy.prefab").unlink()
    with fl.Game(folder.root, log=Log()) as game:
        assert fl.GameObject.find("B").children == []
        (error,) = game.errors
        assert "assets/main.scene:5: A is a placeholder" in error and "enemy.prefab" in error


def test_a_bad_value_and_an_unused_override_are_logged_with_their_files(folder):
    folder.scene(*enemy(speed="fast"), name="enemy.prefab")
    typo = {"component": "Enemy", "field": "sped", "value": 2}
    folder.scene(instance("a", "enemy.prefab", typo, name="A"))
    log, entries = Log(), []
    log.listeners.append(entries.append)
    with fl.Game(folder.root, log=log):
        fl.instantiate(fl.load("enemy.prefab"))
    unused, in_scene, in_prefab = entries
    assert "assets/main.scene:5: A overrides something" in unused
    assert "main.scene:5: Enemy.speed" in in_scene and "from assets/enemy.prefab" in in_scene
    assert "assets/enemy.prefab:5: Enemy.speed" in in_prefab


def chain(folder, depth, width):
    """Prefabs 1 to `depth`, each with `width` instances of the one before."""
    folder.scene({"id": "top"}, name="1.prefab")
    for level in range(2, depth + 1):
        below = [instance(str(n), f"{level - 1}.prefab", parent="top") for n in range(width)]
        folder.scene({"id": "top"}, *below, name=f"{level}.prefab")


@pytest.mark.parametrize(
    ("depth", "width", "message"),
    [(17, 1, "nest over 16 deep"), (400, 1, "nest over 16 deep"), (9, 40, "limit of 50,000")],
)
def test_nesting_past_a_limit_is_refused(game, folder, depth, width, message):
    chain(folder, depth, width)
    game.world.assets.refresh()
    with pytest.raises(fl.FootlightError, match=message):
        fl.instantiate(fl.load(f"{depth}.prefab"))
    assert fl.instantiate(fl.load("16.prefab" if width == 1 else "2.prefab"))


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"prefab": "enemy.prefab"}, '"prefab" must be an asset'),
        ({"prefab": {"path": "a"}, "overrides": {}}, '"overrides" must be a list'),
        ({"prefab": {"path": "a"}, "overrides": [{"field": 3}]}, "an override is like"),
        ({"prefab": {"path": "a"}, "overrides": [{"added": {}}]}, 'needs a "\\$type"'),
        ({"prefab": {"path": "a"}, "parent": "x/y"}, "its parents form a circle"),
        ({"$instance": 1}, "not for files"),
    ],
)
def test_a_malformed_instance_is_refused_with_its_line(record, message):
    text = '{"format": 1, "objects": [\n' + json.dumps({"id": "x", **record}) + "]}"
    with pytest.raises(fl.FootlightError, match=f"a.scene:2: .*{message}"):
        parse_scene(text, "a.scene")
