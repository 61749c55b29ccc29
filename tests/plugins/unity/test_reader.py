import re
import tracemalloc

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from footlight import FootlightError
from footlight_unity.reader import parse_documents, read_documents

HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
SCENE = f"""{HEAD}--- !u!114 &-5
MonoBehaviour:
  m_Script: {{fileID: 11500000, guid: 00000000000000001000000000000000,
    type: 3}}
  m_Name: 
  switch: On
  tiny: 1e-7
  wrapped: A long line
    that goes on
  quoted: 'It''s

    two

'
  escaped: "\\u4F60\\u597D \\uD83D\\uDE00 \\\\uD83D"
  near clip plane: 0.3
  paths:
  - - {{x: -0, y: 1}}
  rows:
  - first: {{x: 1}}
    second:
      items:
      - 1
      - 
  - first: []
--- !u!4 &7 stripped
Transform:
  m_PrefabInstance: {{fileID: 3}}
"""  # noqa: W291
fuzzing = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def test_scalars_stay_text_and_wrapped_lines_are_joined():
    script, transform = parse_documents(SCENE, "a.unity")
    assert script[:4] == (114, "-5", False, "MonoBehaviour")
    assert script.fields == {
        "m_Script": {"fileID": "11500000", "guid": "00000000000000001000000000000000", "type": "3"},
        "m_Name": "",
        "switch": "On",
        "tiny": "1e-7",
        "wrapped": "A long line that goes on",
        "quoted": "It's\ntwo\n",
        "escaped": "你好 😀 \\uD83D",
        "near clip plane": "0.3",
        "paths": [[{"x": "-0", "y": "1"}]],
        "rows": [{"first": {"x": "1"}, "second": {"items": ["1", ""]}}, {"first": []}],
    }
    assert transform.stripped
    assert SCENE.split("\n")[transform.line - 1] == "--- !u!4 &7 stripped"


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    (file := tmp_path / "a.unity").write_text(SCENE, encoding="utf-8-sig", newline="\r\n")
    assert read_documents(file, "a.unity") == parse_documents(SCENE, "a.unity")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\0\0\x12\x34\0\0\0\x16 2021.3.4f1\0", "binary file.*Force Text"),
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (SCENE.encode("utf-16"), "UTF-8"),
        (b'{"format": 1}', "not a Unity file"),
        (SCENE.replace("  switch", "<<<<<<< HEAD\n  switch"), ":8: A merge conflict"),
        (SCENE.replace("&7", "&-5"), "Two objects have the id -5"),
        (SCENE.replace("!u!4", "!x!4"), "An object begins"),
        (SCENE.replace("On", "{a: [}"), ":8: This is not valid YAML"),
        (SCENE.replace("On", "[" * 99 + "]" * 99), ":8: Values nest over 50"),
        (SCENE.replace("On", "[&a [1], *a]"), "no aliases"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_is_refused_with_the_cause(tmp_path, content, message):
    file = tmp_path / "a.unity"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(FootlightError, match=f"^a.unity.*{message}"):
        read_documents(file, "a.unity")


def test_deep_indentation_is_refused():
    nested = "".join(f"{'  ' * depth}a:\n" for depth in range(1, 2000))
    with pytest.raises(FootlightError, match="nest over"):
        parse_documents(f"{HEAD}--- !u!1 &1\nGameObject:\n{nested}", "a")


_names = st.text("abc_", min_size=1, max_size=3)
_values = st.recursive(
    st.text("ab 1-.:#'\"{}[],\\\n你", max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_names, inner, max_size=3),
    max_leaves=8,
)


@settings(fuzzing, max_examples=60)
@given(st.dictionaries(_names, _values, min_size=1, max_size=3), st.sampled_from([8, 80]))
def test_it_reads_what_libyaml_reads(fields, width):
    for style in (None, False):
        dumper = type("Dumper", (yaml.SafeDumper,), {"ignore_aliases": lambda *_: True})
        body = yaml.dump({"A": fields}, Dumper=dumper, default_flow_style=style, width=width)
        expected = yaml.load(body, yaml.CBaseLoader)["A"]
        assert parse_documents(f"{HEAD}--- !u!1 &1\n{body}", "a")[0].fields == expected


_marks = [
    "\n",
    "  ",
    "- ",
    ": ",
    "{",
    "]",
    "'",
    '"',
    "\\u",
    "&a ",
    "*a",
    "!",
    "\0",
    "\t",
    "--- ",
    "?",
]
_edits = st.tuples(
    st.integers(0, len(SCENE)),
    st.integers(0, 9),
    st.sampled_from(_marks),
    st.sampled_from([0, 1, 1, 500]),
)


@fuzzing
@given(st.lists(_edits, min_size=1, max_size=4))
def test_damaged_text_loads_or_is_refused_at_a_line_in_bounded_memory(edits):
    text = SCENE
    for place, cut, mark, times in edits:
        text = text[:place] + mark * times + text[place + cut :]
    tracemalloc.start()
    try:
        assert all(type(each.fields) is dict for each in parse_documents(text, "a.unity"))
    except FootlightError as error:
        assert re.match(r"a\.unity:\d+: ", str(error))
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 1_000_000


def test_empty_items_count_when_their_spaces_are_trimmed():
    text = "%YAML 1.1\n--- !u!78 &1\nTagManager:\n  layers:\n  - UI\n  -\n  -\n  - Ground\n  -\n"
    assert parse_documents(text, "a")[0].fields["layers"] == ["UI", "", "", "Ground", ""]
