"""What the UI components say of each entity, in arrays for the kernels."""

import numpy as np

from footlight.world.columns import Column, Columns

# Bits of `flags`.
DRAWS, TAKES_RAYS, MASKABLE, CULLS_CLEAR = 1, 2, 4, 8
STENCILS, SHOWS_MASK, CLIPS = 16, 32, 64
GROUPS, IGNORES_GROUPS, LETS_RAYS_PASS = 128, 256, 512
# NESTS: a canvas. SPLITS: one that draws at its place among its parent's elements.
NESTS, SPLITS, LAYS_OUT = 1024, 2048, 4096
# OFF_PLANE: see `analysis.off_plane`.
HAS_EFFECTS, OFF_PLANE = 8192, 16384

STALE = -1  # In place of a mesh. Mesh 0 is the empty one.

_LAYOUT = {
    "flags": Column(np.int32),
    "color": Column(np.float64, width=4),
    "material": Column(np.int32),
    "alpha": Column(np.float64),
    "clip_padding": Column(np.float64, width=4),
    "ray_padding": Column(np.float64, width=4),
    "mesh": Column(np.int32, STALE),
    # The local rectangle and the pose, as they were last placed.
    "rect": Column(np.float64, width=4),
    "pose": Column(np.float64, width=5),
    # The entity of the canvas that draws it, or 0; and where it was in the hierarchy.
    "canvas": Column(np.int32),
    "handle": Column(np.int64),
    "parent": Column(np.int32),
    "sibling": Column(np.int32),
}


class Nodes(Columns):
    """A row for each entity of a world."""

    def __init__(self) -> None:
        super().__init__(_LAYOUT)

    def flag(self, entity: int, bits: int) -> None:
        self.cells["flags"][entity] |= bits
