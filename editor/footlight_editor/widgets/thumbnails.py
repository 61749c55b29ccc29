"""Thumbnails, made on a worker thread, and only for what is painted."""

import threading
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage

from footlight.assets import IMAGE_ENDINGS, Asset, Changes, Sheet, Sprite
from footlight.scenes import DataFile
from footlight.scenes.asset import PrefabFile
from footlight_editor.model.context import Context
from footlight_editor.widgets.pictures import data_image, prefab_image, shrunk, sprite_image

_SIDE = 192
_MOST_BYTES = 48 << 20
_MOST_WAITING = 400


class Thumbnails(QObject):
    """`image(path)` answers at once, and `ready` says when it would answer better."""

    ready = Signal()
    _made = Signal(str, object)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._assets = context.project.assets
        self._images: OrderedDict[str, QImage | None] = OrderedDict()
        self._bytes = 0
        self._stale: set[str] = set()
        self._lock = threading.Lock()
        self._waiting: OrderedDict[str, None] = OrderedDict()
        self._begun: set[str] = set()
        self._worker = ThreadPoolExecutor(1, "footlight-thumbnails")
        self._made.connect(self._keep, Qt.ConnectionType.QueuedConnection)
        context.assets_changed.connect(self._follow)

    def image(self, path: str) -> QImage | None:
        """The picture of an image, a sheet, a sprite, a prefab or a clip, if there is one yet."""
        if path in self._images:
            self._images.move_to_end(path)
        if path in self._stale or (path not in self._images and _may_have_picture(path)):
            self._ask(path)
        return self._images.get(path)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    def _ask(self, path: str) -> None:
        with self._lock:
            if path in self._begun or path in self._waiting:
                return
            self._stale.discard(path)
            self._waiting[path] = None
            if len(self._waiting) > _MOST_WAITING:
                self._stale.add(self._waiting.popitem(last=False)[0])
                return
        self._worker.submit(self._make_latest)

    def _make_latest(self) -> None:
        # The latest first: the earliest may have been scrolled out of sight by now.
        with self._lock:
            path, _ = self._waiting.popitem()
            self._begun.add(path)
        image = None
        try:
            image = self._picture(path)
        finally:
            self._made.emit(path, image)

    def _picture(self, path: str) -> QImage | None:
        if path in self._assets.index.files and path.lower().endswith(IMAGE_ENDINGS):
            return sprite_image(self._assets.resolve({"path": path}, Sprite), _SIDE)
        asset = self._assets.resolve({"path": path}, Asset)
        if isinstance(asset, PrefabFile):
            return prefab_image(self._assets, asset, _SIDE)
        if isinstance(asset, DataFile):
            return data_image(self._assets, asset, _SIDE)
        if isinstance(asset, Sheet):
            return shrunk(sprite_image(Sprite(asset.texture)), _SIDE)
        return sprite_image(asset, _SIDE) if isinstance(asset, Sprite) else None

    def _keep(self, path: str, image: QImage | None) -> None:
        with self._lock:
            self._begun.discard(path)
        self._bytes += _cost(image) - (_cost(self._images.pop(path)) if path in self._images else 0)
        self._images[path] = image
        while self._bytes > _MOST_BYTES:
            self._bytes -= _cost(self._images.popitem(last=False)[1])
        self.ready.emit()

    def _follow(self, changes: Changes) -> None:
        """The old pictures go on showing until the new are ready, so nothing flickers."""
        changed = changes.paths
        art = any(path.lower().endswith(IMAGE_ENDINGS) for path in changed)
        with self._lock:
            known = [*self._images, *self._begun]
        self._stale.update(
            path
            for path in known
            if path in changed
            or path.partition("#")[0] in changed
            or (art and (".json" in path.lower() or path.lower().endswith((".prefab", ".asset"))))
        )
        self.ready.emit()


def _may_have_picture(path: str) -> bool:
    return "#" in path or path.lower().endswith((*IMAGE_ENDINGS, ".json", ".prefab", ".asset"))


def _cost(image: QImage | None) -> int:
    return 1024 + (image.sizeInBytes() if image else 0)
