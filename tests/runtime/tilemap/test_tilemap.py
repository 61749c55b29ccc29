import json
import math
import random

import numpy as np
import pytest

import footlight as fl
from footlight.log import Log
from footlight.render import Renderer
from footlight.scenes import SceneData, dump_scene, parse_scene, tree_records

pytestmark = pytest.mark.usefixtures("running_game")


def sprite(*rows, filter="nearest"):
    """Of red values, the top row first."""
    rgba = np.zeros((len(rows), len(rows[0]), 4), np.uint8)
    rgba[..., 0], rgba[..., 3] = rows, 255
    return fl.Sprite(fl.Texture.from_array(rgba, filter=filter))


def make_map(**more):
    shapes = ("none", "solid", "one_way", "slope_up", "slope_down")
    tiles = {shape: fl.Tile([sprite([255])], shape) for shape in shapes} | more
    owner = fl.GameObject("Map")
    tilemap = owner.add_component(fl.Tilemap, tile_set=fl.TileSet(tiles=tiles))
    owner.add_component(fl.TilemapCollider)
    return tilemap


def reds(game, center, cells, pixels=1):
    camera = fl.Camera.main or fl.GameObject().add_component(fl.Camera, background=(0, 0, 0))
    camera.transform.position, camera.orthographic_size = center, cells / 2
    return game.render(cells * pixels, cells * pixels)[..., 0]


def text_of(game):
    return dump_scene(SceneData(tree_records(game.world)))


@pytest.mark.parametrize("seed", range(5))
def test_cells_match_a_plain_model_and_survive_the_file(running_game, seed):
    names = ["solid", "a b/c:*%", ".", "草"]
    rng, model, tilemap = random.Random(seed), {}, make_map(**dict.fromkeys(names, fl.Tile()))
    for _ in range(30):
        x, y, tile = rng.randrange(-40, 40), rng.randrange(-40, 40), rng.choice([None, *names])
        right, top, flips = x + rng.randrange(20), y + rng.randrange(3), (rng.random() < 0.3, False)
        tilemap.box_fill((right, y), (x, top), tile, *flips)
        cells = ((i, j) for i in range(x, right + 1) for j in range(y, top + 1))
        model |= dict.fromkeys(cells, (tile, flips if tile else (False, False)))
        if filled := [cell for cell, (tile, _) in model.items() if tile]:
            assert tilemap.cell_bounds == (*np.min(filled, 0), *np.ptp(filled, 0) + 1)
    with fl.Game(scene=parse_scene(text_of(running_game), "a.scene"), log=Log()):
        again = fl.instantiate(fl.GameObject.find("Map")).get_component(fl.Tilemap)
        assert {cell: (again.get_tile(cell), again.get_flips(cell)) for cell in model} == model


def test_one_tile_changes_one_line(running_game):
    tilemap = make_map()
    tilemap.box_fill((0, 0), (60, 60), "solid")
    before = text_of(running_game).splitlines()
    tilemap.set_tile((20, 20), "one_way", flip_x=True)
    (line,) = set(text_of(running_game).splitlines()) - set(before)
    assert line.startswith('    "1,1": ') and "solid*4 one_way:x solid*11" in line


def test_a_damaged_chunk_is_named_and_kept():
    tilemap = {"$type": "fl.Tilemap", "chunks": {"0,0": "grass*17"}}
    text = json.dumps({"format": 1, "objects": [{"id": "a", "name": "M", "components": [tilemap]}]})
    with fl.Game(scene=parse_scene(text, "a.scene"), log=Log()) as game:
        assert fl.GameObject.find("M").get_component(fl.Tilemap).get_tile((0, 0)) is None
        assert "M: Chunk 0,0 is damaged" in game.errors[0] and "grass*17" in text_of(game)


def test_tiles_are_drawn_flipped_and_animated_however_far_out(running_game):
    blink = fl.Tile([sprite([50]), sprite([60])], seconds=0.5)
    tilemap, far = make_map(corner=fl.Tile([sprite([1, 2], [3, 4])]), blink=blink), 10**6
    tilemap.set_tile((far - 1, 0), "corner")
    tilemap.set_tile((far, 0), "corner", flip_x=True)
    tilemap.set_tile((far - 1, -1), "corner", flip_y=True)
    tilemap.set_tile((far, -1), "blink")
    picture = [[1, 2, 2, 1], [3, 4, 4, 3], [3, 4, 50, 50], [1, 2, 50, 50]]
    assert reds(running_game, (far, 0), 2, 2).tolist() == picture
    running_game.step(31)
    assert reds(running_game, (far, 0), 2, 2)[3, 3] == 60


