"""The lab page in Chromium: the time that live training takes, and pen strokes replayed on the pad.

python benchmarks/digits_lab.py learning
python benchmarks/digits_lab.py doodles    # a sample of pendigits' test writers
"""

import os
import shutil
import sys
import tempfile
import threading
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

from nonet.digits import mnist
from nonet.training.digit_sets import pendigits
from nonet.training.synth.dice import Dice
from nonet.web.app import create_app
from nonet.web.server import configured, listen

DATA = Path(os.environ["NONET_DATA"], "digits").resolve()
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
DOODLES = 300

# The mouse puts the pen down and lifts it. The moves between are sent from within the page, since
# a round trip for each would take an hour.
MOVES = """(pad, points) => points.forEach(([clientX, clientY]) =>
    pad.dispatchEvent(new PointerEvent("pointermove", {clientX, clientY, isPrimary: true})))"""
CLIMB = """() => new Promise((resolve) => {
    const [accuracy, started] = [document.querySelector("#accuracy"), performance.now()];
    new MutationObserver(() => {
        if (parseFloat(accuracy.value) >= 95) resolve((performance.now() - started) / 1000);
    }).observe(accuracy, {childList: true});
    document.querySelector("#play").click();
})"""


def learning(page):
    for _ in range(5):
        page.reload()
        expect(page.locator("#verdicts")).to_contain_text("reads", timeout=30_000)
        print(f"95% after {page.evaluate(CLIMB):.1f} s")


def doodles(page):
    dice, pad, right = Dice(0), page.locator("#pad").bounding_box(), 0
    for pen in dice.sample(pendigits(DATA, "test"), DOODLES):
        points, size = np.concatenate(pen.shape), dice.uniform(0.15, 0.8)
        zoom = size / np.ptp(points, axis=0).max()
        corner = 0.05 + (0.9 - zoom * np.ptp(points, axis=0)) * dice.arrays.random(2)
        page.dispatch_event("#clear", "click")
        page.fill("#pen", str(int(np.clip(280 * size * dice.scale(0.01, 0.18), 2, 36))))
        for stroke in pen.shape:
            path = (corner + zoom * (stroke - points.min(0))) * pad["width"] + (pad["x"], pad["y"])
            page.mouse.move(*path[0])
            page.mouse.down()
            page.eval_on_selector("#pad", MOVES, path.tolist())
            page.mouse.up()
        page.wait_for_selector(".reading[aria-busy=false]")
        right += page.text_content("#digit") == str(pen.digit)
    print(f"{right} of {DOODLES} read right")


with tempfile.TemporaryDirectory() as cache, listen("127.0.0.1", 0) as listener:
    os.environ.update(XDG_CACHE_HOME=cache, NONET_MNIST_URL=(DATA / "mnist").as_uri())
    mnist.fetch()
    threading.Thread(target=configured(create_app()).run, args=([listener],), daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{listener.getsockname()[1]}/lab")
        {"learning": learning, "doodles": doodles}[sys.argv[1]](page)
