"""Where to branch when the rules stall. Every branch is in two: a cell holds a digit, or not.

Each cell gets a key, its score above its number, so that the greatest key names the best cell.
"""

from nonet.solver.lanes.block import (
    ALL_DIGITS,
    GUESS_CELL,
    GUESS_DIGITS,
    SCRATCH,
    boxes,
    triads_of,
)
from nonet.solver.lanes.vector import (
    Lanes,
    Memory,
    Scalar,
    Variable,
    each,
    greatest,
    kernel,
    total,
)

_POINT = 128  # one point of score; the bits below it hold the cell's number
_ROW_PAIRS, _COLUMN_PAIRS = SCRATCH, SCRATCH + 9


def is_open(cell: Lanes) -> Lanes:
    """1 where the cell has more than one candidate."""
    return (cell & cell - 1).min(1)


def has_two_candidates(cell: Lanes) -> Lanes:
    rest = cell & cell - 1
    return rest ^ rest - 1 > rest - 1  # true just for a single bit


def with_two_places(house: list[Lanes]) -> Lanes:
    once = twice = thrice = Lanes.of(0)
    for cell in house:
        once, twice, thrice = once | cell, twice | once & cell, thrice | twice & cell
    return twice & ~thrice


@kernel
def guess_by_candidates(block: Memory) -> Scalar:
    """Choose the two-candidate cell with the most open peers. Returns the lanes that have one."""
    for box in boxes():
        open_cells = [is_open(cell) for cell in box.read(block)]
        box.write_table(block, SCRATCH, [total(triad) * _POINT for triad in triads_of(open_cells)])
    best = Variable(0)
    for box in boxes():
        inside = total(box.read_table(block, SCRATCH)[:3]) + box.corner
        beside = zip(*box.beside(block, SCRATCH), strict=True)
        above_and_below = zip(*box.above_and_below(block, SCRATCH), strict=True)
        rows = [total(outside) + inside + 9 * i for i, outside in enumerate(beside)]
        columns = [total(outside) + i for i, outside in enumerate(above_and_below)]
        keys = (
            has_two_candidates(cell) & rows[i // 3] + columns[i % 3]
            for i, cell in enumerate(box.read(block))
        )
        best.now = best.now.max(greatest(keys))
    block[GUESS_CELL] = best.now & _POINT - 1
    block[GUESS_DIGITS] = Lanes.of(ALL_DIGITS)
    return best.now.mask()


@kernel
def guess_by_places(block: Memory, lanes: Scalar) -> None:
    """In `lanes`, choose the cell with the most digits that have two places in one of its houses.

    Ties go to fewer candidates. A sparse grid can hide its contradiction in a few such digits, and
    a search that guesses elsewhere meets it again under every branch.
    """
    for (line,) in each([[line] for line in range(9)]):
        block[line + _ROW_PAIRS] = with_two_places([block[line * 9 + i] for i in range(9)])
        block[line + _COLUMN_PAIRS] = with_two_places([block[line + 9 * i] for i in range(9)])
    best, digits = Variable(0), Variable(0)
    for box in boxes():
        in_box = with_two_places(box.read(block))
        for row, column in each([divmod(i, 3) for i in range(9)]):
            number = box.corner + row * 9 + column
            in_lines = block[box.top + row + _ROW_PAIRS] | block[box.left + column + _COLUMN_PAIRS]
            cell = block[number]
            paired = cell & (in_box | in_lines)
            score = paired.bit_count() * 16 + 10 - cell.bit_count()
            key = is_open(cell).pick(score * _POINT + number, 0)
            digits.now = (key > best.now).pick(paired.or_else(cell), digits.now)
            best.now = best.now.max(key)
    wanted = Lanes.from_mask(lanes)
    block[GUESS_CELL] = wanted.pick(best.now & _POINT - 1, block[GUESS_CELL])
    block[GUESS_DIGITS] = wanted.pick(digits.now, block[GUESS_DIGITS])
