"""The commands that solve, read and check."""

from dataclasses import replace
from enum import StrEnum
from typing import Annotated

import typer

from nonet import formats
from nonet.cli.arguments import blaming
from nonet.cli.job import Job, takes_inputs
from nonet.coach import check as coach
from nonet.puzzle import parse_cell
from nonet.result import Result
from nonet.solver import Method


class Layout(StrEnum):
    BOARD = "board"
    LINE = "line"
    CSV = "csv"


@takes_inputs
def solve(
    job: Job,
    format: Annotated[
        Layout, typer.Option(help="Boards, a line a puzzle, or a table of records.")
    ] = Layout.BOARD,
    method: Annotated[Method, typer.Option(help="The solver for text puzzles.")] = Method.LANES,
    count: Annotated[
        int | None, typer.Option(min=1, help="Count solutions, up to this many.")
    ] = None,
) -> None:
    """Print the solution."""
    job.options, printer = replace(job.options, method=method, count=count), job.printer
    printer.count_limit = count
    if format is Layout.LINE and not (job.json or job.output):
        for answer in job.answers():  # whole blocks at a time
            printer.line(answer)
        job.finish()
    if job.only_new_json:
        job.write_records(job.answers())
    show = printer.line if format is Layout.LINE else printer.solution
    job.report(job.results(), show, table=format is Layout.CSV)


@takes_inputs
def read(
    job: Job,
    format: Annotated[formats.Format | None, typer.Option(help="Export in this form.")] = None,
) -> None:
    """Print the position, with no spoiler."""
    job.printer.names_unsolved = True
    if format and job.output:
        raise typer.BadParameter("an export goes to standard output: use >", param_hint="-o")
    if format and not job.json:
        job.printer.export(job.answers(), format)
        job.finish()
    job.report(job.results(Result.unspoiled), job.printer.board)


@takes_inputs
def check(
    job: Job,
    cell: Annotated[str | None, typer.Option(metavar="r4c5", help="Ask about one cell.")] = None,
) -> None:
    """Say which entries are wrong, without revealing a digit."""
    with blaming("--cell"):
        asked = None if cell is None else parse_cell(cell)
    job.printer.mistakes_fail = True
    verdicts = job.results(lambda result: coach.check(result, job.variant, asked))
    job.report(verdicts, lambda result: job.printer.verdict(result, cell))
