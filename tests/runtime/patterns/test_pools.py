import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import footlight as fl


def noting_pool(**options):
    log = []
    hooks = [lambda item, name=name: log.append(name) for name in ("get", "release", "destroy")]
    return fl.ObjectPool(list, *hooks, **options), log


def counts(pool):
    return pool.count_all, pool.count_active, pool.count_inactive


def test_arguments_have_unitys_defaults_and_nothing_is_made_beforehand():
    pool = fl.ObjectPool(list)
    assert (pool.default_capacity, pool.max_size, counts(pool)) == (10, 10_000, (0, 0, 0))
    with pytest.raises(TypeError):
        fl.ObjectPool(None)
    with pytest.raises(ValueError, match="max_size"):
        fl.ObjectPool(list, max_size=0)
    with pytest.raises(fl.PoolError, match="must return a new item"):
        fl.ObjectPool(lambda: None).get()


def test_the_largest_size_limits_idle_items_only():
    pool, log = noting_pool(max_size=2)
    items = [pool.get() for _ in range(3)]
    assert counts(pool) == (3, 3, 0)
    for item in items:
        pool.release(item)
    assert log == ["get"] * 3 + ["release"] * 3 + ["destroy"]
    assert counts(pool) == (2, 0, 2)
    assert pool.get() is items[1] and pool.get() is items[0] and log[-2:] == ["get"] * 2


def test_releasing_twice_or_a_stranger_raises_before_any_hook():
    pool, log = noting_pool()
    item, _ = pool.get(), pool.get()
    pool.release(item)
    with pytest.raises(fl.PoolError, match="released already"):
        pool.release(item)
    with pytest.raises(fl.PoolError, match="not out on loan"):
        pool.release([])
    assert log == ["get", "get", "release"] and counts(pool) == (2, 1, 1)


def test_an_unchecked_pool_still_keeps_its_counts_from_going_negative():
    pool, _ = noting_pool(collection_check=False)
    pool.get()
    pool.release(["stranger"])
    with pytest.raises(fl.PoolError):
        pool.release([])
    assert counts(pool) == (1, 0, 1)


def test_clear_destroys_idle_items_and_those_that_are_out_can_come_back():
    pool, log = noting_pool(default_capacity=3)
    pool.prewarm()
    with pool.borrow():
        pool.clear()
        assert log.count("destroy") == 2 and counts(pool) == (1, 1, 0)
    assert counts(pool) == (1, 0, 1) and (pool.hits, pool.misses) == (1, 0)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.integers(1, 4),
    st.lists(st.tuples(st.sampled_from("gggrrrdc"), st.integers(0, 20)), max_size=50),
)
def test_a_pool_of_objects_agrees_with_two_lists(max_size, script):
    with fl.Game():
        pool = fl.ObjectPool(fl.GameObject, on_destroy=fl.destroy_immediate, max_size=max_size)
        made, idle, out, hits = [], [], [], 0
        for command, number in script:
            chosen = made[number % len(made)] if made else None
            if command == "g":
                out.append(pool.get())
                if idle:
                    hits += 1
                    assert out[-1] is idle.pop()
                else:
                    assert out[-1] not in made
                    made.append(out[-1])
            elif command == "c":
                pool.clear()
                assert not any(idle)
                idle.clear()
            elif command == "d" and chosen:
                fl.destroy_immediate(chosen)
                (idle if chosen in idle else out).remove(chosen)
            elif command == "r" and chosen in idle:
                with pytest.raises(fl.PoolError):
                    pool.release(chosen)
            elif command == "r" and chosen in out:
                pool.release(chosen)
                out.remove(chosen)
                assert bool(chosen) == (len(idle) < max_size)
                idle += [chosen] if chosen else []
            if number % 4 == 0:  # Not always, since counting also tidies.
                assert counts(pool) == (len(idle) + len(out), len(out), len(idle))
        assert (pool.hits, pool.misses) == (hits, len(made))


class Bullet(fl.Behaviour):
    def __init__(self):
        self.log = []

    def awake(self):
        self.log.append(("awake", self.transform.x))

    def on_enable(self):
        self.log.append("enable")

    def on_pool_get(self):
        self.log.append("get")

    def on_pool_release(self):
        self.log.append("release")

    def on_disable(self):
        self.log.append("disable")


@pytest.fixture
def game(running_game):
    return running_game


@pytest.fixture
def template(game):
    made = fl.GameObject("Bullet", position=(7, 7), active=False)
    made.add_component(Bullet)
    return made


