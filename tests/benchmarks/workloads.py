"""Scenes that other engines are timed on too, written as a user would write them.

`python workloads.py SCENE COUNT` plays one in the player's window, checks the outcome, and prints
the median times as JSON. `update_ms` runs from the start of the game's frame until drawing can
begin. `frame_ms` adds the window's events, drawing, presenting, and the wait until the window
system has taken the picture. The other engines' figures are split in the same way.
One unit of the world is one pixel.
"""

import gc
import json
import random
import sys
from statistics import median
from time import perf_counter

import numpy as np
from PySide6.QtGui import QCursor, QImage

import footlight as fl
from footlight.player.window import open_window

WIDTH, HEIGHT, SIDE = 1280, 720, 16
STEP, GRAVITY = 1 / 60, -600.0
WARM_UP, TIMED = 5, 30
STEPS = WARM_UP + TIMED


class Bouncer(fl.Behaviour):
    vx: float = 0.0
    vy: float = 0.0

    def update(self):
        dt = fl.Time.delta_time
        transform = self.transform
        self.vy += GRAVITY * dt
        x, y = transform.x + self.vx * dt, transform.y + self.vy * dt
        if x < 0.0:
            x, self.vx = 0.0, -self.vx
        elif x > WIDTH:
            x, self.vx = WIDTH, -self.vx
        if y < 0.0:
            y, self.vy = 0.0, -self.vy
        elif y > HEIGHT:
            y, self.vy = HEIGHT, -self.vy
        transform.x, transform.y = x, y


class VectorBouncer(fl.Behaviour):
    velocity: fl.Vec2 = fl.Vec2(0, 0)

    def update(self):
        dt = fl.Time.delta_time
        self.velocity += fl.Vec2(0.0, GRAVITY * dt)
        position = self.transform.position + self.velocity * dt
        if not 0.0 <= position.x <= WIDTH:
            position = fl.Vec2(min(max(position.x, 0.0), WIDTH), position.y)
            self.velocity = fl.Vec2(-self.velocity.x, self.velocity.y)
        if not 0.0 <= position.y <= HEIGHT:
            position = fl.Vec2(position.x, min(max(position.y, 0.0), HEIGHT))
            self.velocity = fl.Vec2(self.velocity.x, -self.velocity.y)
        self.transform.position = position


class Director(fl.Behaviour):
    """Calls `act` with the number of each frame."""

    def awake(self):
        self.act, self.step = None, 0

    def update(self):
        self.act(self.step)
        self.step += 1


def opacity():
    """The sprite's alpha, 0 to 255: a disc that fades towards its rim."""
    y, x = np.mgrid[:SIDE, :SIDE] + 0.5 - SIDE / 2
    return np.rint(255 * np.maximum(0, 1 - (x * x + y * y) / (SIDE / 2) ** 2))


def start_states(count, screens=1):
    """x, y, vx and vy of each sprite."""
    rng = random.Random(1)
    spans = (0, WIDTH * screens), (0, HEIGHT * screens), (-200, 200), (-200, 200)
    return [[rng.uniform(*span) for span in spans] for _ in range(count)]


class Stage:
    def __init__(self):
        self.camera = fl.GameObject("Camera", position=(WIDTH / 2, HEIGHT / 2))
        self.camera.add_component(fl.Camera, orthographic_size=HEIGHT / 2, background=(0, 0, 0, 1))
        rgba = np.dstack([*np.broadcast_arrays(255, 160, 64, opacity())]).astype(np.uint8)
        self.sprite = fl.Sprite(fl.Texture.from_array(rgba, filter="nearest"), pixels_per_unit=1)

    def dot(self, x, y, parent=None):
        dot = fl.GameObject("Dot", position=(x, y), parent=parent)
        dot.add_component(fl.SpriteRenderer, sprite=self.sprite)
        return dot

    def each_frame(self, act):
        self.camera.add_component(Director).act = act


# A scene builds itself, and returns its objects and where they must be after the last step.


def scripts(stage, count, vectors=False, parented=False):
    states = start_states(count)
    parent = fl.GameObject("Parent", position=(100, 50)) if parented else None
    dots = [stage.dot(x, y, parent) for x, y, _, _ in states]
    for dot, (_, _, vx, vy) in zip(dots, states, strict=True):
        if vectors:
            dot.add_component(VectorBouncer, velocity=(vx, vy))
        else:
            dot.add_component(Bouncer, vx=vx, vy=vy)
    places, speeds = np.hsplit(np.array(states), 2)
    for _ in range(STEPS):
        speeds = speeds + np.array([0, GRAVITY * STEP])
        free = places + speeds * STEP
        places = free.clip(0, (WIDTH, HEIGHT))
        speeds = np.where(free == places, speeds, -speeds)
    return dots, places


def compiled_scripts(stage, count):
    fl.compiled(Bouncer)
    return scripts(stage, count)


def static(stage, count):
    def pan(step):
        x, y = (2000 + 16 * step) % (9 * WIDTH), (1000 + 9 * step) % (9 * HEIGHT)
        stage.camera.transform.position = x + WIDTH / 2, y + HEIGHT / 2

    places = [state[:2] for state in start_states(count, screens=10)]
    stage.each_frame(pan)
    return [stage.dot(x, y) for x, y in places], np.array(places)


