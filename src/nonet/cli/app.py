"""The list of commands."""

from typing import Annotated

import typer

from nonet.cli import anneal, coach, digits, generate, puzzles, serve, training

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    puzzles.solve,
    puzzles.read,
    puzzles.check,
    coach.hint,
    coach.rate,
    generate.generate,
    anneal.anneal,
    serve.serve,
    training.train,
):
    app.command()(command)
app.add_typer(digits.app, name="digits")
app.command("eval")(training.evaluate)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"nonet {version('nonet')}")
        raise typer.Exit


@app.callback()
def nonet(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Read a Sudoku from a picture, PDF, video or text; solve it, check it, hint or export it."""
