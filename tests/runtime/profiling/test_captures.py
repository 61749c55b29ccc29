import csv
import json
import random
import threading
import zipfile
from contextlib import suppress

import pytest

import footlight as fl
from footlight.profiling import History, exports
from footlight.profiling.analysis import Spans
from footlight.profiling.budgets import Budgets
from footlight.profiling.captures import open_capture, save_capture
from footlight.profiling.report import as_text, summarise

ODD_NAME = '=HYPERLINK("x"), <b>敌人</b>\x1b[2J'


@pytest.fixture
def history(profiler, frame, span):
    def load():
        with fl.profile("Load"):
            bytes(500)

    profiler.frames = History(capacity=6)
    for number in range(9):
        with frame(), span("Update", calls=3), fl.profile(ODD_NAME):
            bytes(1000 * number)
            fl.profile_count("-Enemies", number / 2)
            worker = threading.Thread(target=load, name="Loader")
            worker.start()
            worker.join()
    return profiler.frames


@pytest.fixture
def saved(history, tmp_path):
    path = tmp_path / "my 捕获.FLPROFILE"
    save_capture(history, path)
    return path


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for each, content in members.items():
            archive.writestr(each, content)


def with_header(**changes):
    return lambda text: json.dumps(json.loads(text) | changes)


def test_an_opened_capture_is_the_saved_one(history, saved):
    opened = open_capture(saved)
    assert opened.numbers == history.numbers == range(3, 9)
    assert [(f.markers, f.counters, f.time_ms) for f in opened] == [
        (f.markers, f.counters, f.time_ms) for f in history
    ]
    assert Spans(opened).tree() == Spans(history).tree()


def test_an_empty_capture_can_be_saved_and_exported(tmp_path):
    for suffix, write in exports.WRITERS.items():
        write(History(), tmp_path / f"empty{suffix}")
    assert len(open_capture(tmp_path / "empty.flprofile")) == 0


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("capture.json", with_header(format=2), "format 2.*Upgrade"),
        ("capture.json", with_header(markers=[["Frame", "Engine"]]), "marker is out of range"),
        ("capture.json", with_header(threads=3), "damaged.*threads"),
        ("capture.json", lambda text: b"[" * 100_000, "nest"),
        ("capture.json", lambda text: b" " * (17 << 20), "over the limit of 16 MB"),
        ("spans.i64", lambda table: table[:-8], "not as long"),
        ("figures.f64", lambda table: b"\xff" * len(table), "out of range"),
    ],
)
def test_a_bad_capture_is_refused_by_name_and_cause(saved, name, change, message):
    rewrite(saved, name, change)
    with pytest.raises(fl.FootlightError, match=f"FLPROFILE.*{message}"):
        open_capture(saved)


def test_damage_anywhere_is_an_error_and_never_a_crash(saved):
    whole, chance = saved.read_bytes(), random.Random(1)
    refused = 0
    for trial in range(200):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        saved.write_bytes(damaged if trial % 4 else whole[: chance.randrange(len(whole))])
        refused += 1
        with suppress(fl.FootlightError):
            summarise(open_capture(saved), Budgets())
            refused -= 1
    assert refused > 150


def test_the_trace_keeps_the_rules_of_the_trace_event_format(history, tmp_path):
    exports.export_trace(history, tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text(), parse_constant=pytest.fail)[
        "traceEvents"
    ]
    assert {event["ph"] for event in events} == {"M", "X", "C"}
    assert all(type(e["pid"]) is type(e["tid"]) is int and type(e["name"]) is str for e in events)
    threads = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    assert set(threads.values()) == {threading.current_thread().name, "Loader"}
    times = [event["ts"] for event in events if event["ph"] != "M"]
    assert times == sorted(times)
    assert times[0] == 0

    slices, open_until = [e for e in events if e["ph"] == "X"], {tid: [] for tid in threads}
    for event in slices:
        start, end = round(event["ts"] * 1000), round((event["ts"] + event["dur"]) * 1000)
        stack = open_until[event["tid"]]
        stack[:] = [until for until in stack if until > start]
        assert start <= end <= min(stack, default=end), "Slices of a thread must nest."
        stack.append(end)
    frames = [e["dur"] / 1000 for e in slices if e["name"] == "Frame"]
    assert frames == pytest.approx([frame.time_ms for frame in history])
    assert sum(event["name"] == ODD_NAME for event in slices) == 6
    assert [e["args"]["value"] for e in events if e["name"] == "-Enemies"] == [
        1.5,
        2,
        2.5,
        3,
        3.5,
        4,
    ]


def test_csv_holds_the_figures_and_names_stay_text(history, tmp_path):
    def read(export):
        export(history, tmp_path / "table.csv")
        with open(tmp_path / "table.csv", encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    frames = read(exports.export_frames)
    assert [int(row["allocated_bytes"]) for row in frames] == [f.allocated_bytes for f in history]
    assert [float(row["'-Enemies"]) for row in frames] == [1.5, 2, 2.5, 3, 3.5, 4]
    calls = {row["marker"]: row["calls"] for row in read(exports.export_markers)}
    assert calls == {"Frame": "1", "Update": "3", f"'{ODD_NAME}": "1", "Load": "1"}


def test_a_name_cannot_steer_the_terminal(history):
    text = as_text(summarise(history, Budgets()))
    assert "敌人" in text
    assert "\x1b" not in text