def churn(stage, count, copies=False):
    def swap(step):
        for slot, x, y in plan[step]:
            fl.destroy(dots[slot])
            dots[slot] = fl.instantiate(original, position=(x, y)) if copies else stage.dot(x, y)

    places = np.array(start_states(count))[:, :2]
    dots = [stage.dot(x, y) for x, y in places.tolist()]
    original = stage.dot(-100, -100) if copies else None
    if original:
        original.name = "Original"
    plan = plan_swaps(places)
    stage.each_frame(swap)
    return dots, places


def plan_swaps(places):
    """For each step, the slots to replace and their new places. `places` ends as the last."""
    rng, plan, count = random.Random(2), [], len(places)
    for _ in range(STEPS):
        slots = rng.sample(range(count), count // 10)
        plan.append([(slot, rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT)) for slot in slots])
        places[slots] = np.reshape(plan[-1], (-1, 3))[:, 1:]
    return plan


def bulk_churn(stage, count):
    def swap(step):
        slots, points = plan[step]
        fl.destroy(dots[slots])
        dots.handles[slots] = fl.instantiate_many(original, len(slots), position=points).handles

    original, places = stage.dot(-100, -100), np.array(start_states(count))[:, :2]
    original.name = "Original"
    dots = fl.instantiate_many(original, count, position=places)
    plan = [(swaps[:, 0].astype(int), swaps[:, 1:]) for swaps in np.array(plan_swaps(places))]
    stage.each_frame(swap)
    return dots, places


SCENES = {
    "scripts": scripts,
    "scripts-vec2": lambda stage, count: scripts(stage, count, vectors=True),
    "scripts-parented": lambda stage, count: scripts(stage, count, parented=True),
    "scripts-compiled": compiled_scripts,
    "static": static,
    "churn-bulk": bulk_churn,
    "churn": churn,
    "churn-instantiate": lambda stage, count: churn(stage, count, copies=True),
}


def check_objects(game, dots, places):
    drawn = [each for each in game.world.objects() if each.get_component(fl.SpriteRenderer)]
    found = sum(each.name != "Original" for each in drawn)
    assert found == len(places), f"There are {found} sprites, not {len(places)}."
    actual = np.array([tuple(dot.transform.position) for dot in dots])
    right = (abs(actual - places).max(axis=1) <= 0.25).mean()
    assert right >= 0.99, f"Only {right:.1%} of the sprites are in the right place."


def check_picture(window, centres):
    """What the screen shows must be within 5% of a composite, summed in blocks of 40 pixels."""
    image = window.screen().grabWindow(window.winId()).toImage()
    image.convertTo(QImage.Format.Format_RGBA8888)
    red = np.array(image.constBits()).reshape(HEIGHT, WIDTH, 4)[::-1, :, 0] / 255
    dark, through = np.ones((HEIGHT + 2 * SIDE, WIDTH + 2 * SIDE)), 1 - opacity() / 255
    corners = np.rint(centres).astype(int) + SIDE // 2
    for x, y in corners[((corners >= 0) & (corners <= (WIDTH + SIDE, HEIGHT + SIDE))).all(axis=1)]:
        dark[y : y + SIDE, x : x + SIDE] *= through
    wanted = 1 - dark[SIDE:-SIDE, SIDE:-SIDE]
    excess = (red - wanted).reshape(HEIGHT // 40, 40, WIDTH // 40, 40).sum(axis=(1, 3))
    error = abs(excess).sum() / max(wanted.sum(), 1000)
    assert error <= 0.05, f"The last frame is {error:.1%} off."


def measure(scene, count):
    with fl.Game() as game:
        stage = Stage()
        dots, places = SCENES[scene](stage, count)
        with open_window(game) as window:
            game.world.interactive = False  # The first frame of the warm-up waits for the compiler.
            draw, starts, updates, ends = window.draw, [], [], []

            def note_and_draw():
                game.world.settle()  # Closing the holes of destroyed objects counts as update.
                updates.append(perf_counter())
                draw()

            def note_and_tick(*arguments):
                ticks.append(perf_counter())
                tick(*arguments)

            tick, ticks = game.tick, []
            window.draw, game.tick = note_and_draw, note_and_tick
            gc.collect()
            for _ in range(STEPS):
                starts.append(perf_counter())
                window.frame(STEP)
                QCursor.pos()  # A round trip: the window system answers after taking the picture.
                ends.append(perf_counter())
            assert len(updates) == STEPS, "The window was not shown."
            assert not game.errors, game.errors
            corner = stage.camera.transform.position - (WIDTH / 2, HEIGHT / 2)
            check_picture(window, places - tuple(corner))
        check_objects(game, dots, places)
    spans = {"update_ms": np.subtract(updates, ticks), "frame_ms": np.subtract(ends, starts)}
    return {name: 1000 * median(seconds[WARM_UP:]) for name, seconds in spans.items()}


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], int(sys.argv[2]))))
