"""The assets of one import. Each is brought in when it is chosen, or first referred to."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from footlight.sdk import (
    AUDIO_ENDINGS,
    FONT_ENDINGS,
    TEXT_ENDINGS,
    FootlightError,
    data_text,
)
from footlight_unity import materials
from footlight_unity.converting import BOOKKEEPING, script_of
from footlight_unity.fields import BUILT_IN_GUIDS, LIBERATION_SANS, Fields, Reference, Scope
from footlight_unity.images import SOURCE_IMAGE_ENDINGS, TEXTURE_ID, Images
from footlight_unity.nesting import Nesting
from footlight_unity.notes import Kind, Note
from footlight_unity.objects import SCRIPT
from footlight_unity.output import Content, Output, id_for
from footlight_unity.reader import is_binary
from footlight_unity.scripts import Scripts
from footlight_unity.settings import UnitySettings
from footlight_unity.source import SourceAsset, UnityProject

#: Makes a data asset's type and fields of the fields of a Unity file's main object.
MakeData = Callable[[Fields], tuple[str, dict[str, Any]] | None]

#: By the ending of Unity's file. Converters' modules add theirs.
data_makers: dict[str, MakeData] = {".mat": materials.convert}

_WITH_OBJECTS = {".prefab": ".prefab", ".unity": ".scene"}
_COPIED = (*AUDIO_ENDINGS, *FONT_ENDINGS, *TEXT_ENDINGS)
_BINARY_DATA = (
    "It is binary, as Unity's lighting, terrain and navigation data always are. "
    "If it is a ScriptableObject, save it with Asset Serialization set to Force Text."
)


class Assets:
    """Makes references, and sees to it that what they name is written."""

    def __init__(self, source: UnityProject, output: Output) -> None:
        self.source = source
        self.output = output
        self.notes = source.notes
        self.nesting = Nesting(source)
        self.images = Images(self)
        self.scripts = Scripts(source)
        self.settings = UnitySettings(self)
        #: The scenes and prefabs that have a place, and are still to be converted.
        self.waiting: deque[SourceAsset] = deque()
        #: Work that is put off, so that a long chain of data assets needs no deep stack.
        self.later: deque[Callable[[], None]] = deque()
        #: The files that need none of their own, since they went into others.
        self.absorbed: set[SourceAsset] = set()
        self._references: dict[SourceAsset, Reference | None] = {}
        self._services: dict[type, Any] = {}

    def service(self, kind: type) -> Any:
        """The one `kind(self)` of this import."""
        if kind not in self._services:
            self._services[kind] = kind(self)
        return self._services[kind]

    def note(self, kind: Kind, text: str, asset: SourceAsset) -> None:
        """Report something about a whole file."""
        self.notes.append(Note(kind, text, asset.path))

    def refuse(self, asset: SourceAsset, error: FootlightError) -> None:
        """Report a file that is not imported."""
        self.notes.append(Note("refused", error.reason, error.path or asset.path, error.line))

    def fields_of(self, asset: SourceAsset, data: Any = None) -> Fields:
        """The fields of a file's main object, or some other data of that file."""
        return Fields(asset.main if data is None else data, Scope(self, asset))

    def place(self, asset: SourceAsset, ending: str | None = None) -> Reference:
        """Give a file its place in the project, with another ending if need be."""
        path = asset.path.removeprefix("Assets/")
        if ending is not None:
            path = str(PurePosixPath(path).with_suffix(ending))
        return self.output.place(asset.guid, path)

    def generate(
        self, key: str, path: str, content: Content, settings: dict[str, Any] | None = None
    ) -> Reference:
        """Make an asset that Unity has no file for. `path` is below assets/."""
        reference = self.output.place(id_for(key), path)
        self.output.add(reference["asset"], content, settings)
        return reference

    def bring(self, asset: SourceAsset) -> Reference | None:
        """Import a file, if it is of a kind that Footlight has."""
        if asset not in self._references:
            self._references[asset] = None
            try:
                self._references[asset] = self._bring(asset)
            except FootlightError as error:
                self.refuse(asset, error)
        return self._references[asset]

    def anything(self, fields: Fields, name: str) -> Reference | None:
        """The asset that a field refers to, of whatever kind. What cannot be had is noted."""
        address = fields.address(name)
        if address is None:
            return None
        asset, (guid, part) = self.source.find(address[0]), address
        if "guid" not in fields.peek(name) and part != "11400000":
            fields.lost(f"{name} refers to something that is removed, or not carried over.")
            return None
        if (asset and asset.ending in SOURCE_IMAGE_ENDINGS) or self.images.is_built_in(guid, part):
            return self.images.sprite(fields, guid, part, whole=part == TEXTURE_ID)
        reference = self.bring(asset) if asset else None
        if reference is None:
            what = "one of Unity's built-in assets" if guid in BUILT_IN_GUIDS else guid
            why = "not carried over" if asset or guid in BUILT_IN_GUIDS else "not in the source"
            fields.lost(f"{name} is empty, since {asset.path if asset else what} is {why}.")
        return reference

    def material(self, fields: Fields, name: str) -> Reference | None:
        """See `Fields.material`."""
        address = fields.address(name)
        if address is None or materials.is_default(*address):
            return None
        asset = self.source.find(address[0])
        if asset is not None and asset.ending == ".mat" and asset.main:
            return self.bring(asset)
        title = asset.name if asset else "-".join(address)
        fields.assumed(f"The material {title} cannot be read. A plain one stands in for it.")
        text = data_text("fl.Material", {})
        return self.generate("/".join(address), f"Stand-ins/{'-'.join(address)}.asset", text)

    def font(self, fields: Fields, name: str) -> Reference | None:
        """See `Fields.font`."""
        address = fields.address(name)
        if address is None:
            return None
        file = asset = self.source.find(address[0])
        if asset is not None and asset.ending == ".asset":
            file = self.source.find(str(asset.main.get("m_SourceFontFileGUID")))
        if file is not None and file.present and file.ending in FONT_ENDINGS:
            return self.bring(file)
        if address[0] in (*BUILT_IN_GUIDS, LIBERATION_SANS):
            fields.assumed("The default font stands in for Unity's.")
        else:
            title = asset.name if asset else address[0]
            fields.lost(f"The font {title} has no font file here, so the default font is used.")
        return None

    def _bring(self, asset: SourceAsset) -> Reference | None:
        if asset.ending in SOURCE_IMAGE_ENDINGS:
            return self.images.whole(asset)
        if not asset.present:
            return None
        if asset.ending in _WITH_OBJECTS:
            if error := self.nesting.problem(asset):
                raise error
            self.waiting.append(asset)
            return self.place(asset, _WITH_OBJECTS[asset.ending])
        if asset.ending in _COPIED:
            reference = self.place(asset)
            self.output.add(asset.guid, asset.file)
            return reference
        if asset.ending in data_makers:
            return self._bring_data(asset, data_makers[asset.ending])
        if asset.ending == ".asset":
            return self._bring_scriptable_object(asset)
        return None

    def _bring_data(self, asset: SourceAsset, make: MakeData) -> Reference | None:
        fields = self.fields_of(asset) if asset.documents else None
        made = make(fields) if fields else None
        self.notes += fields.file_notes() if fields else []
        if made is None:
            return None
        reference = self.place(asset, ".asset")
        self.output.add(asset.guid, data_text(*made))
        return reference

    def _bring_scriptable_object(self, asset: SourceAsset) -> Reference | None:
        if is_binary(asset.file):
            self.note("lost", _BINARY_DATA, asset)
            return None
        documents, fields = asset.documents, self.fields_of(asset)
        script = self.source.find(script_of(fields)[0])
        is_own = script is not None and not script.path.startswith("Library/")
        if not is_own or not any(each.class_id == SCRIPT for each in documents):
            return None

        def convert() -> None:
            name = self.scripts.name_of(fields)
            values = self.scripts.values(fields, name, "fl.DataAsset")
            fields.report_unread({}, BOOKKEEPING)
            if len(documents) > 1:
                fields.lost(f"The {len(documents) - 1} other objects in it are not carried over.")
            self.notes += fields.file_notes()
            self.output.add(asset.guid, data_text(name, values))

        self.later.append(convert)
        return self.place(asset)
