"""The command that makes puzzles."""

import sys
from itertools import islice
from typing import Annotated

import typer

from nonet import formats
from nonet.cli.arguments import (
    Jobs,
    Json,
)
from nonet.cli.printing import Printer
from nonet.cli.running import finish
from nonet.puzzle import Position, Symmetry


def generate(
    n: Annotated[int, typer.Option("-n", min=0, help="How many.")] = 1,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The same puzzles on every machine.")
    ] = None,
    symmetry: Annotated[Symmetry, typer.Option(help="Of the givens.")] = Symmetry.NONE,
    format: Annotated[
        formats.Format, typer.Option(help="Write them in this form.")
    ] = formats.Format.LINE,
    json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Make new puzzles, each with exactly one solution."""
    from nonet.generator import puzzles
    from nonet.solver import solve_position

    positions = map(Position, islice(puzzles(seed=seed, symmetry=symmetry, threads=jobs), n))
    if json:
        printer = Printer()
        for index, result in enumerate(map(solve_position, positions), 1):
            result.index = index
            printer.record(result)
    else:
        sys.stdout.writelines(formats.write(positions, format))
    finish(0)
