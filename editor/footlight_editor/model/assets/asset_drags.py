"""What drags between panels carry."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData

ASSETS_MIME = "application/x-footlight-assets"
"""A JSON list of asset references. Folders and scripts have only a "path"."""
OBJECTS_MIME = "application/x-footlight-objects"
"""A JSON list of the ids of scene objects."""


def assets_drag(references: Iterable[dict[str, str]]) -> QMimeData:
    """The data for a drag of assets."""
    return _drag(ASSETS_MIME, references)


def objects_drag(ids: Iterable[str]) -> QMimeData:
    """The data for a drag of scene objects."""
    return _drag(OBJECTS_MIME, ids)


def references_in(mime: QMimeData) -> list[dict[str, str]]:
    """The references of the dragged assets, if any."""
    return _listed(mime, ASSETS_MIME, dict)


def object_ids_in(mime: QMimeData) -> list[str]:
    """The ids of the dragged scene objects, if any."""
    return _listed(mime, OBJECTS_MIME, str)


def files_in(mime: QMimeData) -> list[Path]:
    """The files and folders dragged from a file manager, if any."""
    return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]


def _drag(form: str, items: Iterable[object]) -> QMimeData:
    mime = QMimeData()
    mime.setData(form, json.dumps(list(items)).encode())
    return mime


def _listed(mime: QMimeData, form: str, kind: type) -> list[Any]:
    try:
        items = json.loads(bytes(mime.data(form).data()))
    except ValueError:
        return []
    return [item for item in items if isinstance(item, kind)] if isinstance(items, list) else []
