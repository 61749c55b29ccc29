"""What the birds know of their neighbours: a coarse grid, filled once a frame for all of them."""

import numpy as np

import footlight as fl

WIDTH, HEIGHT = 19.2, 10.8
COLUMNS, ROWS = 160, 90

#: For each cell: the mean velocity around it, and the way to the right amount of room.
HEADING, CROWDING = np.zeros((2, ROWS * COLUMNS, 2))
#: Where the birds fly away from.
hawk = fl.Vec2(0, 0)


def cell_of(x: float, y: float) -> int:
    row, column = int((y / HEIGHT + 0.5) * ROWS), int((x / WIDTH + 0.5) * COLUMNS)
    return row % ROWS * COLUMNS + column % COLUMNS


def survey(places: np.ndarray, velocities: np.ndarray) -> None:
    """Fill the grid from every bird's place and velocity."""
    # One bird in four tells the same story in a quarter of the time.
    step = 4 if len(places) > 50_000 else 1
    places, velocities = places[::step], velocities[::step]
    rows = ((places[:, 1] / HEIGHT + 0.5) * ROWS).astype(int).clip(0, ROWS - 1)
    columns = ((places[:, 0] / WIDTH + 0.5) * COLUMNS).astype(int).clip(0, COLUMNS - 1)
    cells = rows * COLUMNS + columns
    sums = [np.bincount(cells, each, ROWS * COLUMNS) for each in (None, *velocities.T)]
    count, *momentum = blurred(np.reshape(sums, (3, ROWS, COLUMNS)))
    # Birds are drawn towards a flock, and pushed out of one that is too tight.
    density = count / count.mean()
    unease = density - 2.2 * blurred(blurred(density))
    unease += 0.12 * density**2
    for axis in (0, 1):
        HEADING[:, axis] = (momentum[axis] / (count + 1e-6)).ravel()
        slope = np.roll(unease, 1, 1 - axis) - np.roll(unease, -1, 1 - axis)
        CROWDING[:, axis] = slope.ravel()


def blurred(grid: np.ndarray) -> np.ndarray:
    for axis in (-1, -2):
        grid = (np.roll(grid, 1, axis) + grid + np.roll(grid, -1, axis)) / 3
    return grid
