import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import nonet
from nonet.puzzle import CELLS, HOUSES, PEERS, Grid, Position, cell_name, parse_cell
from nonet.render.shapes import Box, Ink, Line, Ring, Text
from nonet.render.steps import shapes
from nonet.result import Result, Status

PUZZLE = Grid("53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79")


def entered(**digits):
    return Grid("".join(str(digits.get(cell_name(cell), ".")) for cell in CELLS))


def plain_marks(grid):
    return {
        cell: tuple(d for d in range(1, 10) if all(grid[peer] != str(d) for peer in PEERS[cell]))
        for cell in CELLS
        if grid[cell] == "."
    }


def agrees(step, solution):
    return all(solution[parse_cell(c)] == str(d) for c, d in step.placements) and all(
        solution[parse_cell(c)] != str(d) for c, d in step.eliminations
    )


@pytest.fixture(scope="module")
def stuck(paths):
    """Unmarked positions with no single to be had, and their solutions."""
    firsts = [(next(s for s in steps if not s.placements), solution) for solution, steps in paths]
    return [(replace(step.position, marks={}), solution) for step, solution in firsts]


def test_the_record_of_a_first_hint():
    record = json.loads(json.dumps(nonet.hint(PUZZLE).record()))
    assert (record["status"], record["solution"]) == ("solved", None)
    assert record["steps"] == [
        {
            "technique": "Hidden Single",
            "rating": 1.2,
            "placements": [["r1c6", 8]],
            "eliminations": [],
            "cells": ["r1c6"],
            "text": "The only place for 8 in box 2 is r1c6.",
        }
    ]


def test_a_path_is_true_and_complete_and_says_what_it_does(paths):
    for solution, steps in paths:
        assert sum(len(step.placements) for step in steps) == steps[0].position.grid.count(".")
        for step in steps:
            assert agrees(step, solution)
            assert all(cell in step.text for cell, _ in step.placements + step.eliminations)
            assert all(digit in step.candidates(cell) for cell, digit in step.eliminations)


def test_an_unmarked_board_gets_a_digit_and_the_removals_that_leave_it_alone(stuck):
    shortened = 0
    for position, solution in stuck:
        *before, last = steps = nonet.hint(position).steps
        assert before
        assert not any(step.placements for step in before)
        assert all(agrees(step, solution) for step in steps)
        marks = {cell: set(held) for cell, held in plain_marks(position.grid).items()}
        for cell, digit in (removal for step in steps for removal in step.eliminations):
            marks[parse_cell(cell)].remove(digit)
        ((name, digit),) = last.placements
        cell = parse_cell(name)
        places = [[c for c in h.cells if digit in marks.get(c, ())] for h in HOUSES]
        assert marks[cell] == {digit} or [cell] in places or "Chain" in last.technique
        whole = nonet.hint(position, all=True).steps
        shortened += len(before) < next(i for i, step in enumerate(whole) if step.placements)
    assert shortened > len(stuck) / 2


def test_a_fully_marked_board_gets_one_new_step_at_a_time(stuck):
    for position, solution in stuck[:20]:
        marks = plain_marks(position.grid)
        (step,) = nonet.hint(replace(position, marks=marks)).steps
        assert not step.placements
        while not step.placements:
            for cell, digit in step.eliminations:
                assert digit in marks[parse_cell(cell)]
                marks[parse_cell(cell)] = tuple(set(marks[parse_cell(cell)]) - {digit})
            (step,) = nonet.hint(replace(position, marks=marks)).steps
            assert agrees(step, solution)


@pytest.mark.parametrize("share", [0.4, 1])
def test_no_marks_can_make_a_step_false(stuck, share):
    random = np.random.default_rng(0)
    for position, solution in stuck:
        marks = {
            cell: tuple(random.choice(range(1, 10), random.integers(1, 4), replace=False).tolist())
            for cell in CELLS
            if position.grid[cell] == "." and random.random() < share
        }
        steps = nonet.hint(replace(position, marks=marks)).steps
        assert steps
        assert all(agrees(step, solution) for step in steps)


def test_a_reminder_hides_nothing_but_a_list_hides_a_step_that_was_made(stuck):
    position, steps = next(
        (position, steps)
        for position, _ in stuck
        if len(steps := nonet.hint(position).steps) == 2 and steps[1].technique == "Hidden Single"
    )
    plain, gone = plain_marks(position.grid), set(steps[0].eliminations)
    lists = {
        parse_cell(name): tuple(d for d in plain[parse_cell(name)] if (name, d) not in gone)
        for name, _ in gone
    }
    assert nonet.hint(replace(position, marks=lists)).steps[0].text == steps[1].text
    solution = nonet.solve(position).solution.digits
    reminders = {cell: tuple({*held} - {solution[cell]}) for cell, held in lists.items()}
    assert nonet.hint(replace(position, marks=reminders)).steps == steps


