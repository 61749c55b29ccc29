"""What runs inside PyInstaller: it makes the player, a program with no game in it yet."""

from __future__ import annotations

import importlib.util
import py_compile
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path, PurePath
from typing import Any

import msgspec
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.utils import hooks

import footlight
from footlight_editor.build.licences import notices
from footlight_editor.build.mentions import EDITOR, is_module
from footlight_editor.build.player import FACTS, LICENCES, PLAYER, Facts, Request, stamp

#: Where a file goes, where it comes from, and its kind.
Entry = tuple[str, str, str]

_START = """\
import multiprocessing
import sys
from pathlib import Path

multiprocessing.freeze_support()

from footlight.player.built import main

sys.exit(main(Path(sys.executable)))
"""
_QT_HOOK = (
    f"from {__name__} import qt_gui_hook\nhiddenimports, binaries, datas = qt_gui_hook(__file__)"
)

#: What the engine and its libraries import only if it is there, or only for the editor.
_OPTIONAL = """
    Cython IPython PIL PySide6.QtNetwork PySide6.QtWidgets _distutils_hack _pytest
    charset_normalizer colorama coverage curses debugpy distutils doctest graphviz hypothesis
    jinja2 matplotlib mypy numba.cuda numba.tests numpy.f2py pandas pdb pip pkg_resources
    pycparser pydoc_data pygame pyglet pygments pymunk.examples pymunk.tests pytest readline
    rich scipy sdl2.ext setuptools sqlite3 ssl tkinter tomlkit watchdog yaml
""".split()  # noqa: SIM905
#: Libraries that are reached from native code or by name.
_HIDDEN = (
    "_cffi_backend",
    "numba._devicearray",
    "sdl2dll",
    "glcontext.egl",
    "glcontext.x11",
    "glcontext.wgl",
)
#: Of Qt's plugins, a game needs windows, text input and two kinds of image.
_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(windows|cocoa|xcb|offscreen|wayland(-generic)?)\.|/(lib)?q(jpeg|svg)\."
    r"|(compose|ibus)platforminputcontext|xdg-shell\.|wayland-decoration-client/"
)
#: Every Linux desktop has these, and its graphics and sound drivers need its own versions.
_DESKTOPS = re.compile(
    r"lib(stdc\+\+|gcc_s|X11|X11-xcb|fontconfig|freetype|glib-2.0|dbus-1|systemd|gcrypt|cap)\.so"
)
_UNWANTED = re.compile(
    r"PySide6/(Qt/)?translations/|/opengl32sw\.dll|-info/(direct_url.json|RECORD)"
)
_SDL = re.compile(r"(lib)?SDL2(-2\.0)?\.(so|dll|framework)")
#: Others are stripped already, or would be damaged by it, having been patched for their wheels.
_STRIPPED = re.compile(r"libllvmlite|libpython|lib-dynload/|^numba/|^pymunk/|^_miniaudio")


def make_player(request_file: Path) -> None:
    """Make the player, its facts and its licence notices, in the folder of `request_file`."""
    request = msgspec.json.decode(request_file.read_bytes(), type=Request)
    here = request_file.parent
    analysis = _analyse(request, here)
    nodes = analysis.graph.iter_graph()
    modules = [each.identifier for each in nodes if getattr(each, "filename", None)]
    modules += [*sys.builtin_module_names, *request.imports]
    sources = [source for _, source, _ in (*analysis.pure, *analysis.binaries, *analysis.datas)]
    sources = [
        each for each in sources if Path(each).is_absolute() and here not in Path(each).parents
    ]
    binaries = [_stripped(each, here) for each in _wanted(analysis.binaries, analysis.datas)]
    # The compiler reads the source of the functions that compiled scripts call.
    readable = ("footlight", *request.plugins)
    files = [*binaries, *_as_source(analysis.pure, readable, here)]
    program = EXE(
        PYZ(analysis.pure),
        analysis.scripts,
        exclude_binaries=True,
        name=request.name,
        console=False,
        upx=False,
        icon=request.icon,
    )
    collected = COLLECT(program, files, upx=False, name=PLAYER)
    if sys.platform == "darwin":
        from PyInstaller.building.osx import BUNDLE

        BUNDLE(
            collected,
            name=f"{request.name}.app",
            icon=request.icon,
            bundle_identifier=f"footlight.{re.sub(r'[^A-Za-z0-9]+', '-', request.name)}",
            info_plist={"NSHighResolutionCapable": True},
        )
    shipped = {PurePath(target).name for target, _, _ in binaries}
    packed = [s for s in sources if s.endswith(".py") or PurePath(s).name in shipped]
    (here / LICENCES).write_text(notices(packed), "utf-8")
    facts = Facts({each: stamp(each) for each in (*sources, __file__)}, modules)
    (here / FACTS).write_bytes(msgspec.json.encode(facts))


def qt_gui_hook(hook_file: str) -> tuple[Any, Any, Any]:
    """PyInstaller's own hook, less the plugins that would bring GTK, QML and PDF with them."""
    from PyInstaller.utils.hooks.qt import add_qt6_dependencies

    imports, binaries, datas = add_qt6_dependencies(hook_file)
    kept = [each for each in binaries if _QT_PLUGINS.search(PurePath(each[0]).as_posix())]
    return imports, kept, datas


