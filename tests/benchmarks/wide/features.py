"""Physics, animation, sound, particles and tilemaps."""

import math

import numpy as np

import footlight as fl
from wide.inputs import camera
from wide.trial import case

STEP = 0.02


def _body(place, parent=None):
    owner = fl.GameObject(position=place, parent=parent)
    owner.add_component(fl.CircleCollider, radius=0.4)
    return owner.add_component(fl.Rigidbody)


class Touch(fl.Behaviour):
    touches: int = 0

    def on_collision_stay(self, collision):
        self.touches += 1


@case(30)
def bodies(trial, size):
    game = trial.game()
    fl.GameObject(position=(0, -0.9)).add_component(fl.BoxCollider, size=(4 * size, 1))
    with trial.step("make and take a first step"):
        made = [_body((n, 0)) for n in range(size)]
        scripts = [each.game_object.add_component(Touch) for each in made]
        game.step(1, STEP)
    trial.repeat("a step with all on one floor", lambda: game.step(1, STEP))
    assert scripts[-1].touches
    with trial.step("a ray at each"):
        hits = [fl.Physics.raycast((n, 5), (0, -1), 9) for n in range(size)]
    assert hits[-1].collider.game_object is made[-1].game_object
    with trial.step("the contacts of each"):
        assert all(each.get_component(fl.CircleCollider).get_contacts() for each in made)
    with trial.step("destroy each"):
        for each in made:
            fl.destroy(each.game_object)
        game.step(1, STEP)
    assert fl.Physics.overlap_point((0, 0)) is None


@case(50)
def static_colliders(trial, size):
    game = trial.game()
    with trial.step("make a row and take a first step"):
        for n in range(size):
            fl.GameObject(position=(n, -1)).add_component(fl.BoxCollider, size=(1, 1))
        ball = _body((1, 0))
        game.step(1, STEP)
    trial.repeat("a step with one body", lambda: game.step(1, STEP), flat=True)

    def add_one():
        fl.GameObject(position=(-5, 5)).add_component(fl.BoxCollider)
        game.step(1, STEP)

    trial.repeat("add one and step", add_one, flat=True)
    mover = fl.GameObject(position=(3, 1)).add_component(fl.CharacterController)
    trial.repeat("move a character", lambda: mover.move((0.1, -2)), flat=True)
    assert ball.transform.y > -0.5 and mover.is_grounded


@case(10)
def compound_body(trial, size):
    game, top = trial.game(), fl.GameObject()
    body = top.add_component(fl.Rigidbody)
    with trial.step("add colliders and step"):
        for n in range(size):
            fl.GameObject(parent=top, position=(n, 0)).add_component(fl.BoxCollider)
        game.step(1, STEP)
    with trial.step("destroy"):
        speed = body.velocity.y
        fl.destroy(top)
        game.step(1, STEP)
    assert speed < 0


@case(20)
def joints(trial, size):
    game = trial.game()
    hub, made = _body((0, 9)), [_body((n, 0)) for n in range(size)]
    with trial.step("hinge a chain, spring each to a hub, and step"):
        for each, before in zip(made, [None, *made], strict=False):
            each.game_object.add_component(fl.HingeJoint, connected_body=before)
            each.game_object.add_component(fl.SpringJoint, connected_body=hub)
        game.step(1, STEP)
    trial.repeat("a step", lambda: game.step(1, STEP))
    assert abs(made[0].transform.y) < 0.1
    with trial.step("destroy each"):
        for each in made:
            fl.destroy(each.game_object)
        game.step(1, STEP)


@case(5)
def polygon(trial, size):
    game, turn = trial.game(), math.tau / size
    reach = [9 + n % 2 for n in range(size)]
    points = [(r * math.cos(n * turn), r * math.sin(n * turn)) for n, r in enumerate(reach)]
    with trial.step("a concave collider's first step"):
        fl.GameObject().add_component(fl.PolygonCollider, points=points)
        game.step(1, STEP)
    assert fl.Physics.overlap_point((1, 0.3))


