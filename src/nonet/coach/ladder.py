"""The techniques in Sudoku Explainer's order, and the easiest step of a position."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from nonet.coach.board import Board, board_of
from nonet.coach.finding import Finding, read_tape
from nonet.coach.tape import COST, UNBOUNDED, Tape, new_tape
from nonet.coach.techniques import forcing, singles, subsets, uniqueness
from nonet.coach.techniques.chains import chains
from nonet.coach.techniques.turbots import turbots
from nonet.coach.techniques.wings import w_wings, wings
from nonet.puzzle import Grid


class Rung(NamedTuple):
    """One search: a family at one size."""

    techniques: tuple[str, ...]  # the name of each variant
    family: Callable[..., None]
    arguments: tuple[object, ...]
    rates: bool  # whether Sudoku Explainer knows it; if not, it serves only hints

    def findings(self, board: Board) -> Iterator[Finding]:
        """Every instance, where the family keeps more than the easiest."""
        tape = new_tape(keeps_all=True)
        self.family(board, tape, *self.arguments)
        return read_tape(tape, board, self.techniques)


def _rung(names: str, family: Callable[..., None], *arguments: object, rates: bool = True) -> Rung:
    return Rung(tuple(names.split(", ")), family, arguments, rates)


def _types(*patterns: str) -> str:
    return ", ".join(f"{pattern} Type {number}" for pattern in patterns for number in range(1, 5))


SINGLES = ("Full House", "Hidden Single", "Hidden Single", "Naked Single")
_UNIQUE = _types("Unique Rectangle", "Unique Loop")
_TURBOTS = "Skyscraper, Two-String Kite, Turbot Fish"
_SPLITS = "Cell Forcing Chain, House Forcing Chain"

LADDER = (
    Rung(SINGLES, singles.singles, (singles.HIDDEN,), rates=True),
    _rung("Direct Pointing, Direct Claiming", subsets.intersections, True),
    _rung("Direct Hidden Pair", subsets.subsets, subsets.DIRECT_HIDDEN, 2),
    Rung(SINGLES, singles.singles, (singles.NAKED,), rates=True),
    _rung("Direct Hidden Triple", subsets.subsets, subsets.DIRECT_HIDDEN, 3),
    _rung("Pointing, Claiming", subsets.intersections, False),
    _rung("Naked Pair", subsets.subsets, subsets.NAKED, 2),
    _rung("X-Wing", subsets.subsets, subsets.FISH, 2),
    _rung("Hidden Pair", subsets.subsets, subsets.HIDDEN, 2),
    _rung("Naked Triple", subsets.subsets, subsets.NAKED, 3),
    _rung("Swordfish", subsets.subsets, subsets.FISH, 3),
    _rung("Hidden Triple", subsets.subsets, subsets.HIDDEN, 3),
    _rung(_TURBOTS, turbots, 2, False),
    _rung("Finned X-Wing", subsets.finned_fish, 2, rates=False),
    _rung(f"{_TURBOTS}, Grouped Turbot Fish", turbots, 2, True),
    _rung("XY-Wing, XYZ-Wing", wings, 3),
    _rung("W-Wing", w_wings, rates=False),
    _rung(_UNIQUE, uniqueness.unique_loops, uniqueness.LONGEST_LOOP, True),
    _rung(_UNIQUE, uniqueness.unique_loops, 4, False, rates=False),
    _rung("Hidden Rectangle, Unique Rectangle Type 6", uniqueness.hidden_rectangles, rates=False),
    _rung("Naked Quad", subsets.subsets, subsets.NAKED, 4),
    _rung("Jellyfish", subsets.subsets, subsets.FISH, 4),
    _rung("Hidden Quad", subsets.subsets, subsets.HIDDEN, 4),
    _rung("Finned Swordfish", subsets.finned_fish, 3, rates=False),
    _rung("X-Chain, X-Chain, X-Chain, Grouped X-Chain", turbots, 3, True),
    _rung("WXYZ-Wing", wings, 4),
    _rung(_types("BUG"), uniqueness.graves),
    _rung("Finned Jellyfish", subsets.finned_fish, 4, rates=False),
    _rung("VWXYZ-Wing", wings, 5),
    _rung("UVWXYZ-Wing", wings, 6),
    _rung(
        "X-Chain, XY-Chain, Alternating Inference Chain, X-Cycle, XY-Cycle, Continuous Loop", chains
    ),
    _rung("TUVWXYZ-Wing", wings, 7),
    _rung("Nishio", forcing.forcing_chains, forcing.NISHIO),
    _rung(f"Contradiction Chain, {_SPLITS}", forcing.forcing_chains, forcing.STATIC),
    _rung(
        f"Contradiction Chain, {_SPLITS}, Double Forcing Chain",
        forcing.forcing_chains,
        forcing.DYNAMIC,
    ),
)


def first_rung(board: Board, tape: Tape, rungs: Iterable[Rung]) -> Rung | None:
    """The first that finds a step, which is then on the tape."""
    for rung in rungs:
        rung.family(board, tape, *rung.arguments)
        if tape[COST] < UNBOUNDED:
            return rung
    return None


def load(puzzle: Grid) -> None:
    """Compile every family now, by trying it on a puzzle, rather than when it is first needed."""
    for rung in LADDER:
        first_rung(board_of(puzzle), new_tape(), [rung])


def easiest(board: Board, rungs: Iterable[Rung]) -> Finding | None:
    tape = new_tape()
    rung = first_rung(board, tape, rungs)
    return rung and next(read_tape(tape, board, rung.techniques))
