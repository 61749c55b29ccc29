import random

import pytest

from footlight.render import SortingGroup
from footlight.render.draw_list import ENTITY

LAYERS = ["Back", "Default", "Front"]


def path_of(sprite, made, by_y):
    """What a sprite sorts by: its groups from the outermost, and then itself."""

    def place(part):
        lowness = -part.transform.y if part.sorting_layer in by_y else 0
        tie = isinstance(part, SortingGroup), made.index(part)
        return LAYERS.index(part.sorting_layer), part.sorting_order, lowness, tie

    path, owner = [place(sprite)], sprite.game_object
    while owner:
        if (group := owner.get_component(SortingGroup)) and group.enabled:
            path.insert(0, place(group))
            if group.sort_at_root:
                break
        owner = owner.parent
    return path


@pytest.mark.parametrize("seed", range(24))
def test_groups_and_heights_sort_as_the_manual_says(scene, seed):
    rng, settings = random.Random(seed), scene.world.project.settings
    settings.sorting_layers, settings.sort_by_y = LAYERS, rng.sample(LAYERS, seed % 4)
    scene.camera.orthographic_size = 1000
    sprites, made = [], []

    def sorting():
        return {"sorting_layer": rng.choice(LAYERS), "sorting_order": rng.choice([0, 0, -1, 300])}

    for _ in range(40):
        parent = rng.choice(sprites).game_object if sprites and rng.random() < 0.7 else None
        height = rng.choice([0.0, -0.0, -3, 5, rng.randrange(-4000, 4000) / 256])
        sprites.append(sprite := scene.add(position=(0, height), parent=parent, **sorting()))
        made.append(sprite)
        if rng.random() < seed % 3 / 4:
            made.append(group := sprite.game_object.add_component(SortingGroup, **sorting()))
            group.enabled, group.sort_at_root = rng.random() < 0.8, rng.random() < 0.2
    scene.picture()
    [drawn] = scene.renderer.draw_lists
    owners = map(scene.world.object, drawn.looks[drawn.order[: drawn.count], ENTITY])
    sprites.sort(key=lambda sprite: path_of(sprite, made, settings.sort_by_y))
    assert list(owners) == [sprite.game_object for sprite in sprites]
