"""A plain numpy model of OpenGL's rules, quads to try on it, and a small scene."""

from types import SimpleNamespace

import numpy as np
import pytest

from footlight.assets import Sprite, Texture
from footlight.render import Camera, Renderer, SpriteRenderer, to_rgba
from footlight.render import draw_list as columns
from footlight.render.draw_list import DrawList, TextureSlots
from footlight.world import GameObject, World


def channels(pixels):
    return np.ascontiguousarray(pixels).view(np.uint8).reshape(*pixels.shape, 4).astype(float)


def sample(texels, u, v, linear):
    def at(x, y):
        height, width = texels.shape[:2]
        return texels[y.clip(0, height - 1).astype(int), x.clip(0, width - 1).astype(int)]

    if not linear:
        return at(np.floor(u + 1e-6), np.floor(v + 1e-6))
    x, y = np.floor(u - 0.5), np.floor(v - 0.5)
    across, down = (u - 0.5 - x)[:, None], (v - 0.5 - y)[:, None]
    upper = at(x, y) * (1 - across) + at(x + 1, y) * across
    lower = at(x, y + 1) * (1 - across) + at(x + 1, y + 1) * across
    return upper * (1 - down) + lower * down


def reference(draw_list, width, height, background):
    """Test every pixel's centre against whole-number edge functions, and blend in floats."""
    picture = channels(np.full((height, width), background, np.uint32))
    ys, xs = np.mgrid[:height, :width] * 256 + 128
    for quad in draw_list.order[: draw_list.count]:
        origin, across, down = draw_list.shapes[quad].reshape(3, 2)
        corners = [origin, origin + across, origin + across + down, origin + down]
        a, b, _, d = corners = np.floor(np.array(corners) * 256 + 0.5).astype(int)
        (ax, ay), (dx, dy) = b - a, d - a
        if (area := ax * dy - ay * dx) == 0:
            continue
        ring = corners if area > 0 else corners[::-1]
        inside = np.ones((height, width), bool)
        for (x0, y0), (x1, y1) in zip(ring, np.roll(ring, -1, axis=0), strict=True):
            top_or_left = y1 < y0 or (y1 == y0 and x1 > x0)
            inside &= (x1 - x0) * (ys - y0) - (y1 - y0) * (xs - x0) > (-1 if top_or_left else 0)
        left, top, w, h, slot, tint, blend, _ = draw_list.looks[quad]
        texture, x, y = draw_list.slots.textures[slot], xs[inside] - a[0], ys[inside] - a[1]
        texels = channels(texture.pixels[top : top + h, left : left + w])
        u, v = (x * dy - y * dx) / area * w, (y * ax - x * ay) / area * h
        source = sample(texels, u, v, texture.filter == "linear") * channels(np.array([tint])) / 255
        kept = 1 if blend == columns.ADDITIVE else 1 - source[:, 3:] / 255
        picture[inside] = np.minimum(255, source + picture[inside] * kept)
    return picture


def list_of(quads):
    """A finished draw list of (shape, texture, source rectangle or None, tint, blend)."""
    draw_list = DrawList(TextureSlots())
    draw_list.reserve(len(quads))
    for row, (shape, texture, source, tint, blend) in enumerate(quads):
        source = source or (0, 0, texture.width, texture.height)
        look = *source, draw_list.slots.slot(texture), tint, blend, row
        draw_list.shapes[row], draw_list.keys[row] = shape, 0
        draw_list.looks[row] = np.array(look).astype(np.int32)
    draw_list.count = len(quads)
    draw_list.finish()
    return draw_list


def random_quad(rng, kind, filter, width, height):
    """A quad with a noisy texture, somewhere in or near a target of this size."""
    size = rng.choice([1, 2, 5, 16, 23, 90], 2)
    rgba = rng.integers(0, 256, (size[1], size[0], 4), np.uint8)
    rgba[:, : size[0] // 3, 3], rgba[:, size[0] * 2 // 3 :, 3] = 0, 255
    left, top = rng.integers(0, size // 4 + 1)
    w, h = size - (left, top) - rng.integers(0, size // 4 + 1)
    scale_x, scale_y = rng.choice([-1, 1, 1], 2)
    if kind != "unscaled":
        scale_x, scale_y = (scale_x, scale_y) * np.exp(rng.uniform(-1, 1.5, 2))
    angle = {"turned": rng.uniform(0, 7), "quarter": np.pi / 2, "tilted": 3e-4}.get(kind, 0)
    cos, sin = np.cos(angle), np.sin(angle)
    across, down = np.array([cos, sin]) * scale_x * w, np.array([-sin, cos]) * scale_y * h
    origin = rng.uniform(0, (width, height)) - (across + down) / 2
    if rng.random() < 0.5:  # Edges through pixels' centres and along their borders.
        origin = np.round(origin * 2) / 2
    alpha = int(rng.integers(1, 256))
    tint = alpha << 24 | sum(int(rng.integers(alpha + 1)) << shift for shift in (0, 8, 16))
    tint, blend = rng.choice([0xFFFFFFFF, tint]), rng.choice([0, 0, 1])
    return (
        (*origin, *across, *down),
        Texture.from_array(rgba, filter),
        (left, top, w, h),
        tint,
        blend,
    )


@pytest.fixture
def model():
    return SimpleNamespace(
        channels=channels, reference=reference, list_of=list_of, random_quad=random_quad
    )


class Scene:
    """A world whose camera shows 8 x 8 units on black, by default at one pixel a unit."""

    def __init__(self, world):
        self.world, self.renderer = world, world.service(Renderer)
        self.camera = GameObject().add_component(Camera, orthographic_size=4, background=(0, 0, 0))

    def add(self, sprite=..., position=(0, 0), rotation=0, scale=(1, 1), parent=None, **fields):
        pose = GameObject(parent=parent).transform
        pose.local_position, pose.local_rotation, pose.local_scale = position, rotation, scale
        sprite = Sprite.square() if sprite is ... else sprite
        return pose.game_object.add_component(SpriteRenderer, sprite=sprite, **fields)

    def picture(self, view=None, width=8, height=8):
        target = np.zeros((height, width), np.uint32)
        self.renderer.draw(target, view)
        rgba = to_rgba(target)
        assert (rgba[..., 3] == 255).all()
        return rgba[..., :3]

    def picked(self, point):
        found = map(self.world.object, self.renderer.pick(point))
        return [each.get_component(SpriteRenderer) for each in found]


@pytest.fixture
def scene():
    world = World()
    world.activate()
    yield Scene(world)
    world.close()
