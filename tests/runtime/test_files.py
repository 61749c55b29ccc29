import json
import os

import pytest

from footlight.errors import FootlightError
from footlight.files import WriteError, parse_json, write_atomic


@pytest.mark.parametrize("refusals", [2, 99])
def test_a_save_waits_a_moment_for_a_file_that_windows_holds(tmp_path, monkeypatch, refusals):
    replace, tries = os.replace, iter(range(refusals))
    busy = PermissionError(13, "The file is being used by another process")
    busy.winerror = 32

    def replace_when_free(source, target):
        if next(tries, None) is not None:
            raise busy
        replace(source, target)

    (file := tmp_path / "a.scene").write_text("old")
    monkeypatch.setattr(os, "replace", replace_when_free)
    monkeypatch.setattr("time.sleep", lambda _: None)
    if refusals == 2:
        write_atomic(file, "new")
    else:
        with pytest.raises(WriteError, match=r"a\.scene.*another process"):
            write_atomic(file, "new")
    assert file.read_text() == ("new" if refusals == 2 else "old")
    assert list(tmp_path.iterdir()) == [file]


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (file := tmp_path / "a.scene").write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # No mode stops root.
    with pytest.raises(WriteError, match="read-only"):
        write_atomic(file, "new")
    assert file.read_text() == "old"


@pytest.mark.parametrize("piece", [1, 2, 3, 7, 1000])
def test_nesting_is_counted_alike_wherever_a_long_text_is_cut(monkeypatch, piece):
    monkeypatch.setattr("footlight.files._PIECE", piece)
    value = ['[[\\"[', "\\", '"[{', "\\\\[\n["]
    for _ in range(99):
        value = ["]\\", value]
    assert parse_json(json.dumps(value), "a.json") == value
    with pytest.raises(FootlightError, match="nest over"):
        parse_json(json.dumps([value]), "a.json")
