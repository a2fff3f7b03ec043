"""The command that makes puzzles."""

import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from nonet import formats
from nonet.cli.arguments import Jobs, Json
from nonet.cli.printing import Printer
from nonet.files import replacing
from nonet.puzzle import Level, Position, Symmetry
from nonet.render.sheet import LAYOUTS, MOST_PUZZLES, Paper, sheet


def generate(
    n: Annotated[int, typer.Option("-n", min=0, help="How many.")] = 1,
    level: Annotated[Level | None, typer.Option(help="Only puzzles of this level.")] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The same puzzles on every machine.")
    ] = None,
    symmetry: Annotated[Symmetry, typer.Option(help="Of the givens.")] = Symmetry.NONE,
    format: Annotated[
        formats.Format, typer.Option(help="Write them in this form.")
    ] = formats.Format.LINE,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="Make a PDF to print, with answers."),
    ] = None,
    per_page: Annotated[int, typer.Option(help="Puzzles on a page: 1, 2, 4 or 6.")] = 6,
    paper: Annotated[Paper, typer.Option(help="Of the PDF.")] = Paper.A4,
    json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Make new puzzles, each with exactly one solution."""
    if output:
        _check_sheet(output, n, per_page, json or format is not formats.Format.LINE)
    from nonet.generator import puzzles
    from nonet.solver import solve_position

    made = islice(puzzles(level=level, seed=seed, symmetry=symmetry, threads=jobs), n)
    positions = map(Position, made)
    if output:
        with replacing(output) as partial:
            partial.write_bytes(sheet(list(made), per_page, paper))
    elif json:
        printer = Printer()
        for index, result in enumerate(map(solve_position, positions), 1):
            result.index = index
            printer.record(result)
    else:
        sys.stdout.writelines(formats.write(positions, format))
    sys.stdout.flush()  # here a closed pipe or a full disk is still reported cleanly


def _check_sheet(output: Path, n: int, per_page: int, wants_text: bool) -> None:
    if output.suffix.lower() != ".pdf" or wants_text:
        raise typer.BadParameter("it makes only a .pdf; for text, use >", param_hint="-o")
    if not output.parent.is_dir():
        raise typer.BadParameter(f"there is no folder {output.parent}", param_hint="-o")
    if not 1 <= n <= MOST_PUZZLES:
        raise typer.BadParameter(f"a PDF holds 1 to {MOST_PUZZLES:,} puzzles", param_hint="-n")
    if per_page not in LAYOUTS:
        raise typer.BadParameter("a page holds 1, 2, 4 or 6 puzzles", param_hint="--per-page")
