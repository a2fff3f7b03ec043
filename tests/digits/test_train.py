import json
import shlex
import time
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from PIL import Image

from nonet.digits.labelled import Labelled
from nonet.digits.recogniser import Recogniser
from nonet.training.checkpoint import Checkpoint
from nonet.training.digits.networks import DESIGNS, Classifier
from nonet.training.digits.train import Recipe, Student, split
from nonet.training.digits.tune import tune

SHIPPED = Path(__file__).parents[2] / "checkpoints/digits.safetensors"


@pytest.mark.parametrize(
    ("design", "weights"), [("mlp", 55_050), ("cnn", 225_034), ("lenet", 3_274_634)]
)
def test_the_classic_networks_have_their_textbook_sizes(design, weights):
    network = Classifier(design, DESIGNS[design].hidden)
    assert sum(parameter.numel() for parameter in network.parameters()) == weights


@pytest.mark.parametrize("network", DESIGNS)
def test_each_network_learns(digits_command, idx_folder, network):
    options = ["--hidden", "16,16,32", "--epochs", 12, "--batch-size", 11, "--rate", 0.005]
    done = digits_command("train", idx_folder, "--network", network, *options)
    model = Path("runs/digits-1.onnx")
    assert done.stdout.strip() == str(model)
    assert "epoch 12 of 12" in done.stderr
    scores = json.loads(digits_command("eval", idx_folder, "--model", model, "--json").stdout)
    assert scores["accuracy"] >= 0.9
    description = Recogniser(model).description
    assert (description["network"], description["hidden"]) == (network, [16, 16, 32])
    assert description["runs"][0]["steps"] == 12 * 110 / 11
    assert Image.open(model.with_suffix(".png")).width > 500


def test_train_downloads_then_fine_tunes_and_overwrites_nothing(digits_command, mirror):
    assert digits_command("train", "--network", "mlp", "--epochs", 1).exit_code == 0
    first = Path("runs/digits-1.onnx")
    before = first.read_bytes()
    assert digits_command("train", "--from", first, "-o", first).exit_code == 2
    assert "fixes --network" in digits_command("train", "--from", first, "--network", "cnn").stderr
    assert digits_command("train", "--from", first, "--epochs", 2).exit_code == 0
    assert [run["steps"] for run in Recogniser("runs/digits-2.onnx").description["runs"]] == [1, 2]
    assert (first.read_bytes(), len(mirror.asked)) == (before, 4)


def test_the_checkpoint_is_the_shipped_model(digits_command, idx_folder, samples):
    assert digits_command("train", idx_folder, "--from", SHIPPED, "--epochs", 0).exit_code == 0
    ours, shipped = Recogniser("runs/digits-1.onnx"), Recogniser()
    assert ours.description["runs"] == shipped.description["runs"]
    guesses = (it.probabilities(samples.frames).argmax(1) for it in (ours, shipped))
    assert np.array_equal(*guesses)


def test_fine_tuning_keeps_the_weights_and_their_scaling(samples):
    network = Student(Recipe(start=SHIPPED), *split(samples)).network
    for name, weight in Checkpoint.load(SHIPPED).weights.items():
        assert torch.equal(network.state_dict()[name], weight.to(network.state_dict()[name].dtype))


def test_scaling_is_fitted_on_the_training_digits_alone(samples):
    glaring = Labelled(np.full_like(samples.frames, 255), samples.labels, samples.names)
    network = Student(Recipe("mlp"), samples, glaring).network
    assert network.mean.item() == pytest.approx(samples.frames.mean())
    assert network.spread.item() == pytest.approx(samples.frames.std())
    raw = Student(Recipe("mlp", scale=False), samples, glaring).network
    assert (raw.mean.item(), raw.spread.item()) == (0, 1)


def test_sorted_digits_need_shuffling(samples, tmp_path):
    ordered = samples[np.argsort(samples.labels).repeat(10)]

    def accuracy(shuffle):
        recipe = Recipe("mlp", epochs=1, batch_size=10, shuffle=shuffle)
        (epoch,) = Student(recipe, ordered, samples).learn(tmp_path / "weights")
        return epoch.validation["accuracy"]

    assert accuracy(shuffle=True) > accuracy(shuffle=False) + 0.2


def test_a_later_format_is_refused(tmp_path):
    model = onnx.load(Recogniser().path)
    next(note for note in model.metadata_props if note.key == "format").value = "2"
    onnx.save(model, tmp_path / "later.onnx")
    with pytest.raises(ValueError, match="has format 2"):
        Recogniser(tmp_path / "later.onnx")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--hidden", "64,0"], "widths"),
        (["--hidden", "64,64"], "resnet takes 3 widths"),
        (["--from", "none.onnx"], "needs the checkpoint"),
        (["--from", SHIPPED.with_stem("marks")], "not made by"),
        (["--network", "mlp", "--rate", 1e30], "diverged"),
        (["-o", "model.pkl"], ".onnx"),
    ],
)
def test_bad_options_say_why(digits_command, idx_folder, options, cause):
    done = digits_command("train", idx_folder, *options)
    assert done.exit_code == 2
    assert cause in done.stderr


def test_eval_finds_a_wrong_label(digits_command, write):
    Path("set").mkdir()
    for name, digit in {"1-a": 1, "1-b": 1, "7-a": 7, "7-b": 1}.items():
        Image.fromarray(write(digit)).save(f"set/{name}.png")
    scores = json.loads(digits_command("eval", "set", "--json", "-o", "out").stdout)
    assert (scores["accuracy"], scores["confusion"][7][1]) == (0.75, 1)
    assert scores["macro_f1"] == pytest.approx((4 / 5 + 2 / 3) / 2)
    assert [(Path(it["name"]).name, it["digit"]) for it in scores["worst"]] == [("7-b.png", 1)]
    assert len(list(Path("out").glob("*.png"))) == 2


def test_tune_varies_all_three(samples):
    trials = tune(Recipe("mlp"), *split(samples), time.monotonic() + 600)
    recipes = [next(trials).recipe for _ in range(5)]
    for name in ("hidden", "rate", "epochs"):
        assert len({str(getattr(recipe, name)) for recipe in recipes}) > 1


def test_tune_stops_within_a_trial(samples, monkeypatch):
    clock = iter(range(1000))
    monkeypatch.setattr(
        "nonet.training.digits.train.time", type("", (), {"monotonic": lambda: next(clock) * 1e9})
    )
    assert not list(tune(Recipe("mlp", batch_size=1), *split(samples), time.monotonic() + 600))
    assert next(clock) == 2


def test_tune_prints_a_command_that_works(digits_command, idx_folder):
    done = digits_command("tune", idx_folder, "--network", "mlp", "--seconds", 5, "--json")
    best = json.loads(done.stdout)
    assert digits_command(*shlex.split(best["command"])[2:]).exit_code == 0
    assert Recogniser("runs/digits-1.onnx").description["hidden"] == best["hidden"]
