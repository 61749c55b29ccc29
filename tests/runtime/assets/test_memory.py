import gc
import threading
import weakref

import pytest

from footlight.assets import (
    Asset,
    Importer,
    Project,
    Texture,
)
from footlight.errors import FootlightError

IMAGE_BYTES = 64 * 64 * 4


@pytest.fixture
def assets(folder):
    """Room for two unused images, with the collector off, as it may be in a game."""
    for name in "abcd":
        folder.image(f"art/{name}.png", size=(64, 64))
    database = folder.open()
    database.cache.budget = 2 * IMAGE_BYTES + 2048
    was_on = gc.isenabled()
    gc.disable()
    yield database
    if was_on:
        gc.enable()


def in_memory(assets):
    return "".join(sorted(a.name for a in assets.live.mains() if isinstance(a, Texture)))


def test_the_least_recently_used_goes_first(assets):
    for name in "abac":
        assets.load(f"art/{name}.png")
    assert in_memory(assets) == "ac"
    assert assets.memory_bytes == 2 * IMAGE_BYTES


def test_what_is_in_use_stays_whatever_the_budget(assets):
    sprite, handle = assets.load("art/a.png"), assets.acquire("art/b.png")
    assets.cache.budget = 0
    assets.load("art/c.png")
    assert in_memory(assets) == "ab"
    assert assets.load("art/a.png") is sprite
    handle.release()
    assert in_memory(assets) == "a"


def test_handles_are_counted_and_released_once_each(assets):
    first, second = assets.acquire("art/a.png"), assets.acquire("art/a.png")
    assert assets.cache.reference_count(second.asset) == 2
    first.release()
    first.release()
    assert (first.valid, assets.cache.reference_count(second.asset)) == (False, 1)


def test_a_stale_handle_never_reaches_the_next_asset_in_its_slot(assets):
    stale = assets.acquire("art/a.png")
    assets.release_all()
    with assets.acquire("art/b.png") as fresh:
        with pytest.raises(FootlightError, match="released"):
            stale.asset  # noqa: B018
        stale.release()
        assert fresh.asset.name == "b"
    assert not fresh.valid


def test_a_group_holds_its_assets_and_unloading_keeps_what_is_in_use(assets):
    used = assets.load_group("level", ["art"]).result(10)["assets/art/b.png"]
    assets.close()  # So that no worker still holds what it has just loaded.
    assert in_memory(assets) == "abcd"
    assets.unload_group("level")
    assert (in_memory(assets), used.missing) == ("b", False)


def test_dropping_a_group_frees_what_is_in_use_but_not_what_another_group_holds(assets):
    shared = assets.load_group("menu", ["art/a.png"]).result(10)["assets/art/a.png"]
    used = assets.load_group("level", ["art"]).result(10)["assets/art/b.png"]
    handle, pixels = assets.acquire(used), weakref.ref(used.texture.pixels)
    assets.unload_group("level", drop_in_use=True)
    assert (used.missing, handle.valid, pixels(), shared.missing) == (True, False, None, False)
    assert assets.load("art/b.png") is used
    assert not used.missing


def test_the_next_scene_gets_a_dropped_asset_back(assets):
    used = assets.load_group("level", ["art"]).result(10)["assets/art/b.png"]
    assets.unload_group("level", drop_in_use=True)
    assert assets.resolve(used.reference(), type(used)) is used
    assert not used.missing


def test_stopping_a_game_brings_back_what_it_dropped(assets):
    used = assets.load_group("level", ["art"]).result(10)["assets/art/b.png"]
    assets.unload_group("level", drop_in_use=True)
    assets.release_all()
    assert not used.missing


def test_unloading_a_group_frees_its_atlas_pages(assets):
    assets.write("all.atlas", '{"format": 1, "sources": [{"folder": "art"}]}')
    loaded = assets.load_group("level", ["art"]).result(10)
    page = weakref.ref(loaded.popitem()[1].region.texture.pixels)
    loaded.clear()
    assets.close()
    assets.unload_group("level")
    assert (page(), in_memory(assets)) == (None, "")


def test_groups_may_be_named_in_the_project_file(folder):
    folder.image("art/a.png")
    (folder.root / "footlight.toml").write_text('format = 1\n[assets.groups]\nlevel = ["art"]\n')
    assets = folder.open()
    assert list(assets.load_group("level").result(10)) == ["assets/art/a.png"]
    with pytest.raises(FootlightError, match="no group 'other'"):
        assets.load_group("other")


def test_loading_in_the_background_brings_what_the_asset_refers_to(assets, folder):
    folder.write("level.json", {"art": [{"path": "assets/art/c.png"}, {"path": "gone.png"}]})
    assets.refresh()
    assert assets.load_async("level.json").result(10).path == "assets/level.json"
    assert assets.resolve({"path": "art/c.png"}, Texture).decoded


def test_a_background_load_fails_with_the_usual_error():
    assets = Project().assets
    with pytest.raises(FootlightError, match="no project folder"):
        assets.load_async("ship.png").result(10)
    assets.close()


def test_progress_rises_while_workers_read(folder, poll_until):
    gate, threads = threading.Semaphore(0), set()

    def read(source):
        threads.add(threading.current_thread())
        assert gate.acquire(timeout=10)
        return Asset()

    for name in "abcd":
        folder.write(f"{name}.slow", "")
    assets = folder.open()
    assets.use_importers([Importer((".slow",), Asset, read)])
    loading = assets.load_group("all", ["assets"])
    assert loading.progress == 0
    gate.release(2)
    poll_until(assets, lambda: loading.progress == 0.5)
    assert not loading.done()
    gate.release(2)
    assert (len(loading.result(10)), loading.progress) == (4, 1)
    assert threading.main_thread() not in threads
