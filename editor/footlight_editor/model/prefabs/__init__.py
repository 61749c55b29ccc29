"""Prefabs in the editor: what panels ask about an instance, and the actions on them."""

from footlight_editor.model.prefabs.actions import choices, register
from footlight_editor.model.prefabs.marks import (
    Link,
    Override,
    is_added,
    link_of,
    overridden,
    overrides,
)

__all__ = [
    "Link",
    "Override",
    "choices",
    "is_added",
    "link_of",
    "overridden",
    "overrides",
    "register",
]
