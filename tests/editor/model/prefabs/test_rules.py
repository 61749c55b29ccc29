"""Unity's rules for prefabs, 6.8 to 6.19."""

import json

import pytest

import footlight as fl
from footlight_editor.model import prefabs


def titles(bench, target, field=None):
    return [title for title, _ in prefabs.choices(bench.context, target, field)]


def test_6_8_an_instance_is_a_reference_and_overrides_and_only_the_editor_has_the_link(bench):
    with bench.document.edit("Clear") as edit:
        edit.delete(bench.document.world.roots())
    made = bench.run("prefab.instantiate", path="assets/enemy.prefab", position=(1, 2))
    (record,) = json.loads(bench.content())["objects"]
    assert record["prefab"] == {"asset": "enemy", "path": "assets/enemy.prefab"}
    assert [(row["field"], row["value"]) for row in record["overrides"]] == [
        ("local_position.x", 1),
        ("local_position.y", 2),
        ("local_rotation", 0),
    ]
    assert made.get_component("Enemy").target is made.children[0]
    assert prefabs.link_of(made).name == "enemy"
    bench.run("play.start")
    assert bench.script("enemy").speed == 5
    assert prefabs.link_of(bench.find("enemy")) is None


def override_in_every_way(bench):
    with bench.document.edit("Override") as edit:
        edit.set(bench.script("A"), "speed", 7)
        edit.add_component(bench.find("A/Eye"), "Gun", power=4)
        edit.remove_component(bench.find("A").get_component(fl.SpriteRenderer))
        edit.create("Hat", bench.find("A/Eye"))
        edit.delete([bench.find("A/Gun/Tip")])


def test_6_9_the_five_kinds_of_override_are_listed_saved_and_reverted(bench):
    override_in_every_way(bench)
    shown = bench.meaning()
    bench.reopen()
    assert bench.meaning() == shown
    assert sorted(bench.labels("A")) == [
        "A: Enemy.speed = 7",
        "A: removed SpriteRenderer",
        "Eye: added Gun",
        "Eye: added child Hat",
        "Tip: removed",
    ]
    assert prefabs.is_added(bench.find("Hat")) and prefabs.is_added(bench.script("A/Eye"))
    assert not prefabs.is_added(bench.find("A/Eye")) and not prefabs.is_added(bench.script("A"))
    bench.on("A", "prefab.revert_all")
    assert bench.content() == bench.original["main.scene"]
    assert bench.script("Boss").target is bench.find("A/Gun/Tip")


@pytest.mark.parametrize("place", range(5))
def test_6_9_each_kind_can_be_applied_by_itself(bench, place):
    override_in_every_way(bench)
    one, *_ = listed = prefabs.overrides(bench.find("A"))[place:]
    before = [(record[3], components) for record, components in bench.meaning()[:3]]
    dict(prefabs.choices(bench.context, one))["Apply to Prefab 'enemy'"]()
    assert len(bench.labels("A")) == 4 and one.label not in bench.labels("A")
    assert [each.label for each in listed[1:]] == bench.labels("A")[place:]
    assert [(record[3], components) for record, components in bench.meaning()[:3]] == before
    assert bench.read("enemy.prefab") != bench.original["enemy.prefab"]


def test_6_10_an_override_beats_the_asset_and_the_rest_follows(bench):
    bench.change("enemy.prefab", '"speed": 5.0, "lives": 3', '"speed": 6.0, "lives": 4')
    assert [(bench.script(n).speed, bench.script(n).lives) for n in "AB"] == [(6, 4), (6, 9)]
    assert (bench.document.dirty, bench.content()) == (False, bench.original["main.scene"])


def test_6_10_a_prefabs_object_cannot_be_reparented(bench):
    for parent in (None, bench.find("A/Gun")):
        refusal = pytest.raises(fl.FootlightError, match="Eye comes from the prefab of A")
        with refusal, bench.document.edit("Move") as edit:
            edit.move(bench.find("A/Eye"), parent)
    with bench.document.edit("Move") as edit:
        edit.move(bench.find("B"), bench.find("A/Eye"))
    bench.reopen()
    assert bench.script("A/Eye/B").lives == 9


