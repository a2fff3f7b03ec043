"""Bytes or text, as numbered lines, with one chunk in memory at a time."""

import codecs
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from nonet.formats.items import MAX_DOCUMENT

CHUNK = 1 << 20
SAMPLE = 1 << 16  # the bytes that decide the encoding

# Puzzles are ASCII, so one single-byte and one double-byte code page stand for all the rest,
# which differ only in titles. Each further one gets chosen over UTF-8 more often.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "latin_1", "gb18030"]
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n)")
_LINE_END = re.compile(r"\r?\n|\r(?=.)")
_CONTROL = re.compile(r"[\0-\b\x0e-\x1a\x1c-\x1f\ud800-\uf8ff\ufffd]")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\0\x1a\ufeff\u200b-\u200f]")
_TO_ASCII = str.maketrans(
    dict.fromkeys(map(chr, range(0x2500, 0x2580)), "=")  # box drawing
    | dict.fromkeys("│┃║┆┊╎", "|")
    | dict.fromkeys("·•∙⋅□", ".")
    | dict.fromkeys("\u2018\u2019\u201c\u201d", '"')
)


def decode(stream: BinaryIO) -> Iterator[str]:
    from charset_normalizer import from_bytes

    sample = b""
    while len(sample) < SAMPLE and (more := stream.read(SAMPLE - len(sample))):
        sample += more
    end = len(sample)
    while len(sample) == SAMPLE and end > SAMPLE // 2 and sample[end - 1] > 127:
        end -= 4  # a sample must not stop inside a character
    # A grid is mostly punctuation, which the default threshold takes for a wrong decoding.
    match = from_bytes(sample[:end], cp_isolation=_ENCODINGS, threshold=float("inf")).best()
    assert match is not None  # Latin-1 decodes anything
    rest = _chunks(stream) if len(sample) == SAMPLE else ()
    yield from codecs.iterdecode(chain([sample], rest), match.encoding, errors="replace")


def _chunks(stream: BinaryIO) -> Iterator[bytes]:
    # Once it has freed a large block, glibc keeps smaller ones for reuse. Without this, every
    # chunk lands on fresh pages, and their faults cost more than parsing it.
    bytes(16 * CHUNK)
    while chunk := stream.read(CHUNK):
        yield chunk


def tidy(line: str) -> str:
    """Undo what terminals, web pages and word processors do to plain characters."""
    if line.isascii() and line.isprintable():
        return line
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", line)).translate(_TO_ASCII)


def _whole_lines(chunks: Iterable[str]) -> Iterator[str]:
    """The same text in pieces that each end a line. A line over every limit loses its tail."""
    rest, skipping = "", False
    for chunk in chunks:
        text = rest + chunk
        if skipping:
            if not (line_end := _LINE_END.search(text)):
                rest = text[-1:]
                continue
            text, skipping = text[line_end.end() :], False
        end = text.rfind("\n") + 1
        end = text.rfind("\r", end, -1) + 1 or end  # a last \r may be half of \r\n
        if end:
            yield text[:end]
        rest = text[end:]
        if len(rest) > MAX_DOCUMENT + 1:
            yield rest.rstrip("\r") + "\n"  # at once, in case it never ends
            rest, skipping = rest[-1], True
    if rest and not skipping:
        yield rest + "\n"


class Lines(Iterator[str]):
    """The line last yielded is number `number`, and lies at `text[start:end]`."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self._texts = _whole_lines(chunks)
        self._ascii = b""
        self.text = self.opening = ""
        self.start = self.end = self.number = self.characters = 0

    def __next__(self) -> str:
        if self.end == len(self.text):
            self.text, self.end, self._ascii = next(self._texts), 0, b""
            self.characters += len(self.text)
            self.opening = self.opening or self.text[:1000].lstrip("\ufeff")
        match = _LINE.match(self.text, self.end)
        assert match
        self.start, self.end = match.span()
        self.number += 1
        return match[1]

    def put_back(self) -> None:
        self.end = self.start
        self.number -= 1

    @property
    def ascii(self) -> bytes:
        """`text` at the same offsets, with `?` for other characters."""
        self._ascii = self._ascii or self.text.encode("ascii", "replace")
        return self._ascii

    @property
    def is_binary(self) -> bool:
        return 50 * len(_CONTROL.findall(self.opening)) > len(self.opening)
