"""The image that is being edited, with no widgets."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from footlight.assets import IMAGE_ENDINGS, Changes, Texture
from footlight.assets.images import Pixels, decode_image
from footlight.assets.slicing import fitted_border, new_slice, reslice
from footlight.assets.texture_settings import Pivot, Rect, Slice
from footlight_editor.model.assets.asset_edits import set_import_settings
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context

WHOLE = ""
"""The id under which an image that is not sliced shows its one sprite."""


class EditedSheet(QObject):
    """The image last selected in the Project panel, and its current sprite. Edits are commands."""

    changed = Signal()
    image_changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self.texture: Texture | None = None
        self._context = context
        self._selection = context.service(AssetSelection)
        self._current_id: str | None = None
        self._selection.changed.connect(self.follow_selection)
        context.assets_changed.connect(self._follow_files)

    @property
    def ready(self) -> bool:
        """Whether there is an image to edit."""
        return self.texture is not None and not self.texture.missing

    @property
    def size(self) -> tuple[int, int]:
        return self.texture.source_size if self.texture else (1, 1)

    @property
    def slices(self) -> tuple[Slice, ...]:
        return self.texture.settings.sprites if self.texture else ()

    @property
    def sprites(self) -> tuple[Slice, ...]:
        """The slices, or else the whole image as one."""
        if self.slices or self.texture is None:
            return self.slices
        settings = self.texture.settings
        return (
            Slice(WHOLE, self.texture.name, (0, 0, *self.size), settings.pivot, settings.border),
        )

    @property
    def current(self) -> Slice | None:
        return next((s for s in self.sprites if s.id in (self._current_id, WHOLE)), None)

    def choose(self, piece: Slice | None) -> None:
        """Make a sprite the current one."""
        self._current_id = piece.id if piece else None
        self.changed.emit()

    def source_pixels(self) -> Pixels:
        """The pixels at the size that rectangles are measured in."""
        texture = self.texture
        assert texture is not None and texture.path is not None
        if texture.source_size == (texture.width, texture.height):
            return texture.pixels
        return decode_image(self._context.project.assets.file_of(texture.path), texture.path)

    def update(self, label: str, piece: Slice) -> None:
        """Replace the sprite that has this one's id. It is kept within the image."""
        x, y, width, height = piece.rect
        x, y = min(x, self.size[0] - 1), min(y, self.size[1] - 1)
        rect = x, y, max(1, min(width, self.size[0] - x)), max(1, min(height, self.size[1] - y))
        piece = replace(piece, rect=rect, border=fitted_border(piece.border, rect))
        if piece not in self.sprites:
            if piece.id == WHOLE:
                self._save(label, pivot=piece.pivot, border=piece.border)
            else:
                self._save(label, sprites=[piece if s.id == piece.id else s for s in self.slices])
        self.changed.emit()

    def add(self, rect: Rect) -> None:
        """Add a sprite, and make it the current one."""
        stem = self.texture.name if self.texture else ""
        piece = new_slice(self.slices, rect, stem)
        self._current_id = piece.id
        self._save("Add Sprite", sprites=[*self.slices, piece])

    def remove_current(self) -> None:
        if (piece := self.current) and piece.id != WHOLE:
            self._save("Delete Sprite", sprites=[s for s in self.slices if s.id != piece.id])

    def slice(self, rects: Sequence[Rect], pivot: Pivot | None) -> None:
        """Replace the slices. Those still there keep their ids, and so their references."""
        stem = self.texture.name if self.texture else ""
        self._save("Slice", sprites=reslice(self.slices, rects, stem, pivot))

    def lost_by(self, rects: Sequence[Rect]) -> int:
        """How many of the slices would have no heir among these cuts."""
        if not rects or not self.slices:
            return 0
        return len({s.id for s in self.slices} - {s.id for s in reslice(self.slices, rects, "")})

    def follow_selection(self) -> None:
        """Take up the selected image, if one is selected."""
        path = self._selection.paths[0] if len(self._selection.paths) == 1 else ""
        file = self._selection.file_of(path)
        if file is None or not file.lower().endswith(IMAGE_ENDINGS):
            return
        texture = self._context.project.assets.resolve({"path": file}, Texture)
        if texture is not self.texture:
            self.texture, self._current_id = texture, None
            self.image_changed.emit()
        named = (piece for piece in self.slices if f"{file}#{piece.name}" == path)
        self.choose(next(named, self.current))

    def _follow_files(self, changes: Changes) -> None:
        if self.texture and self.texture.path in changes.paths:
            self.changed.emit()

    def _save(self, label: str, **values: object) -> None:
        assert self.texture is not None and self.texture.path is not None
        with self._context.reporting():
            set_import_settings(self._context, [self.texture.path], label, **values)
