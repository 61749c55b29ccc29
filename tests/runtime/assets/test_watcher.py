import errno
import os
import shutil
import sys
import threading
import time

import numpy as np
import pytest

from footlight.assets import Sprite, watcher

RED, GREEN, BLUE = 0xFFFF0000, 0xFF00FF00, 0xFF0000FF
SETTLED = 0.15


@pytest.fixture
def watched(folder, poll_until):
    """A watched project, its one sprite, and the changes and problems told so far."""
    folder.image("ship.png")
    assets = folder.open()
    sprite = assets.load("ship.png")
    assets.watch()
    poll_until(assets, lambda: True, linger=0.08)
    told = []
    assets.listeners.append(told.append)
    assets.problem_listeners.append(told.append)
    return assets, sprite, told


def shown(sprite):
    return sprite.region.texture.pixels[0, 0]


def test_saving_by_rename_reloads_once_a_save_and_keeps_the_id(folder, watched, poll_until):
    assets, sprite, told = watched
    reference = sprite.reference()
    for color, packed in (((0, 255, 0, 255), GREEN), ((0, 0, 255, 255), BLUE)):
        os.replace(folder.image("ship.png.tmp1234", color), folder / "ship.png")
        poll_until(assets, lambda packed=packed: shown(sprite) == packed, linger=SETTLED)
    assert [changes.changed for changes in told] == [{"assets/ship.png"}] * 2
    assert sprite.reference() == reference


def test_saving_by_way_of_a_backup_is_one_change(folder, watched, poll_until):
    assets, sprite, told = watched
    (folder / "ship.png").rename(folder / "ship.png~")
    folder.image("ship.png", (0, 0, 255, 255))
    (folder / "ship.png~").unlink()
    poll_until(assets, lambda: shown(sprite) == BLUE, linger=SETTLED)
    assert [(changes.changed, changes.removed) for changes in told] == [
        ({"assets/ship.png"}, set())
    ]


def test_listeners_hear_of_scripts_on_the_main_thread_and_not_of_litter(
    folder, watched, poll_until
):
    assets, _, told = watched
    threads = []
    assets.listeners.append(lambda _: threads.append(threading.current_thread()))
    for name in (".ship.py.swp", "ship.py~", "#ship.py#", "4913", "ship.py___jb_tmp___", "ship.py"):
        folder.write(name, "pass")
    poll_until(assets, lambda: told, linger=SETTLED)
    assert [(changes.changed, changes.own) for changes in told] == [({"assets/ship.py"}, False)]
    assert threads == [threading.main_thread()]


def test_our_own_save_is_told_once_as_our_own(watched, poll_until):
    assets, _, told = watched
    assets.write("notes.txt", "mine")
    poll_until(assets, lambda: True, linger=SETTLED)
    assert [(changes.changed, changes.own) for changes in told] == [({"assets/notes.txt"}, True)]


def test_a_half_written_image_keeps_the_old_picture(folder, watched, poll_until, monkeypatch):
    monkeypatch.setattr(watcher, "RETRY", 60)
    assets, sprite, told = watched
    noise = np.random.default_rng(1).integers(0, 256, (32, 32, 4))
    whole = folder.image(".draft.png", noise).read_bytes()
    folder.write("ship.png", whole[:500])
    poll_until(assets, lambda: told)
    assert (shown(sprite), sprite.missing) == (RED, False)
    folder.write("ship.png", whole)
    poll_until(assets, lambda: sprite.texture.width == 32)
    assert not any(isinstance(news, Exception) for news in told)


def test_an_image_that_stays_broken_is_reported(folder, watched, poll_until, monkeypatch):
    monkeypatch.setattr(watcher, "RETRY", 0.05)
    assets, sprite, _ = watched
    folder.write("ship.png", "junk")
    poll_until(assets, lambda: "assets/ship.png" in assets.problems)
    assert shown(sprite) == RED


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux says when a file is closed.")
def test_a_file_is_left_alone_until_its_writer_closes_it(folder, watched, poll_until, monkeypatch):
    monkeypatch.setattr(watcher, "LONGEST_WAIT", 60)
    assets, _, told = watched
    with (folder / "ship.py").open("wb", buffering=0) as script:
        script.write(b"first = 1\n")
        poll_until(assets, lambda: True, linger=SETTLED)
        assert not told
        script.write(b"second = 2\n")
    os.utime(folder / "ship.py")
    poll_until(assets, lambda: told)


def test_a_burst_arrives_together(folder, watched, poll_until):
    assets, _, told = watched
    for number in range(200):
        folder.write(f"level {number % 4}/{number}.txt", "")
    time.sleep(0.1)
    poll_until(assets, lambda: len(assets.paths()) == 201, linger=SETTLED)
    assert sum(len(changes.changed) for changes in told) == 200
    assert len(told) < 5


def test_a_renamed_folder_takes_its_assets_along_and_is_still_watched(folder, watched, poll_until):
    assets, _, _ = watched
    folder.image("art/rock.png")
    rock = assets.load("art/rock.png")
    (folder / "art").rename(folder / "props")
    poll_until(assets, lambda: rock.path == "assets/props/rock.png", linger=SETTLED)
    folder.image("props/rock.png", (0, 0, 255, 255))
    poll_until(assets, lambda: shown(rock) == BLUE)


def test_an_assets_folder_that_is_replaced_is_watched_again(folder, watched, poll_until):
    assets, sprite, _ = watched
    shutil.rmtree(folder / ".")
    poll_until(assets, lambda: sprite.missing)
    folder.image("ship.png", (0, 0, 255, 255))
    poll_until(assets, lambda: shown(sprite) == BLUE)


def test_with_no_watches_left_it_says_so_and_polls(folder, poll_until, monkeypatch):
    def exhausted(observer):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(watcher.Observer, "start", exhausted)
    monkeypatch.setattr(watcher, "POLLING_INTERVAL", 0.05)
    folder.image("ship.png")
    assets = folder.open()
    sprite = assets.resolve({"path": "ship.png"}, Sprite)
    assets.watch()
    poll_until(assets, lambda: shown(sprite) == RED, linger=SETTLED)
    assert "polled" in str(assets.problems["assets"])
    folder.image("ship.png", (0, 0, 255, 255), (5, 5))
    poll_until(assets, lambda: shown(sprite) == BLUE)


def test_an_event_is_followed_however_the_system_spells_the_projects_folder(
    folder, watched, poll_until
):
    assets, sprite, _ = watched
    assets._watcher.close()
    folder.image("ship.png", (0, 0, 255, 255))
    longer = assets.root.with_name(assets.root.name + "\N{COMBINING ACUTE ACCENT}")
    assets._watcher.dispatch(watcher.events.FileCreatedEvent(str(longer / "assets/ship.png")))
    poll_until(assets, lambda: shown(sprite) == BLUE)
