"""The inspector of the assets that have no settings: sprites, sheets, text and the rest."""

from contextlib import suppress

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QPlainTextEdit, QPushButton

from footlight.assets import Asset, Sheet, Sprite
from footlight.assets.text import TEXT_ENDINGS
from footlight.errors import FootlightError
from footlight.files import read_text
from footlight.profiling.units import format_bytes
from footlight.scenes.asset import PrefabFile
from footlight_editor.panels.project.inspectors.base import AssetInspector
from footlight_editor.widgets import theme
from footlight_editor.widgets.pictures import prefab_image, sprite_image

_MOST_TEXT_BYTES = 200_000


class FileInspector(AssetInspector):
    """It edits nothing."""

    def add_rows(self) -> None:
        titles = ("Files", "File Size", "Image", "Size", "Pivot", "Atlas", "Frames", "Tags")
        self.facts = {title: self.add_fact(title) for title in titles}
        self.text = QPlainTextEdit()
        self.text.setReadOnly(True)
        self.text.setFont(theme.code_font())
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setMinimumHeight(360)
        self.form.addRow(self.text)
        self.open_button = QPushButton("Open")
        self.open_button.clicked.connect(lambda: self.context.run("assets.open", path=self.path))
        self.form.insertRow(len(titles), self.open_button)
        opens = len(self.paths) == 1 and self.path.lower().endswith((".prefab", ".scene", ".py"))
        self.form.setRowVisible(self.open_button, opens)

    def refresh(self) -> None:
        self._asset = asset = self._sheet_or_sprite()
        facts = self._facts_of(asset) if asset else self._facts_of_files()
        for title, row in self.facts.items():
            self.show_fact(row, facts.get(title))
        sprite = Sprite(asset.texture) if isinstance(asset, Sheet) else asset
        self.preview.show_image(sprite_image(sprite) if sprite else self._prefab_image())
        text = None if asset else self._text()
        if text is not None and text != self.text.toPlainText():
            self.text.setPlainText(text)
        self.form.setRowVisible(self.text, text is not None)

    def _prefab_image(self) -> QImage | None:
        if len(self.paths) > 1 or not self.path.lower().endswith(".prefab"):
            return None
        prefab = self.assets.resolve({"path": self.path}, Asset)
        return prefab_image(self.assets, prefab, 512) if isinstance(prefab, PrefabFile) else None

    def _sheet_or_sprite(self) -> Sheet | Sprite | None:
        if len(self.paths) > 1 or (
            self.path == self.file and not self.path.lower().endswith(".json")
        ):
            return None
        asset = self.assets.resolve({"path": self.path}, Asset)
        return asset if isinstance(asset, Sheet | Sprite) else None

    def _facts_of(self, asset: Sheet | Sprite) -> dict[str, str | None]:
        if isinstance(asset, Sheet):
            tags = ", ".join(f"{name} ({len(tag.frames)})" for name, tag in asset.tags.items())
            return {
                "Image": asset.texture.path,
                "Frames": f"{len(asset.frames):,}",
                "Tags": tags or None,
            }
        atlas = self.assets.atlases.atlas_of(asset)
        return {
            "Image": asset.texture.path,
            "Size": "{} x {} px, {:g} x {:g} units".format(*asset.pixel_size, *asset.size),
            "Pivot": "{:g}, {:g}".format(*asset.pivot),
            "Atlas": atlas.path if atlas else None,
        }

    def _facts_of_files(self) -> dict[str, str | None]:
        files = {file for path in self.paths for file in self.assets.paths(path)}
        size = sum(self.assets.index.files[file].stamp.size for file in files)
        return {
            "Files": None if files == {self.path} else f"{len(files):,}",
            "File Size": format_bytes(size),
        }

    def _text(self) -> str | None:
        file = self.assets.index.files.get(self.path) if len(self.paths) == 1 else None
        readable = self.path.lower().endswith((".py", ".md", *TEXT_ENDINGS))
        if file and readable and file.stamp.size <= _MOST_TEXT_BYTES:
            with suppress(FootlightError):
                return read_text(self.assets.file_of(self.path))
        return None
