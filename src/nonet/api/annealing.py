"""Solving by cooling a neural network."""

import operator
import re

from nonet.annealing.annealed import Annealed, anneal_position
from nonet.annealing.settings import Network, Order, Settings
from nonet.api.reading import Board, Puzzle, result_of
from nonet.puzzle import Grid, Position, Variant
from nonet.result import Result, Status


def anneal(
    board: Board,
    *,
    network: Network | str = "improved",
    order: Order | str | None = None,
    seed: int = 0,
    seconds: float = 1.0,
    runs: int | None = None,
    sweeps: int | None = None,
    hot: float | None = None,
    cold: float | None = None,
    crispness: float | None = None,
    patient: bool = False,
    givens: Puzzle | None = None,
    variant: Variant | str = "classic",
) -> Annealed:
    """Solve by mean-field annealing: `settled` with a verified solution, or else `stuck`.

    `board` is a result of `scan` or `solve`, a puzzle, or a picture, whose main grid is annealed.
    A string is puzzle text; give a file as a `Path`. Runs of `sweeps` sweeps, each from `hot` to
    `cold`, are made until one succeeds or `seconds` or `runs` are used up. None leaves a choice
    to the network. The result's `film()` has every state of its run.
    """
    settings = Settings(
        network=Network(network),
        order=None if order is None else Order(order),
        seed=operator.index(seed),
        seconds=seconds,
        runs=None if runs is None else operator.index(runs),
        sweeps=None if sweeps is None else operator.index(sweeps),
        hot=hot,
        cold=cold,
        crispness=crispness,
        patient=patient,
        variant=Variant(variant),
    )
    if givens is None and isinstance(board, str) and re.fullmatch(r"[.0-9]{81}", board):
        # This needs no reading, so the exact solver need not even be compiled.
        board = Result.of(Position(Grid(board.replace("0", "."))), Status.STUCK)
    return anneal_position(result_of(board, variant, givens), settings)
