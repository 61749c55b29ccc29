"""NAME.meta: an asset's id and import settings.

It also holds the path at which it was last seen, which tells an original from its copy.
"""

from pathlib import Path
from typing import Any

from footlight.assets.schema import to_json
from footlight.errors import FootlightError
from footlight.files import parse_json, read_text, refuse_newer_format

META = ".meta"
FORMAT = 1


def read_meta(file: Path, shown: str) -> dict[str, Any]:
    """The content of a .meta file, which is sure to have an "id"."""
    text = read_text(file, shown)
    if text.startswith("fileFormatVersion:"):
        raise FootlightError("This is Unity's .meta file. Delete it, and a new one is made.", shown)
    data = parse_json(text, shown)
    if not isinstance(data, dict) or not isinstance(data.get("id"), str) or not data["id"]:
        raise FootlightError('A .meta file must be a JSON object with an "id" string.', shown)
    refuse_newer_format(data.get("format", FORMAT), FORMAT, shown)
    return data


def meta_text(asset_id: str, path: str, settings: dict[str, Any]) -> str:
    """The text of a .meta file. `settings` may be the whole content of an earlier one."""
    head = {"format": FORMAT, "id": asset_id, "path": path}
    return to_json({**head, **settings} | head)
