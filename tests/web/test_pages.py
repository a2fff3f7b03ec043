"""The Sudoku page, in Chromium."""

import io
import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

import nonet
from nonet.formats import Format


def upload(page, content, name="puzzle.jpg"):
    page.locator("#file").set_input_files({"name": name, "mimeType": "", "buffer": content})


def saved(*pages, format="PNG"):
    file = io.BytesIO()
    pages[0].save(file, format, save_all=True, append_images=pages[1:])
    return file.getvalue()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def digits(page):
    """What the board shows, as 81 characters."""
    return page.get_by_role("gridcell").evaluate_all(
        "cells => cells.map(cell => cell.firstChild.textContent || '.').join('')"
    )


def says(page, text):
    expect(page.locator("#note p")).to_contain_text(text)


def blue_pixels(page):
    """Of the photo, whose paper has none."""
    return page.locator("#photo canvas").evaluate(
        """canvas => canvas.getContext('2d').getImageData(0, 0, 900, 900).data
            .filter((blue, i, all) => i % 4 == 2 && blue > all[i - 2] + 100).length"""
    )


@pytest.fixture
def scanned(page, in_progress):
    page.goto("/")
    upload(page, in_progress.path.read_bytes())
    says(page, "one solution")
    return page


def test_the_navigation_marks_the_current_page(page):
    page.goto("/")
    links = page.get_by_role("navigation").get_by_role("link")
    expect(links).to_have_text(["Sudoku", "Digits", "Cooling"])
    expect(links.first).to_have_attribute("aria-current", "page")


def test_upload_check_fix_hint_and_export(scanned, in_progress):
    page = scanned
    assert digits(page) == in_progress.digits
    expect(page.locator(".wrong, .solution")).to_have_count(0)

    press(page, "Check")
    expect(page.locator("#r4c2")).to_have_accessible_name("Row 4, column 2, entry 6, wrong")
    assert digits(page) == in_progress.digits
    press(page, "Hint")
    says(page, "First fix r4c2")

    page.locator("#r4c2").click()
    expect(page.locator("#crop")).to_have_accessible_name("r4c2 in your picture")
    press(page, "5")
    press(page, "Check")
    says(page, "No mistakes")

    before, told = digits(page), []
    for button in ("Hint", "Tell me more", "Tell me more"):
        last = page.locator("#note p").inner_text()
        press(page, button)
        expect(page.locator("#note p")).not_to_have_text(last)
        expect(page.locator("#drawing svg > *").first).to_be_attached()
        told.append(page.locator("#note p").inner_text())
    assert len(set(told)) == 3
    assert digits(page) == before
    press(page, "Apply")
    (cell,) = (cell for cell, digit in enumerate(digits(page)) if digit != before[cell])
    assert digits(page)[cell] == in_progress.solution[cell]

    press(page, "Export")
    expect(page.locator("#exports li")).to_have_count(len(Format) + 1)
    link = page.get_by_role("link", name="SudokuWiki").get_attribute("href")
    assert nonet.solve(link).position.grid == digits(page)
    with page.expect_download() as download:
        press(page, "Download OpenSudoku 2")
    assert nonet.scan(download.value.path())[0].position.grid == digits(page)


def test_solve_shows_on_the_board_and_the_photo_until_hidden(scanned, in_progress):
    page = scanned
    assert blue_pixels(page) == 0
    press(page, "Solve")
    expect(page.locator("#r4c2")).to_have_accessible_name(re.compile("wrong, should be 5"))
    assert digits(page)[30:] == in_progress.solution[30:]
    press(page, "Export")
    with page.expect_download() as download:
        press(page, "Download the picture")
    assert Image.open(download.value.path()).size == (1200, 1200)
    assert blue_pixels(page) > 5000
    press(page, "Close")
    press(page, "Hide")
    assert digits(page) == in_progress.digits
    assert blue_pixels(page) == 0


