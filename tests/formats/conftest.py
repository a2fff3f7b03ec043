import io

import pytest

from nonet.formats import Block, read_stream, read_text


@pytest.fixture(scope="session")
def read():
    """Text or bytes -> its items, with blocks unpacked."""

    def read(content):
        is_text = isinstance(content, str)
        items = read_text(content) if is_text else read_stream(io.BytesIO(content))
        return [one for i in items for one in (i.unpack() if isinstance(i, Block) else [i])]

    return read
