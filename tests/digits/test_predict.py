import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from nonet.digits import predict, predict_files, probabilities
from nonet.digits.datasets import load
from nonet.digits.framing import frame
from nonet.digits.recogniser import Recogniser
from nonet.training.digit_sets import pendigits
from nonet.training.digits.other_hands import HELD_OUT_PENS, doodle
from nonet.training.synth.dice import Dice
from nonet.vision.networks import SHIPPED


def photographed(grey):
    """Pencil on grainy paper, with light that falls off and the edge of a shadow."""
    y, x = np.mgrid[: grey.shape[0], : grey.shape[1]] / len(grey)
    light = 230 - 70 * x - 40 * (y + 0.3 * x > 0.7)
    grain = np.random.default_rng(0).normal(0, 4, grey.shape)
    return (light * (0.55 + 0.45 * grey / 255) + grain).clip(0, 255).astype(np.uint8)


def stained(seed):
    clouds = cv2.resize(np.random.default_rng(seed).random((6, 6)) ** 6, (44, 44))
    return (170 - 22 * clouds).astype(np.uint8)


def cropped(grey):
    x, y, width, height = cv2.boundingRect(255 - grey)
    return grey[y : y + height, x : x + width]


LOOKS = {
    "plain": lambda write, d: write(d),
    "light on dark": lambda write, d: write(d, ink=255, paper=0),
    "faint": lambda write, d: write(d, ink=170, paper=200),
    "bold": lambda write, d: write(d, bold=3),
    "tiny": lambda write, d: write(d, (16, 16), 16),
    "28x28 but not framed": lambda write, d: write(d, (28, 28), 18, (8, 9), 255, 0),
    "in a far corner": lambda write, d: write(d, (1500, 900), 40, (1480, 25)),
    "huge": lambda write, d: write(d, (3000, 4200), 2500),
    "cropped": lambda write, d: cropped(write(d, bold=2)),
    "photographed": lambda write, d: photographed(write(d, (400, 400), 220)),
    "out of focus": lambda write, d: cv2.GaussianBlur(write(d, bold=1), (0, 0), 3.5),
    "in a box": lambda write, d: cv2.rectangle(write(d), (8, 8), (111, 111), 0, 2),
    "in a box at the edge": lambda write, d: cv2.rectangle(write(d), (0, 0), (119, 119), 0, 3),
    "beside a rule": lambda write, d: cv2.line(write(d), (2, 0), (2, 119), 0, 3),
    "with a speck": lambda write, d: cv2.circle(write(d, (300, 300)), (30, 260), 3, 0, -1),
    "transparent": lambda write, d: np.dstack([np.zeros((120, 120, 3), np.uint8), 255 - write(d)]),
}


@pytest.mark.parametrize("look", LOOKS)
def test_every_digit_in_every_look(write, look):
    assert [predict(LOOKS[look](write, digit)).digit for digit in range(10)] == list(range(10))


def test_a_stroke_that_touches_the_edge_is_still_part_of_the_digit():
    def slashed_zero(x):
        paper = np.full((280, 280), 255, np.uint8)
        cv2.ellipse(paper, (x, 200), (25, 40), 0, 0, 360, 0, 2)
        return cv2.line(paper, (x - 10, 220), (x + 10, 180), 0, 2)

    assert (frame(slashed_zero(253)) == frame(slashed_zero(100))).all()


@pytest.mark.parametrize("pen", [1, 10, 90])
def test_any_pen(pen):
    two = np.array([[300, 300], [420, 180], [600, 200], [660, 380], [300, 820], [720, 820]])
    picture = cv2.polylines(np.full((1000, 1000), 255, np.uint8), [two], False, 0, pen)
    assert predict(picture).digit == 2


NO_DIGITS = {
    "white": lambda write: write(""),
    "black": lambda write: np.zeros((28, 28), np.uint8),
    "one pixel": lambda write: np.zeros((1, 1), np.uint8),
    "one row": lambda write: np.arange(200, dtype=np.uint8)[None],
    "paper": lambda write: photographed(write("", (400, 400))),
    "stained paper": lambda write: stained(0),
    "too blurred": lambda write: cv2.GaussianBlur(write(4), (0, 0), 7),
    "noise": lambda write: np.random.default_rng(0).integers(0, 256, (90, 90), np.uint8),
    "speck": lambda write: cv2.circle(write(""), (30, 30), 1, 0, -1),
    "blot": lambda write: cv2.circle(write(""), (60, 60), 20, 0, -1),
    "dash": lambda write: cv2.line(write(""), (20, 60), (100, 60), 0, 4),
    "empty box": lambda write: cv2.rectangle(write(""), (8, 8), (111, 111), 0, 2),
    "two digits": lambda write: write(42),
}


