"""The commands that solve, read and check."""

from enum import StrEnum
from typing import Annotated

import typer

from nonet import formats
from nonet.cli.arguments import (
    Cells,
    Givens,
    Inputs,
    Jobs,
    Json,
    Output,
    Rules,
    blaming,
    knowledge,
)
from nonet.cli.printing import Printer
from nonet.cli.running import answers_to, drawn_into, finish
from nonet.coach import check as coach
from nonet.inputs.batch import results
from nonet.inputs.options import Options
from nonet.puzzle import Variant, parse_cell
from nonet.result import Result
from nonet.solver import Method


class Layout(StrEnum):
    BOARD = "board"
    LINE = "line"


def solve(
    inputs: Inputs,
    json: Json = False,
    format: Annotated[Layout, typer.Option(help="Boards, or a line a puzzle.")] = Layout.BOARD,
    output: Output = None,
    cells: Cells = None,
    givens: Givens = None,
    variant: Rules = Variant.CLASSIC,
    method: Annotated[Method, typer.Option(help="The solver for text puzzles.")] = Method.LANES,
    count: Annotated[
        int | None, typer.Option(min=1, help="Count solutions, up to this many.")
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Print the solution."""
    options, printer = (
        Options(knowledge(variant, cells, givens), method, count, jobs),
        Printer(count),
    )
    answers = drawn_into(inputs, givens, options, output) if output else answers_to(inputs, options)
    if format is Layout.LINE and not json:
        for answer in answers:
            printer.line(answer)
    else:
        for result in results(answers):
            (printer.record if json else printer.solution)(result)
    finish(printer.exit_status)


def read(
    inputs: Inputs,
    json: Json = False,
    format: Annotated[formats.Format | None, typer.Option(help="Export in this form.")] = None,
    cells: Cells = None,
    givens: Givens = None,
    variant: Rules = Variant.CLASSIC,
    jobs: Jobs = None,
) -> None:
    """Print the position, with no spoiler."""
    answers, printer = (
        answers_to(inputs, Options(knowledge(variant, cells, givens), jobs=jobs)),
        Printer(),
    )
    if format and not json:
        printer.export(answers, format)
    else:
        for result in map(Result.unspoiled, results(answers)):
            printer.record(result, quietly=False) if json else printer.board(result)
    finish(printer.exit_status)


def check(
    inputs: Inputs,
    json: Json = False,
    cell: Annotated[str | None, typer.Option(metavar="r4c5", help="Ask about one cell.")] = None,
    output: Output = None,
    cells: Cells = None,
    givens: Givens = None,
    variant: Rules = Variant.CLASSIC,
    jobs: Jobs = None,
) -> None:
    """Say which entries are wrong, without revealing a digit."""
    with blaming("--cell"):
        asked = None if cell is None else parse_cell(cell)

    def checked(result: Result) -> Result:
        return coach.check(result, variant, asked)

    options, printer = Options(knowledge(variant, cells, givens), jobs=jobs), Printer()
    if output:
        verdicts = drawn_into(inputs, givens, options, output, checked)
    else:
        verdicts = map(checked, results(answers_to(inputs, options)))
    mistaken = False
    for result in verdicts:
        printer.record(result) if json else printer.verdict(result, cell)
        mistaken |= bool(result.mistakes)
    finish(max(printer.exit_status, mistaken))
