"""`nonet digits`: read and score digits. The commands that need PyTorch are in digit_training."""

import json as jsonlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nonet.cli import digit_training
from nonet.cli.arguments import Jobs, Json, plain_errors, refuse_overwriting
from nonet.cli.digit_training import Data, remark
from nonet.cli.printing import printable
from nonet.files import replacing

if TYPE_CHECKING:
    from nonet.digits import Prediction

EXIT_STATUS = {"read": 0, "no_digit": 1, "error": 2}

Model = Annotated[
    Path | None, typer.Option(dir_okay=False, help="Your own .onnx file, from nonet digits train.")
]

app = typer.Typer(no_args_is_help=True, help="Read handwritten digits; train your own network.")


@app.command()
def predict(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...",
            help="A picture of one digit, a folder of them, Kaggle's test.csv, an IDX file, or -.",
        ),
    ],
    model: Model = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="Write Kaggle's ImageId,Label file."),
    ] = None,
    json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Say which digit each picture or row shows."""
    from nonet.digits import predict_files
    from nonet.vision.picture import limit_threads

    if output:
        refuse_overwriting(output, inputs)
        if output.suffix.lower() != ".csv":
            raise typer.BadParameter("end its name in .csv", param_hint="-o")
    limit_threads()
    status, digits = 0, []
    with plain_errors():
        for prediction in predict_files(inputs, model, jobs):
            status = max(status, EXIT_STATUS[prediction.status])
            digits.append(prediction.digit)
            if json:
                print(jsonlib.dumps(prediction.record()))
            elif prediction.status == "error" or (output and prediction.message):
                sys.stdout.flush()
                print(_line(prediction), file=sys.stderr)
            elif not output:
                print(_line(prediction))
    if output and any(digit is not None for digit in digits):
        rows = (f"{n},{'' if digit is None else digit}\n" for n, digit in enumerate(digits, 1))
        with replacing(output) as partial:
            partial.write_text("ImageId,Label\n" + "".join(rows), encoding="ascii")
        remark(f"wrote {len(digits):,} rows to {output}")
    sys.stdout.flush()  # while a closed pipe can still be reported cleanly
    raise typer.Exit(status)


def _line(prediction: Prediction) -> str:
    name = f"{prediction.source}" + f", row {prediction.row}" * bool(prediction.row)
    if prediction.probabilities is None:
        return printable(f"{name}: {prediction.message}")
    (best, digit), (second, rival) = sorted(
        ((chance, digit) for digit, chance in enumerate(prediction.probabilities)), reverse=True
    )[:2]
    doubt = f", or {rival} ({second:.1%})" if second >= 0.05 else ""
    return f"{printable(name)}: {digit} ({best:.1%}){doubt}"


app.command()(digit_training.train)


@app.command("eval")
def evaluate(
    data: Data = None,
    model: Model = None,
    worst: Annotated[int, typer.Option(min=0, help="How many mistakes to list.")] = 10,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", file_okay=False, help="Also draw two pictures here."),
    ] = None,
    json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Score a model: accuracy, macro-F1, the confusion matrix and the worst mistakes."""
    from nonet.digits.datasets import load
    from nonet.digits.recogniser import Recogniser
    from nonet.training.digits.evaluate import Report

    with plain_errors():
        recogniser = Recogniser(model)
        digits = load(data or [], "test", remark)
        report = Report(digits, recogniser.probabilities(digits.frames, jobs))
        record = report.record(worst)
        print(jsonlib.dumps(record) if json else "\n".join(_scores(record)))
        for path in report.draw(output) if output else ():
            remark(f"wrote {path}")


def _scores(record: dict[str, Any]) -> Iterator[str]:
    yield "accuracy  {accuracy:.2%}: {mistakes:,} wrong of {digits:,}".format(**record)
    yield "macro-F1  {macro_f1:.4f}".format(**record)
    yield "\n read as" + "".join(f"{digit:6}" for digit in range(10))
    for label, counts in enumerate(record["confusion"]):
        yield f" label {label}" + "".join(f"{count or '.':>6}" for count in counts)
    if record["worst"]:
        yield "\nworst mistakes"
    for mistake in record["worst"]:
        yield printable(" {name}: {label} read as {digit} ({probability:.1%})".format(**mistake))


app.command()(digit_training.tune)
