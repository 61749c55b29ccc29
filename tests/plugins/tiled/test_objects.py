"""Shapes, properties, templates and prefabs."""

import json

import pytest

import footlight as fl
from footlight.assets import Project
from footlight_editor.model.project_check import check_project

DOOR = """
from dataclasses import dataclass
import footlight as fl

@dataclass
class Lock:
    strength: int = 1
    kind: str = "wood"

class Door(fl.Behaviour):
    open_speed: float = 1.0
    tint: fl.Color = fl.Color.white
    switch: fl.GameObject | None = None
    sign: fl.Sprite | None = None
    leads_to: str = ""
    lock: Lock = fl.field(default_factory=Lock)
"""


def prefab(studio, path, *types):
    top = {"id": "a", "name": "Top", "components": [{"$type": each} for each in types]}
    studio.write(path, json.dumps({"format": 1, "objects": [top]}))


def hit(x, y):
    """The collider at a pixel of the map."""
    return fl.Physics.overlap_point((x / 2, -y / 2))


def test_a_class_makes_its_prefab_and_properties_set_its_fields(studio):
    studio.write("door.py", DOOR)
    prefab(studio, "prefabs/Door.prefab", "Door", "fl.BoxCollider")
    lock = f'<property name="lock" type="class">{studio.properties(strength=5)}</property>'
    values = studio.properties(
        openSpeed=3,
        tint=("color", "#00ff0000"),
        switch=("object", 9),
        sign=("file", "sheet.png"),
        leads_to=("file", "maps/../next.tmx"),
        is_trigger=True,
        mood="grim",
        **{"Box Collider.one_way": True},
    ).replace("<properties>", f"<properties>{lock}", 1)
    door = f'<object id="1" class="door" x="2" width="4" height="8">{values}</object>'
    studio.map(studio.objects(f'{door}<object id="9" name="Lever" x="1" y="3"><point/></object>'))
    with studio.play() as game:
        owner, lever = fl.GameObject.find("Door"), fl.GameObject.find("Lever")
        script, box = owner.get_component("Door"), owner.get_component(fl.BoxCollider)
        assert (script.open_speed, script.tint, script.switch) == (3, (1, 0, 0, 0), lever)
        assert (script.sign, script.leads_to) == (fl.load("sheet.png"), "assets/next.tmx")
        assert (script.lock.strength, script.lock.kind) == (5, "wood")
        assert (owner.transform.position, box.size, box.is_trigger) == ((2, -2), (2, 4), True)
        assert box.one_way
        known = owner.get_component(fl.Properties)
        assert (known["mood"], known["switch"], known["lock"]) == ("grim", lever, {"strength": 5})
        assert lever.transform.position == (0.5, -1.5) and not game.errors
    (warning,) = check_project(Project.open(studio.root))
    assert warning.path == "assets/map.tmx" and "'mood' sets nothing" in warning.text


def test_a_prefab_that_is_made_later_takes_the_place_of_its_class(studio):
    studio.tileset('<tile id="0" type="Coin"/>')
    studio.map(studio.objects('<object id="1" gid="1" y="2"/>'))
    with studio.play() as game:
        assert fl.GameObject.find("Coin").get_component(fl.Properties).class_name == "Coin"
        prefab(studio, "Coin.prefab", "fl.CircleCollider")
        game.world.assets.refresh()
        game.step()
        assert isinstance(hit(1, 1), fl.CircleCollider) and studio.reds(game)[0] == [0] * 4


@pytest.mark.parametrize("template", ["t.tj", "t.tx"])
def test_an_instance_overrides_its_template_in_either_format(studio, template):
    studio.write(
        "kit/other.tsx", (studio.assets / "sheet.tsx").read_text().replace('"sheet.', '"../sheet.')
    )
    values = [{"name": "a", "type": "int", "value": 1}, {"name": "b", "type": "int", "value": 2}]
    base = {"gid": 7, "name": "Crate", "width": 8, "height": 2, "properties": values}
    tileset = {"firstgid": 5, "source": "other.tsx"}
    studio.write("kit/t.tj", json.dumps({"type": "template", "tileset": tileset, "object": base}))
    studio.write(
        "kit/t.tx",
        '<template><tileset firstgid="5" source="other.tsx"/><object gid="7" name="Crate" '
        f'width="8" height="2">{studio.properties(a=1, b=2)}</object></template>',
    )
    head = f'template="kit/{template}" y="2" width="2"'
    first = f'<object id="1" {head}>{studio.properties(b=3)}</object>'
    studio.map(studio.objects(f'{first}<object id="2" name="Other" gid="1" x="2" {head}/>'))
    with studio.play() as game:
        assert studio.reds(game)[0] == [21, 22, 1, 2]
        assert fl.GameObject.find("Crate").get_component(fl.Properties).values == {"a": 1, "b": 3}