@case(100)
def tweens(trial, size):
    game = trial.game()
    looks = [fl.GameObject().add_component(fl.SpriteRenderer) for _ in range(size)]
    for name, targets, to in (
        ("x", [each.transform for each in looks], 5.0),
        ("position", [each.transform for each in looks], (1, 2)),
        ("color", looks, (1, 0, 0, 1)),
    ):
        with trial.step("start"):
            for each in targets:
                fl.tween(each, name, to, 0.2, "out_quad")
        trial.repeat(f"a frame of {name}", game.step)
        game.step(1, 0.3)
        assert getattr(targets[-1], name) == to


@case(100)
def animators(trial, size):
    game, sprites = trial.game(), [fl.Sprite.square(), fl.Sprite.circle()]
    clip = fl.AnimationClip(frames=[fl.AnimationFrame(each, 1 / 60) for each in sprites])
    with trial.step("add and play"):
        for _ in range(size):
            animator = fl.GameObject().add_component(fl.Animator)
            animator.add("walk", clip)
            animator.play("walk")
    trial.repeat("a frame in which all change", game.step)
    assert animator.get_component(fl.SpriteRenderer).sprite is sprites[1]


@case(30)
def sounds(trial, size):
    game, clip = trial.game(), fl.AudioClip.from_array(np.full(48_000, 0.01))
    camera()
    heard = fl.Audio.record()
    with trial.step("play in one frame"):
        for _ in range(size):
            fl.Audio.play(clip)
        game.step()
    with trial.step("add sources"):
        for n in range(size):
            owner = fl.GameObject(position=(n, 0))
            owner.add_component(fl.AudioSource, clip=clip, spatial=True).play()
        game.step()
    trial.repeat("a frame", game.step)
    assert heard().any()


@case(10)
def effects(trial, size):
    game = trial.game()
    camera()

    def frame():
        for each in systems:
            each.transform.x += 0.2
        game.step()
        game.render(64, 64)

    with trial.step("add particle systems and trails"):
        systems = [fl.GameObject().add_component(fl.ParticleSystem) for _ in range(size)]
        for each in systems:
            each.game_object.add_component(fl.TrailRenderer)
            each.emit(10)
        frame()
    trial.repeat("a frame", frame)
    assert systems[-1].particle_count >= 10
    with trial.step("destroy"):
        for each in systems:
            fl.destroy(each.game_object)
        game.step()


@case(100)
def long_line(trial, size):
    game, points = trial.game(), [(n / size, 0) for n in range(size)]
    camera()
    line = fl.GameObject().add_component(fl.LineRenderer, positions=points, width=1)
    with trial.step("set each point and draw"):
        for n in range(size):
            line.set_position(n, (8 * n / size - 4, 0))
        picture = game.render(64, 64)
    assert picture[32, 16].tolist() != picture[0, 0].tolist()


@case(1000)
def tilemap(trial, size):
    game, side = trial.game(), math.isqrt(size) // 2 * 2
    camera()
    tiles = fl.TileSet(tiles={"wall": fl.Tile([fl.Sprite.square()], collider="solid")})
    level = fl.GameObject().add_component(fl.Tilemap, tile_set=tiles)
    walls = [(x, y) for y in range(1, side, 4) for x in range(side) if (x + 3 * y) % 11]
    with trial.step("set a quarter of the cells one by one"):
        for cell in walls:
            level.set_tile(cell, "wall")
    with trial.step("read each"):
        assert all(map(level.is_solid, walls))
    with trial.step("build its collider"):
        level.game_object.add_component(fl.TilemapCollider)
        game.step(1, STEP)
    with trial.step("find a path across"):
        assert level.find_path((0, 0), (side - 1, side))
    for n in range(3):
        with trial.step("dig one cell, step and draw", flat=True):
            level.set_tile(walls[n], None)
            game.step(1, STEP)
            game.render(64, 64)
    with trial.step("flood fill"):
        level.flood_fill((0, 2), "wall")
    assert level.is_solid((side - 1, 2))
