"""Lists, dictionaries, dataclasses, tuples and optional values."""

import random

from PySide6.QtWidgets import QToolButton

from footlight_editor.widgets.fields.lists import PAGE
from footlight_editor.widgets.fields.rows import FieldRow

WAVE = """
from dataclasses import dataclass, field
@dataclass
class Wave:
    name: str = "wave"
    count: int = 3
    following: "list[Wave]" = field(default_factory=list)
"""


def minus(row):
    return row.findChildren(QToolButton)[-1]


def test_a_list_grows_shrinks_and_is_reordered(inspect):
    user = inspect("scores: list[int] = [10, 20]")
    scores = user.field("scores")
    user.click(scores.add_button)
    user.enter(scores.rows[2].editor.box, "30")
    assert user.data("scores") == [10, 20, 30]
    user.drag(scores.grips[0], (0, 15), (0, 52))
    assert user.data("scores") == [20, 30, 10]
    user.drag(scores.grips[2], (0, -50), release=False)
    user.key("Escape")
    user.release()
    assert user.data("scores") == [20, 30, 10]
    user.menu(scores.rows[1].label, "Duplicate Item")
    user.menu(scores.rows[3].label, "Move to Top")
    user.click(minus(scores.rows[1]))
    assert user.data("scores") == [10, 30, 30]
    user.enter(scores.size_box, "1")
    assert user.data("scores") == [10] and scores.rows[1].isHidden()
    user.enter(scores.size_box, "1e9")
    assert user.data("scores") == [10] and "100,000" in user.remarks[-1]


def test_typed_text_stays_with_its_item_when_another_is_removed(inspect):
    user = inspect("scores: list[int] = [10, 20, 30]")
    scores = user.field("scores")
    user.begin(scores.rows[1].editor.box, "25")
    user.click(minus(scores.rows[0]))
    assert user.data("scores") == [25, 30]


def test_a_long_list_has_rows_for_one_page(inspect):
    user = inspect("scores: list[int] = list(range(10_000))")
    scores = user.field("scores")
    user.click(scores.pager.on)
    assert scores.rows[0].label.text == str(PAGE)
    user.enter(scores.pager.box, "500")
    user.enter(scores.rows[1].editor.box, "-1")
    assert user.data("scores").index(-1) == 499 * PAGE + 1
    assert len(scores.rows) == PAGE


def test_lists_of_different_lengths_are_edited_together(inspect):
    user = inspect("scores: list[int] = [1, 2]", count=2)
    user.put("scores", [1, 5, 9], "actor1")
    scores = user.field("scores")
    boxes = (scores.size_box, *(row.editor.box for row in scores.rows))
    assert [box.text() for box in boxes] == ["", "1", ""]
    user.enter(scores.rows[0].editor.box, "7")
    assert (user.data("scores"), user.data("scores", "actor1")) == ([7, 2], [7, 5, 9])


def test_dictionaries_refuse_a_key_twice(inspect):
    user = inspect('prices: dict[str, int] = {"sword": 3}\nnames: dict[int, str] = {}')
    prices, names = user.field("prices"), user.field("names")
    user.click(prices.add_button)
    user.enter(prices.keys[1], "sword")
    assert user.data("prices") == {"sword": 3, "key": 0} and "already" in user.remarks[-1]
    user.enter(prices.keys[1], "shield")
    user.enter(prices.rows[1].editor.box, "12")
    user.click(minus(prices.rows[0]))
    assert user.data("prices") == {"shield": 12}
    user.click(names.add_button)
    user.click(names.add_button)
    user.enter(names.rows[1].editor.box, "one")
    assert user.document.find("Actor").get_component("Actor").names == {0: "", 1: "one"}


def test_dictionaries_with_keys_in_another_order_are_edited_by_key(inspect):
    user = inspect("prices: dict[str, int] = {}", count=2)
    user.put("prices", {"a": 1, "b": 2})
    user.put("prices", {"b": 5, "a": 1}, "actor1")
    user.enter(user.field("prices").rows[0].editor.box, "9")
    assert user.data("prices", "actor1") == {"a": 9, "b": 5}


