"""Prefabs and their instances.

A file holds an instance as one record, with a "prefab" and its "overrides". A world holds it
*expanded*: one record for each object, with the link under the top object's `LINK` key.
`expand_scene` and `collapse_scene` go between the two forms.

The link has the "prefab", the "version" of its plan, and the "overrides" that were read; the rest
are found by comparing. An added child whose parent has gone from the prefab hangs below the top
object, with that parent's inner id under `UNDER`.
"""

from footlight.scenes.prefabs.following import follow_scene
from footlight.scenes.prefabs.prefab import Prefab
from footlight.scenes.prefabs.sources import Prefabs, collapse_scene, expand_scene

__all__ = ["Prefab", "Prefabs", "collapse_scene", "expand_scene", "follow_scene"]
