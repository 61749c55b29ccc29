"""Choosing which of a project's files go into its game, and copying or baking them."""

from __future__ import annotations

import itertools
import os
import re
import shutil
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

import msgspec
import tomlkit

from footlight.assets import PROJECT_FILE, Baked, Importer, Project, Source
from footlight.assets.importers import importers_for
from footlight.assets.meta import META, meta_text
from footlight.assets.paths import ASSETS, asset_path, is_ignored
from footlight.assets.text import read_text_asset
from footlight.errors import FootlightError
from footlight.files import read_text
from footlight.player.built import BAKED_AS, MANIFEST, Manifest
from footlight.plugins import Plugin, load_plugins
from footlight.plugins.discovery import FOLDER, PACKAGE
from footlight_editor.build.mentions import EDITOR, Mentions, is_module
from footlight_editor.build.options import TABLE, BuildFailed, BuildSettings, Problem
from footlight_editor.build.output import RECORD

#: Work files. One goes into a game only if a script names it, and not for its folder's sake.
_SOURCES = """
    .7z .afdesign .afphoto .ai .als .ase .aseprite .aup .aup3 .blend .blend1 .clip .doc .docx
    .flp .kra .md .mmpz .odt .ora .pdf .psb .psd .pxo .rar .rpp .xcf .zip
""".split()  # noqa: SIM905
#: Keys, certificates and settings with passwords. One goes in only if its name is spelled out.
_SECRET_NAME = re.compile(
    r".*\.(env|jks|kdbx|key|keystore|p12|pem|pfx|ppk)"
    r"|(client_secret.*|credentials|secrets?)\.(ini|json|toml|ya?ml)",
    re.IGNORECASE,
)
_PRIVATE_KEY = b"PRIVATE KEY-----"
_BINARY_HEAD = 1024
_MOST_NAMED = 8


@dataclass
class Content:
    """What was put into a game, and what its program must hold for that."""

    manifest: Manifest
    #: The dotted names that its scripts import, less its own modules and the engine's.
    imports: set[str] = field(default_factory=set)
    #: Installed plugins that are needed with all their submodules.
    whole_packages: set[str] = field(default_factory=set)
    paths: set[str] = field(default_factory=set)
    warnings: list[Problem] = field(default_factory=list)


def stage_project(project: Project, folder: Path, portable: bool = True) -> Content:
    """Write a game's files into a new folder, which `player.built.open_built` can then open."""
    project.assets.read_only = True
    return _Stager(project, folder, portable).run()


