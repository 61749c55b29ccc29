"""Sound, checked sample by sample. The tone files hold a quarter second of 400 Hz at half scale."""

import ctypes
import io
import shutil
import sys
import wave
from pathlib import Path

import numpy as np
import pytest

import footlight as fl
from footlight.audio import SoundSystem, mixing

RATE, FRAME = 48_000, 800
RAMP = np.linspace(0, 0.5, 1000, dtype=np.float32)


def wav(samples, rate=RATE):
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((np.asarray(samples) * 32768).astype("<i2").tobytes())
    return content.getvalue()


@pytest.fixture
def game(folder):
    with fl.Game(folder.root) as game:
        game.heard = fl.Audio.record()
        yield game
    assert not game.errors


def steady(level=0.5):
    return fl.AudioClip.from_array(np.full(100, level))


def last(game):
    game.step(2)
    return tuple(game.heard()[-1])


def test_a_one_shot_comes_out_exactly_and_ends(game):
    voice = fl.Audio.play(fl.AudioClip.from_array(RAMP))
    game.step()
    assert voice.is_playing
    game.step(2)
    assert np.array_equal(game.heard().T, [np.pad(RAMP, (0, 3 * FRAME - 1000))] * 2)
    assert not voice.is_playing


def test_voices_add_with_volume_and_pan_and_the_sum_is_clipped(game):
    fl.Audio.play(steady(), 0.5, pan=-1, loop=True)
    fl.Audio.play(steady(0.2), pan=0.5, loop=True)
    assert last(game) == pytest.approx((0.35, 0.2))
    fl.Audio.play(steady(0.9), loop=True)
    assert last(game) == (1, 1)


@pytest.mark.parametrize(("pitch", "frequency"), [(0.5, RATE), (2, RATE), (1, 22_050)])
def test_pitch_and_sample_rate_resample_and_a_loop_has_no_seam(game, pitch, frequency):
    fl.Audio.play(fl.AudioClip.from_array(RAMP, frequency), pitch=pitch, loop=True)
    game.step(6)
    places = np.arange(6 * FRAME) * pitch * frequency / RATE
    expected = np.interp(places, np.arange(1000), RAMP, period=1000)
    assert game.heard()[:, 0] == pytest.approx(expected, abs=1e-6)


def test_stopping_pausing_and_changing_the_volume_never_click(game):
    voice = fl.Audio.play(steady(1), loop=True)
    levels = []
    for name, value in (("volume", 0.5), ("paused", True), ("paused", False), ("volume", np.nan)):
        game.step()
        setattr(voice, name, value)
        levels.append(last(game)[0])
    voice.volume = 1
    game.step()
    voice.stop()
    assert [*levels, last(game)[0]] == [0.5, 0, 0.5, 0, 0]
    assert np.abs(np.diff(game.heard()[:, 0])).max() < 0.005


def test_buses_scale_their_sounds_and_go_through_master(game):
    fl.Audio.play(steady(), bus="Music", loop=True)
    fl.Audio.play(steady(0.25), loop=True)
    fl.Audio.bus("Music").volume = fl.Audio.bus("Master").volume = 0.5
    assert last(game) == (0.25, 0.25)
    fl.Audio.bus("Effects").muted = True
    assert last(game) == (0.125, 0.125)
    with pytest.raises(fl.FootlightError, match="Did you mean Music"):
        fl.Audio.bus("music")


def test_a_source_fades_and_pans_by_distance_and_stops_with_its_object(game):
    fl.GameObject(position=(100, 0)).add_component(fl.AudioListener)
    owner = fl.GameObject(position=(100, 3))
    source = owner.add_component(
        fl.AudioSource, clip=steady(), loop=True, spatial=True, min_distance=4, max_distance=16
    )
    assert last(game) == (0.5, 0.5) and source.is_playing
    owner.transform.position = (110, 0)
    assert last(game) == pytest.approx((0.25 * (1 - 10 / 16), 0.25))
    fl.destroy(owner)
    assert last(game) == (0, 0)


