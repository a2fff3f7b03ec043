"""Time `nonet solve --format line` on ten million easy puzzles, written to /dev/null."""

import os
import tempfile
from pathlib import Path

from timing import NONET, Cost, timed

LINES = 10_000_000


def solve(path: Path, *options: str) -> Cost:
    return timed(*NONET, "solve", path, "--format", "line", *options, keep=False)[0]


def main() -> None:
    small = Path(os.environ["NONET_DATA"], "puzzles/easy.txt")
    text = small.read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "easy.txt")
        with large.open("wb") as file:
            file.writelines([text] * (LINES // text.count(b"\n")))
        start_up = min(solve(small).seconds for _ in range(3))
        for options in (("--jobs", "1"), ()):
            seconds, megabytes = min(solve(large, *options) for _ in range(2))
            rate = LINES / (seconds - start_up) / 1e6
            print(
                f"{' '.join(options) or 'all cores'}: {rate:.1f} million lines a second "
                f"after {start_up:.2f} s of start-up, in {megabytes:.0f} MB"
            )


if __name__ == "__main__":
    main()
