"""The inspector of images: import settings and memory."""

from typing import Any

from PySide6.QtWidgets import QPushButton

from footlight.assets import Sprite, Texture
from footlight.assets.images import MAX_IMAGE_SIDE
from footlight.profiling.units import format_bytes
from footlight_editor.model.assets.asset_edits import set_import_settings
from footlight_editor.panels.project.inspectors.base import AssetInspector
from footlight_editor.widgets.asset_form import Choice, Number
from footlight_editor.widgets.fields import MIXED
from footlight_editor.widgets.thumbnails import Thumbnails

_FILTERS = {"Linear (smooth)": "linear", "Nearest (pixel art)": "nearest"}
_SIZES = {"As it is": MAX_IMAGE_SIDE, **{str(1 << n): 1 << n for n in range(13, 4, -1)}}


class TextureInspector(AssetInspector):
    """An edit applies to all the selected images, as one undo step."""

    def add_rows(self) -> None:
        self.filter = Choice(_FILTERS, lambda value: self._set("Set Filter", filter=value))
        self.pixels_per_unit = Number(
            0, 1e6, lambda value: self._set("Set Pixels per Unit", pixels_per_unit=value), 3
        )
        self.max_size = Choice(_SIZES, lambda value: self._set("Set Largest Size", max_size=value))
        self.form.addRow("Filter", self.filter)
        self.form.addRow("Pixels per Unit", self.pixels_per_unit)
        self.form.addRow("Largest Size", self.max_size)
        self.pixels = self.add_fact("Size")
        self.memory = self.add_fact("Memory")
        self.sprites = self.add_fact("Sprites")
        self.atlas = self.add_fact("Atlas")
        if len(self.paths) == 1:
            self.edit_button = QPushButton("Sprite Editor")
            self.edit_button.clicked.connect(
                lambda: self.context.run("sprites.edit", path=self.path)
            )
            self.form.addRow("", self.edit_button)
        self._thumbnails = self.context.service(Thumbnails)
        self._thumbnails.ready.connect(self._show_preview)

    def refresh(self) -> None:
        self._textures = [self.assets.resolve({"path": path}, Texture) for path in self.paths]
        textures = [texture for texture in self._textures if not texture.missing]

        def shared(key: str) -> Any:
            values = {getattr(texture.settings, key) for texture in textures}
            return values.pop() if len(values) == 1 else MIXED

        self.filter.show_value(shared("filter"))
        self.pixels_per_unit.show_number(shared("pixels_per_unit"))
        self.max_size.show_value(shared("max_size"))
        size = sum(4 * texture.width * texture.height for texture in textures)
        self.show_fact(self.memory, format_bytes(size) if textures else None)
        only = textures[0] if textures and len(self.paths) == 1 else None
        self.show_fact(self.pixels, _size_of(only) if only else None)
        sliced = len(only.settings.sprites) if only else 0
        self.show_fact(self.sprites, f"{sliced:,}" if sliced else None)
        self.show_fact(self.atlas, self._atlas_of(only) if only else None)
        self._show_preview()

    def _atlas_of(self, texture: Texture) -> str | None:
        first = next(iter(texture.part_names().values()), None)
        path = f"{self.path}#{first}" if first else self.path
        atlas = self.assets.atlases.atlas_of(self.assets.resolve({"path": path}, Sprite))
        return atlas.path if atlas else None

    def _show_preview(self) -> None:
        self.preview.show_image(self._thumbnails.image(self.path) if len(self.paths) == 1 else None)

    def _set(self, label: str, **values: Any) -> None:
        with self.context.reporting():
            set_import_settings(self.context, self.paths, label, **values)
        self.refresh()


def _size_of(texture: Texture) -> str:
    width, height = texture.source_size
    stored = texture.width, texture.height
    shrunk = "" if stored == texture.source_size else f", kept as {stored[0]} x {stored[1]}"
    return f"{width} x {height} px{shrunk}"
