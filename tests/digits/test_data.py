import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from nonet.digits import mnist
from nonet.digits.datasets import load

REAL_CHECKSUMS = dict(mnist.CHECKSUMS)
PIXELS = [f"pixel{n}" for n in range(784)]


def table(digits, labelled=True):
    rows = np.column_stack([digits.labels, digits.frames.reshape(-1, 784)]).astype(str).tolist()
    return [row[not labelled :] for row in [["label", *PIXELS], *rows]]


def text(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


SAVINGS = {
    "as Kaggle's": lambda rows: text(rows).encode(),
    "gzipped": lambda rows: gzip.compress(text(rows).encode()),
    "Excel": lambda rows: text(rows, end="\r\n").encode("utf-8-sig"),
    "European Excel": lambda rows: ("sep=;\r\n" + text(rows, ";", "\r\n")).encode(),
    "Unicode text": lambda rows: text(rows, "\t", "\r\n").encode("utf-16"),
    "old Mac": lambda rows: text(rows, end="\r").rstrip().encode(),
    "quoted": lambda rows: text([[f'"{cell}"' for cell in row] for row in rows]).encode(),
    "spaced": lambda rows: text(rows, ", ").encode(),
    "decimal commas": lambda rows: text(
        [rows[0], *([f"{cell},00" for cell in row] for row in rows[1:])], ";"
    ).encode(),
    "title, empty rows and columns": lambda rows: text(
        [["Digits"] + [""] * 787, *(["", *row, "", ""] for row in rows), [""] * 788]
    ).encode(),
    "a data frame's index": lambda rows: text(
        [[str(n - 1) if n else "", *row] for n, row in enumerate(rows)]
    ).encode(),
    "columns reversed": lambda rows: text([row[::-1] for row in rows]).encode(),
    "no header": lambda rows: text(rows[1:]).encode("utf-8-sig"),
    "in a code fence": lambda rows: f"```csv\n{text(rows)}```\n".encode(),
    "two files joined": lambda rows: text([*rows[:5], rows[0], *rows[5:]]).encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_table_however_it_was_saved(samples, tmp_path, saving):
    (tmp_path / "train.csv").write_bytes(SAVINGS[saving](table(samples[:12])))
    (tmp_path / "test.csv").write_text("never trained on")
    digits = load([tmp_path], "train")
    assert np.array_equal(digits.frames, samples.frames[:12])
    assert np.array_equal(digits.labels, samples.labels[:12])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda row: row[:-1], "783 values"),
        (lambda row: ["0", *row], "785 values"),
        (lambda row: ["256", *row[1:]], "column 1 holds '256'"),
        (lambda row: ["-1", *row[1:]], "column 1 holds '-1'"),
        (lambda row: ["0.5", *row[1:]], "column 1 holds '0.5'"),
        (lambda row: ["", *row[1:]], "column 1 holds ''"),
    ],
)
def test_a_bad_row_keeps_its_place_in_the_submission(digits_command, samples, spoil, cause):
    rows = table(samples[:3], labelled=False)
    rows[2] = spoil(rows[2])
    Path("test.csv").write_text(text(rows))
    done = digits_command("predict", "test.csv", "-o", "submission.csv")
    assert Path("submission.csv").read_text() == "ImageId,Label\n1,0\n2,\n3,2\n"
    assert f"row 2: line 3: {cause}" in done.stderr
    assert done.exit_code == 2


def test_a_long_submission(digits_command, samples):
    many = samples[np.arange(1203) % 120]
    Path("test.csv").write_text(text(table(many, labelled=False)))
    assert digits_command("predict", "test.csv", "-o", "out.csv").exit_code == 0
    expected = [f"{n + 1},{n % 10}" for n in range(1203)]
    assert Path("out.csv").read_text().split() == ["ImageId,Label", *expected]


def test_nothing_is_lost_to_a_submission(digits_command, samples):
    Path("test.csv").write_text(content := text(table(samples[:3], labelled=False)))
    assert digits_command("predict", "test.csv", "-o", "./test.csv").exit_code == 2
    assert digits_command("predict", "misspelt.csv", "-o", "test.csv").exit_code == 2
    assert Path("test.csv").read_text() == content