def test_an_auto_tile_follows_its_neighbours_across_chunks(running_game):
    tilemap = make_map(wall=fl.Tile([sprite([n + 1]) for n in range(16)], mode="auto"))
    tilemap.box_fill((-2, -1), (0, 1), "wall")
    assert reds(running_game, (-0.5, 0.5), 3).tolist() == [[1, 2, 3], [5, 6, 7], [9, 10, 11]]
    tilemap.box_fill((0, -1), (0, 1), None)
    assert reds(running_game, (-0.5, 0.5), 3).tolist() == [[1, 3, 0], [5, 7, 0], [9, 11, 0]]


def test_a_filtered_field_has_no_gap_and_no_bleeding_at_any_zoom(running_game):
    sheet = sprite(*[[200] * 16 + [255] * 16] * 16, filter="linear").texture
    make_map(red=fl.Tile([fl.Sprite(sheet, rect=(0, 0, 16, 16))])).box_fill(
        (-40, -40), (40, 40), "red"
    )
    camera = fl.GameObject().add_component(fl.Camera, orthographic_size=180 / 16 / 1.37 / 2)
    for step in range(40):
        camera.transform.position = step * 0.37, step * -0.125
        assert set(np.unique(running_game.render(320, 180)[..., 0])) == {200}


def test_flood_fill_stays_inside_a_wall():
    tilemap = make_map()
    tilemap.box_fill((0, 0), (30, 30), "solid")
    tilemap.box_fill((1, 1), (29, 29), None)
    tilemap.box_fill((10, 0), (10, 28), "solid")
    tilemap.box_fill((20, 0), (20, 30), "solid")
    tilemap.flood_fill((5, 5), "none")
    assert [tilemap.get_tile((x, 3)) for x in (1, 19, 21, -1)] == ["none", "none", None, None]