def test_a_wrong_entry_comes_first_and_its_digit_is_not_told():
    position = Position(PUZZLE, entered(r1c3=1, r1c4=6))
    for board in (position, nonet.solve(position).unspoiled()):
        hint = nonet.hint(board)
        (step,) = hint.steps
        assert (step.technique, step.cells, hint.mistakes) == ("Mistake", ("r1c3",), ("r1c3",))
        assert (step.text, step.placements) == ("r1c3 is wrong: erase it first.", ())
        assert any(isinstance(shape, Ring) for shape in shapes(hint))
    first, *rest = nonet.hint(position, all=True).steps
    assert first == step
    assert ("r1c3", 4) in [placement for step in rest for placement in step.placements]


def test_a_doubtful_entry_is_neither_blamed_nor_believed():
    read = nonet.solve(Position(PUZZLE, entered(r1c6=4)))
    hint = nonet.hint(replace(read, mistakes=(), uncertain=("r1c6",)))
    assert hint.steps == nonet.hint(PUZZLE).steps
    assert hint.remarks()[-1] == "Look again at: r1c6"


@pytest.mark.parametrize("ask", [nonet.hint, nonet.rate])
@pytest.mark.parametrize(
    ("board", "status"),
    [
        ("55" + PUZZLE[2:], "no_solution"),
        ("." * 30 + PUZZLE[30:], "many_solutions"),
        ("no puzzle", "error"),
        (Result(Status.UNSURE, PUZZLE, message="blurred"), "unsure"),
        (Result(Status.SOLVED, Grid("." * 30 + PUZZLE[30:])), "many_solutions"),  # other rules
    ],
)
def test_nothing_is_said_of_a_board_that_cannot_be_trusted(ask, board, status):
    record = ask(board).record()
    assert record["status"] == status
    assert record["message"]
    assert not any(map(record.get, ("steps", "rating", "solution")))


def test_a_complete_board_has_no_step():
    hint = nonet.hint(nonet.solve(PUZZLE).solution)
    assert (hint.steps, hint.remarks()) == ((), ["The puzzle is complete."])


@pytest.mark.parametrize("depth", [1, 2])
def test_a_shallow_hint_gives_nothing_away(hard_puzzles, stuck, depth):
    for board in [*hard_puzzles[:10], *(position for position, _ in stuck[:30])]:
        hint, full = nonet.hint(board, depth=depth), nonet.hint(board).steps[0]
        (step,) = hint.steps
        assert step.technique == (full.technique if depth == 2 else None)
        assert step.placements == step.eliminations == step.pattern == step.links == ()
        assert step.position == hint.position
        assert set(step.cells) == {cell_name(c) for house in step.houses for c in house.cells}
        assert set(step.cells) & set(full.cells)
        houses = r"(row|column|box)e?s? \d((, | and )\d)*|Type \d"
        assert not re.search(r"\d", re.sub(houses, "", step.text)), step.text
        assert all(isinstance(s, Box) and s.size[0] * s.size[1] == 9 for s in shapes(hint))


def test_other_depths_are_misuse():
    with pytest.raises(ValueError, match="1, 2 or 3"):
        nonet.hint(PUZZLE, depth=0)


def test_a_chain_is_drawn_with_its_links_and_removals(paths):
    step = next(s for _, steps in paths for s in steps if s.technique == "XY-Chain")
    drawn = shapes(replace(nonet.hint(step.position), steps=(step,)))
    links = [shape.dashed for shape in drawn if isinstance(shape, Line) and shape.ink is Ink.LINK]
    assert links == [i % 2 == 1 for i in range(2 * len(step.cells) - 1)]
    struck = [shape for shape in drawn if isinstance(shape, Line) and shape.ink is Ink.MISTAKE]
    assert len(struck) == len(step.eliminations)
    assert sum(isinstance(shape, Text) for shape in drawn) > 2 * len(step.cells)


def test_things_show_themselves_in_a_notebook():
    hint = nonet.hint(PUZZLE)
    assert len(ElementTree.fromstring(PUZZLE._repr_svg_()).findall("{*}text")) == 30
    assert nonet.solve(PUZZLE)._repr_html_().count("<text") == 81
    for thing in (hint, hint.steps[0]):
        assert "<svg" in thing._repr_html_()
        assert hint.steps[0].text in thing._repr_html_()
    assert "1.2 easy" in nonet.rate(PUZZLE)._repr_html_()
    assert "&lt;b&gt;" in Result(Status.ERROR, message="<b>")._repr_html_()
