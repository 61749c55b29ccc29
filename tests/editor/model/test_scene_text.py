from footlight.scenes import dump_scene
from footlight_editor.model.saving import scene_text
from footlight_editor.model.saving.scene_text import SceneText


def test_a_big_scene_is_copied_in_slices_and_then_only_where_it_was_edited(
    qtbot, open_editor, with_actor, monkeypatch
):
    editor = open_editor(with_actor(count=2000))
    document, text = editor.document, editor.context.service(SceneText)
    written, read = [], scene_text.object_record
    monkeypatch.setattr(
        scene_text, "object_record", lambda each: written.append(each) or read(each)
    )
    assert not text.prepare() and not written
    qtbot.waitUntil(lambda: bool(written))
    document.set(written[0], "name", "Edited meanwhile")
    qtbot.waitUntil(text.prepare)
    assert text.snapshot()() == dump_scene(document.records())
    written.clear()
    actor = document.find("Actor")
    document.set(actor.get_component("Actor"), "speed", 7)
    assert text.snapshot()() == dump_scene(document.records())
    assert written == [actor]
