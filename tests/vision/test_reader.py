"""The shipped networks, on pictures as people take and save them."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageOps
from threadpoolctl import threadpool_info, threadpool_limits

import nonet
from nonet.inputs.drawing import drawn, save
from nonet.puzzle import cell_name
from nonet.vision.blas import one_blas_thread


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def clean_board(givens):
    return drawn(None, [nonet.solve(givens).unspoiled()])


@pytest.fixture
def photo(newspaper):
    return Image.open(newspaper.path).convert("RGB")


@pytest.mark.parametrize("name", ["newspaper", "in-progress", "app"])
def test_examples_are_read_exactly(examples, name):
    label = examples[name]
    (result,) = nonet.scan(label.path)
    assert (result.status, result.solution) == ("solved", label.solution)
    assert (result.givens, result.position.grid) == (label.givens, label.digits)
    assert list(result.mistakes) == label.mistakes
    assert result.record()["marks"] == label.marks


@pytest.mark.parametrize("angle", [20, 45, 90, 135, 180, 270, 310])
def test_any_rotation(photo, newspaper, angle):
    turned = photo.rotate(angle, Image.Resampling.BICUBIC, expand=True)
    assert nonet.scan(turned)[0].givens == newspaper.givens


@pytest.mark.parametrize("side", range(4))
@pytest.mark.parametrize("lost", [0.8, 1, 1.2])
def test_a_cut_off_row_does_not_shift_the_others(newspaper, side, lost):
    board = clean_board(newspaper.givens)
    (whole,) = nonet.scan(board)
    box = [0, 0, *board.size]
    edge = whole.lattice.corners[0 if side < 2 else 2, side % 2]
    box[side] = round(edge + lost * whole.lattice.pitch * (1 if side < 2 else -1))
    (result,) = nonet.scan(board.crop(box))
    assert result.status in ("unsure", "no_grid") or result.solution == newspaper.solution
    if result.lattice:
        misses = result.lattice.nodes + box[:2] - whole.lattice.nodes
        assert np.abs(misses).max() < 0.6 * whole.lattice.pitch


def test_a_mirrored_photo_is_put_right(photo, newspaper):
    assert nonet.scan(ImageOps.mirror(photo))[0].givens == newspaper.givens


@pytest.mark.parametrize("side", [720, 3200])
@pytest.mark.parametrize("orientation", [3, 6, 8])
def test_corners_are_in_the_picture_as_displayed(photo, newspaper, orientation, side):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = saved(photo.resize((side, side * 3 // 4)), "JPEG", exif=exif)
    (from_file,) = nonet.scan(content)
    (displayed,) = nonet.scan(np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(content)))))
    assert from_file.givens == newspaper.givens
    assert np.abs(np.subtract(from_file.corners, displayed.corners)).max() < side / 100


@pytest.mark.parametrize(
    ("format", "mode"),
    [
        *[(format, "RGB") for format in ("PNG", "WEBP", "AVIF", "TIFF", "BMP")],
        *[("GIF", "P"), ("JPEG", "L"), ("JPEG", "CMYK"), ("TIFF", "CMYK"), ("PNG", "P")],
        *[("PNG", "LA"), ("WEBP", "RGBA"), ("TIFF", "F")],
    ],
)
def test_formats_and_modes_whatever_the_suffix(photo, newspaper, tmp_path, format, mode):
    (path := tmp_path / "é picture.txt").write_bytes(saved(photo.convert(mode), format))
    assert nonet.scan(path)[0].givens == newspaper.givens


def test_heic(newspaper):
    assert nonet.scan(Path(__file__).with_name("newspaper.heic"))[0].givens == newspaper.givens


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
def test_sixteen_bits(photo, newspaper, format):
    deep = Image.fromarray(np.asarray(photo.convert("L")).astype(np.uint16) * 257)
    assert nonet.scan(saved(deep, format))[0].givens == newspaper.givens


@pytest.mark.parametrize("ink", ["black", "white"])
def test_ink_on_a_transparent_ground(newspaper, ink):
    board = clean_board(newspaper.givens)
    image = Image.new("RGBA", board.size, ink)
    image.putalpha(ImageOps.invert(board.convert("L")))
    assert nonet.scan(saved(image, "PNG"))[0].givens == newspaper.givens


@pytest.mark.parametrize("side", [300, 180])
def test_a_small_grid_on_a_large_page(newspaper, side):
    page = Image.new("RGB", (3000, 4000), "white")
    page.paste(clean_board(newspaper.givens).resize((side, side)), (2100, 2900))
    assert nonet.scan(saved(page, "JPEG", quality=90))[0].givens == newspaper.givens


def test_the_puzzle_comes_before_yesterdays_answer():
    today, yesterday = nonet.generate(2, seed=2)
    page = Image.new("RGB", (1200, 700), "white")
    page.paste(clean_board(nonet.solve(yesterday).solution).resize((560, 560)), (20, 70))
    page.paste(clean_board(today).resize((520, 520)), (620, 90))
    assert [r.givens for r in nonet.scan(page)] == [today, nonet.solve(yesterday).solution]


def test_a_misprint_stays_a_misprint():
    (result,) = nonet.scan(clean_board("88" + nonet.generate(seed=4)[0][2:]))
    assert (result.status, result.givens[:2]) == ("no_solution", "88")
    assert "two 8s in row 1: r1c1, r1c2" in result.message


def test_a_finger_over_a_given_is_doubted_until_the_user_says(photo, newspaper):
    cell = nonet.Grid(newspaper.givens).filled[0]
    x, y = nonet.scan(photo)[0].lattice.cell_centres()[cell]
    ImageDraw.Draw(photo).rounded_rectangle((x - 36, -50, x + 36, y + 32), 34, (205, 150, 125))
    assert cell_name(cell) in nonet.scan(photo)[0].uncertain
    (settled,) = nonet.scan(photo, cells={cell_name(cell): newspaper.givens[cell]})
    assert (settled.givens, settled.solution) == (newspaper.givens, newspaper.solution)


def test_a_cropped_row_never_gives_another_solution(photo, newspaper):
    for foot in range(400, 640, 20):
        for result in nonet.scan(photo.crop((0, 0, photo.width, foot))):
            assert result.solution in (None, newspaper.solution)


@pytest.mark.parametrize("size", [(1, 1), (1, 5000), (40_000, 3), (640, 480)])
def test_noise_of_any_shape_has_no_grid(size):
    noise = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    assert [result.status for result in nonet.scan(noise)] == ["no_grid"]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF"])
@pytest.mark.parametrize("kept", [0.0001, 0.5])
def test_a_truncated_picture_is_an_error(photo, format, kept):
    content = saved(photo, format)
    (result,) = nonet.scan(content[: 16 + int(kept * len(content))])
    assert result.status == "error"
    assert "damaged" in result.message


@pytest.mark.parametrize("side", [17_000, 100_000])
def test_a_huge_picture_is_refused_from_its_header(side):
    content = bytearray(saved(Image.new("L", (1, 1)), "PNG"))
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    assert "over 260 megapixels" in nonet.scan(content)[0].message


def test_two_hundred_megapixels(photo, newspaper):
    huge = photo.convert("L").resize((16_320, 12_240), Image.Resampling.NEAREST)
    assert nonet.scan(saved(huge, "JPEG"))[0].givens == newspaper.givens


def test_the_solution_is_drawn_only_in_empty_cells(photo, newspaper):
    results = nonet.scan(photo)
    changed = (np.asarray(nonet.draw(photo, results)) != np.asarray(photo)).any(2)
    for cell, (x, y) in enumerate(results[0].lattice.cell_centres().astype(int)):
        assert changed[y - 15 : y + 15, x - 15 : x + 15].any() == (newspaper.givens[cell] == ".")


def test_settled_cells_go_to_the_grid_that_was_unsure():
    main, other = nonet.generate(2, seed=2)
    cell, smudged = other.filled[9], clean_board(other)
    x, y = 80 * (cell % 9 + 0.75), 80 * (cell // 9 + 0.75)
    ImageDraw.Draw(smudged).ellipse((x - 50, y - 50, x + 50, y + 50), (205, 150, 125))
    page = Image.new("RGB", (1400, 800), "white")
    page.paste(clean_board(main), (20, 20))
    page.paste(smudged.resize((520, 520)), (840, 100))
    assert [result.status for result in nonet.scan(page)] == ["solved", "unsure"]
    results = nonet.scan(page, cells={cell_name(cell): other[cell]})
    assert [result.givens for result in results] == [main, other]


def test_blas_is_held_to_one_thread_only_while_someone_reads():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, first, second = threads(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)  # readers on two threads need not finish in order
        assert threads() <= {1}
        second.__exit__(None, None, None)
        assert threads() == before


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "avif", "tif"])
def test_a_drawing_is_upright_and_keeps_no_metadata(photo, tmp_path, suffix):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "secret"
    content = saved(photo.resize((2400, 1800)), "JPEG", exif=exif, comment="secret", xmp=b"secret")
    save(nonet.draw(content, nonet.scan(content)), path := tmp_path / f"drawn.{suffix}")
    assert b"secret" not in path.read_bytes()
    assert ImageOps.exif_transpose(Image.open(path)).size == (1800, 2400)
