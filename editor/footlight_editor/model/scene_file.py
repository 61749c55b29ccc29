"""A scene's file on disk, and how to write it so that nothing changes but what was edited."""

from __future__ import annotations

import codecs
from dataclasses import dataclass, field
from pathlib import Path

from footlight.assets import Project
from footlight.files import read_text, write_atomic
from footlight.scenes import SceneData, parse_scene


def shown_path(project: Project, path: Path) -> str:
    """A path as messages give it."""
    inside = project.root is not None and path.is_relative_to(project.root)
    return path.relative_to(project.root or "").as_posix() if inside else str(path)


@dataclass
class SceneFile:
    """What was read. A file keeps its line endings and its byte-order mark when it is saved."""

    data: SceneData = field(default_factory=SceneData)
    content: bytes = b""

    @classmethod
    def read(cls, project: Project, path: Path) -> SceneFile:
        shown = shown_path(project, path)
        return cls(parse_scene(read_text(path, shown), shown), path.read_bytes())

    def write(self, project: Project, path: Path, text: str) -> None:
        if self.content and text == self.data.text:
            content = self.content
        else:
            mark = codecs.BOM_UTF8 if self.content.startswith(codecs.BOM_UTF8) else b""
            content = (
                mark + (text.replace("\n", "\r\n") if b"\r\n" in self.content else text).encode()
            )
        shown = shown_path(project, path)
        if shown.startswith("assets/"):
            project.assets.write(shown, content)
        else:
            write_atomic(path, content, shown)
