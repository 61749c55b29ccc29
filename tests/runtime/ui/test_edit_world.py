"""UI in a world that is edited: it shows as in Play, and leaves the scene's file alone."""

import numpy as np
import pytest

import footlight as fl
from footlight import ui
from footlight.render import Renderer, ScreenSize, View, to_rgba
from footlight.scenes import Builder, SceneData, tree_records
from footlight.ui import builders
from footlight.world import World


@pytest.fixture
def world(qapp):
    world = World(playing=False)
    world.activate()
    yield world
    world.close()


def picture(world, view=None):
    screen = world.service(ScreenSize)
    target = np.empty((screen.height, screen.width), np.uint32)
    world.service(Renderer).draw(target, view)
    return to_rgba(target)


def everything(world):
    canvas = Builder(world).build(builders.records("canvas"))[0]
    canvas.add_component(ui.GridLayoutGroup, cell_size=(250, 150), spacing=(9, 9))
    for kind in builders.KINDS[1:]:
        Builder(world).build(builders.records(kind), canvas._entity)
    canvas.get_component_in_children(ui.InputField).text = "Typed"
    return canvas


def test_it_looks_as_in_play_and_drawing_changes_no_record(world):
    canvas = everything(world)
    records, screen = tree_records(world), world.service(ScreenSize)
    screen.width, screen.height = 1000, 700
    edited = picture(world)
    assert canvas.children[0].rect_transform.size_delta == (250, 150)
    assert tree_records(world) == records
    with fl.Game(scene=SceneData(records)) as game:
        for view in fl.GameObject.find("Canvas").get_components_in_children(ui.ScrollRect):
            view.auto_hide_scrollbars = False
        game.resize(1000, 700)
        game.step()
        assert np.array_equal(game.render(), edited) and not game.errors


def test_the_scene_view_shows_and_picks_a_screen_canvas_in_the_world(world):
    button = ui.create("button", ui.create("canvas"), label="")
    screen = world.service(ScreenSize)
    middle = screen.width / 2, screen.height / 2
    view = View(middle, screen.height / 2, background=(0, 0, 0, 1))
    assert np.array_equal(picture(world, view), picture(world))
    assert world.service(Renderer).pick(middle) == [button.game_object._entity]


def test_a_layout_that_is_switched_off_gives_the_files_values_back(world):
    canvas = everything(world)
    picture(world)
    canvas.get_component(ui.GridLayoutGroup).enabled = False
    picture(world)
    assert canvas.transform.find("Button").rect_transform.size_delta == (160, 40)


def test_a_control_that_is_taken_away_gives_its_parts_their_own_looks_back(world):
    canvas = ui.create("canvas")
    plain, removed = [], []
    for drawn_first, pictures in ((False, plain), (True, removed)):
        for kind, values in (("toggle", {"is_on": False}), ("input_field", {"text": "Typed"})):
            control = ui.create(kind, canvas, **values)
            owner = control.game_object
            if drawn_first:
                picture(world)
            fl.destroy_immediate(control)
            pictures.append(picture(world))
            fl.destroy_immediate(owner)
    assert np.array_equal(plain, removed)


def test_taking_ui_components_away_gives_the_pose_back(world):
    owner = fl.GameObject(position=(3, 4), rotation=30)
    before = tree_records(world)
    owner.add_component(ui.Canvas)
    picture(world)
    for kind in (ui.Canvas, ui.RectTransform):
        fl.destroy_immediate(owner.get_component(kind))
    assert tree_records(world) == before


def test_a_world_canvas_with_a_material_and_a_call_comes_from_a_file(folder, qapp):
    folder.write("grey.asset", '{"format": 1, "type": "fl.Material", "fields": {"greyscale": 1}}')
    call = {"target": {"object": "c"}, "method": "set_active", "arguments": [False]}
    components = [
        {"$type": "fl.Transform", "local_scale": [0.01, 0.01]},
        {"$type": "fl.ui.RectTransform", "anchored_position": [1, 0], "size_delta": [300, 200]},
        {"$type": "fl.ui.Canvas", "render_mode": "world_space"},
        {"$type": "fl.ui.Image", "color": [1, 0, 0, 1], "material": {"path": "assets/grey.asset"}},
        {"$type": "fl.ui.Button", "on_click": [call]},
    ]
    folder.scene({"id": "c", "name": "Sign", "components": components})
    with fl.Game(folder.root) as game:
        fl.GameObject().add_component(fl.Camera, background=(0, 0, 0, 1))
        sign, pixels = fl.GameObject.find("Sign"), game.render(200, 100)
        assert pixels[..., 0].astype(bool).sum() == 30 * 20 and len(set(pixels[50, 120, :3])) == 1
        game.input.move_mouse(120, 50)
        game.input.press("mouse 0")
        game.input.release("mouse 0")
        game.step()
        assert not sign.active_self and not game.errors
