"""The commands that rebuild and score the reader's networks."""

import json as jsonlib
import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from nonet.cli.arguments import Jobs, Json, plain_errors


class Network(StrEnum):
    LATTICE = "lattice"
    FINDER = "finder"
    CELLS = "cells"
    MARKS = "marks"


def _folder(*names: str, help: str) -> Any:
    return typer.Option(*names, exists=True, file_okay=False, help=help)


def train(
    networks: Annotated[
        list[Network] | None, typer.Argument(help="All four if none is named.")
    ] = None,
    digits: Annotated[Path | None, _folder(help="The sets of handwritten digits.")] = None,
    photos: Annotated[list[Path] | None, _folder(help="A labelled folder; repeatable.")] = None,
    labels: Annotated[Path | None, _folder(help="Additions to those folders' labels.")] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="For checkpoints and ONNX files.")
    ] = Path("runs"),
    start: Annotated[
        Path | None, _folder("--from", help="Start from the checkpoints here.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Finish an interrupted run.")] = False,
    steps: Annotated[
        int | None, typer.Option(min=0, help="Each network has its own default.")
    ] = None,
    rate: Annotated[float | None, typer.Option(min=0, help="The peak learning rate.")] = None,
    join: Annotated[int, typer.Option(min=1, help="Batches for each step, for a GPU.")] = 1,
    real_share: Annotated[
        float, typer.Option(min=0, max=1, help="Of examples, from photos.")
    ] = 0.17,
    writers: Annotated[
        str | None, typer.Option(help="Only these handwriting sources: mnist,swiss")
    ] = None,
    seed: int = 0,
    jobs: Jobs = None,
) -> None:
    """Rebuild the reader's networks from synthetic pictures and labelled folders."""
    names = networks or list(Network)
    for name in names:
        if not resume and (path := output / f"{name}.safetensors").exists():
            raise typer.BadParameter(
                f"{path} exists: pass --resume, or choose another folder", param_hint="-o"
            )
    with plain_errors():
        from nonet.training import train as training
        from nonet.training.loop import use_cores

        sources = training.Sources(digits, photos or (), labels, real_share)
        sources.writers = writers.split(",") if writers else sources.writers
        use_cores(jobs)
        for remark in sources.remarks():
            print(f"nonet: {remark}", file=sys.stderr)
        command = shlex.join(["nonet", *sys.argv[1:]])
        for name in names:
            for progress in training.train(
                name, sources, output, command,
                steps=steps, rate=rate, join=join, seed=seed, start=start,
            ):  # fmt: skip
                print(f"{name}: {progress}", file=sys.stderr)
            print(output / f"{name}.onnx")


def evaluate(
    folder: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="With a labels.jsonl.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="For the two pictures.")] = Path(
        "runs"
    ),
    json: Json = False,
) -> None:
    """Score the reader on a labelled folder; draw its confusion matrix and its misread cells."""
    with plain_errors():
        from nonet.training.evaluate import evaluate_folder

        report = evaluate_folder(folder)
        figures = report.figures()
        print(
            jsonlib.dumps(figures)
            if json
            else "\n".join(f"{k:28} {v:g}" for k, v in figures.items())
        )
        for path in report.draw(output, folder.resolve().name):
            print(f"wrote {path}", file=sys.stderr)
