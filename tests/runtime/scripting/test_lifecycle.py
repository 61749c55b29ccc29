"""The life of a script."""

import gc

import pytest

import footlight as fl

CALLBACKS = "awake on_enable start fixed_update update late_update on_disable on_destroy".split()  # noqa: SIM905
STEP = 0.02


@pytest.fixture
def game(running_game):
    return running_game


class Recorder:
    """Makes objects whose script notes each callback as "name.callback", and runs a hook once."""

    def __init__(self):
        self.events, self.hooks = [], {}
        self.Probe = self.script()

    def script(self, callbacks=CALLBACKS, **options):
        def noting(callback):
            def method(script):
                self.events.append(event := f"{script.name}.{callback}")
                self.hooks.pop(event, lambda: None)()

            return method

        methods = {callback: noting(callback) for callback in callbacks}
        return type(fl.Behaviour)("Probe", (fl.Behaviour,), methods, **options)

    def make(self, name, cls=None, enabled=True, **options):
        return fl.GameObject(name, **options).add_component(cls or self.Probe, enabled=enabled)

    def take(self, prefix=""):
        events, self.events = self.events, []
        return " ".join(event for event in events if event.startswith(prefix))


@pytest.fixture
def log(game):
    return Recorder()


@pytest.fixture
def settle(game, log):
    def run():
        game.step(1, STEP)
        log.take()

    return run


def test_a_frame_runs_each_phase_for_all_before_the_next(game, log):
    log.make("a"), log.make("b")
    assert log.take() == "a.awake a.on_enable b.awake b.on_enable"
    game.tick(2 * STEP, draw=lambda: log.events.append("draw"))
    assert log.take() == (
        "a.start b.start a.fixed_update b.fixed_update a.fixed_update b.fixed_update "
        "a.update b.update a.late_update b.late_update draw"
    )


def test_awake_and_start_run_once_and_enabling_every_time(game, log, settle):
    a = log.make("a")
    settle()
    for _ in range(2):
        a.enabled = False
        a.enabled = True
        a.enabled = True
    game.step(1, 0)
    assert log.take() == "a.on_disable a.on_enable a.on_disable a.on_enable a.update a.late_update"


def test_updates_go_by_order_then_class_then_enabling(game, log, settle):
    first, second = log.script(["update"]), log.script(["update"])
    a = log.make("a", first)
    log.make("b", second), log.make("c", first)
    log.make("late", log.script(["update"], execution_order=1))
    log.make("early", log.script(["update"], execution_order=-1))
    game.step()
    assert log.take() == "early.update a.update c.update b.update late.update"
    a.enabled = False
    a.enabled = True
    game.step()
    assert log.take() == "early.update c.update a.update b.update late.update"


def test_a_disabled_script_gets_only_awake_until_it_is_enabled(game, log):
    a = log.make("a", enabled=False)
    game.step()
    assert log.take() == "a.awake"
    a.enabled = True
    game.step(1, 0)
    assert log.take() == "a.on_enable a.start a.update a.late_update"


def test_a_script_below_an_inactive_object_gets_nothing_until_it_is_active(game, log):
    top = fl.GameObject(active=False)
    a, off = log.make("a", parent=top), log.make("off", parent=top, enabled=False)
    a.game_object.set_active(False)
    a.game_object.set_active(True)
    game.step()
    assert log.take() == ""
    assert a.game_object.active_self and not a.game_object.active_in_hierarchy
    top.set_active(True)
    assert log.take() == "a.awake a.on_enable off.awake"
    top.set_active(False)
    assert log.take() == "a.on_disable"
    assert (a.enabled, off.enabled, a.is_active_and_enabled) == (True, False, False)


def test_a_script_disabled_before_its_turn_is_skipped_and_its_start_waits(game, log):
    log.make("a")
    b, c = log.make("b"), log.make("c")
    log.hooks["a.start"] = lambda: setattr(b, "enabled", False)
    log.hooks["a.update"] = lambda: setattr(c, "enabled", False)
    log.take()
    game.step(1, 0)
    assert log.take() == "a.start b.on_disable c.start a.update c.on_disable a.late_update"
    b.enabled = True
    game.step(1, 0)
    assert log.take("b") == "b.on_enable b.start b.update b.late_update"


