import gzip
import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from typer.testing import CliRunner

from nonet.cli.app import app
from nonet.digits import mnist
from nonet.digits.framing import frame
from nonet.digits.labelled import Labelled


def written(digit, size=(120, 120), height=80, at=None, ink=0, paper=255, bold=0):
    image = Image.new("L", size, paper)
    place = at or (size[0] / 2, size[1] / 2)
    font = ImageFont.load_default(height)
    ImageDraw.Draw(image).text(place, str(digit), ink, font, anchor="mm", stroke_width=bold)
    return np.array(image)


@pytest.fixture(scope="session")
def write():
    """Prints a digit, or any text, into a grey array."""
    return written


@pytest.fixture(scope="session")
def samples():
    """120 framed digits: 0 to 9 in turn, each at several weights and angles."""
    return Labelled.of(
        (frame(np.array(Image.fromarray(written(d, bold=bold)).rotate(turn, fillcolor=255))), d, "")
        for bold in range(3)
        for turn in (-9, -3, 3, 9)
        for d in range(10)
    )


def idx(array):
    return (
        bytes([0, 0, 8, array.ndim])
        + np.array(array.shape, ">i4").tobytes()
        + array.astype(np.uint8).tobytes()
    )


@pytest.fixture(scope="session")
def idx_folder(tmp_path_factory, samples):
    """Laid out as MNIST is, with 120 digits to train on and 20 to test."""
    folder = tmp_path_factory.mktemp("idx")
    for stem, part in (("train", samples), ("t10k", samples[:20])):
        (folder / f"{stem}-images-idx3-ubyte.gz").write_bytes(gzip.compress(idx(part.frames)))
        (folder / f"{stem}-labels-idx1-ubyte.gz").write_bytes(gzip.compress(idx(part.labels)))
    return folder


@pytest.fixture(autouse=True)
def no_real_download(monkeypatch, tmp_path):
    monkeypatch.setattr(mnist, "folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("NONET_MNIST_URL", (tmp_path / "no-mirror").as_uri())


@pytest.fixture
def mirror(monkeypatch, idx_folder):
    """A server on loopback whose files pass for MNIST. It lists what it is `asked` for."""
    served = SimpleNamespace(asked=[], folder=idx_folder)

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            served.asked.append(path)
            return str(served.folder / path[1:])

        def log_message(self, *_):
            pass

    sums = {p.name: hashlib.sha256(p.read_bytes()).hexdigest() for p in idx_folder.iterdir()}
    monkeypatch.setattr(mnist, "CHECKSUMS", sums)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=partial(server.serve_forever, 0.01), daemon=True).start()
        monkeypatch.setenv("NONET_MNIST_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served
        server.shutdown()


@pytest.fixture
def digits_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words, **options: CliRunner().invoke(
        app, ["digits", *map(str, words)], catch_exceptions=False, **options
    )
