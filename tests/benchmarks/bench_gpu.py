"""A crowd moved by a system, all in view, in 1280 x 720 pixels. It needs no window and no Qt.

Cases: million (sprites of 4 px), turned (the same, turned, tinted, filtered and in 4 sorting
orders), large (16 px). A whole frame ends with the picture in memory. Without a hardware driver,
only the processor's part is measured.
"""

from functools import partial
from time import perf_counter

import numpy as np
from harness import Row, timed

import footlight as fl
from footlight.jobs import share, thread_count
from footlight.render import Backend, Renderer, View
from footlight.render.gl import instances
from footlight.render.gl.probe import find_driver
from footlight.render.gl.rasteriser import CHUNK

WIDTH, HEIGHT, COUNT, FRAMES = 1280, 720, 1_000_000, 30
VIEW = View((WIDTH / 2, HEIGHT / 2), HEIGHT / 2, background=(0, 0, 0, 1))
# name -> size in pixels, whether varied, target in ms
CASES = {"million": (4, False, 1000 / 60), "turned": (4, True, None), "large": (16, False, None)}


class Drift(fl.Data):
    x: float = 0.0
    y: float = 0.0


@fl.system
def drift(transform: fl.Transform, speed: Drift):
    x = transform.local_x + speed.x * fl.Time.delta_time
    y = transform.local_y + speed.y * fl.Time.delta_time
    transform.local_x, transform.local_y = x, y
    if (x < 0 and speed.x < 0) or (x > WIDTH and speed.x > 0):
        speed.x = -speed.x
    if (y < 0 and speed.y < 0) or (y > HEIGHT and speed.y > 0):
        speed.y = -speed.y


def spawn(count, size, varied):
    rng = np.random.default_rng(1)
    rgba = rng.integers(1, 255, (size, size, 4), np.uint8)
    texture = fl.Texture.from_array(rgba, "linear" if varied else "nearest")
    original = fl.GameObject("Dot")
    original.add_component(fl.SpriteRenderer, sprite=fl.Sprite(texture, pixels_per_unit=1))
    original.add_component(Drift)
    places = rng.uniform(0, (WIDTH, HEIGHT), (count, 2))
    crowd = fl.instantiate_many(original, count, position=places)
    crowd.set(Drift, x=rng.uniform(-100, 100, count), y=rng.uniform(-100, 100, count))
    if varied:
        looks = {"color": rng.uniform(0.5, 1, (count, 4)), "sorting_order": np.arange(count) % 4}
        crowd.set(fl.SpriteRenderer, **looks)
        for transform, _ in fl.query(fl.Transform, Drift):
            transform.local_rotation = rng.uniform(0, 360, len(transform.local_rotation))
    original.set_active(False)
    return crowd, places


def packer(renderer, size):
    """The processor's part of uploading, into plain memory."""
    words, codes = np.zeros((CHUNK, instances.WORDS), np.int32), np.zeros(CHUNK, np.int32)
    tables = np.array([(0, size, size, 0, 0, 0)], np.int32), np.zeros(2, np.int32)

    def pack():
        (quads,) = renderer.draw_lists
        for order in np.split(quads.order[: quads.count], range(CHUNK, quads.count, CHUNK)):
            arrays = order, quads.shapes, quads.looks, *tables, words.view("f4"), words, codes
            share(instances.pack, thread_count(), *arrays)
        assert words[0, instances.SIZE] == size | size << 16, "Nothing was packed."

    return pack


def frame_times(steps):
    """Milliseconds for each step of a frame, as the median of some frames, and for all of them."""
    times = np.zeros((FRAMES, len(steps) + 1))
    for frame in times:
        frame[0] = perf_counter()
        for number, step in enumerate(steps, 1):
            step()
            frame[number] = perf_counter()
    return [*np.median(np.diff(times), axis=0) * 1000, np.mean(times[:, -1] - times[:, 0]) * 1000]


def measure(name, rounds, driver, count=COUNT):
    size, varied, target = CASES[name]
    picture, wanted = np.zeros((2, HEIGHT, WIDTH), np.uint32)
    with fl.Game() as game:
        crowd, places = spawn(count, size, varied)
        renderer, backend = game.world.service(Renderer), game.world.service(Backend)
        backend.choice = "opengl"
        steps = {"move": game.step, "cull, sort": partial(renderer.prepare, WIDTH, HEIGHT, VIEW)}
        if driver:
            steps["upload, draw, read back"] = partial(backend.rasterise, picture)
        else:
            steps["pack"] = packer(renderer, size)
        _, *found = (frame_times(steps.values()) for _ in range(rounds + 1))
        renderer.rasterise(wanted)
        software = [timed(partial(renderer.rasterise, wanted)) for _ in range(rounds)]
        assert fl.Compiler.status(drift) == "compiled" and not game.errors
        assert renderer.stats.sprites == count, "Some sprites are out of view."
        assert crowd[-1].transform.position != tuple(places[-1]), "The sprites did not move."
        if driver:
            assert backend.name == "OpenGL", "OpenGL did not draw."
            errors = abs(picture.view(np.uint8).astype(int) - wanted.view(np.uint8))
            assert (errors > 6).mean() < 0.005, "The picture is not the software rasteriser's."
    *parts, whole = zip(*found, strict=True)
    what = f"{name}, {thread_count()} threads"
    yield Row(f"{what}: frame on {driver or 'no GPU'}", whole if driver else [], target=target)
    if not driver:
        yield Row(f"{what}: the processor's part of a frame", whole)
    yield from (Row(f"{what}: {step}", times) for step, times in zip(steps, parts, strict=True))
    yield Row(f"{what}: the software rasteriser instead", software)


def run(options):
    driver = find_driver()
    for name in filter(options.wants, CASES):
        yield from measure(name, options.rounds, driver.name if driver.is_hardware else "")
