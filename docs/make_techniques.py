"""Draw the pictures of techniques.md, and write their captions, from generated puzzles.

python docs/make_techniques.py
"""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import nonet
from nonet.coach.board import board_of
from nonet.coach.hints import path
from nonet.coach.ladder import LADDER
from nonet.coach.step import Step, told
from nonet.generator import puzzles
from nonet.puzzle import Grid
from nonet.render.board import board
from nonet.render.steps import step_shapes
from nonet.render.svg import svg

PAGE = Path(__file__).with_name("techniques.md")
# A picture, named for its technique, and the quotation below it.
FIGURE = re.compile(r"!\[(?P<technique>.+)\]\(techniques/.*\)\n\n>.*")
INKALA = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


def steps_of(puzzle: Grid, missing: set[str]) -> Iterator[Step]:
    """The puzzle's path, and what its hard positions hold of the missing techniques."""
    rungs = [rung for rung in LADDER if missing.intersection(rung.techniques)]
    for taken in path(board_of(puzzle), nonet.solve(puzzle).solution):
        others = (f for rung in rungs if taken.rating > 2.5 for f in rung.findings(taken.board))
        for finding in (taken, *(f for f in others if f.technique in missing)):
            yield told(finding, puzzle)


def clutter(step: Step) -> int:
    return len(step.text) + 10 * len(step.links) + len(step.position.marks)


def examples(wanted: set[str]) -> dict[str, Step]:
    """The plainest use of each. One that is too rare is taken where an easier step exists too."""
    best: dict[str, Step] = {}
    for number, puzzle in enumerate(chain([Grid(INKALA)], puzzles(level="diabolical", seed=0))):
        missing = wanted - best.keys() if number > 600 else set()
        if number > 600 and not missing:
            break
        for step in steps_of(puzzle, missing):
            best[step.technique] = min(best.get(step.technique, step), step, key=clutter)
    return best


def main() -> None:
    page = PAGE.read_text()
    steps = examples(set(FIGURE.findall(page)))

    def figure(match: re.Match[str]) -> str:
        technique = match["technique"]
        step, name = steps[technique], f"techniques/{technique.lower().replace(' ', '-')}.svg"
        bare = nonet.Position(step.position.givens, step.position.entries)
        PAGE.parent.joinpath(name).write_text(svg([*board(bare), *step_shapes(step)], pitch=40))
        return f"![{technique}]({name})\n\n> {step.text}"

    PAGE.with_suffix("").mkdir(exist_ok=True)
    PAGE.write_text(FIGURE.sub(figure, page))


if __name__ == "__main__":
    main()
