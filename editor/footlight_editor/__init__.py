"""The Footlight editor."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from footlight_editor.app.editor import Editor

__all__ = ["Editor"]


def __getattr__(name: str) -> Any:
    # On first use, so that the commands that open no window do not load the widgets.
    if name == "Editor":
        from footlight_editor.app.editor import Editor

        return Editor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
