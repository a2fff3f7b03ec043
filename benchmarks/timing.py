"""Wall time and peak memory of a whole command. The benchmarks share it; it needs POSIX."""

import os
import subprocess
import sys
from typing import NamedTuple

NONET = [sys.executable, "-m", "nonet"]

# A child's peak starts from its parent's size, so a small process stands between.
_GO_BETWEEN = """
import os, resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[2:]).returncode
unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / unit
os.write(int(sys.argv[1]), f"{time.perf_counter() - start} {peak}".encode())
sys.exit(status not in (0, 1))  # 1 is an answer too: a mistake, or a puzzle with no solution
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of its largest process

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def timed(*command: object, keep: bool = True, **environment: str) -> tuple[Cost, bytes]:
    """Its cost, and its standard output if that is to be kept."""
    reading, writing = os.pipe()
    with os.fdopen(reading) as report, os.fdopen(writing, "w") as kept_open:
        output = subprocess.run(
            [sys.executable, "-c", _GO_BETWEEN, str(writing), *map(str, command)],
            env=os.environ | environment,
            pass_fds=[writing],
            stdout=subprocess.PIPE if keep else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=True,
        ).stdout
        kept_open.close()
        return Cost(*map(float, report.read().split())), output or b""
