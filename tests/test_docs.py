"""The manual's links lead somewhere, and its whole examples run."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    f"{page.stem}-{number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_page_and_a_heading(page):
    for path, heading in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


# The first game's scripts import each other, so they run in a test that follows that page.
WHOLE = [n for n, code in EXAMPLES.items() if "import footlight" in code and "first-game" not in n]


@pytest.mark.parametrize("name", WHOLE)
def test_a_whole_example_runs_with_no_error(name, tmp_path, capsys):
    (file := tmp_path / "example.py").write_text(EXAMPLES[name], encoding="utf-8")
    runpy.run_path(str(file))
    assert not capsys.readouterr().err
