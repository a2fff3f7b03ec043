import io
import zlib

import pytest
from PIL import Image
from typer.testing import CliRunner

import nonet
from nonet.cli.app import app
from nonet.inputs import pdf
from nonet.inputs.drawing import drawn


def page(puzzles, across):
    sheet, step = Image.new("RGB", (1240, 1754), "white"), 1160 // across
    for place, puzzle in enumerate(puzzles):
        board = drawn(None, [nonet.solve(puzzle).unspoiled()])
        at = 50 + place % across * step, 60 + place // across * step + place % 2 * 9
        sheet.paste(board.resize((step - 30, step - 30), Image.Resampling.LANCZOS), at)
    return sheet


def document(pages, format="PDF"):
    file = io.BytesIO()
    first, *others = (page.copy() for page in pages)
    first.save(file, format, save_all=True, append_images=others)
    return file.getvalue()


@pytest.mark.parametrize("format", ["PDF", "TIFF"])
def test_every_grid_of_every_page_in_reading_order(format):
    puzzles = nonet.generate(20, seed=3)
    answers = [nonet.solve(puzzle).solution for puzzle in puzzles]
    pages = [page(puzzles[:4], 2), page([], 1), page(puzzles[4:16], 3), page(answers, 4)]
    results = nonet.scan(document(pages, format))
    assert [result.givens for result in results] == puzzles[:16] + answers
    assert [result.page for result in results] == [1] * 4 + [3] * 12 + [4] * 20
    assert [result.index for result in results] == list(range(1, 37))


def test_a_document_with_no_grid_gets_one_record():
    assert [result.status for result in nonet.scan(document([page([], 1)] * 2))] == ["no_grid"]


@pytest.fixture(scope="module")
def booklet():
    puzzles = nonet.generate(4, seed=4)
    return puzzles, [page([puzzle], 1) for puzzle in puzzles]


@pytest.mark.parametrize(
    ("pages", "expected"), [("2-3", [2, 3]), ("4, 1", [1, 4]), ("3-", [3, 4]), ("3-99,3", [3, 4])]
)
def test_chosen_pages(booklet, pages, expected):
    puzzles, sheets = booklet
    results = nonet.scan(document(sheets), pages=pages)
    assert [(r.page, r.givens) for r in results] == [(n, puzzles[n - 1]) for n in expected]


@pytest.mark.parametrize("pages", ["0", "3-2", "a", "", "1,,2", "-3"])
def test_bad_pages_are_refused(pages):
    with pytest.raises(ValueError, match="not a page or a range"):
        nonet.scan(b"", pages=pages)


def test_pages_past_the_end_are_an_error(booklet):
    assert "the last is 4" in nonet.scan(document(booklet[1]), pages="5-9")[0].message


def test_one_page_can_be_corrected_and_drawn(booklet, tmp_path):
    puzzles, sheets = booklet
    (book := tmp_path / "book.pdf").write_bytes(document(sheets))
    assert "--pages" in nonet.scan(book, cells={"r1c1": 0})[0].message
    assert nonet.scan(book, pages="2", givens=puzzles[1])[0].status == "solved"
    command = ["solve", str(book), "-o", str(tmp_path / "page.png")]
    assert CliRunner().invoke(app, command).exit_code == 2
    assert CliRunner().invoke(app, [*command, "--pages", "2"]).exit_code == 0
    assert nonet.scan(tmp_path / "page.png")[0].position.grid == nonet.solve(puzzles[1]).solution


@pytest.mark.parametrize("format", ["PDF", "TIFF"])
def test_pages_before_a_cut_are_still_read(booklet, format):
    puzzles, sheets = booklet
    content = document(sheets, format)
    results = nonet.scan(content[: len(content) * 5 // 8])
    assert [result.givens for result in results[:2]] == puzzles[:2]
    assert "cut short" in results[-1].message


def handmade(size="600 800", drawing=b"", more=b"", trailer=b""):
    return b"""%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 %s]/Contents 4 0 R>> endobj
4 0 obj <</Length %d/Filter/FlateDecode>> stream
%s
endstream endobj
%s
trailer <</Root 1 0 R %s>>
%%%%EOF""" % (size.encode(), len(packed := zlib.compress(drawing)), packed, more, trailer)


LOCK = b"5 0 obj <</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>> endobj" % (b"o" * 32, b"u" * 32)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7 and nothing else", "damaged"),
        (handmade(more=LOCK, trailer=b"/Encrypt 5 0 R/ID[(a)(a)]"), "needs a password"),
        (handmade("9000000 9000000"), "absurd size: 125,000.0 by 125,000.0 inches"),
    ],
    ids=["damaged", "locked", "vast"],
)
def test_a_bad_pdf_gets_one_error_with_its_cause(content, cause):
    (result,) = nonet.scan(content)
    assert result.status == "error"
    assert cause in result.message


def test_a_page_that_takes_too_long_is_given_up(monkeypatch, booklet):
    assert nonet.scan(handmade())[0].status == "no_grid"
    with monkeypatch.context() as patch:
        patch.setattr(pdf, "SECONDS", 1)
        (result,) = nonet.scan(handmade(drawing=b"0 0 m 600 9 l 590 800 l 9 790 l f\n" * 100_000))
    assert "too complex" in result.message
    assert nonet.scan(document(booklet[1][:1]))[0].status == "solved"


def test_the_real_booklet(data):
    results = nonet.scan(data / "pdf/booklet.pdf", pages="2-6")
    assert [result.status for result in results] == ["solved"] * 8
