"""The managers that every game needs: singletons, pools, events, timers, states and saves."""

from footlight.patterns.bus import EventBus, Events
from footlight.patterns.cooldown import Cooldown
from footlight.patterns.game_object_pool import GameObjectPool, release_to_pool
from footlight.patterns.inventory import Inventory, Stack
from footlight.patterns.lru_cache import LruCache
from footlight.patterns.object_pool import ObjectPool, PoolError
from footlight.patterns.player_prefs import PlayerPrefs
from footlight.patterns.priority_queue import PriorityQueue
from footlight.patterns.save_game import SaveGame
from footlight.patterns.singletons import LazySingleton, Singleton
from footlight.patterns.state_machine import State, StateMachine
from footlight.patterns.timers import Timers

__all__ = [
    "Cooldown",
    "EventBus",
    "Events",
    "GameObjectPool",
    "Inventory",
    "LazySingleton",
    "LruCache",
    "ObjectPool",
    "PlayerPrefs",
    "PoolError",
    "PriorityQueue",
    "SaveGame",
    "Singleton",
    "Stack",
    "State",
    "StateMachine",
    "Timers",
    "release_to_pool",
]