def _analyse(request: Request, here: Path) -> Any:
    (here / "start.py").write_text(_START)
    (here / "hooks").mkdir()
    if "PySide6" not in request.packages:  # A game that uses Qt itself gets all that it may need.
        (here / "hooks" / "hook-PySide6.QtGui.py").write_text(_QT_HOOK)
    engine = Path(footlight.__file__).parent
    modules = [
        ".".join(file.relative_to(engine.parent).with_suffix("").parts).removesuffix(".__init__")
        for file in engine.rglob("*.py")
    ]
    imports = [*modules, *filter(is_module, _HIDDEN), *request.imports]
    datas = hooks.collect_data_files("footlight", excludes=["**/*.kernel", "**/py.typed"])
    binaries = list(_sdl())
    for name in request.whole_packages:
        imports += hooks.collect_submodules(name)
    owners = metadata.packages_distributions()
    for name in set(request.packages) - {"PySide6", "PIL"}:
        if hooks.is_package(name):
            datas += hooks.collect_data_files(name, excludes=["**/*.kernel", "**/*.pyi", "**/.*"])
            binaries += hooks.collect_dynamic_libs(name)
        for owner in set(owners.get(name, ())) - {"footlight"}:
            datas += hooks.copy_metadata(owner)
    return Analysis(
        [str(here / "start.py")],
        hiddenimports=imports,
        datas=datas,
        binaries=binaries,
        hookspath=[str(here / "hooks")],
        excludes=[EDITOR, *_unneeded(request, owners)],
        optimize=0,
    )


def _unneeded(request: Request, owners: Any) -> list[str]:
    """The optional modules that neither the scripts nor their packages ask for."""
    waiting = [owner for name in request.packages for owner in owners.get(name, ())]
    required: set[str] = set()
    while waiting:
        with suppress(metadata.PackageNotFoundError):
            found = metadata.distribution(waiting.pop())
            if found.name not in required and found.name != "footlight":
                required.add(found.name)
                lines = [each for each in found.requires or () if "extra ==" not in each]
                waiting += [re.split(r"[^\w.-]", each)[0] for each in lines]

    def is_needed(module: str) -> bool:
        if module == "distutils" and sys.version_info >= (3, 12):
            return True  # It is PyInstaller's alias into setuptools, which fails if it is excluded.
        if any(f"{each}.".startswith(f"{module}.") for each in request.imports):
            return True
        if module in sys.stdlib_module_names:  # Whoever imports these does not declare it.
            return module != "tkinter" and bool(request.packages or request.python_modules)
        return not required.isdisjoint(owners.get(module.partition(".")[0], ()))

    return [module for module in _OPTIONAL if not is_needed(module)]


def _sdl() -> Iterator[tuple[str, str]]:
    """SDL itself, for gamepads, without its image, sound and font libraries."""
    if spec := importlib.util.find_spec("sdl2dll"):
        package = Path(spec.origin or "").parent
        for top in filter(lambda path: _SDL.match(path.name), package.glob("dll/*")):
            for file in filter(Path.is_file, [top, *top.rglob("SDL2")]):
                yield str(file), str(file.parent.relative_to(package.parent))


def _wanted(*lists: Iterable[Entry]) -> Iterator[Entry]:
    entries = [each for listed in lists for each in listed]
    sources = {target: source for target, source, _ in entries}
    for target, source, kind in entries:
        of_desktop = source.startswith(("/lib", "/usr/lib")) and _DESKTOPS.match(target)
        if of_desktop or _UNWANTED.search(PurePath(target).as_posix()):
            continue
        if kind != "SYMLINK" or sys.platform != "linux":
            yield target, source, kind
        elif "/" not in source:
            # Many ways of unpacking a zip turn links into text files. The libraries of wheels,
            # which the links into other folders lead to, are found without them.
            yield target, sources[str(PurePath(target).with_name(source))], "BINARY"


def _stripped(entry: Entry, here: Path) -> Entry:
    target, source, kind = entry
    if sys.platform == "linux" and kind != "DATA" and _STRIPPED.search(target):
        copy = here / "stripped" / target
        copy.parent.mkdir(parents=True, exist_ok=True)
        if shutil.which("strip") and not subprocess.call(["strip", "-o", copy, source]):
            return target, str(copy), kind
    return entry


def _as_source(pure: list[Entry], packages: tuple[str, ...], here: Path) -> Iterator[Entry]:
    """Take packages out of the archive, and give them as files that no change of time outdates."""
    inside = tuple(f"{package}." for package in packages)
    for entry in [each for each in pure if f"{each[0]}.".startswith(inside)]:
        name, source, _ = entry
        if source.endswith(".py"):
            pure.remove(entry)
            ending = "/__init__.py" if PurePath(source).name == "__init__.py" else ".py"
            target = PurePath(name.replace(".", "/") + ending)
            cached = (
                target.parent / "__pycache__" / f"{target.stem}.{sys.implementation.cache_tag}.pyc"
            )
            mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile(source, str(here / cached), str(target), True, 0, mode)
            yield str(target), source, "DATA"
            yield str(cached), str(here / cached), "DATA"
