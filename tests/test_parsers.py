"""Whatever bytes a parser gets, it gives a sound value or a clear refusal.

The tests mutate samples with a fixed seed. For a long search guided by coverage:

    pip install atheris; python tests/test_parsers.py TARGET -max_total_time=600
"""

import gzip
import io
import random
import sys
import tempfile
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest

if __name__ == "__main__":
    import atheris

with atheris.instrument_imports(include=["nonet"]) if __name__ == "__main__" else nullcontext():
    from nonet import formats
    from nonet.digits.idx import parse_idx, unzipped
    from nonet.digits.tables import read_table
    from nonet.inputs.containers import is_cut_short
    from nonet.inputs.options import Options, parse_pages
    from nonet.inputs.records import Earlier, json_line
    from nonet.known import parse_cells
    from nonet.puzzle import Grid, Position
    from nonet.result import Result, Status

PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
POSITION = Position(Grid(PUZZLE), Grid("..4" + "." * 78), {3: (2, 6)})


def text(content):
    items = list(formats.read_stream(io.BytesIO(content)))
    assert items
    for item in items:
        if isinstance(item, formats.Unreadable):
            assert item.message
        elif isinstance(item, formats.Block):
            assert item.puzzles.max() <= 9
        else:
            givens, entries, marks = (
                item.position.givens,
                item.position.entries,
                item.position.marks,
            )
            assert len(givens) == len(entries) == 81
            assert set(givens + entries) <= set(".123456789")
            assert not set(givens.filled) & set(entries.filled)
            assert not marks.keys() & set(item.position.grid.filled)
            assert all(held and set(held) <= set(range(1, 10)) for held in marks.values())


def table(content):
    with suppress(ValueError):
        for rows in read_table(io.BytesIO(content)):
            assert rows.greys.shape[1:] == (28, 28)
            assert rows.labels is None or rows.labels.max() <= 9


def headers(content):
    """Of IDX files and of videos."""
    with suppress(ValueError), unzipped(io.BufferedReader(io.BytesIO(content))) as stream:
        assert parse_idx(stream).size
    is_cut_short(io.BytesIO(content))  # any answer is sound, but it must give one


def settings(content):
    """--pages, --set, and the file that --resume reads."""
    typed = content.decode(errors="replace")
    with suppress(ValueError):
        assert set(Options(pages=parse_pages(typed)).pages_among(50)) <= set(range(1, 51))
    with suppress(ValueError):
        ((cell, digit),) = parse_cells({typed[:-1]: typed[-1:]}).items()
        assert cell in range(81)
        assert digit in range(10)
    with suppress(ValueError), tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "records.jsonl")).write_bytes(content)
        assert Earlier(path).length == content.rfind(b"\n") + 1


IDX = b"\0\0\x08\x02\0\0\0\x02\0\0\0\x03abcdef"
PIXELS = b",".join(b"pixel%d" % n for n in range(784))
SAMPLES = {
    text: [
        *("".join(formats.write([POSITION] * 2, format)).encode() for format in formats.Format),
        json_line(Result.of(POSITION, Status.SOLVED)).encode(),
        f"{PUZZLE}\r\n".encode("utf-16"),
    ],
    table: [b"label," + PIXELS + b"\n7" + b",0" * 784 + b"\n", b"1;" * 783 + b"255\r\n"],
    headers: [
        IDX,
        gzip.compress(IDX, mtime=0),
        b"\0\0\0\x10ftypisom\0\0\0\0\0\0\0\x0cmdatabcd",
        b"RIFF\x08\0\0\0AVI LIST",
        b"\x1aE\xdf\xa3\x84abcd\x18S\x80g\x88abcdefgh",
    ],
    settings: [b"1,4-7,20-", b"r4c56", b" ", json_line(Result(Status.NO_GRID)).encode() * 2],
}
SCRAPS = [b"", b"\n", b"\0", b"\xff", b"-", b",", b'"', b"[", b"9" * 30, b"1e999", b"null", b"{}"]


def test_resuming_never_runs_on_from_a_line_with_no_end(tmp_path):
    line, path = json_line(Result(Status.NO_GRID)), tmp_path / "records.jsonl"
    for tail in (" ", f" {line.strip()}"):
        path.write_bytes((line + tail).encode())
        assert Earlier(path).length == len(line)
    path.write_text('{"index": 1, "source": null, "status": "no_grid", "mistakes": []}')
    with pytest.raises(ValueError, match="line 1 of"):
        Earlier(path)


@pytest.mark.parametrize("parse", SAMPLES)
def test_mutated_samples(parse):
    chance = random.Random(0)
    for _ in range(400):
        content = bytearray(chance.choice(SAMPLES[parse]))
        for _ in range(chance.randint(0, 3)):
            start = chance.randrange(len(content) + 1)
            scrap = chance.choice([*SCRAPS, chance.randbytes(1)])
            content[start : start + chance.choice([0, 1, 1, 4, 30])] = scrap
        parse(bytes(content))


if __name__ == "__main__":
    parse = globals()[sys.argv.pop(1)]
    (corpus := Path("runs/fuzz", parse.__name__)).mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(SAMPLES[parse]):
        (corpus / f"sample-{number}").write_bytes(sample)
    atheris.Setup([*sys.argv, f"-artifact_prefix={corpus}-", "-timeout=60", str(corpus)], parse)
    atheris.Fuzz()