def test_dataclasses_nest_and_keep_keys_that_they_do_not_know(inspect):
    user = inspect("first: Wave = Wave()", WAVE)
    user.put("first", {"name": "boss", "later": 1})
    first = user.field("first")
    assert first.rows["count"].editor.box.text() == "3"
    following = first.rows["following"].editor
    user.click(following.add_button)
    user.enter(following.rows[0].editor.rows["count"].editor.box, "8")
    inner = {"name": "wave", "count": 8, "following": []}
    assert user.data("first") == {"name": "boss", "later": 1, "following": [inner]}
    user.editor.run("play.start")
    following = user.field("first").rows["following"].editor
    assert following.rows[0].editor.rows["count"].isVisible(), "What was unfolded stays so."
    user.click(user.row("first").label)
    assert not following.isVisible()


def test_tab_goes_down_the_panel_whenever_its_rows_were_made(inspect):
    user = inspect("scores: list[int] = []\nlives: int = 3")
    user.enter(user.field("scores").size_box, "2")
    user.point(user.field("scores").rows[1])
    for number in "456":
        user.key("Tab")
        user.type(number)
    user.key("Return")
    assert (user.data("scores"), user.data("lives")) == ([4, 5], 6)


def test_tuples_optional_values_and_untyped_data(inspect):
    user = inspect("""
        cell: tuple[int, int] = (1, 2)
        pair: tuple[str, bool] = ("a", False)
        limit: float | None = None
        extra: list = [0]
    """)
    user.enter(user.field("cell").parts[1].box, "5")
    user.click(user.field("pair").parts[1].editor.box)
    limit = user.field("limit")
    user.click(limit.box)
    user.enter(limit.inner.box, "2.5")
    user.enter(user.field("extra").rows[0].editor.box, '{"a": [true]}')
    user.enter(user.field("extra").rows[0].editor.box, "no json")
    data = [user.data(name) for name in ("cell", "pair", "limit", "extra")]
    assert data == [[1, 5], ["a", True], 2.5, [{"a": [True]}]]
    user.click(limit.box)
    assert user.data("limit") is None and limit.inner.isHidden()


def test_any_data_in_any_field_is_shown_and_left_as_it_is(inspect):
    types = [
        "bool",
        "int",
        "float",
        "str",
        "fl.Vec2",
        "fl.Color",
        "Wave",
        "Literal[1]",
        "Perk",
        "fl.Sprite",
    ]
    types += ["fl.Camera", "list[Wave]", "dict[int, fl.Color]", "dict[str, list]", "int | None"]
    types += ["tuple[int, int]", "tuple[str, Wave]", "dict[tuple[int, int], fl.GameObject]"]
    body = "".join(f"f{n}: {each}\n" for n, each in enumerate(types))
    body += "ranged: float = fl.field(0, min=0, max=1)\n"
    body += "mask: int = fl.field(0, choices='layer_mask')"
    top = WAVE + "import enum\nfrom typing import Literal\nPerk = enum.Flag('Perk', 'A B')"
    user, dice = inspect(body + "\nbad_default: int = 'x'", top, 2), random.Random(4)
    leaves = [None, True, 0, 10**400, -1.5, "nan", "", "A|B", [], {}, {"object": "actor0"}]

    def junk(depth=0):
        match dice.randrange(4) if depth < 2 else 0:
            case 1:
                return [junk(depth + 1) for _ in range(dice.choice([1, 2, 2, 4]))]
            case 2:
                return {dice.choice(["name", "following", "path", "object"]): junk(depth + 1)}
        return dice.choice(leaves)

    for _ in range(40):
        with user.document.edit("Spoil") as edit:
            for name in list(user.section().rows)[:-1]:
                data = junk()
                for owner in user.document.selection.objects:
                    data = dice.choice([data, data, junk()])
                    edit.set_data(owner.get_component("Actor"), name, data)
        steps = user.steps
        for row in user.section().findChildren(FieldRow):
            if row.isVisible():
                row.unfold()
        user.panel.repaint()
        assert user.steps == steps
    assert user.row("bad_default").misfit.isVisible()
