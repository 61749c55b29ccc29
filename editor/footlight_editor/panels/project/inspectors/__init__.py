"""What the Inspector shows for images, sprites, sheets, atlases and other files."""

from PySide6.QtWidgets import QWidget

from footlight.assets import IMAGE_ENDINGS
from footlight.assets.atlas import ATLAS_ENDING
from footlight.audio import AUDIO_ENDINGS
from footlight_editor.model.context import Context
from footlight_editor.panels.project.inspectors.atlas import AtlasInspector
from footlight_editor.panels.project.inspectors.other import FileInspector
from footlight_editor.panels.project.inspectors.sound import SoundInspector
from footlight_editor.panels.project.inspectors.texture import TextureInspector


def build(context: Context, paths: list[str]) -> QWidget:
    """An inspector for some selected assets. It follows their files by itself."""
    files = context.project.assets.index.files
    if all(path in files and path.lower().endswith(IMAGE_ENDINGS) for path in paths):
        return TextureInspector(context, paths)
    if len(paths) == 1 and paths[0] in files and paths[0].lower().endswith(ATLAS_ENDING):
        return AtlasInspector(context, paths)
    if len(paths) == 1 and paths[0] in files and paths[0].lower().endswith(AUDIO_ENDINGS):
        return SoundInspector(context, paths)
    return FileInspector(context, paths)