def test_6_11_overrides_are_per_leaf(bench):
    eye = bench.find("A/Eye").transform
    bench.set(eye, "local_x", 8)
    armour = bench.script("A").armour
    armour.back = 5
    bench.set(bench.script("A"), "armour", armour)
    assert prefabs.overridden(eye) == {"local_position", "local_position.x"}
    bench.change("enemy.prefab", "[1.0, 2.0]", "[3.0, 4.0]")
    bench.change("enemy.prefab", '"front": 1, "back": 1', '"front": 2, "back": 2')
    assert eye.local_position == (8, 4)
    assert vars(bench.script("A").armour) == {"front": 2, "back": 5}


@pytest.mark.parametrize("who", ["the asset", "the user"])
def test_6_11_an_override_stays_when_it_comes_to_equal_the_asset(bench, who):
    bench.set(bench.script("A"), "speed", 7)
    if who == "the asset":
        bench.change("enemy.prefab", '"speed": 5.0', '"speed": 7.0')
    else:
        bench.set(bench.script("A"), "speed", 5)
    kept = bench.script("A").speed
    bench.reopen()
    assert prefabs.overridden(bench.script("A")) == {"speed"}
    bench.change("enemy.prefab", f'"speed": {kept}', '"speed": 8.0')
    assert (bench.script("A").speed, bench.script("B").speed) == (kept, 8)


def test_6_12_name_position_and_rotation_are_default_overrides_and_scale_is_not(bench):
    made = bench.run("prefab.instantiate", path="assets/gun.prefab", before=bench.find("B"))
    pose = '"local_position": [4.0, 4.0], "local_rotation": 9.0, "local_scale": [2.0, 2.0]'
    bench.change("gun.prefab", '"fl.Transform"}', f'"fl.Transform", {pose}}}')
    bench.change("gun.prefab", '"name": "Gun"', '"name": "Cannon"')
    transform = made.transform
    assert (transform.position, transform.rotation, transform.local_scale) == ((0, 0), 0, (2, 2))
    assert [each.name for each in bench.document.world.roots()] == ["A", "gun", "B", "Boss"]


def test_6_12_a_built_in_component_can_add_to_the_default_overrides(bench, monkeypatch):
    monkeypatch.setattr(fl.SpriteRenderer, "_fl_placement", ("sorting_order",))
    bench.change("enemy.prefab", '"color"', '"sorting_order": 1, "color"')
    made = bench.run("prefab.instantiate", path="assets/enemy.prefab")
    bench.change("enemy.prefab", '"sorting_order": 1', '"sorting_order": 2')
    bench.run("prefab.revert_all")
    assert (made.get_component(fl.SpriteRenderer).sorting_order, prefabs.overrides(made)) == (1, [])


def test_6_13_only_a_single_apply_or_revert_touches_default_overrides(bench):
    for action in ("prefab.revert_all", "prefab.apply_all"):
        bench.set(bench.find("A").transform, "local_scale", (2, 2))
        bench.on("A", action)
        assert bench.find("A").transform.x == -3
    assert '{"$type": "fl.Transform", "local_scale": [2.0, 2.0]}' in bench.read("enemy.prefab")
    assert '"name": "Enemy"' in bench.read("enemy.prefab")
    bench.run("prefab.apply", bench.find("A").transform, "local_position")
    bench.run("prefab.apply", bench.find("A"), "name")
    assert bench.find("B").transform.x == 3
    bench.run("prefab.revert", bench.find("B").transform, "local_position")
    bench.run("prefab.revert", bench.find("B"), "name")
    assert [(each.name, each.transform.x) for each in bench.document.world.roots()[:2]] == [
        ("A", -3),
        ("A", -3),
    ]


