"""`nonet digits train` and `nonet digits tune`."""

import json as jsonlib
import shlex
import sys
import time
from dataclasses import asdict
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nonet.cli.arguments import Jobs, Json, plain_errors
from nonet.cli.printing import printable

if TYPE_CHECKING:
    from nonet.digits.labelled import Labelled
    from nonet.training.digits.train import Files, Recipe

WIDEST, DEEPEST = 4096, 16


class Network(StrEnum):
    RESNET = "resnet"
    MLP = "mlp"
    CNN = "cnn"
    LENET = "lenet"


Data = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[DATA]...",
        exists=True,
        help="IDX files, Kaggle's train.csv, or pictures named by digit; or a folder of any. "
        "Without it, MNIST is downloaded once.",
    ),
]
Design = Annotated[Network | None, typer.Option(help="By default resnet, the best.")]
Hidden = Annotated[str | None, typer.Option(help="The widths of the layers, such as 64,64.")]
BatchSize = Annotated[int, typer.Option(min=1, help="Digits to a step.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1)]


def remark(text: str) -> None:
    print(f"nonet: {printable(text)}", file=sys.stderr)


def _widths(text: str | None) -> list[int] | None:
    if text is None:
        return None
    widths = [int(part) if part.isdecimal() else 0 for part in text.replace(",", " ").split()]
    if not (0 < len(widths) <= DEEPEST and all(0 < width <= WIDEST for width in widths)):
        raise typer.BadParameter(
            f"give up to {DEEPEST} widths from 1 to {WIDEST}, such as 64,64", param_hint="--hidden"
        )
    return widths


def _new_files(output: Path | None) -> Files:
    """Where no earlier model is."""
    from nonet.training.digits.train import Files

    if output is None:
        numbered = (Files.beside(Path("runs", f"digits-{n}.onnx")) for n in count(1))
        return next(files for files in numbered if not any(map(Path.exists, files)))
    if output.suffix != ".onnx":
        raise typer.BadParameter("end its name in .onnx", param_hint="-o")
    for path in (files := Files.beside(output)):
        if path.exists():
            raise typer.BadParameter(f"{path} exists: choose another name", param_hint="-o")
    return files


def _prepared(data: list[Path] | None, jobs: int | None) -> tuple[Labelled, Labelled]:
    from nonet.digits.datasets import load
    from nonet.training.digits.train import split
    from nonet.training.loop import use_cores

    use_cores(jobs)
    return split(load(data or [], "train", remark))


def train(
    data: Data = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The model; by default runs/digits-N.onnx."),
    ] = None,
    network: Design = None,
    hidden: Hidden = None,
    epochs: Annotated[int | None, typer.Option(min=0, help="Passes over the data.")] = None,
    batch_size: BatchSize = 128,
    rate: Annotated[float | None, typer.Option(min=1e-9, help="The peak learning rate.")] = None,
    start: Annotated[
        Path | None, typer.Option("--from", dir_okay=False, help="Fine-tune this model.")
    ] = None,
    shuffle: Annotated[bool, typer.Option(help="Take the digits in a random order.")] = True,
    scale: Annotated[bool, typer.Option(help="Standardise the pixels.")] = True,
    other_hands: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="Add the sets of nonet train --digits."),
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
) -> None:
    """Train a network; save it with a checkpoint and a picture of its learning curves."""
    started, widths = time.monotonic(), _widths(hidden)
    with plain_errors():
        from nonet.digits.recogniser import Recogniser
        from nonet.training.digits.train import Recipe, Student

        files = _new_files(output)
        files.model.parent.mkdir(parents=True, exist_ok=True)
        training, validation = _prepared(data, jobs)
        if other_hands:
            from nonet.training.digits.other_hands import with_other_hands

            training, validation = with_other_hands(training, validation, other_hands)
        recipe = Recipe(network, widths, epochs, batch_size, rate, shuffle, scale, seed, start)
        student = Student(recipe, training, validation)
        remark(f"learning {len(training):,} digits, with {len(validation):,} more held out")
        for epoch in student.learn(files.checkpoint, shlex.join(["nonet", *sys.argv[1:]])):
            print(f"{epoch}; {time.monotonic() - started:.0f} s", file=sys.stderr)
        student.save(files)
        guesses = Recogniser(files.model).probabilities(validation.frames, jobs).argmax(1)
        remark(
            f"the saved model reads {(guesses == validation.labels).mean():.2%} of those held out"
        )
        remark(f"wrote {', '.join(str(path) for path in files if path.exists())}")
        print(files.model)


def tune(
    data: Data = None,
    seconds: Annotated[float, typer.Option(min=1, help="The time budget.")] = 300,
    network: Design = None,
    hidden: Hidden = None,
    batch_size: BatchSize = 128,
    seed: Seed = 0,
    json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Search width, learning rate and epochs; print the command that trains the best."""
    deadline, widths = time.monotonic() + seconds, _widths(hidden)
    with plain_errors():
        from nonet.training.digits.train import Recipe
        from nonet.training.digits.tune import tune

        base, trials = Recipe(network, widths, batch_size=batch_size, seed=seed), []
        for trial in tune(base, *_prepared(data, jobs), deadline):
            trials.append(trial)
            options = " ".join(_options(trial.recipe))
            print(f"{trial.accuracy:7.2%}  loss {trial.loss:.4f}  {options}", file=sys.stderr)
        if not trials:
            raise ValueError(f"not one epoch fits in {seconds:g} seconds: raise --seconds")
    best = min(trials, key=lambda trial: trial.loss)
    command = shlex.join(
        ["nonet", "digits", "train", *map(str, data or []), *_options(best.recipe)]
    )
    found = {name: asdict(best.recipe)[name] for name in ("hidden", "rate", "epochs")}
    found |= {"accuracy": best.accuracy, "trials": len(trials), "command": command}
    print(jsonlib.dumps(found) if json else command)


def _options(recipe: Recipe) -> list[str]:
    """Those that differ from the defaults."""
    usual = asdict(type(recipe)())
    settings = asdict(recipe) | {"hidden": ",".join(map(str, recipe.hidden or ()))}
    return [
        word
        for name, value in settings.items()
        if value != usual[name]
        for word in (f"--{name.replace('_', '-')}", str(value))
    ]
