"""The verdict on a reading: what is on the page, whether to trust it, and which cells to doubt."""

from dataclasses import replace

import numpy as np

from nonet.arrays import Array
from nonet.puzzle import Grid, Position, Variant, cell_name, cell_names, clashes
from nonet.result import Correction, Result, Status
from nonet.solver import solve_position
from nonet.vision.cells import Reading
from nonet.vision.explanations import CELLS, Explanation, explain, surprise
from nonet.vision.views import HIDDEN

SURE = 0.9  # a cell read with less probability than this is listed as uncertain
SETTLE = 5.0  # nats: the most that the rules may overrule a given by, and still be trusted
SETTLE_ALL = 0.2  # nats a given on top of that, for all such cells together
BLAME = 6.0  # nats: how far a wrong entry must outweigh the right digit to be called a mistake
MOST_UNMATCHED = 6  # cells; by chance there would be about 35
MANY_CLASHING = 8  # cells
FEWEST_GIVENS = 17  # of any classic puzzle with one solution


def decode(reading: Reading, variant: Variant = Variant.CLASSIC) -> Result:
    reading = _with_symmetry(reading)
    result = _verdict(reading, variant)
    if result.status is Status.MANY_SOLUTIONS:
        for entered in _other_roles(reading):
            other = _verdict(replace(reading, entered=entered), variant)
            if other.status is Status.SOLVED:
                return other
    return result


def _with_symmetry(reading: Reading) -> Reading:
    """Most published givens match under a half turn. Where these do, partners vouch for roles."""
    given = (1 - reading.entered) * reading.content[:, 1:HIDDEN].sum(1)
    if reading.roles_known or ((given > 0.5) != (given[::-1] > 0.5)).sum() > MOST_UNMATCHED:
        return reading
    partner = given[::-1].clip(0.01, 0.99)
    partner[40] = 0.5  # the centre has none
    entered = reading.entered * (1 - partner)
    return replace(reading, entered=entered / (entered + (1 - reading.entered) * partner))


def _other_roles(reading: Reading) -> list[Array]:
    """Which of an app's two styles holds the givens is only a convention; handwriting is not."""
    seen = reading.content.argmax(1) % HIDDEN > 0
    entries = seen & (reading.entered > 0.5)
    if reading.roles_known or not entries.any() or reading.written[entries].mean() > 0.5:
        return []
    too_few = (seen & ~entries).sum() < FEWEST_GIVENS
    return [1 - reading.entered] + [np.zeros(81)] * bool(too_few)


def _verdict(reading: Reading, variant: Variant) -> Result:
    found, settled = explain(reading, variant)
    if not found:
        return _as_seen(reading, settled, variant)

    best, seen = found[0], reading.content.argmax(1)
    hidden = seen == HIDDEN
    overruled = (best.digits != seen % HIDDEN) | (hidden & best.given)
    recast = (best.digits > 0) & (best.given != (reading.entered < 0.5))
    wrong = (best.digits > 0) & (best.digits != best.solution)
    plainly_wrong = wrong & _plainly_wrong(reading, best)
    doubtful = _faint(reading, best) | overruled | recast | (wrong & ~plainly_wrong)
    result = Result.of(
        _position(best.digits, best.given),
        Status.SOLVED,
        solution=Grid.of(best.solution),
        mistakes=_names(plainly_wrong),
        uncertain=_names(doubtful),
        corrections=tuple(
            Correction(cell_name(cell), ".123456789."[seen[cell]], ".123456789"[best.digits[cell]])
            for cell in np.flatnonzero(overruled).tolist()
        ),
    )
    strained = _strained(reading, best) | (hidden & best.given)
    if settled and not strained.any():
        return result
    if _plainly_invalid(reading, variant):
        return _as_seen(reading, settled, variant)
    for rival in found[1:]:
        strained |= (rival.digits != best.digits) | (rival.given != best.given)
    return _unsure(result, strained if strained.any() else doubtful, doubtful)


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
    grid = Grid.of((reading.content.argmax(1) % HIDDEN * clear).tolist())
    return len({cell for clash in clashes(grid, variant) for cell in clash.cells}) >= MANY_CLASHING


def _plainly_wrong(reading: Reading, best: Explanation) -> Array:
    """The cells that could hardly be read as their solution, as empty, or as a given."""
    content = reading.content
    innocent = content[CELLS, best.solution] + 0.05 * (content[:, 0] + content[:, HIDDEN])
    lead = surprise(innocent) - surprise(content[CELLS, best.digits])
    return np.asarray((lead > BLAME) & (reading.entered > 0.5))


def _strained(reading: Reading, best: Explanation) -> Array:
    """The givens that the rules changed, if they went further than the picture allows."""
    content, entered = reading.content, reading.entered
    was_given = (content.argmax(1) % HIDDEN > 0) & (entered < 0.5)
    role = np.where(best.given, 1 - entered, entered) / np.maximum(entered, 1 - entered)
    strain = surprise(content[CELLS, best.digits]) - surprise(content.max(1))
    strain = (strain + surprise(role) * (best.digits > 0)) * (was_given | best.given)
    too_far = strain.max() > SETTLE or strain.sum() > SETTLE + SETTLE_ALL * best.given.sum()
    # Where the lattice may have slipped, a repair would only make nonsense look like a puzzle.
    return np.asarray((strain > 0.01) & (too_far or not reading.steady))


def _as_seen(reading: Reading, settled: bool, variant: Variant) -> Result:
    """No nearby reading is a puzzle with one solution, so report the grid just as it looks."""
    digits = reading.content.argmax(1) % HIDDEN
    result = solve_position(_position(digits, reading.entered < 0.5), variant)
    doubtful = reading.content[:, :HIDDEN].max(1) < SURE
    result.uncertain = _names(doubtful)
    open_question = doubtful.any() and not settled and not _plainly_invalid(reading, variant)
    if result.status is Status.SOLVED or open_question:
        return _unsure(result, doubtful, doubtful)
    return result


def _unsure(result: Result, decisive: Array, doubtful: Array) -> Result:
    names = _names(decisive)
    listed = ", ".join(names[:6]) + f" and {len(names) - 6} more" * (len(names) > 6)
    advice = f"say what is there, as in --set {names[0]}=DIGIT, or " if names else ""
    message = f"{listed or 'the grid'} cannot be read for sure: {advice}take a sharper picture"
    uncertain = _names(decisive | doubtful)
    return replace(
        result,
        status=Status.UNSURE,
        solution=None,
        mistakes=(),
        uncertain=uncertain,
        message=message,
    )


def _position(digits: Array, given: Array) -> Position:
    return Position(Grid.of((digits * given).tolist()), Grid.of((digits * ~given).tolist()))


def _names(cells: Array) -> tuple[str, ...]:
    return cell_names(np.flatnonzero(cells).tolist())
