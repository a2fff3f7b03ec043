"""Time `nonet solve --format line` on ten million easy puzzles, written to /dev/null."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LINES = 10_000_000


def run(path: Path, *options: str) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    command = [sys.executable, "-m", "nonet", "solve", path, "--format", "line", *options]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0, "a puzzle was not solved"
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    small = Path(os.environ["NONET_DATA"], "puzzles/easy.txt")
    text = small.read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "easy.txt")
        with large.open("wb") as file:
            file.writelines([text] * (LINES // text.count(b"\n")))
        start_up = min(run(small)[0] for _ in range(3))
        for options in (("--jobs", "1"), ()):
            seconds, megabytes = min(run(large, *options) for _ in range(2))
            rate = LINES / (seconds - start_up) / 1e6
            print(
                f"{' '.join(options) or 'all cores'}: {rate:.1f} million lines a second "
                f"after {start_up:.2f} s of start-up, in {megabytes:.0f} MB"
            )


if __name__ == "__main__":
    main()
