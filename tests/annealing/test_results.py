import ast
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import nonet
from nonet import annealing
from nonet.annealing import annealed, outlook
from nonet.annealing.settings import Network, Order
from nonet.puzzle import EMPTY, Grid, Position, Variant, clashes, is_solution
from nonet.result import Result, Status


def test_the_default_solves(puzzles):
    for puzzle in puzzles:
        result = nonet.anneal(puzzle, seconds=60, runs=16)
        assert (result.status, result.solution) == ("settled", nonet.solve(puzzle).solution)
        assert (result.broken, result.energy, result.message) == ((), 0, None)


def test_the_default_solves_the_hardest(data):
    for line in (data / "puzzles" / "hardest-1106.txt").read_text().split():
        assert is_solution(nonet.anneal(line, seconds=60, runs=800).solution, line)


@pytest.mark.parametrize("network", Network)
def test_every_network_fills_in_the_last_cells(puzzles, network):
    solution = nonet.solve(puzzles[0]).solution
    for blanks in (0, 1, 12):
        result = nonet.anneal("." * blanks + solution[blanks:], network=network, seconds=60)
        assert result.solution == solution
        assert Grid.of(result.film().digits[-1]) == solution


@pytest.mark.parametrize("variant", Variant)
def test_many_solutions_settle_too(variant):
    results = [nonet.anneal(Position(EMPTY), variant=variant, seed=s, seconds=60) for s in (1, 2)]
    assert all(is_solution(r.solution, EMPTY, variant) and r.message is None for r in results)
    assert results[0].solution != results[1].solution


@pytest.mark.parametrize("network", Network)
def test_a_stuck_result_names_what_its_best_state_breaks(impossible, network):
    result = nonet.anneal(impossible, network=network, runs=1, seconds=60)
    assert (result.status, result.solution, result.runs) == ("stuck", None, 1)
    assert result.broken == tuple(map(str, clashes(result.state)))
    assert result.energy == len(result.broken) == result.film().trace.broken[6::6].min(initial=999)
    assert result.sweeps == len(result.film().boards) - 1


def test_givens_that_clash_or_leave_a_cell_nothing():
    result = nonet.anneal("55" + "." * 79, runs=1)
    assert result.message == "the givens clash: two 5s in row 1: r1c1, r1c2"
    result = nonet.anneal(".12345678" + "." * 63 + "9" + "." * 8, runs=16, seconds=60)
    assert (result.status, result.energy) == (
        "stuck",
        2,
    )  # a spare 9 in one column, none in another


def test_only_the_verifier_says_settled(puzzles, monkeypatch):
    monkeypatch.setattr(annealed, "is_solution", lambda *_: False)
    assert nonet.anneal(puzzles[0]).status == "stuck"


@pytest.mark.parametrize("order", Order)
@pytest.mark.parametrize("network", Network)
def test_a_seed_repeats_and_a_film_replays_the_reported_state(puzzles, impossible, network, order):
    def run(puzzle, seed):
        return nonet.anneal(puzzle, network=network, order=order, seed=seed, runs=40, seconds=60)

    for puzzle in [*puzzles[:3], impossible]:
        result = run(puzzle, 5)
        film = result.film()
        assert result == run(puzzle, 5)
        assert Grid.of(film.digits[film.reported]) == result.state
        assert film.trace.broken[film.reported] == len(result.broken)
        assert film.clashing(film.reported).any() == bool(result.broken)
    assert not np.array_equal(film.boards[0], run(impossible, 6).film().boards[0])


def test_nothing_of_the_exact_solver_is_kept(puzzles, impossible, in_progress):
    lie = replace(nonet.solve(puzzles[0]), solution=Grid("1" * 81), mistakes=("r1c1",), count=1)
    assert nonet.anneal(lie) == nonet.anneal(puzzles[0])
    told = nonet.solve(impossible)
    assert nonet.anneal(told, runs=1) == nonet.anneal(impossible, runs=1)
    result = nonet.anneal(in_progress.path)
    assert (result.status, result.solution) == ("settled", in_progress.solution)
    assert (result.entries != EMPTY, result.mistakes) == (True, ())


def test_it_imports_no_solver_and_no_coach():
    trees = [ast.parse(path.read_text()) for path in Path(annealing.__file__).parent.glob("*.py")]
    modules = {n.module for tree in trees for n in ast.walk(tree) if isinstance(n, ast.ImportFrom)}
    ours = {module.split(".")[1] for module in modules if module.startswith("nonet")}
    assert ours == {"annealing", "arrays", "compiled", "puzzle", "result"}


def test_what_was_not_read_for_sure_is_passed_on(puzzles):
    unsure = Result.of(Position(puzzles[0]), Status.UNSURE, message="look", uncertain=("r1c1",))
    for reading in (unsure, Result(Status.NO_GRID, message="none"), nonet.solve("1234")):
        result = nonet.anneal(reading)
        assert result.record().items() >= reading.record().items()
        assert result.sweeps == 0
        with pytest.raises(ValueError, match="nothing was annealed"):
            result.film()


def test_the_time_limit_ends_the_search(impossible):
    assert nonet.anneal(impossible, seconds=0).runs == 16
    assert nonet.anneal(impossible, seconds=0.2).status == "stuck"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seconds": float("nan")}, "seconds must be at least 0"),
        ({"seed": -1}, "seed must be from 0"),
        ({"sweeps": 10_001}, "sweeps must be from 1 to 10000"),
        ({"runs": 0}, "runs must be at least 1"),
        ({"cold": 0}, "cold must be from 0.001"),
        ({"hot": 1, "cold": 2}, "cold must not be above hot"),
        ({"network": "discrete", "hot": 1}, "no temperature"),
        ({"crispness": 1}, "only the fuzzy"),
        ({"network": "hopfield"}, "not a valid Network"),
    ],
)
def test_misuse_raises(options, cause):
    with pytest.raises(ValueError, match=cause):
        nonet.anneal(EMPTY, **options)


def test_the_sign_foretells_and_saves_sweeps(impossible):
    chances = {"settled": [], "stuck": []}
    for puzzle in nonet.generate(400, seed=12, symmetry="rotational"):
        result = nonet.anneal(puzzle, network="potts", runs=1, seconds=60)
        if (chance := result.film().outlook) is not None and chance < 1:
            chances[result.status].append(chance)
    assert np.median(chances["settled"]) > 1.5 * np.median(chances["stuck"])

    options = {"network": "potts", "runs": 160, "seconds": 60}
    assert nonet.anneal(impossible, patient=True, **options).sweeps == 160 * 150
    assert nonet.anneal(impossible, **options).sweeps < 160 * 140


def test_the_judge_spares_a_good_chance_and_the_better_of_the_poor(monkeypatch):
    monkeypatch.setattr(outlook, "chances", lambda _, chances: np.array(chances))
    assert outlook.Judge(Network.POTTS).hopeless([0.9, 0.2, 0.05]).tolist() == [False, False, True]
    assert outlook.Judge(Network.POTTS).hopeless([0.01, 0.03]).tolist() == [True, False]


def test_a_result_can_cross_to_another_process(impossible):
    result = nonet.anneal(impossible, runs=1)
    assert pickle.loads(pickle.dumps(result)) == result
