import pytest

import footlight as fl

find = fl.GameObject.find


def nested_id(instance, source):
    return (instance ^ source) & (1 << 63) - 1


def names(owner):
    return [child.name for child in owner.transform]


@pytest.fixture
def enemy(unity):
    body = "Rigidbody2D", {"m_Mass": 2, "m_GravityScale": 0}
    unity.asset(
        "Enemy.prefab",
        unity.thing(10, "Enemy", body, ("SpriteRenderer", {}), children=[31, 21]),
        unity.thing(20, "Gun", ("BoxCollider2D", {}), father=11, m_LocalPosition=(1, 2, 0)),
        unity.thing(30, "Eye", father=11),
    )
    return "Enemy.prefab"


def test_hierarchy_keeps_its_order_in_old_and_new_scenes(unity):
    things = [
        unity.thing(10, "B", children=[41, 31], m_RootOrder=1),
        unity.thing(
            20, "A", m_RootOrder=0, own={"m_IsActive": 0, "m_TagString": "Foe", "m_Layer": 5}
        ),
        unity.thing(30, "Second", father=11),
        unity.thing(40, "First", father=11),
    ]
    unity.asset("Old.unity", *things)
    roots = unity.doc("SceneRoots", 99, m_Roots=[unity.ref(11), unity.ref(21)])
    unity.asset("New.unity", *things, roots)
    unity.run()
    old, new = (unity.json(name)["objects"] for name in ("Old.scene", "New.scene"))
    assert [each["name"] for each in old] == ["A", "B", "First", "Second"]
    assert [each["name"] for each in new] == ["B", "First", "Second", "A"]
    assert (old[0]["active"], old[0]["tag"], old[0]["layer"]) == (False, "Foe", 5)


def test_an_instance_overrides_by_part_and_still_follows_its_prefab(unity, enemy):
    changes = (10, "m_Name", "Boss"), (21, "m_LocalPosition.x", 5), (13, "m_Color.g", 0.5)
    unity.asset("Level.unity", unity.instance(7, enemy, *changes))
    unity.run("Level.unity")
    assert not unity.problems()
    file = unity.project / "assets" / enemy
    file.write_text(file.read_text().replace("[1.0, 2.0]", "[3.0, 4.0]").replace("2.0", "9.0"))
    with unity.play():
        assert find("Gun").transform.local_position == (5, 4)
        assert find("Boss").get_component(fl.Rigidbody).mass == 9
        assert find("Boss").get_component(fl.SpriteRenderer).color == (1, 0.5, 1, 1)


def test_an_override_that_equals_the_prefab_is_reported(unity, enemy):
    changes = (10, "m_Name", "Enemy"), (21, "m_LocalPosition.x", 1), (12, "m_Mass", 2)
    unity.asset("Level.unity", unity.instance(7, enemy, *changes, (12, "m_GravityScale", 1)))
    unity.run("Level.unity")
    assert unity.notes("lost") == "Overrides that equal the prefab's values now follow it: m_Mass."


def test_an_instance_adds_and_removes_components_and_children(unity, enemy):
    lists = {
        "m_RemovedComponents": [unity.ref(13, enemy)],
        "m_RemovedGameObjects": [unity.ref(30, enemy)],
        "m_AddedGameObjects": [{"insertIndex": 0, "addedObject": unity.ref(51)}],
    }
    unity.asset(
        "Level.unity",
        unity.instance(7, enemy, **lists),
        unity.stripped("Transform", 8, 7, 11),
        unity.stripped("GameObject", 9, 7, 20),
        unity.thing(60, "Tail", father=8),
        unity.thing(50, "Hat", father=8),
        unity.doc("CircleCollider2D", 70, m_GameObject=unity.ref(9), m_Radius=3),
    )
    unity.run()
    assert not unity.problems()
    with unity.play():
        assert names(find("Enemy")) == ["Hat", "Gun", "Tail"]
        assert find("Enemy").get_component(fl.SpriteRenderer) is None
        assert find("Gun").get_component(fl.CircleCollider).radius == 3


