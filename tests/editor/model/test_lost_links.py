import footlight as fl
from footlight.ui import builders


def test_a_controls_wiring_survives_deleting_its_targets_and_undoing(editor):
    document = editor.document
    with document.edit("Make") as edit:
        [owner] = edit.insert(builders.records("toggle"))
        toggle = owner.get_component(fl.ui.Toggle)
        call = fl.ui.Call(owner.children[1], "", "set_active")
        edit.set(toggle, "on_value_changed", [call])
    before = document.text()
    with document.edit("Remove") as edit:
        edit.remove_component(toggle.graphic)
    with document.edit("Delete") as edit:
        edit.delete(owner.children)
    assert not toggle.target_graphic
    editor.run("edit.undo")
    editor.run("edit.undo")
    assert document.text() == before
    assert (toggle.graphic.name, toggle.on_value_changed[0].target.name) == ("Checkmark", "Label")


def test_calls_to_two_targets_come_back_whichever_went_first_among_many_buttons(editor):
    document = editor.document
    with document.edit("Make") as edit:
        targets = [edit.create(f"Target {n}") for n in range(80)]
        buttons = [edit.add_component(edit.create(), fl.ui.Button) for _ in range(79)]
        edit.delete([edit.create()])
        for n, button in enumerate(buttons):
            calls = [fl.ui.Call(each, "", "set_active") for each in targets[n : n + 2]]
            edit.set(button, "on_click", calls)
    before = document.text()
    for each in (targets[71], targets[70]):
        with document.edit("Delete") as edit:
            edit.delete([each])
    editor.run("edit.undo")
    editor.run("edit.undo")
    assert document.text() == before
    assert [call.target.name for call in buttons[70].on_click] == ["Target 70", "Target 71"]
