import numpy as np
import pytest

import footlight as fl

pytestmark = pytest.mark.usefixtures("running_game")

SPRITES = [fl.Sprite(fl.Sprite.square().texture) for _ in range(3)]


class Walker(fl.Behaviour):
    steps: int = 0
    waited: bool = False

    def step(self):
        self.steps += 1

    def wait_for(self, wait):
        yield wait
        self.waited = True


@pytest.fixture
def animator():
    owner = fl.GameObject("Hero")
    owner.add_component(Walker)
    animator = owner.add_component(fl.Animator)
    timing = [(0.1, ""), (0.2, "step"), (0.1, "")]
    frames = [fl.AnimationFrame(s, *rest) for s, rest in zip(SPRITES, timing, strict=True)]
    animator.add("run", fl.AnimationClip(frames=frames))
    animator.add("die", fl.AnimationClip(frames=frames, loop=False))
    return animator


def shown(animator):
    return SPRITES.index(animator.get_component(fl.SpriteRenderer).sprite)


def test_playing_every_frame_does_not_restart_and_each_frame_has_its_time(running_game, animator):
    seen = []
    for _ in range(8):
        animator.play("run")
        seen.append(shown(animator))
        running_game.step(6)
    assert seen == [0, 1, 1, 2] * 2


def test_a_long_frame_skips_no_event(running_game, animator):
    animator.play("run")
    animator.speed = 4
    running_game.step(1, 0.3)
    assert (animator.get_component(Walker).steps, shown(animator)) == (3, 0)


def test_a_clip_that_does_not_loop_holds_its_end_and_can_be_waited_for(running_game, animator):
    walker = animator.get_component(Walker)
    walker.start_coroutine(walker.wait_for(animator.play("die")))
    running_game.step(23)
    assert not walker.waited
    running_game.step(2)
    animator.play("die")
    assert (walker.waited, animator.is_playing, shown(animator)) == (True, False, 2)
    with pytest.raises(fl.FootlightError, match=r"Hero has no clip 'rnu'\. Did you mean run"):
        animator.play("rnu")


def test_tweens_move_numbers_vectors_and_colours_and_can_be_waited_for(running_game, animator):
    walker, renderer = animator.get_component(Walker), animator.get_component(fl.SpriteRenderer)
    fl.tween(walker, "steps", 10, 1, "linear")
    fl.tween(renderer, "color", (0, 0, 0, 1), 1, fl.Ease.out_back)
    move = fl.tween(walker.transform, "position", (4, 8), 1, "in_quad")
    walker.start_coroutine(walker.wait_for(move))
    running_game.step(30)
    assert (walker.steps, *walker.transform.position) == pytest.approx((5, 1, 2))
    running_game.step(31)
    assert (walker.transform.position, renderer.color) == ((4, 8), fl.Color.black)
    assert walker.waited


def test_a_tween_gives_way_to_a_later_one_waits_its_delay_and_ends_with_its_target(running_game):
    transform = fl.GameObject().transform
    first = fl.tween(transform, "x", 100, 1)
    second = fl.tween(transform, "x", 2, 1, "linear", delay=0.5)
    running_game.step(60)
    assert first.done and transform.x == pytest.approx(1)
    fl.destroy(transform.game_object)
    running_game.step()
    assert second.done


@pytest.mark.parametrize("name", [n for n in vars(fl.Ease) if n.startswith(("in_", "out_"))])
def test_each_easing_runs_from_0_to_1_without_a_jump(name):
    values = list(map(getattr(fl.Ease, name), np.linspace(0, 1, 1001)))
    assert (values[0], values[-1]) == pytest.approx((0, 1), abs=1e-9)
    assert np.abs(np.diff(values)).max() < 0.02


def test_the_camera_follows_outside_its_dead_zone_and_within_its_limits(running_game):
    target = fl.GameObject().transform
    options = {"dead_zone": (4, 2), "smoothing": 0, "limited": True, "highest": (20, 6)}
    camera = fl.GameObject().add_component(fl.CameraFollow, target=target, **options).transform
    running_game.resize(200, 100)
    running_game.step()
    for place, expected in (((1.5, 0.5), (0, 0)), ((5, -3), (3, -2)), ((99, 99), (10, 1))):
        target.position = place
        running_game.step()
        assert tuple(camera.position) == pytest.approx(expected)


def test_a_clips_speed_scales_all_its_frames(running_game):
    frames = [fl.AnimationFrame(fl.Sprite.square(), 0.4) for _ in range(4)]
    clip = fl.AnimationClip(frames=frames, speed=4)
    animator = fl.GameObject().add_component(fl.Animator)
    animator.add("run", clip)
    animator.play("run")
    running_game.step(5, 0.05)
    assert (animator.frame, clip.length) == (2, pytest.approx(0.4))


def test_a_cameras_limits_are_fitted_to_the_level_without_its_backdrop():
    tiles = fl.TileSet(tiles={"wall": fl.Tile([fl.Sprite.square()])})
    level, sky = (
        fl.GameObject(position=(1, 0)).add_component(fl.Tilemap, tile_set=tiles) for _ in "ab"
    )
    level.box_fill((-3, -2), (20, 9), "wall")
    sky.box_fill((-90, 0), (90, 0), "wall")
    sky.game_object.add_component(fl.Parallax)
    follow = fl.GameObject().add_component(fl.CameraFollow)
    follow.fit_limits()
    assert (follow.limited, follow.lowest, follow.highest) == (True, (-2, -2), (22, 10))
    level.box_fill((-3, -1), (20, 9), None)
    follow.fit_limits()
    assert (follow.lowest, follow.highest) == ((-2, -2), (22, 13))