def test_6_14_a_nested_instance_keeps_its_link_and_the_outer_level_wins(bench):
    bench.set(bench.script("B/Gun"), "power", 3)
    bench.change("gun.prefab", '"power": 1, "spread": [0.0, 0.0]', '"power": 0, "spread": [1, 1]')
    assert [(bench.script(n).power, bench.script(n).spread) for n in ("A/Gun", "B/Gun")] == [
        (2, (1, 1)),
        (3, (1, 1)),
    ]
    link = prefabs.link_of(bench.find("B/Gun"))
    assert (link.path, link.is_root, link.root) == ("assets/gun.prefab", True, bench.find("B"))
    assert not prefabs.link_of(bench.find("B/Gun/Tip")).is_root


def test_6_15_apply_all_goes_to_the_outermost_prefab(bench):
    bench.set(bench.script("A/Gun"), "power", 6)
    bench.on("A/Gun", "prefab.apply_all")
    assert bench.read("gun.prefab") == bench.original["gun.prefab"]
    expected = bench.original["enemy.prefab"].replace('"value": 2}', '"value": 6}')
    assert bench.read("enemy.prefab") == expected
    assert (bench.script("B/Gun").power, bench.labels("A")) == (6, [])


def test_6_15_applying_to_the_inner_prefab_removes_the_outer_ones_override(bench):
    gun = bench.script("A/Gun")
    bench.set(gun, "power", 6)
    assert titles(bench, gun, "power") == [
        "Apply to Prefab 'enemy'",
        "Apply to Prefab 'gun'",
        "Revert",
    ]
    assert titles(bench, gun, "spread") == []
    bench.run("prefab.apply", gun, "power", to="assets/gun.prefab")
    assert '"power": 6' in bench.read("gun.prefab") and "power" not in bench.read("enemy.prefab")
    assert (gun.power, bench.script("B/Gun").power, bench.labels("A")) == (6, 6, [])
    bench.run("edit.undo")
    assert list(bench.files().values()) == [bench.original[f"{n}.prefab"] for n in ("enemy", "gun")]
    assert (gun.power, bench.script("B/Gun").power) == (6, 2)


def test_6_16_a_variant_is_an_instance_of_its_base_and_applies_to_it(bench):
    first = bench.run("prefab.create_variant", path="assets/enemy.prefab")
    second = bench.run("prefab.create_variant", path=first)
    made = bench.run("prefab.instantiate", path=second)
    assert prefabs.link_of(made).is_variant
    name = made.name
    bench.run("open.prefab", path=first)
    script = bench.script("enemy Variant")
    bench.set(script, "lives", 20)
    bench.set(script, "speed", 30)
    bench.run("prefab.apply", script, "speed")
    bench.run("file.save")
    (record,) = json.loads(bench.read(first))["objects"]
    assert record["overrides"][0] == {"component": "es", "field": "lives", "value": 20}
    bench.run("prefab.back")
    assert [(bench.script(n).speed, bench.script(n).lives) for n in ("A", name)] == [
        (30, 3),
        (30, 20),
    ]
    bench.set(bench.script(f"{name}/Gun"), "power", 7)
    assert len(titles(bench, bench.script(f"{name}/Gun"), "power")) == 5
    bench.run("prefab.apply", bench.script(f"{name}/Gun"), "power", to="assets/gun.prefab")
    assert bench.script("A/Gun").power == bench.script(f"{name}/Gun").power == 7


def test_6_17_revert_shows_the_next_levels_value(bench):
    bench.set(bench.script("A/Gun"), "power", 6)
    bench.run("prefab.revert", bench.script("A/Gun"), "power")
    assert bench.script("A/Gun").power == 2
    assert bench.content() == bench.original["main.scene"]


def test_6_17_a_reference_to_a_scene_object_cannot_be_applied(bench):
    bench.set(bench.script("A"), "target", bench.find("Boss"))
    with pytest.raises(fl.FootlightError, match="refers to an object outside enemy"):
        bench.run("prefab.apply", bench.script("A"), "target")
    with bench.document.edit("Add") as edit:
        hat = edit.create("Hat", bench.find("A"))
        edit.add_component(hat, "Enemy", target=bench.find("Boss"), lives=2)
        edit.set(bench.script("Boss"), "target", hat)
    bench.on("A", "prefab.apply_all")
    assert "boss" not in bench.read("enemy.prefab")
    assert bench.script("A").target is bench.script("A/Hat").target is bench.find("Boss")
    assert bench.script("Boss").target is bench.find("A/Hat")
    assert (bench.script("B/Hat").lives, bench.script("B/Hat").target) == (2, None)


