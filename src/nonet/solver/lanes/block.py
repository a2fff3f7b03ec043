"""A block holds WIDTH search nodes: a row of `Lanes` for each fact, and a lane for each node."""

from collections.abc import Iterator
from typing import NamedTuple

from nonet.solver.lanes.vector import Lanes, Memory, Scalar, each, kernel

ALL_DIGITS = 0b111_111_111

# Rows 0 to 80 hold each cell's candidates, a bit per digit. With OWNER they are the whole node.
OWNER = 81  # the number of the puzzle that the node belongs to
TRIADS = OWNER + 1  # six rows a box: the candidates of its three rows and of its three columns
SCRATCH = TRIADS + 54  # six rows a box, for choosing a guess
GUESS_CELL = SCRATCH + 54
GUESS_DIGITS = GUESS_CELL + 1  # the cell's lowest candidate among these is tried
ROUTE = GUESS_DIGITS + 1  # for `copy_lanes`
ROWS = ROUTE + 1


class Box(NamedTuple):
    """The box that a loop has reached. A slot is where a box's six rows start within a table."""

    top: Scalar
    left: Scalar
    corner: Scalar  # its first cell
    slot: Scalar
    band: list[Scalar]  # the slots of the two boxes beside it
    stack: list[Scalar]  # and of the two above or below

    @property
    def cells(self) -> list[Scalar]:
        return [self.corner + (9 * row + column) for row in range(3) for column in range(3)]

    def read(self, block: Memory) -> list[Lanes]:
        return [block[cell] for cell in self.cells]

    def write(self, block: Memory, cells: list[Lanes]) -> None:
        for number, cell in zip(self.cells, cells, strict=True):
            block[number] = cell

    def read_table(self, block: Memory, table: int) -> list[Lanes]:
        return [block[self.slot + (table + i)] for i in range(6)]

    def write_table(self, block: Memory, table: int, values: list[Lanes]) -> None:
        for i, value in enumerate(values):
            block[self.slot + (table + i)] = value

    def beside(self, block: Memory, table: int) -> list[list[Lanes]]:
        """What `table` holds for the three rows of each other box in the band."""
        return [[block[slot + (table + i)] for i in range(3)] for slot in self.band]

    def above_and_below(self, block: Memory, table: int) -> list[list[Lanes]]:
        """What `table` holds for the three columns of each other box in the stack."""
        return [[block[slot + (table + i)] for i in range(3, 6)] for slot in self.stack]


def boxes() -> Iterator[Box]:
    """Loop over the boxes by diagonals: three in a row share no house, so their work overlaps."""

    def record(y: int, x: int) -> list[int]:
        related = [(y, x), (y, x + 1), (y, x + 2), (y + 1, x), (y + 2, x)]
        slots = [6 * (3 * (i % 3) + j % 3) for i, j in related]
        return [3 * y, 3 * x, 27 * y + 3 * x, *slots]

    records = [record(y, (y + diagonal) % 3) for diagonal in range(3) for y in range(3)]
    for top, left, corner, slot, *others in each(records):
        yield Box(top, left, corner, slot, others[:2], others[2:])


def triads_of(box: list[Lanes]) -> list[list[Lanes]]:
    """The box's three rows, then its three columns."""
    return [box[start : start + 3] for start in (0, 3, 6)] + [box[start::3] for start in range(3)]


@kernel
def copy_lanes(source: Memory, target: Memory) -> None:
    """Give each lane of `target` the node in the lane of `source` that its route names.

    Routes count lanes from 1, so that 0 leaves a lane alone. They are cleared for the next copy.
    """
    route = target[ROUTE]
    target[ROUTE] = Lanes.of(0)

    def copy(row: Scalar | int) -> None:
        target[row] = route.pick(source[row].permute(route - 1), target[row])

    for (start,) in each([[start] for start in range(0, 81, 9)]):
        for column in range(9):
            copy(start + column)
    copy(OWNER)


@kernel
def lanes_owned_by(block: Memory, puzzle: Scalar) -> Scalar:
    return block[OWNER].equals(puzzle).mask()
