"""A compiled class is still a Behaviour."""

import numpy as np
import pytest

import footlight as fl

LOG = []


@fl.compiled
class Ship(fl.Behaviour):
    speed: float = fl.field(6.0, min=0)
    cargo: list[int] = []  # noqa: RUF012
    escort: fl.Component | None = None
    _frames: int = 0

    def update(self):
        self._frames += 1
        self.transform.x += fl.Input.get_axis_raw("Horizontal") * self.speed * fl.Time.delta_time
        if self.escort:
            self.transform.y = self.escort.transform.y


@fl.compiled
class Talker(Ship):
    def awake(self):
        LOG.append(("awake", self.speed))

    def start(self):
        LOG.append("start")
        yield None
        LOG.append(("resumed", self._frames))

    def on_disable(self):
        LOG.append("disable")


def frames_of(objects):
    return [each.get_component(Ship)._frames for each in objects]


def test_one_line_compiles_a_script_with_python_callbacks(running_game):
    LOG.clear()
    ship = fl.GameObject().add_component(Talker, speed=3.0)
    running_game.input.press("right")
    running_game.profiler.enabled = True
    running_game.step(60)
    ship.enabled = False
    running_game.step()
    assert fl.Compiler.status(Talker) == "compiled"
    assert ship.transform.x == pytest.approx(3.0)
    assert LOG == [("awake", 3.0), "start", ("resumed", 2), "disable"]
    assert running_game.profiler.frames[-2].marker("Talker.update").calls == 1
    assert Talker.speed == 6.0


def test_fields_keep_their_types_and_clones_leave_underscores_behind(running_game):
    ship = fl.GameObject().add_component(Ship, speed=2, cargo=[1])
    running_game.step(2)
    twin = fl.instantiate(ship)
    assert (twin.speed, twin.cargo, twin._frames, ship._frames) == (2.0, [1], 0, 2)
    with pytest.raises(TypeError, match=r"Ship\.speed: Expected a number"):
        ship.speed = "fast"
    with pytest.raises(fl.FootlightError, match="has a Ship already"):
        ship.game_object.add_component(Ship)
    fl.destroy_immediate(ship)
    with pytest.raises(fl.DestroyedError):
        _ = ship.speed


def test_it_keeps_its_place_in_the_execution_order(running_game):
    class Before(fl.Behaviour, execution_order=-1):
        def update(self):
            LOG.append(ship._frames)

    class After(Before, execution_order=1):
        pass

    LOG.clear()
    owner = fl.GameObject()
    owner.add_component(After)
    ship = owner.add_component(Ship)
    owner.add_component(Before)
    running_game.step(2)
    assert LOG == [0, 1, 1, 2]


def test_a_crowd_needs_no_python_objects_until_one_is_asked_for(running_game):
    original = fl.GameObject("Ship", active=True)
    original.add_component(Ship, cargo=[1, 2])
    parent = fl.GameObject("Fleet")
    crowd = fl.instantiate_many(original, 1000, parent=parent)
    original.get_component(Ship).cargo.clear()
    running_game.step(2)
    parent.set_active(False)
    running_game.step(2)
    asked_while_inactive = crowd[7].get_component(Ship)
    assert not asked_while_inactive.is_active_and_enabled
    parent.set_active(True)
    crowd[8].get_component(Ship).enabled = False
    running_game.step()
    assert sum(each is not None for each in running_game.world.entities.objects) < 10
    assert frames_of(crowd[6:10]) == [3, 3, 2, 3]
    crowd[6].get_component(Ship).cargo.append(3)
    assert crowd[9].get_component(Ship).cargo == [1, 2]
    assert len(fl.find_objects_of_type(Ship)) == 1001


def test_what_is_made_during_a_pass_waits_for_the_next(running_game):
    class Spawner(fl.Behaviour, execution_order=-1):
        def update(self):
            self.made = fl.instantiate_many(original, 3)
            self.enabled = False

    original = fl.GameObject()
    original.add_component(Ship)
    spawner = fl.GameObject().add_component(Spawner)
    running_game.step(2)
    assert frames_of([original, *spawner.made]) == [2, 1, 1, 1]


def test_copies_with_python_callbacks_or_links_to_themselves_are_whole_objects(running_game):
    LOG.clear()
    talker, looped = fl.GameObject(active=False), fl.GameObject()
    talker.add_component(Talker)
    looped.add_component(Ship, escort=looped.transform)
    talker.set_active(True)
    fl.instantiate_many(talker, 3)
    assert LOG.count(("awake", 6.0)) == 4
    assert all(x.get_component(Ship).escort is x.transform for x in fl.instantiate_many(looped, 3))


def test_a_destroyed_component_is_falsy_to_compiled_code(running_game):
    leader = fl.GameObject(position=(0, 5))
    sprite = leader.add_component(fl.SpriteRenderer)
    ship = fl.GameObject().add_component(Ship, escort=sprite)
    running_game.step()
    fl.destroy_immediate(sprite)
    leader.transform.y = 9
    running_game.step()
    assert ship.transform.y == 5
    assert ship.escort is sprite


WIND = None


def test_shared_variables_are_read_afresh_and_may_change_their_type(running_game, monkeypatch):
    @fl.compiled
    class Leaf(fl.Behaviour):
        def update(self):
            if WIND is not None:
                self.transform.local_x += WIND

    leaf = fl.GameObject().add_component(Leaf)
    for wind in (0.5, 2, None, np.float64(4), 0.25):
        monkeypatch.setitem(globals(), "WIND", wind)
        running_game.step()
        assert fl.Compiler.status(Leaf) == "compiled"
    assert leaf.transform.x == 6.75


def test_setting_a_field_on_the_class_is_reported_and_keeps_its_column(running_game):
    @fl.compiled
    class Mover(fl.Behaviour):
        speed: int = 1

        def update(self):
            self.transform.x += self.speed

    slow, fast = (fl.GameObject().add_component(Mover) for _ in range(2))
    Mover.speed += 4
    fast.speed = 10
    running_game.step(2)
    assert (Mover.speed, slow.speed, slow.transform.x, fast.transform.x) == (5, 1, 2, 20)
    assert "ClassVar" in running_game.errors.pop().text