@pytest.mark.parametrize(
    ("attributes", "shape", "inside", "outside"),
    [
        ('width="8" height="2" rotation="90"', "", (9, 17), (11, 11)),
        ('width="8" height="8"', "<ellipse/>", (14, 17.5), (10.5, 10.5)),
        ('width="16" height="4"', "<ellipse/>", (25, 12), (25, 10.5)),
        ('width="16" height="4"', "<capsule/>", (23, 10.5), (25.8, 10.2)),
        ("", '<polygon points="0,0 8,0 8,8 4,2 0,8"/>', (11, 15), (14, 15)),
    ],
)
def test_shapes_stop_things_in_layers_and_on_tiles(studio, attributes, shape, inside, outside):
    drawn = f'<object id="1" x="10" y="10" {attributes}>{shape}</object>'
    studio.tileset(f'<tile id="0">{studio.objects(drawn)}</tile>')
    mirrored = studio.objects(f'<object id="1" gid="{1 | 1 << 31}" y="2"/>')
    for body, place in (
        (studio.objects(drawn, 'visible="0"'), lambda x, y: (x, y)),
        (studio.layer(f"{1 | 1 << 29},0", 'visible="0"'), lambda x, y: (y, x)),
        (mirrored, lambda x, y: (2 - x, y)),
    ):
        studio.map(body)
        with studio.play() as game:
            assert not hit(*place(*inside)).is_trigger
            assert not hit(*place(*outside)) and not game.errors


def test_lines_zones_solid_layers_and_tile_properties(studio):
    studio.tileset(f'<tile id="2">{studio.properties(name="door", cost=2.5)}</tile>')
    line = '<object id="1" y="10"><polyline points="0,0 10,10"/></object>'
    crossed = '<object id="3" y="40"><polygon points="0,0 4,4 4,0 0,4"/></object>'
    zone = '<object id="2" type="Lava" x="20" width="2" height="2"/>'
    ground = studio.layer("1,0", more=studio.properties(solid=True, physics_layer=3))
    studio.map(ground + studio.objects(line + zone + crossed))
    with studio.play() as game:
        assert fl.Physics.raycast((2, -3), (0, -1), 9).point.y == pytest.approx(-7, abs=0.02)
        assert hit(21, 1).is_trigger and hit(1, 1).game_object.layer == 3 and not hit(3, 1)
        tilemap = fl.GameObject.find("Ground").get_component(fl.Tilemap)
        tilemap.set_tile((1, -1), "door")
        assert tilemap.get_tile((0, -1)) == "sheet_0" and not game.errors
        assert tilemap.get_properties((1, -1))["cost"] == 2.5


def test_text_is_shown_in_its_box(studio):
    text = '<text halign="right" color="#ff0000" pixelsize="20" underline="1">HH</text>'
    studio.map(studio.objects(f'<object id="1" x="8" y="4" width="92" height="30">{text}</object>'))
    with studio.play() as game:
        lit = [x for row in studio.reds(game, 120, 40) for x, red in enumerate(row) if red > 99]
        assert 60 < min(lit) < max(lit) <= 100
    (warning,) = check_project(Project.open(studio.root))
    assert "Object 1: lines under" in warning.text


def test_tile_objects_that_are_alike_keep_their_own_places_and_order(studio):
    def placed(number, more=""):
        return f'<object id="{number}" gid="1" x="{number}" y="{9 - number}" {more}/>'

    shown = placed(1) + placed(2, 'rotation="90"') + placed(3) + placed(4, 'rotation="90"')
    studio.map(studio.objects(shown + placed(5, 'visible="0"'), 'draworder="index"'))
    with studio.play():
        renderers = fl.GameObject.find("Things").get_components_in_children(fl.SpriteRenderer)
        places = [(1, -3.5), (1.5, -4), (2, -2.5), (2.5, -3), (3, -1.5)]
        assert [tuple(each.transform.position) for each in renderers] == places
        assert [each.transform.rotation for each in renderers] == [0, -90, 0, -90, 0]
        assert [each.sorting_order for each in renderers] == [-5, -4, -3, -2, -1]
        assert [each.enabled for each in renderers] == [True] * 4 + [False]


@pytest.mark.parametrize("parented", [False, True])
def test_a_map_s_first_instance_is_like_its_later_ones(studio, parented):
    studio.write("door.py", DOOR + "    def awake(self): self.woke_at = self.transform.x\n")
    prefab(studio, "Door.prefab", "Door")
    door = f'<object id="1" type="Door" x="4">{studio.properties(switch=("object", 2))}</object>'
    wall = '<object id="2" name="Wall" width="2" height="2"/>'
    studio.map(studio.layer("1,2") + studio.objects(door + wall))
    with fl.Game(studio.root) as game:
        parent = fl.GameObject(position=(0, 7)) if parented else None
        for left in (0, 10, 20):
            level = fl.instantiate(fl.load("map.tmx"), (left, 0), parent=parent)
            script = level.get_component_in_children("Door")
            assert (level.name, level.parent, script.woke_at) == ("map(Clone)", parent, left + 2)
            assert hit(2 * left + 1, 1).game_object is script.switch
            assert studio.reds(game, left=2 * left) == [[1, 2, 11, 12], [3, 4, 13, 14]]
            assert fl.SceneManager.scene_of(level) is fl.SceneManager.get_active_scene()
            fl.destroy_immediate(script.switch)
        assert not game.errors


def test_a_map_that_breaks_after_its_first_instance_can_still_be_made(studio):
    prefab(studio, "Door.prefab")
    studio.map(studio.objects('<object id="1" type="Door"/>'))
    with fl.Game(studio.root) as game:
        fl.instantiate(level := fl.load("map.tmx"))
        circle = {"format": 1, "objects": [{"id": "a", "prefab": {"path": "assets/map.tmx"}}]}
        game.world.assets.write("assets/Door.prefab", json.dumps(circle))
        assert "cannot contain itself" in game.errors.pop()
        assert fl.instantiate(level).transform.find("Things/Door")
