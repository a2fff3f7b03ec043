"""Between puzzles, which are rows of 81 bytes, and a block, which has a row for each cell.

Eight puzzles' 16-byte pieces make an 8x8 matrix of words, two cells to a word, in each group.
Lanes beyond the last puzzle repeat it, so a short batch needs no padding.
"""

from collections.abc import Iterator

from nonet.solver.lanes.block import ALL_DIGITS
from nonet.solver.lanes.vector import GROUP, WIDTH, Lanes, Memory, Scalar, Variable, each, kernel

_CANDIDATES = [ALL_DIGITS, *(1 << bit for bit in range(9))]  # by given, 0 for empty
_LOW_BYTES = bytes(candidates & 0xFF for candidates in _CANDIDATES)
_HIGH_BYTES = bytes(candidates >> 8 for candidates in _CANDIDATES)


def _transposed(matrix: list[Lanes]) -> list[Lanes]:
    for _ in range(3):  # a perfect shuffle for each bit of an index
        matrix = [matrix[i // 2].interleave(matrix[i // 2 + 4], i % 2) for i in range(GROUP)]
    return matrix


def _pieces(count: Scalar) -> Iterator[tuple[Scalar, list[list[Scalar]]]]:
    """Each piece's first cell, and its offset in every puzzle. The last piece overlaps."""
    starts = [(count + -1).min(lane) * 81 for lane in range(WIDTH)]
    for (cell,) in each([[0], [16], [32], [48], [64], [65]]):
        yield cell, [[start + cell for start in starts[i::GROUP]] for i in range(GROUP)]


@kernel
def load_puzzles(block: Memory, puzzles: Memory, count: Scalar) -> Scalar:
    """Fill the block from the first of `count` puzzles. Returns the lanes with a byte above 9."""
    malformed = Variable(0)
    for cell, offsets in _pieces(count):
        for i, givens in enumerate(_transposed([puzzles.gather(row) for row in offsets])):
            malformed.now |= givens | givens + 0x7676  # sets the top bit of a byte above 9
            low, high = givens.translate(_LOW_BYTES), givens.translate(_HIGH_BYTES)
            block[cell + 2 * i] = low & 0x00FF | high << 8
            block[cell + (2 * i + 1)] = low >> 8 | high & 0xFF00
    return (malformed.now & 0x8080).mask()


@kernel
def store_solutions(block: Memory, solutions: Memory, count: Scalar, solved: Scalar) -> None:
    """Write the digits of the `solved` lanes, and zeros for the others."""
    wanted = Lanes.from_mask(solved)
    for cell, offsets in _pieces(count):
        digits = []
        for i in range(0, 16, 2):
            lower_digits = (block[cell + i] - 1) & 0x00FF | (block[cell + (i + 1)] - 1) << 8
            digits.append((lower_digits.bit_count_of_bytes() + 0x0101) & wanted)
        for places, piece in zip(offsets, _transposed(digits), strict=True):
            solutions.scatter(places, piece)
