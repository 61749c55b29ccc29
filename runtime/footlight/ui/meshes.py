"""The quads of a graphic in its own space, and the pool that kernels read them from."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from footlight.assets import Texture
from footlight.jobs.arrays import I32, F64Rows
from footlight.world.columns import Column, Columns

#: A shape, a source rectangle and two cuts, as a draw list has them.
Quad = tuple[float, ...]
SHAPE, SOURCE, CUTS, QUAD_WIDTH = 0, 6, 10, 16
NO_CUTS = (0.0,) * 6
#: A quad's colour replaces its graphic's, unless red is negative. The alphas are multiplied.
OWN_COLOR = (-1.0, 0.0, 0.0, 1.0)
#: Kinds of texture, in the order in which the batcher sorts them.
WHITE, FONT, SPRITE = range(3)
FIRST, COUNT, TEXTURE, KIND = range(4)

_FEWEST_WORTH_FORGETTING = 4096


class Mesh(NamedTuple):
    """`bounds` are left, bottom, right and top. `texture` is a Texture, or a font's page."""

    quads: Sequence[Quad] | F64Rows
    bounds: tuple[float, ...]
    texture: Any
    kind: int
    #: One for each quad, if they are not all OWN_COLOR.
    colors: Sequence[Sequence[float]] | F64Rows | None = None


EMPTY = Mesh((), (0.0, 0.0, 0.0, 0.0), None, WHITE)

#: A function that makes a mesh, followed by its arguments. Equal recipes share one mesh.
Recipe = tuple[Callable[..., Mesh], *tuple[Any, ...]]


class MeshPool:
    """Every mesh in use, by number. Number 0 is the empty one."""

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self.quads = Columns(
            {"rows": Column(np.float64, width=QUAD_WIDTH), "colors": Column(np.float64, width=4)}
        )
        self.meshes = Columns({"facts": Column(np.int32, 0, 4), "bounds": Column(np.float64, 0, 4)})
        self.textures: list[Any] = []
        self._texture_numbers: dict[int, int] = {}
        self._numbers: dict[Recipe, int] = {}
        self._limit: int | None = None

    def number(self, recipe: Recipe) -> int:
        """The number of a recipe's mesh, which is made if it is new."""
        number = self._numbers.get(recipe)
        if number is None:
            number = self._numbers[recipe] = self._add(recipe[0](*recipe[1:]))
        return number

    def texture(self, index: int) -> Texture:
        """What one of `textures` stands for now. A font's page is replaced as it grows."""
        found = self.textures[index]
        return found if isinstance(found, Texture) else found.texture

    def tidy(self, numbers: I32) -> None:
        """Once unused meshes have piled up, keep only `numbers`, which are renumbered in place."""
        size = self.quads.count + len(self._numbers)
        if self._limit is None:
            self._limit = 2 * size + _FEWEST_WORTH_FORGETTING + len(numbers) // 4
        if size <= self._limit:
            return
        rows, colors = self.quads.arrays.rows, self.quads.arrays.colors
        old, textures = self.meshes.arrays, self.textures
        renumbered, used = np.zeros(self.meshes.count, np.int32), numbers > 0
        self._reset()
        for number in np.unique(numbers[used]).tolist():
            first, count, texture, kind = old.facts[number].tolist()
            own = slice(first, first + count)
            mesh = Mesh(rows[own], old.bounds[number], textures[texture], kind, colors[own])
            renumbered[number] = self._add(mesh)
        numbers[used] = renumbered[numbers[used]]

    def _add(self, mesh: Mesh) -> int:
        if not len(mesh.quads):
            return 0
        first, number = self.quads.count, self.meshes.count
        self.quads.count, self.meshes.count = first + len(mesh.quads), number + 1
        for holder in (self.quads, self.meshes):
            holder.reserve(holder.count)
        texture = self._texture_numbers.setdefault(id(mesh.texture), len(self.textures))
        if texture == len(self.textures):
            self.textures.append(mesh.texture)
        self.quads.arrays.rows[first : self.quads.count] = mesh.quads
        colors = OWN_COLOR if mesh.colors is None else mesh.colors
        self.quads.arrays.colors[first : self.quads.count] = colors
        self.meshes.arrays.facts[number] = first, len(mesh.quads), texture, mesh.kind
        self.meshes.arrays.bounds[number] = mesh.bounds
        return number