def test_parallax_moves_by_its_share_and_repeats(running_game):
    camera = fl.GameObject(position=(10, 4)).add_component(fl.Camera).transform
    hills = fl.GameObject(position=(1, 1))
    hills.add_component(fl.Parallax, follow=(0.75, 0.5), repeat=(8, 0))
    running_game.step()
    assert hills.transform.position == (8.5, 3)
    camera.x = 100
    running_game.step()
    assert hills.transform.x == 76 + 3 * 8


@pytest.mark.parametrize("pivot", [(0.5, 0.5), (0, 0)])
def test_a_repeated_sprite_leaves_no_gap_wherever_the_camera_goes(running_game, pivot):
    camera = fl.GameObject().add_component(fl.Camera, background=(0, 0, 0)).transform
    white = fl.Texture.from_array(np.full((48, 40, 4), 255, np.uint8), filter="nearest")
    sky = fl.GameObject(position=(30, 1))
    sky.transform.local_scale = 1.5, 1
    renderer = sky.add_component(fl.SpriteRenderer, sprite=fl.Sprite(white, 16, pivot=pivot))
    parallax = sky.add_component(fl.Parallax, repeat_sprite="both")
    for camera.position in ((0, 0), (3.37, -9.1), (-5000.21, 77.7)):
        renderer.color = 0, 1, 0
        running_game.step()
        assert (running_game.render(320, 180)[..., :3] == (0, 255, 0)).all()
    parallax.repeat_sprite = "no"
    running_game.step(2)
    assert not sky.transform.child_count and not running_game.errors


def test_a_shake_moves_the_view_alone_and_dies_away(running_game):
    camera = fl.GameObject().add_component(fl.Camera)
    camera.shake(0.5, 0.5)
    running_game.step(3)
    assert 0 < camera.view.center.magnitude < 0.71 and camera.transform.position == (0, 0)
    running_game.step(30)
    assert camera.view.center == (0, 0)


def test_pixel_perfect_shows_every_texel_at_one_whole_size(running_game):
    options = {"orthographic_size": 0.9, "pixel_perfect": 16, "background": (0, 0, 0)}
    fl.GameObject(position=(0.013, 0.2)).add_component(fl.Camera, **options)
    stripes = np.full((16, 64, 4), 255, np.uint8)
    stripes[:, ::2, 0] = 0
    sprite = fl.Sprite(fl.Texture.from_array(stripes, filter="nearest"), pixels_per_unit=16)
    fl.GameObject().add_component(fl.SpriteRenderer, sprite=sprite)
    edges = np.flatnonzero(np.diff(running_game.render(133, 77)[40, :, 0]))
    assert set(np.diff(edges)) == {3}


def square(name, y=0.0, parent=None, order=0):
    owner = fl.GameObject(name, parent=parent, position=(0, y))
    owner.add_component(fl.SpriteRenderer, sprite=fl.Sprite.square(), sorting_order=order)
    return owner


def front_first(game):
    picked = game.world.service(fl.render.Renderer).pick((0, 0))
    return "".join(game.world.object(entity).name for entity in picked)


def test_a_layer_can_sort_by_y_and_a_group_sorts_as_one(running_game):
    a = square("a", 0.1)
    square("b", -0.1), square("c", 0.3)
    square("h", -0.3, parent=a, order=5)
    inner = square("i", 0.4, parent=a, order=-5)
    square("j", 0, parent=inner, order=9)
    assert front_first(running_game) == "jhcbai"
    running_game.project.settings.sort_by_y = ["Default"]
    assert front_first(running_game) == "jhbaci"
    a.add_component(fl.SortingGroup)
    assert front_first(running_game) == "bjhaic"
    nested = inner.add_component(fl.SortingGroup, sorting_order=-1)
    assert front_first(running_game) == "bhajic"
    nested.sort_at_root = True
    assert front_first(running_game) == "bhacji"


def test_a_tween_ends_when_a_pool_takes_its_object_back(running_game):
    template = fl.GameObject("Spark")
    pool = fl.GameObject().add_component(fl.GameObjectPool, template=template)
    spark = pool.get()
    fl.tween(spark.transform, "x", 9, 1)
    pool.release(spark)
    assert pool.get((0, 0)) is spark
    running_game.step(5)
    assert spark.transform.x == 0


def test_a_float_field_that_holds_a_whole_number_is_tweened_smoothly(running_game, animator):
    animator.speed = 0
    fl.tween(animator, "speed", 1, 1, "linear")
    running_game.step(15)
    assert animator.speed == pytest.approx(0.25)


def test_one_nan_does_not_stop_a_clip_or_lose_the_camera(running_game, animator):
    camera = fl.GameObject().add_component(fl.CameraFollow, target=animator.transform)
    animator.play("run")
    animator.speed = animator.transform.x = float("nan")
    running_game.step(2)
    animator.speed = animator.transform.x = 1
    running_game.step(8)
    assert shown(animator) == 1 and 0 < camera.transform.x <= 1


def test_an_event_that_is_a_coroutine_is_started(running_game, animator):
    class Flasher(fl.Behaviour):
        flashes: int = 0

        def step(self):
            yield
            self.flashes += 1

    flasher = animator.game_object.add_component(Flasher)
    animator.play("die")
    running_game.step(30)
    assert flasher.flashes == 1
