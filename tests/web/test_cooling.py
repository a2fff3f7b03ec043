import json

import pytest
from playwright.sync_api import expect

import nonet
from nonet.puzzle import PEERS, is_solution

GENTLE = "275..1.9.....4...8.83....6.....9...5..14.28..5...8.....1....63.7...3.....5.6..427"
# For each cell, the digits that can be seen at more than half strength.
VISIBLE = """cells => cells.map((cell) => [...cell.children]
    .filter((mark) => getComputedStyle(mark).opacity > 0.5)
    .map((mark) => mark.textContent).join(""))
"""


def visible(page, board):
    return page.locator(f"#{board} > div").evaluate_all(VISIBLE)


def candidates(grid):
    left = ["".join(sorted(set("123456789") - {grid[p] for p in peers})) for peers in PEERS]
    return [held.strip(".") or digits for held, digits in zip(grid, left, strict=True)]


def test_the_route_gives_the_library_s_record(client, newspaper):
    record = client.post("/api/anneal?seed=3&network=potts&runs=2", json={"givens": GENTLE}).json()
    assert record == nonet.anneal(GENTLE, seed=3, network="potts", runs=2).record()
    record = client.post("/api/anneal", content=newspaper.path.read_bytes()).json()
    assert (record["status"], record["solution"]) == ("settled", newspaper.solution)


def test_an_unsure_board_is_not_annealed(client):
    board = {"givens": GENTLE, "status": "unsure", "uncertain": ["r1c1"]}
    answer = client.post("/app/cooling", json=board).json()
    assert (answer["status"], answer["solution"], "film" in answer) == ("unsure", None, False)


@pytest.mark.parametrize("query", ["seconds=6", "seconds=nan", "runs=0", "seed=-1", "network=x"])
def test_bad_choices_are_named(client, query):
    response = client.post(f"/api/anneal?{query}", json={"givens": GENTLE})
    assert response.status_code == 422
    assert response.json()["detail"].startswith(query.partition("=")[0])


@pytest.fixture
def still(browser, open_page):
    """The page, for someone who has asked that nothing move by itself."""
    with open_page(browser, reduced_motion="reduce") as page:
        page.goto("/cooling")
        expect(page.locator("#outcome")).to_contain_text("finds a solution")
        yield page


def test_it_plays_to_a_solution(page):
    page.goto("/cooling")
    with page.expect_response("**/app/cooling?*"):
        page.locator("[name=puzzle]").select_option("Gentle")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert is_solution("".join(visible(page, "network")), GENTLE)
    assert visible(page, "person") == visible(page, "network")


def test_step_and_scrub(still):
    film = nonet.anneal(still.locator("[name=puzzle]").input_value(), runs=1).film()
    for act, sweep in [
        (still.get_by_label("Step back").click, 0),
        (still.get_by_label("Step forward").click, 1),
        (lambda: still.get_by_role("slider").fill("40"), 40),
        (still.get_by_label("Step back").click, 39),
    ]:
        act()
        expect(still.locator("#sweep")).to_have_text(f"Sweep {sweep}")
        expect(still.locator("#broken")).to_have_text(str(film.trace.broken[sweep]))
        strengths = still.locator("#network span:not(.given)").evaluate_all(
            "marks => marks.map((mark) => +mark.style.getPropertyValue('--likely'))"
        )
        assert strengths == pytest.approx(film.boards[sweep][film.candidates], abs=0.01)


def test_a_textbook_run_starts_from_the_candidates_and_gets_stuck(still):
    still.get_by_label("Potts").check()
    expect(still.locator("#outcome")).to_contain_text("gets stuck")
    givens = still.locator("[name=puzzle]").input_value()
    singles = [digits if len(digits) == 1 else "." for digits in candidates(givens)]
    assert visible(still, "person") == candidates(singles)  # a lone candidate is sure at once


def test_a_pasted_puzzle_and_a_bad_one(still):
    still.locator("[name=puzzle]").select_option("typed")
    still.locator("textarea").fill("<b>12345</b>")
    expect(still.locator("#outcome.bad")).to_be_visible()
    expect(still.locator("#run")).to_be_hidden()
    still.locator("textarea").fill("\n".join(GENTLE[i : i + 9] for i in range(0, 81, 9)))
    expect(still.locator("#network .given")).to_have_text(list(GENTLE.replace(".", "")))


def test_the_board_of_the_sudoku_page_is_offered(still):
    game = {"id": "a", "name": "a", "variant": "classic", "givens": GENTLE, "entries": "." * 81}
    stored = {"format": 1, "game": game | {"marks": {}, "uncertain": [], "corrections": []}}
    still.evaluate("text => localStorage.setItem('nonet.position', text)", json.dumps(stored))
    still.reload()
    still.locator("[name=puzzle]").select_option("mine")
    expect(still.locator("#network .given")).to_have_text(list(GENTLE.replace(".", "")))
