"""The assets that are in memory: one object for each, kept true to its file."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakValueDictionary, ref

from footlight.assets.asset import Asset, Origin, note_change
from footlight.assets.importers import Importer, Source
from footlight.assets.index import AssetFile
from footlight.assets.paths import asset_path
from footlight.assets.sprite import Sprite
from footlight.errors import FootlightError, without_traceback
from footlight.profiling.collector import no_collections

if TYPE_CHECKING:
    from footlight.assets.database import AssetDatabase


class Request(NamedTuple):
    """What someone asked for. With no kind, a file gives its usual form."""

    id: str | None
    path: str | None
    kind: type[Asset] | None = None


class Target(NamedTuple):
    """A file, and the key or name of a part of it."""

    file: AssetFile
    key: str = ""
    name: str = ""


class _Reading(threading.local):
    """The files that this thread is in the middle of, and what was handed out for them."""

    def __init__(self) -> None:
        self.files: dict[str, Asset | None] = {}


class LiveAssets:
    """Holds weakly each file's main asset, its parts, and the stand-ins for what is missing."""

    def __init__(self, database: AssetDatabase) -> None:
        self._database = database
        self._lock = database.lock
        self._mains: WeakValueDictionary[str, Asset] = WeakValueDictionary()
        self._parts: dict[str, WeakValueDictionary[str, Asset]] = {}
        self._stand_ins: WeakValueDictionary[int, Asset] = WeakValueDictionary()
        self._keys_by_name: dict[str | None, tuple[dict[str, str], dict[str, str]]] = {}
        self._by_request: WeakValueDictionary[Request, Asset] = WeakValueDictionary()
        self._unloaded: dict[str, list[ref[Asset]]] = {}
        self._reading = _Reading()

    def mains(self) -> list[Asset]:
        """The main asset of each loaded file."""
        with self._lock:
            return list(self._mains.values())

    def of_file(self, file_id: str) -> list[Asset]:
        """A file's main asset, then its parts, if it is loaded."""
        with self._lock:
            main = self._mains.get(file_id)
            return [] if main is None else [main, *self._parts.get(file_id, {}).values()]

    def locate(self, request: Request) -> Target | None:
        """Find a request's file, by id and then by path."""
        index = self._database.index
        file, key, name = None, "", ""
        if request.id and (file := index.by_id.get(request.id)):
            return Target(file)
        if request.id:
            file_id, _, key = request.id.partition("/")
            file = index.by_id.get(file_id)
        whole = (request.path or "").split("#", 16)  # Each way to cut it is tried.
        for cut in range(len(whole), 0, -1):
            name = "#".join(whole[cut:])
            if named := index.files.get(asset_path("#".join(whole[:cut])) or ""):
                return Target(file or named, key, name)
        return Target(file, key, whole[-1] if len(whole) > 1 else "") if file else None

    def fetch(self, request: Request, vessel: Asset | None = None) -> Asset:
        """The asset, or a FootlightError. If it has to be made, it is made in `vessel`."""
        target = self.locate(request)
        if target is None:
            raise FootlightError("There is no such asset.", request.path or request.id)
        file, key, name = target
        kind = request.kind
        if file.id in self._unloaded:
            self.restore([file.id])
        wants_part = bool(key or name) or (kind is not None and issubclass(kind, Sprite))
        main = self._main(file, None if wants_part else kind, None if wants_part else vessel)
        asset: Asset | None = main
        if key or name:
            asset = self._part(file, main, key, vessel) if key else None
            if asset is None and (renewed := self._key_named(file, main, name)):
                asset = self._part(file, main, renewed, vessel)
        elif kind is None or not isinstance(main, kind):
            asset = self._part(file, main, "", vessel) or main
        if asset is None:
            raise FootlightError(f"It has no sprite called {name or key!r}.", file.path)
        if kind is not None and not isinstance(asset, kind):
            raise FootlightError(
                f"This is a {type(main).__name__}, not a {kind.__name__}.", file.path
            )
        return asset

    def resolve(self, request: Request) -> Asset:
        """The asset, or a placeholder that turns into it once it is there."""
        with self._lock:
            known = self._by_request.get(request)
        if known is not None:
            return known
        try:
            return self.fetch(request)
        except FootlightError as error:
            stand_in = (request.kind or Asset).placeholder()
            stand_in.origin = Origin(
                request.id, request.path, self._database, without_traceback(error), request.kind
            )
            with self._lock:
                self._stand_ins[id(stand_in)] = self._by_request[request] = stand_in
            self._database.report(error)
            return stand_in

    def reload(self, file: AssetFile) -> None:
        """Read a loaded file again, in place. On a FootlightError the old content stays."""
        main = self._mains.get(file.id or "")
        if main is None or file.id is None:
            return
        main.adopt(self._read(file, _origin(main).kind))
        _origin(main).error = None
        self._database.cache.touch(main)
        parts = self._parts.get(file.id, WeakValueDictionary())
        names = main.part_names()
        for key, part in list(parts.items()):
            if (fresh := main.make_part(key)) is None:
                del parts[key]
                self._blank(part, f"It has no sprite called {_origin(part).part_name!r}.")
            else:
                part.adopt(fresh)
                self._name_part(part, file, main, key, names.get(key, ""))

    def relocate(self, file: AssetFile) -> None:
        """Tell a moved file's assets their new path."""
        for asset in self.of_file(file.id or ""):
            origin = _origin(asset)
            origin.path = f"{file.path}#{origin.part_name}" if origin.part_name else file.path

    def drop(self, file_id: str, reason: str) -> None:
        """Turn a file's assets into placeholders."""
        with self._lock:
            assets = self.of_file(file_id)
            self._mains.pop(file_id, None)
            self._parts.pop(file_id, None)
            for asset in assets:
                self._database.cache.forget(asset)
                self._blank(asset, reason)

    def unload(self, file_id: str, reason: str) -> None:
        """Drop a file's assets until someone asks for it again."""
        with self._lock:
            assets = self.of_file(file_id)
            self.drop(file_id, reason)
            self._unloaded.setdefault(file_id, []).extend(map(ref, assets))
            for asset in assets:
                self._by_request.pop(_request_of(asset), None)

    def restore(self, file_ids: Iterable[str] | None = None) -> None:
        """Fill again the assets of some unloaded files, or of all."""
        with self._lock:
            ids = list(self._unloaded if file_ids is None else file_ids)
            assets = [weak() for file_id in ids for weak in self._unloaded.pop(file_id, ())]
        for asset in assets:
            if asset is not None and _origin(asset).error:
                self._refill(asset)
                note_change()

    def revive(self, files: Iterable[AssetFile]) -> bool:
        """Fill the stand-ins that now lead to one of `files`. Says whether there were any."""
        paths = {file.path for file in files}
        with self._lock:
            waiting = list(self._stand_ins.values()) if paths else []
        revived = False
        # Textures go first, so that their sprites are given the same objects as before.
        for stand_in in sorted(waiting, key=lambda asset: isinstance(asset, Sprite)):
            target = self.locate(_request_of(stand_in))
            if target is not None and target.file.path in paths:
                revived = True
                self._refill(stand_in)
        return revived

    def renew_kinds(self, kinds: Iterable[type[Asset]]) -> None:
        """Let these classes stand for those of their names, which a reload has outdated."""
        named = {(kind.__module__, kind.__qualname__): kind for kind in kinds}
        with self._lock:
            for origin in map(_origin, [*self._mains.values(), *self._stand_ins.values()]):
                if old := origin.kind:
                    origin.kind = named.get((old.__module__, old.__qualname__), old)

    def blank_orphans(self) -> None:
        """Turn the stand-ins that mirror a file which is now gone back into placeholders."""
        with self._lock:
            for twin in list(self._stand_ins.values()):
                origin = _origin(twin)
                if not origin.error and not self.locate(Request(origin.id, origin.path)):
                    self._blank(twin, "There is no such asset.")

    def _refill(self, stand_in: Asset) -> None:
        request = _request_of(stand_in)
        try:
            asset = self.fetch(request, stand_in)
        except FootlightError as error:
            if _origin(stand_in).error:
                _origin(stand_in).error = without_traceback(error)
            self._database.report(error)
            return
        with self._lock:
            self._by_request.pop(request, None)
            if asset is stand_in:
                self._stand_ins.pop(id(stand_in), None)
            else:
                # Another object got there first, so this one mirrors it from now on.
                stand_in.adopt(asset)
                real = _origin(asset)
                stand_in.origin = Origin(
                    real.id, real.path, self._database, None, request.kind, asset, real.part_name
                )

    def _blank(self, asset: Asset, reason: str) -> None:
        origin = _origin(asset)
        origin.error, origin.owner = FootlightError(reason, origin.path), None
        origin.kind = origin.kind or type(asset)
        asset.adopt(origin.kind.placeholder())
        self._stand_ins[id(asset)] = asset
        self._by_request[_request_of(asset)] = asset

    def _main(self, file: AssetFile, kind: type[Asset] | None, vessel: Asset | None) -> Asset:
        with self._lock:
            main = self._mains.get(file.id or "")
        if main is None and file.path in self._reading.files:
            return self._promise(file, kind)
        if main is None:
            main = self._read_and_keep(file, kind, vessel)
        self._database.cache.touch(main)
        return main

    def _promise(self, file: AssetFile, kind: type[Asset] | None) -> Asset:
        """What a file gets that refers back to one being read. The finished asset goes into it."""
        promised = self._reading.files[file.path]
        if promised is None:
            promised = self._reading.files[file.path] = (kind or Asset).placeholder()
            error = FootlightError("The asset refers back to itself.", file.path)
            promised.origin = Origin(file.id, file.path, self._database, error, kind)
        return promised

    def _read_and_keep(
        self, file: AssetFile, kind: type[Asset] | None, vessel: Asset | None
    ) -> Asset:
        self._reading.files[file.path] = vessel
        try:
            importer = self.importer_of(file, kind)
            fresh = self._import(importer, file)
        except FootlightError as error:
            promised = self._reading.files[file.path]
            if promised is not None and promised is not vessel:
                _origin(promised).error = without_traceback(error)
                self._stand_ins[id(promised)] = promised
            raise
        finally:
            vessel = self._reading.files.pop(file.path)
        with self._lock:
            assert file.id is not None
            if (winner := self._mains.get(file.id)) is not None:
                return winner
            if vessel is not None and isinstance(fresh, kind or Asset):
                vessel.adopt(fresh)
                fresh = vessel
            fresh.origin = Origin(file.id, file.path, self._database, kind=importer.kind)
            self._mains[file.id] = fresh
            latest = self._database.index.by_id.get(file.id)
            if latest is not None and latest is not file:  # It changed while a worker read it.
                self.relocate(latest)
                with suppress(FootlightError):
                    self.reload(latest)
            return fresh

    def _key_named(self, file: AssetFile, main: Asset, name: str) -> str | None:
        """The key of the first part with this name."""
        names = main.part_names()
        known, keys = self._keys_by_name.get(file.id, (None, {}))
        if known is not names or names.get(keys.get(name, "")) != name:
            keys = dict(zip(reversed(names.values()), reversed(names), strict=True))
            self._keys_by_name[file.id] = names, keys
        return keys.get(name)

    def _part(self, file: AssetFile, main: Asset, key: str, vessel: Asset | None) -> Asset | None:
        with self._lock:
            parts = self._parts.get(file.id or "")
            part = None if parts is None else parts.get(key)
            if part is None and (part := main.make_part(key)) is not None:
                if isinstance(part, type(vessel)):
                    assert vessel is not None
                    vessel.adopt(part)
                    part = vessel
                self._name_part(part, file, main, key, main.part_names().get(key, ""))
                self._parts.setdefault(file.id or "", WeakValueDictionary())[key] = part
            return part

    def _name_part(self, part: Asset, file: AssetFile, main: Asset, key: str, name: str) -> None:
        part_id, path = (f"{file.id}/{key}", f"{file.path}#{name}") if key else (file.id, file.path)
        part.origin = Origin(part_id, path, self._database, None, type(part), main, name)

    def _read(self, file: AssetFile, kind: type[Asset] | None) -> Asset:
        return self._import(self.importer_of(file, kind), file)

    def importer_of(self, file: AssetFile, kind: type[Asset] | None) -> Importer:
        importers = self._database.importers_for(file.path) if file.id else []
        if kind not in (None, Asset):
            assert kind is not None
            asked = [i for i in importers if issubclass(kind, i.kind)]
            if len(asked) == 1 and asked[0].accepts:
                return asked[0]  # So that a broken file gets this importer's own error.
        for importer in importers:
            if importer.accepts is None or importer.accepts(self._source(file)):
                return importer
        raise FootlightError("No importer reads this kind of file.", file.path)

    def _source(self, file: AssetFile) -> Source:
        return Source(self._database.file_of(file.path), file.path, file.meta, self._database)

    def _import(self, importer: Importer, file: AssetFile) -> Asset:
        if file.error:
            raise without_traceback(file.error)
        # A worker's read may last many frames, whose garbage has to go meanwhile.
        on_worker = threading.current_thread() is not threading.main_thread()
        try:
            with nullcontext() if on_worker else no_collections():
                return importer.read(self._source(file))
        except FootlightError:
            raise
        except Exception as error:
            reason = f"The {importer.kind.__name__} importer failed: {error!r}."
            raise FootlightError(reason, file.path) from error


def _origin(asset: Asset) -> Origin:
    assert asset.origin is not None
    return asset.origin


def _request_of(asset: Asset) -> Request:
    origin = _origin(asset)
    return Request(origin.id, origin.path, origin.kind)
