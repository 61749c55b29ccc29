"""An animation clip, playing by itself."""

from PySide6.QtGui import QHideEvent, QShowEvent

from footlight.animation import AnimationClip
from footlight.errors import FootlightError
from footlight.scenes import DataFile, WorldLinks
from footlight_editor.model.context import Context
from footlight_editor.model.timers import later
from footlight_editor.widgets.pictures import Preview, sprite_image

_REST_MS = 600  # On the last frame of a clip that does not loop.


class ClipPreview(Preview):
    """It is hidden unless it has a clip, and follows that clip's file."""

    def __init__(self, context: Context) -> None:
        super().__init__(140)
        self._context = context
        self._path: str | None = None
        self.frame = -1
        self._next = later(self, 0, self._advance)
        self.hide()

    def show_clip(self, path: str | None) -> None:
        """Play the file at `path`, if it is an animation clip."""
        if path != self._path or not self._next.isActive():
            self._path, self.frame = path, -1
            self._advance()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._next.isActive():
            self._next.start(0)

    def hideEvent(self, event: QHideEvent) -> None:
        self._next.stop()

    def _clip(self) -> AnimationClip | None:
        world = self._context.document.edit_world
        try:
            file = world.assets.load(self._path or "", DataFile) if self._path else None
        except FootlightError:
            return None
        is_clip = file is not None and file.type_name == AnimationClip.type_name
        return WorldLinks(world).instance_of(file) if is_clip else None

    def _advance(self) -> None:
        clip = self._clip()
        if clip is None or not clip.frames:
            self.show_image(None)
            return
        self.frame = (self.frame + 1) % len(clip.frames)
        frame = clip.frames[self.frame]
        self.image = sprite_image(frame.sprite) if frame.sprite else None
        resting = not clip.loop and self.frame == len(clip.frames) - 1
        seconds = min(clip.seconds_of(frame), 60)
        self._next.start(max(10, round(1000 * seconds)) + _REST_MS * resting)
        self.show()
        self.update()
