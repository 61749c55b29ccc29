import copy
import enum
from collections import Counter
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import footlight as fl

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)
small = st.integers(0, 7)


def scripts(*commands):
    return st.lists(st.tuples(st.sampled_from(commands), small, small, small), max_size=40)


@seeded
@given(st.booleans(), scripts("set", "set", "get", "peek", "delete", "resize"))
def test_the_cache_agrees_with_a_list_in_order_of_use(weighed, script):
    evicted, expected, model, capacity = [], [], [], 5
    weigh = (lambda value: value) if weighed else (lambda value: 1)
    cache = fl.LruCache(5, weigh=weigh if weighed else None, on_evict=lambda *e: evicted.append(e))
    for command, key, value, _ in script:
        known, others = dict(model).get(key), [pair for pair in model if pair[0] != key]
        if command == "set":
            cache[key], model = value, others
            (model if weigh(value) <= capacity else expected).append((key, value))
        elif command == "get":
            assert cache.get(key) == known
            model = model if known is None else [*others, (key, known)]
        elif command == "peek":
            assert cache.peek(key) == known and (key in cache) == (known is not None)
        elif command == "delete":
            assert cache.pop(key, None) == known
            model = others
        else:
            cache.capacity = capacity = value
        while sum(weigh(value) for _, value in model) > capacity:
            expected.append(model.pop(0))
        assert (cache.items(), evicted) == (model, expected)
        assert cache.weight == sum(weigh(value) for _, value in model)


def test_a_caches_hook_may_use_it_and_fractions_of_weight_do_not_drift():
    seen = []
    cache = fl.LruCache(0.5, weigh=float, on_evict=lambda key, _: seen.append(key in cache))
    for number in range(1000):
        cache.get_or_create(number % 50, lambda key: 0.1 + key / 1000)
    for key in cache:
        del cache[key]
    assert cache.weight == 0 and seen and not any(seen)
    assert (cache.hits, cache.misses) == (0, 1000)
    with pytest.raises(ValueError, match="weight"):
        cache["bad"] = float("nan")


@seeded
@given(scripts("push", "push", "pop", "remove"))
def test_the_priority_queue_agrees_with_a_stable_sort(script):
    queue, model, tickets = fl.PriorityQueue(), [], [0]
    for command, number, *_ in script:
        if command == "push":
            item = object()
            tickets.append(queue.push(item, number % 3))
            model = sorted([*model, (number % 3, item, tickets[-1])], key=lambda entry: entry[0])
        elif command == "remove":
            ticket = tickets[number % len(tickets)]
            assert queue.remove(ticket) == any(entry[2] == ticket for entry in model)
            model = [entry for entry in model if entry[2] != ticket]
        elif model:
            assert (queue.peek_priority(), queue.peek()) == model[0][:2]
            assert queue.pop() is model.pop(0)[1]
        else:
            with pytest.raises(IndexError):
                queue.pop()
        assert list(queue) == [entry[1] for entry in model] and len(queue) == len(model)


def test_a_refused_priority_leaves_the_queue_as_it_was():
    queue = fl.PriorityQueue()
    for number in (3, 1, 2):
        queue.push(number, number)
    for bad in ("high", float("nan")):
        with pytest.raises((TypeError, ValueError), match="priority"):
            queue.push(0, bad)
    assert [queue.pop() for _ in range(len(queue))] == [1, 2, 3]


LIMITS = {"sword": 1, "gem": 3, "coin": 5}


@seeded
@given(scripts("add", "add", "add all", "remove", "take", "move", "give", "merge", "split"))
def test_inventories_never_make_or_lose_an_item(script):
    bags = [fl.Inventory(4, LIMITS.get), fl.Inventory(4, 2)]
    model, shown = Counter(), [[None] * 4, [None] * 4]
    for bag, view in zip(bags, shown, strict=True):
        bag.changed += lambda slot, bag=bag, view=view: view.__setitem__(slot, bag[slot])
    for command, first, second, amount in script:
        bag, other = bags[first // 4], bags[1 - first // 4]
        item, source, target = list(LIMITS)[second % 3], first % 4, second % 4
        room, held = bag.room_for(item), bag.count(item)
        if command.startswith("add"):
            added = bag.add(item, amount, partial=command == "add")
            assert added == (amount if amount <= room else room * (command == "add"))
            model[item] += added
        elif command == "remove":
            removed = bag.remove(item, amount)
            assert removed == amount * (amount <= held)
            model[item] -= removed
        elif command == "take":
            if taken := bag.take(source, amount):
                model[taken.item] -= taken.amount
        elif command == "give":
            bag.move(source, target, amount or None, into=other)
        else:
            getattr(bag, command)(source, target, amount or None)
        stacks = [(each, stack) for each in bags for stack in each if stack]
        assert sum((Counter({stack.item: stack.amount}) for _, stack in stacks), Counter()) == model
        assert all(0 < stack.amount <= each.stack_limit(stack.item) for each, stack in stacks)
        assert shown == [each.slots for each in bags]


def test_what_each_operation_does_to_the_slots():
    bag = fl.Inventory(4, max_stack=10)
    bag.restore([None, ("gem", 8), ["coin", 3]])
    assert bag.add("gem", 5) == 5
    assert bag.slots == [("gem", 3), ("gem", 10), ("coin", 3), None]
    assert bag.split(1) == 5 and bag.split(1) == 0
    assert bag.move(0, 2) == 3 and bag.merge(0, 1) == 0 and bag.move(0, 1, amount=1) == 0
    assert bag.slots == [("coin", 3), ("gem", 5), ("gem", 3), ("gem", 5)]
    assert bag.merge(2, 1) == 3 and bag.move(3, 1) == 2 and bag.remove("gem", 4) == 4
    assert bag.slots == [("coin", 3), ("gem", 9), None, None]
    assert bag.remove("gem", 50, partial=True) == 9 and "gem" not in bag


def test_an_item_can_set_its_own_stack_and_mistakes_change_nothing():
    @dataclass
    class Potion:
        max_stack: int = 2

    bag = fl.Inventory(2)
    assert bag.add(Potion(), 9) == 4
    for mistake in (
        lambda: bag.add("gem", -1),
        lambda: bag.add("gem", 0.5),
        lambda: bag.add(None),
        lambda: bag.move(0, 2),
        lambda: bag.move(0, -1),
        lambda: bag.restore([("gem", 1)] * 3),
    ):
        with pytest.raises((ValueError, IndexError)):
            mistake()
    assert bag.slots == [(Potion(), 2)] * 2


def test_an_inventory_finds_items_by_what_they_equal_now():
    @dataclass(unsafe_hash=True)
    class Wand:
        charges: int

    class Ore(enum.StrEnum):
        IRON = "iron"

    wand, key, bag = Wand(3), object(), fl.Inventory(6)
    for item in (wand, "iron", Ore.IRON, 1, 1.0, key, ["list"], ["list"]):
        bag.add(item)
    wand.charges = 2
    asked = Wand(3), Wand(2), Ore.IRON, True, 1.0, key, object(), ["list"]
    assert [bag.count(item) for item in asked] == [0, 1, 2, 2, 2, 1, 0, 2]
    assert bag.remove(wand) == 1 and bag.room_for("gem") == 2 * 99
    assert copy.deepcopy(bag).remove(key) == 1 == bag.count(key)
