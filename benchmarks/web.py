"""The web app's targets, on loopback, with `nonet serve` and Chromium on this same machine.

python benchmarks/web.py photo [PICTURE...]   from choosing a file until it is on the board
python benchmarks/web.py live                 a 1280x720 camera at 30 frames a second
python benchmarks/web.py load                 20 clients, 1,000 uploads, a tenth of them broken
"""

import io
import json
import math
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import httpx
import numpy as np
import psutil
from PIL import Image
from playwright.sync_api import Page, sync_playwright
from websockets.sync.client import connect

EXAMPLES = Path(__file__).parents[1] / "examples"
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

# From the file's change event to the end of the first frame that holds the digits and the photo.
STOPWATCH = """() => {
  window.elapsed = new Promise(done => {
    let start;
    addEventListener("change", () => start = performance.now(), {capture: true, once: true});
    const pen = document.querySelector("#photo canvas").getContext("2d");
    pen.drawImage = (...parts) => {
      delete pen.drawImage;
      pen.drawImage(...parts);
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    };
  });
}"""
# When each frame is shown with its overlay, and how long before that it was taken.
COUNTER = """() => {
  const pending = [], taken = new WeakMap();
  window.shown = [];
  const {postMessage} = Worker.prototype, {drawImage} = CanvasRenderingContext2D.prototype;
  Worker.prototype.postMessage = function (...message) {
    pending.push(performance.now());
    postMessage.apply(this, message);
  };
  window.Worker = class extends Worker {
    constructor(url) {
      super(url).addEventListener("message", ({data}) => taken.set(data.bitmap, pending.shift()));
    }
  };
  CanvasRenderingContext2D.prototype.drawImage = function (source, ...place) {
    if (taken.has(source)) shown.push([performance.now(), performance.now() - taken.get(source)]);
    drawImage.call(this, source, ...place);
  };
}"""
WATCH = "seconds => new Promise(done => setTimeout(done, 1000 * seconds, window.shown = []))"


