import gzip
import hashlib
import json
import re
from contextlib import ExitStack

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from nonet.digits import mnist
from nonet.digits.framing import frame
from nonet.training.digit_sets import pendigits
from nonet.training.digits.other_hands import HELD_OUT_PENS, doodle
from nonet.training.synth.dice import Dice
from nonet.web import lab

# Strokes on a pad of 100 by 100.
SHAPES = {
    0: [[(50, 10), (28, 24), (22, 52), (30, 80), (50, 90), (70, 78), (77, 48), (70, 20), (48, 10)]],
    1: [[(50, 10), (48, 90)]],
    2: [[(25, 28), (40, 12), (62, 14), (70, 34), (24, 86), (78, 86)]],
    3: [[(28, 16), (55, 10), (70, 26), (46, 47), (74, 62), (62, 86), (26, 86)]],
    4: [[(38, 10), (18, 60), (82, 60)], [(64, 25), (62, 92)]],
    5: [[(74, 12), (34, 12), (30, 46), (58, 42), (74, 64), (58, 88), (26, 84)]],
    6: [[(62, 10), (34, 36), (26, 70), (46, 90), (70, 74), (58, 52), (28, 62)]],
    7: [[(20, 14), (78, 12), (42, 90)]],
    8: [[(68, 20), (48, 10), (30, 26), (70, 68), (50, 90), (28, 72), (68, 20)]],
    9: [[(70, 22), (48, 10), (28, 28), (44, 48), (70, 26), (64, 92)]],
}


