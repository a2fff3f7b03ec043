import io

import pytest
from PIL import Image

import nonet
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
    pages[0].save(file, format, save_all=True, append_images=pages[1:])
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


def test_a_damaged_pdf_is_an_error():
    (result,) = nonet.scan(document([page([], 1)])[:300])
    assert (result.status, result.message) == ("error", "the PDF is damaged or cut short")