@contextmanager
def serving() -> Iterator[tuple[str, psutil.Process]]:
    start, command = time.perf_counter(), [sys.executable, "-m", "nonet", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = server.stdout.readline().strip() or sys.exit("nonet serve did not start")
            print(f"ready in {time.perf_counter() - start:.1f} s")
            yield link, psutil.Process(server.pid)
        finally:
            server.terminate()


@contextmanager
def browsing(*flags: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        with playwright.chromium.launch(executable_path=path, args=[*FLAGS, *flags]) as browser:
            yield browser.new_page()


def encoded(image: Image.Image, format: str = "JPEG", quality: int = 92) -> bytes:
    image.save(file := io.BytesIO(), format, quality=quality)
    return file.getvalue()


def shot(size: tuple[int, int], sway: float = 0) -> Image.Image:
    """The pencilled example on a desk, with a sensor's grain, which a JPEG must pay for."""
    (width, height), frame = size, Image.new("RGB", size, "#6b5d50")
    page = Image.open(EXAMPLES / "in-progress.jpg").resize((height, height))
    page = page.rotate(3 * sway, Image.Resampling.BICUBIC, fillcolor="#6b5d50")
    frame.paste(page, (round((width - height) / 2 + 0.06 * height * sway), 0))
    grain = np.random.default_rng(round(1000 * abs(sway))).integers(-6, 7, (height, width, 1))
    return Image.fromarray((np.asarray(frame) + grain).clip(0, 255).astype(np.uint8))


def photo(*paths: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (generated := Path(folder, "generated.jpg")).write_bytes(encoded(shot((4032, 3024))))
        with serving() as (link, _), browsing() as page:
            page.goto(link)
            page.wait_for_timeout(2000)  # Chromium is still starting, which a user's would not be
            for path in (generated, *map(Path, paths)):
                times = []
                for _ in range(15):
                    page.evaluate("localStorage.clear()")
                    page.reload()
                    page.evaluate(STOPWATCH)
                    page.locator("#file").set_input_files(path)
                    times.append(page.evaluate("elapsed"))
                    assert page.locator(".given").count() >= 17
                pixels, size = math.prod(Image.open(path).size) / 1e6, path.stat().st_size / 1e6
                print(
                    f"{path.name}, {pixels:.1f} megapixels, {size:.1f} MB: first {times[0]:.0f} ms,"
                    f" median {median(times):.0f} ms, worst {max(times):.0f} ms"
                )


def live(seconds: int = 20) -> None:
    frames = [shot((1280, 720), math.sin(i / 60 * math.tau)) for i in range(60)]
    with tempfile.TemporaryDirectory() as folder, serving() as (link, _):
        with (clip := Path(folder, "clip.y4m")).open("wb") as file:
            file.write(b"YUV4MPEG2 W1280 H720 F30:1 Ip A1:1 C420jpeg\n")
            for frame in frames:
                luma, *colours = frame.convert("YCbCr").split()
                planes = luma, *(colour.reduce(2) for colour in colours)
                file.write(b"FRAME\n" + b"".join(plane.tobytes() for plane in planes))
        with browsing(
            "--use-fake-ui-for-media-stream",
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-video-capture={clip}",
        ) as page:
            page.add_init_script(f"({COUNTER})()")
            page.goto(f"{link}#live")
            page.get_by_role("radio", name="Solve").check()
            page.get_by_text("Solved.").wait_for()
            times, delays = np.array(page.evaluate(WATCH, seconds)).T
        by_second = np.bincount(((times - times[0]) // 1000).astype(int))[:-1]
        print(
            f"in Chromium: {1000 * (len(times) - 1) / np.ptp(times):.1f} frames a second"
            f" ({len(times)} in {seconds} s; worst second {by_second.min()}),"
            f" median second {median(by_second):.0f}, delay {median(delays):.0f} ms"
        )

        sent = [encoded(frame.resize((960, 540)), quality=80) for frame in frames] * 10
        with connect(f"ws{link[4:]}app/live", proxy=None, compression=None) as camera:
            camera.send("solve")
            start, tracked = time.perf_counter(), 0
            for frame in sent:
                camera.send(frame)
                tracked += bool(json.loads(camera.recv())["lattice"])
        rate = len(sent) / (time.perf_counter() - start)
        print(f"the server alone: {rate:.0f} frames a second, grid in {tracked} of {len(sent)}")


def load(count: str = "1000", clients: int = 20) -> None:
    dice, page = random.Random(0), Image.open(EXAMPLES / "newspaper.jpg")
    sound = [
        *(path.read_bytes() for path in sorted(EXAMPLES.glob("*.[jp][pn]g"))),
        encoded(shot((4032, 3024))),
        encoded(page, "PDF"),
        encoded(page, "WEBP"),
        encoded(page, "AVIF"),
    ]

    def upload(number: int) -> bytes:
        content = dice.choice(sound)
        if number % 10:
            return content
        cut = dice.randrange(len(content) // 2)
        return dice.choice([content[:cut], content[:12] + dice.randbytes(cut), dice.randbytes(cut)])

    uploads = list(map(upload, range(int(count))))
    with serving() as (link, server), httpx.Client(timeout=120, trust_env=False) as client:

        def send(number: int) -> tuple[int, str, float, int]:
            route, start = "api/scan" if number // 10 % 2 else "app/look", time.perf_counter()
            response = client.post(link + route, content=uploads[number])
            answer = response.json()
            records = answer.get("grids") if isinstance(answer, dict) else answer
            status = records[0]["status"] if records else "refused"
            status = f"{'sound' if number % 10 else 'broken'}: {response.status_code} {status}"
            return (
                response.status_code,
                status,
                time.perf_counter() - start,
                server.memory_info().rss,
            )

        start = time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:
            codes, statuses, waits, memory = zip(*pool.map(send, range(len(uploads))), strict=True)
        print(f"{len(uploads) / (time.perf_counter() - start):.0f} uploads a second")
    print(f"answers of 500 or more: {sum(code >= 500 for code in codes)}", dict(Counter(statuses)))
    print(
        f"wait: median {median(waits):.2f} s, 99th percentile {quantiles(waits, n=100)[-1]:.2f} s"
    )
    print(
        "MB in each tenth:", *(round(np.median(part) / 1e6) for part in np.array_split(memory, 10))
    )


if __name__ == "__main__":
    {"photo": photo, "live": live, "load": load}[sys.argv[1]](*sys.argv[2:])