def test_6_17_cyclic_nesting_is_refused(bench):
    bench.run("prefab.instantiate", path="assets/enemy.prefab", parent=bench.find("A/Gun"))
    added = bench.find("A/Gun/enemy")
    for path in ("assets/enemy.prefab", "assets/gun.prefab"):
        with pytest.raises(fl.FootlightError, match=f"{path}: A prefab cannot contain itself"):
            bench.run("prefab.apply", added, to=path)
    bench.run("open.prefab", path="assets/gun.prefab")
    with pytest.raises(fl.FootlightError, match=r"itself, and assets/enemy\.prefab has it inside"):
        bench.run("prefab.instantiate", path="assets/enemy.prefab")
    assert not bench.document.dirty


def test_6_18_unpack_takes_one_level_and_unpack_completely_all(bench):
    bench.set(bench.script("B/Gun"), "spread", (1, 0))
    bench.on("B", "prefab.unpack")
    bench.on("A", "prefab.unpack_completely")
    bench.reopen()
    bench.change("enemy.prefab", '"speed": 5.0', '"speed": 6.0')
    bench.change("gun.prefab", "[0.0, 0.0]", "[2.0, 2.0]")
    assert prefabs.link_of(bench.find("B")) is prefabs.link_of(bench.find("A/Gun")) is None
    assert (bench.script("B").speed, bench.script("B").lives) == (5, 9)
    assert (bench.script("B/Gun").power, bench.script("B/Gun").spread) == (2, (1, 2))
    assert bench.script("A/Gun").spread == (0, 0)
    assert bench.script("Boss").target is bench.find("A/Gun/Tip")


def test_6_18_an_unpacked_variant_is_an_instance_of_its_base(bench):
    with bench.document.edit("Add") as edit:
        edit.create("Hat", bench.find("B/Eye"))
    assert bench.on("B", "prefab.create") == ["assets/B Variant.prefab"]
    assert bench.labels("B") == []
    bench.on("B", "prefab.unpack")
    bench.reopen()
    assert prefabs.link_of(bench.find("B")).path == "assets/enemy.prefab"
    assert bench.labels("B") == ["B: Enemy.lives = 9", "Eye: added child Hat"]


def test_6_19_an_override_whose_field_has_gone_stays_until_it_is_removed(bench):
    bench.change("enemy.py", "lives:", "hearts:")
    bench.reopen()
    bench.set(bench.find("B"), "name", "C")
    bench.on("C", "prefab.revert_all")
    assert bench.labels("C") == ["C: Enemy.lives = 9 (unused)"]
    assert '{"component": "es", "field": "lives", "value": 9},' in bench.content()
    bench.change("enemy.py", "hearts: int = 1", 'hearts: int = fl.field(1, formerly="lives")')
    assert (bench.script("A").hearts, bench.script("C").hearts) == (3, 9)
    bench.change("enemy.prefab", '"Enemy", "$id": "es"', '"Gun", "$id": "other"')
    assert '"value": 9' in bench.content()
    bench.on("C", "prefab.remove_unused")
    assert '"value": 9' not in bench.content()


def test_an_override_survives_its_child_being_reparented_in_the_prefab(bench):
    bench.set(bench.find("A/Eye"), "tag", "Weak")
    bench.run("open.prefab", path="assets/enemy.prefab")
    with bench.document.edit("Move") as edit:
        edit.move(bench.find("Eye"), bench.find("Gun/Tip"))
    bench.run("file.save")
    bench.run("prefab.back")
    for _ in range(2):
        assert (bench.find("A/Gun/Tip/Eye").tag, bench.find("B/Gun/Tip/Eye").tag) == (
            "Weak",
            "Untagged",
        )
        bench.reopen()