class _Stager:
    def __init__(self, project: Project, folder: Path, portable: bool) -> None:
        assert project.root is not None
        self._project, self._root, self._folder = project, project.root, folder
        self._settings = project.table(TABLE, BuildSettings)
        self._plugins = list(load_plugins(project))
        self._content = Content(Manifest(portable))
        self._mentions = Mentions()
        #: The files that go in only if something names them.
        self._waiting: set[str] = set()
        #: Those of them that went in for a folder or a pattern.
        self._guessed: set[str] = set()
        #: The files that baked ones were made from, such as a map's tilesets.
        self._baked_in: set[str] = set()
        #: Plugins, and the helpers beside the project's, that are not carried yet.
        self._spare = {plugin.module_name: plugin for plugin in self._plugins}
        for path in (self._root / FOLDER).glob("_*"):
            name = f"{PACKAGE}.{path.stem}"
            self._spare[name] = Plugin(path.stem, name, path, in_project=True)

    def run(self) -> Content:
        project, content, mentions = self._project, self._content, self._mentions
        for name in itertools.filterfalse(is_module, self._settings.modules):
            raise FootlightError(
                f"build.modules has {name!r}, which is not installed.", PROJECT_FILE
            )
        mentions.imports.update(self._settings.modules)
        for group in project.settings.assets.groups.values():
            for path in group:
                mentions.add_path(path)
        mentions.words.update(
            [project.settings.start_scene or "", project.settings.window.icon or ""]
        )
        excluded = []
        for path in project.assets.paths():
            if _matches(path, self._settings.exclude):
                excluded.append(path)
            elif self._is_plain(self._root / path):
                self._sort(path)
        self._add_included()
        while self._add_mentioned():
            pass
        self._refuse_if_used(excluded)
        self._write_settings()
        self._write(MANIFEST, msgspec.json.encode(content.manifest))
        own = {PurePosixPath(p).parts[1].partition(".")[0] for p in content.paths if _is_script(p)}
        own = (own - sys.stdlib_module_names) | {"footlight", "__future__", EDITOR, PACKAGE}
        content.imports |= {name for name in mentions.imports if name.partition(".")[0] not in own}
        self._tell_of_guesses()
        return content

    def _tell_of_guesses(self) -> None:
        mentions = self._mentions
        left = {path for path in self._waiting - self._baked_in if path.startswith(f"{ASSETS}/")}
        secrets = set(filter(self._is_secret, left))
        beside = set(filter(self._lies_beside_assets, mentions.words)) - self._content.paths
        by_ending = {
            path for path in self._guessed if not mentions.name_file(path, True, by_ending=False)
        }
        include = "List any that the game needs as `include`"
        for paths, what, cure in (
            (left - secrets, "Left out, as nothing names them", include),
            (secrets, "Left out, as they may hold keys or passwords", include),
            (beside, f"Left out, though the game names them, as they are not in {ASSETS}", include),
            (by_ending, "Put in, as a script names their ending", "List any others as `exclude`"),
        ):
            if paths:
                more = f" and {len(paths) - _MOST_NAMED} more" * (len(paths) > _MOST_NAMED)
                names = ", ".join(sorted(paths)[:_MOST_NAMED])
                text = f"{what}: {names}{more}. {cure} under [build] in footlight.toml."
                self._content.warnings.append(Problem("warning", text))

    def _lies_beside_assets(self, word: str) -> bool:
        """Whether a text is the path of a file that is in the project and is no asset."""
        names = word.split("/")
        if "." not in names[-1] or names[0] in ("", ASSETS, PROJECT_FILE):
            return False
        return not any(map(is_ignored, names)) and os.path.isfile(self._root / word)

    def _is_secret(self, path: str) -> bool:
        if _SECRET_NAME.fullmatch(PurePosixPath(path).name):
            return True
        with (self._root / path).open("rb") as file:
            return _PRIVATE_KEY in file.read(_BINARY_HEAD)

    def _is_plain(self, file: Path) -> bool:
        """False for a link that leads out of the project, or to a hidden file."""
        target = file.resolve()
        inside = target.is_relative_to(self._root) and target.is_file()
        if file == target or not inside:
            linked_assets = file.is_relative_to(self._root / ASSETS) and not file.is_symlink()
            return inside or linked_assets
        return not any(map(is_ignored, target.relative_to(self._root).parts))

    def _sort(self, path: str) -> None:
        assets = self._project.assets
        source = Source(self._root / path, path, assets.index.files[path].meta, assets)
        willing = (i for i in assets.importers_for(path) if not i.accepts or i.accepts(source))
        importer = next(willing, None)
        needed = importer.needs(source.file) if importer and importer.needs else []
        inside = {f.relative_to(self._root).as_posix() for f in needed if self._root in f.parents}
        if importer is not None and importer.bake is not None:
            self._baked_in |= inside
            if baked := importer.bake(source):
                self._add_baked(path, baked)
        elif _is_script(path) or (importer and importer.read is not read_text_asset):
            self._copy(path)
            self._mentions.words |= inside
            self._carry_owner_of(importer)
        else:
            self._waiting.add(path)

    def _carry_owner_of(self, importer: Importer | None) -> None:
        for plugin in self._plugins:
            if importer in plugin.importers:
                self._carry(plugin)
                if not plugin.in_project:  # Its importer may be in a module named only in a string.
                    self._content.whole_packages.add(plugin.module_name)

    def _add_included(self) -> None:
        patterns = self._settings.include
        found = list(self._files_below(self._root)) if patterns else []
        for pattern in patterns:
            paths = [path for path in found if _matches(path, [pattern])]
            if not paths:
                text = f"build.include has {pattern!r}, which matches no file that a game can hold."
                self._content.warnings.append(Problem("warning", text, PROJECT_FILE))
            self._waiting.difference_update(paths)
            for path in paths:
                if not _matches(path, self._settings.exclude):
                    self._copy(path)

    def _add_mentioned(self) -> bool:
        mentions, files = self._mentions, self._project.assets.index.files
        named = {
            path
            for path in self._waiting
            if mentions.spell_out(path) or (path in files and files[path].id in mentions.words)
        }
        guessed = {
            path
            for path in self._waiting - named
            if mentions.name_file(path, not self._is_source(path)) and not self._is_secret(path)
        }
        self._guessed |= guessed
        named |= guessed
        used = [
            plugin
            for module, plugin in self._spare.items()
            if mentions.import_any_of(module) or not mentions.words.isdisjoint(_class_names(plugin))
        ]
        self._waiting.difference_update(named)
        for path in named:
            self._copy(path)
        for plugin in used:
            self._carry(plugin)
        return bool(named or used)

    def _is_source(self, path: str) -> bool:
        return path in self._baked_in or PurePosixPath(path).suffix.lower() in _SOURCES

    def _carry(self, plugin: Plugin) -> None:
        if self._spare.pop(plugin.module_name, None) is None:
            return
        if not plugin.in_project:
            self._content.manifest.plugins[plugin.name] = plugin.module_name
            self._content.imports.add(plugin.module_name)
            return
        assert plugin.path is not None
        paths = list(self._files_below(plugin.path))
        if not paths:
            reason = "The game needs this plugin, which is a link to outside the project."
            raise BuildFailed(f"{FOLDER}/{plugin.path.name}: {reason} Copy it in.")
        for path in paths:
            (self._copy if _is_script(path) else self._waiting.add)(path)

    def _files_below(self, top: Path) -> Iterator[str]:
        """Neither hidden files nor earlier builds."""
        files = [top] if top.is_file() else []
        for parent, folders, names in os.walk(top):
            if RECORD in names:
                folders[:] = names[:] = []
            builds = [f"{name}.zip" for name in folders if Path(parent, name, RECORD).exists()]
            folders[:] = [name for name in folders if not is_ignored(name)]
            files += [Path(parent, n) for n in names if not is_ignored(n) and n not in builds]
        for file in filter(self._is_plain, files):
            if file.suffix != META:
                yield file.relative_to(self._root).as_posix()

    def _refuse_if_used(self, excluded: list[str]) -> None:
        files, words = self._project.assets.index.files, self._mentions.words
        problems = [
            Problem("error", "The game uses this file, but build.exclude leaves it out.", path)
            for path in excluded
            if not words.isdisjoint([files[path].id, path, path.removeprefix(f"{ASSETS}/")])
        ]
        if problems:
            raise BuildFailed("The game would lack files that it uses.", problems)

    def _copy(self, path: str) -> None:
        if path in self._content.paths or path == PROJECT_FILE:
            return
        self._content.paths.add(path)
        source, target = self._root / path, self._folder / path
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        self._write_meta(path)
        if _is_script(path):
            folders = PurePosixPath(path).parts[:-1]
            package = [PACKAGE, *folders[1:]] if folders[:1] == (FOLDER,) else folders[1:]
            try:
                self._mentions.read_script(read_text(source, path), ".".join(package))
            except SyntaxError as error:
                problem = Problem("error", f"SyntaxError: {error.msg}", path, error.lineno)
                raise BuildFailed("A script cannot be read.", [problem]) from None
            return
        with source.open("rb") as file:
            if b"\0" not in (head := file.read(_BINARY_HEAD)) and b"<svg" not in head:
                self._mentions.read_data((head + file.read()).decode("utf-8-sig", "replace"))
        if head.startswith(b"RIFF") and head[8:12] == b"WEBP":  # Whatever its ending says.
            self._content.imports.add("PIL.WebPImagePlugin")

    def _add_baked(self, path: str, baked: Baked) -> None:
        form = baked.ending.lower()
        if not importers_for(form) or any(asset_path(each) != each for each in baked.files):
            reason = f"It was baked to {form!r}, with the further files {list(baked.files)}."
            raise FootlightError(f"{reason} Use an ending of the engine's, below assets/.", path)
        for each, data in {**baked.files, path: baked.content}.items():
            self._content.paths.add(each)
            self._write(each, data)
            self._mentions.read_data(data if isinstance(data, str) else "")
        self._write_meta(path, **{BAKED_AS: form})
        self._content.manifest.baked.add((PurePosixPath(path).suffix.lower(), form))

    def _write_meta(self, path: str, **more: str) -> None:
        file = self._project.assets.index.files.get(path)
        if file is not None and file.id is not None:
            self._write(path + META, meta_text(file.id, path, file.meta | more))

    def _write_settings(self) -> None:
        """Without comments, and with the name, which by default is that of the folder."""
        data = tomllib.loads(read_text(self._root / PROJECT_FILE, PROJECT_FILE))
        data.pop(TABLE, None)
        self._write(PROJECT_FILE, tomlkit.dumps(data | {"name": self._project.settings.name}))

    def _write(self, path: str, data: str | bytes) -> None:
        target = self._folder / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data.encode() if isinstance(data, str) else data)


def _is_script(path: str) -> bool:
    return path.lower().endswith(".py") and "/" in path


def _class_names(plugin: Plugin) -> Iterator[str]:
    for name, cls in plugin.classes.items():
        yield from (name, *getattr(cls, "_fl_former_names", ()))


def _matches(path: str, patterns: list[str]) -> bool:
    """A pattern is a file or a folder, and its "*" may stand for several folders."""
    tidy = (each.replace("\\", "/").removeprefix("./").rstrip("/") for each in patterns)
    return any(
        f"{path}/".startswith(f"{each}/")
        or fnmatchcase(path, each)
        or fnmatchcase(path, f"{each}/*")
        for each in tidy
    )
