"""Wall time and peak memory of every feature, on a usual input and on a large one, as Markdown.

python benchmarks/everything.py [commands] [calls] [WORD]    WORD keeps only the rows that hold it
"""

import shlex
import sys
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

import av
import httpx
from PIL import Image
from timing import NONET, timed
from video import pages
from web import EXAMPLES, encoded, serving, shot

import nonet
from nonet.render.sheet import sheet
from nonet.training.synth.footage import footage

FOLDER = Path("runs/everything")  # inputs are made once and kept
HARD = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"

# What to run, with {} for each of its inputs.
COMMANDS = [
    ("--help", [""]),
    ("solve {}", ["one.txt", "photo.jpg", "12-megapixels.jpg", "200-megapixels.jpg"]),
    ("solve {} -o out.jpg", ["photo.jpg", "12-megapixels.jpg", "200-megapixels.jpg"]),
    ("check {}", ["photo.jpg"]),
    ("read {} --format sdm", ["200-pages.pdf", "2000-pages.pdf"]),
    ("solve {}", ["1-minute.mp4", "10-minutes.mp4"]),
    ("solve {} -o out.mp4", ["1-minute.mp4"]),
    ("solve {} --format line", ["100000.csv", "1000000.csv"]),
    ("solve {} --json", ["100000.csv", "1000000.csv"]),
    ("solve {} --format csv", ["100000.csv"]),
    ("solve {}", ["10000.csv"]),
    ("check {} --json", ["100000.csv"]),
    ("read {} --format opensudoku", ["100000.csv", "1000000.csv"]),
    ("read {} --format sudokuwiki", ["100000.csv"]),
    ("hint {}", ["one.txt", "photo.jpg"]),
    ("hint {} -o out.jpg", ["photo.jpg"]),
    ("hint {} --all", ["hard.txt"]),
    ("hint {} --json", ["1000.csv", "10000.csv"]),
    ("rate {}", ["one.txt", "1000.csv", "10000.csv"]),
    ("generate -n {}", ["1", "10000", "100000"]),
    ("generate --level hard -n {}", ["100", "1000"]),
    ("generate -o out.pdf -n {}", ["100", "1000"]),
    ("anneal {} --json", ["one.txt", "1000.csv", "10000.csv"]),
    ("anneal {} -o out.gif", ["one.txt"]),
    ("digits predict {}", ["digit.png"]),
]


def make_video(path: str, seconds: int) -> None:
    """Three puzzles in turn, at 1280x720 and 30 frames a second."""
    if not Path("loop.mp4").exists():
        with av.open("loop.mp4", "w") as file:
            video = file.add_stream("libx264", 30, options={"preset": "veryfast", "bf": "0"})
            video.codec_context.width, video.codec_context.height = 1280, 720
            for page, _, dice in pages(3, "everything"):
                for frame in islice(footage(page, dice), 200):
                    file.mux(video.encode(av.VideoFrame.from_ndarray(frame.pixels)))
            file.mux(video.encode())
    with av.open(path, "w") as file, av.open("loop.mp4") as loop:
        video = file.add_stream_from_template(source := loop.streams.video[0])
        for lap in range(seconds // 20):
            loop.seek(0)
            for packet in loop.demux(source):
                if packet.dts is not None:
                    packet.pts = packet.dts = packet.pts + lap * source.duration
                    packet.stream = video
                    file.mux(packet)


def make_inputs() -> None:
    puzzles = nonet.generate(100_000, seed=10)
    Path("one.txt").write_text(puzzles[0])
    Path("hard.txt").write_text(HARD)
    rows = [f"{p.replace('.', '0')},{nonet.solve(p).solution}\n" for p in puzzles]
    for count in (1000, 10_000, 100_000, 1_000_000):
        Path(f"{count}.csv").write_text("quizzes,solutions\n" + "".join((rows * 10)[:count]))
    for count in (20, 200, 2000):  # four puzzles a page, and twelve answers
        Path(f"{count}-pages.pdf").write_bytes(sheet(puzzles[: 3 * count]))
    Path("photo.jpg").write_bytes((EXAMPLES / "in-progress.jpg").read_bytes())
    Path("12-megapixels.jpg").write_bytes(encoded(large := shot((4032, 3024))))
    Path("200-megapixels.jpg").write_bytes(encoded(large.resize((16320, 12240))))
    make_video("1-minute.mp4", 60)
    make_video("10-minutes.mp4", 600)
    Image.open(EXAMPLES / "newspaper.jpg").crop((188, 76, 228, 122)).save("digit.png")


def commands(word: str) -> None:
    print("| nonet ... | input | seconds | MB |\n| --- | --- | --- | --- |")
    for command, inputs in COMMANDS:
        for name in inputs:
            if word in (line := command.format(name)):
                costs = []
                while len(costs) < 3 and sum(cost.seconds for cost in costs) < 12:
                    costs.append(timed(*NONET, *shlex.split(line), keep=False)[0])
                seconds, megabytes = min(costs)
                shown = command.replace(" {}", "" if "-n {}" not in command else " N")
                print(f"| `{shown}` | {name} | {seconds:.2f} | {megabytes:.0f} |", flush=True)


def milliseconds(call: Callable[[], object]) -> str:
    times = []
    while len(times) < 3 or (sum(times) < 1 and len(times) < 200):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return f"{float(f'{1000 * median(times):.2g}'):g}"


def calls(word: str) -> None:
    text, photo = Path("one.txt").read_text(), Path("photo.jpg").read_bytes()
    jobs = [
        ("solve", "one.txt", nonet.solve),
        ("check", "one.txt", nonet.check),
        ("hint", "one.txt", nonet.hint),
        ("hint", "hard.txt", nonet.hint),
        ("rate", "one.txt", nonet.rate),
        ("rate", "hard.txt", nonet.rate),
        ("export", "one.txt", lambda text: nonet.solve(text).export()),
        *(("scan", name, nonet.scan) for name in ("photo.jpg", "12-megapixels.jpg")),
        *(
            ("scan", name, nonet.scan)
            for name in ("200-megapixels.jpg", "20-pages.pdf", "1000.csv")
        ),
    ]
    with serving() as (link, _), httpx.Client(timeout=60, trust_env=False) as client:
        print("| call | input | Python, ms | HTTP, ms |\n| --- | --- | --- | --- |")
        for route, name, function in jobs:
            if word in f"{route} {name}":
                content = Path(name).read_bytes()
                argument = content.decode() if name.endswith(".txt") else content
                post = partial(client.post, f"{link}api/{route}", content=content)
                post().raise_for_status()
                times = milliseconds(partial(function, argument)), milliseconds(post)
                print(f"| `{route}` | {name} | {' | '.join(times)} |", flush=True)
    for name, source, call in (
        ("draw", "photo.jpg", partial(nonet.draw, photo, nonet.scan(photo))),
        ("generate", "1", nonet.generate),
        ("anneal", "one.txt", partial(nonet.anneal, text)),
    ):
        print(f"| `{name}` | {source} | {milliseconds(call)} | |")


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    parts = [part for part in (commands, calls) if part.__name__ in sys.argv]
    words = [word for word in sys.argv[1:] if word not in ("commands", "calls")]
    with chdir(FOLDER):
        if not Path("digit.png").exists():
            make_inputs()
        for part in parts or (commands, calls):
            part(" ".join(words))
