"""Looks an SVG file over before Qt sees it, for what Qt would do unsafely."""

from xml.parsers import expat

from footlight.errors import FootlightError
from footlight.files import MAX_NESTING

MAX_SVG_BYTES = 16 << 20


def check_svg(content: bytes, shown: str, fonts: bool) -> None:
    """Raise if the drawing reads other files, or has text and there are no `fonts` to draw it."""
    parser = expat.ParserCreate()
    depth = 0

    def refuse(reason: str) -> None:
        raise FootlightError(reason, shown, parser.CurrentLineNumber)

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        name = tag.rpartition(":")[2]
        links = (link for key, link in attributes.items() if key.endswith("href"))
        if depth > MAX_NESTING:
            refuse(f"Elements nest over {MAX_NESTING} deep, the limit.")
        if name == "image" and not all(link.strip().startswith("data:") for link in links):
            refuse("The drawing links to another file. Embed that image instead.")
        # Without an application, Qt ends the process on the first use of a font.
        if name in ("text", "textArea") and not fonts:
            refuse("Text in an SVG needs a window to draw. Convert the text to paths.")

    def leave(tag: str) -> None:
        nonlocal depth
        depth -= 1

    def instruction(target: str, data: str) -> None:
        if target == "xml-stylesheet":
            refuse("The drawing links to a style sheet. Put the styles in it instead.")

    parser.StartElementHandler = enter
    parser.EndElementHandler = leave
    parser.ProcessingInstructionHandler = instruction
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        reason = f"This is not valid SVG: {expat.ErrorString(error.code)}."
        raise FootlightError(reason, shown, error.lineno) from None
    except (LookupError, ValueError):
        raise FootlightError("The text is not UTF-8. Save it as UTF-8.", shown) from None
