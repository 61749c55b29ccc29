"""Loading assets from scripts. Each call goes to the running game's asset database."""

from collections.abc import Iterable
from functools import partial
from typing import Any, TypeVar, overload

from footlight.assets import Asset, Handle, Loading
from footlight.assets.database import PathText
from footlight.scenes import DataAsset, DataFile, WorldLinks
from footlight.world import current_world

A = TypeVar("A", bound=Asset)


@overload
def load(path: PathText, kind: None = None) -> Any: ...
@overload
def load(path: PathText, kind: type[A]) -> A: ...
def load(path: PathText, kind: Any = None) -> Any:
    """The asset at a path such as "assets/ship.png". An image gives its Sprite by default."""
    world = current_world()
    return WorldLinks(world).instance_of(world.assets.load(path, _file_kind(kind)), kind)


def load_async(path: PathText, kind: type[Asset] | None = None) -> Loading:
    """Load on worker threads. A coroutine can yield the result, which has `progress`."""
    world = current_world()
    loading = world.assets.load_async(path, _file_kind(kind))
    loading.finish = partial(WorldLinks(world).instance_of, kind=kind)
    return loading


def load_group(name: str, paths: Iterable[PathText] | None = None) -> Loading:
    """Load files and folders on worker threads, and hold them until `unload_group`."""
    world = current_world()
    loading, instance_of = world.assets.load_group(name, paths), WorldLinks(world).instance_of
    loading.finish = lambda assets: {path: instance_of(each) for path, each in assets.items()}
    return loading


def unload_group(name: str, drop_in_use: bool = False) -> None:
    """Let a group go. What is still in use stays, or with `drop_in_use` turns placeholder."""
    current_world().assets.unload_group(name, drop_in_use)


def acquire(asset: A | PathText, kind: type[A] | None = None) -> Handle[A]:
    """A counted handle that keeps an asset loaded, whatever the memory budget."""
    return current_world().assets.acquire(asset if isinstance(asset, Asset) else load(asset, kind))


def _file_kind(kind: Any) -> Any:
    return DataFile if isinstance(kind, type) and issubclass(kind, DataAsset) else kind
