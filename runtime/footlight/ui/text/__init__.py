"""Text: fonts, shaping by Qt, and the pages that glyphs are drawn from."""
