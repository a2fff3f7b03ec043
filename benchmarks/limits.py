"""Go far past each limit, with memory and time capped: the cost, and the last line of complaint.

python benchmarks/limits.py [WORD]    WORD keeps only the trials that hold it; it needs Linux
"""

import base64
import gzip
import shlex
import struct
import sys
import tempfile
import zlib
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

import av
import numpy as np
from timing import NONET, timed

CAPPED = ["timeout", "90", "prlimit", f"--data={4 << 30}"]
ROW = b"53..7....\n"


def png(side: int) -> bytes:
    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    rows = zlib.compress(bytes((side // 8 + 1) * side), 1)
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + rows) + chunk(b"IEND")


def pdf(pages: int = 1, side: int = 600, drawing: bytes = b"") -> bytes:
    packed, kids = zlib.compress(drawing), range(4, 4 + pages)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (pages, b" ".join(b"%d 0 R" % k for k in kids)),
        b"<</Filter/FlateDecode/Length %d>> stream\n%s\nendstream" % (len(packed), packed),
        *[b"<</Type/Page/Parent 2 0 R/Contents 3 0 R/MediaBox[0 0 %d %d]>>" % (side, side)] * pages,
    ]
    body = b"".join(b"%d 0 obj %s endobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer <</Root 1 0 R>>\n%%EOF"


def wide_video() -> bytes:
    with av.open("wide.avi", "w") as file:
        video = file.add_stream("mjpeg", 30, width=10_000, height=6000, pix_fmt="yuvj420p")
        file.mux(video.encode(av.VideoFrame.from_ndarray(np.zeros((6000, 10_000, 3), np.uint8))))
    return Path("wide.avi").read_bytes()


def code(size: int) -> bytes:
    return b"SCv7_32_" + base64.b32hexencode(zlib.compress(b" " * size)).lower().rstrip(b"=")


ENTITIES = b"".join(b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 9) for n in range(12))
IDX = b"\0\0\x08\x03" + struct.pack(">III", 2**31, 28, 28)
TRIALS: dict[str, tuple[str, Callable[[], bytes]]] = {
    "a 1 GB picture file, and a byte": ("solve", lambda: b"\xff\xd8".ljust(2**30 + 1, b"\0")),
    "1,600 megapixels": ("solve", lambda: png(40_000)),
    "50,000 pages": ("solve", lambda: pdf(50_000)),
    "a page a mile wide": ("solve", lambda: pdf(side=4_600_000)),
    "a page of 200,000 fills": (
        "solve",
        lambda: pdf(drawing=b"0 0 m 600 9 l 9 600 l f\n" * 200_000),
    ),
    "a page of 20 million lines": ("solve", lambda: pdf(drawing=b"0 0 m 9 9 l S\n" * 20_000_000)),
    "60-megapixel frames": ("solve", wide_video),
    "a 200 MB line": ("solve", lambda: b"12 " * 67_000_000),
    "a 200 MB JSON value": ("solve", lambda: b"[" + b"[0, 0],\n" * 25_000_000),
    "a million brackets": ("solve", lambda: b"[" * 1_000_000),
    "a code that unpacks to 5 MB": ("solve", lambda: code(5_000_000)),
    "XML entities": ("solve", lambda: b"<!DOCTYPE opensudoku [%s]><opensudoku/>" % ENTITIES),
    "20,000 rows, one short": ("solve", lambda: ROW[:-2] + b"\n" + ROW * 20_000),
    "200 MB of prose": ("solve", lambda: b"No puzzle on this line.\n" * 8_000_000),
    "an IDX file that claims 1.7 TB": ("digits predict", lambda: gzip.compress(IDX + bytes(10**8))),
    "a table with a 200 MB row": ("digits predict", lambda: b"12," * 67_000_000),
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, (command, content) in TRIALS.items():
            if " ".join(sys.argv[1:]) in name:
                Path("input").write_bytes(content())
                line = shlex.join([*CAPPED, *NONET, *command.split(), "input"])
                cost, output = timed("sh", "-c", f"{line} 2>&1 >/dev/null; echo $?")
                *_, complaint, status = "", *output.decode().splitlines()
                print(f"{name}: {cost}, exit status {status}\n    {complaint[:160]}", flush=True)
