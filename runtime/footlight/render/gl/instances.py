"""A draw list's quads as the rows of an instance buffer."""

import numpy as np

from footlight.jobs import kernel, take_piece
from footlight.jobs.arrays import I32, I64, F32Rows, F64Rows, I32Rows
from footlight.render import draw_list as columns
from footlight.render.software.rasteriser import FAR, is_inside_texture, snapped_corners

# A row is 32-bit words: four corners as floats, then these. The first two are pairs of 16 bits,
# and the lowest bit of MODE asks for the linear filter; the others are the quad's state.
ORIGIN, SIZE, TINT, MODE, WORDS = range(8, 13)
# Columns of the table of textures. A WIDTH of 0 means that it is not on the GPU.
PAGE, WIDTH, HEIGHT, LINEAR, LEFT, TOP, TABLE_WIDTH = range(7)
WANTED = -1
# A quad's call code is `page * PAGE_CODE + its state's code`. Neighbours of one code share a call.
PAGE_CODE, NO_CALL = 1 << 11, -1

PIECE = 4096


@kernel
def pack(
    lane: int,
    tickets: I64,
    order: I32,
    shapes: F64Rows,
    looks: I32Rows,
    textures: I32Rows,
    state_codes: I32,
    floats: F32Rows,
    words: I32Rows,
    codes: I32,
) -> None:
    """Write a row and a call code for each quad of `order`, and mark textures that are WANTED.

    `floats` and `words` are the same memory, which may be the GPU's: it is never read.
    """
    while True:
        start = take_piece(tickets) * PIECE
        if start >= len(order):
            return
        code = NO_CALL
        for place in range(np.uint64(start), np.uint64(min(start + PIECE, len(order)))):
            quad = np.uint32(order[place])
            slot, state = looks[quad, columns.TEXTURE], looks[quad, columns.STATE]
            a, b, c, d = snapped_corners(shapes, quad)
            size = abs(a[0]) + abs(a[1]) + abs(c[0]) + abs(c[1]) + abs(b[0] - d[0])
            drawn = size + abs(b[1] - d[1]) < 2 * FAR and 0 <= slot < len(textures)
            if drawn and textures[slot, WIDTH] <= 0:
                textures[slot, WIDTH] = WANTED
            if not (drawn and is_inside_texture(looks, quad, textures)):
                for column in range(WORDS):
                    words[place, column] = 0
                codes[place] = code
                continue
            if not 0 <= state < len(state_codes):
                state = columns.ALPHA
            floats[place, 0], floats[place, 1] = a
            floats[place, 2], floats[place, 3] = b
            floats[place, 4], floats[place, 5] = c
            floats[place, 6], floats[place, 7] = d
            left = looks[quad, columns.SOURCE_X] + textures[slot, LEFT]
            words[place, ORIGIN] = (
                left | (looks[quad, columns.SOURCE_Y] + textures[slot, TOP]) << 16
            )
            width, height = looks[quad, columns.SOURCE_WIDTH], looks[quad, columns.SOURCE_HEIGHT]
            words[place, SIZE] = width | height << 16
            words[place, TINT] = looks[quad, columns.TINT]
            words[place, MODE] = state << 1 | textures[slot, LINEAR]
            codes[place] = code = textures[slot, PAGE] * PAGE_CODE + state_codes[state]