def pool_of(template, **values):
    return fl.GameObject("Pool").add_component(fl.GameObjectPool, template=template, **values)


def test_prewarmed_copies_sleep_until_they_are_lent_and_placed(template):
    pool = pool_of(template, prewarm=2)
    assert [each.log for each in fl.find_objects_of_type(Bullet, True)] == [[]] * 3
    copies = [pool.get((1, 2), 90) for _ in range(3)]
    pool.release(copies[0])
    assert copies[0].get_component(Bullet).log == [
        ("awake", 1),
        "enable",
        "get",
        "release",
        "disable",
    ]
    assert (copies[2].transform.position, copies[2].transform.rotation) == ((1, 2), 90)
    assert (pool.hits, pool.misses, pool.peak, counts(pool)) == (2, 1, 3, (3, 2, 1))


def test_a_copy_comes_back_with_the_originals_pose_and_no_parent(template):
    fl.GameObject("Tip", parent=template, position=(8, 7)).add_component(Bullet)
    pool, gun = pool_of(template), fl.GameObject(position=(5, 0), rotation=90)
    copy = pool.get((1, 1), parent=gun)
    tip = copy.children[0]
    assert copy.parent is gun and tuple(tip.transform.position) == pytest.approx((1, 2))
    copy.transform.local_scale = (3, 3)
    pool.release(copy.get_component(Bullet))
    assert pool.get() is copy and copy.parent is None
    assert tip.transform.position == (8, 7)
    assert tip.get_component(Bullet).log.count("get") == 2


def test_releasing_twice_raises_even_from_a_hook(game, template):
    class Eager(fl.Behaviour):
        def on_disable(self):
            fl.release_to_pool(self)

    template.add_component(Eager)
    pool = pool_of(template)
    copy = pool.get()
    pool.release(copy)
    assert "not out on loan" in game.errors.pop() and counts(pool) == (1, 0, 1)
    with pytest.raises(fl.PoolError, match="released already"):
        pool.release(copy)


def test_a_copy_destroyed_while_idle_is_never_handed_out(template):
    pool = pool_of(template)
    first, second = pool.get(), pool.get()
    pool.release_all()
    fl.destroy(first)
    fl.destroy_immediate(second)
    assert pool.get() not in (first, second)


def test_copies_past_the_largest_size_are_destroyed(game, template):
    pool = pool_of(template, max_size=2, prewarm=5)
    copies = [pool.get() for _ in range(3)]
    pool.release_all()
    game.step()
    assert [bool(each) for each in copies] == [True, True, False] and pool.misses == 1


def test_a_delayed_release_never_reaches_into_the_next_loan(game, template):
    pool = pool_of(template)
    copy = pool.get()
    fl.release_to_pool(copy, 0.1)
    copy.get_component(Bullet).invoke(lambda: fl.release_to_pool(copy), 0.1)
    pool.release(copy)
    assert pool.get() is copy
    for delay in (0.5, 0.2, 0.4):
        pool.release(copy, delay)
    fl.Timers.clear()
    game.step(11)
    assert copy.active_self
    game.step()
    assert not copy.active_self and pool.get() is copy
    game.step(60)
    assert copy.active_self


def test_a_destroyed_pool_leaves_nothing_behind(game, template):
    pool = pool_of(template, prewarm=5)
    timed, loose = pool.get(), pool.get()
    pool.release(timed, 0.1)
    fl.destroy(pool.game_object)
    game.step()
    assert timed and loose
    fl.release_to_pool(loose)
    game.step(6)
    assert game.world.objects() == [template]


def test_a_pool_in_a_scene_file_lends_its_prefab_and_can_outlive_the_scene(folder):
    folder.scene({"id": "b", "name": "Shot"}, name="shot.prefab")
    folder.scene(name="next.scene")
    folder.actor("fl.GameObjectPool", prefab={"path": "assets/shot.prefab"}, prewarm=3)
    with fl.Game(folder.root) as game:
        pool = fl.find_object_of_type(fl.GameObjectPool)
        flying = pool.get()
        assert flying.name == "Shot(Clone)" and fl.instantiate(pool.prefab).active_self
        fl.dont_destroy_on_load(pool)
        fl.SceneManager.load_scene("next")
        game.profiler.enabled = True
        game.step()
        assert not flying and counts(pool) == (2, 0, 2)
        assert game.profiler.frames[-1].counters["Pooled objects"] == 2
        assert not game.errors


def test_a_pool_with_nothing_to_copy_says_so(game):
    with pytest.raises(fl.FootlightError, match="GameObjectPool of Pool is empty"):
        pool_of(None).get()
