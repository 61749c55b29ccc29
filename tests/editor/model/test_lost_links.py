import footlight as fl


def test_a_controls_wiring_survives_deleting_its_targets_and_undoing(editor):
    document = editor.document
    with document.edit("Make") as edit:
        [owner] = edit.insert(fl.ui.records("toggle"))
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
