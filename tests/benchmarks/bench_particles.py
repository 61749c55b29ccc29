"""Moving and drawing particles and trails."""

import math
from functools import partial

import numpy as np
from harness import Row, interleave, timed

import footlight as fl
from footlight.render import Renderer

PARTICLES, SYSTEMS, TRAILS = 100_000, 1000, 200
STEP = 1 / 60


def fountains(systems):
    """The times of a step and of a picture, with PARTICLES in all."""
    each, random = PARTICLES // systems, np.random.default_rng(0)
    settings = {"rate_over_time": each, "max_particles": 2 * each, "start_lifetime": 1}
    settings |= {"lifetime_variation": 0, "start_size": 0.1, "gravity": (0, -2), "drag": 0.5}
    with fl.Game() as game:
        fl.GameObject().add_component(fl.Camera)
        made = [
            fl.GameObject(position=tuple(random.uniform(-1, 1, 2))).add_component(
                fl.ParticleSystem, shape="box", box_size=(14, 4), **settings
            )
            for _ in range(systems)
        ]
        game.step(70)
        times = timed(game.step, 21), timed(drawing(game), 5)
        assert abs(sum(system.particle_count for system in made) - PARTICLES) <= systems
        assert game.world.service(Renderer).stats.sprites > 0.95 * PARTICLES
    return times


def drawing(game):
    draw = partial(game.world.service(Renderer).draw, np.empty((720, 1280), np.uint32))
    draw()
    return draw


def numpy_step():
    """The same motion, deaths and births in whole-array numpy, reborn in place."""
    random, born = np.random.default_rng(0), PARTICLES // 60
    position, velocity = random.random((2, 2, PARTICLES))
    age, size = random.random((2, PARTICLES))

    def step():
        velocity[1] -= 2 * STEP
        velocity[:] *= math.exp(-0.5 * STEP)
        position[:] += velocity * STEP
        age[:] += STEP
        dead = np.flatnonzero(age >= 1)
        angle, speed = random.random((2, len(dead)))
        position[:, dead] = random.random((2, len(dead)))
        velocity[:, dead] = np.sin(angle) * speed, np.cos(angle) * speed
        age[dead], size[dead] = 0, random.random(len(dead))
        assert len(dead) < 3 * born

    return timed(step, 21)


def particles(rounds):
    contenders = {"one": partial(fountains, 1), "many": partial(fountains, SYSTEMS)}
    times = interleave(contenders | {"numpy": numpy_step}, rounds)
    for name, title in (("one", "one system"), ("many", f"{SYSTEMS:,} systems")):
        steps, pictures = zip(*times[name], strict=True)
        yield Row(f"Move {PARTICLES:,} particles in {title}", steps, "numpy", times["numpy"])
        yield Row(f"Draw them at 1280 by 720, from {title}", pictures)


def comets():
    with fl.Game() as game:
        fl.GameObject().add_component(fl.Camera)
        made = [fl.GameObject().add_component(fl.TrailRenderer) for _ in range(TRAILS)]
        steps = []
        for frame in range(50):
            for index, trail in enumerate(made):
                radius = 1 + 3.5 * index / TRAILS
                trail.transform.position = fl.Vec2(radius, 0).rotated(index * 37 + frame * 2)
            steps.append(timed(game.step))
        picture = timed(drawing(game), 5)
        assert all(trail.position_count > 5 for trail in made)
        assert game.world.service(Renderer).stats.sprites > 10 * TRAILS
    return float(np.median(steps)), picture


def trails(rounds):
    steps, pictures = zip(*(comets() for _ in range(rounds)), strict=True)
    yield Row(f"Move {TRAILS} trails", steps)
    yield Row(f"Draw {TRAILS} trails at 1280 by 720", pictures)


def run(options):
    for case in (particles, trails):
        if options.wants(case.__name__):
            yield from case(options.rounds)