def strokes_of(digit):
    return [np.array(stroke, float) for stroke in SHAPES[digit]]


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    """A folder that passes for MNIST, with doodles of each digit."""
    folder, dice = tmp_path_factory.mktemp("mirror"), Dice(0)
    labels = np.array([*SHAPES] * 3, np.uint8)
    frames = np.stack([frame(doodle(strokes_of(digit), dice)) for digit in labels])
    for name in mnist.CHECKSUMS:
        array = frames if "images" in name else labels
        header = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">i4").tobytes()
        (folder / name).write_bytes(gzip.compress(header + array.tobytes()))
    return folder


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path, made_up):
    sums = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in made_up.iterdir()}
    monkeypatch.setattr(mnist, "CHECKSUMS", sums)
    monkeypatch.setattr(mnist, "folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("NONET_MNIST_URL", made_up.as_uri())


def draw(page, strokes, corner=(0.1, 0.1), size=0.8):
    """Clear the pad, replay the strokes with the mouse, and wait for the last reading."""
    page.click("#clear")
    page.locator("#pad").scroll_into_view_if_needed()
    pad, points = page.locator("#pad").bounding_box(), np.concatenate(strokes)
    for stroke in strokes:
        shares = corner + size * (stroke - points.min(0)) / np.ptp(points, axis=0).max()
        for number, (x, y) in enumerate(shares * pad["width"] + (pad["x"], pad["y"])):
            page.mouse.move(x, y)
            if not number:
                page.mouse.down()
        page.mouse.up()
    return reading(page)


def reading(page):
    expect(page.locator(".reading")).to_have_attribute("aria-busy", "false")
    return page.locator("#digit").text_content()


def ink_in(page, canvas):
    script = "canvas => [...canvas.getContext('2d').getImageData(0, 0, 28, 28).data]"
    return np.array(page.eval_on_selector(canvas, script))[::4].reshape(28, 28)


def test_doodling_needs_no_data(page):
    page.goto("/lab")
    assert draw(page, strokes_of(4)) == "4"
    assert len(page.locator("#chances li").all()) == 10
    assert re.fullmatch(r"4(9\d|100)%", page.locator("#chances .best").text_content())
    expect(page.locator("#play")).to_be_disabled()
    page.click("#clear")
    assert reading(page) == ""
    assert not mnist.folder().exists()


def test_the_switches_change_what_the_network_sees(page):
    page.goto("/lab")
    assert draw(page, strokes_of(2), corner=(0.05, 0.05), size=0.3) == "2"
    assert ink_in(page, "#seen")[14:].any()
    page.uncheck("#centre")
    reading(page)
    assert not ink_in(page, "#seen")[14:].any()
    assert len(np.unique(ink_in(page, "#seen"))) > 2
    page.uncheck("#blur")
    reading(page)
    assert np.unique(ink_in(page, "#seen")).tolist() == [0, 255]


def test_a_finger_draws_on_a_dark_phone(browser, open_page):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "color_scheme": "dark"}
    with open_page(browser, **phone) as page:
        page.goto("/lab")
        pad, touch = page.locator("#pad").bounding_box(), page.context.new_cdp_session(page)
        for number, (x, y) in enumerate(strokes_of(7)[0] * pad["width"] / 100):
            event = {"type": "touchMove" if number else "touchStart"}
            point = {"x": pad["x"] + x, "y": pad["y"] + y}
            touch.send("Input.dispatchTouchEvent", event | {"touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(page.locator("#digit")).to_have_text("7")
        assert page.evaluate("[document.documentElement.scrollWidth, scrollY]") == [360, 0]


def test_real_strokes_are_read(page, data):
    pens = [pen for pen in pendigits(data / "digits", "train") if pen.writer == HELD_OUT_PENS[0]]
    page.goto("/lab")
    dice = Dice(0)
    for pen in {pen.digit: pen for pen in pens}.values():
        page.fill("#pen", str(dice.randint(2, 12)))
        strokes = [
            np.vstack([stroke[:: 1 + len(stroke) // 16], stroke[-1:]]) for stroke in pen.shape
        ]
        corner = dice.arrays.uniform(0.03, 0.35, 2)
        assert draw(page, strokes, corner, dice.uniform(0.35, 0.6)) == str(pen.digit)


def test_download_train_doodle_save_and_restore(page, tmp_path):
    page.goto("/lab")
    page.click("#train .offer button")
    expect(page.locator("#verdicts")).to_contain_text("right")
    page.click("#play")
    expect(page.locator("#accuracy")).to_have_text("100.0%")
    expect(page.locator("#examples canvas")).to_have_count(12)
    page.check("[name=reader][value=live]")
    assert draw(page, strokes_of(7)) == "7"
    assert ink_in(page, "#real").any()

    page.click("#play")
    with page.expect_download() as saved:
        page.click("#save")
    saved.value.save_as(weights := tmp_path / "weights.npz")
    seen = f"{np.load(weights)['seen']:,}"
    page.wait_for_timeout(300)
    assert page.locator("#count").text_content() == seen  # it is paused

    page.select_option("#start", "zero")
    expect(page.locator("#count")).to_have_text("0")
    expect(page.locator("#certainty")).to_have_text("10.0% sure")
    page.set_input_files("#weights", __file__)
    expect(page.locator(".toasts")).to_contain_text("not a file of weights")
    page.set_input_files("#weights", weights)
    expect(page.locator("#count")).to_have_text(seen)
    expect(page.locator("#digit")).to_have_text("7")
    page.click("#another")
    expect(page.locator("#verdicts")).to_contain_text("Yours reads")


def test_it_slows_to_one_example_at_a_time(page):
    mnist.fetch()
    page.goto("/lab")
    page.fill("#speed", "0")
    page.fill("#hidden", "3")
    page.click("#play")
    expect(page.locator("#count")).to_have_text(re.compile(r"^[1-9]$"))
    expect(page.locator("#portraits canvas")).to_have_count(3)


def test_a_failed_download_can_be_tried_again(page, monkeypatch, tmp_path):
    monkeypatch.setenv("NONET_MNIST_URL", tmp_path.as_uri())
    page.goto("/lab")
    page.click("#demo .offer button")
    expect(page.locator(".toasts")).to_contain_text("Cannot download")
    expect(page.locator("#demo .offer button")).to_be_enabled()
    assert "502" in page.errors.pop()


def test_doodles_over_http(client):
    picture = cv2.imencode(".png", doodle(strokes_of(2), Dice(0)))[1].tobytes()
    assert client.post("/api/digits/doodle", content=picture).json()["digit"] == 2
    assert client.post("/api/digits/doodle", content=picture[:60]).status_code == 422
    assert client.get("/api/digits/sample").status_code == 409


def ask(line, **order):
    line.send(json.dumps(order))
    return json.loads(line.recv())


@pytest.fixture
def visit(server):
    mnist.fetch()
    with ExitStack() as lines:
        address = server.replace("http", "ws") + "/api/digits/live"
        yield lambda: lines.enter_context(connect(address, proxy=None))


def test_each_visitor_has_a_network_up_to_the_limit(visit):
    lines = [visit() for _ in range(lab.MOST_NETWORKS)]
    counts = range(1, len(lines) + 1)
    assert [
        ask(it, do="learn", examples=n)["seen"] for n, it in zip(counts, lines, strict=True)
    ] == [*counts]
    with pytest.raises(ConnectionClosed, match="the limit"):
        visit().recv()
    lines[0].close()
    ask(lines[1], do="begin")  # by its answer, the server has seen the other leave
    assert ask(visit(), do="begin")["seen"] == 0


def test_a_bad_order_costs_one_answer(visit):
    line = visit()
    assert "hidden" in ask(line, do="begin", hidden=501)["detail"]
    assert "examples" in ask(line, do="learn", examples=10**9)["detail"]
    assert "784" in ask(line, do="read", frame="AAAA")["detail"]
    assert "detail" in ask(line, do="dance")
    assert ask(line, do="begin", hidden=200)["hidden"] == 200
