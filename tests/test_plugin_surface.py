"""The plugins that come with Footlight use only what any plugin may."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "plugins"
PUBLIC = (
    "footlight",
    "footlight.ui",
    "footlight.ui.analysis",
    "footlight.plugins",
    "footlight.sdk",
    "footlight_editor.sdk",
    "footlight_editor.cli",
)
#: A named tuple's own methods.
_PYTHONS = ("_replace", "_asdict", "_fields", "_make")


def is_public(module, name=None):
    if module.partition(".")[0] not in ("footlight", "footlight_editor"):
        return True
    if module not in PUBLIC:
        return False
    return name is None or name in import_module(module).__all__ or f"{module}.{name}" in PUBLIC


def trespasses(files):
    nodes = [(file, node) for file, text in files.items() for node in ast.walk(ast.parse(text))]
    own = {
        getattr(node, "attr", None) or getattr(node, "id", None) or node.name
        for _, node in nodes
        if isinstance(getattr(node, "ctx", None), ast.Store) or isinstance(node, ast.FunctionDef)
        if not isinstance(node, ast.Tuple | ast.List | ast.Subscript | ast.Starred)
        if not isinstance(node, ast.Attribute) or ast.unparse(node.value) in ("self", "cls")
    }
    for file, node in nodes:
        used = []
        if isinstance(node, ast.Import):
            used = [(alias.name, None) for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            used = [(node.module, alias.name) for alias in node.names]
        elif isinstance(node, ast.Attribute):
            owner, name = ast.unparse(node.value), node.attr
            if owner in ("fl", "fl.ui"):
                used = [(owner.replace("fl", "footlight"), name)]
            elif name[0] == "_" and name[-2:] != "__" and name not in (*own, *_PYTHONS):
                yield f"{file}:{node.lineno}: {name}"
        yield from (f"{file}:{node.lineno}: {each}" for each in used if not is_public(*each))


@pytest.mark.parametrize("package", [path.parent.name for path in FOLDER.glob("*/__init__.py")])
def test_a_first_party_plugin_keeps_to_the_public_api(package):
    files = {path: path.read_text("utf-8") for path in (FOLDER / package).rglob("*.py")}
    assert list(trespasses(files)) == []


@pytest.mark.parametrize(
    "line",
    ["import footlight.world", "from footlight import jobs", "fl.scenes.Builder", "owner._entity"],
)
def test_the_check_sees_each_way_in(line):
    assert list(trespasses({"a.py": line}))
