"""The user's own copy of MNIST, downloaded once."""

import hashlib
import os
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from nonet.files import describe, replacing

ADDRESS = "https://ossci-datasets.s3.amazonaws.com/mnist/"
CHECKSUMS = {  # SHA-256
    "train-images-idx3-ubyte.gz":
        "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609",
    "train-labels-idx1-ubyte.gz":
        "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c",
    "t10k-images-idx3-ubyte.gz":
        "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6",
    "t10k-labels-idx1-ubyte.gz":
        "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6",
}  # fmt: skip
MAX_BYTES = 10_000_000  # just over the largest of them
PATIENCE = 30  # seconds of silence


def folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(home or Path.home() / ".cache", "nonet", "mnist")


def _is_sound(name: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == CHECKSUMS[name]


def missing() -> list[str]:
    """The files that are not in the folder, or are damaged."""
    paths = (folder() / name for name in CHECKSUMS)
    return [p.name for p in paths if not (p.is_file() and _is_sound(p.name, p.read_bytes()))]


def fetch(remark: Callable[[str], None] = lambda _: None) -> Path:
    """The folder, once every file is in it. NONET_MNIST_URL names a mirror to use instead."""
    for name in missing():
        url = f"{(os.environ.get('NONET_MNIST_URL') or ADDRESS).rstrip('/')}/{name}"
        remark(f"downloading {url}")
        try:
            with urlopen(url, timeout=PATIENCE) as response:
                content = response.read(MAX_BYTES)
            if not _is_sound(name, content):
                raise ValueError("its checksum is not MNIST's")
        except (OSError, ValueError, HTTPException) as error:
            raise ValueError(
                f"cannot download {url}: {describe(error)}. Try again, set NONET_MNIST_URL to a "
                f"mirror, or put the file in {folder()}"
            ) from None
        folder().mkdir(parents=True, exist_ok=True)
        with replacing(folder() / name) as partial:
            partial.write_bytes(content)
    return folder()
