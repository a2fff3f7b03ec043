"""The verdict on a reading: what is on the page, whether to trust it, and which cells to doubt."""

from dataclasses import replace

import numpy as np

from nonet.arrays import Array
from nonet.puzzle import Grid, Position, Variant, cell_name, cell_names, clashes
from nonet.result import Correction, Result, Status
from nonet.solver import solve_position
from nonet.vision.cells import Reading
from nonet.vision.explanations import CELLS, Explanation, explain, surprise
from nonet.vision.roles import other_roles, with_symmetry
from nonet.vision.views import HIDDEN

SURE = 0.9  # a cell read with less probability than this is listed as uncertain
SETTLE = 5.0  # nats: the most that the rules may overrule a given by, and still be trusted
SETTLE_ALL = 0.2  # nats a given on top of that, for all such cells together
BLAME = 5.5  # nats: how far a wrong entry must outweigh the right digit to be called a mistake
WARINESS = 1.5  # nats on top of that, for each other cell that the network failed to read
LEGIBLE = 1.0  # cells' worth of doubt; with more, a faulty puzzle may be a faulty reading
MANY_CLASHING = 8  # cells


def decode(reading: Reading, variant: Variant = Variant.CLASSIC) -> Result:
    reading = with_symmetry(reading)
    result = _verdict(reading, variant)
    for entered in other_roles(reading, result.status):
        other = _verdict(replace(reading, entered=entered), variant)
        if other.status is Status.SOLVED and not other.mistakes:
            return other
    return result


def _verdict(reading: Reading, variant: Variant) -> Result:
    found, settled = explain(reading, variant)
    if not found:
        beyond_repair = settled or not _doubtful(reading).any()
        if (beyond_repair and _doubt(reading) < LEGIBLE) or _plainly_invalid(reading, variant):
            return _as_seen(reading, variant)
        return unsure(reading)

    best = found[0]
    decisive = _strained(reading, best) | (best.given & (reading.content.argmax(1) == HIDDEN))
    if settled and not decisive.any():
        return _solved(reading, best)
    if _plainly_invalid(reading, variant):
        return _as_seen(reading, variant)
    for rival in found[1:]:
        decisive |= (rival.digits != best.digits) | (rival.given != best.given)
    return unsure(reading, decisive)


def _solved(reading: Reading, best: Explanation) -> Result:
    overruled = best.digits != reading.digits
    recast = (best.digits > 0) & (best.given != (reading.entered < 0.5))
    wrong = (best.digits > 0) & (best.digits != best.solution)
    plainly_wrong = wrong & _plainly_wrong(reading, best)
    seen, read = Grid.of(reading.digits.tolist()), Grid.of(best.digits.tolist())
    return Result.of(
        _position(best.digits, best.given),
        Status.SOLVED,
        solution=Grid.of(best.solution.tolist()),
        mistakes=_names(plainly_wrong),
        uncertain=_names(_faint(reading, best) | overruled | recast | (wrong & ~plainly_wrong)),
        corrections=tuple(
            Correction(cell_name(cell), seen[cell], read[cell])
            for cell in np.flatnonzero(overruled).tolist()
        ),
    )


def _faint(reading: Reading, best: Explanation) -> Array:
    """The cells where it is not sure that there is a digit at all, or that there is none."""
    content = reading.content
    empty = content[:, 0]
    digit = np.maximum(
        content[CELLS, best.solution], content[CELLS, best.digits] * (best.digits > 0)
    )
    # A digit that agrees with the solution has no other rivals: slips are rarer than doubts.
    sureness = np.where(best.digits > 0, digit / (digit + empty + content[:, HIDDEN]), empty)
    return np.asarray(sureness < SURE)


def _plainly_invalid(reading: Reading, variant: Variant) -> bool:
    """Whether clear givens clash so often that no doubt elsewhere could make this a puzzle."""
    clear = (reading.content.max(1) > SURE) & (reading.entered < 0.5)
    grid = Grid.of((reading.digits * clear).tolist())
    clashing = {cell for clash in clashes(grid, variant) for cell in clash.cells}
    return reading.steady and len(clashing) >= MANY_CLASHING + int(_doubt(reading))


def _plainly_wrong(reading: Reading, best: Explanation) -> Array:
    """The cells that could hardly be read as their solution, as empty, or as a given."""
    content = reading.content
    innocent = content[CELLS, best.solution] + 0.05 * (content[:, 0] + content[:, HIDDEN])
    lead = surprise(innocent) - surprise(content[CELLS, best.digits])
    # The rest of the board shows how well the network reads this hand in this picture.
    misread = 1 - content[CELLS, best.digits] - content[:, HIDDEN]
    needed = BLAME + WARINESS * (misread.sum() - misread)
    return np.asarray((lead > needed) & (reading.entered > 0.5))


def _strained(reading: Reading, best: Explanation) -> Array:
    """The givens that the rules changed, if they went further than the picture allows."""
    content, entered = reading.content, reading.entered
    was_given = (reading.digits > 0) & (entered < 0.5)
    role = np.where(best.given, 1 - entered, entered) / np.maximum(entered, 1 - entered)
    strain = surprise(content[CELLS, best.digits]) - surprise(content.max(1))
    strain = (strain + surprise(role) * (best.digits > 0)) * (was_given | best.given)
    too_far = strain.max() > SETTLE or strain.sum() > SETTLE + SETTLE_ALL * best.given.sum()
    # Where the lattice may have slipped, a repair would only make nonsense look like a puzzle.
    return np.asarray((strain > 0.01) & (too_far or not reading.steady))


def _doubt(reading: Reading) -> float:
    """How many cells the network expects to have misread, or not seen."""
    return float((1 - reading.content[:, :HIDDEN].max(1)).sum())


def _doubtful(reading: Reading) -> Array:
    return np.asarray(reading.content[:, :HIDDEN].max(1) < SURE)


def _as_seen(reading: Reading, variant: Variant) -> Result:
    """No nearby reading is a puzzle with one solution, so report the grid just as it looks."""
    result = solve_position(_position(reading.digits, reading.entered < 0.5), variant)
    if result.status is Status.SOLVED:  # yet the search could not vouch for it
        return unsure(reading)
    return replace(result, uncertain=_names(_doubtful(reading)))


def unsure(reading: Reading, decisive: Array | None = None) -> Result:
    """The grid as it looks: a guess by the rules could be exported as if it had been read."""
    decisive = _doubtful(reading) if decisive is None else decisive
    names = _names(decisive) or _names(_doubtful(reading))
    listed = ", ".join(names[:6]) + f" and {len(names) - 6} more" * (len(names) > 6)
    advice = f"say what is there, as in --set {names[0]}=DIGIT, or " if names else ""
    return Result.of(
        _position(reading.digits, reading.entered < 0.5),
        Status.UNSURE,
        message=f"{listed or 'the grid'} cannot be read for sure: {advice}take a sharper picture",
        uncertain=_names(decisive | _doubtful(reading)),
    )


def _position(digits: Array, given: Array) -> Position:
    return Position(Grid.of((digits * given).tolist()), Grid.of((digits * ~given).tolist()))


def _names(cells: Array) -> tuple[str, ...]:
    return cell_names(np.flatnonzero(cells).tolist())
