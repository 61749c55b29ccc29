from footlight_editor.model.preferences import Preferences


def test_two_editors_keep_each_others_changes(tmp_path):
    first, second = Preferences(tmp_path / "p.json"), Preferences(tmp_path / "p.json")
    first.set("a", 1)
    second.set("b", "two")
    later = Preferences(tmp_path / "p.json")
    assert (later.get("a", 0), later.get("b", ""), later.get("b", 0)) == (1, "two", 0)


def test_a_file_with_a_typing_mistake_is_named_and_kept(tmp_path, capsys):
    (tmp_path / "p.json").write_text('{"a": 1,}')
    Preferences(tmp_path / "p.json").set("b", 2)
    assert "p.json:1: This is not valid JSON" in capsys.readouterr().err
    assert (tmp_path / "p.broken.json").read_text() == '{"a": 1,}'
