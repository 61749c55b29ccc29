"""The inspector of data assets."""

from collections.abc import Hashable, Mapping
from functools import reduce
from pathlib import PurePosixPath
from typing import Any

from PySide6.QtWidgets import QWidget

from footlight import fields
from footlight.assets.live import Request
from footlight.errors import FootlightError
from footlight.log import Entry
from footlight.scenes import DataAsset, WorldLinks
from footlight.scenes.data_assets import DataFile
from footlight.scripting.script_type import FieldPlan
from footlight_editor.model.assets.asset_edits import SetValues, read_data_file
from footlight_editor.model.context import Context
from footlight_editor.model.editing.edits import Edit
from footlight_editor.model.editing.operations import ABSENT
from footlight_editor.model.scripting.previews import VALIDATE, Previews, defines
from footlight_editor.model.scripting.stand_ins import fill, saved_values
from footlight_editor.panels.inspector.body import Body, Notice
from footlight_editor.widgets.asset_form import title_bar
from footlight_editor.widgets.clip_preview import ClipPreview
from footlight_editor.widgets.fields import Change, Targets
from footlight_editor.widgets.fields.groups import data_in
from footlight_editor.widgets.fields.values import common, title_of
from footlight_editor.widgets.parts import ElidedLabel, column, label

_MOST_FILES = 200


class DataTargets(Targets):
    """Some files of one class. `cls` is None if it is not loaded."""

    def __init__(self, context: Context, files: list[DataFile], cls: type | None) -> None:
        self._context = context
        self._files = files
        self._cls = cls
        self._fields = fields.schema(cls).saved if cls else {}
        records = [self._record(file) for file in files]
        names = [name for name in records[0] if all(name in record for record in records)]
        self._data = {name: reduce(common, (each[name] for each in records)) for name in names}

    def read(self) -> Mapping[str, Any]:
        return self._data

    def write(self, name: str, change: Change, merge: Hashable | None) -> None:
        title = f"Set {title_of(name)}"
        with self._context.document.edit(title, merge) as edit:
            for file in self._files:
                if self._set(edit, file, {name: change(self._record(file).get(name))}):
                    self._call(edit, file, VALIDATE, title)

    def cancel(self, merge: Hashable) -> None:
        self._context.document.cancel(merge)

    def press(self, method: str, title: str) -> None:
        with self._context.reporting(), self._context.document.edit(title) as edit:
            for file in self._files:
                self._call(edit, file, method, title)

    def _record(self, file: DataFile) -> dict[str, Any]:
        used = {field.key_in(file.values) for field in self._fields.values()}
        known = {name: data_in(file.values, field) for name, field in self._fields.items()}
        return known | {name: data for name, data in file.values.items() if name not in used}

    def _set(self, edit: Edit, file: DataFile, values: dict[str, Any]) -> bool:
        record = self._record(file)
        changes = {name: data for name, data in values.items() if data != record.get(name, ABSENT)}
        for name in changes.keys() & self._fields.keys():
            if (former := self._fields[name].key_in(file.values)) not in (name, None):
                edit.apply(SetValues(file.id or "", {former: ABSENT}))
        if changes:
            edit.apply(SetValues(file.id or "", changes))
        return bool(changes)

    def _call(self, edit: Edit, file: DataFile, method: str, title: str) -> None:
        """Run a method on a temporary instance, and save what it assigns."""
        if self._cls is None or not defines(self._cls, method):
            return
        links = WorldLinks(edit.world, {})
        instance: Any = object.__new__(self._cls)
        try:
            FieldPlan(self._cls).set_defaults(instance)
        except Exception as error:
            self._context.log.exception(error)
            return
        instance.origin = file.origin
        fill(instance, file.values, links)
        before = saved_values(instance, links)
        if self._context.service(Previews).run([instance], method, title):
            after = saved_values(instance, links, needed=before)
            self._set(edit, file, {k: v for k, v in after.items() if v != before.get(k, ABSENT)})


class DataView(QWidget):
    """One or more .asset files. Those of one class are edited together."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._targets: DataTargets | None = None
        self._paths: list[str] = []
        self._type_name = ""
        self.body: Body | None = None
        self.title, self.kind = ElidedLabel(), label(dim=True)
        self.notice = Notice(context)
        bar = title_bar("database", self.title, self.kind)
        self.clip_preview = ClipPreview(context)
        self._lines = column(self, bar, self.notice, self.clip_preview)
        self._lines.addStretch(1)

    def show_paths(self, paths: list[str]) -> None:
        if paths != self._paths:
            self.let_go()
        self._paths = paths
        self.clip_preview.show_clip(paths[0] if len(paths) == 1 else None)
        one = PurePosixPath(paths[0]).stem
        self.title.setText(one if len(paths) == 1 else f"{len(paths):,} data assets")
        try:
            files = self._files(paths)
        except FootlightError as error:
            self.kind.clear()
            self.notice.show_entry(Entry("error", str(error), error.path, error.line))
            self.forget_scripts()
            return
        self.notice.show_entry(None)
        name, cls = files[0].type_name, self._class_of(files[0])
        self.kind.setText(cls.__name__ if cls else name)
        if self.body is None or not self.body.is_for(cls) or name != self._type_name:
            self.forget_scripts()
            self.body = Body(self._context, cls, name, self._press, in_scene=False)
            self._type_name = name
            self._lines.insertWidget(3, self.body)
        self._targets = DataTargets(self._context, files, cls)
        self.body.show_targets(self._targets)

    def let_go(self) -> None:
        self._targets, self._paths = None, []
        if self.body is not None:
            self.body.form.let_go()

    def forget_scripts(self) -> None:
        self._targets = None
        if self.body is not None:
            self.body.form.let_go()
            self.body.hide()
            self.body.deleteLater()
            self.body = None

    def _class_of(self, file: DataFile) -> type | None:
        cls = self._context.document.scripts.find(file.type_name)
        return cls if cls is not None and issubclass(cls, DataAsset) else None

    def _files(self, paths: list[str]) -> list[DataFile]:
        assets = self._context.project.assets
        if len(paths) > _MOST_FILES:
            raise FootlightError(f"Up to {_MOST_FILES} data assets can be edited together.")
        for path in paths:
            read_data_file(
                assets, path
            )  # For its error, if the file has been broken since it loaded.
        files: list[Any] = [assets.live.fetch(Request(None, path, DataFile)) for path in paths]
        if len({self._class_of(file) or file.type_name for file in files}) > 1:
            raise FootlightError("Only data assets of one class can be edited together.")
        return files

    def _press(self, method: str, title: str) -> None:
        if self._targets is not None:
            self._targets.press(method, title)
