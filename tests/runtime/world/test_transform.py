import random

import numpy as np
import pytest

import footlight as fl

pytestmark = pytest.mark.usefixtures("running_game")


def matrix(transform):
    """The world matrix, worked out plainly from the local poses."""
    if transform is None:
        return np.eye(3)
    cos, sin = (f(np.radians(transform.local_rotation)) for f in (np.cos, np.sin))
    (x, y), (sx, sy) = transform.local_position, transform.local_scale
    return matrix(transform.parent) @ [[cos * sx, -sin * sy, x], [sin * sx, cos * sy, y], [0, 0, 1]]


@pytest.mark.parametrize("seed", range(20))
def test_world_poses_and_children_agree_with_a_plain_model_after_any_changes(running_game, seed):
    rng = random.Random(seed)
    children = {None: []}

    def point():
        return rng.uniform(-5, 5), rng.uniform(-5, 5)

    for _ in range(150):
        alive = [each for each in children if each is not None]
        one, other = rng.choice(alive or [None]), rng.choice([None, *alive])
        match rng.randrange(9) if one else 0:
            case 0 | 1:
                made = fl.GameObject(parent=other, position=point()).transform
                children[other].append(made)
                children[made] = []
            case 2:
                one.rotation = rng.choice([0, 90, rng.uniform(-360, 360)])
            case 3:
                one.local_scale = rng.choice([(1, 1), (-1, 1), (2, 0.5)])
            case 4:
                one.x, one.y = wanted = point()
                assert tuple(one.position) == pytest.approx(wanted)
            case 5 | 6 if other is not one.parent and not (other and other.is_child_of(one)):
                before = one.position
                children[one.parent].remove(one)
                children[other].append(one)
                one.parent = other
                assert tuple(one.position) == pytest.approx(tuple(before))
            case 7:
                siblings = children[one.parent]
                siblings.remove(one)
                siblings.insert(index := rng.randrange(len(siblings) + 1), one)
                one.set_sibling_index(index)
                assert [each.get_sibling_index() for each in siblings] == [*range(len(siblings))]
            case 8 if rng.random() < 0.3:
                children[one.parent].remove(one)
                fl.destroy_immediate(one.game_object)
                children = {k: v for k, v in children.items() if k is None or k}
        if one:
            assert tuple(one.transform_point((1, 2))) == pytest.approx(
                (matrix(one) @ [1, 2, 1])[:2]
            )
    assert [top.transform for top in running_game.world.roots()] == children.pop(None)
    for transform, expected in children.items():
        assert list(transform) == expected
        assert (transform.x, transform.y) == pytest.approx(matrix(transform)[:2, 2])


def test_reparenting_keeps_the_world_pose_or_the_local_one():
    parent = fl.GameObject(position=(1, 0), rotation=90).transform
    parent.local_scale = (-2, 2)
    child = fl.GameObject(position=(3, 4), rotation=30).transform
    before = matrix(child)
    child.set_parent(parent)
    assert matrix(child) == pytest.approx(before)
    assert (child.rotation, child.lossy_scale) == (30, (1, 1))
    local = child.local_position
    child.set_parent(None, world_position_stays=False)
    assert child.position == local


def test_a_circle_of_parents_is_refused():
    top = fl.GameObject("top")
    below = fl.GameObject(parent=fl.GameObject(parent=top))
    for parent in (top, below):
        with pytest.raises(fl.FootlightError, match="top cannot be a child"):
            top.transform.parent = parent


def test_a_very_deep_hierarchy_works(running_game):
    top = leaf = fl.GameObject()
    for _ in range(5000):
        leaf = fl.GameObject(parent=leaf)
    for each in top.get_components_in_children(fl.Transform):
        each.local_x = 1
    assert leaf.transform.x == 5001
    top.transform.rotation = 90
    assert leaf.transform.position == (1, 5000)
    fl.destroy(fl.instantiate(top)), fl.destroy(top)
    running_game.step()
    assert running_game.world.object_count == 0


def test_world_positions_down_a_long_bent_chain_agree_with_a_plain_model():
    rng, chain = random.Random(1), [fl.GameObject().transform]
    for _ in range(40):
        chain.append(link := fl.GameObject(parent=chain[-1]).transform)
        link.local_position, link.local_rotation = (1, rng.random()), rng.choice([0, 90, -17])
        link.local_scale = rng.choice([(1, 1), (-1, 1), (1.25, 0.8)])
    for link in chain[::-3]:
        rng.choice(chain).local_x += 1
        assert tuple(link.position) == pytest.approx(matrix(link)[:2, 2])
        link.position = (3, 4)
        assert matrix(link)[:2, 2] == pytest.approx((3, 4))
    before = matrix(chain[-1])[:2, 2]
    chain[-1].parent = chain[20]
    assert matrix(chain[-1])[:2, 2] == pytest.approx(before)


def test_a_parent_scaled_to_nothing_gives_finite_numbers():
    parent = fl.GameObject().transform
    parent.local_scale = (0, 2)
    assert fl.GameObject(parent=parent, position=(3, 4)).transform.position == (0, 4)


def test_translating_and_aiming_go_by_the_object_s_axes():
    transform = fl.GameObject().transform
    transform.up = (-1, 0)
    transform.translate((2, 0))
    transform.translate((1, 0), world=True)
    assert (transform.rotation, transform.position) == (90, (1, 2))


def test_mistakes_raise_with_a_way_out():
    transform = fl.GameObject().transform
    with pytest.raises(AttributeError, match=r"transform\.x"):
        transform.position.x = 1
    with pytest.raises(AttributeError, match="positon"):
        transform.positon = (1, 1)
    with pytest.raises(TypeError, match="pair of numbers"):
        transform.position = (1, 2, 3)