def test_overrides_reach_through_variants_and_nested_prefabs(unity, enemy):
    variant = unity.instance(-1000, enemy, (12, "m_Mass", 3), (20, "m_Name", "Cannon"))
    horn = unity.stripped("Transform", 8, -1000, 31), unity.thing(40, "Horn", father=8)
    unity.asset("Big.prefab", variant, *horn)
    big = unity.instance(5000, "Big.prefab", (nested_id(-1000, 12), "m_Mass", 4), father=11)
    unity.asset("Wave.prefab", unity.thing(10, "Wave"), big)
    gun = nested_id(5000, nested_id(-1000, 21))
    changes = (gun, "m_LocalPosition.y", 8), (nested_id(5000, 40), "m_Name", "Antler")
    joint = "HingeJoint2D", {"m_ConnectedRigidBody": unity.ref(77)}
    unity.asset(
        "Level.unity",
        unity.instance(7, "Wave.prefab", *changes),
        unity.stripped("Rigidbody2D", 77, 7, nested_id(5000, nested_id(-1000, 12))),
        unity.thing(100, "Door", ("Rigidbody2D", {}), joint),
    )
    unity.run("Level.unity")
    assert not unity.problems()
    assert unity.json("Big.prefab")["objects"][0]["prefab"]["path"] == "assets/Enemy.prefab"
    with unity.play():
        assert find("Cannon").transform.local_position == (1, 8)
        assert names(find("Eye")) == ["Antler"]
        assert find("Door").get_component(fl.HingeJoint).connected_body.mass == 4


def test_lists_and_references_are_overridden_in_one_instance_only(unity):
    rows = [{"goal": unity.ref(10), "wait": 1}]
    unity.asset("Guard.prefab", unity.thing(10, "Guard", unity.script("Patrol", stops=rows)))
    changes = [
        (12, "stops.Array.data[1].goal", unity.ref(10)),
        (12, "stops.Array.size", 3),
        (12, "stops.Array.data[2].wait", 5),
        (12, "stops.Array.data[9].wait", 5),
        (99, "gone", 1),
    ]
    instances = unity.instance(7, "Guard.prefab", *changes), unity.instance(8, "Guard.prefab")
    unity.asset("Level.unity", unity.thing(10, "Gate"), *instances)
    unity.run()
    _, changed, plain = unity.json("Level.scene")["objects"]
    stops = [(row["goal"]["object"], row["wait"]) for row in changed["overrides"][-1]["value"]]
    assert stops == [("7", 1), ("10", 1), ("7", 5)]
    assert {row["component"] for row in plain["overrides"]} == {"fl.Transform"}
    assert "left out: gone" in unity.notes("lost")


def test_prefabs_from_before_2018(unity):
    def old(text):
        for new, was in {
            "m_SourcePrefab": "m_ParentPrefab",
            "m_CorrespondingSourceObject": "m_PrefabParentObject",
            "m_PrefabInstance": "m_PrefabInternal",
            "PrefabInstance:": "Prefab:",
            "{component:": "{4:",
        }.items():
            text = text.replace(new, was)
        return text

    inside = {"m_PrefabInternal": unity.ref(100100000)}
    body = "Rigidbody2D", {"m_IsKinematic": 1, "m_FixedAngle": 1, "m_LinearDrag": 2}
    own = unity.doc("Prefab", 100100000, m_RootGameObject=unity.ref(10), m_IsPrefabParent=1)
    unity.asset("Crate.prefab", old(unity.thing(10, "Crate", body, own=inside)), own)
    instance = unity.instance(7, "Crate.prefab", (11, "m_LocalPosition.x", 3))
    lid = unity.stripped("Transform", 8, 7, 11) + unity.thing(20, "Lid", father=8)
    unity.asset("Level.unity", old(instance + lid))
    assert not unity.run().notes
    with unity.play():
        body = find("Crate").get_component(fl.Rigidbody)
        assert (body.body_type, body.freeze_rotation, body.linear_damping) == ("kinematic", True, 2)
        assert find("Lid").transform.position == (3, 0)