@pytest.mark.parametrize("look", NO_DIGITS)
def test_no_digit(write, look):
    prediction = predict(NO_DIGITS[look](write))
    assert (prediction.status, prediction.digit, prediction.probabilities) == (
        "no_digit",
        None,
        None,
    )


def test_a_cameras_halo_is_not_grain(newspaper):
    assert predict(Image.open(newspaper.path).crop((188, 76, 228, 122))).digit == 3


def test_a_sudoku_is_no_digit(examples):
    assert {predict(example.path).status for example in examples.values()} == {"no_digit"}


def test_every_kind_of_argument_agrees(write, tmp_path):
    image = Image.fromarray(write(5)).convert("RGB")
    image.save(path := tmp_path / "five.png")
    answers = [predict(it) for it in (path, str(path), path.read_bytes(), image, np.array(image))]
    assert len({tuple(answer.probabilities) for answer in answers}) == 1
    assert sum(answers[0].probabilities) == pytest.approx(1, abs=1e-4)
    assert predict(b"not a picture").status == predict(tmp_path / "none.png").status == "error"
    with pytest.raises(TypeError):
        predict(5)


def test_an_array_of_pictures(write):
    chances = probabilities(np.stack([write(7), write(""), write(3)] * 50))
    assert chances.argmax(1).tolist() == [7, 0, 3] * 50
    assert chances.any(1).tolist() == [True, False, True] * 50
    assert probabilities(np.empty((0, 28, 28), np.uint8)).shape == (0, 10)
    with pytest.raises(ValueError, match="uint8"):
        probabilities(np.zeros((2, 28, 28)))


@pytest.mark.parametrize("threads", [1, 2])
def test_a_folder_comes_in_order(write, tmp_path, threads):
    for number in range(30):
        Image.fromarray(write(number % 10)).save(tmp_path / f"{number}.bmp")
    (tmp_path / "notes.txt").write_text("not a picture")
    assert [it.digit for it in predict_files([tmp_path], threads=threads)] == [*range(10)] * 3


def test_a_bad_input_costs_one_record(digits_command, write):
    Image.fromarray(write(7)).save("seven.png")
    Image.fromarray(write("")).save("blank.png")
    Path("cut.png").write_bytes(Path("seven.png").read_bytes()[:200])
    done = digits_command("predict", "cut.png", "blank.png", "none.png", "seven.png", "--json")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [it["status"] for it in records] == ["error", "no_digit", "error", "read"]
    assert (records[3]["source"], records[3]["digit"], done.exit_code) == ("seven.png", 7, 2)
    done = digits_command("predict", "blank.png", "-", input=Path("seven.png").read_bytes())
    assert done.stdout.startswith("blank.png: no digit\n-: 7 (")
    assert done.exit_code == 1


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("none.onnx", "cannot read"),
        (__file__, "not an ONNX"),
        (SHIPPED / "marks.onnx", "not made by"),
    ],
)
def test_a_wrong_model_is_refused(digits_command, model, cause):
    done = digits_command("predict", "any.png", "--model", model)
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr


def test_predict_and_eval_need_no_train_extra(idx_folder):
    program = """
import sys
sys.modules.update(dict.fromkeys("torch onnx matplotlib safetensors skimage optuna".split()))
from nonet.cli.app import app
app(["digits", "predict", sys.argv[1] + "/t10k-images-idx3-ubyte.gz"], standalone_mode=False)
app(["digits", "eval", sys.argv[1]])
"""
    done = subprocess.run(
        [sys.executable, "-c", program, idx_folder], capture_output=True, text=True
    )
    assert "row 20: 9 (" in done.stdout
    assert "accuracy  100.00%: 0 wrong of 20" in done.stdout


def test_the_shipped_model_is_small():
    assert Recogniser().path.stat().st_size <= 2_000_000


def test_real_digits(data):
    test = load([data / "digits/mnist"], "test")
    assert (probabilities(test.frames).argmax(1) == test.labels).mean() > 0.996
    pens = [pen for pen in pendigits(data / "digits", "train") if pen.writer in HELD_OUT_PENS]
    dice = Dice(0)
    assert np.mean([predict(doodle(pen.shape, dice)).digit == pen.digit for pen in pens]) > 0.975
