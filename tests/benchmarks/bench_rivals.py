"""The software rasteriser against Mesa's software OpenGL and pygame-ce, in 1280 x 720 pixels.

Cases: sprites, layers. The rivals get their quads ready made and draw the quickest way they have,
and only their drawing is timed; ours includes culling and sorting. Mesa and Footlight use every
core, and pygame-ce can use only one. The baseline is the faster rival that is installed.
"""

import os
from functools import partial
from importlib.util import find_spec

import numpy as np
from bench_render import HEIGHT, PICTURES, VIEW, WIDTH, fill_scene
from harness import Row, interleave, timed

import footlight as fl
from footlight.render import Renderer, to_rgba

VERTEX = """#version 330
in vec4 vertex;
out vec2 place;
void main() { gl_Position = vec4(vertex.xy, 0, 1); place = vertex.zw; }"""
FRAGMENT = """#version 330
uniform sampler2D image;
in vec2 place;
out vec4 color;
void main() { color = texture(image, place); }"""
UNIT_SQUARE = np.array([(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)])


def mesa_context():
    if find_spec("moderngl"):
        os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
        from footlight.render.gl.probe import find_driver

        driver = find_driver()
        return driver.open() if "llvmpipe" in driver.name else None


def mesa(context, shapes, texture):
    """Plain triangles and the simplest shaders, which Mesa draws faster than instances."""
    corners = shapes[:, None, 0] + UNIT_SQUARE @ shapes[:, 1:]
    places = np.broadcast_to(UNIT_SQUARE, corners.shape)
    vertices = np.dstack((corners / (WIDTH / 2, HEIGHT / 2) - 1, places)).astype("f4")
    frame = context.simple_framebuffer((WIDTH, HEIGHT))
    image = context.texture((texture.width, texture.height), 4, to_rgba(texture.pixels))
    image.filter = (context.LINEAR if texture.filter == "linear" else context.NEAREST,) * 2
    image.repeat_x = image.repeat_y = False
    program = context.program(VERTEX, FRAGMENT)
    array = context.vertex_array(program, context.buffer(vertices), "vertex")
    context.enable_only(context.BLEND)
    context.blend_func = context.ONE, context.ONE_MINUS_SRC_ALPHA
    frame.use()
    image.use()

    def draw():
        frame.clear(0, 0, 0, 1)
        array.render()
        context.finish()

    return draw, lambda: np.frombuffer(frame.read(), np.uint8).reshape(HEIGHT, WIDTH, 3)


def pygame_ce(shapes, texture):
    """Each sprite is transformed every frame, as those that keep turning or growing must be."""
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    import pygame

    size = texture.width, texture.height
    image = pygame.image.frombuffer(texture.pixels.tobytes(), size, "BGRA").copy()
    screen, transform = pygame.Surface((WIDTH, HEIGHT), 0, 32), pygame.transform
    angles = (-np.degrees(np.arctan2(shapes[:, 1, 1], shapes[:, 1, 0]))).tolist()
    middles = (shapes[:, 0] + shapes[:, 1:].sum(axis=1) / 2).tolist()
    scale, linear = float(np.hypot(*shapes[0, 1]) / size[0]), texture.filter == "linear"
    if any(angles):
        make = partial(transform.rotozoom, image, scale=scale)
        make = make if linear else partial(transform.rotate, image)
    else:
        scaled = round(size[0] * scale), round(size[1] * scale)

        def make(_):
            return transform.smoothscale(image, scaled) if linear else image

    def draw():
        screen.fill(0)
        placed = zip(map(make, angles), middles, strict=True)
        blits = [(each, each.get_rect(center=middle)) for each, middle in placed]
        screen.fblits(blits, pygame.BLEND_PREMULTIPLIED)

    return draw, lambda: pygame.surfarray.array3d(screen).swapaxes(0, 1)


def compare(options, context, name, picture):
    target = np.zeros((HEIGHT, WIDTH), np.uint32)
    with fl.Game() as game:
        texture, renderer = fill_scene(*picture), game.world.service(Renderer)
        renderer.draw(target, VIEW)
        (quads,) = renderer.draw_lists
        shapes = quads.shapes[: quads.count].reshape(-1, 3, 2).copy()
        rivals = {"Mesa": mesa(context, shapes, texture)} if context else {}
        if find_spec("pygame"):
            rivals["pygame-ce"] = pygame_ce(shapes, texture)
        draws = {"ours": partial(renderer.draw, target, VIEW)}
        for rival, (draw, read) in rivals.items():
            draws[rival] = draw
            draw()
            # pygame-ce draws on whole pixels, so of its picture only the brightness can match.
            error = read() - to_rgba(target)[..., :3].astype(float)
            wrong = abs(error).mean() > 3 if rival == "Mesa" else abs(error.mean()) > 12
            assert not wrong, f"{rival} drew another picture of {name}."
        contenders = {who: partial(timed, draw, 5) for who, draw in draws.items()}
        found = interleave(contenders, options.rounds)
    ours = found.pop("ours")
    best, *others = sorted(found, key=lambda rival: np.median(found[rival])) or ["none installed"]
    yield Row(name, ours, best, found.get(best, []), 0.5)
    yield from (Row("", ours, other, found[other]) for other in others)


def run(options):
    context = mesa_context()
    for name, picture in PICTURES.items():
        if options.wants("sprites" if picture[0] > 4 else "layers"):
            yield from compare(options, context, name, picture)