def test_a_prefab_that_cannot_be_had_leaves_an_empty_object_in_its_place(unity):
    for name, other in ("AB", "BA"):
        inner = unity.instance(5, f"{other}.prefab", father=11)
        unity.asset(f"{name}.prefab", unity.thing(10, name), inner)
    unity.asset("Loop.prefab", unity.thing(10, "A", father=21), unity.thing(20, "B", father=11))
    placed = (3, "m_Name", "Tree"), (4, "m_LocalPosition.x", 6), (4, "m_RootOrder", 0)
    unity.asset(
        "Level.unity",
        unity.instance(7, "Gone.prefab", *placed),
        unity.instance(8, "A.prefab"),
        unity.instance(6, "Loop.prefab"),
        unity.stripped("Transform", 9, 7, 4),
        unity.thing(20, "Nest", father=9),
    )
    assert unity.run().paths == ["assets/Level.scene"]
    assert "contain itself: Assets/A.prefab > Assets/B.prefab > Assets/A" in unity.notes("refused")
    assert "form a circle" in unity.notes("refused")
    assert unity.notes("lost").count("it is an empty object") == 3
    with unity.play():
        assert names(find("Tree")) == ["Nest"] and find("Nest").transform.x == 6


@pytest.mark.parametrize(
    ("copies", "depth", "reason"), [(1, 80, "nest over 16"), (99, 3, "limit of 50,000")]
)
def test_nesting_past_the_limits_is_refused_before_it_is_filled_in(unity, copies, depth, reason):
    unity.asset("0.prefab", unity.thing(10, "Leaf"))
    for level in range(1, depth + 1):
        inner = (unity.instance(100 + n, f"{level - 1}.prefab", father=11) for n in range(copies))
        unity.asset(f"{level}.prefab", unity.thing(10, "Branch"), *inner)
    with pytest.raises(fl.FootlightError, match=reason):
        unity.run(f"{depth}.prefab")
    assert not unity.project.exists()


def test_a_loss_is_reported_in_the_prefab_and_not_in_each_instance(unity):
    collider = "BoxCollider2D", {"m_Density": 1, "m_EdgeRadius": 0.25, "m_Novelty": 0}
    unity.asset("Lamp.prefab", unity.thing(10, "Lamp", ("Light", {}), collider))
    dense = unity.instance(8, "Lamp.prefab", (13, "m_Density", 4))
    unity.asset("Level.unity", unity.instance(7, "Lamp.prefab"), dense)
    assert {(note.path, note.place, note.text) for note in unity.run().notes} == {
        ("Assets/Lamp.prefab", "Lamp", "Light: Footlight has no such component."),
        (
            "Assets/Lamp.prefab",
            "Lamp",
            "BoxCollider2D: m_EdgeRadius is 0.25, which is not carried over.",
        ),
        ("Assets/Level.unity", "Lamp", "BoxCollider2D: m_Density is 4, which is not carried over."),
    }


def test_additions_may_have_ids_that_the_base_uses(unity, enemy):
    stripped = unity.stripped("Transform", 8, 7, 11), unity.stripped("GameObject", 9, 7, 10)
    added = unity.doc("CircleCollider2D", 12, m_GameObject=unity.ref(9))
    horn = unity.thing(20, "Horn", father=8)
    unity.asset("Big.prefab", unity.instance(7, enemy), *stripped, added, horn)
    unity.asset("Level.unity", unity.instance(7, "Big.prefab", (20, "m_Name", "Antler")))
    unity.run()
    assert not unity.problems()
    with unity.play():
        assert names(find("Enemy")) == ["Eye", "Gun", "Antler"]
        assert all(map(find("Enemy").get_component, (fl.Rigidbody, fl.CircleCollider)))