def test_rows_that_are_dark_on_light_are_read_too(digits_command, samples):
    rows = (255 - samples.frames[:10]).reshape(-1, 784).astype(str).tolist()
    Path("test.csv").write_text(text(rows))
    lines = digits_command("predict", "test.csv", "--json").stdout.splitlines()
    assert [json.loads(line)["digit"] for line in lines] == [*range(10)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (text([PIXELS, ["0"] * 784]).encode(), "no label column"),
        (text([["label", *PIXELS]]).encode(), "no rows"),
        (text([["label", *PIXELS], ["12"] + ["0"] * 784]).encode(), "none of its digits"),
        (b"a,b\n1,2\n", "784 pixel columns"),
        (b"PK\x03\x04...", "save it as CSV"),
        (gzip.compress(bytes(range(256)))[:40], "cut short"),
        (b"", "empty"),
    ],
    ids=range(7),
)
def test_an_unusable_table_says_why(tmp_path, content, cause):
    (path := tmp_path / "train.csv").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        load([path], "train")


def test_idx_files_gzipped_or_not(idx_folder, samples, tmp_path):
    for path in idx_folder.iterdir():
        (tmp_path / path.stem.replace("-idx", ".idx")).write_bytes(
            gzip.decompress(path.read_bytes())
        )
    for paths in ([idx_folder], [tmp_path], sorted(idx_folder.glob("train*"))):
        assert np.array_equal(load(paths, "train").frames, samples.frames)
    assert len(load([tmp_path], "test")) == 20

    shutil.copy(tmp_path / "t10k-labels.idx1-ubyte", tmp_path / "train-labels.idx1-ubyte")
    with pytest.raises(ValueError, match="one digit for each"):
        load([tmp_path], "train")
    for header, cause in ((b"\0\0\0\x1c" * 3, "not as long"), (b"\xff" * 12, "over 1 GB")):
        (tmp_path / "train-images.idx3-ubyte").write_bytes(b"\0\0\x08\x03" + header)
        with pytest.raises(ValueError, match=cause):
            load([tmp_path], "train")


def test_pictures_named_by_digit(write, tmp_path):
    pictures = {
        "training/3/8.png": 3,
        "training/7-a.jpg": 7,
        "training/4/x.png": "",
        "testing/1/a.png": 1,
    }
    for name, digit in pictures.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(write(digit)).save(tmp_path / name)
    remarks = []
    assert load([tmp_path], "train", remarks.append).labels.tolist() == [3, 7]
    assert remarks == [f"leaving out {tmp_path / 'training/4/x.png'}: no digit"]
    assert load([tmp_path], "test").labels.tolist() == [1]
    Image.fromarray(write(2)).save(tmp_path / "training/10.png")
    with pytest.raises(ValueError, match=r"10\.png has no label"):
        load([tmp_path], "train")


def test_mnist_is_downloaded_once_and_mended(mirror):
    assert len(load([], "train")) == 120
    assert len(load([], "test")) == 20
    assert len(mirror.asked) == 4
    (mnist.folder() / "t10k-labels-idx1-ubyte.gz").write_bytes(b"damaged")
    assert len(load([], "test")) == 20
    assert mirror.asked[4:] == ["/t10k-labels-idx1-ubyte.gz"]


@pytest.mark.parametrize(("content", "cause"), [(b"<html>", "checksum"), (None, "404")])
def test_a_bad_download_is_not_kept(mirror, digits_command, tmp_path, content, cause):
    mirror.folder = tmp_path
    for name in mnist.CHECKSUMS if content else ():
        (tmp_path / name).write_bytes(content)
    done = digits_command("eval")
    assert done.exit_code == 2
    assert cause in done.stderr
    assert not mnist.folder().exists()


def test_the_real_files_pass_the_real_checksums(data, mirror, monkeypatch):
    mirror.folder = data / "digits/mnist"
    monkeypatch.setattr(mnist, "CHECKSUMS", REAL_CHECKSUMS)
    assert len(load([], "test")) == 10_000
