"""An import from start to end. All is converted before anything is written."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import footlight_unity.components
import footlight_unity.ui.converters  # noqa: F401 (both register their converters)
from footlight.sdk import PROJECT_FILE, FootlightError, Project, write_atomic
from footlight_unity.assets import Assets
from footlight_unity.atlases import ATLAS_ENDINGS, bring_atlases
from footlight_unity.notes import Note
from footlight_unity.output import Output
from footlight_unity.records import Only, Records
from footlight_unity.scripts import Script
from footlight_unity.source import SourceAsset, UnityProject

#: Is given what is being done, and how many of how many steps are. It may raise to cancel.
Progress = Callable[[str, int, int], None]


def _unwatched(title: str, done: int, total: int) -> None:
    pass


@dataclass
class Result:
    """`paths` are the project's assets that came of the source, and `main` the first chosen."""

    source: Path
    project: Path
    main: str
    paths: list[str]
    notes: list[Note]
    scripts: list[Script]
    #: The ids of the images that stand in for ones that could not be had.
    stand_ins: set[str]


class Import:
    """Converts a Unity project, a folder of one, or one file with all that it depends on."""

    def __init__(
        self, source: Path, folder: Path, progress: Progress = _unwatched, only: Only | None = None
    ) -> None:
        self._progress = progress
        self._progress("Finding the files", 0, 0)
        self._source = UnityProject(source, [])
        self._folder = folder.resolve()
        self._refuse_overlap(folder)
        self._assets = Assets(self._source, Output(self._folder))
        self._convert(only)
        if self._source.source.is_file() and not self._main():
            self._refuse_file()
        if not self._assets.output.files:
            raise self._nothing_found()
        scenes = [*self._assets.settings.scenes_in_build(), *self._source.chosen]
        paths = (self._path(each) for each in scenes if each.ending == ".unity")
        #: The path of the scene that a new project starts with, if there is one.
        self.first_scene = next(filter(None, paths), "")

    def write(self, project: Project, is_new: bool, progress: Progress = _unwatched) -> Result:
        """Put it into the project, which is in the folder that was given."""
        assets, output = self._assets, self._assets.output
        paths = output.write(progress)
        assets.settings.apply(project, is_new)
        if self.first_scene and (is_new or not project.settings.start_scene):
            project.settings.start_scene = self.first_scene
        project.save()
        scripts = [each for each in assets.scripts.by_name.values() if each.base]
        scripts.sort(key=lambda each: not each.source or each.source.ending != ".cs")
        notes = list(dict.fromkeys(assets.notes + output.notes))
        return Result(
            self._source.source,
            self._folder,
            self._main(),
            paths,
            notes,
            scripts,
            assets.images.stand_ins,
        )

    def _convert(self, only: Only | None) -> None:
        assets, chosen = self._assets, self._source.chosen
        title, done = "", 0
        records = Records(assets, only, lambda: self._progress(title, done, len(chosen)))
        for done, asset in enumerate(chosen):
            self._progress(title := f"Converting {asset.path}", done, len(chosen))
            assets.bring(asset)
            while assets.waiting or assets.later:
                if assets.later:
                    assets.later.popleft()()
                    continue
                waiting = assets.waiting.popleft()
                try:
                    records.convert(waiting)
                except FootlightError as error:
                    assets.refuse(waiting, error)
        bring_atlases(assets)
        told = {note.path for note in assets.notes}
        for asset in chosen:
            if asset.guid not in assets.output.files and asset.path not in told:
                self._note_left_out(asset)

    def _note_left_out(self, asset: SourceAsset) -> None:
        if asset.ending == ".cs":
            text = "C# is not translated. Components keep their values for Python classes."
        elif not asset.present:
            if not asset.ending:  # An empty folder, which git does not keep.
                return
            text = "The file is absent: only its .meta file is there."
        elif asset.file.is_dir() or asset in self._assets.absorbed:
            return
        elif asset.ending in (".asset", *ATLAS_ENDINGS):
            text = "It is of one of Unity's own kinds, or its script is not in the source."
        else:
            text = f"Footlight does not read {asset.ending or 'such'} files."
        self._assets.note("lost", text, asset)

    def _path(self, asset: SourceAsset) -> str:
        output = self._assets.output
        return output.paths[asset.guid] if asset.guid in output.files else ""

    def _main(self) -> str:
        return next(filter(None, map(self._path, self._source.chosen)), "")

    def _refuse_overlap(self, given: Path) -> None:
        source, assets = self._source, (self._folder / "assets").resolve()
        guarded = source.root if source.is_project else source.source
        if assets.is_relative_to(guarded) or source.source.is_relative_to(assets):
            reason = f"It overlaps the source, {guarded}, which is never written to."
            raise FootlightError(f"{reason} Choose a folder beside it.", given)

    def _refuse_file(self) -> None:
        paths = {asset.path for asset in self._source.chosen}
        notes = sorted(self._assets.notes, key=lambda note: note.kind != "refused")
        for note in notes:
            if note.path in paths:
                raise FootlightError(note.text, self._source.source, note.line)

    def _nothing_found(self) -> FootlightError:
        for note in self._assets.notes:
            if note.kind == "refused":
                reason = f"{note.text} Nothing else could be imported either."
                return FootlightError(reason, self._source.root / note.path, note.line)
        reason = "It has no scenes, prefabs or other assets of Unity's."
        return FootlightError(reason, self._source.source)


@contextmanager
def imported(source: Path, only: Only | None = None) -> Iterator[Result]:
    """Import into a project that lasts until the block ends.

    With `only`, the components that fail it are passed over, and scripts have no values.
    """
    with TemporaryDirectory(prefix="footlight-unity-") as folder:
        work = Import(source, Path(folder), only=only)
        write_atomic(Path(folder, PROJECT_FILE), "format = 1\n")
        yield work.write(Project.open(folder), is_new=True)
