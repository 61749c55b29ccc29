"""Finding and opening the files that a map is made of."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from footlight import FootlightError
from footlight.sdk import Source, parse_json, read_text
from footlight_tiled.values import Data, Fault, tidy
from footlight_tiled.xml_form import parse_xml

_OWN_ENDINGS = ".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj"
_KEYS = frozenset(("tilewidth", "object"))
_ABSOLUTE = re.compile(r"/|[A-Za-z]:")


class Files:
    """Files anywhere on disk. `named` lists those that have been asked for."""

    def __init__(self) -> None:
        self.named: dict[Path, None] = {}
        #: Those that were opened and are Tiled's, or are damaged and have its endings.
        self.documents: list[Path] = []

    def shown(self, file: Path) -> str:
        return str(file)

    def locate(self, reference: str, holder: Path) -> Path:
        """Where a path in the file `holder` leads. There may be nothing there."""
        text = reference.replace("\\", "/").replace("\0", "")
        file = self._find(Path(os.path.normpath(holder.parent / text)), text, holder)
        self.named[file] = None
        return file

    def exists(self, file: Path) -> bool:
        return os.path.isfile(file)

    def require(self, file: Path, what: str) -> None:
        if not self.exists(file):
            raise Fault(f"The {what} {self.shown(file)} is missing")

    @contextmanager
    def opened(self, file: Path, kind: str) -> Iterator[Data]:
        """A "map", "tileset" or "template" in either format. The block's faults are the file's."""
        shown, claimed = self.shown(file), file.suffix.lower() in _OWN_ENDINGS
        self.documents += [file] * claimed
        text = read_text(file, shown)
        with blaming(shown):
            if not text.strip():
                raise Fault("The file is empty")
            is_xml = text.lstrip().startswith("<")
            data = parse_xml(text, shown) if is_xml else parse_json(text, shown)
            if (found := tidy(data, {"type": kind})["type"]) != kind:
                raise Fault(f"This is not a Tiled {kind}: it holds a {found:.40}")
            self.documents += [file] * (not claimed and not _KEYS.isdisjoint(data))
            yield data

    def _find(self, file: Path, text: str, holder: Path) -> Path:
        """A path of another computer stands for the file of that name beside its holder."""
        if _ABSOLUTE.match(text) and not self.exists(file):
            return holder.parent / PurePosixPath(text).name
        return file


class ProjectFiles(Files):
    """Files in a project's assets, which the map then follows. Nothing outside is read."""

    def __init__(self, source: Source) -> None:
        super().__init__()
        self.source = source
        self._assets = Path(os.path.abspath(source.database.file_of("assets")))

    def shown(self, file: Path) -> str:
        if not file.is_relative_to(self._assets):
            return file.name
        return file.relative_to(self._assets.parent).as_posix()

    def exists(self, file: Path) -> bool:
        return file.is_relative_to(self._assets) and super().exists(file)

    def require(self, file: Path, what: str) -> None:
        if not file.is_relative_to(self._assets):
            way_out = "Drop the map on the Project panel, which brings the files that it needs"
            raise Fault(f"The {what} {file.name} is outside the project's assets. {way_out}")
        super().require(file, what)

    def _find(self, file: Path, text: str, holder: Path) -> Path:
        """A path that leads out of the assets stands for the one file that has its name."""
        self.source.follow(file.name)
        if _ABSOLUTE.match(text) or not file.is_relative_to(self._assets):
            found = [self._assets.parent / path for path in self.source.find(file.name)]
            if len(found) == 1 and not self.exists(file):
                return found[0]
        return super()._find(file, text, holder)


@contextmanager
def blaming(shown: str) -> Iterator[None]:
    """Make the block's faults errors about a file."""
    try:
        yield
    except Fault as fault:
        raise FootlightError(f"{fault}.", shown) from None