@pytest.mark.parametrize("diagonal", [False, True])
def test_paths_are_as_short_as_a_plain_search_finds(diagonal):
    rng, tilemap = random.Random(3), make_map()
    tilemap.box_fill((-1, -1), (20, 20), "solid")
    free = {(x, y) for x in range(20) for y in range(20) if rng.random() > 0.3} | {(0, 0)}
    free |= {(x, x // 2) for x in range(20)} | {(x + 1, x // 2) for x in range(19)}
    for cell in free:
        tilemap.set_tile(cell, None)

    def near(x, y):
        steps = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if diagonal or not (i and j)]
        return [
            (x + i, y + j) for i, j in steps if {(x + i, y + j), (x + i, y), (x, y + j)} <= free
        ]

    cost, waiting = {(0, 0): 0}, [(0, 0)]
    for cell in waiting:
        for other in near(*cell):
            if cost[cell] + math.dist(cell, other) < cost.get(other, math.inf) - 1e-9:
                cost[other] = cost[cell] + math.dist(cell, other)
                waiting.append(other)
    for goal in sorted(free)[::5]:
        path = tilemap.find_path((0, 0), goal, diagonal)
        assert (path is None) == (goal not in cost)
        if path:
            assert all(b in near(*a) for a, b in zip(path, path[1:], strict=False))  # noqa: RUF007
            assert sum(map(math.dist, path, path[1:])) == pytest.approx(cost[goal])


def test_a_box_slides_along_100_tiles_with_no_snag_and_no_bump(running_game):
    make_map().box_fill((-2, -3), (102, -1), "solid")
    box = fl.GameObject(position=(0, 0.5))
    box.add_component(fl.BoxCollider, size=(1, 1))
    body, heights = box.add_component(fl.Rigidbody), []
    running_game.step(30)
    for _ in range(500):
        body.velocity = (10, body.velocity.y)
        running_game.step(1, 0.02)
        heights.append(box.transform.y)
    assert box.transform.x > 98 and np.ptp(heights) < 0.01 and abs(box.transform.rotation) < 1


@pytest.mark.parametrize(
    ("tile", "flips", "height"),
    [
        ("solid", (), 1),
        ("one_way", (), 1),
        ("slope_up", (), 0.25),
        ("slope_down", (), 0.75),
        ("slope_up", (True,), 0.75),
        ("slope_up", (False, True), 1),
    ],
)
def test_the_collider_follows_each_tile_s_shape_and_painting(tile, flips, height):
    tilemap = make_map()
    assert not fl.Physics.raycast((15.25, 5), (0, -1), 10)
    tilemap.set_tile((15, 0), tile, *flips)
    assert fl.Physics.raycast((15.25, 5), (0, -1), 10).point.y == pytest.approx(height, abs=0.02)
    tilemap.set_tile((15, 0), "none")
    assert not fl.Physics.raycast((15.25, 5), (0, -1), 10)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("flip_x", [False, True])
def test_a_tile_is_mirrored_and_then_turned(running_game, rotation, flip_x):
    picture = np.array([[1, 2], [3, 4]])
    make_map(corner=fl.Tile([sprite(*picture)])).set_tile((0, 0), "corner", flip_x, False, rotation)
    expected = np.rot90(picture[:, ::-1] if flip_x else picture, rotation // 90)
    assert reds(running_game, (0.5, 0.5), 1, 2).tolist() == expected.tolist()
    with fl.Game(scene=parse_scene(text_of(running_game), "a.scene"), log=Log()):
        again = fl.GameObject.find("Map").get_component(fl.Tilemap)
        assert (again.get_flips((0, 0)), again.get_rotation((0, 0))) == ((flip_x, False), rotation)


def test_large_tiles_show_from_cells_out_of_sight_and_overlap_in_order(running_game):
    def wide(red, **more):
        return fl.Tile([fl.Sprite(sprite([red] * 40).texture, pixels_per_unit=1)], **more)

    tilemap = make_map(a=wide(10), b=wide(20), raised=wide(30, offset=(0, 2), color=(0.5, 1, 1)))
    tilemap.sizing = "corner"
    for cell, name in (((15, 0), "a"), ((16, 0), "b"), ((15, -1), "raised")):
        tilemap.set_tile(cell, name)
    assert reds(running_game, (50, 1), 2).tolist() == [[15, 15], [20, 20]]
    tilemap.sort_order = "top_right"
    assert reds(running_game, (55, 1), 2).tolist() == [[15, 0], [10, 20]]
    tilemap.sizing = "pivot"
    assert reds(running_game, (-3.5, 0.5), 1).tolist() == [[10]]
    assert reds(running_game, (37.5, 0.5), 1).tolist() == [[0]]


def test_frames_can_have_their_own_durations(running_game):
    blink = fl.Tile([sprite([n]) for n in (1, 2, 3)], seconds=0.2, durations=[0.1, 0.3])
    make_map(blink=blink).set_tile((0, 0), "blink")
    running_game.step(1, 0.05)
    seen = []
    for _ in range(7):
        seen.append(reds(running_game, (0.5, 0.5), 1).item())
        running_game.step(1, 0.1)
    assert seen == [1, 2, 2, 2, 3, 3, 1]


def test_from_far_away_a_cell_is_its_mean_colour_and_follows_painting(running_game):
    tree = fl.Tile([sprite([7])], scale=(9, 9))
    tilemap = make_map(mixed=fl.Tile([sprite([100, 200])]), tree=tree)
    tilemap.box_fill((-200, -200), (199, 199), "mixed")
    assert (reds(running_game, (0, 0), 400) == 150).all()
    tilemap.set_tile((-200, 199), "solid")
    tilemap.set_tile((0, 0), "tree")
    picture = reds(running_game, (0, 0), 400)
    assert picture[0, :2].tolist() == [255, 150] and (picture == 7).sum() == 81
    assert running_game.world.service(Renderer).stats.sprites < 10


def test_the_ground_is_filled(running_game):
    make_map().box_fill((-20, -20), (20, -1), "solid")
    assert fl.Physics.overlap_point((3.3, -9.5)) and not fl.Physics.overlap_point((3.3, 0.5))


@pytest.mark.parametrize(
    "outline",
    [[(0, 0), (1, 0), (1, 0.5), (0, 0.5)], [(0, 0.5), (0.3, 0), (0.5, 0.3), (1, 0), (1, 0.5)]],
)
def test_a_box_slides_along_custom_shapes(running_game, outline):
    tilemap = make_map(low=fl.Tile([sprite([1])], "custom", outlines=[outline]))
    tilemap.box_fill((-2, -1), (42, -1), "low")
    box = fl.GameObject(position=(0, 0))
    box.add_component(fl.BoxCollider, size=(1, 1))
    body, heights = box.add_component(fl.Rigidbody), []
    for _ in range(200):
        body.velocity = (10, body.velocity.y)
        running_game.step(1, 0.02)
        heights.append(box.transform.y)
    assert box.transform.x > 39 and np.abs(heights).max() < 0.02
    tilemap.set_tile((5, 5), "low", rotation=90)
    assert fl.Physics.overlap_point((5.55, 5.5)) and not fl.Physics.overlap_point((5.45, 5.5))


def test_a_custom_collider_with_no_outline_takes_its_sprite_s():
    rgba = np.zeros((8, 8, 4), np.uint8)
    rgba[4:, :4] = 255
    tilemap = make_map(rock=fl.Tile([fl.Sprite(fl.Texture.from_array(rgba))], "custom"))
    tilemap.set_tile((0, 0), "rock")
    hits = [bool(fl.Physics.overlap_point((x, y))) for y in (0.2, 0.8) for x in (0.2, 0.8)]
    assert hits == [True, False, False, False]


def test_mistakes_raise_with_a_way_out():
    tilemap = make_map()
    with pytest.raises(fl.FootlightError, match="Did you mean solid"):
        tilemap.set_tile((0, 0), "soild")
    with pytest.raises(TypeError, match="world_to_cell"):
        tilemap.get_tile(fl.Vec2(0.5, 1))
    with pytest.raises(fl.FootlightError, match="at most"):
        tilemap.box_fill((0, 0), (10**6, 10**6), "solid")


@pytest.mark.parametrize("shape", ["box", "capsule"])
def test_a_character_stays_grounded_over_a_chunks_seam_and_down_a_slope(shape):
    tilemap = make_map()
    tilemap.box_fill((14, -1), (20, -1), "solid")
    tilemap.box_fill((14, 0), (16, 0), "solid")
    tilemap.set_tile((17, 0), "slope_down")
    mover = fl.GameObject().add_component(fl.CharacterController, size=(0.55, 0.85), shape=shape)
    for start in np.arange(15.5, 17.5, 0.0031):
        mover.transform.position = (start, 1.5)
        mover.move((0, -1))
        mover.move((0.05, -0.003))
        assert mover.is_grounded, start


def test_a_sprite_of_the_same_order_is_in_front_of_the_tiles(running_game):
    make_map().set_tile((0, 0), "none")
    hero = fl.GameObject().add_component(fl.SpriteRenderer, sprite=sprite([90]))
    hero.transform.local_scale = (900, 900)
    assert reds(running_game, (0.5, 0.5), 1).tolist() == [[90]]


def test_a_trigger_is_entered_and_left_once_however_deep_it_is(running_game):
    class Diver(fl.Behaviour):
        def on_trigger_enter(self, other):
            heard.append(("enter", round(self.transform.y)))

        def on_trigger_exit(self, other):
            heard.append(("exit", round(self.transform.y)))

    heard, water, diver = [], make_map(), fl.GameObject()
    water.box_fill((-3, -20), (3, -3), "solid")
    water.set_tile((9, 0), "slope_up")
    running_game.step(2)
    water.get_component(fl.TilemapCollider).is_trigger = True
    diver.add_component(fl.CircleCollider, radius=0.1)
    diver.add_component(fl.Rigidbody, gravity_scale=0).velocity = (0, -10)
    diver.add_component(Diver)
    running_game.step(150)
    assert heard == [("enter", -2), ("exit", -20)]
    assert fl.Physics.overlap_point((9.7, 0.3)) and not fl.Physics.overlap_point((9.3, 0.7))
