"""The arguments that several commands share, and their way into the library's terms."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from nonet.inputs import batch
from nonet.inputs.options import Options
from nonet.inputs.sources import Source, from_argument
from nonet.known import Known, parse_cells
from nonet.puzzle import Grid, Variant
from nonet.result import Status

Inputs = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT...",
        help="A picture, PDF, video, text file, folder, puzzle or link, or - for standard input.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Use at most this many cores.")]
Rules = Annotated[Variant, typer.Option(help="The rules of the puzzle.")]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        dir_okay=False,
        help="Draw into this picture or video, or record in a .jsonl or .csv file.",
    ),
]
Cells = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="CELL=DIGIT", help="Say what a cell holds: r4c5=6, or r4c5=. if empty."
    ),
]
Givens = Annotated[
    str | None,
    typer.Option(metavar="INPUT", help="The starting puzzle; every other digit is then an entry."),
]


@contextmanager
def blaming(option: str) -> Iterator[None]:
    """Turn the library's complaint about a value into a usage error."""
    try:
        yield
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint=option) from None


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Turn a missing optional library into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'in a clone, run pip install ".[{extra}]"'
        print(f"nonet: {error.name} is missing: {advice}", file=sys.stderr)
        raise typer.Exit(2) from None


@contextmanager
def plain_errors() -> Iterator[None]:
    """For commands on data sets: bad data, or no `train` extra, is one line and exit status 2."""
    try:
        with needing("train"):
            yield
    except ValueError as error:
        print(f"nonet: {error}", file=sys.stderr)
        raise typer.Exit(2) from None


def sources(inputs: list[str]) -> Iterator[Source]:
    if inputs.count("-") > 1:
        raise typer.BadParameter("standard input can be read only once", param_hint="INPUT")
    return chain.from_iterable(map(from_argument, inputs))


def knowledge(variant: Variant, cells: list[str] | None, givens: str | None) -> Known:
    with blaming("--set"):
        settings = [
            setting.partition("=") for option in cells or () for setting in option.split(",")
        ]
        settled = parse_cells({name: digit.strip() for name, _, digit in settings})
    with blaming("--givens"):
        return Known(
            variant, settled, None if givens is None else _starting_puzzle(givens, variant)
        )


def _starting_puzzle(argument: str, variant: Variant) -> Grid:
    first = next(batch.results(batch.answer_all(from_argument(argument), Options(Known(variant)))))
    if first.status is not Status.SOLVED:
        raise ValueError(first.message)
    return first.position.givens


def is_same_file(path: Path, argument: str | None) -> bool:
    """Also through a link, another spelling, or a redirected standard input."""
    with suppress(OSError, ValueError):  # either may be no file
        file = os.fstat(0) if argument == "-" else Path(argument or "").stat()
        return os.path.samestat(path.stat(), file)
    return False


def refuse_overwriting(output: Path, inputs: list[str]) -> None:
    if any(is_same_file(output, argument) for argument in inputs):
        raise typer.BadParameter(f"{output} is an input: choose another name", param_hint="-o")
