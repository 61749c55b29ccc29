"""The columns of `DrawList.states`. A row is all that a GPU sets between two draw calls.

A fragment is a texel times the quad's tint, premultiplied. Then, in this order:

1. With CLIPPED it must lie in the parallelogram from CLIP on, which has the form of a shape.
2. With CUT, both `a * u + b * v + c` of its quad's row of `DrawList.cuts` must be 0 or more, where
   u and v run from 0 to 1 across and down the quad.
3. Every bit of STENCIL_TEST must be set in the stencil, which is zero when a list begins.
4. If its alpha is above 0, STENCIL_WRITE sets or clears the bit `STENCIL_TEST + 1`.
5. Unless HIDDEN, it goes GREYSCALE of the way to its luminance and FLASH of the way to the flash
   colour times its alpha, and is blended by BLEND.
"""

BLEND, GREYSCALE, FLASH, FLASH_RED, FLASH_GREEN, FLASH_BLUE, MATERIAL_WIDTH = range(7)
STENCIL_TEST, STENCIL_WRITE, HIDDEN, CUT, CLIPPED, CLIP = range(MATERIAL_WIDTH, MATERIAL_WIDTH + 6)
WIDTH = CLIP + 6

# Values of BLEND: source + target * (1 - alpha); source + target; target * (source + 1 - alpha).
OVER, ADD, MULTIPLY = range(3)
# Values of STENCIL_WRITE.
KEEP, SET, CLEAR = range(3)
