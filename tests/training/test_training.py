import json
import shutil
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from nonet.cli.app import app
from nonet.training import loop, train
from nonet.training.checkpoint import Checkpoint
from nonet.training.digit_sets import pendigits, swiss
from nonet.training.feed import Feed
from nonet.training.labels import read_labels
from nonet.training.metrics import accuracy, confusion, macro_f1
from nonet.training.tasks import TASKS
from nonet.vision import networks
from nonet.vision.views import POSES, posed, upright

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def little_validation(monkeypatch):
    monkeypatch.setattr(train, "VALIDATION_BATCHES", 2)


def first_batch(name, seed):
    return next(TASKS[name].batches(train.Sources().material("train", seed)))


@pytest.mark.parametrize("name", TASKS)
def test_a_seed_fixes_the_examples(name):
    first, again, other = (first_batch(name, seed)[0] for seed in "aab")
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("name", TASKS)
def test_the_checkpoint_is_the_shipped_network(name):
    network = TASKS[name].network().eval()
    network.load_state_dict(Checkpoint.load(ROOT / f"checkpoints/{name}.safetensors").weights)
    inputs = first_batch(name, "a")[0]
    inputs = inputs.reshape(1, -1, *inputs.shape[2:])[:, :81] if name == "cells" else inputs[:1]
    with torch.no_grad():
        expected = network(torch.from_numpy(inputs)).numpy()
    assert np.corrcoef(expected.ravel(), networks.run(name, inputs).ravel())[0, 1] > 0.995


def test_an_interrupted_run_resumes_and_learns(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_EVERY", 0)
    monkeypatch.setattr(train, "VALIDATION_BATCHES", 2)
    before = list(
        islice(train.train("lattice", train.Sources(), tmp_path, "a test", steps=40, rate=0.02), 5)
    )
    assert not (tmp_path / "lattice.onnx").exists()
    after = list(train.train("lattice", train.Sources(), tmp_path, "ignored", rate=0.02))
    assert len(after) == 35
    assert sum(after[-1].validation.values()) < 0.95 * sum(before[0].validation.values())
    (run,) = Checkpoint.load(tmp_path / "lattice.safetensors").runs
    assert (run.command, run.done) == ("a test", 40)


def test_train_then_eval_from_the_command_line(tmp_path, monkeypatch):
    arguments = ["train", "cells", "--photos", ROOT / "examples", "--from", ROOT / "checkpoints"]
    arguments = list(map(str, [*arguments, "--steps", 3, "-o", tmp_path]))
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    assert CliRunner().invoke(app, arguments).exit_code == 2  # it would overwrite that run

    monkeypatch.setenv("NONET_MODELS", str(tmp_path))
    assert networks.model_path("cells") == tmp_path / "cells.onnx"
    folder = shutil.copytree(ROOT / "examples", tmp_path / "wrongly-labelled")
    first, *others = (folder / "labels.jsonl").read_text().splitlines()
    label = json.loads(first)
    label |= {"digits": label["digits"].replace(".", "9", 1), "solution": "1" * 81}
    (folder / "labels.jsonl").write_text("\n".join([json.dumps(label), *others]))
    result = CliRunner().invoke(app, ["eval", str(folder), "--json", "-o", str(tmp_path)])
    figures = json.loads(result.stdout)
    assert figures["cell accuracy"] == pytest.approx(242 / 243, abs=1e-5)
    assert figures["board accuracy"] == pytest.approx(2 / 3, abs=1e-5)
    assert figures["wrong answers"] == 1
    assert len(list(tmp_path.glob("wrongly-labelled-*.png"))) == 2


def test_no_puzzle_is_on_both_sides_of_the_split(data):
    labels = [
        label for folder in (data / "pictures/train").iterdir() for label in read_labels(folder)
    ]
    sides = [
        {it.solution or it.digits for it in labels if it.split == s}
        for s in ("train", "validation")
    ]
    assert all(sides)
    assert sides[0].isdisjoint(sides[1])


@pytest.mark.parametrize("load", [swiss, pendigits])
def test_no_writer_is_in_two_splits(data, load):
    writers = [
        {s.writer for s in load(data / "digits", split)}
        for split in ("train", "validation", "test")
    ]
    assert writers[0]
    assert writers[2]
    assert sum(map(len, writers)) == len(set().union(*writers))


def test_metrics():
    counts = confusion(np.array([0, 0, 1, 1]), np.array([0, 1, 1, 1]))
    assert (counts[0, 1], accuracy(counts)) == (1, 0.75)
    assert macro_f1(counts) == pytest.approx((2 / 3 + 4 / 5) / 2)


@pytest.mark.parametrize("pose", range(POSES))
def test_upright_undoes_posed(pose):
    array = np.arange(9).reshape(3, 3)
    assert np.array_equal(upright(posed(array, pose), pose), array)


def test_workers_each_make_their_own_batches_and_join_them():
    feed = Feed(partial(train.Sources().batches, "lattice", "train"), "a", join=2)
    (first, _), (second, _) = islice(feed.made_by(2), 2)
    alone = first_batch("lattice", "a 0")[0]
    assert len(first) == len(second) == 2 * len(alone)
    assert np.array_equal(first[: len(alone)], alone)
    assert not np.array_equal(first, second)
