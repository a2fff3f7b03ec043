"""The deductions, made in every lane at once. A box is a list of its nine cells' candidates."""

from nonet.solver.lanes.block import ALL_DIGITS, TRIADS, boxes, triads_of
from nonet.solver.lanes.vector import Lanes, Memory, Scalar, Variable, kernel, union


def triads(box: list[Lanes]) -> list[Lanes]:
    """The digits that fit in each of the box's three rows and three columns."""
    return [union(triad) for triad in triads_of(box)]


def allowed_by(a: list[Lanes], b: list[Lanes]) -> list[Lanes]:
    """A box can hold a digit in one line only if boxes a and b can hold it in the other two."""
    return [a[i - 1] & b[i - 2] | a[i - 2] & b[i - 1] for i in range(3)]


def single(cell: Lanes) -> Lanes:
    """The cell's candidate if it has only one; otherwise nothing."""
    return (cell ^ cell - 1).minus_or_zero(cell - 1)


def in_two_of(a: Lanes, b: Lanes, c: Lanes) -> Lanes:
    return a & b | c & (a | b)


def seen_twice(box: list[Lanes]) -> Lanes:
    """A digit with two places has them in two rows or in two columns."""
    lines = triads(box)
    return in_two_of(*lines[:3]) | in_two_of(*lines[3:])


def placed_digits(box: list[Lanes]) -> Lanes:
    return union(map(single, box))


def naked_singles(box: list[Lanes]) -> list[Lanes]:
    """Where a cell has one digit left, the rest of the box loses it."""
    unplaced = ~placed_digits(box)
    return [cell & unplaced | single(cell) for cell in box]


def hidden_singles(box: list[Lanes]) -> list[Lanes]:
    """Where a digit has one place left in the box, that cell takes it."""
    once = ~seen_twice(box)
    return [(cell & once).or_else(cell) for cell in box]


@kernel
def refresh_triads(block: Memory) -> None:
    for box in boxes():
        box.write_table(block, TRIADS, triads(box.read(block)))


@kernel
def sweep(block: Memory, tolerance: Scalar) -> tuple[Scalar, Scalar, Scalar]:
    """Apply the rules to each box once. Returns the lanes that are dead, solved and busy.

    A lane is busy if its boxes' triads lost more than `tolerance` digits. LLVM merges what is
    computed twice here, and drops the bookkeeping where the caller ignores it.
    """
    repeated, borrows, losses = Variable(0), Variable(0), Variable(0)
    possible, placed = Variable(ALL_DIGITS), Variable(ALL_DIGITS)  # in every box
    for box in boxes():
        rows = allowed_by(*box.beside(block, TRIADS))
        columns = allowed_by(*box.above_and_below(block, TRIADS))
        allowed = [cell & rows[i // 3] & columns[i % 3] for i, cell in enumerate(box.read(block))]
        pruned = naked_singles(allowed)
        cells = hidden_singles(pruned)
        before, after = box.read_table(block, TRIADS), triads(cells)
        box.write(block, cells)
        box.write_table(block, TRIADS, after)

        placed.now &= placed_digits(allowed)
        possible.now &= union(after[:3])
        repeated.now |= placed_digits(allowed) & seen_twice(pruned)
        borrows.now |= union(cell - 1 for cell in allowed)  # negative if a cell is empty
        losses.now += union(map(Lanes.__xor__, before, after, strict=True)).bit_count()
    dead = repeated.now | possible.now ^ ALL_DIGITS | (borrows.now < 0)
    return dead.mask(), placed.now.equals(ALL_DIGITS).mask(), (losses.now > tolerance).mask()
