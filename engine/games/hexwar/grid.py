"""The 91 cells. A cell is its index in board order, and a side is 0 (`w`) or 1 (`b`)."""

RADIUS = 5
SIDE_NAMES = ("w", "b")
PHASE_NAMES = ("M", "A")
MOVE_PHASE, ATTACK_PHASE = range(2)

# The six steps, clockwise from `w`'s forward way. A heading or a turn is an index into them.
STEPS = ((-1, -1), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0))
FORWARD = (0, 3)  # By side.

_SPAN = range(-RADIUS, RADIUS + 1)
PLACES = tuple((x, y) for x in _SPAN for y in _SPAN if abs(x - y) <= RADIUS)
CELLS = range(len(PLACES))
CELL_AT = {place: cell for cell, place in enumerate(PLACES)}
NAMES = tuple(f"{'abcdefghijk'[x + RADIUS]}{y + RADIUS + 1}" for x, y in PLACES)
CELL_NAMED = {name: cell for cell, name in enumerate(NAMES)}
CENTRE = CELL_AT[0, 0]

# NEIGHBOURS[cell][heading] is None past the edge.
NEIGHBOURS = tuple(tuple(CELL_AT.get((x + dx, y + dy)) for dx, dy in STEPS) for x, y in PLACES)


def opposite(cell: int) -> int:
    """Where the cell is once the board is turned half round."""
    return len(PLACES) - 1 - cell


def distance(start: int, end: int) -> int:
    dx, dy = PLACES[start][0] - PLACES[end][0], PLACES[start][1] - PLACES[end][1]
    return max(abs(dx), abs(dy), abs(dx - dy))