def test_reveal_and_difficulty(scanned, in_progress):
    page = scanned
    page.locator("#r1c2").click()
    press(page, "Reveal cell")
    says(page, "r1c2 is 1")
    assert digits(page) == in_progress.solution[:2] + in_progress.digits[2:]
    press(page, "Difficulty")
    expect(page.locator("#rate")).to_contain_text(f"{nonet.rate(in_progress.givens).rating:.1f}")


def test_the_keyboard_writes_every_role_and_undoes(scanned):
    page, cell = scanned, scanned.locator("#r1c2")
    for keys, name in [
        ("ArrowRight ArrowRight 7", "entry 7"),
        ("m 3 1 4 3", "marks 1 4"),
        ("g 1", "given 1"),
        ("e 9", "given 1"),
        ("g Delete", "empty"),
        ("Control+z Control+z", "marks 1 4"),
        ("Control+y", "given 1"),
    ]:
        for key in keys.split():
            page.keyboard.press(key)
        expect(cell).to_have_accessible_name(f"Row 1, column 2, {name}")
    expect(cell).to_be_focused()


def test_a_clash_is_named_and_marked(scanned):
    scanned.locator("#r1c2").click()
    scanned.keyboard.type("g3")
    says(scanned, "No solution: two 3s in row 1")
    expect(scanned.locator(".clashing")).to_have_count(2)


def test_the_position_survives_a_reload_and_a_new_scan(scanned, newspaper):
    page = scanned
    page.locator("#r1c2").click()
    page.keyboard.type("7")
    mine = digits(page)
    page.reload()
    says(page, "one solution")
    assert digits(page) == mine
    expect(page.locator("#photo")).to_be_visible()
    upload(page, newspaper.path.read_bytes())
    expect(page.locator("#r1c2")).to_have_text("3")
    press(page, "Undo")
    assert digits(page) == mine


def test_two_tabs_keep_in_step(scanned):
    other = scanned.context.new_page()
    other.goto("/")
    other.locator("#r1c2").click()
    other.keyboard.type("7")
    expect(scanned.locator("#r1c2")).to_have_text("7")


@pytest.mark.parametrize("stored", ["{cut", '{"format": 2, "game": {}}', '{"format": 1}', "null"])
def test_a_position_that_cannot_be_read_is_kept(page, stored):
    page.goto("/")
    page.evaluate("text => localStorage.setItem('nonet.position', text)", stored)
    page.reload()
    expect(page.get_by_text("left as it is")).to_be_visible()
    press(page, "Newspaper")
    says(page, "one solution")
    page.reload()
    says(page, "one solution")
    assert page.evaluate("localStorage.getItem('nonet.position')") == stored


def test_an_unsure_reading_gives_no_answer_until_its_cells_are_confirmed(page, newspaper):
    def with_doubts(route):
        sight = route.fetch().json()
        corrections = [{"cell": "r1c4", "seen": "8", "read": "6"}]
        doubts = {"status": "unsure", "uncertain": ["r1c2", "r1c4"], "corrections": corrections}
        sight["grids"][0] |= doubts
        route.fulfill(json=sight)

    page.route("/app/look", with_doubts)
    page.goto("/")
    press(page, "Newspaper")
    says(page, "depends on 2 doubtful cells")
    expect(page.locator("#r1c2")).to_have_accessible_name(re.compile("doubtful"))
    expect(page.locator("#r1c4")).to_have_accessible_name(re.compile("corrected"))
    with page.expect_response("/app/ask/solve*"):
        press(page, "Solve")
    assert digits(page) == newspaper.givens
    press(page, "Review")
    says(page, "Is this a given 3?")
    press(page, "Confirm")
    says(page, "looked like 8")
    press(page, "Confirm")
    press(page, "Solve")
    says(page, "Solved")
    assert digits(page) == newspaper.solution


def test_each_grid_of_a_document_can_be_picked_and_keeps_its_work(page, newspaper, in_progress):
    pictures = [Image.open(example.path) for example in (newspaper, in_progress)]
    page.goto("/")
    upload(page, saved(*pictures, format="PDF"), "book.pdf")
    page.locator("#r1c1").click()
    page.keyboard.type("4")
    press(page, "2 · p. 2")
    expect(page.locator("#r1c1")).to_have_text("3")
    expect(page.locator("#photo")).to_be_visible()
    press(page, "1 · p. 1")
    assert digits(page) == "4" + newspaper.givens[1:]


