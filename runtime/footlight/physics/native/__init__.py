"""pymunk, and the kernels that work on its memory. Nothing here is imported until it is needed."""
