import json
from textwrap import dedent

import pytest

from footlight_editor.cli import main
from footlight_editor.model.preferences import TRUSTED, Preferences
from footlight_editor.model.scripting import watchdog


@pytest.fixture
def run(project_dir, monkeypatch, capsys):
    """`run(plugin, *words)` runs a command line inside a project that has the plugin."""
    (project_dir / "plugins").mkdir()
    monkeypatch.chdir(project_dir / "assets")

    def run_with(text, *words, trust=True):
        (project_dir / "plugins/mine.py").write_text(dedent(text).lstrip(), encoding="utf-8")
        return main([*["--trust"] * trust, *map(str, words)]), *capsys.readouterr()

    return run_with


GREET = """
def greet(arguments):
    print("Hello", 1 // len(arguments.who), arguments.who)
def register(plugin):
    plugin.add_command("greet", "100% friendly", greet, lambda parser: parser.add_argument("who"))
    plugin.add_command("greet", "", lambda _: 1, lambda parser: parser.add_argument("who"),
                       when=lambda path: path.suffix == ".map")
"""


def test_a_plugins_command_runs(run):
    assert run(GREET, "greet", "A") == (0, "Hello 1 A\n", "")
    assert run(GREET, "greet", "a.map") == (1, "", "")


def test_a_commands_crash_names_the_line(run):
    status, _, err = run(GREET, "greet", "")
    assert status == 2 and "mine.py:2: ZeroDivisionError" in err and "Traceback" not in err


@pytest.mark.parametrize(
    "words",
    [["--help"], ["analyze", "main.scene"], ["../nowhere"], ["biuld", "."], ["analyze", "a.menu"]],
)
def test_a_projects_plugins_do_not_run_unasked(run, project_dir, words):
    try:
        run("open('ran', 'w').close()", *words, trust=False)
    except SystemExit as leaving:
        assert leaving.code == 0
    assert not (project_dir / "assets/ran").exists()


@pytest.mark.parametrize("words", [["greet", "A"], ["analyze", "a.menu"]])
def test_what_an_untrusted_plugin_may_have_says_how_to_trust_it(run, words):
    status, _, err = run(GREET, *words, trust=False)
    assert status == 2 and "were not run: mine." in err and "--trust" in err


def test_a_mistyped_command_is_told_its_name(run):
    assert "Did you mean build?" in run(GREET, "biuld", ".")[2]


def test_a_project_trusted_in_the_editor_has_its_commands(run, project_dir, capsys):
    Preferences.of_user().add_path(TRUSTED, project_dir, 1)
    assert run(GREET, "greet", "A", trust=False) == (0, "Hello 1 A\n", "")
    with pytest.raises(SystemExit):
        run(GREET, "--help", trust=False)
    assert "greet" in capsys.readouterr().out


def test_a_reader_lets_analyze_read_other_files(run, project_dir):
    text = """
    from contextlib import contextmanager
    import footlight as fl
    from footlight.sdk import Subject
    @contextmanager
    def read(file):
        with fl.Game() as game:
            fl.ui.create("image", fl.ui.create("canvas", name=file.read_text().split()[0]))
            yield Subject(game.world, ["It was assumed."])
    def register(plugin):
        plugin.add_reader(".menu", read)
    """
    (project_dir / "assets/a.MENU").write_text("Foreign")
    (project_dir / "assets/empty.menu").write_text("")
    out = run(text, "analyze", "a.MENU")[1]
    assert "Foreign: 1 batch" in out and "Note: It was assumed." in out
    status, _, err = run(text, "analyze", "empty.menu")
    assert status == 2 and "empty.menu: " in err and "mine.py:7: IndexError" in err
    assert ".menu" in run(text, "analyze", "a.other")[2]


def test_profile_gives_a_plugins_findings_and_survives_its_rule(run, project_dir):
    text = """
    from footlight.sdk import Finding
    def crowded(seen):
        yield Finding("crowd", "Too many", f"{len(seen.frames)} frames", "Fewer")
    def register(plugin):
        plugin.add_finding(crowded)
    """
    words = "profile", project_dir, "--frames", 40, "--json"
    status, out, _ = run(text, *words)
    assert status == 0 and "35 frames" in [each["evidence"] for each in json.loads(out)["findings"]]
    status, out, _ = run(text.replace("seen.frames", "seen"), *words)
    assert (
        status == 1 and "plugins/mine.py:3: The plugin mine failed" in json.loads(out)["errors"][0]
    )


def test_check_knows_plugins_components_and_stops_one_that_hangs(run, project_dir, monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.2)
    objects = [{"id": "a", "name": "A", "components": [{"$type": "Mine"}]}]
    (project_dir / "assets/main.scene").write_text(json.dumps({"format": 1, "objects": objects}))
    text = "import footlight as fl\nclass Mine(fl.Behaviour): pass\n"
    text += "def register(plugin): plugin.add_component(Mine)\n"
    assert run(text, "check", project_dir)[:2] == (0, "No problems found.\n")
    status, out, _ = run(text + "while True: pass", "check", project_dir)
    assert status == 1 and "plugins/mine.py:4: error: The plugin mine failed" in out
    assert "It may be from a plugin that is not on: mine." in out
