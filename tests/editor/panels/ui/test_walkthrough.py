"""An inventory screen, made from a new project with the mouse and keys, and then played."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import footlight as fl
from footlight import ui
from footlight_editor.model.projects import templates

GUN = """
import footlight as fl

class Gun(fl.Behaviour):
    shots: int = 0

    def update(self):
        if fl.Input.get_mouse_button_down(0) and not fl.ui.EventSystem.current.took_click:
            self.shots += 1
"""


def commit_text(target, text):
    """As an input method does."""
    event = QInputMethodEvent()
    event.setCommitString(text)
    QApplication.sendEvent(target, event)


class Author:
    def __init__(self, user):
        self.user, self.editor, self.document = user, user.editor, user.document

    def select(self, name):
        self.document.selection.set([self.document.find(name)] if name else [])

    def make(self, kind, name, parent, position=None):
        self.select(parent)
        made = self.user.menu(f"object.create_{kind}")
        self.user.enter(self.editor.show_panel("inspector").objects.header.name, name)
        for box, number in zip(self.boxes("anchored_position"), position or (), strict=False):
            self.user.enter(box, number)
        return made

    def field(self, component, name):
        return self.user.section(component).rows[name].editor

    def boxes(self, name, component="RectTransform"):
        return self.field(component, name).boxes

    def add(self, component, **references):
        self.user.pick(self.editor.show_panel("inspector").objects.add_button, component)
        for name, target in references.items():
            self.user.pick(self.field(component, name), target)

    def wire(self, component, event, function):
        calls = self.field(component, event)
        self.user.click(calls.add_button)
        self.user.pick(calls.rows[0].editor.target, "Owner")
        self.user.choose(calls.rows[0].editor.function, function)

    def item(self, title, icon):
        self.editor.run("assets.create_data", "Item")
        QTest.keyClicks(QApplication.focusWidget(), icon)
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        self.user.activate()
        data = self.editor.show_panel("inspector").data
        assert any(QTest.qWait(10) or data.title.text() == icon for _ in range(1000))
        rows = data.body.form.rows
        box = rows["title"].editor.box
        self.user.click(box)
        box.selectAll()
        commit_text(box, title)
        QTest.keyClick(box, Qt.Key.Key_Return)
        self.user.pick(rows["icon"].editor, icon)
        return icon


@pytest.fixture
def author(user):
    sample, assets = templates()["inventory"] / "assets", user.editor.context.project.assets
    for file in sample.glob("art/icons/m*.svg"):
        assets.write(f"assets/{file.name}", file.read_text(encoding="utf-8"))
    for name in ("item", "bag", "pointer", "slot"):
        text = (sample / f"scripts/{name}.py").read_text(encoding="utf-8")
        assets.write(f"assets/scripts/{name}.py", text)
    assets.write("assets/gun.py", GUN)
    return Author(user)


def lay_out_the_panel(author, user):
    panel = author.make("panel", "Window", None).rect_transform
    user.editor.run("tool.rect")
    user.drag_in_scene((1240, 360), (1100, 360), (900, 360))
    assert panel.rect.width == pytest.approx(860, abs=4)
    user.click(user.section("RectTransform").rect_header.button)
    user.click(QApplication.activePopupWidget().buttons["left", "stretch"])
    user.activate()
    width, game = panel.rect.width, user.editor.show_panel("game")
    user.choose(game.shapes, "4:3")
    assert panel.rect.size == pytest.approx((width, 880), abs=3)
    user.choose(game.shapes, "1280 x 720")
    assert panel.rect.size == pytest.approx((width, 640))


def lay_out_the_slots(author, user):
    author.make("scroll_view", "Shelves", "Window")
    author.select("Content")
    author.add("GridLayoutGroup")
    author.make("image", "Cell", "Content")
    user.pick(author.field("Image", "sprite"), "ui-rounded")
    user.choose(author.field("Image", "type").box, "Sliced")
    author.add("Selectable")
    author.make("image", "Picture", "Cell")
    for box in author.boxes("size_delta"):
        user.enter(box, 50)
    author.make("text", "Amount", "Cell", (80, -20))
    author.select("Cell")
    author.add("Slot", icon="Picture", count="Amount")
    user.editor.show_panel("hierarchy").tree.setFocus()
    for _ in range(11):
        QTest.keySequence(user.window, "Ctrl+D")
    cells = user.document.find("Content").children
    assert len(cells) == 12 and cells[2].transform.y < cells[1].transform.y
    author.select("Content")
    for box in author.boxes("cell_size", "GridLayoutGroup"):
        user.enter(box, 80)
    user.drawn()
    assert cells[2].transform.y == cells[1].transform.y


def fill_the_bag(author, user):
    items = author.item("月饼", "moon_cake"), author.item("Mint", "marsh_mint")
    for name, y in (("Purse", 280), ("News", 240)):
        author.make("text", name, "Window", (-280, y))
    author.make("image", "Tip", "Canvas")
    user.click(author.field("Image", "raycast_target").box)
    for name in ("Caption", "Story", "Worth"):
        author.make("text", name, "Tip")
    author.make("image", "Ghost", "Canvas")
    user.click(author.field("Image", "raycast_target").box)
    user.click(user.section("Image").header.box)
    author.select(None)
    user.editor.run("object.create_empty")
    user.enter(user.editor.show_panel("inspector").objects.header.name, "Owner")
    author.add("Gun")
    texts = {"title": "Caption", "description": "Story", "worth": "Worth"}
    author.add("Pointer", tooltip="Tip", carried="Ghost", **texts)
    author.add("Bag", gold_label="Purse", message_label="News")
    lots = author.field("Bag", "contents")
    for place, (item, amount) in enumerate(((items[0], 4), (items[0], 3), (items[1], 8))):
        user.click(lots.add_button)
        lots.rows[place].unfold()
        rows = lots.rows[place].editor.rows
        user.pick(rows["item"].editor, item)
        user.enter(rows["amount"].editor.box, amount)


def wire_the_controls(author, user):
    for name, x in (("Save", -100), ("Load", 100)):
        author.make("button", name, "Window", (x, -260))
        author.wire("Button", "on_click", f"Bag.{name.lower()}")
    author.make("input_field", "Finder", "Window", (0, 200))
    author.wire("InputField", "on_value_changed", "Bag.search")


def play(user):
    find = user.document.find
    bag, gun = (find("Owner").get_component(name) for name in ("Bag", "Gun"))
    cells = [each.name for each in find("Content").children]

    def held():
        return [stack and (stack.item.title, stack.amount) for stack in bag.items.slots[:5]]

    user.drag_in_game("Save")
    assert gun.shots == 0 and fl.SaveGame.exists("bag")
    user.drag_in_game((1100, 360))
    assert gun.shots == 1
    user.drag_in_game(cells[10])
    assert ui.EventSystem.current.last_click.target.name == "Window"
    user.drag_in_game(cells[1], cells[4], cells[0])
    user.drag_in_game(cells[2], cells[3])
    user.drag_in_game(cells[3], button=Qt.MouseButton.RightButton)
    assert held() == [("月饼", 7), ("Mint", 4), None, ("Mint", 4), None]
    user.drag_in_game(cells[0])
    assert find("Tip").active_self and find("Caption").get_component(ui.Text).text == "月饼"
    user.keys("Return", "Right", "Down", "Return")
    assert held() == [None, ("Mint", 4), None, ("Mint", 4), ("月饼", 7)]
    user.drag_in_game("Finder")
    for typed, faded in (("mi", 4), ("月", 1)):
        commit_text(QApplication.focusWidget(), typed) if faded == 1 else user.keys(*typed)
        user.frame()
        icons = {n: find(f"{cells[n]}/Picture").get_component(ui.Image) for n in (1, 4)}
        assert [n for n, icon in icons.items() if icon.color.a < 1] == [faded]
        user.keys("Backspace", "Backspace")
    user.drag_in_game("Load")
    assert held() == [("月饼", 4), ("月饼", 3), ("Mint", 8), None, None] and gun.shots == 1


def test_an_inventory_screen(author, user, console):
    for step in (lay_out_the_panel, lay_out_the_slots, fill_the_bag, wire_the_controls):
        step(author, user)
    user.editor.run("file.save")
    user.play()
    play(user)
    for _ in range(10):  # The button's tint fades.
        user.frame()
    panel, (picture, batches) = user.editor.show_panel("ui_analyzer"), user.drawn()
    user.click_row(next(row for row in panel.batches.rows if row.text(3) == "marsh_mint.svg"))
    assert "Picture needs another texture" in panel.details.text()
    user.click(panel.fix_button)
    assert user.drawn()[1] < batches and np.array_equal(user.drawn()[0], picture)
    assert not console(user.editor, "error")