def test_reparenting_follows_the_new_parent_s_state_and_tells_descendants(log):
    cls = log.script(["awake", "on_enable", "on_disable", "on_transform_parent_changed"])
    asleep = fl.GameObject(active=False)
    a = log.make("a", cls, parent=asleep)
    log.make("b", cls, parent=a)
    a.transform.parent = None
    assert log.take() == (
        "a.awake a.on_enable b.awake b.on_enable "
        "a.on_transform_parent_changed b.on_transform_parent_changed"
    )
    a.transform.set_parent(asleep)
    assert log.take() == "a.on_disable b.on_disable"


def test_a_clone_is_awake_in_its_place_before_instantiate_returns(game):
    seen = []

    class Placed(fl.Behaviour):
        def awake(self):
            seen.append((self.name, self.transform.position, self.transform.parent))

    parent = fl.GameObject(position=(1, 1))
    original = fl.GameObject("a")
    original.add_component(Placed)
    fl.instantiate(original, position=(5, 6), parent=parent)
    original.set_active(False)
    assert not fl.instantiate(original).active_self
    assert seen[1:] == [("a(Clone)", (5, 6), parent.transform)]


@pytest.mark.parametrize(
    ("made_in", "same_frame"),
    [
        ("fixed_update", "b.start b.fixed_update b.update b.late_update"),
        ("update", "b.start b.late_update"),
        ("late_update", "b.start"),
    ],
)
def test_an_object_made_in_a_phase_is_left_out_of_that_pass(game, log, settle, made_in, same_frame):
    log.make("a")
    settle()
    log.hooks[f"a.{made_in}"] = lambda: log.make("b")
    game.step(1, 2 * STEP)
    assert log.take("b") == f"b.awake b.on_enable {same_frame}"
    game.step(1, STEP)
    assert log.take("b") == "b.fixed_update b.update b.late_update"


def test_a_script_made_in_start_is_started_just_before_its_first_callback(game, log):
    log.make("a")
    quiet = log.script(["start"])
    log.hooks["a.start"] = lambda: (log.make("quiet", quiet), log.make("b"))
    log.take()
    game.step(1, 0)
    assert log.take() == (
        "a.start b.awake b.on_enable a.update b.start b.update "
        "quiet.start a.late_update b.late_update"
    )


def test_destroy_disables_the_subtree_at_once_and_removes_it_before_late_update(game, log, settle):
    top = fl.GameObject("top")
    a = log.make("a", parent=top)
    child = log.make("child", parent=a)
    log.make("c")
    settle()
    during = []

    def destroy():
        fl.destroy(a.game_object)
        during.extend(
            [bool(a), fl.GameObject.find("a") is a.game_object, top.transform.child_count]
        )

    log.hooks["a.update"] = destroy
    game.step(1, 0)
    assert log.take() == (
        "a.update a.on_disable child.on_disable c.update "
        "a.on_destroy child.on_destroy c.late_update"
    )
    assert during == [True, True, 1]
    assert not (a or child or a.game_object or a.transform or top.transform.child_count)


def test_the_script_after_one_that_destroys_itself_updates_exactly_once(game, log, settle):
    cls = log.script(["update"])
    _, b, _ = (log.make(name, cls) for name in "abc")
    log.hooks["b.update"] = lambda: fl.destroy_immediate(b.game_object)
    game.step(2)
    assert log.take() == "a.update b.update c.update a.update c.update"


def test_destroying_a_component_disables_it_at_once_and_leaves_its_object(game, log, settle):
    a = log.make("a")
    owner = a.game_object
    settle()
    fl.destroy(a)
    a.enabled = True
    assert log.take() == "a.on_disable"
    game.step()
    assert log.take() == "a.on_destroy"
    assert owner and not a and owner.get_component(log.Probe) is None
    with pytest.raises(fl.DestroyedError, match="Probe of a"):
        a.transform.x = 1