def test_long_music_is_streamed_whole_and_loops(game, folder):
    music = (np.arange(11 * 8000) % 251 - 125) / 256
    (folder.root / "assets/music.WAV").write_bytes(wav(music, 8000))
    voice = fl.Audio.play("assets/music.WAV", pitch=6, loop=True)
    game.step(150)
    assert np.array_equal(game.heard()[:, 0], np.resize(music, 150 * FRAME))
    assert voice.clip.streamed and voice.clip.memory_bytes < 3 * len(music)


@pytest.mark.parametrize("length", [4000, 22_000], ids=["decoded", "streamed"])
def test_looping_can_be_switched_while_a_source_plays(game, folder, length):
    (folder.root / "assets/hum.wav").write_bytes(wav(np.full(length, 0.5), 2000))
    source = fl.GameObject().add_component(fl.AudioSource, clip=fl.load("assets/hum.wav"), pitch=4)
    game.step()
    source.loop = True
    game.step(length // 100)  # A round and a third.
    source.loop = False
    game.step(length // 100)
    assert np.count_nonzero(game.heard()[:, 0]) == pytest.approx(2 * length * 6, abs=2)
    assert not source.is_playing


def test_a_wrong_value_is_raised_where_it_is_set(game):
    with pytest.raises(TypeError, match="pitch is a number"):
        fl.Audio.play(steady()).pitch = "2"


def test_a_file_in_an_unknown_encoding_is_refused_not_silent(game, folder):
    good = wav([0.5] * 99)
    (folder.root / "assets/odd.wav").write_bytes(good[:20] + b"U" + good[21:])
    with pytest.raises(fl.FootlightError, match=r"odd\.wav: No sound can be read"):
        fl.load("assets/odd.wav")
    game.errors.clear()


@pytest.mark.parametrize("ending", ["ogg", "mp3", "flac"])
def test_each_format_decodes(game, folder, ending):
    shutil.copy(Path(__file__).with_name(f"tone.{ending}"), folder.root / f"assets/音.{ending}")
    samples = fl.load(f"assets/音.{ending}").samples[:, 0]
    assert np.abs(np.fft.rfft(samples, 8000)).argmax() == 400
    assert np.abs(samples).max() == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("ending", ["wav", "ogg", "mp3", "flac"])
@pytest.mark.parametrize("content", [b"", b"RIFF, but no more than that"])
def test_a_file_that_is_no_sound_is_refused_by_name(game, folder, ending, content):
    (folder.root / f"assets/bad.{ending}").write_bytes(content)
    with pytest.raises(fl.FootlightError, match=rf"bad\.{ending}: This is not a"):
        fl.load(f"assets/bad.{ending}")
    game.errors.clear()


def test_a_saved_file_takes_over_a_playing_loop(game, folder):
    game.world.assets.write("assets/hum.wav", wav([0.25] * 99))
    fl.Audio.play("assets/hum.wav", loop=True)
    assert last(game) == (0.25, 0.25)
    game.world.assets.write("assets/hum.wav", wav([0.5] * 50))
    assert last(game) == (0.5, 0.5)


def test_a_flood_of_sounds_spares_the_music(game):
    music = fl.Audio.play(steady(), loop=True)
    silence = fl.AudioClip.from_array(np.zeros(RATE))
    for _ in range(10):
        voices = [fl.Audio.play(silence) for _ in range(100)]
        game.step()
    assert music.is_playing and voices[-1].is_playing and last(game) == (0.5, 0.5)


def test_with_no_device_sounds_take_their_time_and_the_game_says_so_once(monkeypatch, capsys):
    monkeypatch.setenv("FOOTLIGHT_AUDIO", "none")
    with fl.Game() as game:
        game.world.interactive = True
        for _ in range(2):
            voice = fl.Audio.play(fl.AudioClip.from_array(np.zeros(RATE // 2 + 1)))
            game.step(30)
            assert voice.is_playing
            game.step()
            assert not voice.is_playing
    assert capsys.readouterr().err.count("no sound device") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="It holds the GIL with libc's usleep.")
def test_the_device_is_fed_while_a_frame_holds_the_gil(running_game):
    running_game.world.interactive = True
    fl.Audio.play(steady(), loop=True)
    running_game.step()
    row = running_game.world.service(SoundSystem)._output.table[0].data
    hold = ctypes.PyDLL(None).usleep
    before = row[mixing.CURSOR]
    hold(300_000)
    assert row[mixing.CURSOR] > before
