import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from footlight_editor.widgets.fields.arithmetic import read_sum


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" 2 + 3*4 ", 14),
        ("-(1.5 + .5) / 4", -0.5),
        ("2^10 % 1000", 24),
        ("1E3", 1000),
        ("007 + 100.05", 107.05),
        ("sqrt(16) * PI", 4 * math.pi),
        ("9007199254740993", 9007199254740993),
        ("+=2", 12),
        ("-= 1+2", 7),
        ("*=3", 30),
        ("/=4", 2.5),
    ],
)
def test_sums(text, expected):
    assert read_sum(text)(10) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "not a number"),
        ("1,5", "not a number"),
        ("nan", "not a number"),
        ("sqrt(-1)", "not a number"),
        ("'a' * 9", "not a number"),
        ("(1).real", "not a number"),
        ("print(1)", "not a number"),
        ("1/0", "zero"),
        ("/=0", "zero"),
        ("9^9^9", "too large"),
        ("1e999", "too large"),
        ("(" * 5000, "200 characters"),
    ],
)
def test_anything_else_is_refused_and_not_run(text, reason, capsys):
    with pytest.raises(ValueError, match=reason):
        read_sum(text)
    assert capsys.readouterr().out == ""


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(st.text("0129.e+-*/%^()= jx_\0'pi", max_size=12))
def test_any_text_gives_a_finite_number_or_a_value_error(text):
    try:
        number = read_sum(text)(0)
    except ValueError:
        return
    assert math.isfinite(number)
