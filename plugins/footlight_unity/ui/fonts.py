"""Fonts. One that has no file here still has a texture of its own, as it does in Unity."""

from footlight_unity.converting import Fields, Record
from footlight_unity.fields import BUILT_IN_GUIDS, LIBERATION_SANS

#: Unity's own fonts have the widths of these.
USUAL_FONTS = "Arial, Liberation Sans, Helvetica"


def font_of(fields: Fields, name: str) -> Record:
    """A Text's `font` and `system_font`."""
    address = fields.address(name)
    if address is None or address[0] in BUILT_IN_GUIDS:
        return {"font": None, "system_font": USUAL_FONTS}
    font = None if address[0] == LIBERATION_SANS else fields.font(name)
    own = font_name(fields, name).replace(",", " ")
    return {"font": font, "system_font": "" if font else f"{own}, {USUAL_FONTS}"}


def font_name(fields: Fields, name: str) -> str:
    """What to call the font or material that a field refers to."""
    guid = (fields.address(name) or (LIBERATION_SANS,))[0]
    if guid == LIBERATION_SANS:
        return "LiberationSans SDF"
    asset = fields.asset(name)
    return asset.name if asset else f"Font {guid[:8]}"
