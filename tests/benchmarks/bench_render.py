"""Drawing alone, into 1280 x 720 pixels in memory.

Cases: raster (every thread against one), hierarchy (ten times the objects against one time).
"""

from functools import partial

import numpy as np
from harness import Row, interleave, timed

import footlight as fl
from footlight.jobs import thread_count
from footlight.render import Renderer, View

WIDTH, HEIGHT = 1280, 720
VIEW = View(half_height=HEIGHT / 2, background=(0, 0, 0, 1))
# name -> count, texture size, filter, scale, greatest turn in degrees
PICTURES = {
    "10,000 sprites of 16 px": (10_000, (16, 16), "nearest", 1, 0),
    "the same, scaled and filtered": (10_000, (16, 16), "linear", 1.1, 0),
    "the same, turned": (10_000, (16, 16), "nearest", 1, 360),
    "the same, turned and filtered": (10_000, (16, 16), "linear", 1, 360),
    "4 full-screen translucent layers": (4, (WIDTH + 8, HEIGHT + 8), "nearest", 1, 0),
    "the same, scaled up and filtered": (4, (1024, 600), "linear", 1.3, 0),
    "the same, scaled, turned and filtered": (4, (1024, 1024), "linear", 1.5, 10),
}


def draw_time(renderer, target, threads):
    renderer.rasteriser.threads = threads
    return timed(partial(renderer.draw, target, VIEW), 10)


def fill_scene(count, size, filter, scale, turn):
    """Make the sprites of one of the PICTURES, and return their texture."""
    rng = np.random.default_rng(1)
    rgba = rng.integers(1, 255, (size[1], size[0], 4), np.uint8)
    sprite = fl.Sprite(fl.Texture.from_array(rgba, filter), pixels_per_unit=1 / scale)
    reach = np.array([WIDTH, HEIGHT]) / 2 if count > 4 else np.ones(2)
    for place in rng.uniform(-reach, reach, (count, 2)).tolist():
        holder = fl.GameObject(position=place, rotation=rng.uniform(0, turn))
        holder.add_component(fl.SpriteRenderer, sprite=sprite)
    return sprite.region.texture


def raster(options, name, *picture):
    alone, shared = np.zeros((2, HEIGHT, WIDTH), np.uint32)
    with fl.Game() as game:
        fill_scene(*picture)
        time = partial(draw_time, game.world.service(Renderer))
        contenders = {"all": partial(time, shared, thread_count()), "one": partial(time, alone, 1)}
        found = interleave(contenders, options.rounds)
    assert np.array_equal(alone, shared), "The picture depends on the number of threads."
    assert (alone != 0xFF000000).mean() > 0.9, "Too little was drawn."
    return Row(f"{name}, {thread_count()} threads", found["all"], "one thread", found["one"])


def hierarchy(count, deep):
    """The time to draw sprites in a row, of which only the last few are in view."""
    with fl.Game() as game:
        parent = top = fl.GameObject(position=(-100 * count, 0))
        for number in range(1, count + 1):
            child = fl.GameObject(parent=parent)
            child.transform.local_x = 100 if deep else 100 * number
            child.add_component(fl.SpriteRenderer, sprite=fl.Sprite.square())
            parent = child if deep else top
        renderer = game.world.service(Renderer)
        time = timed(partial(renderer.prepare, WIDTH, HEIGHT, VIEW), 20)
        assert renderer.stats.sprites == 7, "The wrong sprites are in view."
    return time


def run(options):
    if options.wants("raster"):
        for name, picture in PICTURES.items():
            yield raster(options, name, *picture)
    if options.wants("hierarchy"):
        for shape, count in (("deep", 10_000), ("wide", 100_000)):
            sizes = {n: partial(hierarchy, n, shape == "deep") for n in (count, count // 10)}
            large, small = interleave(sizes, options.rounds).values()
            yield Row(f"culling a hierarchy {count:,} {shape}", large, "a tenth", small, 12)