def test_what_is_destroyed_raises_by_name_and_cannot_touch_its_row_s_next_owner(game, log):
    a = log.make("victim")
    owner, transform, sprite = (
        a.game_object,
        a.transform,
        a.game_object.add_component(fl.SpriteRenderer),
    )
    handle = owner.handle
    fl.destroy_immediate(owner)
    heir = fl.GameObject("heir")
    uses = [
        lambda: setattr(transform, "x", 5),
        lambda: transform.local_scale,
        lambda: owner.name,
        lambda: owner.transform,
        lambda: owner.set_active(False),
        lambda: owner.add_component(fl.Camera),
        lambda: owner.get_component(fl.Camera),
        lambda: fl.instantiate(owner),
        lambda: fl.GameObject(parent=owner),
        lambda: setattr(sprite, "color", (1, 0, 0)),
        lambda: a.enabled,
    ]
    for use in uses:
        with pytest.raises(fl.DestroyedError, match="victim"):
            use()
    assert heir.transform.x == 0 and game.world.from_handle(handle) is None


def test_on_destroy_needs_an_awake_and_on_disable_is_not_repeated(game, log):
    never, off = log.make("never", active=False), log.make("off")
    off.enabled = False
    log.take()
    for target in (never.game_object, off.game_object, off.game_object, None):
        fl.destroy(target)
    game.step()
    fl.destroy(off), fl.destroy(off.game_object)
    assert log.take() == "off.on_destroy"


def test_a_child_taken_out_in_on_destroy_lives_on(game, log, settle):
    a = log.make("a")
    trail = log.make("trail", parent=a)
    settle()
    log.hooks["a.on_destroy"] = lambda: trail.transform.set_parent(None)
    fl.destroy(a.game_object)
    game.step(1, 0)
    assert log.take("trail") == "trail.on_disable trail.on_enable trail.update trail.late_update"


def test_a_delayed_destroy_counts_scaled_time(game):
    owner = fl.GameObject()
    fl.destroy(owner, 0.5)
    fl.Time.time_scale = 0
    game.step(100)
    fl.Time.time_scale = 1
    game.step(29)
    assert owner
    game.step()
    assert not owner


def test_closing_sends_quit_to_all_then_ends_each_object_in_turn():
    log = Recorder()
    with fl.Game():
        cls = log.script(["on_application_quit", "on_disable", "on_destroy"])
        a = log.make("a", cls)
        log.make("b", cls), log.make("asleep", cls, active=False)
    assert log.take() == (
        "a.on_application_quit b.on_application_quit "
        "a.on_disable a.on_destroy b.on_disable b.on_destroy"
    )
    assert not a


def fail():
    raise ValueError("planted")


def test_an_exception_in_awake_disables_the_script_and_spares_the_caller(game, log):
    log.hooks["a.awake"] = fail
    a = log.make("a")
    game.step()
    assert log.take() == "a.awake" and not a.enabled
    assert "ValueError: planted" in game.errors.pop()


@pytest.mark.parametrize("callback", ["start", "fixed_update", "update", "late_update"])
def test_any_other_exception_ends_only_that_call(game, log, callback):
    a = log.make("a")
    log.make("b")
    log.hooks[f"a.{callback}"] = fail
    game.step(2, STEP)
    events = log.take().split()
    assert [e[1:] for e in events if e[0] == "a"] == [e[1:] for e in events if e[0] == "b"]
    error = game.errors.pop()
    assert a.enabled and f"Probe.{callback}" in error
    assert (error.path, error.line) == (__file__, fail.__code__.co_firstlineno + 1)
    assert "dispatcher" not in error.details


def test_only_callbacks_that_a_class_defines_are_called(game, log):
    log.make("a", log.script(["late_update"]))
    game.profiler.enabled = True
    game.step(2, STEP)
    frame = game.profiler.frames[-1]
    assert frame.marker("Probe.late_update").calls == 1
    assert frame.marker("Probe.update").calls == 0


def test_idling_and_churning_make_no_garbage_for_the_collector(game, log):
    original = fl.GameObject()
    original.add_component(log.script([]))
    original.add_component(fl.SpriteRenderer)
    fl.GameObject(parent=original).transform.rotation = 5
    game.step()
    gc.collect()
    before = [generation["collections"] for generation in gc.get_stats()]
    game.step(1000)
    assert [generation["collections"] for generation in gc.get_stats()] == before
    for _ in range(20):
        fl.destroy(fl.instantiate(original))
        game.step()
    assert gc.collect() == 0
