import tomllib
from dataclasses import dataclass, field

import pytest

from footlight.assets import Project, Texture
from footlight.errors import FootlightError

COMMENTED = """\
# My game
format = 1
name = "Test"  # shown in the title
mystery = [1, 2]

[window]
width = 640  # small
vsync = false

[input]
dead_zone = 0.2
later = "kept"
"""


@dataclass
class InputTable:
    dead_zone: float = 0.1
    axes: dict[str, list[str]] = field(default_factory=dict)
    device: str | None = None


def open_with(folder, text):
    (folder.root / "footlight.toml").write_bytes(text.encode())
    return Project.open(folder.root)


def saved(folder):
    return (folder.root / "footlight.toml").read_text(encoding="utf-8")


def test_what_is_left_out_takes_its_default(folder):
    settings = open_with(folder, "format = 1").settings
    assert settings.name == folder.root.name
    assert (settings.time, settings.window) == (Project().settings.time, Project().settings.window)


def test_saving_changes_only_what_changed(folder):
    project = open_with(folder, COMMENTED)
    project.save()
    assert saved(folder) == COMMENTED
    project.settings.window.width = 800
    project.save()
    assert saved(folder) == COMMENTED.replace("640", "800")


def test_saving_keeps_an_edit_made_meanwhile_in_another_program(folder):
    project = open_with(folder, COMMENTED)
    (folder.root / "footlight.toml").write_text(COMMENTED.replace('"Test"', '"Theirs"'))
    project.settings.tags.append("Enemy")
    project.settings.time.time_scale = 2.0
    project.settings.execution_order["Ship"] = -5
    project.save()
    again = Project.open(folder.root).settings
    assert (again.name, again.tags[-1], again.time.time_scale) == ("Theirs", "Enemy", 2.0)
    assert again.execution_order == {"Ship": -5}


def test_a_removed_key_is_removed_from_the_file(folder):
    project = open_with(folder, 'format = 1\nstart_scene = "a"\n[execution_order]\nA = 1\nB = 2\n')
    del project.settings.execution_order["A"]
    project.settings.start_scene = None
    project.save()
    assert tomllib.loads(saved(folder)) == {"format": 1, "execution_order": {"B": 2}}


def test_a_feature_reads_and_writes_its_own_table(folder):
    project = open_with(folder, COMMENTED)
    table = project.table("input", InputTable)
    assert table == InputTable(dead_zone=0.2)
    assert project.table("absent", InputTable) == InputTable()
    table.axes["Fire"] = ["space"]
    project.set_table("input", table)
    project.save()
    assert Project.open(folder.root).table("input", InputTable) == table
    assert 'later = "kept"' in saved(folder)


def test_a_bad_value_in_a_features_table_names_its_key(folder):
    project = open_with(folder, 'format = 1\n[input]\ndead_zone = "big"')
    with pytest.raises(FootlightError, match=r"footlight.toml: input.dead_zone: Expected float"):
        project.table("input", InputTable)


def test_bad_settings_are_not_saved(folder):
    project = open_with(folder, COMMENTED)
    project.settings.window.width = 0
    with pytest.raises(FootlightError, match=r"window\.width"):
        project.save()
    assert saved(folder) == COMMENTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "format 2"),
        ('name = "x"', '"format" must be'),
        ("format = 1\nname = ", r"not valid TOML"),
        ("format = 1\n\nname = x\n", r"footlight.toml:3: "),
        ("format = 1\n<<<<<<< HEAD\n", r":2: A merge conflict"),
        ("format = 1\n[time]\nfixed_delta_time = 0", "time.fixed_delta_time"),
        ("format = 1\n[time]\ntime_scale = nan", "time.time_scale"),
        ('format = 1\ntags = ["A", "A"]', "'A' twice"),
        ("format = 1\nx = " + "[" * 5000, "deep|TOML"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_place(folder, text, message):
    with pytest.raises(FootlightError, match=message):
        open_with(folder, text)


def test_a_file_saved_on_windows_reads_the_same(folder):
    clean = open_with(folder, COMMENTED).settings
    assert open_with(folder, "\ufeff" + COMMENTED.replace("\n", "\r\n")).settings == clean


def test_a_folder_that_is_no_project_says_how_to_make_one(tmp_path):
    with pytest.raises(FootlightError, match="footlight new"):
        Project.open(tmp_path)


def test_images_follow_the_projects_defaults_unless_they_have_their_own(folder):
    folder.image("plain.png")
    folder.image("own.png", filter="linear")
    project = Project.open(folder.root)
    plain, own = project.assets.load("plain.png"), project.assets.load("own.png", Texture)
    project.settings.assets.filter, project.settings.assets.pixels_per_unit = "nearest", 4
    project.save()
    assert (plain.texture.filter, plain.size, own.filter) == ("nearest", (1, 1), "linear")
