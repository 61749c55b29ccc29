from textwrap import dedent

import pytest

from footlight.plugins import use_installed


@pytest.fixture(autouse=True)
def _none_installed():
    use_installed({})
    yield
    use_installed(None)


@pytest.fixture
def plugin(folder):
    """`plugin(name, text)` writes plugins/NAME. Its first line is `import footlight as fl`."""

    def write(name, text):
        file = folder.root / "plugins" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("import footlight as fl\n" + dedent(text).lstrip("\n"), encoding="utf-8")
        return file

    return write