def test_corners_can_be_dragged_onto_a_grid_that_was_not_found(page, newspaper):
    def not_found(route):
        sight = route.fetch().json()
        route.fulfill(json=sight | {"grids": [{"givens": None, "status": "no_grid"}]})

    page.route("/app/look", not_found)
    page.goto("/")
    upload(page, newspaper.path.read_bytes())
    expect(page.get_by_text("No grid was found")).to_be_visible()
    picture = page.locator(".stage")
    scale = picture.bounding_box()["width"] / Image.open(newspaper.path).width
    corners = nonet.scan(newspaper.path)[0].corners
    for handle, (x, y) in zip(page.locator(".handle").all(), corners, strict=True):
        handle.drag_to(picture, target_position={"x": x * scale + 3, "y": y * scale - 3})
    with page.expect_request("/app/look-again*") as sent:
        press(page, "Read this grid")
    marked = [float(pixel) for pixel in re.findall(r"corner=([\d.]+)", sent.value.url)]
    assert marked == pytest.approx([pixel for corner in corners for pixel in corner], abs=8)
    says(page, "one solution")
    assert digits(page) == newspaper.givens


def test_how_it_saw_it(scanned, in_progress):
    press(scanned, "How it saw it")
    confidence = nonet.scan(in_progress.path)[0].confidence
    expect(scanned.locator("#insight td")).to_contain_text([f"{int(100 * c)}%" for c in confidence])
    expect(scanned.get_by_role("img", name="The grid, flattened")).to_be_visible()


def test_pasting_and_dropping(page, newspaper, in_progress):
    page.goto("/")
    page.locator("#paste").click()
    page.get_by_label("Puzzle text or link").fill(newspaper.givens[1:])
    press(page, "Read it")
    expect(page.locator("#pasting .notice")).to_contain_text("80")
    page.get_by_label("Puzzle text or link").fill(nonet.solve(newspaper.givens).export("sudokupad"))
    press(page, "Read it")
    says(page, "one solution")
    assert digits(page) == newspaper.givens

    transfer = page.evaluate_handle("new DataTransfer()")
    transfer.evaluate(
        "async held => held.items.add(new File([await (await fetch("
        "'/static/examples/app.webp')).blob()], 'dropped.webp'))"
    )
    page.dispatch_event("#board", "drop", {"dataTransfer": transfer})
    expect(page.locator("#name")).to_have_text("dropped.webp")

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", in_progress.givens)
    page.keyboard.press("ControlOrMeta+v")
    expect(page.locator("#name")).to_have_text("Pasted text")
    assert digits(page) == in_progress.givens


def test_names_and_text_stay_text(page, newspaper):
    name = "<b id=bold>a</b> & b.txt"
    page.goto("/")
    upload(page, json.dumps({"puzzle": name}).encode(), name)
    expect(page.locator("#trouble")).to_contain_text(name)
    upload(page, newspaper.givens.encode(), name)
    expect(page.locator("#name")).to_have_text(name)
    expect(page.locator("#bold")).to_have_count(0)


def test_a_phone_needs_no_sideways_scroll_and_every_control_has_a_name(browser, open_page):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    with open_page(browser, **phone) as page:
        page.goto("/")
        expect(page.locator("#take")).to_be_visible()
        page.get_by_role("button", name="Newspaper").tap()
        page.locator("#r1c1").tap()
        page.get_by_role("button", name="4", exact=True).tap()
        expect(page.locator("#r1c1")).to_have_accessible_name("Row 1, column 1, entry 4")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        keys = page.locator("#solve").evaluate("e => scrollY + e.getBoundingClientRect().bottom")
        assert keys <= 740
        tree = page.locator("body").aria_snapshot()
        assert not re.search(r"- (button|link|radio|combobox|gridcell|img)(:| \[|$)", tree, re.M)
