"""Rebatching, the cost of a UI at rest, and scrolling a long list."""

import math
import random

import numpy as np
from harness import Row, interleave, timed

import footlight as fl
from footlight.render import Renderer

WIDTH, HEIGHT = 1280, 720


def fill(count, scattered=False):
    """A backdrop, and slots of a frame, an icon, a badge and a label. Returns one of the icons."""
    canvas = fl.GameObject("Canvas").add_component(fl.ui.Canvas)
    rng = np.random.default_rng(1)
    sprites = [fl.Sprite(fl.Texture.from_array(rng.random((16, 16, 4)))) for _ in range(4)]
    fl.ui.create("image", canvas, size=(WIDTH, HEIGHT), color=(0.1, 0.1, 0.2, 1))
    slots, places = count // 4, random.Random(1)
    columns = math.ceil(math.sqrt(slots * WIDTH / HEIGHT))
    step = WIDTH / columns
    for number in range(slots):
        row, column = divmod(number, columns)
        if scattered:
            row, column = places.uniform(0, slots / columns), places.uniform(0, columns)
        place = (column + 0.5) * step - WIDTH / 2, (row + 0.5) * step - HEIGHT / 2
        slot = fl.ui.create("image", canvas, position=place, size=(step, step), sprite=sprites[0])
        icon = fl.ui.create("image", slot, size=(step / 2,) * 2, sprite=places.choice(sprites[1:]))
        fl.ui.create("image", slot, position=(step / 4,) * 2, size=(step / 4,) * 2)
        label = {"text": str(number % 10), "font_size": step / 2, "alignment": "middle_center"}
        fl.ui.create("text", slot, size=(step, step), **label)
    if len(fl.ui.analyze(canvas).elements) != count + 1:
        raise AssertionError("Some elements are not drawn.")
    return icon


def rebatching(count, scattered):
    """From one element's move to the new batches: placing, listing, depths, sorting and merging."""
    game = fl.Game()
    icon = fill(count, scattered)

    def rebatch():
        icon.transform.local_x = 0.25 - icon.transform.local_x
        fl.ui.force_update_canvases(game.world)

    def measure():
        before = fl.ui.rebatches(game.world)[-1]
        time = timed(rebatch, 21)
        last = fl.ui.rebatches(game.world)[-1]
        if last is before or last.elements != count + 1:
            raise AssertionError("The canvas was not batched again.")
        return time

    return game, measure


def resting(count, rounds):
    """All that a frame does for an unchanged UI but rasterising, against the rasterising."""
    with fl.Game() as game:
        fill(count)
        renderer, target = game.world.service(Renderer), np.empty((HEIGHT, WIDTH), np.uint32)
        game.input.move_mouse(WIDTH / 2, HEIGHT / 2)
        game.tick(1 / 60, lambda: renderer.draw(target))
        rebatches = len(fl.ui.rebatches())

        def frame():
            game.tick(1 / 60, lambda: renderer.prepare(WIDTH, HEIGHT))

        def measure():
            # They alternate as in a game, so that each finds the caches as the other left them.
            pairs = [(timed(frame), timed(lambda: renderer.rasterise(target))) for _ in range(21)]
            return np.median(pairs, axis=0)

        times = np.array([measure() for _ in range(rounds)])
        if len(fl.ui.rebatches()) != rebatches:
            raise AssertionError("An unchanged canvas was batched again.")
    what = f"A frame's other work with {count:,} unchanged elements"
    return Row(what, list(times[:, 0]), "rasterising them", list(times[:, 1]), target=0.05)


def scrolling(rows):
    game = fl.Game()
    canvas, shown = fl.ui.create("canvas"), set()

    def bind(item, index):
        shown.add(index)
        item.get_component_in_children(fl.ui.Text).text = f"Row {index % 100}"

    view = fl.ui.create("recycling_list", canvas, size=(400, 600), item_count=rows, on_bind=bind)
    renderer, target = game.world.service(Renderer), np.empty((HEIGHT, WIDTH), np.uint32)
    game.input.move_mouse(WIDTH / 2, HEIGHT / 2)

    def frame():
        game.input.scroll(0, -1)
        game.tick(1 / 60, lambda: renderer.draw(target))

    def measure():
        view.scroll_to_index(rows - 100)
        game.step()
        shown.clear()
        time = timed(frame, 60)
        if len(shown) < 60:
            raise AssertionError("The list did not scroll.")
        return time

    return game, measure


def compare(large, small, rounds):
    try:
        return interleave({"large": large[1], "small": small[1]}, rounds).values()
    finally:
        small[0].close()
        large[0].close()


def run(options):
    for case, layout in (("rebatch", "in a grid"), ("scattered", "overlapping at random")):
        if options.wants(case):
            sizes = [rebatching(count, case == "scattered") for count in (10_000, 1000)]
            large, small = compare(*sizes, options.rounds)
            what = f"Rebatching 10,000 elements {layout}"
            yield Row(what, large, target=3 if case == "rebatch" else None)
            yield Row(what, large, "1,000", small, target=15)
    if options.wants("unchanged"):
        for count in (200, 10_000):
            yield resting(count, options.rounds)
    if options.wants("scrolling"):
        large, small = compare(scrolling(100_000), scrolling(100), options.rounds)
        yield Row("A frame of scrolling 100,000 rows", large, "100 rows", small, target=1.1)
